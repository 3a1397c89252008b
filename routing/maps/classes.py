"""The classes that colour an overlay's values."""

import re
from decimal import ROUND_CEILING, Context
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from routing.maps import palettes
from routing.maps.overlays import Overlay
from routing.maps.palettes import Colour
from routing.support import checks
from routing.support.arrays import Array, Floats, Ints, as_floats
from routing.support.errors import BadInput
from routing.support.wording import figure

MAX_BREAKS = 11
_EVEN_SHARES, _TOP_HEAVY_SHARES = (1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6), (0.5, 0.75, 0.9, 0.97, 0.993)


class Classes(NamedTuple):
    """Class c holds the values up to and with `tops[c]`, or the category `names[c]`."""

    tops: Floats
    colours: list[Colour]
    names: list[str]
    order: list[int]  # Of painting, so that what matters most lies on top.

    def of(self, overlay: Overlay) -> Ints:
        last = len(self.colours) - 1
        if overlay.categories is not None:
            found = pd.Index(self.names[: len(self.tops)]).get_indexer(overlay.categories)
            return np.where(np.isnan(overlay.values), last, found)
        return np.minimum(np.searchsorted(self.tops, overlay.values), last)

    def and_also(self, top: float | None, colour: Colour, name: str) -> "Classes":
        """With one more, which is painted last; or first, if it is for what has no value."""
        new = [len(self.colours)]
        tops = self.tops if top is None else np.append(self.tops, top)
        order = new + self.order if top is None else self.order + new
        return Classes(tops, [*self.colours, colour], [*self.names, name], order)


def classes_for(overlays: list[Overlay], shown: list[Array], breaks: Any) -> Classes:
    """One set of classes for all, so that their colours can be compared."""
    first = overlays[0]
    values = np.concatenate([each.values[rows] for each, rows in zip(overlays, shown, strict=True)])
    finite = values[np.isfinite(values) & ((values != 0) | (first.kind != "flows"))]
    if first.categories is not None:
        checks.unused(f"is for numbers, and {first.legend} holds categories", breaks=breaks)
        classes = _of_categories(np.concatenate([np.asarray(each.categories) for each in overlays]))
    elif not first.legend:
        checks.unused("needs numbers; name them with column=", breaks=breaks)
        return Classes(np.array([np.inf]), palettes.ramp(1), [], [0])
    else:
        classes = _of_numbers(finite, first.kind, breaks)
    if (values == np.inf).any():
        classes = classes.and_also(np.inf, palettes.ENDLESS, first.say(np.inf))
    if np.isnan(values).any():
        classes = classes.and_also(None, palettes.NO_VALUE, first.say(np.nan))
    return classes


def _of_categories(categories: Array) -> Classes:
    """The most common come first."""
    names = pd.Series(categories).value_counts().index.tolist()
    count = len(names)
    return Classes(np.zeros(count), palettes.distinct(count), names, list(range(count)))


def _of_numbers(values: Floats, kind: str, breaks: Any) -> Classes:
    distinct = np.unique(values)
    if kind == "isochrones":
        checks.unused("is not for isochrones, whose bands are their classes", breaks=breaks)
        tops, names = distinct, range_names(distinct, None)[:-1]
    elif breaks is None and len(distinct) <= len(_EVEN_SHARES) + 1:
        tops, names = distinct, list(map(figure, distinct))
    else:
        are_whole = bool((distinct == np.floor(distinct)).all())
        cuts = _cuts(values, kind, are_whole) if breaks is None else _checked_breaks(breaks)
        are_whole &= bool((cuts == np.floor(cuts)).all())
        tops = np.append(cuts, np.finfo(float).max)
        names = range_names(cuts, distinct.min(initial=np.inf) if are_whole else None)
        if cuts[0] == 0 == distinct.min(initial=1):
            names[:2] = "0", re.sub("^0 to", "up to", names[1])
    # The worst served stand out, and of isochrones the nearest.
    order = list(range(len(tops)))[:: -1 if kind in ("isochrones", "accessibility") else 1]
    strongest_last = palettes.ramp(len(tops))
    return Classes(tops, [strongest_last[turn] for turn in order], names, order)


def _cuts(values: Floats, kind: str, are_whole: bool) -> Floats:
    """Where nothing is the least, it has a class of its own."""
    shares = _TOP_HEAVY_SHARES if kind == "flows" else _EVEN_SHARES
    shared_digits = int(np.log10(np.abs(values).max() / np.ptp(values)).clip(0, 9))
    digits = 3 + shared_digits
    if values.min() == 0 and (are_whole or (values == 0).mean() > 0.01):
        cuts = np.append(0, round_quantiles(values[values > 0], (0.2, 0.4, 0.6, 0.8), digits))
    else:
        cuts = round_quantiles(values, shares, digits)
    if len(cuts) < 2:  # Most values are one and the same.
        cuts = np.union1d(cuts, round_quantiles(np.unique(values), shares, digits)[1:])
    if len(cuts) == 0:
        cuts = np.array([rounded_up(values.min(), digits)])
    return np.unique(np.floor(cuts)) if are_whole else cuts


def round_quantiles(values: Floats, shares: tuple[float, ...], most_digits: int) -> Floats:
    """Below the highest value, and with as few digits as keep them apart. Closer ones merge."""
    if len(values) == 0:
        return values
    exact = np.unique(np.quantile(values, shares, method="lower"))
    for digits in range(2, most_digits + 1):
        cuts = np.unique([rounded_up(cut, digits) for cut in exact])
        cuts = cuts[cuts < values.max()]
        if len(cuts) == np.count_nonzero(exact < values.max()):
            break
    return cuts


def rounded_up(value: float, digits: int) -> float:
    """So that "up to" it is true of the value."""
    return float(Context(digits, ROUND_CEILING).create_decimal(str(value)))


def range_names(cuts: Floats, least_whole: float | None) -> list[str]:
    """For the ranges that `cuts` make. Whole numbers, from `least_whole` on, share no end."""
    if len(cuts) == 0:
        return [""]
    words = [f"{cut + 0.0:,.12g}" for cut in cuts]
    if least_whole is None:
        between = [f"{low} to {top}" for low, top in pairwise(words)]
        return [f"up to {words[0]}", *between, f"over {words[-1]}"]
    lows = [figure(low) for low in (least_whole, *cuts + 1)]
    names = [
        top if low == top else f"{low} to {top}" for low, top in zip(lows, words, strict=False)
    ]
    if least_whole > cuts[0]:
        names[0] = f"up to {words[0]}"
    return [*names, f"{lows[-1]} or more"]


def _checked_breaks(breaks: Any) -> Floats:
    cuts = as_floats(breaks, "breaks")
    is_list = cuts.ndim == 1 and 0 < len(cuts) <= MAX_BREAKS
    if not (is_list and np.isfinite(cuts).all() and (np.diff(cuts) > 0).all()):
        raise BadInput(
            f"breaks must be 1 to {MAX_BREAKS} rising numbers, such as [5, 10, 15], not {breaks!r}"
        )
    return cuts
