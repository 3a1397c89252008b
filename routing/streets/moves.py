"""The states of a traveller and the moves between them: a street graph before it has weights."""

from typing import NamedTuple

import numpy as np

from routing.streets.layout import Layout
from routing.support.arrays import Floats, Ints


class Moves(NamedTuple):
    """A move takes a turn and then travels one whole edge."""

    tail: Ints
    head: Ints
    edge: Ints
    delay: Floats
    junction: Ints  # Per vertex: where it is.
    resumed: Ints  # Per vertex: the state in which a trip goes on after a stop there.
    after_start: Ints  # Per edge: the vertex at its end, for a trip that began on it.
    standing: Ints  # Per junction: the vertex of a trip that begins there. Empty with turn rules.

    @property
    def vertices(self) -> int:
        return len(self.junction)

    @property
    def remembers_direction(self) -> bool:
        return len(self.standing) == 0

    def sorted(self) -> "Moves":
        """In the order of sparse rows."""
        order = np.argsort(self.tail * self.vertices + self.head, kind="stable")
        return self._replace(
            tail=self.tail[order],
            head=self.head[order],
            edge=self.edge[order],
            delay=self.delay[order],
        )


def plain_moves(layout: Layout) -> Moves:
    """A vertex per junction and a move per edge."""
    junctions, edges = np.arange(len(layout.junctions.lat)), np.arange(len(layout.tail))
    return Moves(
        tail=layout.tail,
        head=layout.head,
        edge=edges,
        delay=np.zeros(len(edges)),
        junction=junctions,
        resumed=junctions,
        after_start=layout.head,
        standing=junctions,
    )
