"""The k nearest of many targets for every vertex, in one search from all the targets at once."""

from typing import Any, NamedTuple

import numpy as np

from routing.search.arcs import Arcs
from routing.search.frontier import NO_KEY, heap_drop_top, heap_push
from routing.search.graph import Graph
from routing.search.terminals import Terminals
from routing.support.arrays import Bools, Floats, Ints
from routing.support.compiled import inlined, kernel, lean_kernel, u64
from routing.support.prefetch import prefetch


class _Labels(NamedTuple):
    """A vertex's k best targets so far are its labels, numbered vertex * k + column."""

    cost: Floats
    target: Ints
    is_open: Bools
    mask: Any  # The bits of a key that hold a label's number.


def k_nearest(graph: Graph, sources: Terminals, targets: Terminals, k: int) -> tuple[Floats, Ints]:
    """[source, k]: the least costs, in no order, and the target of each. inf fills up."""
    count = graph.vertices * k
    labels = _Labels(
        cost=np.full((graph.vertices, k), np.inf),
        target=np.full((graph.vertices, k), -1, np.int32),
        is_open=np.zeros(count, bool),
        mask=u64(2 ** count.bit_length() - 1),
    )
    _spread(graph.reverse.arcs, targets, labels)
    return _collect(sources, labels.cost, labels.target)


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
def _spread(arcs: Arcs, targets: Terminals, labels: _Labels) -> None:
    """Uniform-cost search on labels.

    A label that changes is queued again, so the keys' rounding cannot spoil the result.
    """
    heap, size = np.full(len(targets.vertex) + 1024, NO_KEY), u64(0)
    for place in range(len(targets.first) - 1):
        for row in range(targets.first[place], targets.first[place + 1]):
            size = _reach(labels, heap, size, targets.vertex[row], place, targets.cost[row])
    while size:
        size = _drain(arcs, labels, heap, size)
        heap = np.concatenate((heap, np.full(len(heap) if size else 0, NO_KEY)))


@inlined
def _reach(labels: _Labels, heap: Ints, size: Any, vertex: Any, target: Any, cost: float) -> Any:
    column = _offer(labels.cost, labels.target, vertex, target, cost)
    if column < 0:
        return size
    label = u64(vertex) * u64(labels.cost.shape[1]) + u64(column)
    labels.is_open[label] = True
    heap_push(heap, size, np.float64(cost).view(np.uint64) & ~labels.mask | label)
    return size + u64(1)


@lean_kernel
def _drain(arcs: Arcs, labels: _Labels, heap: Ints, size: Any) -> Any:
    """Expand labels until none is left, or the heap needs more room."""
    k = u64(labels.cost.shape[1])
    while size:
        label = heap[0] & labels.mask
        vertex, column = label // k, label % k
        start, end = arcs.first[vertex], arcs.first[vertex + u64(1)]
        if size + u64(end - start) + u64(4) > u64(len(heap)):
            break
        prefetch(arcs.head, u64(start))
        prefetch(arcs.weight, u64(start))
        prefetch(labels.cost, label)
        prefetch(labels.target, label)
        size -= u64(1)
        heap_drop_top(heap, size)
        if labels.is_open[label]:
            labels.is_open[label] = False
            so_far, target = labels.cost[vertex, column], labels.target[vertex, column]
            for arc in range(start, end):
                size = _reach(labels, heap, size, arcs.head[arc], target, so_far + arcs.weight[arc])
    return size


@kernel
def _collect(sources: Terminals, at_vertex: Floats, target: Ints) -> tuple[Floats, Ints]:
    shape = (len(sources.first) - 1, at_vertex.shape[1])
    cost, which = np.full(shape, np.inf), np.full(shape, -1)
    for place in range(shape[0]):
        for row in range(sources.first[place], sources.first[place + 1]):
            vertex = sources.vertex[row]
            for column in range(shape[1]):
                through = sources.cost[row] + at_vertex[vertex, column]
                _offer(cost, which, place, target[vertex, column], through)
    return cost, which


@kernel
def offer_more(cost: Floats, which: Ints, source: Ints, target: Ints, other_cost: Floats) -> None:
    """Take in some more (source, target, cost) candidates."""
    for item in range(len(source)):
        _offer(cost, which, source[item], target[item], other_cost[item])


@kernel
def sort_nearest(cost: Floats, which: Ints) -> None:
    for row in range(len(cost)):
        for filled in range(1, cost.shape[1]):
            at = filled
            while at and (cost[row, at], which[row, at]) < (cost[row, at - 1], which[row, at - 1]):
                cost[row, at], cost[row, at - 1] = cost[row, at - 1], cost[row, at]
                which[row, at], which[row, at - 1] = which[row, at - 1], which[row, at]
                at -= 1
