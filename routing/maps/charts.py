"""The geometry of small charts, in percent of the plot. The templates draw them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from routing.support import wording
from routing.support.arrays import Floats


class Axis(NamedTuple):
    place: Callable[[Floats], Floats]
    ticks: list[tuple[float, str]]


def linear_axis(values: Floats, unit: str = "") -> Axis:
    """From zero to a round number."""
    highest = float(values[np.isfinite(values)].max(initial=0)) or 1.0
    power = 10 ** np.floor(np.log10(highest / 5))
    step = next(power * nice for nice in (1, 2, 5, 10) if highest <= 6 * power * nice)
    marks = step * np.arange(np.ceil(highest / step) + 1)
    return _axis(lambda value: np.minimum(100 * value / marks[-1], 100), marks, unit)


def log_axis(values: Floats, unit: str = "") -> Axis:
    """Over whole powers of ten. Zero is drawn at the low end."""
    powers = np.log10(values[values > 0]) if (values > 0).any() else np.zeros(1)
    low = np.floor(powers.min())
    high = max(np.ceil(powers.max()), low + 1)

    def place(value: Floats) -> Floats:
        return np.asarray(100 * (np.log10(np.maximum(value, 10**low)) - low) / (high - low))

    return _axis(place, 10 ** np.arange(low, high + 1), unit)


def _axis(place: Callable[[Floats], Floats], marks: Floats, unit: str) -> Axis:
    labels = [f"{mark:,.10g}{unit}" for mark in marks]
    return Axis(place, list(zip(place(marks).round(2).tolist(), labels, strict=True)))


def spread(axis: Axis, values: Floats) -> list[float]:
    """The 5th percentile, the quartiles and the 95th."""
    quantiles = np.quantile(axis.place(values), [0.05, 0.25, 0.5, 0.75, 0.95])
    return quantiles.round(2).tolist()  # type: ignore[no-any-return]


def trend(x: Floats, y: Floats) -> list[tuple[float, float]]:
    """The medians of equally full groups, from left to right."""
    groups = np.array_split(np.argsort(x), int(np.clip(len(x) // 12, 1, 12)))
    return [(round(float(np.median(x[g])), 2), round(float(np.median(y[g])), 2)) for g in groups]


class HeightChart(NamedTuple):
    lines: list[list[list[float]]]  # Several where heights are missing in between.
    top: str
    bottom: str
    length: str


def height_chart(distance: Floats, height: Floats) -> HeightChart | None:
    """It spans at least 20 m, so that a flat route looks flat."""
    is_known = ~np.isnan(height)
    if np.count_nonzero(is_known) < 2:
        return None
    low = 5 * np.floor(np.nanmin(height) / 5)
    high = max(5 * np.ceil(np.nanmax(height) / 5), low + 20)
    points = 100 * np.column_stack([distance / distance[-1], (high - height) / (high - low)])
    runs = np.split(points.round(2), np.flatnonzero(np.diff(is_known)) + 1)
    step = len(points) // 1000 + 1
    lines = [[*run[:-1:step].tolist(), run[-1].tolist()] for run in runs if np.isfinite(run).all()]
    return HeightChart(lines, f"{high:,.0f} m", f"{low + 0:,.0f} m", wording.distance(distance[-1]))
