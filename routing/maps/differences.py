"""After less before, for two overlays of the same things."""

from typing import NamedTuple

import numpy as np
import shapely

from routing.maps import palettes
from routing.maps.classes import Classes, range_names, round_quantiles, rounded_up
from routing.maps.overlays import Overlay
from routing.support import wording
from routing.support.arrays import Array, Floats, Ints

_NOTICEABLE = 0.01  # Of the earlier value.
_LARGEST = 5
_MOST_ENDLESS = 2  # Of those, the cut off and the newly reached each get so many at least.
_DIGITS = 2


class Difference(NamedTuple):
    overlay: Overlay  # Its values are 0 where the difference is too small to colour.
    exact: Floats
    classes: Classes
    summary: str

    def texts(self) -> list[str]:
        return list(map(_signed, self.exact.tolist()))

    def largest(self) -> Ints:
        """The rows that changed most: some cut off, some newly reached, and then the rest."""
        values = np.where(shapely.is_missing(self.overlay.geometry), 0, self.overlay.values)
        sizes = np.where(np.isfinite(values), np.abs(values), 0)
        by_size = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        lost, gained = (
            self._each_name_once(np.flatnonzero(values == end)) for end in (np.inf, -np.inf)
        )
        first = [*lost[:_MOST_ENDLESS], *gained[:_MOST_ENDLESS], *self._each_name_once(by_size)]
        chosen = list(dict.fromkeys([*first, *lost, *gained]))[:_LARGEST]
        return np.array(sorted(chosen, key=lambda row: -abs(values[row])), np.int64)

    def _each_name_once(self, rows: Ints) -> Ints:
        first = np.unique(self.overlay.labels[rows[:1000]], return_index=True)[1]
        return np.asarray(rows[np.sort(first)[:_LARGEST]])


def _signed(value: float) -> str:
    words = {np.inf: "cut off", -np.inf: "newly reached", 0: "0"}
    if value in words or value != value:
        return words.get(value, "no value")
    return ("+" if value > 0 else "\N{MINUS SIGN}") + wording.figure(abs(value))


def difference(before: Overlay, after: Overlay) -> Difference | None:
    if after.kind == "isochrones" or not after.legend or after.categories is not None:
        return None
    earlier, earlier_shapes = _earlier(before, after)
    if np.isnan(earlier).all():
        return None
    same = np.isclose(after.values, earlier, rtol=1e-9, atol=1e-9)
    exact = np.subtract(after.values, earlier, out=np.zeros(len(same)), where=~same)
    values = np.where(np.abs(exact) < _NOTICEABLE * np.abs(earlier), 0, exact)
    differ, coloured = (np.count_nonzero(np.nan_to_num(each)) for each in (exact, values))
    summary = f"{differ:,} of {len(exact):,} differ"
    if coloured < differ:
        summary += f", {coloured:,} by {_NOTICEABLE:.0%} or more"
    if unmatched := len(after.keys.symmetric_difference(before.keys)):
        summary += f"; {unmatched:,} unmatched"
    # A route that is cut off is shown where it ran.
    shapes = np.where(shapely.is_missing(after.geometry), earlier_shapes, after.geometry)
    overlay = after._replace(geometry=shapes, values=values, marks=None, facilities=None)
    return Difference(overlay, exact, _classes(values, bool(coloured < differ)), summary)


def _earlier(before: Overlay, after: Overlay) -> tuple[Floats, Array]:
    """The value and shape for each row of `after`. NaN where there is no telling."""
    rows = np.full(len(after.keys), -1)
    if before.keys.equals(after.keys):
        rows = np.arange(len(after.keys))
    elif before.keys.is_unique:
        rows = before.keys.get_indexer(after.keys)
    values, shapes = (
        np.append(before.values, np.nan)[rows],
        np.append(before.geometry, [None])[rows],
    )
    if after.kind not in ("routes", "flows"):  # A scenario moves these, and nothing else.
        values[~shapely.equals_exact(shapes, after.geometry, 1e-7)] = np.nan
    return values, shapes


def _ranges(sizes: Floats) -> tuple[Floats, list[str]]:
    """The cuts between small and large changes, and the names of the ranges that they make."""
    are_whole = (sizes == np.floor(sizes)).all()
    cuts = round_quantiles(sizes, (0.6, 0.9), _DIGITS)
    if len(cuts):
        return cuts, range_names(cuts, 1 if are_whole else None)
    largest = sizes.max() if len(sizes) else 1.0
    if are_whole and (sizes == largest).all():
        return np.array([largest]), [wording.figure(largest), ""]
    cuts = np.array([rounded_up(largest, _DIGITS)])
    return cuts, range_names(cuts, None)


def _classes(values: Floats, has_small_ones: bool) -> Classes:
    """Mirrored about no change. They are named as far out as they hold something, with no gap."""
    cuts, names = _ranges(np.abs(values[np.isfinite(values) & (values != 0)]))
    rises = np.append(cuts, np.finfo(float).max)
    falls = np.nextafter(-np.append(cuts[::-1], 0), -np.inf)
    shades = [1, 3] if len(cuts) == 1 else [1, 2, 3]
    colours = [palettes.DIVERGING[3 + shade] for shade in (*(-np.array(shades[::-1])), 0, *shades)]
    labels = [
        "newly reached",
        *(f"fall of {name}" for name in names[::-1]),
        f"within {_NOTICEABLE:.0%}" if has_small_ones else "the same",
        *(f"rise of {name}" for name in names),
        "cut off",
    ]
    tops = np.array([-np.inf, *falls, 0, *rises, np.inf])
    outward = np.arange(len(tops)) - len(tops) // 2
    is_named = np.isin(range(len(tops)), np.searchsorted(tops, values))
    finite = outward[1:-1][is_named[1:-1]]
    is_named |= (
        (finite.min(initial=0) < outward) & (outward < finite.max(initial=0)) & (outward != 0)
    )
    order = np.argsort(np.abs(outward), kind="stable")
    return Classes(
        tops,
        [palettes.NEWLY_REACHED, *colours, palettes.CUT_OFF],
        np.where(is_named, labels, "").tolist(),
        order.tolist(),
    )
