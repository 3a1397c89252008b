"""The compiled best-first loops."""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from routing.search.frontier import NO_KEY, ONE, ZERO, Workspace, clear, pop, priority_in, push
from routing.search.priority import LANDMARK_COUNT, LANDMARKS, NOTHING, Priority, evaluate
from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, kernel, lean_kernel, u64
from routing.support.prefetch import prefetch

NO_ARC = np.uint32(2**32 - 1)
LANES = 4  # Arcs are compared this many at a time, so arc arrays carry as many spare items.
OPEN, TARGET = 1, 2  # Bits of a vertex's status.
NOT_FOUND, OUT_OF_ROOM = -1, -2
BACKWARD = 2**31  # Marks the entries of the log that the backward search expanded.


class Arcs(NamedTuple):
    first: Ints
    head: Ints
    weight: Floats
    slots_per_cost: float  # How finely the frontier's ring divides priorities.


class Ends(NamedTuple):
    """Vertices at which a path may start or stop, and what doing so adds to its cost."""

    vertex: Ints
    cost: Floats


@inlined
def _fetch_ahead(arcs: Arcs, priority: Priority, space: Workspace, vertex: Any) -> None:
    """Have what an expansion needs in the processor's cache by the time that its turn comes."""
    prefetch(arcs.head, u64(arcs.first[vertex]))
    prefetch(arcs.weight, u64(arcs.first[vertex]))
    if priority.kind == NOTHING:
        return
    # The arcs of a vertex queued a moment ago have arrived, and say which rows will be wanted.
    arc = u64(arcs.first[space.queued[max(space.tally[0].queued, u64(4)) - u64(4)]])
    for lane in range(LANES - 1):
        head = u64(arcs.head[arc + u64(lane)])
        row = head * u64(priority.table.shape[1])
        prefetch(space.cost, head)
        prefetch(arcs.first, head)
        prefetch(priority.table, row)
        if priority.kind == LANDMARKS:
            for column in range(8, 2 * LANDMARK_COUNT + 1, 8):
                prefetch(priority.table, row + u64(column))


@inlined
def _reach(
    arcs: Arcs, priority: Priority, space: Workspace, vertex: Any, cost: float, arc: Any
) -> None:
    """Record a better path to a vertex, and put it on the frontier."""
    tally = space.tally[0]
    space.cost[vertex] = cost
    space.parent[vertex] = arc
    space.status[vertex] |= OPEN
    space.queued[tally.queued] = vertex
    tally.queued += ONE
    _fetch_ahead(arcs, priority, space, vertex)
    push(space, arcs.slots_per_cost, vertex, evaluate(priority, vertex, cost))


@inlined
def _close(space: Workspace, vertex: Any) -> bool:
    """Take a popped vertex off the open list. False if its entry was outdated."""
    status = space.status[vertex]
    space.status[vertex] = status & TARGET
    return bool(status & OPEN)


@inlined
def _relax(arcs: Arcs, priority: Priority, space: Workspace, vertex: Any) -> bool:
    """Follow the arcs that leave a vertex. False if the workspace has no room for that."""
    arc = u64(arcs.first[vertex])
    end = u64(arcs.first[vertex + ONE])
    cost = space.cost[vertex]
    if space.tally[0].queued + (end - arc) > u64(len(space.queued)):
        return False
    while True:
        # One flag per arc, set without branching: which arcs improve is beyond prediction.
        better = ZERO
        for lane in range(LANES):
            ahead = arc + u64(lane)
            better |= u64(cost + arcs.weight[ahead] < space.cost[arcs.head[ahead]]) << u64(lane)
        better &= (ONE << min(end - arc, u64(LANES))) - ONE
        while better:
            taken = arc + u64(trailing_zeros(better))
            better &= better - ONE
            head = arcs.head[taken]
            new_cost = cost + arcs.weight[taken]
            # For a vertex not yet reached the product is infinite or NaN, and the test fails.
            stays_closed = new_cost >= space.cost[head] * priority.reopen_below
            if not stays_closed or space.status[head] & OPEN:
                _reach(arcs, priority, space, head, new_cost, taken)
        arc += u64(LANES)
        if arc >= end:
            return True


@lean_kernel
def _start(arcs: Arcs, priority: Priority, space: Workspace, sources: Ends) -> None:
    """Clean up after the last search, and put the sources on the frontier."""
    tally = space.tally[0]
    for entry in range(tally.queued):
        space.cost[space.queued[entry]] = np.inf
        space.status[space.queued[entry]] = 0
    clear(space)
    for source in range(len(sources.vertex)):
        if sources.cost[source] < space.cost[sources.vertex[source]]:
            _reach(arcs, priority, space, sources.vertex[source], sources.cost[source], NO_ARC)


@lean_kernel
def best_first(
    arcs: Arcs,
    priority: Priority,
    space: Workspace,
    sources: Ends,
    targets: Ends,
    limit: float,
    max_steps: int,
) -> Any:
    """Search for a path cheaper than `limit`. Gives the last vertex, NOT_FOUND or OUT_OF_ROOM."""
    _start(arcs, priority, space, sources)
    for target in range(len(targets.vertex)):
        space.status[targets.vertex[target]] |= TARGET
    tally, last = space.tally[0], NOT_FOUND
    # No vertex whose priority is `enough` or more can lead to a better path.
    enough = priority.cost_factor * limit + priority.overshoot if limit < np.inf else np.inf
    while tally.expanded < u64(max_steps):
        key = pop(space, arcs.slots_per_cost)
        if key == NO_KEY or priority_in(key, space.vertex_mask) >= enough:
            break
        vertex = key & space.vertex_mask
        if not _close(space, vertex):
            continue
        cost = space.cost[vertex]
        # Keys are rounded, so near ties are settled by the true priority.
        if enough < np.inf and evaluate(priority, vertex, cost) >= enough:
            continue
        space.expanded[tally.expanded] = vertex
        tally.expanded += ONE
        if space.status[vertex] & TARGET:
            for target in range(len(targets.vertex)):
                if targets.vertex[target] == vertex and cost + targets.cost[target] < limit:
                    last, limit = np.int64(vertex), cost + targets.cost[target]  # type: ignore[assignment]
                    enough = priority.cost_factor * limit + priority.overshoot
            if evaluate(priority, vertex, cost) >= enough:
                continue
        if not _relax(arcs, priority, space, vertex):
            last = OUT_OF_ROOM
            break
    for target in range(len(targets.vertex)):
        space.status[targets.vertex[target]] &= OPEN
    return last


@lean_kernel
def bidirectional(
    arcs: tuple[Arcs, Arcs],
    priority: Priority,
    spaces: tuple[Workspace, Workspace],
    ends: tuple[Ends, Ends],
    limit: float,
) -> Any:
    """Search from both ends. Gives the vertex where the best path's halves meet, as `best_first`.

    The forward workspace logs the expansions of both sides.
    """
    _start(arcs[0], priority, spaces[0], ends[0])
    _start(arcs[1], priority, spaces[1], ends[1])
    forward, backward = spaces[0].tally[0], spaces[1].tally[0]
    meeting, forward_radius, backward_radius = NOT_FOUND, 0.0, 0.0
    while True:
        # The smaller frontier gains more ground with each expansion.
        back = backward.in_ring + backward.in_heap < forward.in_ring + forward.in_heap
        key = (
            pop(spaces[1], arcs[1].slots_per_cost)
            if back
            else pop(spaces[0], arcs[0].slots_per_cost)
        )
        vertex = key & spaces[0].vertex_mask
        radius = priority_in(key, spaces[0].vertex_mask)
        forward_radius = forward_radius if back else radius
        backward_radius = radius if back else backward_radius
        if key == NO_KEY or forward_radius + backward_radius >= limit:
            return meeting
        if not (_close(spaces[1], vertex) if back else _close(spaces[0], vertex)):
            continue
        spaces[0].expanded[forward.expanded] = vertex + u64(BACKWARD * back)
        forward.expanded += ONE
        through = spaces[0].cost[vertex] + spaces[1].cost[vertex]
        if through < limit:
            meeting, limit = np.int64(vertex), through  # type: ignore[assignment]
        if not (
            _relax(arcs[1], priority, spaces[1], vertex)
            if back
            else _relax(arcs[0], priority, spaces[0], vertex)
        ):
            return OUT_OF_ROOM


@kernel
def arcs_to(vertex: int, parent: Ints, tail: Ints) -> Ints:
    """The arcs by which a search came to a vertex, from the source on."""
    count, at = 0, vertex
    while parent[at] != NO_ARC:
        count, at = count + 1, tail[parent[at]]
    arcs = np.empty(count, np.int64)
    for step in range(count):
        arcs[count - 1 - step] = parent[vertex]
        vertex = tail[parent[vertex]]
    return arcs
