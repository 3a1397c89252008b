"""The best-first family: what each member orders its frontier by."""

from collections.abc import Collection
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from routing.search import engine, heuristics
from routing.search.arcs import Ends
from routing.search.engine import BY_COST, NO_PATH, Found
from routing.search.graph import Graph
from routing.search.landmarks import by_landmarks
from routing.search.priority import Priority
from routing.support import checks
from routing.support.arrays import Floats
from routing.support.errors import BadInput


class Algorithm(NamedTuple):
    """All that is known of one. Its frontier is ordered by f = g_factor * g + h_factor * h."""

    short_name: str
    title: str
    order: str  # f in words.
    g_factor: float = 1.0
    h_factor: float | None = 0.0  # None for the caller's `inflation`.
    bound: float | None = 1.0  # It finds at most so many times the least cost. None as above.


SEARCHES = {
    "ucs": Algorithm("UCS", "Uniform-cost search (UCS)", "cost so far, g"),
    "astar": Algorithm("A*", "A* search", "g + straight-line estimate, h", 1, 1),
    "greedy": Algorithm("greedy", "Greedy best-first", "estimate alone, h", 0, 1, inf),
    "bfs": Algorithm("BFS", "Breadth-first search (BFS)", "number of edges", bound=inf),
    "weighted-astar": Algorithm(
        "weighted A*", "Weighted A*", "g + {inflation:g} \u00d7 h", 1, None, None
    ),
    "bidirectional": Algorithm("bidirectional UCS", "Bidirectional UCS", "g, from both ends"),
    "alt": Algorithm("A* with landmarks", "A* with landmarks", "g + landmark estimate, h"),
}
ALGORITHMS = SEARCHES | {
    "index": Algorithm(
        "the contraction hierarchy", "Contraction hierarchy", "rank, upwards from both ends"
    ),
}
INFLATION = 1.5


def check_options(algorithms: Collection[str], heuristic: object, inflation: object) -> None:
    """Refuse an option that none of the algorithms takes."""
    informed = [name for name, algorithm in SEARCHES.items() if algorithm.h_factor != 0]
    inflated = [name for name in informed if SEARCHES[name].h_factor is None]
    for takers, option in (
        (informed, {"heuristic": heuristic}),
        (inflated, {"inflation": inflation}),
    ):
        if set(algorithms).isdisjoint(takers):
            checks.unused(f"is for {', '.join(takers)}, not {' or '.join(algorithms)}", **option)


@dataclass(frozen=True)
class Method:
    """An algorithm with its options."""

    algorithm: str
    heuristic: Floats | None = None  # A value per vertex.
    inflation: float = INFLATION

    @classmethod
    def of(cls, algorithm: str, heuristic: Floats | None, inflation: float | None) -> "Method":
        return cls(algorithm, heuristic, INFLATION if inflation is None else inflation)

    def __post_init__(self) -> None:
        checks.one_of(self.algorithm, "algorithm", tuple(SEARCHES))
        checks.number(self.inflation, "inflation", "a factor", 0, 1_000_000)

    @property
    def bound(self) -> float:
        """The cost found is at most this many times the least, given an admissible heuristic."""
        return SEARCHES[self.algorithm].bound or max(float(self.inflation), 1.0)

    def order(self) -> str:
        """What the frontier is ordered by, in words."""
        words = SEARCHES[self.algorithm].order.format(inflation=self.inflation)
        return words if self.heuristic is None else words.replace("straight-line", "your")

    def priority(self, graph: Graph, targets: Ends, goal: Floats | None = None) -> Priority:
        """The order of the frontier. `goal` is the unit vector of a goal between vertices."""
        if self.algorithm == "alt":
            return by_landmarks(graph, targets)
        *_, g_factor, h_factor, bound = SEARCHES[self.algorithm]
        if h_factor == 0:
            return BY_COST
        priority = self._estimate(graph, targets, goal)
        if g_factor == 0:
            # Any positive factor gives the same order, and free arcs can make the exact one zero.
            factor = priority.estimate_factor or 1.0
            return priority._replace(
                cost_factor=0.0, estimate_factor=factor, reopen_below=0.0, unpaid=0.0
            )
        factor = priority.estimate_factor * (h_factor or float(self.inflation))
        priority = priority._replace(estimate_factor=factor)
        if bound is None and self.heuristic is None and not priority.unpaid:
            # Under a consistent heuristic the bound holds without reopening, which is ruinous here.
            priority = priority._replace(reopen_below=0.0)
        return priority._replace(overshoot=heuristics.overshoot(priority, targets))

    def _estimate(self, graph: Graph, targets: Ends, goal: Floats | None) -> Priority:
        if self.heuristic is not None:
            return heuristics.given(self.heuristic)
        if graph.lat is not None:
            goal = graph.positions[targets.vertex[0]] if goal is None else goal
            return heuristics.straight_line(graph, goal)
        if self.algorithm == "greedy":
            raise BadInput("greedy needs a heuristic, or a graph with lat and lon")
        return BY_COST

    def graph_searched(self, graph: Graph) -> Graph:
        """Breadth-first search is uniform-cost search on arcs that each cost one."""
        if self.algorithm != "bfs":
            return graph
        if "hops" not in graph.derived:
            hops = np.full(len(graph.weight), np.inf)
            hops[graph.kept] = 1
            graph.derived["hops"] = graph.reweighted(hops)
        return graph.derived["hops"]  # type: ignore[no-any-return]

    def search(
        self,
        graph: Graph,
        sources: Ends,
        targets: Ends,
        *,
        goal: Floats | None = None,
        limit: float = np.inf,
        detailed: bool = False,
    ) -> Found:
        """Look for a path better than one of no arcs at all that costs `limit`."""
        if len(targets.vertex) == 0 or (self.algorithm == "bfs" and limit < np.inf):
            return NO_PATH
        if self.algorithm == "bidirectional":
            return engine.search_both_ways(graph, sources, targets, limit, detailed)
        if self.algorithm == "bfs":
            sources, targets = (Ends(ends.vertex, ends.cost * 0) for ends in (sources, targets))
        priority = self.priority(graph, targets, goal)
        graph = self.graph_searched(graph)
        return engine.search_forward(graph, priority, sources, targets, limit, detailed)
