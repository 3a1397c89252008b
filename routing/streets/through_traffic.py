"""Keeps through traffic off destination-only and private streets, by state and not by penalty."""

import numpy as np

from routing.search.components import free_graph, islands, linked_to, strong_parts
from routing.search.graph import Graph
from routing.streets.layout import Layout
from routing.streets.moves import Moves
from routing.support.arrays import Bools, Floats, Ints, group_maxima

# A trip is leaving the area where it began, passing through public streets, or has entered an
# area for good.
THROUGH, LEAVING, ENTERED = range(3)

# Public streets that are this long together are a network of their own, not somebody's estate.
_PUBLIC_NETWORK_METRES = 100_000.0


def without_through_traffic(moves: Moves, layout: Layout) -> Moves:
    """Split each vertex by the stage of the trip, where stages differ."""
    if not layout.edges.destination_only.any():
        return moves
    local = _local_edges(moves, layout)
    on_local = local[moves.edge]

    # State 3 * vertex + stage. Only those in which a trip can be are kept.
    after_start = 3 * moves.after_start + np.where(local, LEAVING, THROUGH)
    beside_local = np.zeros(len(layout.junctions.lat), bool)
    beside_local[layout.tail[local]] = True
    standing = 3 * moves.standing + np.where(beside_local, LEAVING, THROUGH)[: len(moves.standing)]
    exists = np.zeros(3 * moves.vertices, bool)
    exists[3 * moves.head[~on_local] + THROUGH] = True
    exists[3 * moves.head[on_local] + LEAVING] = exists[3 * moves.head[on_local] + ENTERED] = True
    exists[after_start] = exists[standing] = True
    number = np.cumsum(exists) - 1
    states = np.flatnonzero(exists)

    possible = exists.reshape(-1, 3)[moves.tail]
    possible[~on_local, ENTERED] = False
    move, stage = np.nonzero(possible)
    next_stage = np.where(on_local[move], np.where(stage == LEAVING, LEAVING, ENTERED), THROUGH)
    return Moves(
        tail=number[3 * moves.tail[move] + stage],
        head=number[3 * moves.head[move] + next_stage],
        edge=moves.edge[move],
        delay=moves.delay[move],
        junction=moves.junction[states // 3],
        resumed=number[np.where(states % 3 == ENTERED, states - ENTERED + LEAVING, states)],
        after_start=number[after_start],
        standing=number[standing],
    )


def _local_edges(moves: Moves, layout: Layout) -> Bools:
    """The restricted edges, and the public streets that cannot be entered or left without them."""
    restricted = layout.edges.destination_only
    public = ~restricted[moves.edge]
    everything = free_graph(moves.vertices, moves.tail, moves.head)
    open_to_all = free_graph(moves.vertices, moves.tail[public], moves.head[public])
    core = _public_core(open_to_all, layout.edges.length[moves.edge[public]], islands(everything))

    street, streets = layout.edges.street, len(layout.streets.start)

    def has_way_in(reached: Bools) -> Bools:
        return np.bincount(street[moves.edge[reached[moves.tail]]], minlength=streets) > 0

    def has_way_out(reaching: Bools) -> Bools:
        return np.bincount(street[reaching[moves.after_start]], minlength=streets) > 0

    reached, reaching = linked_to(everything, core)
    reached_openly, reaching_openly = linked_to(open_to_all, core)
    needs_way_in = has_way_in(reached) & ~has_way_in(reached_openly)
    needs_way_out = has_way_out(reaching) & ~has_way_out(reaching_openly)
    return np.asarray(restricted | (needs_way_in | needs_way_out)[street])


def _public_core(open_to_all: Graph, metres: Floats, island: Ints) -> Bools:
    """The vertices of each island's largest public part, and of any other that is large."""
    part, size = strong_parts(open_to_all, metres)
    largest = (size > 0) & (size == group_maxima(size, island))
    wins_a_tie = part == group_maxima(part * largest, island)
    return np.asarray((largest & wins_a_tie) | (size >= _PUBLIC_NETWORK_METRES))
