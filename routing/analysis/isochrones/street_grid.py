"""A grid on which each node has the cost of the nearest street, whether that is in reach or not."""

from typing import Any, NamedTuple

import numpy as np

from routing.analysis.isochrones.reach import Reach
from routing.streets.layout import Layout, Shapes
from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, kernel, u64

# A node holds its squared distance from a street in the high half, and that street's cost as a
# level in the low. The least such number is the nearest street, and of equals the cheapest.
LEVELS, PER_SQUARE_CELL = 0xFFFF, 8
MOST_RADIUS = 25  # Cells. Any more would overflow.
_NO_STREET = 2**30 | LEVELS


class Grid(NamedTuple):
    west: float
    south: float
    cell_lon: float
    cell_lat: float
    rows: int
    columns: int


def street_levels(
    layout: Layout, reach: Reach, grid: Grid, levels_per_cost: float, radius: int
) -> Ints:
    """Nodes look for a street up to `radius` cells away."""
    nodes = np.full((grid.rows, grid.columns), _NO_STREET, np.int32)
    edges = layout.edges
    tables = (
        tuple(layout.shapes),
        layout.street_boxes,
        layout.street_edges,
        edges.street,
        edges.reversed,
    )
    _mark_streets(nodes, grid, tables, tuple(reach), levels_per_cost)
    return _spread(nodes, radius)


@inlined
def _mark_line(nodes: Ints, grid: Grid, shapes: Shapes, street: int, ends: Any, lines: Any) -> None:
    """Mark a street between two fractions with the lower of two (level at 0, slope) lines."""
    first = shapes.first[street]
    last = shapes.first[street + 1] - 1
    per_metre = 1 / max(shapes.along[last] - shapes.along[first], 1e-9)
    per_lon, per_lat = 1 / grid.cell_lon, 1 / grid.cell_lat
    for point in range(u64(first), u64(last)):
        after = point + u64(1)
        x, y = (shapes.lon[point] - grid.west) * per_lon, (shapes.lat[point] - grid.south) * per_lat
        east = (shapes.lon[after] - shapes.lon[point]) * per_lon
        north = (shapes.lat[after] - shapes.lat[point]) * per_lat
        start = (shapes.along[point] - shapes.along[first]) * per_metre
        span = (shapes.along[after] - shapes.along[point]) * per_metre
        steps = int(abs(east) + abs(north)) + 1
        per_step = 1 / steps
        for step in range(steps + (after == u64(last))):
            share = step * per_step
            fraction, column, row = start + share * span, x + share * east, y + share * north
            near_column, near_row = np.rint(column), np.rint(row)
            on_grid = 0 <= near_column < grid.columns and 0 <= near_row < grid.rows
            if on_grid and ends[0] <= fraction <= ends[1]:
                level = min(lines[0] + lines[1] * fraction, lines[2] + lines[3] * fraction, LEVELS)
                away = PER_SQUARE_CELL * ((column - near_column) ** 2 + (row - near_row) ** 2)
                node = (np.uint32(near_row), np.uint32(near_column))
                nodes[node] = min(nodes[node], int(away) << 16 | int(max(level, 0)))


@inlined
def _levels(reach: Any, run: int, against: bool, scale: float) -> tuple[float, float]:
    """A run's level at the start of its street's shape, and its change up to the end."""
    _, at, cost, slope, backward = reach
    if run < 0 or cost[run] + slope[run] == np.inf:
        return np.inf, 0.0
    rate = -slope[run] if backward != against else slope[run]
    return (cost[run] - rate * (1 - at[run] if against else at[run])) * scale, rate * scale


@kernel
def _mark_streets(nodes: Ints, grid: Grid, tables: Any, reach: Any, scale: float) -> None:
    columns, boxes, street_edges, street_of, against = tables
    shapes = Shapes(*columns)
    edge = reach[0]
    at = reach[1]
    backward = reach[4]
    east, north = grid.west + grid.columns * grid.cell_lon, grid.south + grid.rows * grid.cell_lat
    for street in range(len(boxes)):
        beside = (boxes[street, 0] > east) | (boxes[street, 2] < grid.west)
        if not (beside | (boxes[street, 1] > north) | (boxes[street, 3] < grid.south)):
            along = _levels(reach, street_edges[street, 0], False, scale)
            lines = along + _levels(reach, street_edges[street, 1], True, scale)
            _mark_line(nodes, grid, shapes, street, (-1.0, 2.0), lines)
    for run in range(len(street_of), len(edge)):
        turned = against[edge[run]]
        start = 1 - at[run] if turned else at[run]
        ends = (-1.0, start) if backward != turned else (start, 2.0)
        line = _levels(reach, run, turned, scale)
        _mark_line(nodes, grid, shapes, street_of[edge[run]], ends, line + line)


@kernel
def _spread(nodes: Ints, radius: int) -> Ints:
    """Each node takes the nearest mark within a square, first along columns and then along rows.

    Rows run on into one another. That does no harm, as nothing near the border is in reach.
    """
    before = nodes.reshape(-1)
    after = np.empty(nodes.size, np.int32)
    for stride in (nodes.shape[1], 1):
        for start in range(0, len(before), 2048):
            end = min(start + 2048, len(before))
            for node in range(start, end):
                after[node] = before[node]
            for away in range(-radius, radius + 1):
                shift = away * stride
                added = np.int32(PER_SQUARE_CELL * away * away << 16)
                low = max(start, -shift)
                high = min(end, len(before) - shift)
                _take_lower(after[low:high], before[low + shift : high + shift], added, high - low)
        before, after = after, before
    return before.reshape(nodes.shape)


@inlined
def _take_lower(values: Ints, others: Floats, added: Any, count: int) -> None:
    for node in range(count):
        values[node] = min(values[node], np.int32(others[node] + added))
