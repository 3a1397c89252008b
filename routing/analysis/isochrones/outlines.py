"""Polygons round the streets that are within each of several limits.

They are contours of the cost of the nearest street, and so end part-way along streets and leave
holes. Each has a grid of its own size, on which all that the one before it covers is forced inside.
"""

from typing import Any

import contourpy
import numpy as np
import shapely

from routing.analysis.isochrones.reach import Reach
from routing.analysis.isochrones.street_grid import (
    LEVELS,
    MOST_RADIUS,
    PER_SQUARE_CELL,
    Grid,
    street_levels,
)
from routing.streets.layout import Layout
from routing.streets.snapping import Places
from routing.support.arrays import Floats, Ints
from routing.support.compiled import kernel
from routing.support.sphere import METRES_PER_DEGREE

_CELLS, _MOST_CELLS, _FINEST_METRES = 650, 4000, 2.0
_LIMIT_LEVEL = LEVELS // 2
_JUST_INSIDE = -0.01


def outlines(
    layout: Layout, reach: Reach, places: Places, limits: Floats, margins: tuple[float, float]
) -> list[Any]:
    """A polygon for each limit, which extends from the streets by between two margins."""
    placed = places.street >= 0
    lon = places.lon[placed]
    lat = places.lat[placed]
    shapes = []
    inner = None
    streets = (layout.edges.street, layout.street_boxes, layout.street_metres)
    for limit in limits:
        box, quickest, usual = _extent(streets, reach.edge, reach.cost, reach.slope, limit)
        grid, cell = _grid(np.array(box), lon, lat, quickest * limit or np.inf, margins)
        spread = _spread_cells(margins, cell)
        nodes = street_levels(layout, reach, grid, _LIMIT_LEVEL / limit, int(spread) + 1)
        # The level changes by about this much from one node to the next along a street.
        step = np.clip(_LIMIT_LEVEL * cell / (usual * limit or np.inf), 1, _LIMIT_LEVEL / 10)
        heights = _heights(nodes, step, spread)
        columns, rows = (lon - grid.west) / grid.cell_lon, (lat - grid.south) / grid.cell_lat
        for down, across in np.ndindex(2, 2):
            heights[rows.astype(int) + down, columns.astype(int) + across] = -1
        if inner is not None:
            _take_in(heights, grid, *inner)
        shapes.append(_contour(heights, grid))
        inner = heights, grid, shapely.get_coordinates(shapes[-1])
    return shapes


@kernel
def _extent(streets: Any, edge: Ints, cost: Floats, slope: Floats, limit: float) -> Any:
    """The box of the streets that are reached, and their highest and usual metres per cost."""
    street_of, boxes, metres = streets
    west = south = np.inf
    east = north = -np.inf
    quickest = total_metres = total_cost = 0.0
    for run in range(len(edge)):
        if cost[run] < limit and slope[run] < np.inf:
            street = street_of[edge[run]]
            west = min(west, boxes[street, 0])
            east = max(east, boxes[street, 2])
            south = min(south, boxes[street, 1])
            north = max(north, boxes[street, 3])
            quickest = max(quickest, metres[street] / max(slope[run], 1e-12))
            total_metres, total_cost = total_metres + metres[street], total_cost + slope[run]
    return (west, south, east, north), quickest, total_metres / max(total_cost, 1e-12)


def _spread_cells(margins: tuple[float, float], cell: float) -> float:
    return float(np.clip(margins[1] / cell, 1.5, MOST_RADIUS - 1))


def _grid(
    box: Floats, lon: Floats, lat: Floats, radius: float, margins: tuple[float, float]
) -> tuple[Grid, float]:
    """A grid over what is in the box and within `radius` of the places, and its cell's metres."""
    own_low, own_high = np.array([lon.min(), lat.min()]), np.array([lon.max(), lat.max()])
    per_degree = METRES_PER_DEGREE * np.array([np.cos(np.radians(np.abs(lat).max())), 1])
    low = np.clip(box[:2], own_low - 1.02 * radius / per_degree, own_low)
    high = np.clip(box[2:], own_high, own_high + 1.02 * radius / per_degree)
    side = float(np.sqrt(((high - low) * per_degree).prod()))
    longest = float(((high - low) * per_degree).max())
    cell = max(
        min(side, 2 * radius) / _CELLS,
        longest / _MOST_CELLS,
        _FINEST_METRES,
        margins[0] / (MOST_RADIUS - 1),
    )
    degrees, border = cell / per_degree, int(_spread_cells(margins, cell)) + 4
    columns, rows = (((high - low) / degrees).astype(int) + 2 * border + 1).tolist()
    (west, south), (cell_lon, cell_lat) = (low - border * degrees).tolist(), degrees.tolist()
    return Grid(west, south, cell_lon, cell_lat, rows, columns), cell


@kernel
def _heights(nodes: Ints, step: float, spread: float) -> Floats:
    """Below zero inside the outline, and never zero, at which it could touch itself.

    Values are kept small, so that the outline passes midway between unlike nodes.
    """
    heights, values = np.empty(nodes.size), nodes.reshape(-1)
    reach = np.floor(PER_SQUARE_CELL * spread * spread) + 0.5
    per_level, per_square = 1 / step, 1 / (2 * PER_SQUARE_CELL * spread)
    for node in range(len(values)):
        by_cost = ((values[node] & LEVELS) - _LIMIT_LEVEL - 0.5) * per_level
        heights[node] = min(max(by_cost, ((values[node] >> 16) - reach) * per_square, -1.0), 1.0)
    return heights.reshape(nodes.shape)


@kernel
def _take_in(heights: Floats, grid: Grid, inner: Floats, inner_grid: Grid, outline: Floats) -> None:
    """Put just inside every cell that the inner outline passes through, or that it encloses."""

    def cover(west: float, south: float, east: float, north: float) -> None:
        left, right = (west - grid.west) / grid.cell_lon, (east - grid.west) / grid.cell_lon
        low, high = (south - grid.south) / grid.cell_lat, (north - grid.south) / grid.cell_lat
        for row in range(max(int(low), 1), min(int(high) + 2, grid.rows - 1)):
            for column in range(max(int(left), 1), min(int(right) + 2, grid.columns - 1)):
                heights[row, column] = min(heights[row, column], _JUST_INSIDE)

    for row in range(inner_grid.rows):
        lat = inner_grid.south + row * inner_grid.cell_lat
        start = -1
        for column in range(inner_grid.columns):
            if inner[row, column] < 0:
                start = column if start < 0 else start
            elif start >= 0:
                west = inner_grid.west + start * inner_grid.cell_lon
                cover(west, lat, west + (column - 1 - start) * inner_grid.cell_lon, lat)
                start = -1
    for point in range(len(outline) - 1):
        x = outline[point, 0]
        y = outline[point, 1]
        next_x = outline[point + 1, 0]
        next_y = outline[point + 1, 1]
        if (
            abs(next_x - x) < 1.01 * inner_grid.cell_lon
            and abs(next_y - y) < 1.01 * inner_grid.cell_lat
        ):
            cover(min(x, next_x), min(y, next_y), max(x, next_x), max(y, next_y))


def _contour(heights: Floats, grid: Grid) -> Any:
    generator = contourpy.contour_generator(z=heights, fill_type="ChunkCombinedOffsetOffset")
    filled: Any = generator.filled(-2, 0)
    (points,), (rings,), (polygons,) = filled
    points = points * (grid.cell_lon, grid.cell_lat) + (grid.west, grid.south)
    offsets = (rings.astype(np.int64), polygons.astype(np.int64), np.array([0, len(polygons) - 1]))
    return shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, points, offsets)[0]
