"""One verb for every kind of page."""

from typing import Any

from routing.comparisons.comparison import Comparison
from routing.comparisons.study import Study
from routing.maps.base_map import BaseMap
from routing.maps.comparison_page import comparison_page
from routing.maps.page import Page
from routing.maps.route_page import route_page
from routing.maps.study_page import study_page
from routing.streets.network import Network, checked_network
from routing.support import checks
from routing.support.errors import BadInput
from routing.trips.route import Route


def draw(
    result: Any,
    *,
    before: Any = None,
    network: Network | None = None,
    column: str | None = None,
    tiles: Any = None,
) -> Page:
    """A Folium map of any result, network or GeoPandas object. Call `save` on it.

    `before` is the same analysis or route without a scenario, to set beside it. For a table of your
    own, `network` gives the base map and `column` the colours. The page needs no internet, unless
    `tiles` names a provider or is a `folium.TileLayer`.
    """
    if isinstance(result, Route | Comparison | Study | Network):
        checks.unused(
            f"is for tables, not a {type(result).__name__}", network=network, column=column
        )
    if isinstance(result, Comparison | Study | Network):
        checks.unused(f"is for routes and tables, not a {type(result).__name__}", before=before)
    if isinstance(result, Route):
        if not isinstance(before, Route | None):
            raise BadInput(f"before must be a route too, not {type(before).__name__}")
        return route_page(result, before, tiles)
    if isinstance(result, Comparison):
        return comparison_page(result, tiles)
    if isinstance(result, Study):
        return study_page(result, tiles)
    if isinstance(result, Network):
        context = {"info": result.info()}
        return Page("network", result.name, BaseMap(result), data={}, context=context, tiles=tiles)
    from routing.maps.theme_page import theme_page
    from routing.maps.themes import theme_of

    network = None if network is None else checked_network(network)
    earlier = None if before is None else theme_of(before, network, column)
    return theme_page(theme_of(result, network, column), earlier, tiles)
