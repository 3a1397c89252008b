"""Paths between the vertices of a graph."""

from functools import cached_property
from typing import Any

import numpy as np

from routing.search.algorithms import INFLATION, Method
from routing.search.engine import Found, one_end
from routing.search.graph import Graph, checked_graph
from routing.search.heuristics import Heuristic, per_vertex


class Path:
    """A path and the work of finding it. Where there is none, `cost` is inf and `path` is empty."""

    def __init__(self, graph: Graph, found: Found, bound: float = 1.0) -> None:
        self._graph, self._found = graph, found
        self.bound = bound  # The cost is at most this many times the least.

    @cached_property
    def cost(self) -> float:
        if self._found.source < 0:
            return np.inf
        # Added from the source on, as a search adds them, so that the last digits agree.
        sums = self._graph.weight[self._found.arcs].cumsum()
        return float(sums[-1]) if len(sums) else 0.0

    @cached_property
    def path(self) -> list[Any]:
        """The vertices from source to target."""
        source, arcs = self._found.source, self._found.arcs
        return [] if source < 0 else self._graph.named(np.append(source, self._graph.head[arcs]))

    @property
    def arcs(self) -> list[int]:
        """The arcs taken, by their positions as given to the graph."""
        return self._found.arcs.tolist()  # type: ignore[no-any-return]

    @cached_property
    def expanded(self) -> list[Any]:
        """The vertices in the order that they left the frontier, the target included."""
        return self._graph.named(self._found.expanded)

    def __repr__(self) -> str:
        return f"<Path: cost {self.cost:g}, {len(self.path):,} vertices>"


def method_for(
    graph: Graph, algorithm: str, heuristic: Heuristic | None, inflation: float
) -> Method:
    return Method(algorithm, None if heuristic is None else per_vertex(graph, heuristic), inflation)


def find_path(
    graph: Graph,
    source: Any,
    target: Any,
    *,
    algorithm: str = "astar",
    heuristic: Heuristic | None = None,
    inflation: float = INFLATION,
) -> Path:
    """Search a graph from one vertex to another.

    `heuristic` estimates the cost from a vertex to the target: an array, a mapping or a function
    of the vertex. It defaults to the haversine, or to zero on a graph without coordinates.
    "weighted-astar" multiplies it by `inflation`.
    """
    sources = one_end(checked_graph(graph).number(source, "source"))
    targets = one_end(graph.number(target, "target"))
    method = method_for(graph, algorithm, heuristic, inflation)
    return Path(graph, method.search(graph, sources, targets), method.bound)
