"""Puts coordinates and names on streets, and says why where that fails."""

from typing import NamedTuple

import numpy as np

from routing.sources.area import covers
from routing.streets.heights import Heights
from routing.streets.network import Network
from routing.streets.snapping import SAME_SPOT_METRES, Snaps
from routing.support import checks, wording
from routing.support.arrays import Bools, Floats
from routing.support.errors import OffNetwork
from routing.support.sphere import wrap
from routing.tables.points import Points

_SUGGESTIONS = 5  # Only so many misses in a batch get a list of similar names.
_ON_THE_STREET = 1.0  # Metres. A street may bulge out of the area that it was clipped to.
_HEIGHT_ERROR = 2.0  # Metres between two streets side by side.


class Placer(NamedTuple):
    net: Network
    snap_to: str
    max_distance: float
    threads: int | None

    def place(self, points: Points) -> tuple[Snaps, dict[int, str]]:
        """With the problem of each point that has no place, by position."""
        lat, lon = points.lat, points.lon
        snaps = self.snap(lat, lon)
        problems: dict[int, str] = {}
        if len(lat) == 0 or snaps.street.min() >= 0:
            return snaps, problems

        found: dict[str, Snaps | OffNetwork] = {}
        for position, name in points.names.items():
            if name not in found:
                found[name] = self._by_name(name, suggest=len(problems) < _SUGGESTIONS)
            if isinstance(snap := found[name], OffNetwork):
                problems[position] = str(snap)
            else:
                snaps.put(np.array([position]), snap)

        lost = np.flatnonzero(snaps.street < 0)
        fits_swapped = self.snap(lon[lost], lat[lost]).street >= 0
        is_outside = self._is_outside(lat[lost], lon[lost])
        for position, swapped, outside in zip(lost.tolist(), fits_swapped, is_outside, strict=True):
            problem = self._problem(lat[position], lon[position], snaps.distance[position], outside)
            advice = "; swap latitude and longitude" if swapped else ""
            problems.setdefault(position, problem + advice)
        return snaps, dict(sorted(problems.items()))

    def snap(self, lat: Floats, lon: Floats) -> Snaps:
        net, snap_to, max_distance, threads = self
        if threads is not None:
            checks.whole_number(threads, "threads", 1)
        snaps = net.snapper.snap(lat, lon, snap_to, max_distance, threads)
        if net.profile.steepest and net.layout.heights:
            self._keep_off_slopes(net.layout.heights, snaps, lat, lon)
        if net.about.area is not None:  # Beyond it, the nearest street is most likely missing.
            snaps.lose(self._is_outside(lat, lon) & (snaps.distance > _ON_THE_STREET))
        return snaps

    def _keep_off_slopes(self, heights: Heights, snaps: Snaps, lat: Floats, lon: Floats) -> None:
        """Who cannot take a steep street cannot cross the hillside to a better one either."""
        ground = self.net.snapper.on_the_ground(lat, lon, self.threads)
        placed = np.flatnonzero(snaps.street >= 0)
        rise = heights.at(*snaps.take(placed)[:2]) - heights.at(*ground.take(placed)[:2])
        most = self.net.profile.steepest / 100 * snaps.distance[placed] + _HEIGHT_ERROR
        stuck = placed[(np.abs(rise) > most) & (ground.distance < snaps.distance)[placed]]
        snaps.put(stuck, ground.take(stuck))

    def _is_outside(self, lat: Floats, lon: Floats) -> Bools:
        if (area := self.net.about.area) is None:
            return np.zeros(len(lat), bool)
        return ~covers(area, lat, wrap(lon.clip(-360, 360)))

    def _by_name(self, name: str, suggest: bool) -> Snaps | OffNetwork:
        topology = self.net.topology
        try:
            lat, lon = topology.lookups.gazetteer.find(name, topology.stranded, suggest)
        except OffNetwork as miss:
            return miss
        at = np.array([lat]), np.array([lon])
        exact = self.net.snapper.snap(*at, "nearest", SAME_SPOT_METRES)
        if exact.street[0] >= 0:
            return exact.on_street()
        beside = self.snap(*at)
        if beside.street[0] >= 0:
            return beside
        return OffNetwork(f"{name!r} is closed, like all near it")

    def _problem(self, lat: float, lon: float, metres: float, outside: bool) -> str:
        if np.isnan(lat) or np.isnan(lon):
            return "the coordinates are missing"
        point = f"({lat:.10g}, {lon:.10g})"
        if np.isnan(metres):
            return f"{point} is not a latitude and longitude in degrees"
        if metres == np.inf:
            return "every street is closed"
        if outside:
            return f"{point} is outside the area that the network was clipped to"
        return (
            f"{point} is {wording.distance(metres)} from the nearest street, "
            f"beyond max_distance ({wording.distance(self.max_distance)})"
        )
