"""The algorithms on many random trips."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from routing.comparisons.runs import Run, algorithm_names, least_cost
from routing.search.algorithms import SEARCHES
from routing.streets.network import Network, checked_network
from routing.streets.snapping import MAX_DISTANCE, Snaps
from routing.streets.weights import WeightLike
from routing.support import checks
from routing.support.errors import NoRoute
from routing.support.progress import progress
from routing.support.sphere import wrap
from routing.trips.finders import finders_for

MAX_TRIPS = 100_000
_TRIES_PER_TRIP = 200


class Study:
    """`table` has a row per trip and algorithm, and `routing.draw` makes the report."""

    def __init__(self, net: Network, weight: str, table: pd.DataFrame, unroutable: int) -> None:
        self.network, self.weight, self.table = net, weight, table
        self.unroutable = unroutable  # Pairs that were drawn again, for want of a route.

    def __repr__(self) -> str:
        return f"<Study: {self.table['trip'].nunique():,} trips>\n{self.summary}"

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per algorithm: mean work, median time, the share of best routes, and the excess."""
        return self.table.groupby("algorithm", sort=False).agg(
            expanded=("expanded", "mean"),
            junctions=("junctions", "mean"),
            search_ms=("search_ms", "median"),
            optimal=("excess", lambda excess: (excess == 0).mean()),
            mean_excess=("excess", "mean"),
            worst_excess=("excess", "max"),
        )


def study(
    net: Network,
    *,
    trips: int = 500,
    algorithms: Iterable[str] | None = None,
    weight: WeightLike = "time",
    inflation: float | None = None,
    seed: int = 0,
) -> Study:
    """Run the algorithms (by default all) on the same trips between random streets.

    The same `seed` gives the same trips. `inflation` is as for `find_path`.
    """
    checks.whole_number(trips, "trips", 1, MAX_TRIPS)
    checks.whole_number(seed, "seed", 0)
    costing = checked_network(net).costing(weight)
    pairs = _random_pairs(net, seed)
    names = algorithm_names(list(SEARCHES) if algorithms is None else algorithms)
    finders = finders_for(costing, names, None, inflation)
    rows: list[dict[str, Any]] = []
    unroutable = 0
    for trip in progress(range(trips), "Trips"):
        for _ in range(_TRIES_PER_TRIP):
            stops = next(pairs)
            try:
                runs = {name: Run(net, finder, stops, 1) for name, finder in finders.items()}
                break
            except NoRoute:
                unroutable += 1
        else:
            raise NoRoute(f"hardly any two streets of {net.name} are joined by a route")
        least = least_cost(net, stops, runs.values())
        lat = stops.lat
        lon = wrap(stops.lon)
        where = {"from_lat": lat[0], "from_lon": lon[0], "to_lat": lat[1], "to_lon": lon[1]}
        rows += [
            {"trip": trip, "algorithm": name, **run.figures(least), **where}
            for name, run in runs.items()
        ]
    return Study(net, costing.name, pd.DataFrame(rows), unroutable)


def _random_pairs(net: Network, seed: int) -> Iterator[Snaps]:
    shapes = net.layout.shapes
    random = np.random.default_rng(seed)
    shunned = net.topology.stranded | net.layout.streets.no_stopping
    metres = net.layout.street_metres
    streets = np.flatnonzero(~shunned) if (~shunned).sum() > 1 else np.arange(len(shunned))
    while True:
        pair = random.choice(streets, 2, replace=len(streets) < 2)
        middles = shapes.point_at(pair, metres[pair] / 2)
        yield net.snapper.snap(*middles, "nearest", MAX_DISTANCE).on_street()
