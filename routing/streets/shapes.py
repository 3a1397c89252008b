"""The lines of the streets."""

from typing import NamedTuple

import numpy as np

from routing.support.arrays import Bools, Floats, Ints
from routing.support.parallel import blocks
from routing.support.sphere import bearing, haversine

# A heading is taken this far from a street's end, past the kinks that mappers leave there.
_HEADING_METRES = 10.0
_POINTS_AT_A_TIME = 2**14


class Shapes(NamedTuple):
    """Every street's points, end to end. Longitudes run on past 180 across the antimeridian."""

    first: Ints
    lat: Floats
    lon: Floats
    along: Floats  # Metres from the first point of all, with no gap between streets.

    @classmethod
    def measure(cls, first: Ints, lat: Floats, lon: Floats) -> "Shapes":
        steps = np.zeros(len(lat))
        for at in blocks(len(lat) - 1, _POINTS_AT_A_TIME):
            steps[1:][at] = haversine(lat[at], lon[at], lat[1:][at], lon[1:][at])
        steps[first[:-1]] = 0
        return cls(first, lat, lon, np.cumsum(steps, out=steps))

    @property
    def metres(self) -> Floats:
        return np.asarray(self.along[self.first[1:] - 1] - self.along[self.first[:-1]])

    def point_at(self, street: Ints, metres: Floats) -> tuple[Floats, Floats]:
        """The latitude and longitude so many metres into each of these streets."""
        start = self.first[street]
        return self._point(self.along[start] + metres, start, self.first[street + 1] - 1)

    def _point(self, along: Floats, first: Ints, last: Ints) -> tuple[Floats, Floats]:
        after = np.clip(np.searchsorted(self.along, along), first + 1, last)
        span = np.maximum(self.along[after] - self.along[after - 1], 1e-12)
        back = np.clip((self.along[after] - along) / span, 0, 1)
        lat, lon = (x[after] + back * (x[after - 1] - x[after]) for x in (self.lat, self.lon))
        return lat, lon

    def headings(self, way_begins: Bools) -> tuple[Floats, Floats]:
        """The bearing into each street from its start, and from its end.

        They are taken along the whole way, so that a side street changes nothing.
        """
        starts = np.flatnonzero(way_begins)
        way = np.cumsum(way_begins) - 1
        first = self.first[starts][way]
        last = np.append(self.first[starts[1:]], len(self.lat))[way] - 1
        from_start, from_end = (
            bearing(self.lat[at], self.lon[at], *self._point(self.along[at] + ahead, first, last))
            for at, ahead in (
                (self.first[:-1], _HEADING_METRES),
                (self.first[1:] - 1, -_HEADING_METRES),
            )
        )
        return from_start, from_end
