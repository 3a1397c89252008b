"""The best way through several stops.

With turn rules a trip drives on through a stop, so each way of arriving there is followed up.
"""

from typing import Any, NamedTuple

import numpy as np

from routing.streets.costing import Costing
from routing.streets.links import LINK, Links, link_costs
from routing.streets.snapping import Places
from routing.trips.finders import Finder
from routing.trips.stretches import Stretches

# Earlier legs count for this much more, so that of equal trips the one that stops first wins.
_EAGERNESS = 1 + 1e-10
_NO_LEG = Stretches(np.zeros(2, np.int64), np.zeros(0, np.int64), *np.zeros((3, 0)))


class _Way(NamedTuple):
    cost: float
    legs: tuple[Stretches, ...]
    arrival: Any = None  # The link by which it came to its last stop.


def travel(finder: Finder, stops: Places) -> Stretches | int:
    """A leg from each stop to the next, or the number of the first that cannot be reached."""
    costing, last = finder.costing, len(stops.street) - 1
    here, ways = stops.take(slice(0, 1)), [_Way(0.0, ())]
    for stop in range(1, last + 1):
        there = stops.take(slice(stop, stop + 1))
        if last > 1 and _same_place(here, there):
            ways = [way._replace(legs=(*way.legs, _NO_LEG)) for way in ways]
            continue
        departures, before = _departures(costing, here, ways)
        arrivals = costing.arrivals(there)
        goals = there
        if stop < last and costing.moves.remembers_direction:
            departures, arrivals = _a_pair_per_state(departures, arrivals)
            goals = there.take(np.zeros(len(arrivals.first) - 1, int))
        legs = finder.legs(departures, arrivals, goals)
        if last == 1:
            return legs.stretches if legs.cost[0] < np.inf else stop
        ways = [
            _Way(
                cost,
                (*before[start % len(before)].legs, legs.stretches.leg(pair)),
                arrivals.detail[end],
            )
            for pair, (cost, (start, end)) in enumerate(zip(legs.cost, legs.rows, strict=True))
            if cost < np.inf
        ]
        if not ways:
            return stop
        here = there
    return Stretches.chain(min(ways, key=lambda way: way.cost).legs)


def _same_place(one: Places, other: Places) -> bool:
    if one.junction[0] >= 0:
        return bool(one.junction[0] == other.junction[0])
    return bool(one.street[0] == other.street[0] and one.fraction[0] == other.fraction[0])


def _departures(costing: Costing, here: Places, ways: list[_Way]) -> tuple[Links, list[_Way]]:
    """The links by which to go on, and the way that each continues."""
    if ways[0].arrival is None or not costing.moves.remembers_direction:
        links = costing.departures(here)
        return links, ways * len(links.vertex)
    detail = np.array([way.arrival for way in ways], LINK)
    detail["delay"] = 0
    detail["sunk"] = [way.cost * _EAGERNESS for way in ways]
    cost = detail["sunk"] + link_costs(detail, costing.edge_weight, 0.0, False)
    return Links(np.array([0, len(ways)]), detail["onward"].copy(), cost, detail), ways


def _a_pair_per_state(departures: Links, arrivals: Links) -> tuple[Links, Links]:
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
