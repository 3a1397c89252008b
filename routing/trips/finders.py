"""The two ways of finding paths between linked places: a search, and the index."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from routing.search.algorithms import ALGORITHMS, Method, check_options
from routing.search.arcs import Ends
from routing.search.engine import Found
from routing.search.heuristics import Heuristic, estimates_for
from routing.search.terminals import Paths
from routing.streets.connectors import Connectors
from routing.streets.costing import Costing
from routing.streets.same_street import direct_trips
from routing.streets.snapping import Snaps
from routing.support import checks
from routing.support.arrays import Floats, offsets
from routing.support.sphere import unit_vectors
from routing.trips.legs import Legs

INDEX = "index"
FINDERS = tuple(ALGORITHMS)


class Finder(Protocol):
    costing: Costing
    algorithm: str
    bound: float

    def paths(self, departures: Connectors, arrivals: Connectors, limits: Floats) -> Paths:
        """From each point to the one in the same position. Only what is below its limit matters."""


def find_legs(finder: Finder, departures: Connectors, arrivals: Connectors) -> Legs:
    direct = direct_pairs(finder.costing, departures, arrivals)
    paths = finder.paths(departures, arrivals, direct["cost"])
    return Legs.join(finder.costing, departures, arrivals, paths, direct)


def legs_between(finder: Finder, starts: Snaps, goals: Snaps) -> Legs:
    return find_legs(finder, finder.costing.departures(starts), finder.costing.arrivals(goals))


def direct_pairs(costing: Costing, departures: Connectors, arrivals: Connectors) -> Any:
    pair = np.arange(len(departures.first) - 1)
    return direct_trips(costing.topology.layout, costing.rates, departures, arrivals, pair, pair)


class Query(NamedTuple):
    sources: Ends
    targets: Ends
    goal: Floats  # A unit vector.
    limit: float  # The cost of not using the graph at all.


class IndexFinder:
    algorithm, bound = INDEX, 1.0

    def __init__(self, costing: Costing) -> None:
        self.costing = costing

    def paths(self, departures: Connectors, arrivals: Connectors, limits: Floats) -> Paths:
        return self.costing.metric.paths(departures.on_street, arrivals.on_street)


class SearchFinder:
    def __init__(self, costing: Costing, method: Method) -> None:
        self.costing, self.method = costing, method
        self.algorithm, self.bound = method.algorithm, method.bound

    def query(self, departures: Connectors, arrivals: Connectors, limit: float, pair: int) -> Query:
        sources, targets = _open_ends(departures, pair), _open_ends(arrivals, pair)
        goals = arrivals.snaps
        return Query(sources, targets, unit_vectors(goals.lat[pair], goals.lon[pair]), limit)

    def search(self, query: Query, detailed: bool = False) -> Found:
        graph, (sources, targets, goal, limit) = self.costing.graph, query
        return self.method.search(
            graph, sources, targets, goal=goal, limit=limit, detailed=detailed
        )

    def paths(self, departures: Connectors, arrivals: Connectors, limits: Floats) -> Paths:
        count = len(limits)
        cost = np.full(count, np.inf)
        rows = np.full((count, 2), -1)
        arcs = []
        for pair in range(count):
            found = self.search(self.query(departures, arrivals, limits[pair], pair))
            arcs.append(found.arcs)
            if found.source >= 0:
                start = _cheapest(departures, pair, found.source)
                stop = _cheapest(arrivals, pair, found.target)
                rows[pair] = start, stop
                between = self.costing.graph.weight[found.arcs].sum()
                cost[pair] = departures.cost[start] + between + arrivals.cost[stop]
        first = offsets(np.array([len(each) for each in arcs]))
        return Paths(cost, rows, first, np.concatenate(arcs))


def _open_ends(connectors: Connectors, snap: int) -> Ends:
    _, vertex, cost = connectors.on_street.part(slice(snap, snap + 1))
    return Ends(vertex[cost < np.inf], cost[cost < np.inf])


def _cheapest(connectors: Connectors, snap: int, vertex: int) -> int:
    rows = range(connectors.first[snap], connectors.first[snap + 1])
    return min(
        (row for row in rows if connectors.vertex[row] == vertex), key=connectors.cost.__getitem__
    )


def finders_for(
    costing: Costing,
    algorithms: Sequence[str | None],
    heuristic: Heuristic | None,
    inflation: float | None,
) -> dict[str, Finder]:
    """No algorithm means the index if it is ready, and else A*. A heuristic is per junction."""
    usual = INDEX if costing.has_index and heuristic is None else "astar"
    names = [checks.one_of(usual if n is None else n, "algorithm", FINDERS) for n in algorithms]
    estimates = None
    if heuristic is not None or inflation is not None:
        check_options(names, heuristic, inflation)
    if heuristic is not None:
        junctions = range(len(costing.topology.layout.junctions.lat))
        estimates = estimates_for(heuristic, junctions, "junction")[costing.moves.junction]
    return {
        name: IndexFinder(costing)
        if name == INDEX
        else SearchFinder(costing, Method.of(name, estimates, inflation))
        for name in names
    }
