"""Nested dissection: cut a graph in two, and then each part, until nothing is left to cut."""

from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from routing.index.cuts import small_cut
from routing.index.peeling import adjacency
from routing.support.arrays import Bools, Ints
from routing.support.compiled import kernel
from routing.support.parallel import in_blocks

_EDGES_PER_TASK = 15_000
_TOO_SMALL_TO_CUT = 4  # Nodes.


def cut_depths(count: int, edges: Ints, cuts_nodes: bool) -> Ints:
    """How many cuts came before that of each node, or else of each edge.

    `edges` has rows of two nodes and a weight. A *cell* is a connected part: its edges, with its
    nodes numbered from 0, and what those nodes or edges are in the whole graph.
    """
    items = np.arange(count if cuts_nodes else len(edges), dtype=np.int32)
    depth = np.full(len(items), 2**16 - 1, np.uint16)
    cells = [(count, edges, items, 0)] if len(edges) else []
    while cells:
        work = partial(_dissect_one, cells, cuts_nodes, depth)
        left = in_blocks(work, len(cells), 1, f"Ordering {len(cells):,} parts", None)
        cells = list(chain.from_iterable(left))
    return depth


def _dissect_one(cells: list[Any], cuts_nodes: bool, depth: Ints, one: slice) -> Any:
    return _dissect(cells[one.start], cuts_nodes, depth)


@kernel
def _dissect(cell: Any, cuts_nodes: bool, depth: Ints) -> Any:
    """Gives the cells that are left as tasks of their own."""
    waiting, large = [cell], [cell][:0]
    is_large = len(cell[1]) > _EDGES_PER_TASK
    while waiting:
        count, edges, items, level = waiting.pop()
        if count <= _TOO_SMALL_TO_CUT:
            depth[items] = level
            continue
        is_cut = np.zeros(len(items), np.bool_)
        if level:  # The whole graph first falls into its islands.
            is_cut = small_cut(count, edges, cuts_nodes)
        for item in range(len(items)):
            if is_cut[item]:
                depth[items[item]] = level
        for part in _parts(count, edges, items, is_cut, cuts_nodes, level + 1):
            if is_large and len(part[1]) > _EDGES_PER_TASK // 10:
                large.append(part)
            else:
                waiting.append(part)
    return large


@kernel
def _parts(
    count: int, edges: Ints, items: Ints, is_cut: Bools, cuts_nodes: bool, level: int
) -> Any:
    """The cells that a cut leaves. Their nodes are numbered breadth first, to suit the cache."""
    kept, size = np.empty((3, len(edges)), np.int32), 0
    for edge in range(len(edges)):
        one, other = edges[edge, 0], edges[edge, 1]
        kept[0, size], kept[1, size], kept[2, size] = one, other, edge
        size += not ((is_cut[one] or is_cut[other]) if cuts_nodes else is_cut[edge])
    first, neighbours = adjacency(count, kept[0, :size], kept[1, :size])
    part, number = np.full(count, -1, np.int32), np.empty(count, np.int32)
    queue, parts = np.empty(count, np.int32), [(count, edges, items, level)][:0]
    for start in range(count):
        if part[start] >= 0 or first[start] == first[start + 1]:
            continue
        queue[0], part[start], reached, done, ends = start, len(parts), 1, 0, 0
        while done < reached:
            node = queue[done]
            number[node], done, ends = done, done + 1, ends + first[node + 1] - first[node]
            for at in range(first[node], first[node + 1]):
                if part[neighbours[at]] < 0:
                    part[neighbours[at]], queue[reached] = len(parts), neighbours[at]
                    reached += 1
        own = items[queue[:reached]] if cuts_nodes else np.empty(ends // 2, np.int32)
        parts.append((reached, np.empty((ends // 2, 3), np.int32), own, level))
    filled = np.zeros(len(parts), np.int32)
    for at in range(size):
        which, edge = part[kept[0, at]], kept[2, at]
        _, rows, own, _ = parts[which]
        row = filled[which]
        rows[row, 0], rows[row, 1] = number[kept[0, at]], number[kept[1, at]]
        rows[row, 2], filled[which] = edges[edge, 2], row + 1
        if not cuts_nodes:
            own[row] = items[edge]
    return parts
