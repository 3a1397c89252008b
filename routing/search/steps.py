"""The bookkeeping of a best-first search. Each step is inlined in the loop."""

from typing import Any

import numpy as np

from routing.search.arcs import LOOK_AHEAD, Arcs, Ends
from routing.search.frontier import NO_KEY, NO_VERTEX, ONE, Workspace, clear, pop, priority_in, push
from routing.search.priority import LANDMARK_COUNT, LANDMARKS, NOTHING, Priority
from routing.support.arrays import Ints
from routing.support.compiled import inlined, kernel, u64
from routing.support.prefetch import prefetch

NO_ARC = np.uint32(2**32 - 1)
OPEN, TARGET = 1, 2  # Bits of a vertex's status. TARGET is a hint, and may be left over.
NOT_FOUND, OUT_OF_ROOM = -1, -2


@inlined
def begin(space: Workspace, targets: Ends) -> None:
    """Clean up after the last search, and mark the targets."""
    for entry in range(space.tally[0].queued):
        space.cost[space.queued[entry]] = np.inf
        space.status[space.queued[entry]] = 0
    clear(space)
    for target in range(len(targets.vertex)):
        space.status[targets.vertex[target]] |= TARGET


@inlined
def take_least(arcs: Arcs, space: Workspace, enough: float) -> Any:
    """The next vertex off the frontier, or NO_VERTEX if none has a priority below `enough`.

    A better path queues a vertex again, and its outdated entries are skipped here.
    """
    while True:
        key = pop(space, arcs.slots_per_cost)
        if key == NO_KEY or priority_in(key, space.vertex_mask) >= enough:
            return NO_VERTEX
        if close(space, key & space.vertex_mask):
            return key & space.vertex_mask


@inlined
def close(space: Workspace, vertex: Any) -> bool:
    """False if it was closed already."""
    status = space.status[vertex]
    space.status[vertex] = status & TARGET
    return bool(status & OPEN)


@inlined
def log_expansion(space: Workspace, entry: Any) -> None:
    space.expanded[space.tally[0].expanded] = entry
    space.tally[0].expanded += ONE


@inlined
def cost_to_finish(space: Workspace, targets: Ends, vertex: Any) -> float:
    """inf unless the vertex is a target."""
    cost = np.inf
    if space.status[vertex] & TARGET:
        for target in range(len(targets.vertex)):
            if targets.vertex[target] == vertex:
                cost = min(cost, targets.cost[target])
    return cost


@inlined
def arcs_from(arcs: Arcs, vertex: Any) -> range:
    return range(u64(arcs.first[vertex]), u64(arcs.first[vertex + ONE]))


@inlined
def has_room(arcs: Arcs, space: Workspace, vertex: Any) -> Any:
    """Whether the frontier could take every neighbour."""
    neighbours = u64(arcs.first[vertex + ONE]) - u64(arcs.first[vertex])
    return space.tally[0].queued + neighbours <= u64(len(space.queued))


@inlined
def is_better(priority: Priority, space: Workspace, vertex: Any, cost: float) -> bool:
    """Whether a path beats the best known, and by enough if the vertex has been expanded."""
    if not cost < space.cost[vertex]:
        return False
    # For a vertex not yet reached the product is infinite or NaN, and the test fails.
    stays_closed = cost >= space.cost[vertex] * priority.reopen_below
    return not stays_closed or bool(space.status[vertex] & OPEN)


@inlined
def reach(
    arcs: Arcs, priority: Priority, space: Workspace, vertex: Any, g: float, arc: Any, f: float
) -> None:
    """Record a better path to a vertex, and put it on the frontier."""
    tally = space.tally[0]
    space.cost[vertex] = g
    space.parent[vertex] = arc
    space.status[vertex] |= OPEN
    space.queued[tally.queued] = vertex
    tally.queued += ONE
    _fetch_ahead(arcs, priority, space, vertex)
    push(space, arcs.slots_per_cost, vertex, f)


@inlined
def _fetch_ahead(arcs: Arcs, priority: Priority, space: Workspace, vertex: Any) -> None:
    """Have what an expansion needs in the processor's cache by the time that its turn comes."""
    prefetch(arcs.head, u64(arcs.first[vertex]))
    prefetch(arcs.weight, u64(arcs.first[vertex]))
    if priority.kind == NOTHING:
        return
    # The arcs of a vertex queued a moment ago have arrived, and say which rows will be wanted.
    arc = u64(arcs.first[space.queued[max(space.tally[0].queued, u64(4)) - u64(4)]])
    for ahead in range(LOOK_AHEAD):
        head = u64(arcs.head[arc + u64(ahead)])
        row = head * u64(priority.table.shape[1])
        prefetch(space.cost, head)
        prefetch(arcs.first, head)
        prefetch(priority.table, row)
        if priority.kind == LANDMARKS:
            for column in range(8, 2 * LANDMARK_COUNT + 1, 8):
                prefetch(priority.table, row + u64(column))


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
