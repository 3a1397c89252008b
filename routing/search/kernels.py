"""The compiled best-first loop and its frontier.

Indices are unsigned, so that Numba emits no checks for negative ones.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from routing.arrays import Array, Floats, Ints
from routing.compiled import inlined, kernel, lean_kernel

u64: Any = np.uint64
ZERO, ONE = u64(0), u64(1)
NO_KEY = u64(2**64 - 1)
NO_ARC = np.uint32(2**32 - 1)

LANES = 4  # Arcs are compared this many at a time, so arc arrays carry as many spare items.
RING_SLOTS = 2**15
RING_MASK = u64(RING_SLOTS - 1)
RING_REACH = u64(RING_SLOTS - 64)  # Less one word of flags, so that a word never holds two laps.

LANDMARK_COUNT = 16
UNREACHABLE = 1e305  # In the landmarks' table, where inf - inf would be NaN.

OPEN, TARGET = 1, 2  # Bits of a vertex's status.
NOTHING, STRAIGHT_LINE, LANDMARKS, GIVEN = range(4)  # Kinds of estimate.
NOT_FOUND, OUT_OF_ROOM = -1, -2
BACKWARD = 2**31  # Marks the entries of the log that the backward search expanded.

TALLY = np.dtype([(name, "u8") for name in ("in_heap", "in_ring", "floor", "queued", "expanded")])


class Arcs(NamedTuple):
    first: Ints
    head: Ints
    weight: Floats
    slots_per_cost: float  # How finely the frontier's ring divides priorities.


class Ends(NamedTuple):
    """Vertices at which a path may start or stop, and what doing so adds to its cost."""

    vertex: Ints
    cost: Floats


class Priority(NamedTuple):
    """The frontier is ordered by cost_factor * g + estimate_factor * h."""

    cost_factor: float
    estimate_factor: float
    kind: int
    table: Floats  # A row per vertex: its unit vector, its landmark distances, or h itself.
    goal: Floats  # The goal's row.
    overshoot: float  # How far a target's priority may exceed the cost of finishing from it.
    reopen_below: float  # An expanded vertex is queued again at less than this share of its cost.


class Workspace(NamedTuple):
    """The memory of one search. It is reused, and stays readable until the next search starts.

    A frontier entry is one 64-bit key: the priority's leading bits, then the vertex, which breaks
    ties. Most keys go straight to the slot of `ring` that their priority names. Those whose slot
    is taken or out of reach go to a 4-ary heap, which therefore stays small.
    """

    cost: Floats
    parent: Ints  # The arc by which a vertex was reached.
    status: Ints
    vertex_mask: Any
    ring: Ints
    taken: Ints  # A bit per slot.
    heap: Ints  # NO_KEY beyond its end.
    queued: Ints  # Every vertex put on the frontier, so that cleaning up costs no more than that.
    expanded: Ints
    tally: Array


def new_workspace(vertices: int, room: int) -> Workspace:
    """A workspace for searches that queue up to `room` entries."""
    return Workspace(
        cost=np.full(vertices, np.inf),
        parent=np.empty(vertices, np.uint32),
        status=np.zeros(vertices, np.uint8),
        vertex_mask=u64(2 ** vertices.bit_length() - 1),
        ring=np.empty(RING_SLOTS, np.uint64),
        taken=np.zeros(RING_SLOTS // 64, np.uint64),
        heap=np.full(room + 4, NO_KEY),
        queued=np.empty(room, np.uint32),
        expanded=np.empty(2 * room, np.uint32),
        tally=np.zeros(1, TALLY),
    )


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading array.flat[index] into the processor's cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] + 3 * [cgutils.int32_t])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_near, is_data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        builder.call(prefetch, [address, for_reading, keep_near, is_data])

    return types.void(array, index), emit


@inlined
def heap_push(heap: Ints, hole: Any, key: Any) -> None:
    while hole > ZERO and heap[(hole - ONE) >> u64(2)] > key:
        parent = (hole - ONE) >> u64(2)
        heap[hole] = heap[parent]
        hole = parent
    heap[hole] = key


@inlined
def heap_drop_top(heap: Ints, new_size: Any) -> None:
    key, hole = heap[new_size], ZERO
    while u64(4) * hole + ONE < new_size:
        child = u64(4) * hole + ONE
        a, b, c, d = heap[child], heap[child + ONE], heap[child + u64(2)], heap[child + u64(3)]
        left, right = min(a, b), min(c, d)
        if key <= min(left, right):
            break
        heap[hole] = min(left, right)
        # Arithmetic on the comparisons: a branch here would be mispredicted half the time.
        on_left, on_right = child + u64(b < a), child + u64(2) + u64(d < c)
        hole = on_right if right < left else on_left
    heap[hole] = key
    heap[new_size] = NO_KEY


@inlined
def _priority_in(key: Any, vertex_mask: Any) -> Any:
    """The priority that a key holds: the true one, rounded down."""
    return u64(key & ~vertex_mask).view(np.float64)


@inlined
def _slot(key: Any, vertex_mask: Any, slots_per_cost: float) -> Any:
    return u64(np.int64(min(_priority_in(key, vertex_mask) * slots_per_cost, 2.0**62)))


@inlined
def _estimate(priority: Priority, vertex: Any) -> Any:
    table, goal = priority.table, priority.goal
    if priority.kind == STRAIGHT_LINE:
        x, y, z = table[vertex, 0] - goal[0], table[vertex, 1] - goal[1], table[vertex, 2] - goal[2]
        squared = x * x + y * y + z * z
        # The haversine angle is 2 asin(chord / 2). Its series, cut short, stays below it.
        return np.sqrt(squared) * (1 + squared * (1 / 24))
    if priority.kind == GIVEN:
        return table[vertex, 0]
    # Positive floats are in the same order as their bits, and a maximum of integers is vectorized.
    best = np.int64(0)
    for column in range(len(goal)):
        best = max(best, np.float64(goal[column] - table[vertex, column]).view(np.int64))
    bound = np.int64(best).view(np.float64)
    return bound if bound < UNREACHABLE / 2 else np.inf


@inlined
def _evaluate(priority: Priority, vertex: Any, cost: float) -> Any:
    if priority.kind == NOTHING:
        return cost
    return priority.cost_factor * cost + priority.estimate_factor * _estimate(priority, vertex)


@inlined
def _fetch_ahead(arcs: Arcs, priority: Priority, space: Workspace, vertex: Any) -> None:
    """Have what an expansion needs in the processor's cache by the time that its turn comes."""
    _prefetch(arcs.head, u64(arcs.first[vertex]))
    _prefetch(arcs.weight, u64(arcs.first[vertex]))
    if priority.kind == NOTHING:
        return
    # The arcs of a vertex queued a moment ago have arrived, and say which rows will be wanted.
    arc = u64(arcs.first[space.queued[max(space.tally[0].queued, u64(4)) - u64(4)]])
    for lane in range(LANES - 1):
        head = u64(arcs.head[arc + u64(lane)])
        row = head * u64(priority.table.shape[1])
        _prefetch(space.cost, head)
        _prefetch(arcs.first, head)
        _prefetch(priority.table, row)
        if priority.kind == LANDMARKS:
            for column in range(8, 2 * LANDMARK_COUNT + 1, 8):
                _prefetch(priority.table, row + u64(column))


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

    bits = np.float64(_evaluate(priority, vertex, cost)).view(np.uint64)
    key = bits & ~space.vertex_mask | u64(vertex)
    slot = _slot(key, space.vertex_mask, arcs.slots_per_cost)
    word, flag = (slot & RING_MASK) >> u64(6), ONE << (slot & u64(63))
    # A slot below the floor wraps round to a huge difference, and so goes to the heap as well.
    if slot - tally.floor < RING_REACH and not space.taken[word] & flag:
        space.taken[word] |= flag
        space.ring[slot & RING_MASK] = key
        tally.in_ring += ONE
    else:
        heap_push(space.heap, tally.in_heap, key)
        tally.in_heap += ONE


@inlined
def _pop(arcs: Arcs, space: Workspace) -> Any:
    """Take the least key off the frontier, or NO_KEY. It may be an outdated entry."""
    tally, key = space.tally[0], space.heap[0]
    if tally.in_ring:
        start = tally.floor & ~u64(63)
        while not space.taken[(start & RING_MASK) >> u64(6)]:
            start += u64(64)
        flags = space.taken[(start & RING_MASK) >> u64(6)]
        slot = start + u64(trailing_zeros(flags))
        if space.ring[slot & RING_MASK] < key:
            space.taken[(start & RING_MASK) >> u64(6)] = flags & (flags - ONE)
            tally.in_ring -= ONE
            tally.floor = slot
            return space.ring[slot & RING_MASK]
    if key != NO_KEY:
        tally.in_heap -= ONE
        heap_drop_top(space.heap, tally.in_heap)
        tally.floor = max(tally.floor, _slot(key, space.vertex_mask, arcs.slots_per_cost))
    return key


@inlined
def _close(space: Workspace, vertex: Any) -> bool:
    """Take a popped vertex off the open list. False if its entry was outdated."""
    status = space.status[vertex]
    space.status[vertex] = status & TARGET
    return bool(status & OPEN)


@inlined
def _relax(arcs: Arcs, priority: Priority, space: Workspace, vertex: Any) -> bool:
    """Follow the arcs that leave a vertex. False if the workspace has no room for that."""
    arc, end, cost = u64(arcs.first[vertex]), u64(arcs.first[vertex + ONE]), space.cost[vertex]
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
            head, new_cost = arcs.head[taken], cost + arcs.weight[taken]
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
    for entry in range(tally.in_heap):
        space.heap[entry] = NO_KEY
    for word in range(len(space.taken)):
        space.taken[word] = 0
    tally.in_heap = tally.in_ring = tally.floor = tally.queued = tally.expanded = ZERO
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
        key = _pop(arcs, space)
        if key == NO_KEY or _priority_in(key, space.vertex_mask) >= enough:
            break
        vertex = key & space.vertex_mask
        if not _close(space, vertex):
            continue
        cost = space.cost[vertex]
        # Keys are rounded, so near ties are settled by the true priority.
        if enough < np.inf and _evaluate(priority, vertex, cost) >= enough:
            continue
        space.expanded[tally.expanded] = vertex
        tally.expanded += ONE
        if space.status[vertex] & TARGET:
            for target in range(len(targets.vertex)):
                if targets.vertex[target] == vertex and cost + targets.cost[target] < limit:
                    last, limit = np.int64(vertex), cost + targets.cost[target]  # type: ignore[assignment]
                    enough = priority.cost_factor * limit + priority.overshoot
            if _evaluate(priority, vertex, cost) >= enough:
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
        key = _pop(arcs[1], spaces[1]) if back else _pop(arcs[0], spaces[0])
        vertex, radius = key & spaces[0].vertex_mask, _priority_in(key, spaces[0].vertex_mask)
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


@lean_kernel
def fill_estimates(priority: Priority, vertices: Ints, out: Floats) -> None:
    for item in range(len(vertices)):
        out[item] = priority.estimate_factor * _estimate(priority, vertices[item])
