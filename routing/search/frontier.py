"""The frontier of a search, and the memory that it works in."""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from routing.support.arrays import Array, Floats, Ints
from routing.support.compiled import inlined, u64

ZERO, ONE = u64(0), u64(1)
NO_KEY = NO_VERTEX = u64(2**64 - 1)

RING_SLOTS = 2**15
RING_MASK = u64(RING_SLOTS - 1)
RING_REACH = u64(RING_SLOTS - 64)  # Less one word of flags, so that a word never holds two laps.

TALLY = np.dtype([(name, "u8") for name in ("in_heap", "in_ring", "floor", "queued", "expanded")])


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
def priority_in(key: Any, vertex_mask: Any) -> Any:
    """The priority that a key holds: the true one, rounded down."""
    return u64(key & ~vertex_mask).view(np.float64)


@inlined
def _slot(key: Any, vertex_mask: Any, slots_per_cost: float) -> Any:
    return u64(np.int64(min(priority_in(key, vertex_mask) * slots_per_cost, 2.0**62)))


@inlined
def push(space: Workspace, slots_per_cost: float, vertex: Any, priority: float) -> None:
    tally = space.tally[0]
    bits = np.float64(priority).view(np.uint64)
    key = bits & ~space.vertex_mask | u64(vertex)
    slot = _slot(key, space.vertex_mask, slots_per_cost)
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
def pop(space: Workspace, slots_per_cost: float) -> Any:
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
        tally.floor = max(tally.floor, _slot(key, space.vertex_mask, slots_per_cost))
    return key


@inlined
def clear(space: Workspace) -> None:
    tally = space.tally[0]
    for entry in range(tally.in_heap):
        space.heap[entry] = NO_KEY
    for word in range(len(space.taken)):
        space.taken[word] = 0
    tally.in_heap = tally.in_ring = tally.floor = tally.queued = tally.expanded = ZERO
