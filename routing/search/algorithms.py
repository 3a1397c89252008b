"""The best-first family: what each member orders its frontier by."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from routing.search import engine, heuristics
from routing.search.engine import BY_COST, NOT_FOUND, Found
from routing.search.graph import Graph
from routing.search.kernels import Ends
from routing.search.landmarks import by_landmarks
from routing.search.priority import Priority
from routing.support import checks
from routing.support.arrays import Floats
from routing.support.errors import BadInput

ALGORITHMS = ("ucs", "astar", "greedy", "bfs", "weighted-astar", "bidirectional", "alt")
TAKE_A_HEURISTIC = ("astar", "greedy", "weighted-astar")
INFLATION = 1.5


def check_options(algorithms: Collection[str], heuristic: object, inflation: object) -> None:
    """Refuse an option that none of the algorithms takes."""
    named = " or ".join(algorithms)
    if set(algorithms).isdisjoint(TAKE_A_HEURISTIC):
        checks.unused(f"is for {', '.join(TAKE_A_HEURISTIC)}, not {named}", heuristic=heuristic)
    if "weighted-astar" not in algorithms:
        checks.unused(f"is for weighted-astar, not {named}", inflation=inflation)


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
        checks.one_of(self.algorithm, "algorithm", ALGORITHMS)
        checks.number(self.inflation, "inflation", "a factor", 1, 1_000_000)

    @property
    def bound(self) -> float:
        """The cost found is at most this many times the least, given an admissible heuristic."""
        inexact = {"weighted-astar": float(self.inflation), "greedy": np.inf, "bfs": np.inf}
        return inexact.get(self.algorithm, 1.0)

    def priority(self, graph: Graph, targets: Ends, goal: Floats | None = None) -> Priority:
        """The order of the frontier. `goal` is the unit vector of a goal between vertices."""
        if self.algorithm == "alt":
            return by_landmarks(graph, targets)
        if self.algorithm not in TAKE_A_HEURISTIC:
            return BY_COST
        priority = self._estimate(graph, targets, goal)
        if self.algorithm == "greedy":
            # Any positive factor gives the same order, and free arcs make the exact one zero.
            factor = priority.estimate_factor or 1.0
            return priority._replace(cost_factor=0.0, estimate_factor=factor, reopen_below=0.0)
        if self.algorithm == "weighted-astar":
            # Under a consistent heuristic the bound holds without reopening, which is ruinous here.
            priority = priority._replace(
                estimate_factor=priority.estimate_factor * float(self.inflation),
                reopen_below=0.0 if self.heuristic is None else priority.reopen_below,
            )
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
            return NOT_FOUND
        if self.algorithm == "bidirectional":
            return engine.search_both_ways(graph, sources, targets, limit, detailed)
        if self.algorithm == "bfs":
            sources, targets = (Ends(ends.vertex, ends.cost * 0) for ends in (sources, targets))
        priority = self.priority(graph, targets, goal)
        graph = self.graph_searched(graph)
        return engine.search_forward(graph, priority, sources, targets, limit, detailed)
