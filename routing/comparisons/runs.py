"""One algorithm on one trip, with the work that it took."""

import time
import timeit
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial

import numpy as np

from routing.comparisons.exploration import Exploration, explore
from routing.search.algorithms import Method
from routing.search.engine import NO_PATH, Found
from routing.search.heuristics import estimates
from routing.streets.network import Network
from routing.streets.snapping import Snaps
from routing.support.errors import BadInput
from routing.trips.finders import Finder, Query, SearchFinder
from routing.trips.route import find_route

_SAME_COST = 1e-9


class _Watched(SearchFinder):
    """Keeps the last search that it made, in detail."""

    def search(self, query: Query, detailed: bool = True) -> Found:
        start = time.perf_counter()
        self.last_query, self.found = query, super().search(query, detailed)
        self.seconds = time.perf_counter() - start
        return self.found


class Run:
    def __init__(self, net: Network, finder: Finder, stops: Snaps, timings: int = 3) -> None:
        """With no `timings`, that of the first search counts, though it may have had to prepare."""
        self.costing, self.method = finder.costing, None
        if isinstance(finder, SearchFinder):
            watched = _Watched(finder.costing, finder.method)
            self.route, self.method = find_route(net, watched, stops), finder.method
            self._query = watched.last_query
            self._found = watched.found
            self.seconds = watched.seconds
            search: Callable[[], object] = partial(finder.search, self._query)
        else:
            self.route = find_route(net, finder, stops)
            here, there = stops.take(slice(0, 1)), stops.take(slice(1, 2))
            ends = self.costing.departures(here).on_street, self.costing.arrivals(there).on_street
            vertices, backward, costs = self.costing.metric.visits(*ends)
            self._found = NO_PATH._replace(expanded=vertices, backward=backward, cost_so_far=costs)
            search, timings = partial(self.costing.metric.paths, *ends), timings or 1
        if timings:
            self.seconds = min(timeit.repeat(search, repeat=timings, number=1))

    @property
    def expanded(self) -> int:
        return len(self._found.expanded)

    @cached_property
    def junctions(self) -> int:
        return int(np.count_nonzero(np.bincount(self.costing.moves.junction[self._found.expanded])))

    def exploration(self) -> Exploration:
        method, found = self.method, self._found
        if method is None or len(found.expanded) == 0:
            return explore(self.costing, found, np.zeros(len(found.expanded)), None)
        sources, targets, goal, _ = self._query
        estimate = estimates(method.priority(self.costing.graph, targets, goal), found.expanded)
        if method.algorithm == "weighted-astar" and method.inflation:
            estimate /= method.inflation
        return explore(self.costing, found, estimate, (sources, targets))

    def figures(self, least_cost: float) -> dict[str, float]:
        route = self.route
        return {
            "cost": route.cost,
            "expanded": self.expanded,
            "junctions": self.junctions,
            "length": route.length,
            "time": route.time,
            "excess": excess(route.cost, least_cost),
            "search_ms": self.seconds * 1000,
        }


def excess(cost: float, least: float) -> float:
    """By what share a cost is above the least, with rounding set aside."""
    if cost <= least * (1 + _SAME_COST):
        return 0.0
    return cost / least - 1 if least else float("inf")


def least_cost(net: Network, stops: Snaps, runs: Iterable[Run]) -> float:
    """The optimum, which none of the algorithms compared need have found."""
    for run in runs:
        if run.route.bound == 1 and (run.method is None or run.method.heuristic is None):
            return run.route.cost
    return find_route(net, SearchFinder(run.costing, Method("astar")), stops).cost


def algorithm_names(algorithms: Iterable[str]) -> list[str]:
    if not np.iterable(algorithms) or isinstance(algorithms, Mapping):
        raise BadInput(f"algorithms must be a list of names, not {algorithms!r}")
    names = algorithms.split(",") if isinstance(algorithms, str) else list(algorithms)
    if not names:
        raise BadInput("algorithms must name at least one algorithm")
    return [str(name).strip() for name in names]
