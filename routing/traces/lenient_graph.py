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
from routing.support.compiled import kernel

# What breaking a rule costs. The further apart the fixes, the less they prove, and the longer the
# legal detours that it must not undercut.
BREACH_METRES = np.array([120.0, 400.0, 1500.0])
TURNING_ROUND = 0.5  # Of a breach.
_WRONG_WAY_RATE = 1.8
_SHARE_OF_TIME = 0.6  # The rest of a cost is length.
_CHEAPEST, _DEAREST = 0.3, 2.0  # Per metre.
_LONGEST_DELAY = 20.0  # Seconds. A longer one counts as no more.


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
    first, leaving = offsets(layout.degree[ends]).astype(np.uint32), layout.streets_at
    tail, head = _arcs(first, ends, leaving.first, leaving.members)
    delay, is_a_move = np.zeros(len(tail)), np.zeros(len(tail), bool)
    if moves.remembers_direction:
        course = 2 * layout.edges.street + layout.edges.reversed
        turns = course[moves.spot][moves.tail], course[moves.edge]
        _mark_moves(first, head, *turns, moves.delay, is_a_move, delay)
    weights = np.empty((len(BREACH_METRES), len(tail)))
    has_rules = moves.remembers_direction
    _weigh(first, head, is_legal, has_rules, is_a_move, delay, metres * rate, speed, weights)
    island = costing.topology.island[layout.streets.start]
    arcs = first, head, weights, RING_SLOTS / 8000
    return LenientGraph(*arcs, tail, delay, metres, rate, is_legal, island)


@kernel
def _arcs(first: Ints, ends: Ints, first_leaving: Ints, leaving: Ints) -> tuple[Ints, Ints]:
    """Tails and heads: from each course onto all that leave the junction at its end."""
    tail, head = np.empty(first[-1], np.int32), np.empty(first[-1], np.uint32)
    for course, junction in enumerate(ends):
        for turn in range(first[course + 1] - first[course]):
            tail[first[course] + turn] = course
            head[first[course] + turn] = leaving[first_leaving[junction] + turn]
    return tail, head


@kernel
def _mark_moves(
    first: Ints,
    head: Ints,
    courses: Ints,
    onto: Ints,
    seconds: Floats,
    is_a_move: Bools,
    delay: Floats,
) -> None:
    """A move from a state that nothing leads to has no true course, and so finds no arc."""
    for move, course in enumerate(courses):
        for arc in range(first[course], first[course + 1]):
            if head[arc] == onto[move]:
                is_a_move[arc], delay[arc] = True, seconds[move]


@kernel
def _weigh(
    first: Ints,
    head: Ints,
    is_legal: Bools,
    has_rules: bool,
    is_a_move: Bools,
    delay: Floats,
    cost: Floats,
    speed: float,
    weights: Floats,
) -> None:
    """Under turn rules, `is_a_move` has the arcs that they allow. `cost` is per course."""
    for course in range(len(cost)):
        is_a_dead_end = first[course + 1] - first[course] == 1
        for arc in range(first[course], first[course + 1]):
            onto, turns_round = head[arc], head[arc] == course ^ 1
            if not is_legal[course] and not turns_round:  # Its breach is paid for already.
                is_free = True
            elif has_rules:
                is_free = is_legal[onto] and is_a_move[arc]
            else:
                is_free = is_legal[onto] and (is_a_dead_end or not turns_round)
            breach = 0 if is_free else TURNING_ROUND if turns_round and is_legal[onto] else 1
            turning = _SHARE_OF_TIME * speed * min(max(delay[arc], 0), _LONGEST_DELAY)
            for price in range(len(BREACH_METRES)):
                weights[price, arc] = cost[course] + turning + BREACH_METRES[price] * breach
