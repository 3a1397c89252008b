"""The order in which vertices are contracted: the easy ones first, then by nested dissection."""

import numpy as np

from routing.support.arrays import Ints
from routing.support.compiled import kernel

# Each round peels off vertices with at most so many neighbours. That leaves METIS, which is most of
# the cost of an index, a small graph with the same good cuts. More would spoil them.
_ROUNDS = (2, 2, 3, 3, 3, 3)
_IMBALANCE = 400  # In thousandths. Rivers and railways make small cuts that are far from even.


def contraction_order(vertices: int, tail: Ints, head: Ints) -> Ints:
    """The vertices, from the first to be contracted to the last."""
    first, neighbours = adjacency(vertices, tail, head)
    left, order = np.arange(vertices), []
    for most in (0, *_ROUNDS):
        peeled, first, neighbours = _peel(first, neighbours, most)
        order.append(left[peeled])
        left = left[~peeled]
    if len(neighbours):
        import pymetis

        graph = pymetis.CSRAdjacency(first, neighbours)
        options = pymetis.Options(ufactor=_IMBALANCE, seed=0)
        left = left[np.asarray(pymetis.nested_dissection(adjacency=graph, options=options)[0])]
    return np.concatenate([*order, left])


@kernel
def adjacency(vertices: int, tail: Ints, head: Ints) -> tuple[Ints, Ints]:
    """Each vertex's neighbours in either direction, in sparse rows. Some may come twice."""
    first = np.zeros(vertices + 2, np.int64)
    for arc in range(len(tail)):
        first[tail[arc] + 2] += 1
        first[head[arc] + 2] += 1
    for vertex in range(vertices):
        first[vertex + 2] += first[vertex + 1]
    neighbours = np.empty(2 * len(tail), np.int32)
    for arc in range(len(tail)):
        for one, other in ((tail[arc], head[arc]), (head[arc], tail[arc])):
            neighbours[first[one + 1]] = other
            first[one + 1] += 1
    return first[:-1], neighbours


@kernel
def _peel(first: Ints, neighbours: Ints, most: int) -> tuple[Ints, Ints, Ints]:
    """Contract vertices with up to `most` neighbours, no two of them adjacent.

    Gives which those were, and the graph of the rest without loops or repeats.
    """
    count, room = len(first) - 1, len(neighbours)
    peeled, spared = np.zeros(count, np.bool_), np.zeros(count, np.bool_)
    number, kept = np.empty(count, np.int32), 0
    for vertex in range(count):
        degree = first[vertex + 1] - first[vertex]
        if degree <= most and not spared[vertex]:
            peeled[vertex] = True
            room += degree * degree
            for at in range(first[vertex], first[vertex + 1]):
                spared[neighbours[at]] = True
        number[vertex] = kept
        kept += not peeled[vertex]

    new_first = np.zeros(kept + 1, np.int64)
    new_neighbours = np.empty(room + 1, np.int32)
    listed_for, size = np.full(count, -1, np.int32), 0
    for vertex in range(count):
        if peeled[vertex]:
            continue
        listed_for[vertex] = vertex
        for at in range(first[vertex], first[vertex + 1]):
            through = neighbours[at]
            start, end = (first[through], first[through + 1]) if peeled[through] else (at, at + 1)
            for beyond in range(start, end):
                other = neighbours[beyond]
                new_neighbours[size] = number[other]
                size += listed_for[other] != vertex
                listed_for[other] = vertex
        new_first[number[vertex] + 1] = size
    return peeled, new_first, new_neighbours[:size]
