"""Trips as stretches of edges, and the lines that they draw."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from routing.arrays import Bools, Floats, Ints, offsets
from routing.compiled import inlined, kernel
from routing.search.ends import Paths
from routing.streets.costing import Costing
from routing.streets.links import Links, direct_cost
from routing.streets.tables import Layout, Shapes

_ROUNDING = 1e-6  # Metres. A stop this near a point of the shape stands in for that point.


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
        return _trace(shapes, edges.street, edges.reversed, first, self.edge, self.begin, self.end)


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


@inlined
def _put_point(
    line: Floats, row: int, shapes: Shapes, point: int, ahead: int, short: float
) -> None:
    """The spot between two points of a shape that is `short` metres before the second."""
    span = abs(shapes.along[ahead] - shapes.along[point])
    back = short / span if span else 0.0
    line[row, 0] = shapes.lon[ahead] + back * (shapes.lon[point] - shapes.lon[ahead])
    line[row, 1] = shapes.lat[ahead] + back * (shapes.lat[point] - shapes.lat[ahead])


@kernel
def _trace(
    columns: Any, street: Ints, against: Bools, lines: Ints, edge: Ints, begin: Floats, end: Floats
) -> tuple[Floats, Ints]:
    shapes, room = Shapes(*columns), 0
    for item in range(len(edge)):
        room += shapes.first[street[edge[item]] + 1] - shapes.first[street[edge[item]]]
    line = np.empty((room, 2))
    ends = np.zeros(len(edge) + 1, np.int64)
    count = 0
    for number in range(len(lines) - 1):
        start, westmost = count, np.inf
        for item in range(lines[number], lines[number + 1]):
            first = shapes.first[street[edge[item]]]
            last = shapes.first[street[edge[item]] + 1] - 1
            point, final, step = (last, first, -1) if against[edge[item]] else (first, last, 1)
            origin = shapes.along[point]
            metres = shapes.along[last] - shapes.along[first]
            for is_end in range(2):
                wanted = (end[item] if is_end else begin[item]) * metres
                passed = wanted - _ROUNDING if is_end else wanted + _ROUNDING
                while point + step != final and abs(shapes.along[point + step] - origin) < passed:
                    point += step
                    line[count, 0], line[count, 1] = shapes.lon[point], shapes.lat[point]
                    count += is_end
                # Any later stretch starts where the last ended.
                if is_end or item == lines[number]:
                    short = abs(shapes.along[point + step] - origin) - wanted
                    _put_point(line, count, shapes, point, point + step, short)
                    westmost = min(westmost, line[count, 0])
                    count += 1
            ends[item + 1] = count - 1
        if westmost >= 180:  # Only a line that crosses the antimeridian needs to run on past it.
            for row in range(start, count):
                line[row, 0] -= 360
    return line[:count], ends
