"""How trips rise and fall."""

import numpy as np

from routing.streets.heights import Heights
from routing.streets.layout import Layout
from routing.support.arrays import Floats, ranges
from routing.support.sphere import haversine
from routing.trips.legs import Stretches
from routing.trips.lines import Lines


def leg_climbs(layout: Layout, heights: Heights, stretches: Stretches) -> Floats:
    """[(ascent, descent), leg]"""
    sizes = np.diff(stretches.first)
    leg = np.arange(len(sizes)).repeat(sizes)
    climbs = heights.climbs(*layout.along_shapes(stretches.edge, stretches.begin, stretches.end))
    return np.array([np.bincount(leg, metres, len(sizes)) for metres in climbs], float)


def heights_along(layout: Layout, heights: Heights, stretches: Stretches) -> tuple[Floats, Floats]:
    """The metres travelled on the streets up to each sample, and its height."""
    _, edge, begin, end, _ = stretches
    street = layout.edges.street[edge]
    steps, metres = np.diff(heights.first)[street] - 1, layout.street_metres[street]
    first, last = np.floor(begin * steps).astype(int), np.ceil(end * steps).astype(int)
    part, step = ranges(first, last - first + 1)
    fraction = (step / steps[part]).clip(begin[part], end[part])
    lengths = (end - begin) * metres
    travelled = (np.cumsum(lengths) - lengths)[part] + (fraction - begin[part]) * metres[part]
    is_new = np.diff(travelled, prepend=-1) > 1e-6
    return travelled[is_new], heights.at(*layout.along_shapes(edge[part], fraction))[is_new]


def heights_of_points(line: Lines, travelled: Floats, metres: Floats) -> Floats:
    """Of a route's line, from its `heights_along`. The way to the street is level."""
    lon, lat = line.points.T
    steps = haversine(lat[:-1], lon[:-1], lat[1:], lon[1:]) * ~line.off_street[1:]
    return np.asarray(np.interp(np.append(0, np.cumsum(steps)), travelled, metres))
