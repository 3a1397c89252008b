"""Puts a request's coordinates on the streets."""

from typing import Any

import numpy as np

from routing.server.osrm.asking import Asked, Refusal, metres, whole
from routing.streets.costing import Costing
from routing.streets.facing import Facing, Heading, Nearby, nearby
from routing.streets.network import Network
from routing.streets.snapping import MAX_DISTANCE, Snaps
from routing.support.errors import OffNetwork
from routing.support.sphere import wrap_one
from routing.trips.locating import Snapping, locate_stops

Json = dict[str, Any]
_APART = 1e-12  # Of a street, so that two headings at one spot are two spots.


class Waypoints:
    """The options that every service has."""

    def __init__(self, net: Network, asked: Asked) -> None:
        self._net, self._points = net, asked.points
        self.radiuses, self.bearings = asked.each("radiuses"), asked.each("bearings")
        self._snap_to = {"default": "street", "any": "nearest"}[
            asked.choice("snapping", "default", "any")
        ]
        self._hint = {"hint": ""} if asked.flag("generate_hints", True) else {}
        self._are_skipped = asked.flag("skip_waypoints")
        asked.text("hints")
        if not set(asked.each("approaches") or ()) <= {"", "unrestricted"}:
            raise Refusal("InvalidOptions", "approaches may only be unrestricted.")

    def place(self) -> tuple[Snaps, Costing]:
        """With the costing that keeps to their bearings."""
        costing, count = self._net.costing("time"), len(self._points)
        if not (any(self.bearings or ()) or len(set(self.radiuses or ())) > 1):
            return self._placed(range(count)), costing
        parts, barred = [], {}
        for at in range(count):
            if not (self.bearings and self.bearings[at]):
                parts.append(self._placed(range(at, at + 1)))
                continue
            snap, (fits,) = self.near(at, 1, joined=self._snap_to == "street")
            snap.fraction[0] += at * _APART
            if not fits.all():
                edge = self._net.layout.street_edges[snap.street[0], fits.argmin()]
                barred[int(snap.street[0]), float(snap.fraction[0])] = int(edge)
            parts.append(snap)
        return Snaps(*map(np.concatenate, zip(*parts, strict=True))), Facing(costing, barred)

    def near(self, at: int, count: int, joined: bool = False) -> Nearby:
        """`joined` leaves out streets that are cut off from the rest."""
        heading = Heading()
        if self.bearings and self.bearings[at]:
            degrees, _, tolerance = self.bearings[at].partition(",")
            heading = Heading(whole(degrees, "bearings", 360), whole(tolerance, "bearings", 180))
        topology = self._net.topology
        shunned = topology.stranded if joined else topology.closed_streets
        found = nearby(self._net, self._points[at], count, self._radius(at), heading, shunned)
        if len(found.fits) == 0:
            raise Refusal("NoSegment", _no_segment(at))
        return found

    def _radius(self, at: int) -> float:
        return metres(self.radiuses[at], MAX_DISTANCE) if self.radiuses else MAX_DISTANCE

    def _placed(self, some: range) -> Snaps:
        snapping = Snapping(self._snap_to, self._radius(some[0]), approach=False)
        points = self._points[some.start : some.stop]
        try:
            return locate_stops(self._net, points, list(map(_no_segment, some)), snapping)
        except OffNetwork as error:
            raise Refusal("NoSegment", str(error)) from None

    def told(self, snaps: Snaps) -> list[Json]:
        names = self._net.layout.streets.name[snaps.street].tolist()
        columns = zip(
            names, snaps.lon.tolist(), snaps.lat.tolist(), snaps.distance.tolist(), strict=True
        )
        return [
            {
                "name": name,
                "location": [round(wrap_one(lon), 6), round(lat, 6)],
                "distance": distance,
                **self._hint,
            }
            for name, lon, lat, distance in columns
        ]

    def unless_skipped(self, **lists: Any) -> Json:
        return {} if self._are_skipped else lists


def _no_segment(at: int) -> str:
    """VROOM reads the number from these very words."""
    return f"Could not find a matching segment for coordinate {at}"
