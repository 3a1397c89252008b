"""Turn-by-turn directions."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from routing.profiles.way_classes import CARRIERS
from routing.streets.costing import Costing
from routing.streets.layout import Layout
from routing.streets.network import Network
from routing.streets.snapping import Snaps
from routing.support import wording
from routing.support.arrays import Ints
from routing.support.sphere import bearing, wrap
from routing.trips.legs import Legs
from routing.trips.lines import Lines

_COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_FAST_ROADS = ("motorway", "trunk")
_STRAIGHT, _SLIGHT, _SHARP = 20, 45, 135  # Degrees.
_WORTH_A_STEP = 50.0  # Metres off the street.


class Step(NamedTuple):
    """What to do at a point, and the metres and seconds from there to the next step."""

    instruction: str
    # depart, continue, turn, keep, exit, merge, u-turn, roundabout, ferry, via or arrive
    maneuver: str
    direction: str
    name: str
    exit: int | None  # Of a roundabout.
    length: float
    time: float
    lat: float
    lon: float


class _Maneuver(NamedTuple):
    stretch: int
    instruction: str
    kind: str
    direction: str = ""
    name: str = ""
    exit: int | None = None


def directions(
    net: Network,
    costing: Costing,
    stops: Snaps,
    legs: Legs,
    line: Lines,
    stop_names: Sequence[str] | None,
) -> list[Step]:
    guide, steps = _Guide(net, legs.stretches.edge), list[Step]()
    length, time = (legs.amounts(rates)[0] for rates in (costing.length, costing.time))
    points = np.column_stack([stops.point_lat, stops.point_lon]).tolist()
    feet = np.column_stack([stops.lat, stops.lon]).tolist()

    def step(maneuver: _Maneuver, at: Any, metres: float, seconds: float) -> Step:
        return Step(*maneuver[1:], float(metres), float(seconds), at[0], float(wrap(at[1])))

    def off_street(words: str, kind: str, start: Any, end: Any, metres: float) -> Step:
        compass = _compass(start, end)
        maneuver = _Maneuver(0, f"Head {compass} {words}", kind, compass)
        return step(maneuver, start, metres, metres * costing.time.per_approach)

    for leg, (first, end) in enumerate(pairwise(legs.stretches.first.tolist())):
        is_last = leg == len(legs.cost) - 1
        goal = "the destination" if is_last else f"stop {leg + 1}"
        goal = stop_names[leg] if stop_names else goal
        here, there = points[leg : leg + 2]
        if first < end:
            start = line.spans[first, 0]
            found = list(guide.leg(first, end, _compass(*line.points[start : start + 2, ::-1])))
            on_street = [
                step(
                    maneuver,
                    line.points[line.spans[maneuver.stretch, 0], ::-1].tolist(),
                    length[maneuver.stretch : until].sum(),
                    time[maneuver.stretch : until].sum(),
                )
                for maneuver, until in zip(
                    found, [*(m.stretch for m in found[1:]), end], strict=True
                )
            ]
            street = f"to {guide.names[first] or 'the street'}"
            to_street = off_street(street, "depart", here, feet[leg], stops.approach[leg])
            leaving = f"off the street to {goal}"
            to_goal = off_street(leaving, "continue", feet[leg + 1], there, stops.approach[leg + 1])
            steps += _with_approaches(to_street, on_street, to_goal)
        elif legs.approach[leg] > 0:
            steps.append(off_street(f"to {goal}", "depart", here, there, legs.approach[leg]))
        arrival = _Maneuver(end, f"Arrive at {goal}", "arrive" if is_last else "via")
        steps.append(step(arrival, there, 0, 0))
    return steps


def _with_approaches(to_street: Step, steps: list[Step], to_goal: Step) -> list[Step]:
    """A short way to or from the street is not worth a step, and counts in the one beside it."""
    if to_street.length < _WORTH_A_STEP:
        steps = [_longer(steps[0], to_street), *steps[1:]]
    else:
        steps = [to_street, steps[0]._replace(maneuver="continue"), *steps[1:]]
    if to_goal.length < _WORTH_A_STEP:
        return [*steps[:-1], _longer(steps[-1], to_goal)]
    return [*steps, to_goal]


def _longer(step: Step, by: Step) -> Step:
    return step._replace(length=step.length + by.length, time=step.time + by.time)


def street_names(layout: Layout, street: Ints) -> list[str]:
    names = zip(
        layout.streets.name[street].tolist(), layout.streets.ref[street].tolist(), strict=True
    )
    return [(name or ref).replace(";", " / ") for name, ref in names]


def _compass(start: Any, end: Any) -> str:
    return _COMPASS[round(float(bearing(*start, *end)) / 45) % 8]


class _Guide:
    def __init__(self, net: Network, edges: Ints) -> None:
        self.layout, self.edges = net.layout, edges
        streets = net.layout.streets
        street = net.layout.edges.street[edges]
        self.names = street_names(net.layout, street)
        self.highway = streets.highway[street]
        # Walkers go either way round, so for them a roundabout is only a street.
        self.circling = streets.roundabout[street] & net.profile.is_vehicle

    def leg(self, first: int, end: int, compass: str) -> Iterator[_Maneuver]:
        name = self.names[first]
        yield _Maneuver(first, f"Head {compass}{_with('on', name)}", "depart", compass, name)
        stretch = first + 1
        while stretch < end:
            if self.circling[stretch] or self.circling[stretch - 1]:
                maneuver, stretch = self._roundabout(stretch, end)
            else:
                maneuver = self._turn(stretch, name)
            if maneuver is not None:
                name = maneuver.name
                yield maneuver
            stretch += 1

    def _roundabout(self, entry: int, end: int) -> tuple[_Maneuver | None, int]:
        """The maneuver, and the stretch by which the route leaves."""
        layout, exits, stretch = self.layout, 0, entry
        while stretch < end:
            if self.circling[stretch - 1]:
                ways_on = layout.leaving[layout.head[self.edges[stretch - 1]]]
                exits += int((~layout.streets.roundabout[layout.edges.street[ways_on]]).any())
            if not self.circling[stretch]:
                name = self.names[stretch]
                which = wording.ordinal(exits)
                words = f"At the roundabout, take the {which} exit{_with('onto', name)}"
                return _Maneuver(entry, words, "roundabout", "", name, exits), stretch
            stretch += 1
        entering = _Maneuver(entry, "Enter the roundabout", "roundabout", "", self.names[entry])
        return (None if self.circling[entry - 1] else entering), end

    def _turn(self, stretch: int, current: str) -> _Maneuver | None:
        layout, name = self.layout, self.names[stretch]
        before, after = self.edges[stretch - 1 : stretch], self.edges[stretch : stretch + 1]
        was, now = self.highway[stretch - 1], self.highway[stretch]
        renamed = bool(name) and name != current
        where = _with("onto" if renamed else "to stay on", name) or self._towards(stretch)

        def say(words: str, kind: str, direction: str = "") -> _Maneuver:
            return _Maneuver(stretch, words, kind, direction, name)

        if layout.is_u_turn(before, after)[0]:
            return say(f"Make a U-turn{_with('on', name)}", "u-turn")
        if now in CARRIERS and was != now:
            words = f"Take the {now.replace('_', ' ')}"
            return say(f"{words} ({name})" if name else words, "ferry")
        if was in CARRIERS and was != now:
            return say(f"Leave the {was.replace('_', ' ')}{_with('onto', name)}", "continue")

        angle = layout.turn_angle(before, after)[0]
        at_junction = layout.degree[layout.tail[after[0]]] > 2
        side = "right" if angle > 0 else "left"
        if abs(angle) > _SLIGHT and (at_junction or renamed):
            direction = f"sharp {side}" if abs(angle) > _SHARP else side
            return say(f"Turn {direction}{where}", "turn", direction)
        if branch := self._branch(stretch):
            if now.endswith("_link") and was in _FAST_ROADS:
                return say(f"Take the exit on the {branch}{where}", "exit", branch)
            return say(f"Keep {branch}{where}", "keep", branch)
        if not renamed:
            return None
        if now in _FAST_ROADS and was.endswith("_link"):
            return say(f"Merge{where}", "merge", "straight")
        if at_junction and abs(angle) > _STRAIGHT:
            return say(f"Turn slightly {side}{where}", "turn", f"slight {side}")
        return say(f"Continue{where}", "continue", "straight")

    def _branch(self, stretch: int) -> str:
        """Which side of a fork the route takes. Empty if only that side carries on the road."""
        layout, streets = self.layout, self.layout.streets
        before, after = self.edges[stretch - 1 : stretch], self.edges[stretch : stretch + 1]
        others = layout.leaving[layout.head[before[0]]]
        others = others[
            (others != after[0]) & (np.abs(layout.turn_angle(before, others)) <= _SLIGHT)
        ]
        came, branches = layout.edges.street[before], layout.edges.street[np.append(after, others)]
        carries_on = (streets.highway[branches] == streets.highway[came]) & (
            streets.name[branches] == streets.name[came]
        )
        if len(others) == 0 or (carries_on[0] and not carries_on[1:].any()):
            return ""
        gaps = layout.turn_angle(before, after) - layout.turn_angle(before, others)
        return "right" if gaps[np.abs(gaps).argmin()] > 0 else "left"

    def _towards(self, stretch: int) -> str:
        """For a ramp with no name, the road that it leads to."""
        while stretch < len(self.names) and not self.names[stretch]:
            if not self.highway[stretch].endswith("_link"):
                return ""
            stretch += 1
        return _with("towards", self.names[stretch] if stretch < len(self.names) else "")


def _with(preposition: str, name: str) -> str:
    return f" {preposition} {name}" if name else ""
