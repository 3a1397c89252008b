"""Polygons that do not overlap, round the streets that each place serves."""

from typing import Any

import numpy as np
import shapely
from scipy import ndimage

from routing.analysis.catchments.shares import Shares
from routing.analysis.isochrones.outlines import contour
from routing.streets.layout import Layout
from routing.streets.segment_tree import CLOSED
from routing.streets.snapping import Snaps
from routing.support.arrays import Array, Ints, ranges
from routing.support.sphere import METRES_PER_DEGREE

_MOST_NODES, _FINEST_METRES = 3_000_000, 3.0


def areas_of(
    layout: Layout, shunned: Ints, shares: Shares, snaps: Snaps, margin: float, band: Any
) -> Array:
    """Each node of a grid goes with its nearest street. A `band` is the outline of the whole."""
    areas = np.full(len(snaps.street), shapely.MultiPolygon(), object)
    served = layout.street_boxes[shares.street[shares.place >= 0]]
    if len(served) == 0 or (band is not None and band.is_empty):
        return areas
    box = np.array(
        band.bounds if band else [*served[:, :2].min(axis=0), *served[:, 2:].max(axis=0)]
    ).reshape(2, 2)
    per_degree = METRES_PER_DEGREE * np.array([np.cos(np.radians(box[:, 1].mean())), 1])
    sides = (box[1] - box[0]) * per_degree + 2 * margin
    cell = max(np.sqrt(sides.prod() / _MOST_NODES), _FINEST_METRES)
    corner, size = box[0] - (margin + 3 * cell) / per_degree, (sides / cell).astype(int) + 7

    # A street that snapping shuns counts only if there is no other.
    kept = np.flatnonzero(shunned[shares.street] <= min(shunned.min(), CLOSED - 1))
    metres = layout.street_metres[shares.street[kept]]
    steps = np.ceil((shares.end - shares.begin)[kept] * metres / cell * 1.5).astype(np.int64)
    share, step = ranges(steps * 0, steps)
    begin, end = shares.begin[kept][share], shares.end[kept][share]
    lat, lon = layout.shapes.point_at(
        shares.street[kept][share],
        (begin + (step + 0.5) / steps[share] * (end - begin)) * metres[share],
    )
    own = np.flatnonzero((snaps.street >= 0) & np.isin(np.arange(len(areas)), shares.place))
    spots = np.column_stack(
        [np.append(lon, snaps.point_lon[own]), np.append(lat, snaps.point_lat[own])]
    )
    nodes = np.rint((spots - corner) * per_degree / cell).astype(np.int64)
    is_inside = ((nodes > 0) & (nodes < size - 1)).all(axis=1)
    grid = np.zeros(size, np.int32)  # 0 is no street, 1 nobody's, and 2 the first facility's.
    grid[tuple(nodes[is_inside].T)] = np.append(shares.place[kept][share], own)[is_inside] + 2
    away, nearest = ndimage.distance_transform_edt(grid == 0, return_indices=True)
    grid = grid[tuple(nearest)] * (away <= (np.inf if band else max(margin / cell, 1.5)))
    shapely.prepare(band)
    for place, window in enumerate(ndimage.find_objects(grid)[1:]):
        if window is not None:
            is_own = np.pad(grid[window] == place + 2, 1)
            x, y = (
                corner[at] + np.arange(part.start - 1, part.stop + 1) * cell / per_degree[at]
                for at, part in enumerate(window)
            )
            # Just short of midway between nodes, so that neighbours never overlap.
            area = contour(0.501 - is_own, x, y)
            areas[place] = area if band is None else _polygons(shapely.intersection(area, band))
    return areas


def _polygons(shape: Any) -> Any:
    parts = shapely.get_parts(shape)
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > 0]))
