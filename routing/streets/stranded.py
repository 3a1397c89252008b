"""Streets that are cut off from the network proper."""

import numpy as np

from routing.search.components import linked_to, strong_parts
from routing.streets.layout import Layout
from routing.streets.moves import Moves
from routing.support.arrays import Bools, Ints, group_maxima
from routing.support.compiled import kernel

# A part is a network in its own right with so many metres of edges, or this share of the largest.
# One that hangs on a larger part by one-way streets is a trap, unless it is a town by itself.
_ISLAND_METRES, _TOWN_METRES, _SHARE = 4000.0, 100_000.0, 0.5


def stranded_streets(layout: Layout, moves: Moves, island: Ints) -> Bools:
    """Streets that cannot be both reached from, and left for, any sizeable part of the network."""
    moves_along = np.bincount(moves.edge, minlength=len(layout.tail)).clip(1)
    metres = layout.street_metres[layout.edges.street] / moves_along
    _, size = strong_parts(moves.vertices, moves.tail, moves.head, metres.take(moves.edge))
    sizeable = size >= min(_ISLAND_METRES, _SHARE * size.max())
    foremost = size >= np.minimum(_TOWN_METRES, _SHARE * group_maxima(size, island[moves.junction]))
    core = sizeable & foremost & (size > 0)
    way_in, way_out = served_streets(layout, moves, *linked_to(core, moves.tail, moves.head))
    return np.asarray(~(way_in & way_out))


def served_streets(
    layout: Layout, moves: Moves, reached: Bools, reaching: Bools
) -> tuple[Bools, Bools]:
    """Which streets have a way in from the vertices `reached`, and out to those `reaching`."""
    street, served = layout.edges.street, np.zeros((2, len(layout.streets.start)), bool)
    _mark_served(moves.tail, moves.edge, moves.after_start, street, reached, reaching, served)
    return served[0], served[1]


@kernel
def _mark_served(
    tail: Ints,
    edge: Ints,
    after_start: Ints,
    street: Ints,
    reached: Bools,
    reaching: Bools,
    out: Bools,
) -> None:
    for move in range(len(tail)):
        out[0, street[edge[move]]] |= reached[tail[move]]
    for each in range(len(street)):
        out[1, street[each]] |= reaching[after_start[each]]
