"""The nearest facilities of each place."""

from typing import Any

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame

from routing.matrices.costs import MatrixJob, cost_matrix
from routing.search.k_nearest import k_nearest, offer_more, sort_nearest
from routing.streets.costing import Costing
from routing.streets.network import Network, checked_network
from routing.streets.same_street import Neighbours, direct_totals, direct_trips
from routing.streets.snapping import MAX_DISTANCE, Snaps
from routing.streets.weights import WeightLike
from routing.support import checks
from routing.support.arrays import Floats, Ints
from routing.support.errors import BadInput
from routing.support.memory import check_room
from routing.tables.provenance import tagged
from routing.trips.locating import Snapping, locate, locate_origins

_MOST_LABELS = 16  # A vertex. For more, and for fewer points than that, a matrix is the quicker.
_CELLS_PER_POINT, _CELLS_PER_LABEL = 500, 20  # Of an indexed matrix, that take as long as one.


def nearest(
    net: Network,
    origins: Any,
    facilities: Any,
    *,
    k: int = 1,
    direction: str = "to",
    weight: WeightLike = "time",
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
    threads: int | None = None,
) -> GeoDataFrame:
    """The `k` facilities that each origin (with "junctions", each of those) reaches most cheaply.

    Each origin has `k` rows under its own label: `rank` from 1, `facility` (its label), and the
    cost in a column named after the weight. Where fewer can be reached, that is inf and `facility`
    missing. With `direction="from"`, trips set out from the facility, as a fire engine's do.
    """
    k = checks.whole_number(k, "k", 1)
    is_from = checks.one_of(direction, "direction", ("to", "from")) == "from"
    costing = checked_network(net).costing(weight)
    snapping = Snapping(snap_to, max_distance, threads, approach)
    starts = locate_origins(net, origins, snapping)
    goals = locate(net, facilities, "facilities", snapping)
    count = len(starts.labels)
    check_room(200 * count * k, f"a table of {count * k:,} rows", "lower k")
    by_matrix = _is_matrix_quicker(costing, count, len(goals.labels), k)
    cost, which = (_by_matrix if by_matrix else _by_labels)(
        costing, starts.snaps, goals.snaps, k, is_from, threads
    )
    which[cost == np.inf] = -1
    cost[starts.snaps.street < 0] = np.nan

    origin = np.arange(count).repeat(k)
    labels = goals.labels.to_flat_index()
    if pd.api.types.is_integer_dtype(labels):
        labels = labels.astype("Int64")
    if costing.name in ("rank", "facility", "geometry"):
        raise BadInput(f"the result has its own column {costing.name!r}; rename the weight")
    columns = {
        "rank": np.tile(np.arange(1, k + 1), count),
        "facility": labels.array.take(which.ravel(), allow_fill=True),
        costing.name: cost.ravel(),
    }
    table = GeoDataFrame(columns, index=starts.labels[origin], geometry=starts.geometry()[origin])
    marks = goals.marks("facility")
    return tagged(
        table,
        "nearest",
        net,
        title=f"The nearest {marks.noun}",
        column=costing.name,
        legend=f"{costing.quantity} {direction} the nearest",
        marks=marks,
        timing=net.timing_of_costs(costing),
    )


def _is_matrix_quicker(costing: Costing, origins: int, facilities: int, k: int) -> bool:
    """Labels cost as much as the network, however few the points."""
    if k > _MOST_LABELS or min(origins, facilities) <= k:
        return True
    cells = origins * facilities + _CELLS_PER_POINT * (origins + facilities)
    return costing.has_index and cells < _CELLS_PER_LABEL * k * costing.moves.vertices


def _by_labels(
    costing: Costing, origins: Snaps, facilities: Snaps, k: int, is_from: bool, _: Any
) -> tuple[Floats, Ints]:
    layout, kept = costing.topology.layout, _first_at_each_point(facilities, k)
    facilities = facilities.take(kept)
    order = -1 if is_from else 1
    starts, goals = (origins, facilities)[::order]
    ends = costing.departures(starts), costing.arrivals(goals)
    sources, targets = map(costing.terminals, ends[::order])
    cost, which = k_nearest(
        costing.graph.reverse if is_from else costing.graph, sources, targets, k
    )
    for facility, origin in Neighbours(layout, origins).of(facilities):
        trips = direct_trips(layout, costing.rates, *ends, *(origin, facility)[::order])
        offer_more(cost, which, origin, facility, direct_totals(trips, costing.rates, *ends))
    sort_nearest(cost, which)
    return cost, kept[which]


def _first_at_each_point(facilities: Snaps, most: int) -> Ints:
    """Where many facilities were geocoded to one point, the rest can be nobody's nearest."""
    points = pd.DataFrame({"lat": facilities.point_lat, "lon": facilities.point_lon})
    return np.flatnonzero(
        points.groupby(["lat", "lon", facilities.street], dropna=False).cumcount() < most
    )


def facility_costs(
    costing: Costing, origins: Snaps, facilities: Snaps, is_from: bool, threads: int | None
) -> Floats:
    """[origin, facility]"""
    if is_from:
        return cost_matrix(MatrixJob(costing, None, facilities, origins), threads).T
    return cost_matrix(MatrixJob(costing, None, origins, facilities), threads)


def _by_matrix(
    costing: Costing, origins: Snaps, facilities: Snaps, k: int, is_from: bool, threads: int | None
) -> tuple[Floats, Ints]:
    count = len(origins.street)
    known = min(k, len(facilities.street))
    cost, which = np.full((count, k), np.inf), np.full((count, k), -1)
    step = 2**24 // (len(facilities.street) + 1) + 1
    for rows in (slice(start, start + step) for start in range(0, count if known else 0, step)):
        table = facility_costs(costing, origins.take(rows), facilities, is_from, threads)
        table[np.isnan(table)] = np.inf
        best = _cheapest(table, known)
        cost[rows, :known] = np.take_along_axis(table, best, 1)
        which[rows, :known] = best
    return cost, which


def _cheapest(table: Floats, k: int) -> Ints:
    """The columns of each row's `k` least, in order. Of equals, the first comes first."""
    best = np.sort(np.argpartition(table, k - 1)[:, :k])
    costs = np.take_along_axis(table, best, 1)
    best = np.take_along_axis(best, np.argsort(costs, kind="stable"), 1)
    # A partition keeps any of those that tie for the last place.
    last = costs.max(axis=1)
    is_tied = (last < np.inf) & (np.count_nonzero(table <= last[:, None], axis=1) > k)
    best[is_tied] = np.argsort(table[is_tied], kind="stable")[:, :k]
    return best
