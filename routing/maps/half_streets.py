"""Values for junctions, spread along the half of each street that is nearer to them."""

import numpy as np
import pandas as pd
import shapely

from routing.maps.overlays import Overlay
from routing.support.arrays import Array, Bools, Ints, ranges
from routing.support.sphere import wrap


def half_streets(overlay: Overlay, rows: Ints) -> tuple[Array, Ints, Bools] | None:
    """Lines, which of `rows` each is for, and whether it is a tunnel or the like.

    None unless the rows are junctions side by side.
    """
    junction = _junctions(overlay, rows)
    if junction is None or overlay.network is None:
        return None
    layout = overlay.network.layout
    feature = np.full(len(layout.junctions.lat), -1)
    feature[junction] = np.arange(len(rows))
    ends = feature[np.column_stack([layout.streets.start, layout.streets.end])]
    if 2 * np.count_nonzero((ends >= 0).all(axis=1)) < len(rows):
        return None

    shapes, (street, at_end) = layout.shapes, np.nonzero(ends >= 0)
    first, after_last = shapes.first[street], shapes.first[street + 1]
    half = layout.street_metres[street] / 2
    middle = np.searchsorted(shapes.along, shapes.along[first] + half).clip(
        first + 1, after_last - 1
    )
    # Each takes one point beyond the middle, which is then moved there.
    start = np.where(at_end, middle - 1, first)
    sizes = np.where(at_end, after_last, middle + 1) - start
    line, point = ranges(start, sizes)
    lat, lon = shapes.lat[point], shapes.lon[point]
    moved = np.cumsum(sizes) - np.where(at_end, sizes, 1)
    lat[moved], lon[moved] = shapes.point_at(street, half)
    lines = shapely.linestrings(lon, lat, indices=line)
    return lines, ends[street, at_end], layout.streets.no_stopping[street]


def _junctions(overlay: Overlay, rows: Ints) -> Ints | None:
    """Labels alone would not do, since a table may be of another network."""
    keys, points = overlay.keys, overlay.geometry[rows]
    if overlay.network is None or keys is None or len(rows) == 0 or not keys.is_unique:
        return None
    _, lat, lon = overlay.network.layout.junctions
    if not pd.api.types.is_integer_dtype(keys) or keys.hasnans or shapely.get_type_id(points).any():
        return None
    junction = keys.to_numpy(np.int64)[rows]
    if not 0 <= junction.min() <= junction.max() < len(lat):
        return None
    gaps = shapely.get_coordinates(points) - np.column_stack([lon, lat])[junction]
    return junction if np.abs(wrap(gaps)).max() < 1e-6 else None
