"""Turn-by-turn directions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from routing import wording
from routing.arrays import Floats, Ints
from routing.sphere import bearing, wrap
from routing.streets.network import Network
from routing.trips.stretches import Stretches

_COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_STRAIGHT, _SLIGHT, _SHARP = 20, 45, 135  # Degrees.


class Step(NamedTuple):
    """What to do at a point, and the metres and seconds from there to the next step."""

    instruction: str
    maneuver: str  # depart, continue, turn, keep, u-turn, roundabout, ferry, via or arrive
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
    legs: int,
    line: Floats,
    starts: Ints,
    length: Floats,
    time: Floats,
) -> list[Step]:
    """`starts`, `length` and `time` are per stretch."""
    guide, maneuvers = _Guide(net, stretches.edge), list[_Maneuver]()
    for leg in range(legs):
        first, end = np.searchsorted(stretches.leg, (leg, leg + 1)).tolist()
        if first < end:
            (lon, lat), (next_lon, next_lat) = line[starts[first]], line[starts[first + 1]]
            if len(ahead := line[starts[first] + 1 : starts[first + 1]]):
                next_lon, next_lat = ahead[0]
            maneuvers += guide.leg(first, end, float(bearing(lat, lon, next_lat, next_lon)))
        last = leg == legs - 1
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
        streets, street = net.layout.streets, net.layout.edges.street[edges]
        self.names = [
            name or ref for name, ref in zip(streets.name[street], streets.ref[street], strict=True)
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
                name, which = self.names[stretch], wording.ordinal(exits)
                words = f"At the roundabout, take the {which} exit{_with('onto', name)}"
                return _Maneuver(entry, words, "roundabout", "", name, exits), stretch
            stretch += 1
        entering = _Maneuver(entry, "Enter the roundabout", "roundabout", "", self.names[entry])
        return (None if self.circling[entry - 1] else entering), end

    def _turn(self, stretch: int, current: str) -> _Maneuver | None:
        layout, name = self.layout, self.names[stretch]
        before, after = self.edges[stretch - 1 : stretch], self.edges[stretch : stretch + 1]
        if layout.is_u_turn(before, after)[0]:
            return _Maneuver(stretch, f"Make a U-turn{_with('on', name)}", "u-turn", "", name)
        was, now = self.highway[stretch - 1], self.highway[stretch]
        if now == "ferry" != was:
            return _Maneuver(stretch, f"Take the ferry {name}".strip(), "ferry", "", name)
        if was == "ferry" != now:
            return _Maneuver(stretch, f"Leave the ferry{_with('onto', name)}", "continue", "", name)

        others = layout.leaving[layout.head[before[0]]]
        others = others[(others != after[0]) & ~layout.is_u_turn(before, others)]
        angle, other_angles = layout.turn_angle(before, after)[0], layout.turn_angle(before, others)
        side, renamed = "right" if angle > 0 else "left", bool(name) and name != current
        where = _with("onto" if renamed else "to stay on", name)
        if len(others) and abs(angle) > _SLIGHT:
            direction = f"sharp {side}" if abs(angle) > _SHARP else side
            return _Maneuver(stretch, f"Turn {direction}{where}", "turn", direction, name)

        # At a fork, say nothing if only the route's branch carries on the road.
        forks = np.abs(other_angles) <= _SLIGHT
        alike = layout.streets.highway[layout.edges.street[others]] == was
        named_alike = layout.streets.name[layout.edges.street[others]] == self.names[stretch - 1]
        if forks.any() and (
            now != was or name != self.names[stretch - 1] or (forks & alike & named_alike).any()
        ):
            rival = other_angles[np.abs(other_angles - angle).argmin()]
            side = "right" if angle > rival else "left"
            return _Maneuver(stretch, f"Keep {side}{where}", "keep", side, name)
        if not renamed:
            return None
        if len(others) and abs(angle) > _STRAIGHT:
            return _Maneuver(
                stretch, f"Turn slightly {side}{where}", "turn", f"slight {side}", name
            )
        return _Maneuver(stretch, f"Continue{where}", "continue", "straight", name)


def _with(preposition: str, name: str) -> str:
    return f" {preposition} {name}" if name else ""
