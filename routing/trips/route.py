"""One trip from place to place."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from routing.search.heuristics import Heuristic
from routing.streets.costing import Costing
from routing.streets.network import Network
from routing.streets.snapping import MAX_DISTANCE, Snaps
from routing.streets.weights import Rates, WeightLike
from routing.support import checks
from routing.support.arrays import Floats, Ints
from routing.support.errors import BadInput
from routing.support.files import write_text
from routing.support.sphere import wrap
from routing.tables.points import as_points, one_point
from routing.trips import climbing, export
from routing.trips.directions import Step, directions
from routing.trips.distinct_street import distinct_street
from routing.trips.finders import Finder, finders_for
from routing.trips.itinerary import travel
from routing.trips.legs import Legs, Stretches
from routing.trips.lines import Lines, leg_lines
from routing.trips.locating import Snapping, locate_stops
from routing.trips.no_route import no_route, stop_roles

if TYPE_CHECKING:
    from geopandas import GeoDataFrame
    from pandas import DataFrame


class Route:
    """One trip from point to point, on `network`.

    `algorithm` found it under `weight`, and its cost is at most `bound` times the least.
    """

    rivals: Sequence[Ints] = ()  # The edges of its alternatives,
    earlier: Sequence[Route] = ()  # and those of them that come before it.
    stop_names: Sequence[str] | None = None  # What directions call each stop after the first.

    def __init__(
        self,
        net: Network,
        costing: Costing,
        stops: Snaps,
        legs: Legs,
        algorithm: str,
        bound: float,
    ) -> None:
        self.network, self.weight, self.algorithm = net, costing.name, algorithm
        self.bound = bound
        self.snaps, self._costing, self._legs = stops, costing, legs

    @cached_property
    def length(self) -> float:
        """Metres."""
        return self._total(self._costing.length)

    @cached_property
    def time(self) -> float:
        """Seconds, with the delays at junctions."""
        return self._total(self._costing.time)

    @cached_property
    def cost(self) -> float:
        """The total of the weight that was minimised."""
        return self.time if self._costing.is_travel_time else self._total(self._costing.rates)

    @property
    def approach(self) -> float:
        """The metres of `length` that lie off the streets."""
        return float(sum(self._legs.approach.tolist()))

    def _total(self, rates: Rates) -> float:
        return float(sum(self._legs.amounts(rates)[1].tolist()))

    def __repr__(self) -> str:
        return f"<Route: {self.length:,.0f} m, {self.time:,.0f} s>"

    @property
    def stops(self) -> list[tuple[float, float]]:
        """The (lat, lon) on the street of the origin, each via point and the destination."""
        return list(zip(self.snaps.lat.tolist(), wrap(self.snaps.lon).tolist(), strict=True))

    @property
    def snap_distances(self) -> list[float]:
        """How far each stop is from the point as given."""
        return self.snaps.distance.tolist()  # type: ignore[no-any-return]

    @property
    def stretches(self) -> Stretches:
        return self._legs.stretches

    @cached_property
    def label(self) -> str:
        """The named street on which it runs furthest where its alternatives do not.

        No two of them have the same.
        """
        taken = [route.label for route in self.earlier]
        return distinct_street(self.network.layout, self.stretches, self.rivals, taken)

    @cached_property
    def line(self) -> Lines:
        ends = self.snaps.take(slice(0, -1)), self.snaps.take(slice(1, None))
        return leg_lines(self.network.layout, self._legs, *ends, joined=True)

    @cached_property
    def geometry(self) -> shapely.LineString:
        """A LineString in longitude and latitude. Across the antimeridian it runs on past 180."""
        return shapely.linestrings(self.line.points)

    @cached_property
    def edges(self) -> GeoDataFrame:
        """The edges travelled, under their index in `net.edges`, cut to the part that is used.

        `length`, `time` and `cost` add up to the route's. So `time` includes the `delay` of turning
        onto the edge, and a leg's first and last rows include their `approach` off the street.
        """
        from routing.trips.route_edges import route_edges

        return route_edges(self.network.layout, self._costing, self.snaps, self._legs)

    @property
    def nodes(self) -> GeoDataFrame:
        """The rows of `net.nodes` that the route touches, in order."""
        stretches, layout = self._legs.stretches, self.network.layout
        first = self.snaps.junction[: int(not self._legs.is_straight[0])]
        passed = np.append(first[first >= 0], layout.head[stretches.edge[stretches.end == 1]])
        if self.network.own_nodes is None:
            from routing.streets.frames import some_junctions

            return some_junctions(layout, passed)
        rows = self.network.own_nodes.reindex(passed)
        if "lat" not in rows or not np.array_equal(rows["lat"], layout.junctions.lat[passed]):
            raise BadInput("rows of net.nodes were dropped or numbered afresh; do that to a copy")
        return rows

    @cached_property
    def _climbs(self) -> tuple[float | None, float | None]:
        layout = self.network.layout
        if layout.heights is None:
            return None, None
        up, down = climbing.leg_climbs(layout, layout.heights, self.stretches).sum(axis=1).tolist()
        return up, down

    @property
    def ascent(self) -> float | None:
        """Metres climbed. None without heights, and NaN if they miss part of the route."""
        return self._climbs[0]

    @property
    def descent(self) -> float | None:
        """Metres descended, as a positive number."""
        return self._climbs[1]

    @property
    def heights(self) -> DataFrame:
        """The `elevation` at each `distance` along the streets, at least every 20 m."""
        import pandas as pd

        return pd.DataFrame(dict(zip(("distance", "elevation"), self._heights(), strict=True)))

    def _heights(self) -> tuple[Floats, Floats]:
        layout, stretches = self.network.layout, self._legs.stretches
        if layout.heights is None:
            raise BadInput(f"{self.network.name} has no heights; load it with elevation")
        if len(stretches.edge) == 0:
            return np.zeros(1), layout.heights.at(self.snaps.street[:1], self.snaps.fraction[:1])
        return climbing.heights_along(layout, layout.heights, stretches)

    @property
    def timing(self) -> str:
        """What `time` is for, such as "on empty roads"."""
        return self.network.timing(self._costing)

    @cached_property
    def steps(self) -> list[Step]:
        """Turn-by-turn directions: a list of `Step`."""
        return directions(
            self.network, self._costing, self.snaps, self._legs, self.line, self.stop_names
        )

    def summary(self) -> dict[str, Any]:
        """The route in plain values, fit for JSON."""
        climbs = zip(("ascent", "descent"), self._climbs, strict=True)
        return {
            "mode": self.network.mode,
            "weight": self.weight,
            "algorithm": self.algorithm,
            **({"label": self.label} if self.rivals else {}),
            "cost": self.cost,
            "time": self.time,
            "timing": self.timing,
            "length": self.length,
            **{
                name: None if np.isnan(metres) else metres
                for name, metres in climbs
                if metres is not None
            },
            "approach": self.approach,
            "stops": self.stops,
            "snap_distances": self.snap_distances,
            "steps": [step._asdict() for step in self.steps],
        }

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return export.geojson_feature(self.line.points, self.summary(), self.network.about.from_osm)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the route as .geojson or .gpx. For a page, see `routing.draw`."""
        save_routes([self], path)

    def _track(self) -> export.Track:
        heights = np.full(len(self.line.points), np.nan)
        if self.ascent is not None:
            heights = climbing.heights_of_points(self.line, *self._heights())
        return export.Track(self.line.points, heights, self.steps)


def save_routes(routes: Sequence[Route], path: str | PathLike[str]) -> None:
    suffix = Path(path).suffix.lower()
    if suffix in (".geojson", ".json"):
        collection = {
            "type": "FeatureCollection",
            "features": [r.__geo_interface__ for r in routes],
        }
        write_text(path, json.dumps(collection, ensure_ascii=False) + "\n")
    elif suffix == ".gpx":
        write_text(path, export.gpx([r._track() for r in routes], routes[0].network.about.from_osm))
    else:
        raise BadInput(f"cannot write a route as {path}; use .geojson or .gpx")


def find_route(net: Network, finder: Finder, stops: Snaps, turn_at_stops: bool = False) -> Route:
    legs = travel(finder, stops, turn_at_stops)
    if isinstance(legs, int):
        raise no_route(net, finder.costing, stops, legs)
    return Route(net, finder.costing, stops, legs, finder.algorithm, finder.bound)


def route(
    net: Network,
    origin: Any,
    destination: Any,
    *,
    via: Any = None,
    turn_at_stops: bool = False,
    weight: WeightLike = "time",
    algorithm: str | None = None,
    heuristic: Heuristic | None = None,
    inflation: float | None = None,
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
) -> Route:
    """The best legal route, through any `via` points in order. Raises `NoRoute` if there is none.

    A point is (lat, lon), a geometry, a street name, or a crossing such as "Main St & 5th Ave".
    Without `algorithm` it uses the index if the network has one, and else A*.
    With `turn_at_stops` it may set off either way from a via point, as a van does.
    `approach=False` leaves out the ways between the points and their streets.
    """
    if isinstance(via, shapely.LineString | shapely.MultiLineString):
        raise BadInput("via is a line, which is no one stop; give its points")
    between = [] if via is None else as_points(via, "via").each()
    points = [one_point(origin, "origin"), *between, one_point(destination, "destination")]
    snapping = Snapping(snap_to, max_distance, approach=approach)
    stops = locate_stops(net, points, stop_roles(len(points)), snapping)
    (finder,) = finders_for(net.costing(weight), [algorithm], heuristic, inflation).values()
    return find_route(net, finder, stops, checks.flag(turn_at_stops, "turn_at_stops"))
