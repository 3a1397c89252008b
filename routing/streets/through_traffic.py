"""Keeps through traffic off destination-only and private streets, by state and not by penalty."""

from typing import Any

import numpy as np

from routing.search.components import linked_to, strong_parts
from routing.streets.layout import Layout
from routing.streets.moves import Moves
from routing.streets.stranded import served_streets
from routing.support.arrays import Bools, Ints, group_maxima
from routing.support.compiled import kernel

# A trip is leaving the area where it began, passing through public streets, or has entered an
# area for good.
THROUGH, LEAVING, ENTERED = range(3)

# Public streets that are this long together are a network of their own, not somebody's estate.
_PUBLIC_NETWORK_METRES = 100_000.0


def without_through_traffic(moves: Moves, layout: Layout, island: Ints, is_open: Bools) -> Moves:
    """Split each vertex by the stage of the trip, where stages differ. `island` is per junction."""
    if not layout.edges.destination_only.any():
        return moves
    local = _local_edges(moves, layout, island)
    beside_local = np.zeros(len(layout.junctions.lat), bool)
    beside_local[layout.tail[local & is_open]] = True
    starts = [
        (vertices, np.where(is_local, LEAVING, THROUGH)[: len(vertices)])
        for vertices, is_local in ((moves.after_start, local), (moves.standing, beside_local))
    ]
    # Only the states in which a trip can be are kept.
    occurs, on_local = np.zeros((moves.vertices, 3), bool), local[moves.edge]
    occurs[moves.head[on_local], LEAVING:] = occurs[moves.head[~on_local], THROUGH] = True
    occurs[starts[0]] = occurs[starts[1]] = True
    state = (np.cumsum(occurs, dtype=np.int32) - 1).reshape(-1, 3)
    vertex, stage = np.nonzero(occurs)
    resumed = state[vertex, np.minimum(stage, LEAVING)]
    tail, head, move = _in_stages(moves.first, moves.head, on_local, state, vertex, stage)
    per_state = (moves.junction[vertex], resumed, state[starts[0]], state[starts[1]])
    return Moves(tail, head, moves.edge[move], moves.delay[move], *per_state)


@kernel
def _in_stages(
    first: Ints, heads: Ints, on_local: Bools, state: Ints, vertices: Ints, stages: Ints
) -> Any:
    """The tail and head of each move between states, and which of the given moves it is."""
    room, size = (first[vertices + 1] - first[vertices]).sum(), 0
    arcs, moves = np.empty((2, room), np.int32), np.empty(room, np.int32)
    for tail, vertex in enumerate(vertices):
        for move in range(first[vertex], first[vertex + 1]):
            onward = LEAVING if stages[tail] == LEAVING else ENTERED
            head = state[heads[move], onward if on_local[move] else THROUGH]
            arcs[0, size], arcs[1, size], moves[size] = tail, head, move
            size += on_local[move] or stages[tail] != ENTERED
    return arcs[0, :size], arcs[1, :size], moves[:size]


def _local_edges(moves: Moves, layout: Layout, island: Ints) -> Bools:
    """The restricted edges, and the public streets that cannot be entered or left without them."""
    restricted = layout.edges.destination_only
    public = np.flatnonzero(~restricted[moves.edge])
    tail, head = moves.tail[public], moves.head[public]
    metres = layout.street_metres[layout.edges.street][moves.edge[public]]
    part, size = strong_parts(moves.vertices, tail, head, metres)
    # The core is each island's largest public part, and any other that is large.
    island = island[moves.junction]
    largest = (size > 0) & (size == group_maxima(size, island))
    core = (largest & (part == group_maxima(part * largest, island))) | (
        size >= _PUBLIC_NETWORK_METRES
    )
    way_in, way_out = served_streets(layout, moves, *linked_to(core, moves.tail, moves.head))
    open_way_in, open_way_out = served_streets(layout, moves, *linked_to(core, tail, head))
    needs_them = (way_in & ~open_way_in) | (way_out & ~open_way_out)
    return np.asarray(restricted | needs_them[layout.edges.street])
