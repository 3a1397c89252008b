"""Uniform-cost search from both ends."""

from typing import Any

import numpy as np

from routing.search.arcs import Arcs, Ends
from routing.search.frontier import NO_KEY, Workspace, pop, priority_in
from routing.search.priority import Priority
from routing.search.steps import (
    NO_ARC,
    NOT_FOUND,
    OUT_OF_ROOM,
    arcs_from,
    begin,
    close,
    has_room,
    is_better,
    log_expansion,
    reach,
)
from routing.support.compiled import inlined, lean_kernel, u64

BACKWARD = 2**31  # Marks the entries of the log that the backward search expanded.


@lean_kernel
def bidirectional(
    arcs: tuple[Arcs, Arcs],
    by_cost: Priority,
    spaces: tuple[Workspace, Workspace],
    ends: tuple[Ends, Ends],
    best: float,
) -> Any:
    """Gives the vertex where the best path's halves meet, NOT_FOUND or OUT_OF_ROOM.

    The forward workspace logs the expansions of both sides.
    """
    (onward, reverse), (ahead, behind) = arcs, spaces
    _start(onward, by_cost, ahead, ends[0])
    _start(reverse, by_cost, behind, ends[1])
    forward, backward = ahead.tally[0], behind.tally[0]
    meeting, forward_radius, backward_radius = NOT_FOUND, 0.0, 0.0
    while True:
        # The smaller frontier gains more ground with each expansion.
        back = backward.in_ring + backward.in_heap < forward.in_ring + forward.in_heap
        key = pop(behind, reverse.slots_per_cost) if back else pop(ahead, onward.slots_per_cost)
        vertex, radius = key & ahead.vertex_mask, priority_in(key, ahead.vertex_mask)
        forward_radius = forward_radius if back else radius
        backward_radius = radius if back else backward_radius
        if key == NO_KEY or forward_radius + backward_radius >= best:
            return meeting
        if not (close(behind, vertex) if back else close(ahead, vertex)):
            continue
        log_expansion(ahead, vertex + u64(BACKWARD * back))
        through = ahead.cost[vertex] + behind.cost[vertex]
        if through < best:
            meeting, best = np.int64(vertex), through  # type: ignore[assignment]
        if not (
            _expand(reverse, by_cost, behind, vertex)
            if back
            else _expand(onward, by_cost, ahead, vertex)
        ):
            return OUT_OF_ROOM


@lean_kernel
def _start(arcs: Arcs, by_cost: Priority, space: Workspace, ends: Ends) -> None:
    begin(space, ends)
    for item in range(len(ends.vertex)):
        vertex, g = ends.vertex[item], ends.cost[item]
        if g < space.cost[vertex]:
            reach(arcs, by_cost, space, vertex, g, NO_ARC, g)


@inlined
def _expand(arcs: Arcs, by_cost: Priority, space: Workspace, vertex: Any) -> bool:
    if not has_room(arcs, space, vertex):
        return False
    for arc in arcs_from(arcs, vertex):
        g = space.cost[vertex] + arcs.weight[arc]
        if is_better(by_cost, space, arcs.head[arc], g):
            reach(arcs, by_cost, space, arcs.head[arc], g, arc, g)
    return True
