"""Best-first search. UCS, A* and greedy search are this one loop, each with its own f."""

from typing import Any

import numpy as np

from routing.search.arcs import Arcs, Ends
from routing.search.frontier import NO_VERTEX, Workspace
from routing.search.priority import GIVEN, LANDMARKS, NOTHING, Priority, landmark_bound
from routing.search.steps import (
    NO_ARC,
    NOT_FOUND,
    OUT_OF_ROOM,
    arcs_from,
    begin,
    cost_to_finish,
    has_room,
    is_better,
    log_expansion,
    reach,
    take_least,
)
from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, lean_kernel, u64


@lean_kernel
def best_first(
    arcs: Arcs,
    priority: Priority,
    space: Workspace,
    sources: Ends,
    targets: Ends,
    best: float,
    max_steps: int,
) -> Any:
    """Look for a path cheaper than `best`. Gives its last vertex, NOT_FOUND or OUT_OF_ROOM."""
    begin(space, targets)
    for item in range(len(sources.vertex)):
        source, g = sources.vertex[item], sources.cost[item]
        if g < space.cost[source]:
            reach(arcs, priority, space, source, g, NO_ARC, f(priority, source, g))

    last, enough = NOT_FOUND, f_that_cannot_beat(priority, best)
    while space.tally[0].expanded < u64(max_steps):
        vertex = take_least(arcs, space, enough)  # Off the frontier: the one with the least f.
        if vertex == NO_VERTEX:
            break
        g = space.cost[vertex]
        if enough < np.inf and f(priority, vertex, g) >= enough:
            continue  # The frontier rounds f down, so this one only seemed good enough.
        log_expansion(space, vertex)

        # A point in mid-street has several targets, so the first to be reached may not be the best.
        if g + cost_to_finish(space, targets, vertex) < best:
            last, best = np.int64(vertex), g + cost_to_finish(space, targets, vertex)  # type: ignore[assignment]
            enough = f_that_cannot_beat(priority, best)
            if f(priority, vertex, g) >= enough:
                continue

        if not has_room(arcs, space, vertex):
            return OUT_OF_ROOM
        for arc in arcs_from(arcs, vertex):
            head, new_g = arcs.head[arc], g + arcs.weight[arc]
            if is_better(priority, space, head, new_g):
                reach(arcs, priority, space, head, new_g, arc, f(priority, head, new_g))
    return last


@inlined
def f(priority: Priority, vertex: Any, g: float) -> Any:
    """g for UCS, and g + h for A*. Greedy search gives g a factor of 0."""
    if priority.kind == NOTHING:
        return g
    return priority.cost_factor * g + h(priority, vertex)


@inlined
def h(priority: Priority, vertex: Any) -> Any:
    """An estimate of the cost from a vertex to the goal."""
    if priority.kind == LANDMARKS:
        estimate = landmark_bound(priority, vertex)
    elif priority.kind == GIVEN:
        estimate = priority.table[vertex, 0]
    else:
        estimate = haversine(priority.table, vertex, priority.goal)
        if priority.unpaid:
            estimate = _by_free_arcs(priority, vertex, estimate)
    return priority.estimate_factor * estimate


@inlined
def haversine(positions: Floats, vertex: Any, goal: Floats) -> Any:
    """The great-circle angle between two unit vectors.

    Its haversine is (chord / 2) ** 2, so it is 2 asin(chord / 2). That series, cut short, needs no
    trigonometry and never overestimates.
    """
    x = positions[vertex, 0] - goal[0]
    y = positions[vertex, 1] - goal[1]
    z = positions[vertex, 2] - goal[2]
    chord_squared = x * x + y * y + z * z
    return np.sqrt(chord_squared) * (1 + chord_squared * (1 / 24))


@inlined
def _by_free_arcs(priority: Priority, vertex: Any, straight: float) -> Any:
    """A path saves no more than their length by them, and must first get to where they are."""
    radius, onward = priority.free_circle[3], priority.free_circle[4]
    there = max(haversine(priority.table, vertex, priority.free_circle) - radius, 0.0)
    return min(straight, max(straight - priority.unpaid, there + onward))


@inlined
def f_that_cannot_beat(priority: Priority, best: float) -> float:
    """No vertex with this f or more leads to a path cheaper than `best`."""
    return priority.cost_factor * best + priority.overshoot if best < np.inf else np.inf


@lean_kernel
def fill_estimates(priority: Priority, vertices: Ints, out: Floats) -> None:
    for item in range(len(vertices)):
        out[item] = h(priority, vertices[item])
