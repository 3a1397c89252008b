"""The live page, and what it is sent for each view."""

from typing import Any

import numpy as np
import shapely

from routing.comparisons.comparison import Comparison
from routing.maps.base_map import BaseMap
from routing.maps.comparison_page import SEARCH_SCRIPTS, cards_of, searches_data
from routing.maps.page import Look, Page, page_part
from routing.maps.route_page import route_data, route_figures
from routing.maps.shapes import beside_streets
from routing.search.algorithms import ALGORITHMS
from routing.streets.frames import edge_lines
from routing.support import wording
from routing.support.arrays import Ints
from routing.trips.route import Route

_SKETCH_FROM = 5000  # Nodes.


def explorer_page(base: BaseMap, defaults: dict[str, str]) -> str:
    titles = {name: algorithm.title for name, algorithm in ALGORITHMS.items()}
    page = Page(
        "explorer",
        "Search explorer",
        base,
        Look(),
        data={"defaults": defaults},
        context={"cards": [None] * 2, "algorithms": titles},
        scripts=(*SEARCH_SCRIPTS, "choices", "ends", "trip_views"),
    )
    return page.get_root().render()


def searches_view(comparison: Comparison, base: BaseMap, may_sketch: bool) -> dict[str, Any]:
    explorations = [run.exploration() for run in comparison.runs.values()]
    is_sketch = may_sketch and sum(run.junctions for run in comparison.runs.values()) > _SKETCH_FROM
    data = searches_data(comparison, base, explorations, is_sketch) | {"isSketch": is_sketch}
    cards = [page_part("search", card, comparison.weight) for card in cards_of(comparison)]
    if len(cards) == 1:  # Both panels have the same algorithm.
        cards, data["panels"] = cards * 2, data["panels"] * 2
    return data | {"heading": comparison.verdict, "cards": cards}


def directions_view(routes: list[Route]) -> dict[str, Any]:
    def told(route: Route) -> dict[str, Any]:
        steps = [
            [step.instruction, wording.distance(step.length) if step.length else ""]
            for step in route.steps
        ]
        return route_data(route) | {
            "name": f"Via {route.label}",
            "figures": route_figures(route),
            "steps": steps,
        }

    return {
        "heading": f"{route_figures(routes[0])}, {routes[0].timing}",
        "routes": list(map(told, routes)),
    }


def reach_view(bands: Any, base: BaseMap) -> dict[str, Any]:
    """`bands` are isochrones in minutes."""

    def rings(shape: Any) -> list[Any]:
        parts = shapely.get_rings(shapely.get_parts(shape))
        return [
            beside_streets(base.network, shapely.get_coordinates(ring)[:, ::-1]).round(6).tolist()
            for ring in parts
        ]

    limits = bands["minutes"].tolist()
    return {
        "heading": f"Within {wording.limits(limits, 'minutes')} of the start",
        "bands": [
            {"name": f"Up to {wording.limits([limit], 'minutes')}", "rings": rings(shape)}
            for limit, shape in zip(limits, bands.geometry, strict=True)
        ],
    }


def closed_streets(base: BaseMap, streets: Ints) -> dict[str, str]:
    assert base.network is not None
    layout = base.network.layout
    return base.chains(edge_lines(layout, np.max(layout.street_edges[streets], axis=1)))
