"""Several searches on one trip."""

from __future__ import annotations

import time
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from routing import wording
from routing.errors import BadInput
from routing.search.algorithms import INFLATION, Method
from routing.search.engine import NOT_FOUND, Found
from routing.search.heuristics import Heuristic
from routing.search.kernels import Ends
from routing.streets.costing import Costing
from routing.streets.network import Network, Weight
from routing.streets.snapping import MAX_DISTANCE, Places
from routing.trips.exploration import Exploration, explore, junctions_in_order
from routing.trips.locating import Snapping, locate_stops
from routing.trips.route import Route, finder, goal_vector, method_on

if TYPE_CHECKING:
    from pandas import DataFrame

SHORT_NAMES = {
    "ucs": "UCS",
    "astar": "A*",
    "greedy": "greedy",
    "bfs": "BFS",
    "weighted-astar": "weighted A*",
    "bidirectional": "bidirectional UCS",
    "alt": "ALT",
}
_SAME_COST = 1e-9


class Run:
    """One algorithm's route, and the work that it took."""

    def __init__(
        self, net: Network, costing: Costing, stops: Places, method: Method, timings: int = 3
    ) -> None:
        self.method, self.seconds = method, 0.0
        self._costing, self._timings = costing, timings
        self._found = NOT_FOUND
        self._query: tuple[Ends, Ends, Places, float] | None = None
        self.route = Route(net, costing, stops, self._timed_search, method)

    def _timed_search(self, *query: Any) -> Found:
        """The first search is not timed: it may compile, or lay out arrays and landmarks."""
        self._found = finder(self._costing, self.method, detailed=True)(*query)
        self._query, search, times = query, finder(self._costing, self.method), []
        for _ in range(self._timings):
            start = time.perf_counter()
            search(*query)
            times.append(time.perf_counter() - start)
        self.seconds = min(times)
        return self._found

    @property
    def expanded(self) -> int:
        return len(self._found.expanded)

    @cached_property
    def junctions(self) -> int:
        return len(junctions_in_order(self._costing, self._found.expanded))

    def exploration(self) -> Exploration:
        count = len(self.route.network.layout.junctions.lat)
        if self._query is None:
            return Exploration.of_nothing(count)
        sources, targets, there, _ = self._query
        return explore(
            self._costing, count, self.method, self._found, (sources, targets), goal_vector(there)
        )

    def figures(self, least_cost: float) -> dict[str, float]:
        route = self.route
        return {
            "cost": route.cost,
            "expanded": self.expanded,
            "junctions": self.junctions,
            "length": route.length,
            "time": route.time,
            "excess": excess(route.cost, least_cost),
            "search_ms": self.seconds * 1000,
        }


def excess(cost: float, least: float) -> float:
    """By what share a cost is above the least, with rounding set aside."""
    if cost <= least * (1 + _SAME_COST):
        return 0.0
    return cost / least - 1 if least else float("inf")


def least_cost(net: Network, costing: Costing, stops: Places, runs: Iterable[Run]) -> float:
    """The optimum, which none of the algorithms compared need have found."""
    exact = (run for run in runs if run.method.bound == 1 and run.method.heuristic is None)
    if run := next(exact, None):
        return run.route.cost
    return Route(net, costing, stops, finder(costing, Method("astar")), Method("astar")).cost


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
        lean, busy = pair[0], pair[-1]
        if work[busy] == 0:
            return "Start and goal are on one stretch of street, so there was nothing to search."
        if lean == busy:
            sentence = f"{SHORT_NAMES[lean]} expanded {work[lean]:,} nodes"
        else:
            sentence = fewer(SHORT_NAMES[lean], work[lean], SHORT_NAMES[busy], work[busy])
        if lean != busy and over[lean] == over[busy] == 0:
            sentence += " for the same cost"
        if over[worst] > 0:
            more = {"time": "slower", "length": "longer"}.get(self.weight, "costlier")
            whose = ", but its" if worst == lean else f"; {SHORT_NAMES[worst]}'s"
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
    if few == many:
        return f"{lean} and {busy} each expanded {few:,} nodes"
    if few == 0 or many < 1.5 * few:
        return f"{lean} expanded {wording.percent(1 - few / many)} fewer nodes than {busy}"
    ratio = f"{many / few:,.{1 if many < 20 * few else 0}f}"
    return f"{lean} expanded {ratio} times fewer nodes than {busy}"


def methods_on(
    net: Network, algorithms: Iterable[str], heuristic: Heuristic | None, inflation: float
) -> dict[str, Method]:
    names = algorithms.split(",") if isinstance(algorithms, str) else list(algorithms)
    names = [name.strip() if isinstance(name, str) else name for name in names]
    if not names:
        raise BadInput("algorithms must name at least one algorithm")
    return {name: method_on(net, name, heuristic, inflation) for name in names}


def compare(
    net: Network,
    origin: Any,
    destination: Any,
    *,
    algorithms: Iterable[str] = ("ucs", "astar"),
    weight: Weight = "time",
    heuristic: Heuristic | None = None,
    inflation: float = INFLATION,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
) -> Comparison:
    """Run several algorithms on one trip. The options are those of `route`."""
    snapping = Snapping(snap_to, max_distance)
    stops = locate_stops(net, [origin, destination], ["origin", "destination"], snapping)
    methods, costing = methods_on(net, algorithms, heuristic, inflation), net.costing(weight)
    runs = {name: Run(net, costing, stops, method) for name, method in methods.items()}
    return Comparison(net, runs, least_cost(net, costing, stops, runs.values()))
