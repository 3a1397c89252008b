"""The turns that are banned, and what the others cost."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from routing.support.arrays import Array, Bools, Ints, offsets


class Restriction(NamedTuple):
    """Nobody may drive this run of edges or, if it `is_only`, begin it and then leave it."""

    edges: tuple[int, ...]
    is_only: bool
    timing: str = ""  # If the clock matters: its relation's value and tags, as JSON.
    in_force: bool = True


class Restrictions(NamedTuple):
    """Many, as arrays."""

    first: Ints
    edges: Ints
    is_only: Bools
    timing: Array
    in_force: Bools

    @classmethod
    def of(cls, some: Sequence[Restriction]) -> "Restrictions":
        return cls(
            offsets(np.array([len(one.edges) for one in some], np.int64)),
            np.array([edge for one in some for edge in one.edges], np.int32),
            np.array([one.is_only for one in some], bool),
            np.array([one.timing for one in some], object),
            np.array([one.in_force for one in some], bool),
        )

    def each(self) -> Iterator[Restriction]:
        edges = self.edges.tolist()
        runs = (tuple(edges[start:end]) for start, end in pairwise(self.first.tolist()))
        return map(Restriction, runs, *(column.tolist() for column in self[2:]))


class TurnRules(NamedTuple):
    """What turning costs, in seconds, and where it is restricted."""

    near_side: float
    across_traffic: float
    u_turn: float
    left_hand_traffic: bool
    by_angle_alone: bool  # As in format 1, which knew nothing of hairpins and roundabouts.
    restrictions: Restrictions
