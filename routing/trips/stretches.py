"""A route as stretches of edges, and the line that they draw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from routing.arrays import Bools, Floats, Ints
from routing.compiled import kernel
from routing.streets.tables import Layout, Shapes
from routing.trips.legs import Leg

_ROUNDING = 1e-6  # Metres. A stop this near a point of the shape stands in for that point.


class Stretches(NamedTuple):
    edge: Ints
    begin: Floats  # Fractions of the edge.
    end: Floats
    delay: Floats  # Before the edge.
    leg: Ints

    @classmethod
    def of(cls, legs: Sequence[Leg]) -> "Stretches":
        parts = []
        for number, leg in enumerate(legs):
            count = len(leg.edge)
            begin, end = np.zeros(count), np.ones(count)
            begin[:1], end[-1:] = leg.begin, leg.end
            parts.append((leg.edge, begin, end, leg.delay, np.full(count, number)))
        return cls(
            *(parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True)))
        )

    def share_of(self, per_edge: Floats) -> Floats:
        return np.asarray((self.end - self.begin) * per_edge[self.edge])

    def line(self, layout: Layout) -> tuple[Floats, Ints]:
        """The longitudes and latitudes passed, and which of them each stretch starts at."""
        edges = layout.edges
        return _trace(layout.shapes, edges.street, edges.reversed, self.edge, self.begin, self.end)


@kernel
def _trace(
    shapes: Shapes, street: Ints, against: Bools, edge: Ints, begin: Floats, end: Floats
) -> tuple[Floats, Ints]:
    room = 0
    for item in range(len(edge)):
        room += shapes.first[street[edge[item]] + 1] - shapes.first[street[edge[item]]]
    line, starts, count = np.empty((room, 2)), np.zeros(len(edge) + 1, np.int64), 0
    for item in range(len(edge)):
        first, last = shapes.first[street[edge[item]]], shapes.first[street[edge[item]] + 1] - 1
        point, final, step = (last, first, -1) if against[edge[item]] else (first, last, 1)
        origin, metres = shapes.along[point], shapes.along[last] - shapes.along[first]
        for is_end in range(2):
            wanted = (end[item] if is_end else begin[item]) * metres
            passed = wanted - _ROUNDING if is_end else wanted + _ROUNDING
            while point + step != final and abs(shapes.along[point + step] - origin) < passed:
                point += step
                line[count, 0], line[count, 1] = shapes.lon[point], shapes.lat[point]
                count += is_end
            if is_end or item == 0:  # Any later stretch starts where the last one ended.
                ahead = point + step
                span = abs(shapes.along[ahead] - shapes.along[point])
                back = (abs(shapes.along[ahead] - origin) - wanted) / span if span else 0.0
                line[count, 0] = shapes.lon[ahead] + back * (shapes.lon[point] - shapes.lon[ahead])
                line[count, 1] = shapes.lat[ahead] + back * (shapes.lat[point] - shapes.lat[ahead])
                count += 1
        starts[item + 1] = count - 1
    return line[:count], starts
