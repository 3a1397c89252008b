"""Places as a graph sees them, and the paths between pairs of them."""

from typing import NamedTuple

import numpy as np

from routing.support.arrays import Floats, Ints


class Terminals(NamedTuple):
    """Several places, each as a few (vertex, cost) rows: those from first[p] to first[p + 1].

    A row that costs inf is no way on or off the graph.
    """

    first: Ints
    vertex: Ints
    cost: Floats

    @classmethod
    def at(cls, vertices: Ints) -> "Terminals":
        return cls(np.arange(len(vertices) + 1), vertices, np.zeros(len(vertices)))

    @property
    def size(self) -> int:
        return len(self.first) - 1

    def rows_of(self, which: slice) -> slice:
        return slice(self.first[which.start], self.first[which.stop])

    def part(self, which: slice) -> "Terminals":
        rows = self.rows_of(which)
        first = self.first[which.start : which.stop + 1] - rows.start
        return Terminals(first, self.vertex[rows], self.cost[rows])


class Paths(NamedTuple):
    """A path for each pair of places."""

    cost: Floats
    rows: Ints  # [pair, (source, target)]: the terminals used, or -1 where there is no path.
    first: Ints
    arcs: Ints  # Of all pairs, end to end.
