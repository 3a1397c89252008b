"""One trip from place to place."""

from __future__ import annotations

import json
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from routing.search.algorithms import INFLATION
from routing.search.heuristics import Heuristic
from routing.streets.network import Network, Weight
from routing.streets.snapping import MAX_DISTANCE, Places
from routing.support.arrays import Floats, Ints, ranges
from routing.support.errors import BadInput, NoRoute
from routing.support.files import write_text
from routing.support.sphere import wrap
from routing.tables.points import is_one_point
from routing.trips import export
from routing.trips.directions import Step, directions
from routing.trips.finders import Finder, finder_for
from routing.trips.itinerary import travel
from routing.trips.locating import Snapping, locate_stops

if TYPE_CHECKING:
    from geopandas import GeoDataFrame


class Route:
    """Times are seconds and lengths metres, counted between the snapped points."""

    def __init__(self, net: Network, finder: Finder, stops: Places) -> None:
        stretches = travel(finder, stops)
        costing = finder.costing
        if isinstance(stretches, int):
            raise _no_route(net, stops, stretches)
        self.network, self.weight, self.algorithm = net, costing.name, finder.algorithm
        self.bound = finder.bound  # The cost is at most this many times the least.
        self.places, self._stretches = stops, stretches
        self._lengths, self.length = self._sum(net.column("length"), 0.0)
        self._times, self.time = self._sum(net.column("time"), 1.0)
        by_time = self._times, self.time
        self._costs, self.cost = (
            by_time
            if costing.column == "time"
            else self._sum(costing.edge_weight, costing.delay_factor)
        )

    def _sum(self, per_edge: Floats, delay_factor: float) -> tuple[Floats, float]:
        each, per_leg = self._stretches.amounts(per_edge, delay_factor)
        return each, sum(per_leg.tolist())

    def __repr__(self) -> str:
        return f"<Route: {self.length:,.0f} m, {self.time:,.0f} s>"

    @property
    def stops(self) -> list[tuple[float, float]]:
        """The (lat, lon) on the street of the origin, each via point and the destination."""
        return list(zip(self.places.lat.tolist(), wrap(self.places.lon).tolist(), strict=True))

    @property
    def snap_distances(self) -> list[float]:
        """How far each stop is from the point as given."""
        return self.places.distance.tolist()  # type: ignore[no-any-return]

    @cached_property
    def _line(self) -> tuple[Floats, Ints]:
        whole = np.array([0, len(self._stretches.edge)])
        line, starts = self._stretches.lines(self.network.layout, whole)
        if len(line) == 0:
            line = np.array([self.stops[0][::-1]] * 2)
        return line, starts

    @cached_property
    def geometry(self) -> shapely.LineString:
        """Longitude and latitude. Across the antimeridian, longitudes run on past 180."""
        return shapely.linestrings(self._line[0])

    @cached_property
    def edges(self) -> GeoDataFrame:
        """The edges travelled, under their index in `net.edges`, cut to the part that is used.

        `time` includes the `delay` of turning onto the edge, so each column adds up to the route's.
        """
        from geopandas import GeoDataFrame

        from routing.streets.frames import WGS84, edge_labels

        stretches, (line, starts) = self._stretches, self._line
        row, point = ranges(starts[:-1], np.diff(starts) + 1)
        columns = {
            **edge_labels(self.network.layout, stretches.edge),
            "length": self._lengths,
            "time": self._times,
            "delay": stretches.delay,
            "cost": self._costs,
            "leg": np.repeat(np.arange(len(stretches.first) - 1), np.diff(stretches.first)),
        }
        lines = shapely.linestrings(line[point], indices=row) if len(row) else []
        frame = GeoDataFrame(columns, geometry=lines, crs=WGS84)
        return frame.set_axis(stretches.edge).rename_axis("edge")

    @property
    def nodes(self) -> GeoDataFrame:
        """The rows of `net.nodes` that the route touches, in order."""
        stretches, layout = self._stretches, self.network.layout
        first = self.places.junction[:1]
        passed = layout.head[stretches.edge[stretches.end == 1]]
        return self.network.nodes.loc[np.append(first[first >= 0], passed)]

    @cached_property
    def steps(self) -> list[Step]:
        """Turn-by-turn directions."""
        return directions(self.network, self._stretches, *self._line, self._lengths, self._times)

    def summary(self) -> dict[str, Any]:
        """The route in plain values, fit for JSON."""
        return {
            "mode": self.network.mode,
            "weight": self.weight,
            "algorithm": self.algorithm,
            "cost": self.cost,
            "time": self.time,
            "length": self.length,
            "stops": self.stops,
            "snap_distances": self.snap_distances,
            "steps": [step._asdict() for step in self.steps],
        }

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return export.geojson_feature(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the route as .geojson or .gpx. For a page, see `routing.draw`."""
        suffix = Path(path).suffix.lower()
        if suffix in (".geojson", ".json"):
            collection = {"type": "FeatureCollection", "features": [self.__geo_interface__]}
            write_text(path, json.dumps(collection, ensure_ascii=False) + "\n")
        elif suffix == ".gpx":
            write_text(path, export.gpx(self))
        else:
            raise BadInput(f"cannot write a route as {path}; use .geojson or .gpx")


def _roles(stops: int) -> list[str]:
    return ["origin", *(f"via point {number}" for number in range(1, stops - 1)), "destination"]


def _no_route(net: Network, stops: Places, stop: int) -> NoRoute:
    roles = _roles(len(stops.street))
    start, end = (
        f"{roles[at]} ({stops.lat[at]:.5f}, {wrap(stops.lon[at]):.5f})" for at in (stop - 1, stop)
    )
    stranded = [roles[at] for at in (stop - 1, stop) if net.topology.stranded[stops.street[at]]]
    why = ""
    if stranded:
        why = f"; the {stranded[0]} is on a street cut off from the rest"
    elif len(set(net.topology.street_island[stops.street[stop - 1 : stop + 1]])) > 1:
        why = "; no street or ferry in the network joins their two parts"
    elif net.layout.edges.closed.any():
        why = "; note that some streets are closed"
    return NoRoute(f"no legal {net.mode} route leads from the {start} to the {end}{why}")


def route(
    net: Network,
    origin: Any,
    destination: Any,
    *,
    via: Any = (),
    weight: Weight = "time",
    algorithm: str | None = None,
    heuristic: Heuristic | None = None,
    inflation: float = INFLATION,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
) -> Route:
    """The best legal route, through any `via` points in order. Raises `NoRoute` if there is none.

    A point is (lat, lon), a geometry, a street name, or a crossing such as "Main St & 5th Ave".
    Without `algorithm` it uses the index if the network has one, and else A*.
    """
    points = [origin, *_via_points(via), destination]
    stops = locate_stops(net, points, _roles(len(points)), Snapping(snap_to, max_distance))
    return Route(net, finder_for(net, net.costing(weight), algorithm, heuristic, inflation), stops)


def _via_points(via: Any) -> list[Any]:
    if hasattr(via, "to_crs") or hasattr(via, "columns"):
        return [via.iloc[[row]] for row in range(len(via))]
    if via is None:
        return []
    return [via] if is_one_point(via) or not np.iterable(via) else list(via)
