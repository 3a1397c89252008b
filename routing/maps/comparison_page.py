"""The page that sets searches side by side."""

from typing import Any

import numpy as np

from routing.comparisons.comparison import Comparison
from routing.comparisons.exploration import NEVER, Exploration
from routing.comparisons.runs import Run
from routing.maps.base_map import BaseMap, Window
from routing.maps.packing import pack, pack_reals
from routing.maps.page import Look, Page
from routing.maps.route_page import route_data, route_line
from routing.search.algorithms import ALGORITHMS
from routing.streets.layout import Junctions
from routing.support import wording
from routing.support.arrays import Ints, run_starts

MAX_JUNCTIONS, MAX_BINS = 100_000, 60_000

SEARCH_SCRIPTS = ("playback", "heat", "panel", "searches")

_OUTLIERS = 0.01  # The share of junctions at each side that the first view may leave out.


def comparison_page(comparison: Comparison, look: Look) -> Page:
    explorations = [run.exploration() for run in comparison.runs.values()]
    base = BaseMap(comparison.network, _window(comparison, explorations))
    data = searches_data(comparison, base, explorations)
    side = data["binSide"]
    return Page(
        "comparison",
        comparison.verdict,
        base,
        look,
        data=data,
        context={
            "comparison": comparison,
            "cards": cards_of(comparison),
            "bin_size": side and wording.distance(side * base.grid.metres),
        },
        scripts=SEARCH_SCRIPTS,
    )


def searches_data(
    comparison: Comparison, base: BaseMap, explorations: list[Exploration], is_sketch: bool = False
) -> dict[str, Any]:
    """For the class Searches in assets/searches.js. A sketch lacks the streets, g and h."""
    side = _bin_side(base, comparison.network.layout.junctions, explorations)
    runs = zip(comparison.runs.values(), explorations, strict=True)
    panels = [_panel(base, run, explored, side, is_sketch) for run, explored in runs]
    return {"panels": panels, "binSide": side, "unit": _unit(comparison)}


def cards_of(comparison: Comparison) -> list[dict[str, Any]]:
    return [_card(run) | comparison.figures[name] for name, run in comparison.runs.items()]


def _unit(comparison: Comparison) -> str:
    unit = next(iter(comparison.runs.values())).costing.unit
    return {"seconds": " s", "metres": " m", None: ""}[unit]


def _card(run: Run) -> dict[str, str]:
    name = run.route.algorithm
    order = run.method.order() if run.method else ALGORITHMS[name].order
    return {"title": ALGORITHMS[name].title, "order": order}


def _window(comparison: Comparison, explorations: list[Exploration]) -> Window:
    junctions = comparison.network.layout.junctions
    seen = np.any([explored.step < NEVER for explored in explorations], axis=0)
    points = [route_line(route) for route in comparison.routes.values()]
    if seen.any():
        spread = np.column_stack([junctions.lat[seen], junctions.lon[seen]])
        points.append(np.quantile(spread, [_OUTLIERS, 1 - _OUTLIERS], axis=0))
    return Window.round(*np.concatenate(points).T)


def _panel(
    base: BaseMap, run: Run, explored: Exploration, side: int, is_sketch: bool
) -> dict[str, Any]:
    layout, algorithm = run.route.network.layout, run.route.algorithm
    shown = np.flatnonzero(np.minimum(explored.queued, explored.step) < NEVER)
    x, y = base.grid.place(layout.junctions.lat[shown], layout.junctions.lon[shown])
    count = (explored.step[shown] < NEVER).astype(np.int64)
    binned = run.junctions > MAX_JUNCTIONS
    if binned:
        first, count = _bins(x, y, explored.step[shown], side)
        shown = shown[first]
        x, y = (z[first] // side * side + side // 2 for z in (x, y))
    streets = base.streets[: 0 if binned or is_sketch else None]
    ends = (layout.streets.start[streets], layout.streets.end[streets])
    street_step = np.maximum(explored.step[ends[0]], explored.step[ends[1]])
    factors = {"greedy": [0, 1], "weighted-astar": [1, run.method and run.method.inflation]}
    return {
        "steps": run.junctions,
        "countsEdges": algorithm == "bfs",
        "factors": factors.get(algorithm, [1, 1]),
        "binned": binned,
        "route": route_data(run.route),
        "nodes": {
            "x": pack(x),
            "y": pack(y),
            "count": pack(count),
            "step": pack(_zero_for_never(explored.step[shown])),
            "queued": pack(_zero_for_never(explored.queued[shown])),
            **({} if is_sketch else _details(explored, shown)),
        },
        "streetStep": pack(_zero_for_never(street_step)),
    }


def _details(explored: Exploration, shown: Ints) -> dict[str, Any]:
    g, h = pack_reals(explored.g[shown]), pack_reals(explored.h[shown])
    return {"backward": pack(explored.backward[shown]), "g": g, "h": h}


def _zero_for_never(steps: Ints) -> Ints:
    return np.where(steps == NEVER, 0, steps)


def _squares(x: Ints, y: Ints, side: int) -> Ints:
    return np.asarray(x // side * 2**24 + y // side)


def _bin_side(base: BaseMap, junctions: Junctions, explorations: list[Exploration]) -> int:
    """One side for the squares of all panels that need binning, in grid units. 0 if none does."""
    expanded = [e.step < NEVER for e in explorations]
    if max(np.count_nonzero(each) for each in expanded) <= MAX_JUNCTIONS:
        return 0
    seen = np.any(expanded, axis=0)
    x, y = base.grid.place(junctions.lat[seen], junctions.lon[seen])
    side = int(np.ptp(x) + np.ptp(y)) // 4000 + 1
    while len(np.unique(_squares(x, y, side))) > MAX_BINS:
        side += side // 4 + 1
    return side


def _bins(x: Ints, y: Ints, step: Ints, side: int) -> tuple[Ints, Ints]:
    """The first junction expanded in each square, and how many were expanded there in all."""
    square = _squares(x, y, side)
    order = np.lexsort((step, square))
    starts = np.flatnonzero(run_starts(square[order]))
    return order[starts], np.add.reduceat((step[order] < NEVER).astype(np.int64), starts)
