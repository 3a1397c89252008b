"""Trips as stretches of edges."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from routing.search.ends import Paths
from routing.streets.costing import Costing
from routing.streets.layout import Layout
from routing.streets.links import Links, direct_cost
from routing.support.arrays import Floats, Ints, offsets
from routing.support.compiled import kernel
from routing.trips.lines import trace_lines


class Stretches(NamedTuple):
    """Several legs, end to end. Those of leg l run from first[l] to first[l + 1]."""

    first: Ints
    edge: Ints
    begin: Floats  # Fractions of the edge.
    end: Floats
    delay: Floats  # Before the edge.

    @classmethod
    def chain(cls, legs: Sequence["Stretches"]) -> "Stretches":
        if len(legs) == 1:
            return legs[0]
        _, *columns = map(np.concatenate, zip(*legs, strict=True))
        return cls(offsets(np.array([len(leg.edge) for leg in legs])), *columns)

    def leg(self, number: int) -> "Stretches":
        start, end = self.first[number : number + 2]
        return Stretches(np.array([0, end - start]), *(column[start:end] for column in self[1:]))

    def amounts(self, per_edge: Floats, delay_factor: float) -> tuple[Floats, Floats]:
        """How much of something each stretch has, and each leg."""
        return _amounts(tuple(self), per_edge, delay_factor)

    def lines(self, layout: Layout, first: Ints) -> tuple[Floats, Ints]:
        """The longitudes and latitudes passed, and which of them each stretch ends at.

        A new line begins at each of the stretches in `first`.
        """
        edges, shapes = layout.edges, tuple(layout.shapes)
        return trace_lines(
            shapes, edges.street, edges.reversed, first, self.edge, self.begin, self.end
        )


class Legs(NamedTuple):
    """A leg for each pair of places."""

    cost: Floats  # inf where there is none.
    rows: Ints  # [pair, (departure, arrival)]: the links used.
    stretches: Stretches

    @classmethod
    def join(cls, costing: Costing, departures: Links, arrivals: Links, paths: Paths) -> "Legs":
        """Each path with its two links, unless going straight along one edge is better."""
        moves = costing.moves
        ends = (departures.first, departures.detail, arrivals.first, arrivals.detail)
        cost, rows, *stretches = _join(
            moves.edge, moves.delay, costing.edge_weight, ends, tuple(paths)
        )
        return cls(cost, rows, Stretches(*stretches))


def cost_of_going_straight(
    costing: Costing, departures: Links, arrivals: Links, pair: int
) -> float:
    ends = (departures.first, departures.detail, arrivals.first, arrivals.detail)
    return _straight(ends, pair, costing.edge_weight)[0]


@kernel
def _straight(ends: Any, pair: int, edge_weight: Floats) -> tuple[float, int, int]:
    first_departure, departures, first_arrival, arrivals = ends
    best = (np.inf, -1, -1)
    for start in range(first_departure[pair], first_departure[pair + 1]):
        for stop in range(first_arrival[pair], first_arrival[pair + 1]):
            departure = departures[start]
            cost = departure.sunk + direct_cost(departure, arrivals[stop], edge_weight)
            if cost < best[0]:
                best = (cost, start, stop)
    return best


@kernel
def _join(move_edge: Ints, move_delay: Floats, edge_weight: Floats, ends: Any, paths: Any) -> Any:
    cost, rows, first_arc, arcs = paths
    room = len(arcs) + 2 * len(cost)
    first = np.zeros(len(cost) + 1, np.int64)
    edge = np.empty(room, np.int64)
    begin = np.zeros(room)
    end = np.ones(room)
    delay = np.zeros(room)
    size = 0
    for pair in range(len(cost)):
        straight, start, stop = _straight(ends, pair, edge_weight)
        if straight <= cost[pair] and start >= 0:
            cost[pair], rows[pair, 0], rows[pair, 1] = straight, start, stop
            departure, arrival = ends[1][start], ends[3][stop]
            if departure.at < arrival.at:
                edge[size], begin[size], end[size] = departure.edge, departure.at, arrival.at
                size += 1
        elif cost[pair] < np.inf:
            departure, arrival = ends[1][rows[pair, 0]], ends[3][rows[pair, 1]]
            if departure.edge >= 0:
                edge[size], begin[size] = departure.edge, departure.at
                size += 1
            for item in range(first_arc[pair], first_arc[pair + 1]):
                edge[size], delay[size] = move_edge[arcs[item]], move_delay[arcs[item]]
                size += 1
            if arrival.edge >= 0:
                edge[size], end[size], delay[size] = arrival.edge, arrival.at, arrival.delay
                size += 1
        first[pair + 1] = size
    return cost, rows, first, edge[:size], begin[:size], end[:size], delay[:size]


@kernel
def _amounts(stretches: Any, per_edge: Floats, delay_factor: float) -> tuple[Floats, Floats]:
    first, edge, begin, end, delay = stretches
    each = np.empty(len(edge))
    per_leg = np.zeros(len(first) - 1)
    for leg in range(len(per_leg)):
        for item in range(first[leg], first[leg + 1]):
            share = end[item] - begin[item]
            each[item] = share * per_edge[edge[item]] + delay_factor * delay[item]
            per_leg[leg] += each[item]
    return each, per_leg
