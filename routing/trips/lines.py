"""The points that stretches of edges pass through."""

from typing import Any

import numpy as np

from routing.streets.layout import Shapes
from routing.support.arrays import Bools, Floats, Ints
from routing.support.compiled import inlined, kernel
from routing.support.prefetch import prefetch

_ROUNDING = 1e-6  # Metres. A stop this near a point of the shape stands in for that point.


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


@kernel
def trace_lines(
    columns: Any, street: Ints, against: Bools, lines: Ints, edge: Ints, begin: Floats, end: Floats
) -> tuple[Floats, Ints]:
    shapes, room = Shapes(*columns), 0
    for item in range(len(edge)):
        first = shapes.first[street[edge[item]]]
        room += shapes.first[street[edge[item]] + 1] - first
        prefetch(shapes.lat, first)
        prefetch(shapes.lon, first)
    line = np.empty((room, 2))
    ends = np.zeros(len(edge) + 1, np.int64)
    count = 0
    for number in range(len(lines) - 1):
        start = count
        for item in range(lines[number], lines[number + 1]):
            first = shapes.first[street[edge[item]]]
            last = shapes.first[street[edge[item]] + 1] - 1
            way = (last, first, -1) if against[edge[item]] else (first, last, 1)
            opens = item == lines[number]  # Any later stretch starts where the last ended.
            if opens or begin[item] > 0 or end[item] < 1:
                count = _put_part(line, count, shapes, way, (begin[item], end[item]), opens)
            else:
                for point in range(way[0] + way[2], way[1] + way[2], way[2]):
                    line[count, 0], line[count, 1] = shapes.lon[point], shapes.lat[point]
                    count += 1
            ends[item + 1] = count - 1
        # Only a line that crosses the antimeridian needs to run on past it.
        row = start
        while row < count and line[row, 0] >= 180:
            row += 1
        for beyond in range(start, count if row == count else start):
            line[beyond, 0] -= 360
    return line[:count], ends
