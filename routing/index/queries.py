"""From one place to another: both climb the elimination tree, with no queue."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from routing.arrays import Floats, Ints
from routing.compiled import inlined, kernel, lean_kernel
from routing.index.customization import DOWN, UP, Side
from routing.index.hierarchy import Tree
from routing.search.ends import Terminals

u64: Any = np.uint64
NOWHERE = -1


class Climber(NamedTuple):
    tree: Tree
    up: Side
    down: Side


# A `Climber` and the table of shortcuts, as plain tuples. Numba takes a microsecond longer to
# recognise each named tuple in a call, and a whole path takes only a few.
Unpacker: TypeAlias = tuple[Any, ...]


def as_unpacker(climber: Climber, shortcuts: Ints) -> Unpacker:
    return (*map(tuple, climber), shortcuts)


class _Scratch(NamedTuple):
    cost: Floats  # [side, depth]. All inf between queries.
    starts: Ints  # The terminals in order of rank: rank, then row, then side, in one number.
    visited: Ints  # The ranks that the last query came to,
    visit_cost: Floats  # and [side, visit] their costs.


@kernel
def _new_scratch(tree: Tree, ends: tuple[Terminals, Terminals]) -> _Scratch:
    most = 0
    for pair in range(len(ends[0].first) - 1):
        rows = ends[0].first[pair + 1] - ends[0].first[pair]
        most = max(most, rows + ends[1].first[pair + 1] - ends[1].first[pair])
    room = min(most * tree.height, len(tree.parent))
    cost = np.full((2, tree.height), np.inf)
    starts = np.empty(most + 1, np.int64)
    return _Scratch(cost, starts, np.empty(room, np.uint32), np.empty((2, room)))


@inlined
def _sort_starts(tree: Tree, ends: tuple[Terminals, Terminals], pair: int, starts: Ints) -> int:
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
def _meet(
    climber: Climber, ends: tuple[Terminals, Terminals], pair: int, scratch: _Scratch
) -> tuple[float, int, int]:
    """The least cost, the visit at which it is found, and the number of visits.

    All climbs go on together, lowest rank first. In postorder a climb that passes the next start
    is at an ancestor of it, and so that start's climb will take over.
    """
    tree, known, best, meeting, visits = climber.tree, scratch.cost, np.inf, NOWHERE, 0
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
                _follow(climber.up, known, UP, rank, ahead)
            if behind < best:
                _follow(climber.down, known, DOWN, rank, behind)
            visits += 1
            rank = u64(tree.parent[rank])
    return best, meeting, visits


@lean_kernel
def _retrace(
    tree: Tree,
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
def pair_costs(climber: Climber, ends: tuple[Terminals, Terminals]) -> Floats:
    scratch = _new_scratch(climber.tree, ends)
    out = np.empty(len(ends[0].first) - 1)
    for pair in range(len(out)):
        out[pair] = _meet(climber, ends, pair, scratch)[0]
    return out


@kernel
def visits_of_one(climber: Climber, ends: tuple[Terminals, Terminals]) -> tuple[Ints, Floats]:
    """The ranks that a query comes to, and [side, visit] their costs."""
    scratch = _new_scratch(climber.tree, ends)
    visits = _meet(climber, ends, 0, scratch)[2]
    return scratch.visited[:visits], scratch.visit_cost[:, :visits]


@kernel
def _pair_pieces(
    climber: Climber, ends: tuple[Terminals, Terminals]
) -> tuple[Floats, Ints, Ints, Ints]:
    """Per pair: the cost, the rows of the two terminals used, and the offset of its pieces.

    Last come the pieces of all pairs, end to end.
    """
    tree, count = climber.tree, len(ends[0].first) - 1
    scratch = _new_scratch(tree, ends)
    cost = np.empty(count)
    rows = np.full((count, 2), NOWHERE)
    first = np.zeros(count + 1, np.int64)
    pieces = np.empty(2 * tree.height, np.int32)
    size = 0
    for pair in range(count):
        cost[pair], meeting, _ = _meet(climber, ends, pair, scratch)
        if size + 2 * tree.height > len(pieces):
            pieces = np.concatenate((pieces, pieces))
        for direction in range(2 * (meeting != NOWHERE)):
            side = climber.down if direction else climber.up
            costs = scratch.visit_cost[direction]
            rows[pair, direction], size = _retrace(
                tree, side, ends[direction], pair, scratch.visited, costs, meeting, pieces, size
            )
            for step in range((size - first[pair]) // 2 * (direction == UP)):
                early, late = first[pair] + step, size - 1 - step
                pieces[early], pieces[late] = pieces[late], pieces[early]
        first[pair + 1] = size
    return cost, rows, first, pieces[:size]


@kernel
def _unpack(shortcuts: Ints, first: Ints, pieces: Ints) -> tuple[Ints, Ints]:
    """The arcs that runs of pieces stand for, and the runs' new offsets.

    `shortcuts` has a row per slot: its two halves, then the arcs in the first and in both. Knowing
    where each half goes, they can be taken breadth first, which overlaps the waits for memory.
    """
    arc_first = np.zeros(len(first), np.int64)
    size = 0
    longest = 0
    for run in range(len(first) - 1):
        for item in range(first[run], first[run + 1]):
            size += shortcuts[pieces[item], 3] if pieces[item] >= 0 else 1
        arc_first[run + 1] = size
        longest = max(longest, size - arc_first[run])
    arcs, waiting = np.empty(size, np.int64), np.empty((longest + 1, 2), np.int64)

    def put(piece: int, place: int, count: int) -> int:
        # A shortcut's mark in `arcs` is overwritten later, and an arc in `waiting` is not counted.
        arcs[place] = ~piece
        waiting[count, 0] = piece
        waiting[count, 1] = place
        return count + (piece >= 0)

    for run in range(len(first) - 1):
        place, count, done = arc_first[run], 0, 0
        for item in range(first[run], first[run + 1]):
            count = put(pieces[item], place, count)
            place += shortcuts[pieces[item], 3] if pieces[item] >= 0 else 1
        while done < count:
            slot, place = waiting[done, 0], waiting[done, 1]
            count = put(shortcuts[slot, 0], place, count)
            count = put(shortcuts[slot, 1], place + shortcuts[slot, 2], count)
            done += 1
    return arc_first, arcs


@kernel
def pair_paths(unpacker: Unpacker, sources: Any, targets: Any) -> tuple[Floats, Ints, Ints, Ints]:
    """The columns of `Paths`, from those of two `Terminals`."""
    tree, up, down, shortcuts = unpacker
    climber = Climber(Tree(*tree), Side(*up), Side(*down))
    cost, rows, first, pieces = _pair_pieces(climber, (Terminals(*sources), Terminals(*targets)))
    first, arcs = _unpack(shortcuts, first, pieces)
    return cost, rows, first, arcs


@kernel
def path_between(
    unpacker: Unpacker, head: Ints, weight: Floats, source: int, target: int
) -> tuple[float, Ints, Ints]:
    """The cost, arcs and vertices of one path, in one call: a call costs as much as a query."""
    numbers, free = np.empty(4, np.int64), np.zeros(1)
    numbers[0], numbers[1], numbers[2], numbers[3] = 0, 1, source, target
    ends = (numbers[:2], numbers[2:3], free), (numbers[:2], numbers[3:], free)
    cost, _, _, arcs = pair_paths(unpacker, *ends)
    vertices = np.full(len(arcs) + 1, source)
    size = 0
    last_paid = 0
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
