"""The page for one route, with its directions."""

from typing import Any

import numpy as np
import shapely

from routing.maps.base_map import BaseMap, Window, beside_streets
from routing.maps.page import Page
from routing.support.arrays import Floats
from routing.trips.route import Route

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
    """For `drawRoute` in assets/base.js."""
    off_street = np.flatnonzero(route.line.off_street)
    return {"line": route_line(route).round(6).tolist(), "offStreet": off_street.tolist()}


def route_page(route: Route, before: Route | None, tiles: Any) -> Page:
    net, line, stops = route.network, route_line(route), route.snaps
    corners = np.array([(step.lat, step.lon) for step in route.steps])
    earlier = np.zeros((0, 2)) if before is None else route_line(before)
    data = {
        "before": earlier.round(6).tolist(),
        "route": route_data(route),
        "stops": beside_streets(net, np.column_stack([stops.point_lat, stops.point_lon])).tolist(),
        "steps": beside_streets(net, corners).tolist(),
    }
    base = BaseMap(net, Window.round(*np.concatenate([line, earlier]).T))
    context = {"route": route, "before": before, "arrows": _ARROWS}
    return Page("route", f"Route in {net.name}", base, data=data, context=context, tiles=tiles)
