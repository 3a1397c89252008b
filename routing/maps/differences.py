"""After less before, for two overlays of the same things."""

from typing import NamedTuple

import numpy as np
import shapely

from routing.maps import palettes
from routing.maps.classes import Classes, range_names, round_quantiles
from routing.maps.overlays import Overlay
from routing.support import wording
from routing.support.arrays import Floats, Ints

_NOTICEABLE = 0.01  # Of the earlier value.
_LARGEST = 5


class Difference(NamedTuple):
    overlay: Overlay  # Its values are 0 where the difference is too small to colour.
    exact: Floats
    classes: Classes
    summary: str

    def texts(self) -> list[str]:
        return list(map(_signed, self.exact.tolist()))

    def largest(self) -> Ints:
        """The rows that changed most, each name once. Those cut off come last."""
        size = np.nan_to_num(np.abs(self.overlay.values), posinf=np.finfo(float).tiny)
        rows = np.argsort(-size, kind="stable")[: min(np.count_nonzero(size), 1000)]
        first = np.unique(self.overlay.labels[rows], return_index=True)[1]
        return np.asarray(rows[np.sort(first)[:_LARGEST]])


def _signed(value: float) -> str:
    words = {np.inf: "cut off", -np.inf: "newly reached", 0: "0"}
    if value in words or value != value:
        return words.get(value, "no value")
    return ("+" if value > 0 else "\N{MINUS SIGN}") + wording.figure(abs(value))


def difference(before: Overlay, after: Overlay) -> Difference | None:
    if after.kind == "isochrones" or not after.legend or after.categories is not None:
        return None
    earlier = _earlier(before, after)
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
    overlay = after._replace(values=values, marks=None, facilities=None)
    return Difference(overlay, exact, _classes(values, bool(coloured < differ)), summary)


def _earlier(before: Overlay, after: Overlay) -> Floats:
    """For each row of `after`. NaN where there is no telling."""
    rows = np.arange(len(after.keys))
    if not before.keys.equals(after.keys):
        if not before.keys.is_unique:
            return np.full(len(rows), np.nan)
        rows = before.keys.get_indexer(after.keys)
    earlier = np.append(before.values, np.nan)[rows]
    if after.kind not in ("routes", "flows"):  # A scenario moves these, and nothing else.
        shapes = np.append(before.geometry, [None])[rows]
        earlier[~shapely.equals_exact(shapes, after.geometry, 1e-7)] = np.nan
    return np.asarray(earlier)


def _classes(values: Floats, has_small_ones: bool) -> Classes:
    """Mirrored about no change. Only those that hold something get a name."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    cuts = round_quantiles(sizes, (0.6, 0.9))
    if len(cuts) == 0:
        cuts = np.array([sizes.max(initial=1)])
        names = [
            wording.figure(cuts[0])
            if (sizes == cuts[0]).all()
            else f"up to {wording.figure(cuts[0])}",
            "",
        ]
    else:
        names = range_names(cuts, 1 if (sizes == np.floor(sizes)).all() else None)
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
    is_used = np.isin(range(len(tops)), np.searchsorted(tops, values))
    order = np.argsort(np.abs(np.arange(len(tops)) - len(tops) // 2), kind="stable")
    return Classes(
        tops,
        [palettes.NEWLY_REACHED, *colours, palettes.CUT_OFF],
        np.where(is_used, labels, "").tolist(),
        order.tolist(),
    )
