"""One verb for every kind of page."""

from typing import Any

from routing.errors import BadInput
from routing.maps.base_map import BaseMap
from routing.maps.comparison_page import comparison_page
from routing.maps.page import Page
from routing.maps.route_page import route_page
from routing.maps.study_page import study_page
from routing.streets.network import Network
from routing.trips.comparison import Comparison
from routing.trips.route import Route
from routing.trips.study import Study


def draw(result: Any, *, tiles: Any = None) -> Page:
    """A Folium map of a comparison, a route, a study or a network. Call `save` on it.

    The page needs no network, unless `tiles` names a provider or is a `folium.TileLayer`.
    """
    if isinstance(result, Comparison):
        return comparison_page(result, tiles)
    if isinstance(result, Route):
        return route_page(result, tiles)
    if isinstance(result, Study):
        return study_page(result, tiles)
    if isinstance(result, Network):
        context = {"info": result.info()}
        return Page("network", result.name, BaseMap(result), data={}, context=context, tiles=tiles)
    raise BadInput(f"cannot draw a {type(result).__name__}; give a result of this toolkit")
