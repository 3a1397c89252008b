"""The lines that trips follow."""

from typing import Any, NamedTuple

import numpy as np

from routing.streets.layout import Layout
from routing.streets.shapes import Shapes
from routing.streets.snapping import SAME_SPOT_METRES, Snaps
from routing.support.arrays import Bools, Floats, Ints
from routing.support.compiled import inlined, kernel
from routing.support.prefetch import prefetch
from routing.trips.legs import Legs, Stretches

_ROUNDING = 1e-6  # Metres. A stop this near a point of the shape stands in for that point.


class Lines(NamedTuple):
    """Line l has the points from first[l] to first[l + 1]."""

    first: Ints
    points: Floats  # Longitude and latitude.
    off_street: Bools  # Per point: whether the way to it is no street.
    spans: Ints  # [stretch, (first point, last point)]


def street_lines(layout: Layout, stretches: Stretches) -> Lines:
    """A line for each leg's stretches."""
    return Lines(*_trace(_streets(layout), tuple(stretches), None, False))


def shape_lines(layout: Layout, stretches: Stretches, street: Ints, against: Bools) -> Lines:
    """The same, where a stretch's `edge` is a row of `street` and `against`."""
    streets = tuple(layout.shapes), street.astype(np.int32), against
    return Lines(*_trace(streets, tuple(stretches), None, False))


def leg_lines(layout: Layout, legs: Legs, starts: Snaps, goals: Snaps, joined: bool) -> Lines:
    """From point to point: a line for each leg, or if `joined` one for all."""
    ends = [(at.approach, at.point_lon, at.point_lat, at.lon, at.lat) for at in (starts, goals)]
    outside = (legs.cost, legs.is_straight, *ends)
    return Lines(*_trace(_streets(layout), tuple(legs.stretches), outside, joined))


def _streets(layout: Layout) -> tuple[Any, ...]:
    return tuple(layout.shapes), layout.edges.street, layout.edges.reversed


@inlined
def _put_point(
    line: Floats, row: int, shapes: Shapes, point: int, ahead: int, short: float
) -> None:
    """The spot between two points of a shape that is `short` metres before the second."""
    span = abs(shapes.along[ahead] - shapes.along[point])
    back = short / span if span else 0.0
    line[row, 0] = shapes.lon[ahead] + back * (shapes.lon[point] - shapes.lon[ahead])
    line[row, 1] = shapes.lat[ahead] + back * (shapes.lat[point] - shapes.lat[ahead])


@inlined
def _put_part(line: Floats, count: int, shapes: Shapes, way: Any, part: Any, opens: bool) -> int:
    """Append a street between two fractions. `way` is its first point, its last and the step."""
    point, final, step = way
    origin = shapes.along[point]
    for is_end in range(2):
        wanted = part[is_end] * abs(shapes.along[final] - origin)
        passed = wanted - _ROUNDING if is_end else wanted + _ROUNDING
        while point + step != final and abs(shapes.along[point + step] - origin) < passed:
            point += step
            line[count, 0], line[count, 1] = shapes.lon[point], shapes.lat[point]
            count += is_end
        if is_end or opens:
            short = abs(shapes.along[point + step] - origin) - wanted
            _put_point(line, count, shapes, point, point + step, short)
            count += 1
    return count


@inlined
def _put_stretch(line: Floats, count: int, streets: Any, stretch: Any, opens: bool) -> int:
    """Unless it `opens` a leg, a stretch starts where the last ended."""
    shapes, (edge, begin, end) = Shapes(*streets[0]), stretch
    street = streets[1][edge]
    first, last = shapes.first[street], shapes.first[street + 1] - 1
    way = (last, first, -1) if streets[2][edge] else (first, last, 1)
    if opens or begin > 0 or end < 1:
        return _put_part(line, count, shapes, way, (begin, end), opens)
    for point in range(way[0] + way[2], way[1] + way[2], way[2]):
        line[count, 0], line[count, 1] = shapes.lon[point], shapes.lat[point]
        count += 1
    return count


@inlined
def _bring_round(line: Floats, start: int, end: int) -> None:
    """Only a line that crosses the antimeridian needs to run on past it."""
    for row in range(start, end):
        if line[row, 0] < 180:
            return
    for row in range(start, end):
        line[row, 0] -= 360


@kernel
def _trace(streets: Any, stretches: Any, outside: Any, joined: bool) -> Any:
    first, edge, begin, end, _ = stretches
    shapes, legs = Shapes(*streets[0]), len(first) - 1
    room = 4 * legs
    for item in range(len(edge)):
        point = shapes.first[streets[1][edge[item]]]
        room += shapes.first[streets[1][edge[item]] + 1] - point
        prefetch(shapes.lat, point)
        prefetch(shapes.lon, point)
    line, off_street = np.empty((room, 2)), np.zeros(room, np.bool_)
    spans = np.empty((len(edge), 2), np.int64)
    first_point = np.zeros(2 if joined else legs + 1, np.int64)

    def put(count: int, lon: float, lat: float, is_off: bool) -> int:
        line[count, 0], line[count, 1], off_street[count] = lon, lat, is_off
        return count + 1

    count = start = 0
    for leg in range(legs):
        start = 0 if joined else count
        if outside is not None:
            cost, is_straight, starts, goals = outside
            if cost[leg] == np.inf:
                first_point[leg + 1] = count
                continue
            is_away = is_straight[leg] or starts[0][leg] > SAME_SPOT_METRES
            if count == start:
                count = put(count, starts[1][leg], starts[2][leg], False) if is_away else count
            if not is_straight[leg] and (is_away or count == start):
                count = put(count, starts[3][leg], starts[4][leg], is_away)
        for item in range(first[leg], first[leg + 1]):
            opens = count == start
            spans[item, 0] = count - 1 + opens
            count = _put_stretch(line, count, streets, (edge[item], begin[item], end[item]), opens)
            spans[item, 1] = count - 1
        if outside is not None:
            is_away = is_straight[leg] or goals[0][leg] > SAME_SPOT_METRES
            if is_away or count == start + 1:
                count = put(count, goals[1][leg], goals[2][leg], is_away)
        first_point[1 if joined else leg + 1] = count
    for number in range(len(first_point) - 1):
        _bring_round(line, first_point[number], first_point[number + 1])
    return first_point, line[:count], off_street[:count], spans
