"""Uniform-cost search with no goal, and the true costs that it gives for judging a heuristic."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from routing.arrays import Floats, Ints
from routing.errors import BadInput
from routing.search import kernels
from routing.search.engine import BY_COST, expansions, searched
from routing.search.graph import Graph, checked_graph
from routing.search.heuristics import Heuristic, per_vertex
from routing.search.kernels import Ends

_TOLERANCE = 1e-9


class Tree:
    """The cheapest paths from some sources. `cost` is inf for what lies beyond reach or limit."""

    def __init__(self, graph: Graph, cost: Floats, parent: Ints, expanded: Ints, reverse: bool):
        self.cost = cost
        self._graph, self._parent, self._expanded, self._reverse = graph, parent, expanded, reverse

    @cached_property
    def expanded(self) -> list[Any]:
        """The vertices in the order that they left the frontier."""
        return self._graph.named(self._expanded)

    def path(self, vertex: Any) -> list[Any]:
        """The vertices between the nearest source and `vertex`, in the direction of travel."""
        graph = self._graph
        number = self._graph.number(vertex, "vertex")
        if self._parent[number] == _UNREACHED:
            return []
        arcs = kernels.arcs_to(number, self._parent, graph.arc_tail)
        vertices = np.append(graph.arc_tail[arcs], number)
        return graph.named(vertices[::-1] if self._reverse else vertices)


_UNREACHED = kernels.NO_ARC - 1


def dijkstra(
    graph: Graph, sources: Any, *, limit: float | None = None, reverse: bool = False
) -> Tree:
    """The cost from the nearest of `sources` to every vertex, or in `reverse` to them."""
    vertices = checked_graph(graph).numbers(sources, "sources")
    limit = np.inf if limit is None else limit
    if not (isinstance(limit, float | int | np.number) and limit >= 0):
        raise BadInput(f"limit must be a cost, 0 or more, not {limit!r}")
    graph = graph.reverse if reverse else graph
    ends = Ends(vertices, np.zeros(len(vertices)))
    above = float(np.nextafter(float(limit), np.inf))
    with searched(graph, BY_COST, ends, limit=above) as (space, _):
        cost, parent, expanded = space.cost.copy(), space.parent.copy(), expansions(space).copy()
    if len(expanded) < graph.vertices or limit < np.inf:
        beyond = cost >= above
        cost[beyond], parent[beyond] = np.inf, _UNREACHED
    return Tree(graph, cost, parent, expanded, reverse)


class HeuristicCheck(NamedTuple):
    admissible: bool  # It never exceeds the true cost to the target.
    consistent: bool  # It is at most 0 at the target, and along no arc falls by more than the cost.
    overestimated: list[Any]  # The vertices at which it is too high.
    inconsistent_arcs: list[tuple[Any, Any]]


def check_heuristic(graph: Graph, target: Any, heuristic: Heuristic) -> HeuristicCheck:
    """Test a heuristic against the true costs, allowing for rounding."""
    goal = checked_graph(graph).number(target, "target")
    estimate = per_vertex(graph, heuristic)
    too_high = estimate > dijkstra(graph, [target], reverse=True).cost * (1 + _TOLERANCE)
    tail, head, weight = (column[graph.kept] for column in (graph.tail, graph.head, graph.weight))
    slack = _TOLERANCE * (weight + np.abs(estimate[head]))
    steep = estimate[tail] > weight + estimate[head] + slack
    return HeuristicCheck(
        admissible=not too_high.any(),
        consistent=not steep.any() and not too_high[goal],
        overestimated=graph.named(np.flatnonzero(too_high)),
        inconsistent_arcs=list(
            zip(graph.named(tail[steep]), graph.named(head[steep]), strict=True)
        ),
    )
