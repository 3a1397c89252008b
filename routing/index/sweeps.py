"""From many places to many: WIDTH sources climb the tree together, then descend to all targets.

A sweep can carry a *load* beside the cost, such as the length of the fastest path. A row of
scratch is then the costs followed by the loads.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from routing.arrays import Floats, Ints
from routing.compiled import inlined, kernel
from routing.index.customization import Side
from routing.index.hierarchy import Tree
from routing.index.lanes import WIDTH, filled, load, plus, store, where_less
from routing.index.queries import insert_sorted
from routing.search.ends import Terminals

_ROW = 2 * WIDTH


class Descent(NamedTuple):
    """The vertices from which a set of targets can be reached downwards, from the top down."""

    rank: Ints
    depth: Ints
    first_link: Ints
    upper_depth: Ints
    weight: Floats
    link: Ints  # Its number on the side that it came from.
    first_exit: Ints
    exit_row: Ints  # Of the targets' terminals.
    exit_place: Ints  # ~place at the first exit to each place, which finds nothing written yet.
    exit_cost: Floats


class Loads(NamedTuple):
    """What each link and terminal adds to the load."""

    up: Floats
    down: Floats
    sources: Floats
    targets: Floats


class Sheet(NamedTuple):
    """Some columns of a table. Row r starts at cells[r * stride]."""

    cells: Floats
    stride: int

    @classmethod
    def of(cls, columns: Floats) -> "Sheet":
        stride = columns.strides[0] // columns.itemsize
        size = max((len(columns) - 1) * stride + columns.shape[1], 0) if len(columns) else 0
        return cls(as_strided(columns, (size,), (columns.itemsize,)), stride)


@kernel
def plan_descent(tree: Tree, down: Side, targets: Terminals) -> Descent:
    count, rows = len(tree.parent), len(targets.vertex)
    exits = np.full(count, -1, np.int32)
    next_exit = np.empty(rows, np.int32)
    place_of = np.empty(rows, np.int32)
    on_a_path = np.zeros(count + 1, np.bool_)
    on_a_path[count] = True
    for place in range(len(targets.first) - 1):
        for row in range(targets.first[place], targets.first[place + 1]):
            if targets.cost[row] == np.inf:
                continue
            rank = tree.rank[targets.vertex[row]]
            place_of[row] = place
            next_exit[row] = exits[rank]
            exits[rank] = row
            while not on_a_path[rank]:
                on_a_path[rank], rank = True, tree.parent[rank]

    wanted = np.zeros(tree.height, np.bool_)
    ranks = np.empty(count, np.int32)
    size = links = 0
    for rank in range(count):
        if on_a_path[rank] and (exits[rank] >= 0 or wanted[tree.depth[rank]]):
            wanted[tree.depth[rank]], ranks[size] = False, rank
            size += 1
            for link in range(down.first[rank], down.first[rank + 1]):
                wanted[down.upper_depth[link]] = True
                links += 1

    plan = Descent(
        np.empty(size, np.int32),
        np.empty(size, np.uint16),
        np.zeros(size + 1, np.uint32),
        np.empty(links, np.uint16),
        np.empty(links),
        np.empty(links, np.uint32),
        np.zeros(size + 1, np.uint32),
        np.empty(rows, np.uint32),
        np.zeros(rows, np.int32),
        np.empty(rows),
    )
    written = np.zeros(len(targets.first), np.bool_)
    links = 0
    rows = 0
    for step in range(size):
        rank = ranks[size - 1 - step]
        for link in range(down.first[rank], down.first[rank + 1]):
            plan.upper_depth[links], plan.weight[links] = down.upper_depth[link], down.weight[link]
            plan.link[links] = link
            links += 1
        row = exits[rank]
        while row >= 0:
            place = place_of[row]
            plan.exit_row[rows] = row
            plan.exit_cost[rows] = targets.cost[row]
            plan.exit_place[rows] = place if written[place] else ~place
            written[place] = True
            rows, row = rows + 1, next_exit[row]
        plan.rank[step] = rank
        plan.depth[step] = tree.depth[rank]
        plan.first_link[step + 1], plan.first_exit[step + 1] = links, rows
    return plan


@kernel
def _aligned(size: int) -> Floats:
    """Uninitialised numbers that start on a cache line, so that no vector straddles two."""
    numbers = np.empty(size + 8)
    start = -(np.int64(numbers.ctypes.data) // 8) % 8
    return numbers[start : start + size]


@inlined
def _read(rows: Floats, at: int, loaded: bool) -> tuple[Any, Any]:
    return load(rows, at), load(rows, at + WIDTH) if loaded else filled(0.0)


@inlined
def _write(rows: Floats, at: int, value: tuple[Any, Any], loaded: bool) -> None:
    store(rows, at, value[0])
    if loaded:
        store(rows, at + WIDTH, value[1])


@inlined
def _better(known: tuple[Any, Any], start: tuple[Any, Any], cost: float, added: float) -> Any:
    """Lane by lane, what is known or else a step from `start`, whichever costs less."""
    through = plus(start[0], cost)
    return (
        where_less(through, known[0], through, known[0]),
        where_less(through, known[0], plus(start[1], added), known[1]),
    )


@kernel
def _climb(
    tree: Tree, up: Side, sources: Terminals, lanes: tuple[int, int], rows: Floats, loads: Any
) -> tuple[Ints, Floats]:
    """The ranks that the sources come to, rising, and a row for each."""
    start, stop = sources.first[lanes[0]], sources.first[lanes[1]]
    keys, lane_of = np.empty(stop - start + 1, np.int64), np.empty(stop - start, np.int64)
    for place in range(lanes[0], lanes[1]):
        for row in range(sources.first[place], sources.first[place + 1]):
            rank = np.int64(tree.rank[sources.vertex[row]])
            lane_of[row - start] = place - lanes[0]
            insert_sorted(keys, row - start, rank << 32 | row - start)
    keys[-1] = len(tree.parent) << 32

    size, loaded = 0, loads is not None
    for item in range(stop - start):
        rank = keys[item] >> 32
        while rank < keys[item + 1] >> 32:
            size, rank = size + 1, np.int64(tree.parent[rank])
    stride = _ROW if loaded else WIDTH
    ranks = np.empty(size, np.int64)
    found = _aligned(size * stride)
    unreached = (filled(np.inf), filled(np.inf))
    touched = np.zeros(tree.height, np.bool_)
    size = 0
    for depth in range(tree.height):
        _write(rows, depth * stride, unreached, loaded)
    for item in range(stop - start):
        rank, row = keys[item] >> 32, start + (keys[item] & 0xFFFFFFFF)
        cell = tree.depth[rank] * stride + lane_of[row - start]
        if sources.cost[row] < rows[cell]:
            rows[cell] = sources.cost[row]
            touched[tree.depth[rank]] = True
            if loads is not None:
                rows[cell + WIDTH] = loads.sources[row]
        while rank < keys[item + 1] >> 32:
            depth = tree.depth[rank]
            if touched[depth]:
                here = _read(rows, depth * stride, loaded)
                _write(rows, depth * stride, unreached, loaded)
                _write(found, size * stride, here, loaded)
                ranks[size] = rank
                touched[depth] = False
                size = size + 1
                for link in range(up.first[rank], up.first[rank + 1]):
                    at = up.upper_depth[link] * stride
                    added = 0.0 if loads is None else loads.up[link]
                    _write(
                        rows,
                        at,
                        _better(_read(rows, at, loaded), here, up.weight[link], added),
                        loaded,
                    )
                    touched[up.upper_depth[link]] = True
            rank = np.int64(tree.parent[rank])
    return ranks[:size], found


@kernel
def sweep(
    tree: Tree,
    up: Side,
    plan: Descent,
    sources: Terminals,
    columns: tuple[int, int],
    loads: Loads | None,
    out: Sheet,
    out_loads: Sheet,
) -> None:
    """Fill out[target, source] for these sources. Targets with no way in are left as they are."""
    loaded = loads is not None
    stride = _ROW if loaded else WIDTH
    rows = _aligned(tree.height * stride)
    unreached = (filled(np.inf), filled(np.inf))
    spare = np.empty(_ROW)
    for column in range(columns[0], columns[1], WIDTH):
        lanes = min(WIDTH, columns[1] - column)
        ranks, found = _climb(tree, up, sources, (column, column + lanes), rows, loads)
        climbed = len(ranks) - 1
        for step in range(len(plan.rank)):
            while climbed >= 0 and ranks[climbed] > plan.rank[step]:
                climbed -= 1
            here = unreached
            if climbed >= 0 and ranks[climbed] == plan.rank[step]:
                here = _read(found, climbed * stride, loaded)
            for link in range(plan.first_link[step], plan.first_link[step + 1]):
                above = _read(rows, plan.upper_depth[link] * stride, loaded)
                added = 0.0 if loads is None else loads.down[plan.link[link]]
                here = _better(here, above, plan.weight[link], added)
            _write(rows, plan.depth[step] * stride, here, loaded)

            for way_out in range(plan.first_exit[step], plan.first_exit[step + 1]):
                place = plan.exit_place[way_out]
                cell = (max(place, ~place), column - columns[0])
                known = unreached
                if place >= 0:
                    carried = _get(out_loads, cell, lanes, spare) if loaded else known[1]
                    known = (_get(out, cell, lanes, spare), carried)
                added = 0.0 if loads is None else loads.targets[plan.exit_row[way_out]]
                best = _better(known, here, plan.exit_cost[way_out], added)
                _put(out, cell, lanes, spare, best[0])
                if loaded:
                    _put(out_loads, cell, lanes, spare, best[1])


@inlined
def _get(sheet: Sheet, cell: tuple[int, int], lanes: int, spare: Floats) -> Any:
    """As `load`, where fewer than WIDTH numbers may be ours."""
    at = cell[0] * sheet.stride + cell[1]
    if lanes == WIDTH:
        return load(sheet.cells, at)
    for lane in range(lanes):
        spare[lane] = sheet.cells[at + lane]
    return load(spare, 0)


@inlined
def _put(sheet: Sheet, cell: tuple[int, int], lanes: int, spare: Floats, value: Any) -> None:
    at = cell[0] * sheet.stride + cell[1]
    if lanes == WIDTH:
        store(sheet.cells, at, value)
        return
    store(spare, 0, value)
    for lane in range(lanes):
        sheet.cells[at + lane] = spare[lane]
