"""Turn-by-turn directions."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from routing.sources.traffic_side import drives_on_left
from routing.streets.costing import Costing
from routing.streets.network import Network
from routing.streets.snapping import Snaps, metres_between
from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, kernel
from routing.support.sphere import bearing, wrap_one
from routing.trips.instructions import Instructor
from routing.trips.legs import Legs
from routing.trips.lines import Lines
from routing.trips.maneuvers import maneuvers

_COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_WORTH_A_STEP = 50.0  # Metres off the street.
_FIRST_HEADING = 60.0  # Metres.
_wrapped = inlined(wrap_one)


class Step(NamedTuple):
    """An `instruction` at `lat` and `lon`, with the `length` and `time` to the next step.

    `maneuver` is depart, continue, turn, keep, exit, merge, u-turn, roundabout, ferry, via or
    arrive. `direction` is a side or a point of the compass, `name` the street, and `exit` the
    number of a roundabout's.
    """

    instruction: str
    maneuver: str
    direction: str
    name: str
    exit: int | None
    length: float
    time: float
    lat: float
    lon: float


def keeps_left(net: Network) -> bool:
    if rules := net.topology.rules:
        return rules.left_hand_traffic
    signs = net.topology.lookups.signs
    if signs.keeps_left is None:
        signs.keeps_left = net.profile.is_vehicle and drives_on_left(net.layout)
    return bool(signs.keeps_left)


def leg_maneuvers(net: Network, edges: Ints, metres: Floats) -> Ints:
    # Walkers go either way round a roundabout, so for them it is only a street.
    near_side = (-1 if keeps_left(net) else 1) * net.profile.is_vehicle
    return maneuvers(net.topology.lookups.signs.tables, edges, metres, near_side)


def directions(
    net: Network,
    costing: Costing,
    stops: Snaps,
    legs: Legs,
    line: Lines,
    stop_names: Sequence[str] | None,
) -> list[Step]:
    steps = list[Step]()
    length, time = (legs.stretches.amounts(rates) for rates in (costing.length, costing.time))
    points = list(zip(stops.point_lat.tolist(), stops.point_lon.tolist(), strict=True))
    feet = list(zip(stops.lat.tolist(), stops.lon.tolist(), strict=True))
    away, pace = stops.approach.tolist(), costing.time.per_approach

    def off_street(words: str, kind: str, start: Any, end: Any, metres: float) -> Step:
        compass = _compass(start, end)
        told = f"Head {compass} {words}", kind, compass, "", None
        return Step(*told, metres, metres * pace, *_place(start))

    for leg, (first, end) in enumerate(pairwise(legs.stretches.first.tolist())):
        is_last = leg == len(legs.cost) - 1
        goal = "the destination" if is_last else f"stop {leg + 1}"
        goal = stop_names[leg] if stop_names else goal
        here, there = points[leg : leg + 2]
        if first < end:
            part = (column[first:end] for column in (legs.stretches.edge, length, time, line.spans))
            found = _on_street(net, line.points, *part)
            # A short way to or from the street is worth no step, and counts in the one beside it.
            if away[leg] < _WORTH_A_STEP:
                found[0] = _longer(found[0], away[leg], pace)
            else:
                street = f"to {found[0].name or 'the street'}"
                to_street = off_street(street, "depart", here, feet[leg], away[leg])
                found[:1] = to_street, found[0]._replace(maneuver="continue")
            if away[leg + 1] < _WORTH_A_STEP:
                found[-1] = _longer(found[-1], away[leg + 1], pace)
            else:
                leaving = f"off the street to {goal}"
                found.append(off_street(leaving, "continue", feet[leg + 1], there, away[leg + 1]))
            steps += found
        elif legs.approach[leg] > 0:
            steps.append(off_street(f"to {goal}", "depart", here, there, float(legs.approach[leg])))
        arrival = f"Arrive at {goal}", "arrive" if is_last else "via", "", "", None
        steps.append(Step(*arrival, 0.0, 0.0, *_place(there)))
    return steps


def _on_street(
    net: Network, points: Floats, edges: Ints, length: Floats, time: Floats, spans: Ints
) -> list[Step]:
    found, instructor = leg_maneuvers(net, edges, length), Instructor(net, edges.tolist())
    figures, ahead = _figures(found, length, time, spans, points)
    (start, *others), first = figures.tolist(), spans[0, 0]
    compass = _compass(points[first, ::-1].tolist(), ahead)
    steps = [Step(*instructor.depart(compass), *start)]
    for maneuver, figure in zip(found[1:].tolist(), others, strict=True):
        steps.append(Step(*instructor.tell(*maneuver), *figure))
    return steps


@kernel
def _figures(found: Ints, length: Floats, time: Floats, spans: Ints, points: Floats) -> Any:
    """The numbers of each step, and the point towards which the first one heads."""
    figures, ends = np.empty((len(found), 4)), np.append(found[1:, 0], len(length))
    for step, start in enumerate(found[:, 0]):
        lon, lat = points[spans[start, 0]]
        amounts = length[start : ends[step]].sum(), time[start : ends[step]].sum()
        figures[step] = *amounts, lat, _wrapped(lon)
    lon, lat = points[spans[0, 0]]
    for point in range(spans[0, 0] + 1, spans[ends[0] - 1, 1] + 1):
        if metres_between(lat, lon, points[point, 1], points[point, 0]) >= _FIRST_HEADING:
            break
    return figures, (points[point, 1], points[point, 0])


def _longer(step: Step, metres: float, pace: float) -> Step:
    return step._replace(length=step.length + metres, time=step.time + metres * pace)


def _place(point: tuple[float, float]) -> tuple[float, float]:
    return point[0], wrap_one(point[1])


def _compass(start: Any, end: Any) -> str:
    return _COMPASS[round(float(bearing(*start, *end)) / 45) % 8]
