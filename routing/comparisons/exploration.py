"""What a search did, told in junctions: each counts once, at its first expansion."""

from typing import NamedTuple

import numpy as np

from routing.search.arcs import Arcs, Ends
from routing.search.engine import Found
from routing.streets.costing import Costing
from routing.support.arrays import Bools, Floats, Ints
from routing.support.compiled import kernel

NEVER = 2**31 - 1


class Exploration(NamedTuple):
    """Steps count from 1, and are NEVER where the thing did not happen."""

    step: Ints  # Per junction: when it was expanded.
    queued: Ints  # Per junction: the step that put it on the frontier, or 0 for a source.
    g: Floats  # Per junction, as it stood at that expansion.
    h: Floats
    backward: Bools  # Per junction: whether the search from the goal expanded it.


def junctions_in_order(costing: Costing, expanded: Ints) -> Ints:
    """The positions in `expanded` at which a junction comes up for the first time."""
    junction = costing.moves.junction[expanded]
    first = np.full(junction.max(initial=0) + 1, NEVER)
    np.minimum.at(first, junction, np.arange(len(junction)))
    return np.flatnonzero(first[junction] == np.arange(len(junction)))


def explore(
    costing: Costing, found: Found, estimate: Floats, starts: tuple[Ends, Ends] | None
) -> Exploration:
    """`estimate` is per expansion. Without `starts` there is no frontier, as in the index."""
    junction_of, expanded = costing.moves.junction, found.expanded
    count = len(costing.topology.layout.junctions.lat)
    step = np.full(count, NEVER)
    queued = np.full(count, NEVER)
    g = np.zeros(count)
    h = np.zeros(count)
    from_goal = np.zeros(count, bool)
    if found.cost_so_far is None:
        return Exploration(step, queued, g, h, from_goal)
    firsts = junctions_in_order(costing, expanded)
    junction = junction_of[expanded[firsts]]
    step[junction] = np.arange(1, len(firsts) + 1)
    g[junction] = found.cost_so_far[firsts]
    h[junction] = estimate[firsts]
    backward = np.zeros(len(expanded), bool) if found.backward is None else found.backward
    from_goal[junction] = backward[firsts]
    if starts is None or len(expanded) == 0:
        return Exploration(step, step, g, h, from_goal)

    graph = costing.graph
    step_of_expansion = np.bincount(firsts, minlength=len(expanded)).cumsum()
    sides = [(~backward, graph, starts[0])]
    if found.backward is not None:
        sides.append((backward, graph.reverse, starts[1]))
    for on_this_side, searched, ends in sides:
        steps = expanded[on_this_side], step_of_expansion[on_this_side]
        _queue_neighbours(searched.arcs, *steps, junction_of, queued)
        queued[junction_of[ends.vertex]] = 0
    return Exploration(step, queued, g, h, from_goal)


@kernel
def _queue_neighbours(arcs: Arcs, expanded: Ints, step: Ints, junction: Ints, queued: Ints) -> None:
    for item, vertex in enumerate(expanded):
        for arc in range(arcs.first[vertex], arcs.first[vertex + 1]):
            queued[junction[arcs.head[arc]]] = min(queued[junction[arcs.head[arc]]], step[item])
