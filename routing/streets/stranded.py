"""Streets that are cut off from the network proper."""

import numpy as np

from routing.search.components import free_graph, islands, linked_to, strong_parts
from routing.streets.layout import Layout
from routing.streets.moves import Moves
from routing.support.arrays import Bools, group_maxima

# A part is a network in its own right with so many metres of edges, or this share of the largest.
# One that hangs on a larger part by one-way streets is a trap, unless it is a town by itself.
_ISLAND_METRES, _TOWN_METRES, _SHARE = 4000.0, 100_000.0, 0.5


def stranded_streets(layout: Layout, moves: Moves) -> Bools:
    """Streets that cannot be both reached from, and left for, any sizeable part of the network."""
    graph = free_graph(moves.vertices, moves.tail, moves.head)
    metres = layout.edges.length / np.bincount(moves.edge, minlength=len(layout.tail)).clip(1)
    _, size = strong_parts(graph, metres[moves.edge])
    sizeable = size >= min(_ISLAND_METRES, _SHARE * size.max())
    foremost = size >= np.minimum(_TOWN_METRES, _SHARE * group_maxima(size, islands(graph)))
    core = sizeable & foremost & (size > 0)
    reached, reaching = linked_to(graph, core)
    street = layout.edges.street
    count = len(layout.streets.start)
    has_way_in = np.bincount(street[moves.edge[reached[moves.tail]]], minlength=count) > 0
    has_way_out = np.bincount(street[reaching[moves.after_start]], minlength=count) > 0
    return np.asarray(~(has_way_in & has_way_out))
