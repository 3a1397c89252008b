"""The page for a route or several, with their directions."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import shapely

from routing.maps.base_map import BaseMap, Window
from routing.maps.captions import network_facts, shared_and_own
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


class Itinerary(NamedTuple):
    name: str
    route: Route
    colour: str
    facts: str = ""
    pins: list[dict[str, Any]] | None = None  # By default the route's start, stops and goal.


class Earlier(NamedTuple):
    """What was given as `before`."""

    routes: list[Route]
    figures: str
    gaps: list[str]  # How the result differs from it.


def route_line(route: Route) -> Floats:
    """Latitude and longitude, as Leaflet has them."""
    return beside_streets(route.network, shapely.get_coordinates(route.geometry)[:, ::-1])


def route_data(route: Route) -> dict[str, Any]:
    """For `drawRoute` in assets/routes.js."""
    off_street = np.flatnonzero(route.line.off_street)
    return {"line": route_line(route).round(6).tolist(), "offStreet": off_street.tolist()}


def stop_places(route: Route) -> list[list[float]]:
    """As they were given, and not on their streets."""
    points = np.column_stack([route.snaps.point_lat, route.snaps.point_lon])
    return beside_streets(route.network, points).tolist()  # type: ignore[no-any-return]


def route_colour(at: int) -> str:
    return ROUTES[at % len(ROUTES)].css


def route_figures(route: Route) -> str:
    return f"{wording.duration(route.time)}, {wording.distance(route.length)}"


def gaps_between(before: Any, after: Any) -> list[str]:
    """In the time and length of two routes or tours."""
    return [
        f"{say(abs(gap))} {more if gap > 0 else less}"
        for gap, say, more, less in (
            (after.time - before.time, wording.duration, "slower", "quicker"),
            (after.length - before.length, wording.distance, "longer", "shorter"),
        )
        if abs(gap) > 0.5
    ]


def route_page(given: Any, before: Any, look: Look) -> Page:
    if not isinstance(before, Route | None):
        raise BadInput(f"before must be a route too, not {type(before).__name__}")
    named = enumerate(_named(given).items())
    itineraries = [Itinerary(name, route, route_colour(at)) for at, (name, route) in named]
    first, count = itineraries[0].route, len(itineraries)
    earlier = None
    if before:
        ends, earlier_ends = (route_line(route)[[0, -1]] for route in (first, before))
        if haversine(*ends.T, *earlier_ends.T).max() > 2 * MAX_DISTANCE:
            raise BadInput("before is a route between other places; to show both, draw a list")
        earlier = Earlier([before], route_figures(before), gaps_between(before, first))
    heading = route_figures(first) if count == 1 else wording.counted(count, "route")
    return itineraries_page(heading, itineraries, earlier, look)


def itineraries_page(
    heading: str, itineraries: list[Itinerary], earlier: Earlier | None, look: Look, note: str = ""
) -> Page:
    routes = [itinerary.route for itinerary in itineraries]
    earlier_routes = earlier.routes if earlier else []
    lines = [route_line(route) for route in (*routes, *earlier_routes)]
    base = BaseMap(routes[0].network, Window.round(*np.concatenate(lines).T))
    changes = {net: changes_of(net) for net in dict.fromkeys(route.network for route in routes)}
    shared, own = shared_and_own(_facts(routes))
    data = {
        "before": [line.round(6).tolist() for line in lines[len(routes) :]],
        "routes": list(map(_data, itineraries)),
    }
    context = {
        "eyebrow": shared,
        "itineraries": list(map(_card, itineraries, own)),
        "changes_by_network": changes,
        "before": earlier and _said(earlier, routes[0]),
        "arrows": _ARROWS,
        "note": note,
    }
    all_changes = [change for some in changes.values() for change in some]
    return Page("route", heading, base, look, data=data, context=context, changes=[all_changes])


def _facts(routes: list[Route]) -> list[list[str]]:
    of_networks = network_facts([route.network for route in routes])
    return [
        [*facts, f"by {route.weight}", route.timing]
        for route, facts in zip(routes, of_networks, strict=True)
    ]


def _said(earlier: Earlier, now: Route) -> str:
    own = shared_and_own(_facts([*earlier.routes[:1], now]))[1][0]
    gaps = wording.listing(earlier.gaps) if earlier.gaps else "no different"
    return f"Before: {', '.join([earlier.figures, *own])}. Now {gaps}."


def _card(itinerary: Itinerary, own_facts: list[str]) -> dict[str, Any]:
    route = itinerary.route
    return itinerary._asdict() | {
        "figures": route_figures(route),
        "facts": list(filter(None, [itinerary.facts, *own_facts])),
        "chart": None if route.ascent is None else height_chart(*route.heights.to_numpy().T),
    }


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


def _data(itinerary: Itinerary) -> dict[str, Any]:
    route = itinerary.route
    corners = np.array([(step.lat, step.lon) for step in route.steps])
    return route_data(route) | {
        "stops": stop_places(route),
        "colour": itinerary.colour,
        "pins": itinerary.pins,
        "steps": beside_streets(route.network, corners).tolist(),
        "streets": [step.name for step in route.steps],
    }
