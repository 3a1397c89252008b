"""The states of a traveller and the moves between them: a street graph before it has weights."""

from typing import NamedTuple

import numpy as np

from routing.streets.layout import Layout
from routing.support.arrays import Bools, Floats, Ints, offsets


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

    @property
    def first(self) -> Ints:
        """Each vertex's first move. They are in the order of their tails."""
        return offsets(np.bincount(self.tail, minlength=self.vertices))

    @property
    def spot(self) -> Ints:
        """Per vertex: the edge that led to it or, if that is not remembered, its junction."""
        if not self.remembers_direction:
            return self.junction
        edge = np.zeros(self.vertices, np.int32)
        edge[self.head], edge[self.after_start] = self.edge, np.arange(len(self.after_start))
        return edge


def plain_moves(layout: Layout, is_open: Bools) -> Moves:
    """A vertex per junction and a move per open edge."""
    junctions, edges = np.arange(len(layout.junctions.lat), dtype=np.int32), layout.leaving.members
    edges = edges[is_open[edges]]
    return Moves(
        tail=layout.tail[edges],
        head=layout.head[edges],
        edge=edges,
        delay=np.zeros(len(edges)),
        junction=junctions,
        resumed=junctions,
        after_start=layout.head,
        standing=junctions,
    )
