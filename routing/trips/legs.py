"""Trips as stretches of edges, with the ways to and from the street."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from routing.search.terminals import Paths
from routing.streets.connectors import Connectors
from routing.streets.costing import Costing
from routing.streets.pacing import Pacing, share_between
from routing.streets.weights import Rates
from routing.support.arrays import Bools, Floats, Ints, offsets
from routing.support.compiled import kernel


class Stretches(NamedTuple):
    """Those of several legs, end to end: of leg l, from first[l] to first[l + 1]."""

    first: Ints
    edge: Ints
    begin: Floats  # Fractions of the edge.
    end: Floats
    delay: Floats  # Before the edge.

    def amounts(self, rates: Rates) -> Floats:
        """How much of something each has."""
        nothing = np.zeros(len(self.first) - 1)
        return _amounts(tuple(self), nothing, nothing, *rates)[0]


class Legs(NamedTuple):
    """A leg for each pair of points."""

    stretches: Stretches
    cost: Floats  # On the streets alone, and inf where there is no leg.
    approach: Floats  # Metres off the streets.
    is_straight: Bools  # From point to point, without coming to the street.
    connectors: Ints  # [leg, (departure, arrival)]

    @classmethod
    def join(
        cls,
        costing: Costing,
        departures: Connectors,
        arrivals: Connectors,
        paths: Paths,
        direct: Any,
    ) -> "Legs":
        """Each path with its two connectors, unless the `direct` trip is as good."""
        moves, ends = costing.moves, (departures.detail, arrivals.detail)
        stretches, *rest = _join(moves.edge, moves.delay, ends, tuple(paths), direct)
        return cls(Stretches(*stretches), *rest)

    @classmethod
    def chain(cls, legs: Sequence["Legs"]) -> "Legs":
        """Single legs, one after another."""
        parts, *rest = zip(*legs, strict=True)
        _, *columns = map(np.concatenate, zip(*parts, strict=True))
        first = offsets(np.array([len(part.edge) for part in parts]))
        return cls(Stretches(first, *columns), *map(np.concatenate, rest))

    def single(self, leg: int) -> "Legs":
        start, end = self.stretches.first[leg : leg + 2]
        columns = (column[start:end] for column in self.stretches[1:])
        part = Stretches(np.array([0, end - start]), *columns)
        return Legs(part, *(column[leg : leg + 1] for column in self[1:]))

    def amounts(self, rates: Rates) -> tuple[Floats, Floats]:
        """How much of something each stretch has, and each whole leg."""
        return _amounts(tuple(self.stretches), self.cost, self.approach, *rates)


@kernel
def _join(move_edge: Ints, move_delay: Floats, ends: Any, paths: Any, direct: Any) -> Any:
    cost, connectors, first_arc, arcs = paths
    room = len(arcs) + 2 * len(cost)
    first = np.zeros(len(cost) + 1, np.int64)
    edge = np.empty(room, np.int64)
    begin = np.zeros(room)
    end = np.ones(room)
    delay = np.zeros(room)
    approach = np.empty(len(cost))
    is_straight = np.zeros(len(cost), np.bool_)
    size = 0
    for leg in range(len(cost)):
        trip = direct[leg]
        approach[leg] = trip.approach
        if trip.cost <= cost[leg] and trip.cost < np.inf:
            cost[leg] = trip.cost
            connectors[leg, 0] = trip.departure
            connectors[leg, 1] = trip.arrival
            is_straight[leg] = trip.departure < 0
            departure, arrival = ends[0][trip.departure], ends[1][trip.arrival]
            if not is_straight[leg] and departure.at < arrival.at:
                edge[size], begin[size], end[size] = departure.edge, departure.at, arrival.at
                size += 1
        elif cost[leg] < np.inf:
            departure, arrival = ends[0][connectors[leg, 0]], ends[1][connectors[leg, 1]]
            if departure.edge >= 0:
                edge[size], begin[size] = departure.edge, departure.at
                size += 1
            for item in range(first_arc[leg], first_arc[leg + 1]):
                edge[size], delay[size] = move_edge[arcs[item]], move_delay[arcs[item]]
                size += 1
            if arrival.edge >= 0:
                edge[size], end[size], delay[size] = arrival.edge, arrival.at, arrival.delay
                size += 1
        first[leg + 1] = size
    stretches = first, edge[:size], begin[:size], end[:size], delay[:size]
    return stretches, cost, approach, is_straight, connectors


@kernel
def _amounts(
    stretches: Any,
    cost: Floats,
    approach: Floats,
    per_edge: Floats,
    per_delay: float,
    per_approach: float,
    pacing: Pacing,
) -> tuple[Floats, Floats]:
    first, edge, begin, end, delay = stretches
    each = np.empty(len(edge))
    per_leg = np.empty(len(cost))
    for leg in range(len(cost)):
        total = 0.0
        for item in range(first[leg], first[leg + 1]):
            share = share_between(pacing, edge[item], begin[item], end[item])
            each[item] = share * per_edge[edge[item]] + per_delay * delay[item]
            total += each[item]
        per_leg[leg] = total + approach[leg] * per_approach if cost[leg] < np.inf else np.inf
    return each, per_leg
