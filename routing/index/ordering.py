"""The order in which vertices are contracted: the easy ones first, then by nested dissection."""

import numpy as np

from routing.index.dissection import cut_depths
from routing.index.peeling import adjacency, distinct_edges, merge, peel
from routing.support.arrays import Ints
from routing.support.compiled import inlined, kernel

# Each round peels off vertices with at most so many neighbours. More would spoil the cuts.
_PEELING = (0, 2, 2, 3, 3, 3, 3)
_MERGING_ROUNDS = 7
_MOST_AT_A_JUNCTION = 500  # Ends of vertices. A graph with more is not one of turns.


def contraction_order(vertices: int, tail: Ints, head: Ints) -> Ints:
    """The vertices, from the first to be contracted to the last."""
    junction = _junctions(vertices, tail, head)
    if vertices and np.bincount(junction).max() <= _MOST_AT_A_JUNCTION:
        return _by_cutting_streets(junction)
    return _by_separators(*adjacency(vertices, tail, head))


def _by_separators(first: Ints, neighbours: Ints) -> Ints:
    left, order = np.arange(len(first) - 1), []
    for most in _PEELING:
        peeled, first, neighbours = peel(first, neighbours, most)
        order.append(left[peeled])
        left = left[~peeled]
    one = np.arange(len(left), dtype=np.int32).repeat(np.diff(first))
    edges = np.column_stack([one, neighbours, np.ones_like(one)])[one < neighbours]
    depth = cut_depths(len(left), edges, cuts_nodes=True)
    return np.concatenate([*order, left[np.argsort(~depth, kind="stable")]])


def _by_cutting_streets(junction: Ints) -> Ints:
    """Where vertices are streets and arcs turns, the far smaller graph of junctions is cut."""
    count, (start, end) = int(junction.max()) + 1, junction.reshape(-1, 2).T.copy()
    edges, row = distinct_edges(count, start, end, np.ones_like(start))
    left, order = np.arange(len(row)), []
    for _ in range(_MERGING_ROUNDS):
        number, edges, new_row = merge(count, edges)
        row, count = np.append(new_row, -1)[row], int(number.max()) + 1
        order.append(left[row < 0])
        left, row = left[row >= 0], row[row >= 0]
    depth = cut_depths(count, edges, cuts_nodes=False)[row]
    return np.concatenate([*order, left[np.argsort(~depth, kind="stable")]])


@kernel
def _junctions(vertices: int, tail: Ints, head: Ints) -> Ints:
    """A number for each vertex's start and end, as if it were a street and the arcs turns."""
    above = np.arange(2 * vertices).astype(np.int32)
    for arc in range(len(tail)):
        one, other = _root(above, 2 * tail[arc] + 1), _root(above, 2 * head[arc])
        above[max(one, other)] = min(one, other)
    count = 0
    for item in range(len(above)):
        is_root = above[item] == item
        above[item] = count if is_root else above[above[item]]
        count += is_root
    return above


@inlined
def _root(above: Ints, item: int) -> int:
    while above[item] != item:
        above[item] = above[above[item]]
        item = above[item]
    return item
