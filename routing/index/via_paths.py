"""Alternative paths, each the best one through some vertex of the separators.

Any path between two places crosses the separators above them in the elimination tree. Those above
a few vertices of the best path are tried too, for alternatives that differ only in part.
See "Separator-Based Alternative Paths in Customizable Contraction Hierarchies" (ATMOS 2025).
"""

from typing import Any, NamedTuple

import numpy as np

from routing.index.customization import DOWN, UP
from routing.index.queries import SearchGraphs, meet, new_scratch, pair_costs
from routing.index.unpacking import Unpacker, graphs_of, pair_paths
from routing.search.terminals import Terminals
from routing.support.arrays import Bools, Floats, Ints
from routing.support.compiled import kernel, lean_kernel

MOST_STRETCH, MOST_SHARED = 1.25, 0.8
_PREFERRED_SHARED = 0.6
# Every part of a path must be a best one, up to this share of what sets it apart, or of the whole.
_OPTIMAL_OF_DETOUR, _OPTIMAL_OF_WHOLE = 0.25, 0.1
_ANCHORS, _MOST_TRIED = 4, 150
_UNNOTICED = 0.01  # A short cut that saves no more than this share of that part is none.
_SMALL_GRAPH = 5000
_NEVER = 1e300


class ArcTables(NamedTuple):
    first: Ints  # Of each vertex's arcs.
    head: Ints
    road: Ints  # Arcs that share it overlap.
    delay: Floats  # Its weight is this and its road's cost.
    place: Ints  # Per vertex. Those that share it are one spot.
    road_cost: Floats
    road_length: Floats
    places: int


class _Path(NamedTuple):
    source: int  # Rows of the terminals.
    target: int
    arcs: Ints
    via: int  # How many arcs come before the via vertex.
    cost: float


@kernel
def alternative_paths(
    unpacker: Unpacker,
    order: Ints,
    arc_tables: Any,
    per_delay: float,
    given: Any,
    end_length: float,
    count: int,
) -> tuple[Floats, Ints, Ints, Ints]:
    """The columns of `Paths` for up to `count`, the best first. `end_length` is shared by all."""
    graphs = graphs_of(unpacker)
    tables, ends = ArcTables(*arc_tables), (Terminals(*given[0]), Terminals(*given[1]))
    cost, rows, _, arcs = pair_paths(unpacker, given[0], given[1])
    best = _Path(rows[0, 0], rows[0, 1], arcs, 0, cost[0])
    chosen, spare = [best], [best][:0]
    is_taken = np.zeros(len(tables.road_cost), np.bool_)
    is_tried = np.zeros(len(tables.place), np.bool_)
    is_passed = np.zeros(tables.places, np.bool_)
    is_taken[tables.road[arcs]] = True
    _note(tables, arcs, is_tried, is_passed)
    loops = _revisits(tables, ends, best)
    for is_thorough in (False, True):
        has_spares_enough = is_thorough and len(chosen) + len(spare) > count
        if len(chosen) >= count or best.cost == np.inf or has_spares_enough:
            break
        anchors, tried = _anchors(graphs, tables, order, ends, best, is_thorough), 0
        for vertex in _cheap_vias(graphs, ends, order, anchors, best.cost):
            if len(chosen) >= count or tried >= _MOST_TRIED * (count - 1):
                break
            # Coming to a spot of a tried path in another state is nearly always a petty detour.
            if is_tried[vertex] or (is_passed[tables.place[vertex]] and not is_thorough):
                continue
            path, tried = _through(unpacker, given, vertex), tried + 1
            _note(tables, path.arcs, is_tried, is_passed)
            shared = _shared(tables, is_taken, end_length, path)
            reach = max(_OPTIMAL_OF_DETOUR * (1 - shared), _OPTIMAL_OF_WHOLE)
            is_fit = shared < MOST_SHARED and _is_direct(
                graphs, tables, per_delay, ends, path, reach
            )
            if not is_fit or _revisits(tables, ends, path) > loops:
                continue
            if shared < _PREFERRED_SHARED:
                chosen.append(path)
                is_taken[tables.road[path.arcs]] = True
            else:
                spare.append(path)
    for path in spare:
        if len(chosen) < count and _shared(tables, is_taken, end_length, path) < MOST_SHARED:
            chosen.append(path)
            is_taken[tables.road[path.arcs]] = True
    return _as_columns(chosen)


@kernel
def _anchors(
    graphs: SearchGraphs, tables: ArcTables, order: Ints, ends: Any, best: _Path, is_thorough: bool
) -> Ints:
    """A few vertices of the best path. A road beside it with no junction is in no separator, so to
    be thorough they are all that branch off it, or in a small graph all that there are.
    """
    on_path = tables.head[best.arcs].astype(np.int64)
    if not is_thorough:
        eighths = 2 * np.arange(_ANCHORS * (len(on_path) > 0)) + 1
        return np.asarray(on_path[eighths * len(on_path) // (2 * _ANCHORS)])
    if len(order) <= _SMALL_GRAPH:
        return order.astype(np.int64)
    ranks = [
        graphs.tree.rank[tables.head[arc]]
        for vertex in np.append(ends[0].vertex, on_path)
        for arc in range(tables.first[vertex], tables.first[vertex + 1])
    ]
    return np.asarray(order[np.unique(np.array(ranks))], np.int64)


@lean_kernel
def _note(tables: ArcTables, arcs: Ints, is_tried: Bools, is_passed: Bools) -> None:
    for arc in arcs:
        is_tried[tables.head[arc]] = is_passed[tables.place[tables.head[arc]]] = True


@kernel
def _one(vertex: Any) -> Any:
    return np.arange(2), np.full(1, vertex, np.int64), np.zeros(1)


@kernel
def _through(unpacker: Unpacker, given: Any, vertex: Any) -> _Path:
    there, starts, _, first = pair_paths(unpacker, given[0], _one(vertex))
    onward, stops, _, second = pair_paths(unpacker, _one(vertex), given[1])
    return _Path(
        starts[0, 0], stops[0, 1], np.concatenate((first, second)), len(first), there[0] + onward[0]
    )


@kernel
def _cheap_vias(graphs: SearchGraphs, ends: Any, order: Ints, anchors: Ints, least: float) -> Ints:
    """The ancestors of the ends and anchors that a cheap enough path passes, the best first."""
    vertices = np.concatenate((ends[0].vertex, anchors))
    costs = np.concatenate((ends[0].cost, np.full(len(anchors), _NEVER)))
    both = Terminals(np.array([0, len(vertices)]), vertices, costs), ends[1]
    scratch = new_scratch(graphs.tree, both)
    visits = meet(graphs, both, 0, scratch)[2]
    known, total = scratch.cost, np.empty(visits)
    for visit in range(visits - 1, -1, -1):  # Down from the root, as in PHAST.
        rank = scratch.visited[visit]
        for direction, side in ((UP, graphs.down), (DOWN, graphs.up)):
            cost = scratch.visit_cost[direction, visit]
            for link in range(side.first[rank], side.first[rank + 1]):
                cost = min(cost, known[direction, side.upper_depth[link]] + side.weight[link])
            known[direction, graphs.tree.depth[rank]] = cost
        total[visit] = known[UP, graphs.tree.depth[rank]] + known[DOWN, graphs.tree.depth[rank]]
    cheap = np.flatnonzero(total < MOST_STRETCH * least)
    return order[scratch.visited[cheap[np.argsort(total[cheap])]]]


@kernel
def _shared(tables: ArcTables, is_taken: Any, end_length: float, path: _Path) -> Any:
    """The share of its length or of its cost, whichever is more, that others have too."""
    own_cost = own_length = length = 0.0
    for road in tables.road[path.arcs]:
        length += tables.road_length[road]
        if not is_taken[road]:
            own_cost += tables.road_cost[road]
            own_length += tables.road_length[road]
    return max(1 - own_length / (length + end_length), (path.cost - own_cost) / path.cost)


@kernel
def _is_direct(
    graphs: SearchGraphs, tables: ArcTables, per_delay: float, ends: Any, path: _Path, share: float
) -> Any:
    """Whether no short cut passes the via vertex, within that share of the path on either side."""
    weights = tables.road_cost[tables.road[path.arcs]] + per_delay * tables.delay[path.arcs]
    passed = np.cumsum(np.append(ends[0].cost[path.source], weights))
    # A short cut comes to its last junction in another state, so the part runs one arc further.
    low = np.searchsorted(passed, passed[path.via] - share * path.cost)
    high = np.searchsorted(passed, passed[path.via] + share * path.cost)
    start = ends[0] if low < 1 else Terminals(*_one(tables.head[path.arcs[low - 1]]))
    stop = ends[1] if high >= len(passed) else Terminals(*_one(tables.head[path.arcs[high - 1]]))
    at_start = 0.0 if low < 1 else passed[low]
    at_stop = path.cost if high >= len(passed) else passed[high]
    return pair_costs(graphs, (start, stop))[0] >= (at_stop - at_start) * (1 - _UNNOTICED)


@kernel
def _revisits(tables: ArcTables, ends: Any, path: _Path) -> int:
    places = np.append(
        tables.place[ends[0].vertex[path.source]], tables.place[tables.head[path.arcs]]
    )
    places.sort()
    return int((places[1:] == places[:-1]).sum())


@kernel
def _as_columns(paths: list[_Path]) -> tuple[Floats, Ints, Ints, Ints]:
    first = np.cumsum(np.array([0] + [len(path.arcs) for path in paths]))
    rows, arcs = np.empty((len(paths), 2), np.int64), np.empty(first[-1], np.int64)
    for at, path in enumerate(paths):
        rows[at, 0], rows[at, 1] = path.source, path.target
        arcs[first[at] : first[at + 1]] = path.arcs
    return np.array([path.cost for path in paths]), rows, first, arcs
