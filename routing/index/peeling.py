"""Takes the easy parts off a graph, which leaves a small one with the same good cuts."""

import numpy as np

from routing.support.arrays import Ints
from routing.support.compiled import kernel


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
def peel(first: Ints, neighbours: Ints, most: int) -> tuple[Ints, Ints, Ints]:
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


@kernel
def merge(count: int, edges: Ints) -> tuple[Ints, Ints, Ints]:
    """Join each node to a neighbour that has half its edges' weight or more, which no cut minds.

    `edges` has rows of two nodes and a weight. Gives each node's new number, the edges that are
    left without loops or repeats, and each old edge's row among them or -1.
    """
    total, heaviest = np.zeros(count, np.int32), np.full(count, -1, np.int32)
    for edge in range(len(edges)):
        for node in (edges[edge, 0], edges[edge, 1]):
            total[node] += edges[edge, 2]
            if heaviest[node] < 0 or edges[edge, 2] > edges[heaviest[node], 2]:
                heaviest[node] = edge
    into, is_taken = np.arange(count), np.zeros(count, np.bool_)
    for node in range(count):
        edge = heaviest[node]
        if edge >= 0 and 2 * edges[edge, 2] >= total[node] and not is_taken[node]:
            other = edges[edge, 0] + edges[edge, 1] - node
            if into[other] == other:
                into[node], is_taken[other] = other, True
    number = (np.cumsum(into == np.arange(count)) - 1)[into].astype(np.int32)
    left, row = distinct_edges(count, number[edges[:, 0]], number[edges[:, 1]], edges[:, 2].copy())
    return number, left, row


@kernel
def distinct_edges(count: int, one: Ints, other: Ints, weight: Ints) -> tuple[Ints, Ints]:
    """Rows of two nodes and the weight between them, and each given edge's row or -1 for a loop."""
    latest, before = np.full(count, -1, np.int32), np.empty(len(one), np.int32)
    edges, row, size = np.empty((len(one), 3), np.int32), np.full(len(one), -1, np.int32), 0
    for edge in range(len(one)):
        low, high = min(one[edge], other[edge]), max(one[edge], other[edge])
        if low == high:
            continue
        at = latest[low]
        while at >= 0 and edges[at, 1] != high:
            at = before[at]
        if at < 0:
            edges[size, 0], edges[size, 1], edges[size, 2] = low, high, 0
            before[size], latest[low] = latest[low], size
            at, size = size, size + 1
        edges[at, 2] += weight[edge]
        row[edge] = at
    return edges[:size], row
