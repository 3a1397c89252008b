"""The nearest facilities of each place."""

from typing import Any

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame

from routing.analysis.inputs import locate_origins
from routing.matrices.costs import Neighbours, Question, place_table
from routing.search.k_nearest import k_nearest, merge_nearest
from routing.streets.costing import Costing
from routing.streets.links import direct_costs
from routing.streets.network import Network, Weight, checked_network
from routing.streets.snapping import MAX_DISTANCE, Places
from routing.support import checks, wording
from routing.support.arrays import Floats, Ints
from routing.support.memory import check_room
from routing.tables.provenance import tagged
from routing.trips.locating import Snapping, locate

_MOST_LABELS = 16  # A vertex. For more, and for fewer points than that, a matrix is the quicker.


def nearest(
    net: Network,
    origins: Any,
    facilities: Any,
    *,
    k: int = 1,
    weight: Weight = "time",
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
    threads: int | None = None,
) -> GeoDataFrame:
    """The `k` facilities that each origin (with None, every junction) reaches most cheaply.

    Each origin has `k` rows under its own label: `rank` from 1, `facility` (its label), and the
    cost in a column named after the weight. Where fewer can be reached, that is inf and `facility`
    missing.
    """
    k = checks.whole_number(k, "k", 1)
    costing = checked_network(net).costing(weight)
    snapping = Snapping(snap_to, max_distance, threads)
    starts = locate_origins(net, origins, snapping)
    goals = locate(net, facilities, "facilities", snapping)
    count = len(starts.labels)
    check_room(200 * count * k, f"a table of {count * k:,} rows", "lower k")
    by_matrix = k > _MOST_LABELS or min(count, len(goals.labels)) <= k
    cost, which = (_by_matrix if by_matrix else _by_labels)(
        costing, starts.places, goals.places, k, threads
    )
    which[cost == np.inf] = -1
    cost[starts.places.street < 0] = np.nan

    origin = np.arange(count).repeat(k)
    labels = goals.labels.to_flat_index()
    if pd.api.types.is_integer_dtype(labels):
        labels = labels.astype("Int64")
    columns = {
        "rank": np.tile(np.arange(1, k + 1), count),
        "facility": labels.array.take(which.ravel(), allow_fill=True),
        costing.name: cost.ravel(),
    }
    table = GeoDataFrame(columns, index=starts.labels[origin], geometry=starts.geometry()[origin])
    return tagged(
        table,
        "nearest",
        net,
        title="The nearest facility",
        column=costing.name,
        legend=f"{wording.quantity(costing.name)} to the nearest",
        marks=goals.places,
    )


def _by_labels(
    costing: Costing, origins: Places, facilities: Places, k: int, _: Any
) -> tuple[Floats, Ints]:
    departures = costing.departures(origins)
    arrivals = costing.arrivals(facilities)
    cost, which = k_nearest(costing.graph, departures.terminals, arrivals.terminals, k)
    everything = slice(0, len(origins.street)), slice(0, len(facilities.street))
    origin, facility, links = Neighbours(departures, arrivals).within(*everything)
    merge_nearest(cost, which, origin, facility, direct_costs(*links, costing.edge_weight))
    return cost, which


def _by_matrix(
    costing: Costing, origins: Places, facilities: Places, k: int, threads: int | None
) -> tuple[Floats, Ints]:
    count = len(origins.street)
    known = min(k, len(facilities.street))
    cost, which = np.full((count, k), np.inf), np.full((count, k), -1)
    step = 2**24 // (len(facilities.street) + 1) + 1
    for rows in (slice(start, start + step) for start in range(0, count if known else 0, step)):
        table = place_table(Question(costing, None, origins.take(rows), facilities), threads)
        table[np.isnan(table)] = np.inf
        best = np.sort(np.argpartition(table, known - 1)[:, :known])
        best = np.take_along_axis(
            best, np.argsort(np.take_along_axis(table, best, 1), kind="stable"), 1
        )
        cost[rows, :known] = np.take_along_axis(table, best, 1)
        which[rows, :known] = best
    return cost, which
