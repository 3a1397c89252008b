"""Bounds from the triangle inequality: d(v, t) >= d(L, t) - d(L, v), and likewise towards L."""

import numpy as np

from routing.search.arcs import Ends
from routing.search.components import islands, strong_parts
from routing.search.engine import BY_COST, costs_from
from routing.search.graph import Graph
from routing.search.heuristics import SAFETY
from routing.search.priority import LANDMARK_COUNT, LANDMARKS, UNREACHABLE, Priority
from routing.support.arrays import Floats, Ints


def by_landmarks(graph: Graph, targets: Ends) -> Priority:
    if "landmarks" not in graph.derived:
        graph.derived["landmarks"] = _distance_table(graph)
    table = graph.derived["landmarks"]
    goal = (table[targets.vertex] + targets.cost[:, None]).min(axis=0)
    return BY_COST._replace(estimate_factor=SAFETY, kind=LANDMARKS, table=table, goal=goal)


def _distance_table(graph: Graph) -> Floats:
    """Per vertex: its cost from each landmark, and its cost to each, negated.

    A landmark helps trips that lead straight towards or away from it, so each is put as far as can
    be from those before it. Every island has its own, within its largest strongly connected part.
    """
    arcs = (graph.vertices, graph.arc_tail, graph.head[graph.kept])
    _, size = strong_parts(*arcs, np.ones(len(graph.kept)))
    table = np.empty((LANDMARK_COUNT, 2, graph.vertices))
    island = islands(*arcs)
    landmark = _highest_of_each(island, size)
    nearest = np.full(graph.vertices, np.inf)
    for number in range(-1, LANDMARK_COUNT):
        there, back = costs_from(graph, landmark), costs_from(graph.reverse, landmark)
        table[number] = there, -back
        # The first search, from anywhere, serves only to find the rim.
        nearest = np.minimum(nearest, there + back) if number > 0 else there + back
        landmark = _highest_of_each(island, np.where(nearest < np.inf, nearest, -1))
    # The last serves the main island alone, and so shows at once that no path leaves or enters it.
    table[-1][:, island != island[size.argmax()]] = [[np.inf], [-np.inf]]
    table.clip(-UNREACHABLE, UNREACHABLE, out=table)
    return np.ascontiguousarray(table.reshape(2 * LANDMARK_COUNT, -1).T)


def _highest_of_each(island: Ints, score: Floats) -> Ints:
    highest = np.full(island.max() + 1, -np.inf)
    np.maximum.at(highest, island, score)
    best = np.flatnonzero(score == highest[island])
    return best[np.unique(island[best], return_index=True)[1]]
