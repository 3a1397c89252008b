"""The page for a route or several, with their directions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from routing.maps.base_map import BaseMap, Window
from routing.maps.changes import changes_of
from routing.maps.charts import height_chart
from routing.maps.page import Look, Page
from routing.maps.palettes import ROUTES
from routing.maps.shapes import beside_streets
from routing.streets.snapping import MAX_DISTANCE
from routing.support import wording
from routing.support.arrays import Floats
from routing.support.errors import BadInput
from routing.support.sphere import haversine
from routing.trips.route import Route

if TYPE_CHECKING:
    from routing.analysis.tours.plans import Tour

MAX_ROUTES = 100
_ARROWS = {
    "straight": 0,
    "slight right": 45,
    "right": 90,
    "sharp right": 135,
    "slight left": -45,
    "left": -90,
    "sharp left": -135,
}


def route_line(route: Route) -> Floats:
    """Latitude and longitude, as Leaflet has them."""
    return beside_streets(route.network, shapely.get_coordinates(route.geometry)[:, ::-1])


def route_data(route: Route) -> dict[str, Any]:
    """For `drawRoute` in assets/routes.js."""
    off_street = np.flatnonzero(route.line.off_street)
    return {"line": route_line(route).round(6).tolist(), "offStreet": off_street.tolist()}


def tour_page(tour: Tour, look: Look) -> Page:
    if not tour.routes:
        raise BadInput(f"there is nothing to draw: {tour.headline}")
    names = [f"Vehicle {number}" for number in tour.vehicles.index]
    left = [f"{label} ({reason})" for label, reason in tour.unserved["reason"].iloc[:3].items()]
    more = [f"{len(tour.unserved) - 3:,} more"] * (len(tour.unserved) > 3)
    note = f"Not served: {wording.listing(left + more)}." if left else ""
    return route_page(dict(zip(names, tour.routes, strict=True)), None, look, tour.headline, note)


def route_page(given: Any, before: Any, look: Look, headline: str = "", note: str = "") -> Page:
    if not isinstance(before, Route | None):
        raise BadInput(f"before must be a route too, not {type(before).__name__}")
    routes = _named(given)
    first = next(iter(routes.values()))
    lines = [route_line(route) for route in (*routes.values(), before) if route]
    if before and haversine(*lines[0][[0, -1]].T, *lines[1][[0, -1]].T).max() > 2 * MAX_DISTANCE:
        raise BadInput("before is a route between other places; to show both, draw a list")
    base = BaseMap(first.network, Window.round(*np.concatenate(lines).T))
    changes = {net: changes_of(net) for net in dict.fromkeys(r.network for r in routes.values())}
    colours = [ROUTES[at % len(ROUTES)] for at in range(len(routes))]
    data = {
        "before": lines[-1].round(6).tolist() if before else [],
        "routes": [
            _with_directions(route) | {"colour": colour.css}
            for route, colour in zip(routes.values(), colours, strict=True)
        ],
    }
    context = {
        "routes": list(zip(routes, routes.values(), colours, strict=True)),
        "changes_by_network": changes,
        "before": before,
        "difference": before and _difference(before, first),
        "charts": [
            None if route.ascent is None else height_chart(*route.heights.to_numpy().T)
            for route in routes.values()
        ],
        "arrows": _ARROWS,
        "note": note,
    }
    heading = f"{wording.duration(first.time)}, {wording.distance(first.length)}"
    return Page(
        "route",
        headline or (heading if len(routes) == 1 else wording.counted(len(routes), "route")),
        base,
        look,
        data=data,
        context=context,
        changes=[[change for some in changes.values() for change in some]],
    )


def _named(given: Any) -> dict[Any, Route]:
    routes = given
    if not isinstance(given, Mapping):
        listed = [given] if isinstance(given, Route) else given
        routes = {_name(route, number): route for number, route in enumerate(listed, 1)}
    for other in (route for route in routes.values() if not isinstance(route, Route)):
        raise BadInput(f"a list to draw must hold routes, not a {type(other).__name__}")
    if not 0 < len(routes) <= MAX_ROUTES:
        raise BadInput(
            f"a page takes 1 to {MAX_ROUTES} routes, not {len(routes):,}; "
            "for more, draw the table that routing.routes gives"
        )
    return dict(routes)


def _name(route: Any, number: int) -> str:
    return f"{number}. Via {route.label}" if getattr(route, "rivals", ()) else f"Route {number}"


def _with_directions(route: Route) -> dict[str, Any]:
    net, stops = route.network, route.snaps
    corners = np.array([(step.lat, step.lon) for step in route.steps])
    return route_data(route) | {
        "stops": beside_streets(net, np.column_stack([stops.point_lat, stops.point_lon])).tolist(),
        "steps": beside_streets(net, corners).tolist(),
        "streets": [step.name for step in route.steps],
    }


def _difference(before: Route, after: Route) -> str:
    seconds, metres = after.time - before.time, after.length - before.length
    parts = [
        f"{say(abs(gap))} {more if gap > 0 else less}"
        for gap, say, more, less in (
            (seconds, wording.duration, "slower", "quicker"),
            (metres, wording.distance, "longer", "shorter"),
        )
        if abs(gap) > 0.5
    ]
    return wording.listing(parts) if parts else "no different"
