"""From many points to many: WIDTH sources climb the tree together, then descend to all targets.

A sweep can carry a *load* beside the cost, such as the length of the fastest path. A row of
scratch is then the costs followed by the loads.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from routing.index.customization import Side
from routing.index.hierarchy import EliminationTree
from routing.index.lanes import WIDTH, filled, load, plus, store, where_less
from routing.index.queries import insert_sorted
from routing.index.target_selection import Selection
from routing.search.terminals import Terminals
from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, kernel
from routing.support.prefetch import prefetch

_ROW = 2 * WIDTH
_EXITS_AHEAD = 6  # Targets lie scattered over the result, so their cells are fetched early.
_PER_CACHE_LINE = 8


class LinkAmounts(NamedTuple):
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
def _aligned(size: int) -> Floats:
    """Uninitialised numbers that start on a cache line, so that no vector straddles two."""
    numbers = np.empty(size + _PER_CACHE_LINE)
    start = -(np.int64(numbers.ctypes.data) // numbers.itemsize) % _PER_CACHE_LINE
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
    tree: EliminationTree,
    up: Side,
    sources: Terminals,
    lanes: tuple[int, int],
    rows: Floats,
    loads: Any,
) -> tuple[Ints, Floats]:
    """The ranks that the sources come to, rising, and a row for each."""
    start, stop = sources.first[lanes[0]], sources.first[lanes[1]]
    keys, lane_of = np.empty(stop - start + 1, np.int64), np.empty(stop - start, np.int64)
    for point in range(lanes[0], lanes[1]):
        for row in range(sources.first[point], sources.first[point + 1]):
            rank = np.int64(tree.rank[sources.vertex[row]])
            lane_of[row - start] = point - lanes[0]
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
                    best = _better(_read(rows, at, loaded), here, up.weight[link], added)
                    _write(rows, at, best, loaded)
                    touched[up.upper_depth[link]] = True
            rank = np.int64(tree.parent[rank])
    return ranks[:size], found


@kernel
def sweep(
    tree: EliminationTree,
    up: Side,
    plan: Selection,
    sources: Terminals,
    columns: tuple[int, int],
    loads: LinkAmounts | None,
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
                soon = plan.exit_point[min(way_out + _EXITS_AHEAD, len(plan.exit_point) - 1)]
                _fetch(out, (max(soon, ~soon), column - columns[0]), lanes)
                if loaded:
                    _fetch(out_loads, (max(soon, ~soon), column - columns[0]), lanes)
                point = plan.exit_point[way_out]
                cell = (max(point, ~point), column - columns[0])
                known = unreached
                if point >= 0:
                    carried = _get(out_loads, cell, lanes, spare) if loaded else known[1]
                    known = (_get(out, cell, lanes, spare), carried)
                added = 0.0 if loads is None else loads.targets[plan.exit_row[way_out]]
                best = _better(known, here, plan.exit_cost[way_out], added)
                _put(out, cell, lanes, spare, best[0])
                if loaded:
                    _put(out_loads, cell, lanes, spare, best[1])


@inlined
def _fetch(sheet: Sheet, cell: tuple[int, int], lanes: int) -> None:
    for lane in range(0, lanes + 1, _PER_CACHE_LINE):
        prefetch(sheet.cells, cell[0] * sheet.stride + cell[1] + lane)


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
