"""Turns the meeting of two climbs into the arcs of a path."""

from typing import Any, TypeAlias

import numpy as np

from routing.index.customization import UP, Side, arcs_in
from routing.index.hierarchy import EliminationTree
from routing.index.queries import NOWHERE, SearchGraphs, meet, new_scratch
from routing.search.terminals import Terminals
from routing.support.arrays import Floats, Ints
from routing.support.compiled import kernel, lean_kernel, u64
from routing.support.prefetch import prefetch

# A `SearchGraphs` and the table of shortcuts, as plain tuples. Numba takes a microsecond longer to
# recognise each named tuple in a call, and a whole path takes only a few.
Unpacker: TypeAlias = tuple[Any, ...]


def as_unpacker(graphs: SearchGraphs, shortcuts: Ints) -> Unpacker:
    return (*map(tuple, graphs), shortcuts)


@lean_kernel
def _retrace(
    tree: EliminationTree,
    side: Side,
    ends: Terminals,
    pair: int,
    visited: Ints,
    visit_cost: Floats,
    visit: int,
    pieces: Ints,
    size: int,
) -> tuple[int, int]:
    """Append the pieces from a visit back to its terminal. Gives that row, and the new size.

    Finding each step again is quicker than noting every improvement on the way up.
    """
    while True:
        rank, cost = visited[visit], visit_cost[visit]
        for row in range(ends.first[pair], ends.first[pair + 1]):
            if ends.cost[row] == cost and tree.rank[ends.vertex[row]] == rank:
                return row, size
        found = False
        while not found:
            visit -= 1
            if visit_cost[visit] <= cost:
                lowest = side.first[visited[visit]]
                link = np.int64(side.first[visited[visit] + 1]) - 1
                while link >= lowest and side.upper_depth[link] > tree.depth[rank]:
                    link -= 1
                if link >= lowest and side.upper_depth[link] == tree.depth[rank]:
                    found = visit_cost[visit] + side.weight[link] == cost
                    pieces[size] = side.piece[link]
        size += 1


@kernel
def _pair_pieces(
    graphs: SearchGraphs, ends: tuple[Terminals, Terminals]
) -> tuple[Floats, Ints, Ints, Ints]:
    """Per pair: the cost, the rows of the two terminals used, and the offset of its pieces.

    Last come the pieces of all pairs, end to end.
    """
    tree, count = graphs.tree, len(ends[0].first) - 1
    scratch = new_scratch(tree, ends)
    cost = np.empty(count)
    rows = np.full((count, 2), NOWHERE)
    first = np.zeros(count + 1, np.int64)
    pieces = np.empty(2 * tree.height, np.int32)
    size = 0
    for pair in range(count):
        cost[pair], meeting, _ = meet(graphs, ends, pair, scratch)
        if size + 2 * tree.height > len(pieces):
            pieces = np.concatenate((pieces, pieces))
        for direction in range(0 if meeting == NOWHERE else 2):
            side = graphs.down if direction else graphs.up
            costs = scratch.visit_cost[direction]
            rows[pair, direction], size = _retrace(
                tree, side, ends[direction], pair, scratch.visited, costs, meeting, pieces, size
            )
            if direction == UP:  # That half was retraced against the way of travel.
                for step in range((size - first[pair]) // 2):
                    early, late = first[pair] + step, size - 1 - step
                    pieces[early], pieces[late] = pieces[late], pieces[early]
        first[pair + 1] = size
    return cost, rows, first, pieces[:size]


@kernel
def _unpack(shortcuts: Ints, first: Ints, pieces: Ints) -> tuple[Ints, Ints]:
    """The arcs that runs of pieces stand for, and the runs' new offsets.

    Knowing where each half goes, they can be taken breadth first, which overlaps the waits for
    memory.
    """
    arc_first = np.zeros(len(first), np.int64)
    size = 0
    longest = 0
    for run in range(len(first) - 1):
        for item in range(first[run], first[run + 1]):
            size += arcs_in(shortcuts, pieces[item])
        arc_first[run + 1] = size
        longest = max(longest, size - arc_first[run])
    arcs, waiting = np.empty(size, np.int64), np.empty((longest + 1, 2), np.int64)

    def put(piece: int, position: int, count: int) -> int:
        prefetch(shortcuts, max(piece, 0) * shortcuts.shape[1])
        # A shortcut's mark in `arcs` is overwritten later, and an arc in `waiting` is not counted.
        arcs[position] = ~piece
        waiting[count, 0] = piece
        waiting[count, 1] = position
        return count + (piece >= 0)

    for run in range(len(first) - 1):
        position, count, done = arc_first[run], 0, 0
        for item in range(first[run], first[run + 1]):
            count = put(pieces[item], position, count)
            position += arcs_in(shortcuts, pieces[item])
        while done < count:
            shortcut, position = waiting[done, 0], waiting[done, 1]
            count = put(shortcuts[shortcut, 0], position, count)
            count = put(shortcuts[shortcut, 1], position + shortcuts[shortcut, 2], count)
            done += 1
    return arc_first, arcs


@kernel
def graphs_of(unpacker: Unpacker) -> SearchGraphs:
    tree, up, down, _ = unpacker
    return SearchGraphs(EliminationTree(*tree), Side(*up), Side(*down))


@kernel
def _one_pair(source: int, target: int) -> tuple[Terminals, Terminals]:
    numbers, free = np.array((0, 1, source, target)), np.zeros(1)
    return Terminals(numbers[:2], numbers[2:3], free), Terminals(numbers[:2], numbers[3:], free)


@kernel
def pair_paths(unpacker: Unpacker, sources: Any, targets: Any) -> tuple[Floats, Ints, Ints, Ints]:
    """The columns of `Paths`, from those of two `Terminals`."""
    ends = Terminals(*sources), Terminals(*targets)
    cost, rows, first, pieces = _pair_pieces(graphs_of(unpacker), ends)
    first, arcs = _unpack(unpacker[3], first, pieces)
    return cost, rows, first, arcs


@kernel
def cost_between(unpacker: Unpacker, source: int, target: int) -> float:
    graphs, ends = graphs_of(unpacker), _one_pair(source, target)
    return meet(graphs, ends, 0, new_scratch(graphs.tree, ends))[0]


@kernel
def path_between(
    unpacker: Unpacker, head: Ints, weight: Floats, source: int, target: int
) -> tuple[float, Ints, Ints]:
    """The cost, arcs and vertices of one path, in one call: a call costs as much as a query."""
    cost, _, first, pieces = _pair_pieces(graphs_of(unpacker), _one_pair(source, target))
    arcs = _unpack(unpacker[3], first, pieces)[1]
    vertices = np.full(len(arcs) + 1, source)
    size = last_paid = 0
    for step in range(len(arcs)):
        arc = u64(arcs[step])
        arcs[size], vertices[size + 1] = arc, head[arc]
        size += 1
        if weight[arc] > 0:
            last_paid = size
            continue
        for earlier in range(last_paid, size):  # Shortcuts may go round a loop that costs nothing.
            if vertices[earlier] == head[arc]:
                size = earlier
                break
    return cost[0], arcs[:size], vertices[: size + (cost[0] < np.inf)]
