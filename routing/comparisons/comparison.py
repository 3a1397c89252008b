"""Several searches on one trip."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

from routing.comparisons.graph_comparison import GraphComparison
from routing.comparisons.runs import Run, algorithm_names, least_cost
from routing.comparisons.verdicts import verdict
from routing.search.graph import Graph
from routing.search.heuristics import Heuristic
from routing.streets.network import Network
from routing.streets.snapping import MAX_DISTANCE
from routing.streets.weights import WeightLike
from routing.support import checks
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
        if not any(work.values()):
            return "Start and goal are on one stretch of street, so there was nothing to search."
        return verdict(
            work, {name: row["excess"] for name, row in self.figures.items()}, self.weight
        )

    @property
    def timing(self) -> str:
        """What the routes' times are for."""
        return next(iter(self.routes.values())).timing

    def summary(self) -> dict[str, Any]:
        """The comparison in plain values, fit for JSON."""
        route = next(iter(self.routes.values()))
        return {
            "mode": self.network.mode,
            "weight": self.weight,
            "timing": self.timing,
            "stops": route.stops,
            "snap_distances": route.snap_distances,
            "algorithms": self.figures,
            "verdict": self.verdict,
        }


@overload
def compare(net: Graph, origin: Any, destination: Any, **options: Any) -> GraphComparison: ...
@overload
def compare(net: Network, origin: Any, destination: Any, **options: Any) -> Comparison: ...
def compare(  # type: ignore[misc]
    net: Network | Graph,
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
) -> Comparison | GraphComparison:
    """Run several algorithms on one trip. The options are those of `route`.

    On a `Graph`, the two ends are vertices and the options are those of `find_path`.
    """
    if isinstance(net, Graph):
        checks.unused(
            "is for a network, not a Graph",
            weight=None if isinstance(weight, str) and weight == "time" else weight,
            approach=None if approach is True else approach,
            snap_to=None if snap_to == "street" else snap_to,
            max_distance=None if max_distance == MAX_DISTANCE else max_distance,
        )
        names = algorithm_names(algorithms)
        return GraphComparison(net, origin, destination, names, heuristic, inflation)
    snapping = Snapping(snap_to, max_distance, approach=approach)
    points = [one_point(origin, "origin"), one_point(destination, "destination")]
    stops = locate_stops(net, points, ["origin", "destination"], snapping)
    finders = finders_for(net.costing(weight), algorithm_names(algorithms), heuristic, inflation)
    runs = {name: Run(net, finder, stops) for name, finder in finders.items()}
    return Comparison(net, runs, least_cost(net, stops, runs.values()))
