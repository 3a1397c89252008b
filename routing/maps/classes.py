"""The classes that colour a theme's values, and their change."""

from typing import NamedTuple

import numpy as np
import shapely

from routing.maps.themes import Theme
from routing.support import wording
from routing.support.arrays import Array, Floats

# From dark to light, and from blue to orange: both read the same without colour vision.
_RAMP = ("#5a46c8", "#9038c0", "#c83e8e", "#ee6355", "#fdab54", "#fdf3a8")
_DIVERGING = ("#1fa2ff", "#5f9fd6", "#52759c", "#39435a", "#a3794f", "#e3954a", "#ffc247")
_UNREACHABLE, _CUT_OFF = "#7f8aa0", "#ff4d6d"
_EVEN_SHARES, _TOP_HEAVY_SHARES = (1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6), (0.5, 0.75, 0.9, 0.97, 0.993)


class Classes(NamedTuple):
    """Class c holds the values up to and with `tops[c]`."""

    tops: Floats
    colours: list[str]
    names: list[str]

    def of(self, values: Floats) -> Array:
        return np.minimum(np.searchsorted(self.tops, values), len(self.tops) - 1)


def _rounded_quantiles(values: Floats, shares: tuple[float, ...]) -> Floats:
    if len(values) == 0:
        return values
    tops = np.unique([float(f"{top:.2g}") for top in np.quantile(values, shares, method="lower")])
    return np.asarray(tops[(tops < values.max()) & (tops >= values.min())])


def classes_for(themes: list[Theme]) -> Classes:
    """One set of classes for all, so that their colours can be compared."""
    kind = themes[0].kind
    values = np.concatenate([theme.values for theme in themes])
    finite = values[np.isfinite(values) & ((values != 0) | (kind != "flows"))]
    if len(finite) == 0 or not themes[0].legend:
        return Classes(np.array([np.inf]), [_RAMP[-2]], [])
    if kind == "isochrones":
        tops = np.unique(finite)
        names = [f"up to {wording.number(top)}" for top in tops]
    else:
        tops = np.append(
            _rounded_quantiles(finite, _TOP_HEAVY_SHARES if kind == "flows" else _EVEN_SHARES),
            finite.max(),
        )
        lows = [finite.min(), *tops[:-1]]
        names = [
            wording.number(top) if low == top else f"{wording.number(low)} to {wording.number(top)}"
            for low, top in zip(lows, tops, strict=True)
        ]
    colours = _spread_over(_RAMP, len(tops))[:: -1 if kind in ("isochrones", "nearest") else 1]
    if np.isinf(values).any():
        return Classes(np.append(tops, np.inf), [*colours, _UNREACHABLE], [*names, "no route"])
    return Classes(tops, colours, names)


def _spread_over(ramp: tuple[str, ...], count: int) -> list[str]:
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in ramp])
    along = np.linspace(len(ramp) - 1, 0.0 if count > 3 else 1.0, count)[::-1] - (count == 1)
    mixed = np.column_stack([np.interp(along, range(len(ramp)), channel) for channel in channels.T])
    return ["#" + bytes(colour).hex() for colour in mixed.round().astype(np.uint8)]


def change(before: Theme, after: Theme) -> tuple[Theme, Classes] | None:
    """After less before, where both have a value for the same things."""
    if after.kind == "isochrones" or not after.legend:
        return None
    rows = np.arange(len(after.keys))
    if not before.keys.equals(after.keys):
        if not before.keys.is_unique:
            return None
        rows = before.keys.get_indexer(after.keys)
    earlier = np.append(before.values, np.nan)[rows]
    if after.kind not in ("routes", "flows"):  # A scenario moves these, and nothing else.
        shapes = before.geometry[rows]
        earlier[~shapely.equals_exact(shapes, after.geometry, 1e-7)] = np.nan
    if np.isnan(earlier).all():
        return None
    same = np.isclose(after.values, earlier, rtol=1e-9, atol=1e-9)
    difference = np.subtract(after.values, earlier, out=np.zeros(len(same)), where=~same)
    sizes = np.abs(difference[np.isfinite(difference) & ~same])
    steps = _rounded_quantiles(sizes, (0.6, 0.9))
    if len(steps) < 2:
        steps = np.array(
            [float(f"{(sizes.max(initial=0) or 3) * share:.2g}") for share in (1 / 3, 2 / 3)]
        )
    small, large = steps
    tops = np.array([-large - 1e-9, -small - 1e-9, -1e-300, 0, small, large, np.finfo(float).max])
    sizes_in_words = [
        f"up to {wording.number(small)}",
        f"{wording.number(small)} to {wording.number(large)}",
        f"over {wording.number(large)}",
    ]
    names = [f"{words} less" for words in sizes_in_words[::-1]]
    names += ["the same", *(f"{words} more" for words in sizes_in_words)]
    classes = Classes(tops, list(_DIVERGING), names)
    if (difference == np.inf).any():
        classes = Classes(np.append(tops, np.inf), [*_DIVERGING, _CUT_OFF], [*names, "cut off"])
    return after._replace(values=difference, marks=None), classes
