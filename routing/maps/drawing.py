"""One verb for every kind of page."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np

from routing.analysis.tours.plans import Tour
from routing.comparisons.comparison import Comparison
from routing.comparisons.graph_comparison import GraphComparison
from routing.comparisons.study import Study
from routing.maps.base_map import BaseMap
from routing.maps.comparison_page import comparison_page
from routing.maps.diagram_page import diagram_page
from routing.maps.page import Look, Page
from routing.maps.route_page import route_page
from routing.maps.study_page import study_page
from routing.maps.tour_page import tour_page
from routing.search.graph import Graph
from routing.streets.network import Network, checked_network
from routing.support import checks, wording
from routing.support.errors import BadInput
from routing.tables.provenance import provenance
from routing.traces.matching import Match
from routing.trips.route import Route


def draw(
    result: Any,
    *,
    title: str | None = None,
    theme: str | None = None,
    before: Any = None,
    network: Network | None = None,
    column: str | None = None,
    breaks: Any = None,
    positions: Any = None,
    at: Any = None,
    tiles: Any = None,
) -> Page:
    """A Folium map of any result, list of routes, network, small graph or GeoPandas object.

    Call `save` on it. `theme` is "dark" or "light"; by default only paper is light. `before` is the
    same analysis, route or tour without a scenario, to set beside it. For a table, `network` gives
    the base map, `column` the colours, and `breaks` the limits between them. `positions` maps a
    graph's vertices to (x, y). `at` is the time for which to show learned speeds; by default, the
    slowest. The page needs no internet, unless `tiles` names a provider or is a `folium.TileLayer`.
    """
    look, what = Look(title, theme, tiles).checked(), type(result).__name__
    if isinstance(result, str | PathLike):
        raise BadInput(
            f"cannot draw the file name {str(result)!r}; read it first: a network with "
            "routing.load, points with routing.read_points, speeds with pandas"
        )
    for_tables = {"network": network, "column": column, "breaks": breaks, "at": at}
    if isinstance(result, Tour):
        checks.unused("is not for a tour", **for_tables, positions=positions)
        return tour_page(result, before, look)
    is_graph = isinstance(result, Graph | GraphComparison)
    are_routes = isinstance(result, Route | list | tuple | Mapping)
    if not is_graph:
        checks.unused(f"is for graphs, not a {what}", positions=positions)
    traces = _traces_of(result) if column is None else None
    if not (is_graph or are_routes or traces or isinstance(result, Comparison | Study | Network)):
        return _table_page(result, before, network, column, breaks, at, look)
    checks.unused(f"is for tables, not {'traces' if traces else f'a {what}'}", **for_tables)
    if not isinstance(result, Route):
        checks.unused(f"is for a route, a tour or a table, not a {what}", before=before)
    if is_graph:
        checks.unused("is for maps, not for the diagram of a graph", tiles=tiles)
        return diagram_page(result, positions, look)
    if traces:
        from routing.maps.match_page import match_page

        return match_page(traces[0], traces[1], look)
    if are_routes:
        return route_page(result, before, look)
    if isinstance(result, Comparison):
        return comparison_page(result, look)
    if isinstance(result, Study):
        return study_page(result, look)
    return _network_page(result, look)


def _network_page(net: Network, look: Look) -> Page:
    km = wording.number(round(net.layout.street_metres.sum() / 1000, 1))
    junctions = wording.counted(len(net.layout.junctions.lat), "junction")
    heading = f"{km} km of streets and {junctions}"
    return Page("network", heading, BaseMap(net), look, data={}, context={})


def _traces_of(result: Any) -> Any:
    """For a match or rows of `matches`: their `Matched`, and the numbers of their traces."""
    if (note := provenance(result)) == "matches" and note and result.ndim == 2:
        labels = note.subject.traces.labels
        is_intact = result.index.names == labels.names and result.index.isin(labels).all()
        return (note.subject, labels.get_indexer(result.index)) if is_intact else None
    return (result.matched, np.zeros(1, int)) if isinstance(result, Match) else None


def _table_page(
    table: Any,
    before: Any,
    network: Network | None,
    column: str | None,
    breaks: Any,
    at: Any,
    look: Look,
) -> Page:
    from routing.maps.analysis_page import analysis_page
    from routing.maps.congestion import congestion_overlay, is_learned
    from routing.maps.overlays import overlay_of

    network = None if network is None else checked_network(network)
    if is_learned(table):
        checks.unused("is not for speeds", before=before, column=column)
        return analysis_page(congestion_overlay(table, network, at), None, breaks, look)
    note = provenance(table)
    is_plain = column is None and before is None
    if note and note == "site" and is_plain and table.index.equals(note.figures.index):
        before, table = note.subject()
        look = look._replace(title=look.title or note.heading)
    if isinstance(before, Route | Network | Comparison):
        raise BadInput(f"before must be the same analysis, not a {type(before).__name__}")
    overlay = overlay_of(table, network, column, is_alone=before is None)
    checks.unused("is for learned speeds", at=at)
    earlier = None if before is None else overlay_of(before, network, column)
    return analysis_page(overlay, earlier, breaks, look)
