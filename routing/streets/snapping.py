"""Places points on streets. The graph is never edited for it."""

from typing import Any, NamedTuple

import numpy as np

from routing.streets.layout import Layout
from routing.streets.segment_tree import CLOSED, SegmentTree, nearest_segment, new_scratch
from routing.streets.shapes import Shapes
from routing.support import checks
from routing.support.arrays import Bools, Floats, Ints
from routing.support.compiled import inlined, kernel
from routing.support.parallel import run_blocks
from routing.support.sphere import curve_order, haversine

MAX_DISTANCE = 1000.0

# OpenStreetMap rounds to about a centimetre, so a point this near a junction or street is on it.
SAME_SPOT_METRES = 0.02

_POINTS_PER_BLOCK = 1250
_SORT_FROM = 1000  # So many points are quicker to look up neighbour by neighbour.


class Snaps(NamedTuple):
    """Points on streets. A point that could not be placed has street -1."""

    street: Ints
    fraction: Floats  # Of the way along the street's shape.
    junction: Ints  # -1 in mid-street.
    lat: Floats
    lon: Floats
    distance: Floats  # From the point as given.
    approach: Floats  # The metres of that which count: all or none.
    point_lat: Floats  # Where a trip begins or ends: at the point as given, if its way counts.
    point_lon: Floats

    def lose(self, which: Bools) -> None:
        self.street[which] = self.junction[which] = -1
        self.fraction[which] = self.lat[which] = self.lon[which] = np.nan

    def put(self, which: Ints | Bools, others: "Snaps") -> None:
        for column, values in zip(self, others, strict=True):
            column[which] = values

    def on_street(self) -> "Snaps":
        """As if the points had been given where they were placed."""
        return self._replace(approach=self.distance * 0, point_lat=self.lat, point_lon=self.lon)

    def take(self, which: Ints | Bools | slice) -> "Snaps":
        return Snaps(*[column[which] for column in self])


class Snapper:
    def __init__(self, layout: Layout, tree: SegmentTree, stranded: Bools, closed: Bools) -> None:
        streets = layout.streets
        self._streets = (tuple(tree), tuple(layout.shapes), streets.start, streets.end)
        self._off_the_ground = streets.no_stopping.astype(np.uint8)
        never = closed * np.uint8(CLOSED)
        self.shunned = {
            "street": never | stranded.astype(np.uint8) + streets.no_stopping,
            "any": never | stranded,
            "nearest": never,
        }

    def snap(
        self, lat: Floats, lon: Floats, snap_to: str, max_distance: float, threads: int | None = 1
    ) -> Snaps:
        """Place coordinates. One that is too far still reports its distance."""
        checks.one_of(snap_to, "snap_to", self.shunned)
        checks.number(max_distance, "max_distance", "metres")
        snaps = self._best(lat, lon, self.shunned[snap_to], threads)
        if len(lat) and not snaps.distance.max() < max_distance:
            # A shunned street within the limit is better than none.
            far = np.flatnonzero(snaps.distance > max_distance)
            snaps.put(far, self._best(lat[far], lon[far], self.shunned["nearest"], threads))
            snaps.lose(~(snaps.distance <= min(max_distance, 1e300)))
        return snaps

    def on_the_ground(self, lat: Floats, lon: Floats, threads: int | None) -> Snaps:
        """On the streets that best tell the points' heights, be they closed or stranded."""
        return self._best(lat, lon, self._off_the_ground, threads)

    def _best(self, lat: Floats, lon: Floats, shunned: Ints, threads: int | None) -> Snaps:
        count, given = len(lat), (self._streets, shunned, lat, lon)
        wholes, reals = np.empty((2, count), np.int64), np.empty((7, count))
        if count < _SORT_FROM:
            _place(*given, np.arange(count), wholes, reals)
        else:
            order = curve_order(*(np.nan_to_num(degrees.clip(-360, 360)) for degrees in (lat, lon)))

            def work(block: slice) -> None:
                _place(*given, order[block], wholes, reals)

            run_blocks(work, count, _POINTS_PER_BLOCK, "Snapping", threads)
        return Snaps(wholes[0], reals[0], wholes[1], *reals[1:])


@kernel
def _place(
    streets: Any, shunned: Ints, lat: Floats, lon: Floats, order: Ints, wholes: Ints, reals: Floats
) -> None:
    """Fill in the columns of `Snaps`, for the points in `order`."""
    tree, shapes, start, end = SegmentTree(*streets[0]), Shapes(*streets[1]), streets[2], streets[3]
    scratch = new_scratch()
    for item in order:
        street, point, share = nearest_segment(tree, shapes, shunned, lat[item], lon[item], scratch)
        first, last = shapes.first[street], shapes.first[street + 1] - 1
        along = _between(shapes.along, point, share)
        before, after = along - shapes.along[first], shapes.along[last] - along
        if min(before, after) > SAME_SPOT_METRES:
            fraction, junction = before / (before + after), -1
            spot = _between(shapes.lat, point, share), _between(shapes.lon, point, share)
        elif before <= after:
            fraction, junction, spot = 0.0, start[street], (shapes.lat[first], shapes.lon[first])
        else:
            fraction, junction, spot = 1.0, end[street], (shapes.lat[last], shapes.lon[last])
        wholes[0, item], wholes[1, item] = street, junction
        reals[0, item], reals[1, item], reals[2, item] = fraction, spot[0], spot[1]
        on_earth = abs(lat[item]) <= 90 and abs(lon[item]) <= 360
        metres = metres_between(spot[0], spot[1], lat[item], lon[item]) if on_earth else np.nan
        metres = np.inf if shunned[street] == CLOSED and on_earth else metres
        reals[3, item] = reals[4, item] = metres
        reals[5, item] = lat[item]
        reals[6, item] = lon[item] - 360 * np.rint((lon[item] - spot[1]) / 360)


@inlined
def _between(values: Floats, point: int, share: float) -> Any:
    return values[point] + share * (values[point + 1] - values[point])


metres_between = inlined(haversine)
