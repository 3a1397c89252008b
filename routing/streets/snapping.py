"""Places points on streets. The graph is never edited for it."""

from typing import NamedTuple

import numpy as np

from routing import checks
from routing.arrays import Bools, Floats, Ints
from routing.compiled import kernel
from routing.parallel import run_blocks
from routing.sphere import EARTH_RADIUS, curve_order
from routing.streets.segment_tree import build_tree, nearest_segments
from routing.streets.tables import Layout, Shapes

MAX_DISTANCE = 1000.0

# OpenStreetMap rounds to about a centimetre, so a point this near a junction means the junction.
_AT_JUNCTION_METRES = 0.02

_POINTS_PER_BLOCK = 1250
_SORT_FROM = 1000  # So many points are quicker to look up neighbour by neighbour.


class Places(NamedTuple):
    """Points on streets. A point that could not be placed has street -1."""

    street: Ints
    fraction: Floats  # Of the way along the street's shape.
    junction: Ints  # -1 in mid-street.
    lat: Floats
    lon: Floats
    distance: Floats  # From the point as given.

    def take(self, which: Ints | Bools | slice) -> "Places":
        return Places(*[column[which] for column in self])


class Snapper:
    def __init__(self, layout: Layout, stranded: Bools) -> None:
        self._layout = layout
        self._tree = build_tree(layout.shapes)
        self.stranded = stranded
        self._shunned = {
            "street": self.stranded.astype(np.uint8) + layout.streets.secluded,
            "any": self.stranded.astype(np.uint8),
            "nearest": np.zeros(len(self.stranded), np.uint8),
        }

    def snap(
        self, lat: Floats, lon: Floats, snap_to: str, max_distance: float, threads: int | None = 1
    ) -> Places:
        """Place coordinates. One that is too far still reports its distance."""
        checks.one_of(snap_to, "snap_to", self._shunned)
        checks.number(max_distance, "max_distance", "metres")
        places = self._best(lat, lon, snap_to, threads)
        if len(lat) and not places.distance.max() <= max_distance:
            # A shunned street within the limit is better than none.
            far = np.flatnonzero(places.distance > max_distance)
            for column, nearest in zip(
                places, self._best(lat[far], lon[far], "nearest", threads), strict=True
            ):
                column[far] = nearest
            lost = ~(places.distance <= max_distance)
            places.street[lost] = places.junction[lost] = -1
            places.fraction[lost] = places.lat[lost] = places.lon[lost] = np.nan
        return places

    def _best(self, lat: Floats, lon: Floats, snap_to: str, threads: int | None) -> Places:
        count = len(lat)
        given = (self._tree, self._shunned[snap_to], lat, lon)
        found = np.zeros(count, np.int64), np.zeros(count, np.int64), np.zeros(count)
        if count < _SORT_FROM:
            nearest_segments(*given, np.arange(count), found)
        else:
            order = curve_order(*(np.nan_to_num(degrees.clip(-360, 360)) for degrees in (lat, lon)))

            def work(block: slice) -> None:
                nearest_segments(*given, order[block], found)

            run_blocks(work, count, _POINTS_PER_BLOCK, "Snapping", threads)
        streets = self._layout.streets
        return Places(*_describe(self._layout.shapes, streets.start, streets.end, *found, lat, lon))


@kernel
def _describe(
    shapes: Shapes,
    start: Ints,
    end: Ints,
    street: Ints,
    point: Ints,
    share: Floats,
    given_lat: Floats,
    given_lon: Floats,
) -> tuple[Ints, Floats, Ints, Floats, Floats, Floats]:
    """The columns of `Places`, from a share of a segment."""
    count = len(street)
    fraction, junction = np.empty(count), np.empty(count, np.int64)
    lat, lon, distance = np.empty(count), np.empty(count), np.empty(count)
    for item in range(count):
        first = shapes.first[street[item]]
        last = shapes.first[street[item] + 1] - 1
        at, part = point[item], share[item]
        along = shapes.along[at] + part * (shapes.along[at + 1] - shapes.along[at])
        before, after = along - shapes.along[first], shapes.along[last] - along
        if min(before, after) > _AT_JUNCTION_METRES:
            fraction[item] = before / (before + after)
            junction[item] = -1
            lat[item] = shapes.lat[at] + part * (shapes.lat[at + 1] - shapes.lat[at])
            lon[item] = shapes.lon[at] + part * (shapes.lon[at + 1] - shapes.lon[at])
        elif before <= after:
            fraction[item] = 0.0
            junction[item] = start[street[item]]
            lat[item], lon[item] = shapes.lat[first], shapes.lon[first]
        else:
            fraction[item], junction[item] = 1.0, end[street[item]]
            lat[item], lon[item] = shapes.lat[last], shapes.lon[last]
        here, there = np.radians(lat[item]), np.radians(given_lat[item])
        north = np.sin((there - here) / 2)
        east = np.sin(np.radians(given_lon[item] - lon[item]) / 2)
        half_chord = np.sqrt(north * north + np.cos(here) * np.cos(there) * east * east)
        on_earth = abs(given_lat[item]) <= 90 and abs(given_lon[item]) <= 360
        distance[item] = 2 * EARTH_RADIUS * np.arcsin(min(half_chord, 1.0)) if on_earth else np.nan
    return street, fraction, junction, lat, lon, distance
