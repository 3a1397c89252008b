"""Turn-by-turn directions."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from routing.streets.network import Network
from routing.support import wording
from routing.support.arrays import Floats, Ints
from routing.support.sphere import bearing, wrap
from routing.trips.stretches import Stretches

_COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_FAST_ROADS = ("motorway", "trunk")
_STRAIGHT, _SLIGHT, _SHARP = 20, 45, 135  # Degrees.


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
    stretches: Stretches,
    line: Floats,
    starts: Ints,
    length: Floats,
    time: Floats,
) -> list[Step]:
    """`starts`, `length` and `time` are per stretch."""
    guide = _Guide(net, stretches.edge)
    maneuvers = list[_Maneuver]()
    for leg, (first, end) in enumerate(pairwise(stretches.first.tolist())):
        if first < end:
            (lon, lat), (next_lon, next_lat) = line[starts[first] : starts[first] + 2]
            maneuvers += guide.leg(first, end, float(bearing(lat, lon, next_lat, next_lon)))
        last = leg == len(stretches.first) - 2
        words = "Arrive at the destination" if last else f"Arrive at stop {leg + 1}"
        maneuvers.append(_Maneuver(end, words, "arrive" if last else "via"))
    ends = [maneuver.stretch for maneuver in maneuvers[1:]] + [len(stretches.edge)]
    return [
        Step(
            *maneuver[1:],
            length=float(length[maneuver.stretch : end].sum()),
            time=float(time[maneuver.stretch : end].sum()),
            lat=float(line[starts[maneuver.stretch], 1]),
            lon=float(wrap(line[starts[maneuver.stretch], 0])),
        )
        for maneuver, end in zip(maneuvers, ends, strict=True)
    ]


class _Guide:
    def __init__(self, net: Network, edges: Ints) -> None:
        self.layout, self.edges = net.layout, edges
        streets = net.layout.streets
        street = net.layout.edges.street[edges]
        self.names = [
            (name or ref).replace(";", " / ")
            for name, ref in zip(streets.name[street], streets.ref[street], strict=True)
        ]
        self.highway = streets.highway[street]
        # Walkers go either way round, so for them a roundabout is only a street.
        self.circling = streets.roundabout[street] & (net.mode != "walk")

    def leg(self, first: int, end: int, heading: float) -> Iterator[_Maneuver]:
        compass, name = _COMPASS[round(heading / 45) % 8], self.names[first]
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
        if now == "ferry" != was:
            return say(f"Take the ferry ({name})" if name else "Take the ferry", "ferry")
        if was == "ferry" != now:
            return say(f"Leave the ferry{_with('onto', name)}", "continue")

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
