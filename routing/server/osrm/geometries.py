"""Lines in the three forms that a request may ask for."""

from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from routing.support.arrays import Floats, Ints
from routing.support.compiled import kernel

FORMS = ("polyline", "polyline6", "geojson")
_PIXELS = 1000  # An overview is true to a pixel when it is drawn so wide.


def geometries(points: Floats, spans: Ints, form: str) -> list[Any]:
    """A line for each pair of a first and a last point."""
    if form == "geojson":
        points = points.round(6)
        lines = (points[a : b + 1] if a < b else points[[a, b]] for a, b in spans.tolist())
        return [{"type": "LineString", "coordinates": line} for line in lines]
    codes, first = _encoded(points, spans, 1e6 if form == "polyline6" else 1e5)
    text = codes.tobytes().decode()
    return [text[start:end] for start, end in pairwise(first.tolist())]


def simplified(points: Floats) -> Floats:
    line = shapely.linestrings(points)
    west, south, east, north = shapely.bounds(line).tolist()
    pixel = max(east - west, north - south) / _PIXELS
    return shapely.get_coordinates(shapely.simplify(line, pixel, preserve_topology=False))  # type: ignore[no-any-return]


@kernel
def _encoded(points: Floats, spans: Ints, scale: float) -> tuple[Ints, Ints]:
    """The `polyline` package would take longer than all the rest of a request."""
    codes = np.empty(14 * (spans[:, 1] - spans[:, 0] + 2).sum(), np.uint8)
    first, size = np.zeros(len(spans) + 1, np.int64), 0
    for line, (start, end) in enumerate(spans):
        before = np.zeros(2, np.int64)
        for point in range(start, max(end, start + 1) + 1):
            for axis in (1, 0):
                whole = np.int64(np.rint(points[min(point, end), axis] * scale))
                step, before[axis] = whole - before[axis], whole
                rest = step << 1 ^ step >> 63
                while rest >= 32:
                    codes[size], rest, size = 95 + rest % 32, rest >> 5, size + 1
                codes[size], size = 63 + rest, size + 1
        first[line + 1] = size
    return codes[:size], first
