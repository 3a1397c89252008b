"""Several searches on one trip."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from routing.comparisons.runs import Run, algorithm_names, least_cost
from routing.search.algorithms import ALGORITHMS
from routing.search.heuristics import Heuristic
from routing.streets.network import Network
from routing.streets.snapping import MAX_DISTANCE
from routing.streets.weights import WeightLike
from routing.support import wording
from routing.tables.points import one_point
from routing.trips.finders import finders_for
from routing.trips.locating import Snapping, locate_stops

if TYPE_CHECKING:
    from pandas import DataFrame


class Comparison:
    """`table` has the figures and `routes` the routes. `routing.draw` makes the page."""

    def __init__(self, net: Network, runs: dict[str, Run], least: float) -> None:
        self.network, self.runs = net, runs
        self.routes = {name: run.route for name, run in runs.items()}
        self.weight = next(iter(self.routes.values())).weight
        self.figures = {name: run.figures(least) for name, run in runs.items()}

    def __repr__(self) -> str:
        return f"<Comparison: {self.verdict}>"

    @cached_property
    def table(self) -> DataFrame:
        """`expanded` counts the graph's vertices and `junctions` the places that those lie at."""
        import pandas as pd

        return pd.DataFrame.from_dict(self.figures, orient="index").rename_axis("algorithm")

    @property
    def verdict(self) -> str:
        """What the comparison comes to, in one sentence."""
        work = {name: run.junctions for name, run in self.runs.items()}
        over = {name: figures["excess"] for name, figures in self.figures.items()}
        by_work = sorted(work, key=lambda name: work[name])
        optimal = [name for name in by_work if over[name] == 0]
        worst = max(by_work, key=lambda name: over[name])
        pair = optimal if len(optimal) > 1 else by_work
        lean = pair[0]
        busy = max(pair[1:] or pair, key=work.__getitem__)
        if work[busy] == 0:
            return "Start and goal are on one stretch of street, so there was nothing to search."
        if lean == busy:
            sentence = f"{ALGORITHMS[lean].short_name} expanded {work[lean]:,} nodes"
        else:
            sentence = fewer(lean, work[lean], busy, work[busy])
        if lean != busy and over[lean] == over[busy] == 0:
            sentence += " for the same cost"
        if over[worst] > 0:
            more = {"time": "slower", "length": "longer"}.get(self.weight, "costlier")
            whose = ", but its" if worst == lean else f"; {ALGORITHMS[worst].short_name}'s"
            sentence += f"{whose} route is {wording.percent(over[worst])} {more} than the best"
        return f"{sentence[0].upper()}{sentence[1:]}."

    def summary(self) -> dict[str, Any]:
        """The comparison in plain values, fit for JSON."""
        route = next(iter(self.routes.values()))
        return {
            "mode": self.network.mode,
            "weight": self.weight,
            "stops": route.stops,
            "snap_distances": route.snap_distances,
            "algorithms": self.figures,
            "verdict": self.verdict,
        }


def fewer(lean: str, few: int, busy: str, many: int) -> str:
    lean, busy = ALGORITHMS[lean].short_name, ALGORITHMS[busy].short_name
    if few == many:
        return f"{lean} and {busy} each expanded {few:,} nodes"
    if few == 0 or many < 1.5 * few:
        return f"{lean} expanded {wording.percent(1 - few / many)} fewer nodes than {busy}"
    ratio = f"{many / few:,.{1 if many < 20 * few else 0}f}"
    return f"{lean} expanded {ratio} times fewer nodes than {busy}"


def compare(
    net: Network,
    origin: Any,
    destination: Any,
    *,
    algorithms: Iterable[str] = ("ucs", "astar"),
    weight: WeightLike = "time",
    heuristic: Heuristic | None = None,
    inflation: float | None = None,
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
) -> Comparison:
    """Run several algorithms on one trip. The options are those of `route`."""
    snapping = Snapping(snap_to, max_distance, approach=approach)
    points = [one_point(origin, "origin"), one_point(destination, "destination")]
    stops = locate_stops(net, points, ["origin", "destination"], snapping)
    finders = finders_for(net.costing(weight), algorithm_names(algorithms), heuristic, inflation)
    runs = {name: Run(net, finder, stops) for name, finder in finders.items()}
    return Comparison(net, runs, least_cost(net, stops, runs.values()))
