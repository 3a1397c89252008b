"""From one point to another: both climb the elimination tree, with no queue."""

from typing import Any, NamedTuple

import numpy as np

from routing.index.customization import DOWN, UP, Side
from routing.index.hierarchy import EliminationTree
from routing.search.terminals import Terminals
from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, kernel, lean_kernel, u64

NOWHERE = -1


class SearchGraphs(NamedTuple):
    tree: EliminationTree
    up: Side
    down: Side


class _Scratch(NamedTuple):
    cost: Floats  # [side, depth]. All inf between queries.
    starts: Ints  # The terminals in order of rank: rank, then row, then side, in one number.
    visited: Ints  # The ranks that the last query came to,
    visit_cost: Floats  # and [side, visit] their costs.


@kernel
def new_scratch(tree: EliminationTree, ends: tuple[Terminals, Terminals]) -> _Scratch:
    most = 0
    for pair in range(len(ends[0].first) - 1):
        rows = ends[0].first[pair + 1] - ends[0].first[pair]
        most = max(most, rows + ends[1].first[pair + 1] - ends[1].first[pair])
    room = min(most * tree.height, len(tree.parent))
    cost = np.full((2, tree.height), np.inf)
    starts = np.empty(most + 1, np.int64)
    return _Scratch(cost, starts, np.empty(room, np.uint32), np.empty((2, room)))


@inlined
def _sort_starts(
    tree: EliminationTree, ends: tuple[Terminals, Terminals], pair: int, starts: Ints
) -> int:
    count = 0
    for direction in range(2):
        first = ends[direction].first
        for row in range(first[pair], first[pair + 1]):
            if ends[direction].cost[row] == np.inf:
                continue
            rank = np.int64(tree.rank[ends[direction].vertex[row]])
            insert_sorted(starts, count, rank << 32 | (row - first[pair]) << 1 | direction)
            count += 1
    starts[count] = len(tree.parent) << 32
    return count


@inlined
def insert_sorted(keys: Ints, count: int, key: Any) -> None:
    while count and keys[count - 1] > key:
        keys[count] = keys[count - 1]
        count -= 1
    keys[count] = key


@inlined
def _follow(side: Side, known: Floats, direction: int, rank: Any, cost: float) -> None:
    for link in range(u64(side.first[rank]), u64(side.first[rank + u64(1)])):
        upper = side.upper_depth[link]
        through = cost + side.weight[link]
        known[direction, upper] = min(known[direction, upper], through)


@lean_kernel
def meet(
    graphs: SearchGraphs, ends: tuple[Terminals, Terminals], pair: int, scratch: _Scratch
) -> tuple[float, int, int]:
    """The least cost, the visit at which it is found, and the number of visits.

    All climbs go on together, lowest rank first. In postorder a climb that passes the next start
    is at an ancestor of it, and so that start's climb will take over.
    """
    tree, known, best, meeting, visits = graphs.tree, scratch.cost, np.inf, NOWHERE, 0
    for start in range(_sort_starts(tree, ends, pair, scratch.starts)):
        key = scratch.starts[start]
        end = u64(scratch.starts[start + 1] >> 32)
        rank, direction = u64(key >> 32), key & 1
        row = ends[direction].first[pair] + (key >> 1 & 0x7FFFFFFF)
        depth = tree.depth[rank]
        known[direction, depth] = min(known[direction, depth], ends[direction].cost[row])
        while rank < end:
            depth = tree.depth[rank]
            ahead, behind = known[UP, depth], known[DOWN, depth]
            known[UP, depth] = known[DOWN, depth] = np.inf
            scratch.visited[u64(visits)] = rank
            scratch.visit_cost[UP, u64(visits)] = ahead
            scratch.visit_cost[DOWN, u64(visits)] = behind
            if ahead + behind < best:
                best, meeting = ahead + behind, visits
            if ahead < best:
                _follow(graphs.up, known, UP, rank, ahead)
            if behind < best:
                _follow(graphs.down, known, DOWN, rank, behind)
            visits += 1
            rank = u64(tree.parent[rank])
    return best, meeting, visits


@kernel
def pair_costs(graphs: SearchGraphs, ends: tuple[Terminals, Terminals]) -> Floats:
    scratch = new_scratch(graphs.tree, ends)
    out = np.empty(len(ends[0].first) - 1)
    for pair in range(len(out)):
        out[pair] = meet(graphs, ends, pair, scratch)[0]
    return out


@kernel
def visits_of_one(graphs: SearchGraphs, ends: tuple[Terminals, Terminals]) -> tuple[Ints, Floats]:
    """The ranks that a query comes to, and [side, visit] their costs."""
    scratch = new_scratch(graphs.tree, ends)
    visits = meet(graphs, ends, 0, scratch)[2]
    return scratch.visited[:visits], scratch.visit_cost[:, :visits]
