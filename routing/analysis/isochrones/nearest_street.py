"""For each node of a grid, the street that a point there would snap to, and that street's cost."""

from typing import Any, NamedTuple

import numpy as np

from routing.analysis.isochrones.grid import Axis, Grid
from routing.analysis.isochrones.reach import Reach
from routing.streets.layout import Layout
from routing.streets.segment_tree import CLOSED, LEAST_MARGIN
from routing.streets.shapes import Shapes
from routing.streets.snapping import Snaps
from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, kernel, u64

# A node holds one number, so that the least is the nearest street, and of equals the cheapest. From
# the top: the squared distance, whether snapping shuns the street, and its cost as a level.
LEVELS = 2**15 - 1
_SHUNNED, _SQUARE_SHIFT = 2**15, 16
_SQUARES_IN_MARGIN = 4096  # The unit of those squares follows from the widest margin.
_NO_STREET = 30_000 << _SQUARE_SHIFT


class _Marks(NamedTuple):
    marks: Ints  # [latitude, longitude]
    lon: Axis
    lat: Axis
    per_square: float  # Metre.


def nearest_streets(
    layout: Layout, shunned: Ints, reach: Reach, snaps: Snaps, grid: Grid, scale: Floats
) -> tuple[Floats, Floats]:
    """Per node: the level of the cost there, and how far it is beyond the margin, in cells.

    `scale` is the levels in a unit of cost, and in a metre of the way to the street.
    """
    marks = np.full((len(grid.lat.degrees), len(grid.lon.degrees)), _NO_STREET, np.uint32)
    per_square = _SQUARES_IN_MARGIN / max(grid.lon.margin.max(), grid.lat.margin.max()) ** 2
    marked = _Marks(marks, *grid, per_square)
    streets = (tuple(layout.shapes), layout.street_boxes, layout.street_edges, shunned)
    ways = (snaps.point_lon, snaps.point_lat, snaps.lon, snaps.lat, snaps.approach)
    _mark(
        marked, streets, (layout.edges.street, layout.edges.reversed), tuple(reach[:5]), ways, scale
    )
    by_column = np.ascontiguousarray(_spread(marks, grid.lat, per_square).T)
    return _unpack(marked, _spread(by_column, grid.lon, per_square), scale[1])


@inlined
def _mark_segment(marked: _Marks, ends: Any, part: Any, lines: Any) -> None:
    """Mark the `part` between two shares of it with the lower of two (level at 0, slope) lines."""
    (lon, lat, east, north, is_shunned), across, up = ends, marked.lon, marked.lat
    left, east = (lon - across.degrees[0]) * across.per_degree, east * across.per_degree
    low, north = (lat - up.degrees[0]) * up.per_degree, north * up.per_degree
    per_east, per_north = 1 / (abs(east) + 1e-9), 1 / (abs(north) + 1e-9)
    share, last = max(part[0], 0.0), min(part[1], 1.0)
    while share <= last:
        x, y = left + share * east, low + share * north
        inner_x, inner_y = min(max(x, 0.0), across.metres[-1]), min(max(y, 0.0), up.metres[-1])
        column = across.line_at[u64(inner_x * across.steps_per_metre)]
        row = up.line_at[u64(inner_y * up.steps_per_metre)]
        if x == inner_x and y == inner_y:
            square = (x - across.metres[column]) ** 2 + (y - up.metres[row]) ** 2
            # A shunned street loses to any other within the margin.
            square += is_shunned * max(across.margin[column], up.margin[row]) ** 2
            level = min(lines[0] + lines[1] * share, lines[2] + lines[3] * share, LEVELS)
            mark = int(square * marked.per_square) << _SQUARE_SHIFT | is_shunned * _SHUNNED
            marked.marks[row, column] = min(marked.marks[row, column], mark | int(max(level, 0)))
        step = 0.8 * min(across.cell[column] * per_east, up.cell[row] * per_north)
        share = last if share < last < share + step and part[1] <= 1 else share + step


@inlined
def _mark_street(marked: _Marks, streets: Any, street: int, part: Any, lines: Any) -> None:
    """As `_mark_segment`, with fractions of the whole street for shares."""
    shapes, is_shunned = Shapes(*streets[0]), streets[3][street] > 0
    first, last = shapes.first[street], shapes.first[street + 1] - 1
    per_metre = 1 / max(shapes.along[last] - shapes.along[first], 1e-9)
    for point in range(u64(first), u64(last)):
        after, lon, lat = point + u64(1), shapes.lon[point], shapes.lat[point]
        start = (shapes.along[point] - shapes.along[first]) * per_metre
        span = max((shapes.along[after] - shapes.along[point]) * per_metre, 1e-12)
        ends = (lon, lat, shapes.lon[after] - lon, shapes.lat[after] - lat, is_shunned)
        along = (lines[0] + lines[1] * start, lines[1] * span)
        against = (lines[2] + lines[3] * start, lines[3] * span)
        # The next segment marks this one's end.
        end = min((part[1] - start) / span, 1.0 if after == u64(last) else 2.0)
        _mark_segment(marked, ends, ((part[0] - start) / span, end), along + against)


@inlined
def _levels(reach: Any, run: int, against: bool, scale: float) -> tuple[float, float]:
    """A run's level at the start of its street's shape, and its change up to the end."""
    _, at, cost, slope, backward = reach
    if run < 0 or cost[run] + slope[run] == np.inf:
        return np.inf, 0.0
    rate = -slope[run] if backward != against else slope[run]
    return (cost[run] - rate * (1 - at[run] if against else at[run])) * scale, rate * scale


@kernel
def _mark(marked: _Marks, streets: Any, edges: Any, reach: Any, ways: Any, scale: Floats) -> None:
    (_, boxes, street_edges, shunned), (street_of, against) = streets, edges
    edge, at, _, _, backward = reach
    lon, lat = marked.lon.degrees, marked.lat.degrees
    for street in range(len(boxes)):
        beside = (boxes[street, 0] > lon[-1]) | (boxes[street, 2] < lon[0])
        if not (
            beside
            | (shunned[street] == CLOSED)
            | (boxes[street, 1] > lat[-1])
            | (boxes[street, 3] < lat[0])
        ):
            along = _levels(reach, street_edges[street, 0], False, scale[0])
            lines = along + _levels(reach, street_edges[street, 1], True, scale[0])
            _mark_street(marked, streets, street, (-1.0, 2.0), lines)
    for run in range(len(street_of), len(edge)):
        turned = against[edge[run]]
        start = 1 - at[run] if turned else at[run]
        part = (-1.0, start) if backward != turned else (start, 2.0)
        line = _levels(reach, run, turned, scale[0])
        _mark_street(marked, streets, street_of[edge[run]], part, line + line)
    for x, y, foot_x, foot_y, metres in zip(*ways):  # noqa: B905 (Numba has no strict zip)
        line = (0.0, metres * scale[1])
        ends = (x, y, foot_x - x, foot_y - y, False)
        _mark_segment(marked, ends, (0.0, 1.0 if metres > 0 else -1.0), line + line)


@kernel
def _spread(nodes: Ints, axis: Axis, per_square: float) -> Ints:
    """Each node takes the nearest mark in its column."""
    spread = np.empty_like(nodes)
    for row in range(len(nodes)):
        for node in range(nodes.shape[1]):
            spread[row, node] = nodes[row, node]
        for step in (-1, 1):
            other = row + step
            while 0 <= other < len(nodes):
                away = abs(axis.metres[other] - axis.metres[row])
                added = np.uint32(int(away * away * per_square) << _SQUARE_SHIFT)
                _take_lower(spread[row], nodes[other], added)
                other = other + step if away <= axis.margin[row] else -1
    return spread


@inlined
def _take_lower(values: Ints, others: Ints, added: Any) -> None:
    for node in range(len(values)):
        values[node] = min(values[node], np.uint32(others[node] + added))


@kernel
def _unpack(marked: _Marks, nearest: Ints, per_metre: float) -> tuple[Floats, Floats]:
    level, beyond = np.empty(nearest.shape, np.float32), np.empty(nearest.shape, np.float32)
    far = min(int(LEAST_MARGIN**2 * marked.per_square) << _SQUARE_SHIFT, _NO_STREET)
    for row in range(nearest.shape[1]):
        for column in range(nearest.shape[0]):
            # Right on a shunned street, only a street close by wins.
            mark = marked.marks[row, column]
            if mark & _SHUNNED and nearest[column, row] > far:
                nearest[column, row] = mark
    square_metres, rate = np.float32(1 / marked.per_square), np.float32(per_metre)
    margins, cells = marked.lat.margin.astype(np.float32), marked.lat.cell.astype(np.float32)
    zero, half = np.float32(0), np.float32(0.5)
    for column in range(nearest.shape[0]):
        own_margin = np.float32(marked.lon.margin[column])
        width = np.float32(marked.lon.cell[column])
        for row in range(nearest.shape[1]):
            mark = nearest[column, row]
            margin = max(own_margin, margins[row])
            cell = max(width, cells[row])
            square = np.float32(np.int32(mark >> _SQUARE_SHIFT)) * square_metres
            metres = np.sqrt(max(square - (margin * margin if mark & _SHUNNED else zero), zero))
            # Nodes next to a street stand for the street itself.
            way = max(metres - half * cell, zero) * rate
            level[column, row] = np.float32(np.int32(mark & LEVELS)) + way
            beyond[column, row] = (metres - margin) / cell
    return level, beyond
