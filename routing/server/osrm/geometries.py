"""Lines in the three forms that a request may ask for."""

from itertools import pairwise
from typing import Any

import numpy as np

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


@kernel
def simplified(points: Floats) -> Floats:
    """By Douglas and Peucker's method. Shapely's takes a sixth of a whole request."""
    pixel = max(np.ptp(points[:, 0]), np.ptp(points[:, 1])) / _PIXELS
    is_kept = np.zeros(len(points), np.bool_)
    is_kept[0] = is_kept[-1] = True
    parts = [(0, len(points) - 1)]
    while parts:
        start, end = parts.pop()
        east, north = points[end, 0] - points[start, 0], points[end, 1] - points[start, 1]
        scale, furthest, most = 1 / max(east * east + north * north, 1e-30), 0, pixel * pixel
        for point in range(start + 1, end):
            x, y = points[point, 0] - points[start, 0], points[point, 1] - points[start, 1]
            share = min(max((x * east + y * north) * scale, 0.0), 1.0)
            gap = (x - share * east) ** 2 + (y - share * north) ** 2
            if gap > most:
                furthest, most = point, gap
        if furthest:
            is_kept[furthest] = True
            parts.append((start, furthest))
            parts.append((furthest, end))
    return points[np.flatnonzero(is_kept)]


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
