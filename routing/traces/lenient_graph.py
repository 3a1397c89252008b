"""The streets as people really travel them: any turn and direction will do, at a price.

A *course* is a street in one direction, legal or not: twice the street's number, and one more
against its shape. Vertex c is the start of course c. Costs are metres of an ordinary street.
"""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from routing.search.frontier import RING_SLOTS
from routing.streets.costing import Costing
from routing.support.arrays import Bools, Floats, Ints, offsets

# What breaking a rule costs. The further apart the fixes, the less they prove, and the longer the
# legal detours that it must not undercut.
BREACH_METRES = np.array([120.0, 400.0, 1500.0])
TURNING_ROUND = 0.5  # Of a breach.
_WRONG_WAY_RATE = 1.8
_SHARE_OF_TIME = 0.6  # The rest of a cost is length.
_CHEAPEST, _DEAREST = 0.3, 2.0  # Per metre.


class LenientGraph(NamedTuple):
    first: Ints
    head: Ints
    weights: Floats  # [price of a breach, arc]: along the tail's course, and then the turn.
    slots_per_cost: float
    tail: Ints
    delay: Floats  # Per arc: the network's seconds for the turn, or 0 if it has no such move.
    metres: Floats  # Per course,
    rate: Floats  # with its cost per metre.
    is_legal: Bools
    island: Ints  # Per street.

    def delays(self, courses: Ints) -> Floats:
        """Of the turn from each course onto the next. 0 where they do not meet."""
        delay, (before, after) = np.zeros(len(courses)), (courses[:-1], courses[1:])
        arc, end = self.first[before].astype(np.int64), self.first[before + 1]
        while (rows := np.flatnonzero(arc < end)).size:
            delay[rows + 1] += self.delay[arc[rows]] * (self.head[arc[rows]] == after[rows])
            arc += 1
        return delay


_MADE = WeakKeyDictionary[Costing, tuple[LenientGraph, list[Any]]]()


def lenient_graph(costing: Costing) -> tuple[LenientGraph, list[Any]]:
    """For a network's costing by time; with a list in which to keep idle workspaces."""
    if costing not in _MADE:
        _MADE[costing] = _built(costing), []
    return _MADE[costing]


def _built(costing: Costing) -> LenientGraph:
    layout, moves = costing.topology.layout, costing.moves
    metres = layout.street_metres.repeat(2)
    time = np.append(costing.rates.per_edge, np.inf)[layout.street_edges.ravel()]
    is_legal = time < np.inf
    speed = metres[is_legal].sum() / max(time[is_legal].sum(), 1e-9)
    slowness = (speed * np.where(is_legal, time, 0) / metres.clip(1e-9)).clip(_CHEAPEST, _DEAREST)
    rate = np.where(is_legal, 1 + _SHARE_OF_TIME * (slowness - 1), _WRONG_WAY_RATE)

    ends = np.column_stack([layout.streets.end, layout.streets.start]).ravel()
    tail, head = layout.streets_at.join(ends)
    first, turns_round = offsets(layout.degree[ends]), head == tail ^ 1
    delay = np.zeros(len(tail))
    is_a_move = is_legal[head] & (~turns_round | (layout.degree[ends[tail]] == 1))
    if moves.remembers_direction:
        course = 2 * layout.edges.street.astype(np.int64) + layout.edges.reversed
        place = np.empty(len(metres), np.int64)  # Among the courses that leave its junction.
        place[layout.streets_at.members] = np.arange(len(metres))
        onto = course[moves.edge]
        arc = (
            first[course[moves.spot[moves.tail]]]
            + place[onto]
            - layout.streets_at.first[ends[onto ^ 1]]
        )
        is_a_move = ~is_legal[tail] & is_legal[head] & ~turns_round
        is_a_move[arc], delay[arc] = is_legal[onto], moves.delay
    goes_on_wrongly = ~is_legal[tail] & ~is_legal[head] & ~turns_round
    breach = np.where(turns_round & is_legal[head], TURNING_ROUND, 1) * ~(
        is_a_move | goes_on_wrongly
    )
    turning = _SHARE_OF_TIME * speed * delay.clip(0, 20)
    weights = (metres * rate)[tail] + turning + BREACH_METRES[:, None] * breach
    arcs = first.astype(np.uint32), head.astype(np.uint32), weights, RING_SLOTS / 8000
    island = costing.topology.island[layout.streets.start]
    return LenientGraph(*arcs, tail.astype(np.int32), delay, metres, rate, is_legal, island)
