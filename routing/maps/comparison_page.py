"""The page that sets searches side by side."""

from typing import Any

import numpy as np

from routing import wording
from routing.arrays import Ints, run_starts
from routing.maps.base_map import BaseMap, Window
from routing.maps.packing import pack, pack_reals
from routing.maps.page import Page
from routing.maps.route_page import route_line
from routing.trips.comparison import SHORT_NAMES, Comparison, Run
from routing.trips.exploration import NEVER, Exploration

MAX_JUNCTIONS, MAX_BINS = 100_000, 60_000

# Each algorithm's full name, and what it orders its frontier by.
TITLES = {
    "ucs": ("Uniform-cost search", "cost so far, g"),
    "astar": ("A* search", "g + straight-line estimate, h"),
    "greedy": ("Greedy best-first", "estimate alone, h"),
    "bfs": ("Breadth-first search", "number of edges"),
    "weighted-astar": ("Weighted A*", "g + {inflation:g} \u00d7 h"),
    "bidirectional": ("Bidirectional UCS", "g, from both ends"),
    "alt": ("A* with landmarks", "g + landmark estimate, h"),
}
_OUTLIERS = 0.01  # The share of junctions at each side that the first view may leave out.


def comparison_page(comparison: Comparison, tiles: Any) -> Page:
    net, runs = comparison.network, comparison.runs
    explorations = {name: run.exploration() for name, run in runs.items()}
    base = BaseMap(net, _window(comparison, list(explorations.values())))
    panels = [_panel(base, runs[name], explored) for name, explored in explorations.items()]
    bins = max(panel["binMetres"] for panel in panels)
    cards = [_card(run) | comparison.figures[name] for name, run in runs.items()]
    return Page(
        "comparison",
        f"{' vs '.join(SHORT_NAMES[name] for name in runs)} on {net.name}",
        base,
        data={"panels": panels, "weight": comparison.weight},
        context={
            "comparison": comparison,
            "cards": cards,
            "bin_size": bins and wording.distance(bins),
        },
        scripts=("colours", "heat", "panel"),
        tiles=tiles,
    )


def _card(run: Run) -> dict[str, str]:
    title, order = TITLES[run.method.algorithm]
    if run.method.heuristic is not None:
        order = order.replace("straight-line", "your")
    return {"title": title, "order": order.format(inflation=run.method.inflation)}


def _window(comparison: Comparison, explorations: list[Exploration]) -> Window:
    junctions = comparison.network.layout.junctions
    seen = np.any([explored.step < NEVER for explored in explorations], axis=0)
    points = [route_line(route) for route in comparison.routes.values()]
    if seen.any():
        spread = np.column_stack([junctions.lat[seen], junctions.lon[seen]])
        points.append(np.quantile(spread, [_OUTLIERS, 1 - _OUTLIERS], axis=0))
    return Window.round(*np.concatenate(points).T)


def _panel(base: BaseMap, run: Run, explored: Exploration) -> dict[str, Any]:
    layout, method = base.network.layout, run.method
    shown = np.flatnonzero(np.minimum(explored.queued, explored.step) < NEVER)
    x, y = base.grid.place(layout.junctions.lat[shown], layout.junctions.lon[shown])
    count, side = (explored.step[shown] < NEVER).astype(np.int64), 0.0
    if run.junctions > MAX_JUNCTIONS:
        first, count, side = _bins(x, y, explored.step[shown], count)
        shown, x, y = shown[first], x[first], y[first]
    ends = (layout.streets.start[base.streets], layout.streets.end[base.streets])
    street_step = np.maximum(explored.step[ends[0]], explored.step[ends[1]])
    factors = {"greedy": [0, 1], "weighted-astar": [1, float(method.inflation)]}
    return {
        "steps": run.junctions,
        "countsEdges": method.algorithm == "bfs",
        "factors": factors.get(method.algorithm, [1, 1]),
        "binMetres": side * base.grid.metres,
        "route": route_line(run.route).round(6).tolist(),
        "nodes": {
            "x": pack(x),
            "y": pack(y),
            "count": pack(count),
            "step": pack(_zero_for_never(explored.step[shown])),
            "queued": pack(_zero_for_never(explored.queued[shown])),
            "g": pack_reals(explored.g[shown]),
            "h": pack_reals(explored.h[shown]),
        },
        "streetStep": pack(_zero_for_never(street_step)),
    }


def _zero_for_never(steps: Ints) -> Ints:
    return np.where(steps == NEVER, 0, steps)


def _bins(x: Ints, y: Ints, step: Ints, count: Ints) -> tuple[Ints, Ints, float]:
    """The first junction expanded in each square, how many it stands for, and their side."""
    side = float(np.max([np.ptp(x), np.ptp(y), 1])) / 2000
    while True:
        square = ((x - x.min()) // side * 4096 + (y - y.min()) // side).astype(np.int64)
        if len(np.unique(square)) <= MAX_BINS:
            break
        side *= 1.3
    order = np.lexsort((step, square))
    starts = np.flatnonzero(run_starts(square[order]))
    return order[starts], np.add.reduceat(count[order], starts).astype(np.int64), side
