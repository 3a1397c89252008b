"""Judges a heuristic by the true costs."""

from typing import Any, NamedTuple

import numpy as np

from routing.search.graph import Graph, checked_graph
from routing.search.heuristics import Heuristic, per_vertex
from routing.search.tree import dijkstra

_TOLERANCE = 1e-9


class HeuristicCheck(NamedTuple):
    """`admissible` is whether it never exceeds the true cost; `overestimated` has where it does.

    It is `consistent` if it is at most 0 at the target, and there are no `inconsistent_arcs`, along
    which it falls by more than they cost.
    """

    admissible: bool
    consistent: bool
    overestimated: list[Any]
    inconsistent_arcs: list[tuple[Any, Any]]


def check_heuristic(graph: Graph, target: Any, heuristic: Heuristic) -> HeuristicCheck:
    """Test a heuristic against the true costs, allowing for rounding. Gives a `HeuristicCheck`."""
    goal = checked_graph(graph).number(target, "target")
    estimate = per_vertex(graph, heuristic)
    too_high = estimate > dijkstra(graph, [target], reverse=True).cost * (1 + _TOLERANCE)
    tail, head, weight = (column[graph.kept] for column in (graph.tail, graph.head, graph.weight))
    slack = _TOLERANCE * (weight + np.abs(estimate[head]))
    steep = estimate[tail] > weight + estimate[head] + slack
    steep_arcs = zip(graph.named(tail[steep]), graph.named(head[steep]), strict=True)
    return HeuristicCheck(
        admissible=not too_high.any(),
        consistent=not steep.any() and not too_high[goal],
        overestimated=graph.named(np.flatnonzero(too_high)),
        inconsistent_arcs=list(steep_arcs),
    )
