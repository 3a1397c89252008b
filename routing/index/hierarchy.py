"""Contraction: the elimination tree and the shortcuts, which depend on no weight."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from routing.index.cuts import MAX_HEIGHT
from routing.index.ordering import contraction_order
from routing.index.peeling import adjacency
from routing.support.arrays import Ints
from routing.support.compiled import kernel, u64
from routing.support.errors import BadInput

MAX_LINKS = 2**29


class EliminationTree(NamedTuple):
    """Vertices go by rank here. Ranks are in postorder, so a subtree is a run of them."""

    rank: Ints  # Of each vertex of the graph.
    parent: Ints  # The number of vertices, for a root.
    depth: Ints
    height: int

    @property
    def order(self) -> Ints:
        order = np.empty(len(self.rank), np.int32)
        order[self.rank] = np.arange(len(order))
        return order


class RisingArcs(NamedTuple):
    """The graph's arcs by the rank of their lower end, without loops."""

    first: Ints
    arc: Ints
    upper: Ints  # Twice the other end's depth, and 1 more if the arc comes down from there.


class Hierarchy(NamedTuple):
    """A *link* joins a vertex to a higher one, as an arc or a shortcut may in either direction."""

    tree: EliminationTree
    first: Ints
    upper_depth: Ints  # Per link, rising within each vertex's links.
    arcs: RisingArcs


def contract(vertices: int, tail: Ints, head: Ints, order: Ints | None = None) -> Hierarchy:
    tail, head = (np.require(ends, np.int32, "W") for ends in (tail, head))  # One type to compile.
    order = contraction_order(vertices, tail, head) if order is None else order
    rank, parent, depth = _elimination_tree(
        *adjacency(vertices, tail, head), order.astype(np.int32)
    )
    height = int(depth.max(initial=0)) + 1
    tree = EliminationTree(rank, parent, depth.astype(np.uint16), height)
    if height <= MAX_HEIGHT:
        arcs = RisingArcs(*_rising_arcs(tree, tail, head))
        links = _links(tree, arcs)
        if len(links[0]):
            return Hierarchy(tree, *links, arcs)
    raise BadInput(
        "the graph is too densely connected for an index, which needs small cuts as roads have; "
        "use find_path or dijkstra"
    )


@kernel
def _elimination_tree(first: Ints, neighbours: Ints, order: Ints) -> tuple[Ints, Ints, Ints]:
    """The parent of a vertex is its lowest higher neighbour at the time that it is contracted."""
    count = len(order)
    above = np.full(count + 1, count, np.int32)
    leap = np.full(count, -1, np.int32)  # Towards the root of each contracted vertex's subtree.
    size = np.ones(count + 1, np.int32)
    for vertex in order:
        leap[vertex] = vertex
        for at in range(first[vertex], first[vertex + 1]):
            below = neighbours[at]
            while leap[below] >= 0 and below != vertex:
                onward, leap[below] = leap[below], vertex
                if onward == below:
                    above[below] = vertex
                    size[vertex] += size[below]
                    break
                below = onward

    rank, parent = np.empty(count + 1, np.uint32), np.empty(count, np.uint32)
    depth, free_below = np.empty(count + 1, np.int32), np.empty(count + 1, np.int32)
    rank[count] = count
    depth[count] = -1
    free_below[count] = count
    for step in range(count):
        vertex = order[count - 1 - step]
        rank[vertex] = free_below[vertex] = free_below[above[vertex]] - 1
        free_below[above[vertex]] -= size[vertex]
        parent[rank[vertex]] = rank[above[vertex]]
        depth[rank[vertex]] = depth[rank[above[vertex]]] + 1
    return rank[:count], parent, depth[:count]


@kernel
def _links(tree: EliminationTree, arcs: RisingArcs) -> tuple[Ints, Ints]:
    """Each vertex links to its higher neighbours and its children's. Empty if too many."""
    count = len(tree.parent)
    linked = np.zeros((tree.height, tree.height // 64 + 1), np.uint64)  # A set of depths per depth.
    first_link = np.zeros(count + 1, np.uint32)
    upper_depth = np.empty(8 * count, np.uint16)
    size = 0
    for vertex in range(count):
        depth = np.int64(tree.depth[vertex])
        if size + depth > len(upper_depth):
            if size > MAX_LINKS:
                return first_link[:0], upper_depth[:0]
            larger = np.empty(2 * (size + depth), np.uint16)
            for link in range(size):
                larger[link] = upper_depth[link]
            upper_depth = larger
        for at in range(arcs.first[vertex], arcs.first[vertex + 1]):
            upper = arcs.upper[at] >> 1
            linked[depth, upper >> 6] |= u64(1) << u64(upper & 63)
        linked[depth, depth >> 6] &= ~(u64(1) << u64(depth & 63))
        for word in range(depth // 64 + 1):
            bits, linked[depth, word] = linked[depth, word], 0
            if depth:
                linked[depth - 1, word] |= bits
            while bits:
                upper_depth[size] = 64 * word + np.int64(trailing_zeros(bits))
                size += 1
                bits &= bits - u64(1)
        first_link[vertex + 1] = size
    return first_link, upper_depth[:size]


@kernel
def _rising_arcs(tree: EliminationTree, tail: Ints, head: Ints) -> tuple[Ints, Ints, Ints]:
    first = np.zeros(len(tree.rank) + 2, np.uint32)
    for arc in range(len(tail)):
        first[min(tree.rank[tail[arc]], tree.rank[head[arc]]) + 2] += tail[arc] != head[arc]
    for rank in range(len(tree.rank)):
        first[rank + 2] += first[rank + 1]
    arcs, upper = np.empty(first[-1], np.int32), np.empty(first[-1], np.uint16)
    for arc in range(len(tail)):
        start, end = tree.rank[tail[arc]], tree.rank[head[arc]]
        if start != end:
            at = first[min(start, end) + 1]
            arcs[at], upper[at] = arc, 2 * tree.depth[max(start, end)] + (start > end)
            first[min(start, end) + 1] = at + 1
    return first[:-1], arcs, upper
