"""The best way through several stops.

With turn rules a trip drives on through a stop, so each way of arriving there is followed up.
"""

from typing import Any, NamedTuple

import numpy as np

from routing.streets.connectors import CONNECTOR, Connectors, connector_costs
from routing.streets.costing import Costing
from routing.streets.snapping import Snaps
from routing.trips.finders import Finder, direct_pairs, find_legs, legs_between
from routing.trips.legs import Legs

# Earlier legs count for this much more, so that of equal trips the one that stops first wins.
_EAGERNESS = 1 + 1e-10


class _Way(NamedTuple):
    cost: float
    legs: tuple[Legs, ...]
    arrival: Any = None  # The connector by which it came to its last stop, unless it starts afresh.


def travel(finder: Finder, stops: Snaps, turn_at_stops: bool) -> Legs | int:
    """A leg from each stop to the next, or the number of the first that cannot be reached."""
    last, ways = len(stops.street) - 1, [_Way(0.0, ())]
    if last == 1 or turn_at_stops:
        legs = legs_between(finder, stops.take(slice(0, -1)), stops.take(slice(1, None)))
        return legs if legs.cost.max() < np.inf else int(legs.cost.argmax()) + 1
    for stop in range(1, last + 1):
        here, there = stops.take(slice(stop - 1, stop)), stops.take(slice(stop, stop + 1))
        onward = _carried_on(finder, ways, here, there, goes_on=stop < last)
        if not onward and ways[0].arrival is not None:  # Only turning round at the stop can help.
            afresh = [_cheapest(ways)._replace(arrival=None)]
            onward = _carried_on(finder, afresh, here, there, goes_on=stop < last)
        if not (ways := onward):
            return stop
    return Legs.chain(_cheapest(ways).legs)


def _cheapest(ways: list[_Way]) -> _Way:
    return min(ways, key=lambda way: way.cost)


def _carried_on(
    finder: Finder, ways: list[_Way], here: Snaps, there: Snaps, goes_on: bool
) -> list[_Way]:
    costing = finder.costing
    departures, arrivals = costing.departures(here), costing.arrivals(there)
    is_same_spot = (here.lat[0], here.lon[0]) == (there.lat[0], there.lon[0])
    if direct_pairs(costing, departures, arrivals)["cost"][0] == 0:
        leg = find_legs(finder, departures, arrivals)
        if is_same_spot or leg.is_straight[0]:
            # Who has not moved still faces the same way, unlike one who has left the street.
            kept = ways if is_same_spot else [_cheapest(ways)._replace(arrival=None)]
            return [way._replace(legs=(*way.legs, leg)) for way in kept]
    before = ways * len(departures.vertex)
    if ways[0].arrival is not None and costing.moves.remembers_direction:
        departures, before = _going_on(costing, here, ways), ways
    if goes_on and costing.moves.remembers_direction:
        departures, arrivals = _a_pair_per_state(departures, arrivals)
    legs = find_legs(finder, departures, arrivals)
    return [
        _Way(cost, (*before[start % len(before)].legs, legs.single(leg)), arrivals.detail[end])
        for leg, (cost, (start, end)) in enumerate(zip(legs.cost, legs.connectors, strict=True))
        if cost < np.inf
    ]


def _going_on(costing: Costing, here: Snaps, ways: list[_Way]) -> Connectors:
    """A connector for each way, by which it goes on as it came."""
    detail = np.array([way.arrival for way in ways], CONNECTOR)
    detail["delay"] = 0
    detail["earlier"] = [way.cost * _EAGERNESS for way in ways]
    cost = detail["earlier"] + connector_costs(detail, tuple(costing.rates), False)
    return Connectors(np.array([0, len(ways)]), detail["onward"].copy(), cost, detail, here, False)


def _a_pair_per_state(
    departures: Connectors, arrivals: Connectors
) -> tuple[Connectors, Connectors]:
    """Pair all the departures with the arrivals that leave a trip in each state."""
    rows = np.flatnonzero(arrivals.detail["onward"] >= 0)
    rows = rows[np.argsort(arrivals.detail["onward"][rows], kind="stable")]
    rows = rows if len(rows) else np.zeros(1, int)
    sizes = np.unique(arrivals.detail["onward"][rows], return_counts=True)[1]
    count = len(departures.vertex)
    repeated = departures.regrouped(
        np.tile(np.arange(count), len(sizes)), np.full(len(sizes), count)
    )
    return repeated, arrivals.regrouped(rows, sizes)
