"""Finds the stretches of edge that lead from stop to stop."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from routing.arrays import Floats, Ints
from routing.search.engine import Found
from routing.search.kernels import Ends
from routing.streets.costing import Costing
from routing.streets.links import LINK, Links
from routing.streets.snapping import Places

# Given sources, targets, the place that they stand for and a cost to beat, searches the graph.
Finder: TypeAlias = Callable[[Ends, Ends, Places, float], Found]


class Leg(NamedTuple):
    """Whole edges, but for the first and the last."""

    edge: Ints
    delay: Floats  # Before each edge.
    begin: float  # The fraction of the first edge at which the leg starts.
    end: float  # The fraction of the last edge at which it stops.


class Progress(NamedTuple):
    """One way of having come as far as some stop, and the state in which it leaves us."""

    cost: float
    legs: tuple[Leg, ...]
    edge: int = -1
    at: float = 0.0
    onward: int = -1


class _Departures(NamedTuple):
    links: Links  # Their costs count from the start of the trip.
    after: list[Progress]  # Per link.


_NO_LEG = Leg(np.zeros(0, np.int64), np.zeros(0), 0.0, 1.0)


def travel(costing: Costing, stops: Places, find: Finder) -> Progress | int:
    """The best way through all stops, or the number of the first stop that cannot be reached.

    With turn rules a trip drives on through a stop, so each direction of arrival is followed up.
    """
    here, last = stops.take(slice(0, 1)), len(stops.street) - 1
    ways = [Progress(0.0, ())]
    for stop in range(1, last + 1):
        there = stops.take(slice(stop, stop + 1))
        if _same_place(here, there):
            ways = [way._replace(legs=(*way.legs, _NO_LEG)) for way in ways]
            continue
        departures = _departures(costing, here, ways)
        by_state = stop < last and costing.moves.remembers_direction
        best: dict[tuple[int, int], Progress] = {}
        for way in _ways_to(costing, departures, there, find, by_state):
            state = (way.edge, way.onward) if by_state else (-1, -1)
            if state not in best or way.cost < best[state].cost:
                best[state] = way
        if not best:
            return stop
        here, ways = there, list(best.values())
    return min(ways, key=lambda way: way.cost)


def _same_place(one: Places, other: Places) -> bool:
    if one.junction[0] >= 0:
        return bool(one.junction[0] == other.junction[0])
    return bool(one.street[0] == other.street[0] and one.fraction[0] == other.fraction[0])


def _departures(costing: Costing, here: Places, ways: list[Progress]) -> _Departures:
    if ways[0].onward < 0 or not costing.moves.remembers_direction:
        links = costing.departures(here)
        links.cost[:] += ways[0].cost
        return _Departures(links, ways * len(links.vertex))
    rest = [0 if way.edge < 0 else (1 - way.at) * costing.edge_weight[way.edge] for way in ways]
    links = Links(
        first=np.array([0, len(ways)]),
        vertex=np.array([way.onward for way in ways]),
        cost=np.array([way.cost for way in ways]) + rest,
        detail=np.array([(way.edge, way.at, 0.0, way.onward) for way in ways], LINK),
    )
    return _Departures(links, ways)


def _ways_to(
    costing: Costing, departures: _Departures, there: Places, find: Finder, by_state: bool
) -> Iterator[Progress]:
    direct = list(_along_one_edge(costing, departures, there))
    yield from direct
    arrivals = costing.arrivals(there)
    if by_state:
        states = arrivals.detail[["edge", "onward"]]
        choices = [
            Links(arrivals.first, *(c[states == state] for c in arrivals[1:]))
            for state in np.unique(states)
        ]
        limit = np.inf
    else:
        choices, limit = [arrivals], min([way.cost for way in direct], default=np.inf)
    for links in choices:
        found = find(Ends(*departures.links[1:3]), Ends(*links[1:3]), there, limit)
        if found.source >= 0:
            yield _through_the_graph(costing, departures, found, links)


def _along_one_edge(costing: Costing, departures: _Departures, there: Places) -> Iterator[Progress]:
    """Ways of getting there without coming to a junction."""
    if there.junction[0] >= 0:
        return
    forward, backward = costing.street_edges[there.street[0]].tolist()
    for (edge, at, _, onward), before in zip(
        departures.links.detail.tolist(), departures.after, strict=True
    ):
        to = float(there.fraction[0] if edge == forward else 1 - there.fraction[0])
        if edge >= 0 and edge in (forward, backward) and at <= to:
            cost = before.cost + (to - at) * costing.edge_weight[edge]
            leg = Leg(np.array([edge]), np.zeros(1), at, to)
            yield Progress(cost, (*before.legs, leg), edge, to, onward)


def _through_the_graph(
    costing: Costing, departures: _Departures, found: Found, arrivals: Links
) -> Progress:
    start, stop = _cheapest(departures.links, found.source), _cheapest(arrivals, found.target)
    first_edge, begin, _, _ = departures.links.detail[start].item()
    last_edge, end, last_delay, onward = arrivals.detail[stop].item()
    edge, delay = np.empty(len(found.arcs) + 2, np.int64), np.empty(len(found.arcs) + 2)
    edge[0], edge[1:-1], edge[-1] = first_edge, costing.moves.edge[found.arcs], last_edge
    delay[0], delay[1:-1], delay[-1] = 0.0, costing.moves.delay[found.arcs], last_delay
    used = slice(int(first_edge < 0), len(edge) - int(last_edge < 0))
    leg = Leg(edge[used], delay[used], begin, end if last_edge >= 0 else 1.0)
    between = costing.graph.weight[found.arcs].sum()
    cost = departures.links.cost[start] + between + arrivals.cost[stop]
    return Progress(cost, (*departures.after[start].legs, leg), last_edge, end, onward)


def _cheapest(links: Links, vertex: int) -> int:
    pairs = zip(links.vertex.tolist(), links.cost.tolist(), strict=True)
    return min((cost, row) for row, (at, cost) in enumerate(pairs) if at == vertex)[1]
