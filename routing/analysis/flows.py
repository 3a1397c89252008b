"""Trips loaded onto streets."""

from typing import Any

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame

from routing.analysis.arguments import amounts
from routing.streets.network import Network, checked_network
from routing.streets.snapping import MAX_DISTANCE
from routing.streets.weights import WeightLike
from routing.support import wording
from routing.support.arrays import Floats, Ints, as_floats
from routing.support.compiled import kernel
from routing.support.errors import BadInput
from routing.support.labels import is_labelled, positions
from routing.support.notices import warn
from routing.support.parallel import in_blocks
from routing.tables.provenance import tagged
from routing.trips.batches import batch_finder, paired
from routing.trips.finders import legs_between
from routing.trips.legs import Legs, Stretches
from routing.trips.locating import Located, Snapping, locate, locate_origins


def flows(
    net: Network,
    origins: Any,
    destinations: Any,
    *,
    volume: Any = None,
    weight: WeightLike = "time",
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
    threads: int | None = None,
) -> GeoDataFrame:
    """Send each trip by its best route, and give a row per edge of `net.edges`.

    Origins and destinations pair up by position, and `volume` is one number, one a pair, or a
    column of the origins. A table of volumes, origins by destinations, makes a trip of every pair.

    `flow` is the volume that uses any part of an edge. `mean_flow` counts a trip that starts or
    ends on the edge by its share of it. `attrs["unrouted"]` is the volume that has no route.
    """
    costing = checked_network(net).costing(weight)
    snapping = Snapping(snap_to, max_distance, threads, approach)
    starts = locate_origins(net, origins, snapping)
    goals = locate(net, destinations, "destinations", snapping)
    if _is_table(volume):
        start, goal, trips = _every_pair(volume, starts, goals)
    else:
        start, goal, leading = paired(starts, goals)
        is_from_one = leading is goals and origins is not destinations
        columns = getattr(starts.given.table, "columns", ())
        if is_from_one and isinstance(volume, str) and volume in columns:
            raise BadInput(f"the one origin has a column {volume!r} too; give volume as a Series")
        trips = amounts(
            leading, volume, "volume", "origins" if leading is starts else "destinations"
        )
    finder, size = batch_finder(costing, len(trips))

    def work(block: slice) -> tuple[slice, Legs]:
        here, there = starts.snaps.take(start[block]), goals.snaps.take(goal[block])
        return block, legs_between(finder, here, there)

    flow, mean_flow = np.zeros((2, len(net.layout.tail)))
    last_trip = np.full(len(flow), -1)
    lost = []
    for block, legs in in_blocks(work, len(trips), size, "Flows", threads):
        _load(legs.stretches, block.start, trips, flow, mean_flow, last_trip)
        lost += trips[block][legs.cost == np.inf].tolist()
    if lost:
        warn(f"{len(lost):,} of {len(trips):,} trips (volume {sum(lost):,g}) have no route.")
    table = net.topology.lookups.edge_frames.of(
        costing.length.per_edge, flow=flow, mean_flow=mean_flow
    )
    table.attrs["unrouted"] = float(sum(lost))
    total, remark = trips.sum(), f"{wording.counted(sum(lost), 'trip')} with no route"
    title = f"Where {wording.counted(total, 'trip')} {'goes' if total == 1 else 'go'}"
    return tagged(
        table,
        "flows",
        net,
        title=title,
        column="flow",
        legend="trips",
        remark=remark if lost else "",
        timing=net.timing_of_costs(costing),
    )


@kernel
def _load(
    stretches: Stretches, first_trip: int, volume: Floats, flow: Floats, mean: Floats, last: Ints
) -> None:
    """`last` is the last trip on each edge, since one may come back to the edge that it left."""
    for leg in range(len(stretches.first) - 1):
        trip = first_trip + leg
        for item in range(stretches.first[leg], stretches.first[leg + 1]):
            edge = stretches.edge[item]
            flow[edge] += volume[trip] * (last[edge] != trip)
            mean[edge] += volume[trip] * (stretches.end[item] - stretches.begin[item])
            last[edge] = trip


def _is_table(volume: Any) -> bool:
    if volume is None or isinstance(volume, str) or is_labelled(volume):
        return False
    return isinstance(volume, pd.DataFrame) or as_floats(volume, "volume").ndim == 2


def _every_pair(volume: Any, starts: Located, goals: Located) -> tuple[Ints, Ints, Floats]:
    shape = (len(starts.labels), len(goals.labels))
    if isinstance(volume, pd.DataFrame):
        rows = positions(volume.index, starts.own_labels, "volume", "origin")
        columns = positions(volume.columns, goals.own_labels, "volume", "destination")
        whole, volume = volume, volume.iloc[rows, columns]
        if len(set(rows)) < whole.shape[0] or len(set(columns)) < whole.shape[1]:
            warn(
                "volume also has rows or columns for points that were not given; they are left out."
            )
    table = as_floats(volume, "volume")
    if table.shape != shape or not (np.isfinite(table) & (table >= 0)).all():
        raise BadInput(f"volume must be {shape[0]:,} x {shape[1]:,} numbers, each 0 or more")
    start, goal = np.nonzero(table)
    return start, goal, table[start, goal]
