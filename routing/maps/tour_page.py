"""The page for a tour: each vehicle's route, stops, load and hours."""

from typing import Any

from routing.analysis.tours.plans import Tour
from routing.maps.page import Look, Page
from routing.maps.route_page import (
    Earlier,
    Itinerary,
    gaps_between,
    itineraries_page,
    route_colour,
    stop_places,
)
from routing.support import wording
from routing.support.arrays import Array
from routing.support.errors import BadInput
from routing.tables.marks import name_column, row_names
from routing.trips.route import Route

_MOST_UNSERVED_NAMED = 3


def tour_page(tour: Tour, before: Any, look: Look) -> Page:
    if not isinstance(before, Tour | None):
        raise BadInput(f"before must be a tour too, not {type(before).__name__}")
    if not tour.routes:
        raise BadInput(f"there is nothing to draw: {tour.headline}")
    itineraries = [
        _itinerary(tour, vehicle, tour.routes[at], route_colour(at))
        for at, vehicle in enumerate(tour.vehicles.index)
    ]
    earlier = Earlier(before.routes, before.headline, _gaps(before, tour)) if before else None
    return itineraries_page(tour.headline, itineraries, earlier, look, _unserved(tour))


def _itinerary(tour: Tour, vehicle: int, route: Route, colour: str) -> Itinerary:
    name, own = f"Vehicle {vehicle}", tour.vehicles.loc[vehicle]
    facts = [wording.counted(own["stops"], "stop")]
    if own["load"]:
        facts.append(f"load {wording.figure(own['load'])}")
    if "leaves" in own:
        facts.append(f"{own['leaves']} to {own['arrives']}")
    else:
        facts.append(f"{wording.duration(own['arrival'] - own['departure'])} in all")
    pins = _pins(name, route, tour.timetable(vehicle), colour)
    return Itinerary(name, route, colour, " · ".join(facts), pins)


def _pins(vehicle: str, route: Route, stops: Any, colour: str) -> list[dict[str, Any]]:
    """For `drawPins` in assets/routes.js. A vehicle may set off from its first stop."""
    places = stop_places(route)
    # A route that begins at its first stop has one name fewer.
    first = int(len(route.stop_names or ()) > len(stops))
    pins = [{"place": place, "kind": "start", "label": "start"} for place in places[:first]]
    for at, name in enumerate(_names(stops)):
        rows = [[vehicle, f"stop {at + 1} of {len(stops)}"]]
        if "arrives" in stops:
            rows.append(["Arrives", stops["arrives"].iloc[at]])
        pin = {"place": places[first + at], "kind": "stop", "label": str(at + 1)}
        pins.append(pin | {"colour": colour, "title": name, "rows": rows})
    ends = places[first + len(stops) :]
    return pins + [{"place": place, "kind": "goal", "label": "end"} for place in ends]


def _names(stops: Any) -> Array:
    return row_names(stops.index, name_column(stops), "row")


def _unserved(tour: Tour) -> str:
    named = tour.unserved.iloc[:_MOST_UNSERVED_NAMED]
    said = [f"{name} ({why})" for name, why in zip(_names(named), named["reason"], strict=True)]
    if more := len(tour.unserved) - len(named):
        said.append(f"{more:,} more")
    return f"Not served: {wording.listing(said)}." if said else ""


def _gaps(before: Tour, after: Tour) -> list[str]:
    def counts(tour: Tour) -> dict[str, int]:
        return {"stop": len(tour.stops) - len(tour.unserved), "vehicle": len(tour.routes)}

    more = {noun: count - counts(before)[noun] for noun, count in counts(after).items()}
    return gaps_between(before, after) + [
        f"{wording.counted(abs(gap), noun)} {'more' if gap > 0 else 'fewer'}"
        for noun, gap in more.items()
        if gap
    ]
