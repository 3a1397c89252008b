"""Where paths start and stop."""

from typing import NamedTuple

import numpy as np

from routing.arrays import Floats, Ints


class Terminals(NamedTuple):
    """Several places, each as a few (vertex, cost) pairs: those from first[p] to first[p + 1]."""

    first: Ints
    vertex: Ints
    cost: Floats

    @classmethod
    def at(cls, vertices: Ints) -> "Terminals":
        return cls(np.arange(len(vertices) + 1), vertices, np.zeros(len(vertices)))

    @property
    def places(self) -> int:
        return len(self.first) - 1

    def rows_of(self, places: slice) -> slice:
        start, stop, _ = places.indices(self.places)
        return slice(self.first[start], self.first[stop])

    def part(self, places: slice) -> "Terminals":
        start, stop, _ = places.indices(self.places)
        rows = self.rows_of(places)
        return Terminals(
            self.first[start : stop + 1] - rows.start, self.vertex[rows], self.cost[rows]
        )
