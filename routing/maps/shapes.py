"""Gets shapes ready to be packed for a page."""

import numpy as np
import shapely

from routing.streets.network import Network
from routing.support.arrays import Array, Floats, Ints
from routing.support.sphere import METRES_PER_DEGREE

_FEW_POINTS = 3  # Per shape. Thinning gains little below this.


def beside_streets(net: Network | None, points: Floats) -> Floats:
    """(lat, lon) rows, moved to the same side of the antimeridian as the streets are drawn on."""
    if net is None:
        return points
    lat, lon = points.T
    return np.column_stack([lat, lon - 360 * np.round((lon - net.layout.junctions.lon[0]) / 360)])


def thinned(shapes: Array, most_points: int, metres: float) -> tuple[Array, bool]:
    """Outlines are simplified, ever more boldly, while that is needed and can help."""
    count, is_thinned = shapely.get_num_coordinates(shapes).sum(), False
    for tolerance in 4.0 ** np.arange(1, 5) * metres / METRES_PER_DEGREE:
        if count <= max(most_points, _FEW_POINTS * len(shapes)):
            break
        simpler = shapely.simplify(shapes, tolerance, preserve_topology=False)
        shapes = np.where(shapely.is_empty(simpler), shapes, simpler)
        count, is_thinned = shapely.get_num_coordinates(shapes).sum(), True
    return shapes, is_thinned


def by_dimension(shapes: Array) -> dict[str, tuple[Array, Ints]]:
    """Their points, lines and rings, each with the number of its shape."""
    parts, feature = shapes, np.arange(len(shapes))
    while (shapely.get_type_id(parts) > shapely.GeometryType.POLYGON).any():
        parts, whole = shapely.get_parts(parts, return_index=True)
        feature = feature[whole]
    dimension = np.where(shapely.is_empty(parts), -1, shapely.get_dimensions(parts))
    rings, polygon = shapely.get_rings(parts[dimension == 2], return_index=True)
    return {
        "points": (parts[dimension == 0], feature[dimension == 0]),
        "lines": (parts[dimension == 1], feature[dimension == 1]),
        "areas": (rings, feature[dimension == 2][polygon]),
    }
