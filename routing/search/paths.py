"""Paths between the vertices of a graph."""

from functools import cached_property
from typing import Any

import numpy as np

from routing.search.algorithms import Method, check_options
from routing.search.engine import Found, one_end
from routing.search.graph import Graph, checked_graph
from routing.search.heuristics import Heuristic, per_vertex
from routing.support.arrays import Ints


class Path:
    """The vertices of a `path`, and its `cost`, which is at most `bound` times the least.

    Where there is no path, `cost` is inf and `path` is empty.
    """

    def __init__(
        self, graph: Graph, cost: float, arcs: Ints, vertices: Ints, expanded: Ints, bound: float
    ) -> None:
        self.cost = cost
        self.path: list[Any] = graph.named(vertices)  # From source to target.
        self.bound = bound
        self._graph, self._arcs, self._expanded = graph, arcs, expanded

    @classmethod
    def of(cls, graph: Graph, found: Found, bound: float) -> "Path":
        if found.source < 0:
            return cls(graph, np.inf, found.arcs, found.arcs, found.expanded, bound)
        # Added from the source on, as a search adds them, so that the last digits agree.
        cost = float(graph.weight[found.arcs].cumsum()[-1]) if len(found.arcs) else 0.0
        vertices = np.concatenate(([found.source], graph.head[found.arcs]))
        return cls(graph, cost, found.arcs, vertices, found.expanded, bound)

    @property
    def arcs(self) -> list[int]:
        """The arcs taken, by their positions as given to the graph."""
        return self._arcs.tolist()  # type: ignore[no-any-return]

    @cached_property
    def expanded(self) -> list[Any]:
        """The vertices in the order that they left the frontier. An index has no frontier."""
        return self._graph.named(self._expanded)

    def __repr__(self) -> str:
        return f"<Path: cost {self.cost:g}, {len(self.path):,} vertices>"


def method_for(
    graph: Graph, algorithm: str, heuristic: Heuristic | None, inflation: float | None
) -> Method:
    estimates = None if heuristic is None else per_vertex(graph, heuristic)
    method = Method.of(algorithm, estimates, inflation)
    check_options([algorithm], heuristic, inflation)
    return method


def find_path(
    graph: Graph,
    source: Any,
    target: Any,
    *,
    algorithm: str = "astar",
    heuristic: Heuristic | None = None,
    inflation: float | None = None,
) -> Path:
    """Search a graph from one vertex to another.

    `heuristic` estimates the cost from a vertex to the target: an array, a mapping or a function
    of the vertex. It defaults to the haversine, or to zero on a graph without coordinates.
    "weighted-astar" multiplies it by `inflation`, or by 1.5.
    """
    sources = one_end(checked_graph(graph).number(source, "source"))
    targets = one_end(graph.number(target, "target"))
    method = method_for(graph, algorithm, heuristic, inflation)
    return Path.of(graph, method.search(graph, sources, targets), method.bound)
