"""The two ways of finding paths between linked places: a search, and the index."""

from typing import NamedTuple, Protocol

import numpy as np

from routing.search.algorithms import ALGORITHMS, Method
from routing.search.ends import Paths
from routing.search.engine import Found
from routing.search.heuristics import Heuristic, tabulate
from routing.search.kernels import Ends
from routing.streets.costing import Costing
from routing.streets.links import Links
from routing.streets.network import Network
from routing.streets.snapping import Places
from routing.support import checks
from routing.support.arrays import Floats, offsets
from routing.support.sphere import unit_vectors
from routing.trips.stretches import Legs, cost_of_going_straight

INDEX = "index"
FINDERS = (*ALGORITHMS, INDEX)


class Finder(Protocol):
    costing: Costing
    algorithm: str
    bound: float

    def legs(self, departures: Links, arrivals: Links, goals: Places) -> Legs:
        """From each place to the one in the same position."""


class Query(NamedTuple):
    sources: Ends
    targets: Ends
    goal: Floats  # A unit vector.
    limit: float  # The cost of not using the graph at all.


class IndexFinder:
    algorithm, bound = INDEX, 1.0

    def __init__(self, costing: Costing) -> None:
        self.costing = costing

    def legs(self, departures: Links, arrivals: Links, goals: Places) -> Legs:
        paths = self.costing.metric.paths(departures.terminals, arrivals.terminals)
        return Legs.join(self.costing, departures, arrivals, paths)


class SearchFinder:
    def __init__(self, costing: Costing, method: Method) -> None:
        self.costing, self.method = costing, method
        self.algorithm, self.bound = method.algorithm, method.bound

    def query(self, departures: Links, arrivals: Links, goals: Places, pair: int) -> Query:
        sources, targets = _open_ends(departures, pair), _open_ends(arrivals, pair)
        limit = cost_of_going_straight(self.costing, departures, arrivals, pair)
        return Query(sources, targets, unit_vectors(goals.lat[pair], goals.lon[pair]), limit)

    def search(self, query: Query, detailed: bool = False) -> Found:
        graph, (sources, targets, goal, limit) = self.costing.graph, query
        return self.method.search(
            graph, sources, targets, goal=goal, limit=limit, detailed=detailed
        )

    def legs(self, departures: Links, arrivals: Links, goals: Places) -> Legs:
        count = len(goals.street)
        cost = np.full(count, np.inf)
        rows = np.full((count, 2), -1)
        arcs = []
        for pair in range(count):
            found = self.search(self.query(departures, arrivals, goals, pair))
            arcs.append(found.arcs)
            if found.source >= 0:
                start = _cheapest(departures, pair, found.source)
                stop = _cheapest(arrivals, pair, found.target)
                rows[pair] = start, stop
                between = self.costing.move_weight[found.arcs].sum()
                cost[pair] = departures.cost[start] + between + arrivals.cost[stop]
        first = offsets(np.array([len(each) for each in arcs]))
        return Legs.join(
            self.costing, departures, arrivals, Paths(cost, rows, first, np.concatenate(arcs))
        )


def _open_ends(links: Links, place: int) -> Ends:
    _, vertex, cost = links.terminals.part(slice(place, place + 1))
    return Ends(vertex[cost < np.inf], cost[cost < np.inf])


def _cheapest(links: Links, place: int, vertex: int) -> int:
    rows = range(links.first[place], links.first[place + 1])
    return min((row for row in rows if links.vertex[row] == vertex), key=links.cost.__getitem__)


def finder_for(
    net: Network,
    costing: Costing,
    algorithm: str | None,
    heuristic: Heuristic | None,
    inflation: float,
) -> IndexFinder | SearchFinder:
    """Without an algorithm: the index if it is ready, else A*. A heuristic is per junction."""
    if algorithm is None:
        algorithm = INDEX if costing.has_index and heuristic is None else "astar"
    checks.one_of(algorithm, "algorithm", FINDERS)
    if algorithm == INDEX:
        return IndexFinder(costing)
    if heuristic is not None:
        junctions = range(len(net.layout.junctions.lat))
        heuristic = tabulate(heuristic, junctions, "junction")[net.moves.junction]
    return SearchFinder(costing, Method(algorithm, heuristic, inflation))
