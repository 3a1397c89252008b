"""Uniform-cost search with no goal."""

from functools import cached_property
from typing import Any

import numpy as np

from routing.search import steps
from routing.search.arcs import Ends
from routing.search.engine import BY_COST, expansions, searched
from routing.search.graph import Graph, checked_graph
from routing.support import checks
from routing.support.arrays import Floats, Ints

_UNREACHED = steps.NO_ARC - 1


class ShortestPathTree:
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
        number = graph.number(vertex, "vertex")
        if self._parent[number] == _UNREACHED:
            return []
        arcs = steps.arcs_to(number, self._parent, graph.arc_tail)
        vertices = np.append(graph.arc_tail[arcs], number)
        return graph.named(vertices[::-1] if self._reverse else vertices)


def dijkstra(
    graph: Graph, sources: Any, *, limit: float | None = None, reverse: bool = False
) -> ShortestPathTree:
    """The cost from the nearest of `sources` to every vertex, or in `reverse` to them."""
    vertices = checked_graph(graph).numbers(sources, "sources")
    limit = np.inf if limit is None else checks.number(limit, "limit", "a cost")
    graph = graph.reverse if checks.flag(reverse, "reverse") else graph
    ends = Ends(vertices, np.zeros(len(vertices)))
    above = float(np.nextafter(limit, np.inf))
    with searched(graph, BY_COST, ends, limit=above) as (space, _):
        cost, parent, expanded = space.cost.copy(), space.parent.copy(), expansions(space).copy()
    beyond = cost >= above
    cost[beyond], parent[beyond] = np.inf, _UNREACHED
    return ShortestPathTree(graph, cost, parent, expanded, reverse)
