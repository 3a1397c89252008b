"""The best-first family: what each member orders its frontier by."""

from dataclasses import dataclass

import numpy as np

from routing.arrays import Floats
from routing.errors import BadInput
from routing.search import engine, heuristics
from routing.search.engine import BY_COST, Found
from routing.search.graph import Graph
from routing.search.kernels import Ends, Priority

ALGORITHMS = ("ucs", "astar", "greedy")


@dataclass(frozen=True)
class Method:
    """An algorithm with its options."""

    algorithm: str
    heuristic: Floats | None = None  # A value per vertex.

    def __post_init__(self) -> None:
        if self.algorithm not in ALGORITHMS:
            choices = ", ".join(ALGORITHMS)
            raise BadInput(f"algorithm must be one of {choices}, not {self.algorithm!r}")

    def priority(self, graph: Graph, targets: Ends, goal: Floats | None = None) -> Priority:
        """The order of the frontier. `goal` is the unit vector of a goal between vertices."""
        if self.algorithm == "ucs":
            return BY_COST
        priority = self._estimate(graph, targets, goal)
        if self.algorithm == "greedy":
            return priority._replace(cost_factor=0.0, estimate_factor=1.0, reopen_below=0.0)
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
        """Look for a path that costs less than `limit`."""
        priority = self.priority(graph, targets, goal)
        return engine.search_forward(graph, priority, sources, targets, limit, detailed)
