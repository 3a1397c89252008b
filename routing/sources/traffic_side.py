"""Which side of the road traffic keeps to."""

import numpy as np

from routing.profiles.countries import KEEP_LEFT, country_at
from routing.streets.layout import Layout
from routing.support.arrays import ranges
from routing.support.sphere import bearing, wrap

# Roundabouts settle it once they add up to this many degrees of turning, one way or the other.
_CONVINCING_DEGREES = 200
_JUNCTIONS_ASKED = 100


def drives_on_left(layout: Layout) -> bool:
    """Left-hand traffic goes round roundabouts clockwise. Without any, the country decides."""
    turning = _roundabout_turning(layout)
    if abs(turning) >= _CONVINCING_DEGREES:
        return turning > 0
    _, lat, lon = layout.junctions
    some = slice(None, None, len(lat) // _JUNCTIONS_ASKED + 1)
    countries = map(country_at, lat[some].tolist(), wrap(lon[some]).tolist())
    return bool(np.mean([country in KEEP_LEFT for country in countries]) > 0.5)


def _roundabout_turning(layout: Layout) -> float:
    """The degrees to the right that one turns in driving along every one-way roundabout."""
    forward, backward = (layout.street_edges >= 0).T
    circling = np.flatnonzero(layout.streets.roundabout & (forward != backward))
    shapes = layout.shapes
    sense = np.where(forward[circling], 1, -1)
    street, point = ranges(shapes.first[circling] + 1, np.diff(shapes.first)[circling] - 2)
    into, out_of = (
        bearing(shapes.lat[at - 1], shapes.lon[at - 1], shapes.lat[at], shapes.lon[at])
        for at in (point, point + 1)
    )
    return float((wrap(out_of - into) * sense[street]).sum())
