"""The k nearest of many targets for every vertex, in one search from all the targets at once."""

from typing import Any

import numpy as np

from routing.arrays import Floats, Ints
from routing.compiled import inlined, kernel, lean_kernel, u64
from routing.search.ends import Terminals
from routing.search.frontier import NO_KEY, heap_drop_top, heap_push
from routing.search.graph import Graph
from routing.search.kernels import Arcs


def k_nearest(graph: Graph, sources: Terminals, targets: Terminals, k: int) -> tuple[Floats, Ints]:
    """[source, k]: the least costs, in no order, and the target of each. inf fills up."""
    mask = u64(2 ** (graph.vertices * k).bit_length() - 1)
    return _collect(sources, *_spread(graph.reverse.arcs, targets, k, mask))


@inlined
def _offer(cost: Floats, which: Ints, row: Any, target: Any, new_cost: float) -> int:
    """Keep the best k distinct targets in a row, in no order. Gives the column changed, or -1."""
    column = 0
    for other in range(cost.shape[1]):
        if which[row, other] == target:
            column = other
            break
        column = other if cost[row, other] > cost[row, column] else column
    if new_cost >= cost[row, column]:
        return -1
    cost[row, column], which[row, column] = new_cost, target
    return column


@kernel
def _spread(arcs: Arcs, targets: Terminals, k: int, mask: Any) -> tuple[Floats, Ints]:
    """Uniform-cost search on labels, of which a vertex holds k.

    A label that changes is queued again, so the keys' rounding cannot spoil the result.
    """
    vertices = len(arcs.first) - 1
    cost, which = np.full((vertices, k), np.inf), np.full((vertices, k), -1, np.int32)
    is_open = np.zeros(vertices * k, np.bool_)
    heap = np.full(len(targets.vertex) + 1024, NO_KEY)
    size = u64(0)
    for place in range(len(targets.first) - 1):
        for row in range(targets.first[place], targets.first[place + 1]):
            size = _reach(
                cost,
                which,
                is_open,
                heap,
                size,
                mask,
                targets.vertex[row],
                place,
                targets.cost[row],
            )
    while size:
        size = _drain(arcs, cost, which, is_open, heap, size, mask)
        heap = np.concatenate((heap, np.full(len(heap) if size else 0, NO_KEY)))
    return cost, which


@inlined
def _reach(
    cost: Floats,
    which: Ints,
    is_open: Ints,
    heap: Ints,
    size: Any,
    mask: Any,
    vertex: Any,
    target: Any,
    new_cost: float,
) -> Any:
    column = _offer(cost, which, vertex, target, new_cost)
    if column < 0:
        return size
    label = u64(vertex) * u64(cost.shape[1]) + u64(column)
    is_open[label] = True
    heap_push(heap, size, np.float64(new_cost).view(np.uint64) & ~mask | label)
    return size + u64(1)


@lean_kernel
def _drain(
    arcs: Arcs, cost: Floats, which: Ints, is_open: Ints, heap: Ints, size: Any, mask: Any
) -> Any:
    """Expand labels until none is left, or the heap needs more room."""
    k = u64(cost.shape[1])
    while size:
        label = heap[0] & mask
        vertex, column = label // k, label % k
        start, end = arcs.first[vertex], arcs.first[vertex + u64(1)]
        if size + u64(end - start) + u64(4) > u64(len(heap)):
            break
        size -= u64(1)
        heap_drop_top(heap, size)
        if is_open[label]:
            is_open[label] = False
            so_far = cost[vertex, column]
            target = which[vertex, column]
            for arc in range(start, end):
                size = _reach(
                    cost,
                    which,
                    is_open,
                    heap,
                    size,
                    mask,
                    arcs.head[arc],
                    target,
                    so_far + arcs.weight[arc],
                )
    return size


@kernel
def _collect(sources: Terminals, at_vertex: Floats, target: Ints) -> tuple[Floats, Ints]:
    shape = (len(sources.first) - 1, at_vertex.shape[1])
    cost, which = np.full(shape, np.inf), np.full(shape, -1)
    for place in range(shape[0]):
        for row in range(sources.first[place], sources.first[place + 1]):
            vertex = sources.vertex[row]
            for column in range(shape[1]):
                _offer(
                    cost,
                    which,
                    place,
                    target[vertex, column],
                    sources.cost[row] + at_vertex[vertex, column],
                )
    return cost, which


@kernel
def merge_nearest(
    cost: Floats, which: Ints, source: Ints, target: Ints, other_cost: Floats
) -> None:
    """Take in some more (source, target, cost) candidates, and put each row in order."""
    for item in range(len(source)):
        _offer(cost, which, source[item], target[item], other_cost[item])
    for row in range(len(cost)):
        for filled in range(1, cost.shape[1]):
            at = filled
            while at and (cost[row, at], which[row, at]) < (cost[row, at - 1], which[row, at - 1]):
                cost[row, at], cost[row, at - 1] = cost[row, at - 1], cost[row, at]
                which[row, at], which[row, at - 1] = which[row, at - 1], which[row, at]
                at -= 1
