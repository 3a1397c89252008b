"""Polygons round the streets that are within each of several limits.

They are contours of what a trip to each point would cost, and so end part-way along streets and
leave holes.
"""

from typing import Any

import contourpy
import numpy as np
import shapely

from routing.analysis.isochrones.grid import Grid
from routing.analysis.isochrones.nearest_street import LEVELS, nearest_streets
from routing.analysis.isochrones.reach import Reach
from routing.streets.layout import Layout
from routing.streets.snapping import Snaps
from routing.support.arrays import Floats, Ints
from routing.support.compiled import kernel
from routing.support.sphere import METRES_PER_DEGREE


def outlines(
    layout: Layout,
    shunned: Ints,
    reach: Reach,
    snaps: Snaps,
    limits: Floats,
    margin: float,
    per_approach: float,
) -> list[Any]:
    """A polygon for each limit. `per_approach` is what a metre off the streets costs."""
    boxes, metres_per_cost = _extents(layout, reach, snaps, limits)
    grid = Grid.over(boxes, margin)
    per_cost = LEVELS / 2 / limits[-1]
    scale = np.array([per_cost, per_cost * per_approach])
    level, beyond = nearest_streets(layout, shunned, reach, snaps, grid, scale)
    # However small a band, it holds its places.
    columns = np.searchsorted(grid.lon.degrees, snaps.point_lon)
    rows = np.searchsorted(grid.lat.degrees, snaps.point_lat)
    for left, down in np.ndindex(2, 2):
        level[columns - left, rows - down], beyond[columns - left, rows - down] = 0, -1

    shapes = []
    for limit, box in zip(limits, boxes, strict=True):
        across, up = window = grid.window(box)
        cells = grid.lon.cell[across], grid.lat.cell[up]
        per_level = metres_per_cost / per_cost
        heights = _heights(level[window], beyond[window], *cells, limit * per_cost, per_level)
        shapes.append(contour(heights, grid.lon.degrees[across], grid.lat.degrees[up]))
    return shapes


def _extents(layout: Layout, reach: Reach, snaps: Snaps, limits: Floats) -> tuple[Floats, float]:
    """A box round each band's streets and places, and the usual metres in a unit of cost."""
    streets = (layout.edges.street, layout.street_boxes, layout.street_metres)
    boxes, quickest, usual = _reached(streets, reach.edge, reach.cost, reach.slope, limits)
    points = np.column_stack([[*snaps.point_lon, *snaps.lon], [*snaps.point_lat, *snaps.lat]])
    low, high = points.min(axis=0), points.max(axis=0)
    # A long street may be reached only in part.
    narrowing = np.cos(np.radians(np.abs(points[:, 1]).max()))
    radius = np.outer(1.02 * quickest * limits / METRES_PER_DEGREE, [1 / narrowing, 1])
    corners = boxes[:, :2].clip(low - radius, low), boxes[:, 2:].clip(high, high + radius)
    return np.hstack(corners), usual or 1.0


@kernel
def _reached(streets: Any, edge: Ints, cost: Floats, slope: Floats, limits: Floats) -> Any:
    """The box of each band's streets, and their highest and usual metres in a unit of cost."""
    street_of, street_boxes, metres = streets
    boxes = np.empty((len(limits), 4))
    boxes[:, :2], boxes[:, 2:] = np.inf, -np.inf
    quickest = total_metres = total_cost = 0.0
    for run in range(len(edge)):
        if cost[run] < limits[-1] and slope[run] < np.inf:
            street = street_of[edge[run]]
            for band in range(len(limits)):
                for side in range(2 * (cost[run] < limits[band])):
                    boxes[band, side] = min(boxes[band, side], street_boxes[street, side])
                    boxes[band, side + 2] = max(
                        boxes[band, side + 2], street_boxes[street, side + 2]
                    )
            quickest = max(quickest, metres[street] / max(slope[run], 1e-12))
            total_metres, total_cost = total_metres + metres[street], total_cost + slope[run]
    return boxes, quickest, total_metres / max(total_cost, 1e-12)


@kernel
def _heights(
    level: Floats, beyond: Floats, widths: Floats, depths: Floats, limit: float, per_level: float
) -> Floats:
    """About the cells by which a node is outside the outline, and never zero, where it could touch
    itself. Values are kept small, so that the outline passes midway between unlike nodes.
    """
    heights = np.ones(level.shape)
    for column in range(1, len(widths) - 1):
        for row in range(1, len(depths) - 1):
            by_cost = (level[column, row] - limit) * per_level / max(widths[column], depths[row])
            height = min(max(by_cost, beyond[column, row], -1.0), 1.0)
            heights[column, row] = height + (1e-3 if height > 0 else -1e-3)
    return heights


def contour(heights: Floats, lon: Floats, lat: Floats) -> Any:
    """The polygons round the nodes, [longitude, latitude], that are between -2 and 0."""
    generator = contourpy.contour_generator(z=heights, fill_type="ChunkCombinedOffsetOffset")
    filled: Any = generator.filled(-2, 0)
    (points,), (rings,), (polygons,) = filled
    degrees = _along(lon, points[:, 1]), _along(lat, points[:, 0])
    offsets = (rings.astype(np.int64), polygons.astype(np.int64), np.array([0, len(polygons) - 1]))
    kind = shapely.GeometryType.MULTIPOLYGON
    return shapely.from_ragged_array(kind, np.column_stack(degrees), offsets)[0]


def _along(axis: Floats, at: Floats) -> Floats:
    """A corner that two bands share gets the same digits in both, wherever their axes begin."""
    line, millionths = np.divmod(np.rint(at * 1e6).astype(np.int64), 10**6)
    return np.asarray(axis[line] + millionths / 1e6 * np.diff(axis, append=0)[line])
