"""Polygons round the streets that are within each of several limits.

Every node of a grid takes the cost of the nearest street, whether that is in reach or not, and the
polygons are contours of that. They therefore end part-way along streets, nest, and leave holes.
"""

from typing import Any, NamedTuple

import contourpy
import numpy as np
import shapely

from routing.analysis.reach import Reach
from routing.arrays import Array, Floats, Ints
from routing.compiled import inlined, kernel
from routing.sphere import METRES_PER_DEGREE
from routing.streets.snapping import Places
from routing.streets.tables import Layout, Shapes

_CELLS, _MOST_CELLS, _FINEST_METRES = 800, 4000, 3.0
_MOST_MARGIN_CELLS = 24

# A node holds its squared distance from a street in the high half, and that street's level in the
# low. The least such number is the nearest street, and of equals the cheapest.
_NO_STREET = 2**30 | 0xFFFF
_TOP_LEVEL = 60_000  # That of the largest limit.


class _Grid(NamedTuple):
    west: float
    south: float
    cell_lon: float
    cell_lat: float


def outlines(
    layout: Layout, reach: Reach, places: Places, limits: Floats, margin: float
) -> list[Any]:
    """A polygon for each limit, which extends up to `margin` metres from the streets."""
    placed, largest = places.street >= 0, float(limits[-1])
    edges = reach.edge[reach.cost < largest]
    if not placed.any():
        return [shapely.Polygon()] * len(limits)
    # No street can be followed further than at the pace of the quickest.
    pace = np.divide(
        layout.shapes.metres[layout.edges.street[edges]],
        reach.slope[edges],
        where=reach.slope[edges] > 0,
        out=np.zeros(len(edges)),
    )
    radius = float(pace.max(initial=0)) * largest or np.inf
    box = _box(layout, edges, places.lat[placed], places.lon[placed], radius)
    narrowing = np.cos(np.radians((box[1] + box[3]) / 2))
    side = max((box[2] - box[0]) * narrowing, box[3] - box[1]) * METRES_PER_DEGREE
    cell = max(
        min(side, 2 * radius) / _CELLS,
        side / _MOST_CELLS,
        _FINEST_METRES,
        margin / _MOST_MARGIN_CELLS,
    )
    spread = max(margin / cell, 1.5)

    cell_lat, border = cell / METRES_PER_DEGREE, int(spread) + 3
    grid = _Grid(
        box[0] - border * cell_lat / narrowing,
        box[1] - border * cell_lat,
        cell_lat / narrowing,
        cell_lat,
    )
    shape = (
        int((box[3] - box[1]) / grid.cell_lat) + 2 * border + 1,
        int((box[2] - box[0]) / grid.cell_lon) + 2 * border + 1,
    )
    nodes = np.full(shape, _NO_STREET, np.int32)
    tables = (
        tuple(layout.shapes),
        layout.street_boxes,
        layout.street_edges,
        layout.edges.street,
        layout.edges.reversed,
    )
    _mark_streets(nodes, grid, tables, tuple(reach), _TOP_LEVEL / largest)
    nodes = _spread(nodes, int(spread) + 1)
    # The level changes by about this much from one node to the next along a street.
    step = max(
        float(_TOP_LEVEL * cell / (np.median(pace[::50]) * largest)) if pace[::50].any() else 1.0,
        1.0,
    )
    step, levels = min(step, _TOP_LEVEL / 20), limits * _TOP_LEVEL / largest
    # Where bands share a border, each is drawn a little inside the next, so that rounding cannot cross them.
    insets = 0.002 * np.arange(len(limits))[::-1]
    return [_contour(nodes, grid, (level, step, spread), inset) for level, inset in zip(levels, insets, strict=True)]


def _box(layout: Layout, edges: Ints, lat: Floats, lon: Floats, radius: float) -> Floats:
    """West, south, east and north of what can be reached."""
    boxes = layout.street_boxes[layout.edges.street[edges]].T
    low = [min(boxes[side].min(initial=np.inf), own.min()) for side, own in ((0, lon), (1, lat))]
    high = [max(boxes[side].max(initial=-np.inf), own.max()) for side, own in ((2, lon), (3, lat))]
    degrees = radius / METRES_PER_DEGREE / np.array([np.cos(np.radians(np.abs(lat).max())), 1])
    return np.append(
        np.maximum(low, (lon.min(), lat.min()) - degrees),
        np.minimum(high, (lon.max(), lat.max()) + degrees),
    )


@inlined
def _mark_line(
    nodes: Ints, grid: _Grid, shapes: Shapes, street: int, ends: Any, lines: Any
) -> None:
    """Mark a street between two fractions with the lower of two (level at 0, level per fraction)."""
    first, last = shapes.first[street], shapes.first[street + 1] - 1
    per_metre = 1 / max(shapes.along[last] - shapes.along[first], 1e-9)
    per_lon, per_lat = 1 / grid.cell_lon, 1 / grid.cell_lat
    for point in range(first, last):
        x, y = (
            (shapes.lon[point] - grid.west) * per_lon + 0.5,
            (shapes.lat[point] - grid.south) * per_lat + 0.5,
        )
        east = (shapes.lon[point + 1] - shapes.lon[point]) * per_lon
        north = (shapes.lat[point + 1] - shapes.lat[point]) * per_lat
        start = (shapes.along[point] - shapes.along[first]) * per_metre
        span = (shapes.along[point + 1] - shapes.along[point]) * per_metre
        steps = int(abs(east) + abs(north)) + 1
        for step in range(steps + (point == last - 1)):
            share = step / steps
            fraction = min(max(start + share * span, ends[0]), ends[1])
            share = (fraction - start) / span if ends[1] - ends[0] < 1 and span > 0 else share
            column, row = x + share * east, y + share * north
            if (
                -1e-9 <= share <= 1 + 1e-9
                and 0 <= column < nodes.shape[1]
                and 0 <= row < nodes.shape[0]
            ):
                level = min(lines[0] + lines[1] * fraction, lines[2] + lines[3] * fraction, 0xFFFF)
                nodes[int(row), int(column)] = min(nodes[int(row), int(column)], int(level))


@inlined
def _levels(reach: Any, run: int, against: bool, scale: float) -> tuple[float, float]:
    """A run's level at the start of its street's shape, and its change up to the end."""
    _, at, cost, slope, backward = reach
    if run < 0 or cost[run] + slope[run] == np.inf:
        return np.inf, 0.0
    rate = -slope[run] if backward != against else slope[run]
    return (cost[run] - rate * (1 - at[run] if against else at[run])) * scale, rate * scale


@kernel
def _mark_streets(nodes: Ints, grid: _Grid, tables: Any, reach: Any, scale: float) -> None:
    columns, boxes, street_edges, street_of, against = tables
    shapes, edge, at, backward = Shapes(*columns), reach[0], reach[1], reach[4]
    east, north = (
        grid.west + nodes.shape[1] * grid.cell_lon,
        grid.south + nodes.shape[0] * grid.cell_lat,
    )
    for street in range(len(boxes)):
        if (
            boxes[street, 0] <= east
            and boxes[street, 1] <= north
            and boxes[street, 2] >= grid.west
            and boxes[street, 3] >= grid.south
        ):
            lines = _levels(reach, street_edges[street, 0], False, scale) + _levels(
                reach, street_edges[street, 1], True, scale
            )
            _mark_line(nodes, grid, shapes, street, (0.0, 1.0), lines)
    for run in range(len(street_of), len(edge)):
        turned, start = against[edge[run]], 1 - at[run] if against[edge[run]] else at[run]
        ends = (0.0, start) if backward != turned else (start, 1.0)
        _mark_line(
            nodes,
            grid,
            shapes,
            street_of[edge[run]],
            ends,
            (*_levels(reach, run, turned, scale), np.inf, 0.0),
        )


@kernel
def _spread(nodes: Ints, radius: int) -> Ints:
    """Each node takes the nearest mark within a square, first along columns and then along rows.

    The grid's border is wider than the radius and nothing in it is in reach, so rows may run on.
    """
    before, after = nodes.reshape(-1), np.empty(nodes.size, np.int32)
    for stride in (nodes.shape[1], 1):
        for start in range(0, len(before), 2048):
            end = min(start + 2048, len(before))
            for node in range(start, end):
                after[node] = before[node]
            for away in range(-radius, radius + 1):
                low, high = max(start, -away * stride), min(end, len(before) - away * stride)
                _take_lower(
                    after[low:high],
                    before[low + away * stride : high + away * stride],
                    np.int32(away * away << 16),
                    high - low,
                )
        before, after = after, before
    return before.reshape(nodes.shape)


@inlined
def _take_lower(values: Ints, others: Ints, added: Any, count: int) -> None:
    for node in range(count):
        values[node] = min(values[node], np.int32(others[node] + added))


@kernel
def _heights(nodes: Ints, level: float, step: float, spread: float) -> Floats:
    """Below zero inside the outline. Values are kept small, so that it passes between the nodes."""
    heights, values = np.empty(nodes.size), nodes.reshape(-1)
    for node in range(len(values)):
        by_cost = ((values[node] & 0xFFFF) - np.floor(level) - 0.5) / step
        by_distance = ((values[node] >> 16) - spread * spread - 0.0123) / (2 * spread)
        heights[node] = min(max(by_cost, by_distance, -1.0), 1.0)
    return heights.reshape(nodes.shape)


def _contour(nodes: Ints, grid: _Grid, shaping: tuple[float, float, float], inset: float) -> Any:
    inside = (nodes & 0xFFFF) <= shaping[0]
    rows, columns = np.flatnonzero(inside.any(axis=1)), np.flatnonzero(inside.any(axis=0))
    if len(rows) == 0:
        return shapely.Polygon()
    south, west = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
    window: Array = np.ascontiguousarray(nodes[south : rows[-1] + 2, west : columns[-1] + 2])
    generator = contourpy.contour_generator(
        z=_heights(window, *shaping), fill_type="ChunkCombinedOffsetOffset"
    )
    (points,), (rings,), (polygons,) = generator.filled(-2, -inset - 1e-6)  # type: ignore[misc]
    if points is None:
        return shapely.Polygon()
    points = (points + np.array([west, south])) * (grid.cell_lon, grid.cell_lat) + (
        grid.west,
        grid.south,
    )
    offsets = (rings.astype(np.int64), polygons.astype(np.int64), np.array([0, len(polygons) - 1]))  # type: ignore[union-attr]
    return shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, points, offsets)[0]
