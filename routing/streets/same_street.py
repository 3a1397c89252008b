"""Trips between two points of one street, which the graph knows nothing of.

Such a trip goes along the street without passing a junction. Or it takes the straight line, if that
is shorter than the two ways to the street. A junction belongs to every street that ends there.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from routing.streets.connectors import Connectors
from routing.streets.layout import Layout
from routing.streets.pacing import share_between
from routing.streets.snapping import Snaps, metres_between
from routing.streets.weights import Rates
from routing.support.arrays import Floats, Ints, ranges
from routing.support.compiled import inlined, kernel

# cost: on the street, and inf if there is no such trip. approach: the metres off the street.
# departure, arrival: the connectors used, or -1 for the straight line.
DIRECT = np.dtype([("cost", "f8"), ("approach", "f8"), ("departure", "i8"), ("arrival", "i8")])

_PAIRS_AT_ONCE = 2**18


class _Side(NamedTuple):
    first: Ints
    connectors: Any
    street: Ints
    junction: Ints
    approach: Floats
    point_lat: Floats
    point_lon: Floats


def _side(connectors: Connectors) -> tuple[Any, ...]:
    snaps = connectors.snaps
    return (connectors.first, connectors.detail, snaps.street, snaps.junction, *snaps[-3:])


def direct_trips(
    layout: Layout,
    rates: Rates,
    departures: Connectors,
    arrivals: Connectors,
    origin: Ints,
    goal: Ints,
) -> Any:
    """An array of DIRECT, for each pair of a position among the departures and the arrivals."""
    at = layout.streets_at
    streets = (layout.streets.start, layout.streets.end, at.first, at.members)
    return _direct_trips(streets, tuple(rates), _side(departures), _side(arrivals), origin, goal)


def direct_totals(trips: Any, rates: Rates, departures: Connectors, arrivals: Connectors) -> Floats:
    """What each trip adds up to, the way to the street included."""
    along = _along_each(trips, departures.detail, arrivals.detail, tuple(rates))
    return np.asarray(along + trips["approach"] * rates.per_approach)


@kernel
def _direct_trips(
    streets: Any, rates: Any, origins: Any, goals: Any, origin: Ints, goal: Ints
) -> Any:
    here, there = _Side(*origins), _Side(*goals)
    trips = np.empty(len(origin), DIRECT)
    for pair in range(len(trips)):
        trip, a, b = trips[pair], origin[pair], goal[pair]
        trip.cost, trip.departure, trip.arrival = np.inf, -1, -1
        trip.approach = here.approach[a] + there.approach[b]
        if not _share_a_street(streets, here, a, there, b):
            continue
        line = metres_between(
            here.point_lat[a], here.point_lon[a], there.point_lat[b], there.point_lon[b]
        )
        if line < trip.approach:
            trip.cost, trip.approach = 0.0, line
            continue
        for start in range(here.first[a], here.first[a + 1]):
            for stop in range(there.first[b], there.first[b + 1]):
                departure = here.connectors[start]
                cost = departure.earlier + _along(departure, there.connectors[stop], rates)
                if cost < trip.cost:
                    trip.cost, trip.departure, trip.arrival = cost, start, stop
    return trips


@inlined
def _share_a_street(streets: Any, here: _Side, a: int, there: _Side, b: int) -> bool:
    start, end, first_at, ends_at = streets
    if here.street[a] < 0 or there.street[b] < 0:
        return False
    junction = here.junction[a]
    items = (0, 1) if junction < 0 else (first_at[junction], first_at[junction + 1])
    for item in range(items[0], items[1]):
        street = here.street[a] if junction < 0 else ends_at[item] // 2
        if street == there.street[b] or there.junction[b] in (start[street], end[street]):
            return True
    return False


@inlined
def _along(departure: Any, arrival: Any, rates: Any) -> Any:
    """From one connector's place to the other's, or inf if they do not lie so."""
    if departure.edge != arrival.edge or departure.at > arrival.at:
        return np.inf
    if departure.edge < 0:
        return 0.0
    if departure.onward != arrival.onward:
        return np.inf
    per_edge, _, _, pacing = rates
    share = share_between(pacing, departure.edge, departure.at, arrival.at)
    return share * per_edge[departure.edge] if share else 0.0


@kernel
def _along_each(trips: Any, departures: Any, arrivals: Any, rates: Any) -> Floats:
    totals = np.empty(len(trips))
    for pair in range(len(trips)):
        trip = trips[pair]
        totals[pair] = trip.cost
        if trip.departure >= 0:
            totals[pair] = _along(departures[trip.departure], arrivals[trip.arrival], rates)
    return totals


class Neighbours:
    """Finds which of many places share a street with each of a few."""

    def __init__(self, layout: Layout, many: Snaps) -> None:
        self._layout = layout
        placed = np.flatnonzero(many.street >= 0)
        spots = np.where(many.junction < 0, many.street, ~many.junction)[placed]
        order = np.argsort(spots, kind="stable")
        self._spots, self._many = spots[order], placed[order]

    def of(self, few: Snaps) -> Iterator[tuple[Ints, Ints]]:
        """Positions among the few and the many, in batches. A pair may come more than once."""
        layout = self._layout
        inside = np.flatnonzero((few.street >= 0) & (few.junction < 0))
        at_junction = np.flatnonzero(few.junction >= 0)
        which, ends = layout.streets_at.join(few.junction[at_junction])
        street = np.concatenate([few.street[inside], ends // 2])
        owner = np.tile(np.concatenate([inside, at_junction[which]]), 3)
        spots = np.concatenate([street, ~layout.streets.start[street], ~layout.streets.end[street]])
        low = np.searchsorted(self._spots, spots)
        sizes = np.searchsorted(self._spots, spots, side="right") - low
        batch = np.cumsum(sizes) // _PAIRS_AT_ONCE
        cuts = [0, *(np.flatnonzero(np.diff(batch)) + 1), len(batch)]
        for start, end in pairwise(cuts):
            spot, item = ranges(low[start:end], sizes[start:end])
            yield owner[start:end][spot], self._many[item]
