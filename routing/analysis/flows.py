"""Trips loaded onto streets."""

from typing import Any

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame

from routing.analysis.inputs import amounts
from routing.streets.frames import edge_frame
from routing.streets.network import Network, Weight, checked_network
from routing.streets.snapping import MAX_DISTANCE
from routing.support.arrays import Floats, Ints, as_floats
from routing.support.errors import BadInput
from routing.support.notices import notify
from routing.support.parallel import in_blocks
from routing.tables.points import as_table_if_file
from routing.tables.provenance import tagged
from routing.trips.batches import batch_finder, paired
from routing.trips.locating import Located, Snapping, locate


def flows(
    net: Network,
    origins: Any,
    destinations: Any,
    *,
    volume: Any = None,
    weight: Weight = "time",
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
    snapping = Snapping(snap_to, max_distance, threads)
    origins, destinations = as_table_if_file(origins), as_table_if_file(destinations)
    starts = locate(net, origins, "origins", snapping)
    goals = locate(net, destinations, "destinations", snapping)
    if not isinstance(volume, str) and np.ndim(volume) == 2:
        start, goal, trips = _every_pair(volume, starts, goals)
    else:
        start, goal, labels = paired(starts, goals)
        if labels is starts.labels:
            trips = amounts(origins, volume, labels, "volume", "origins")
        else:
            trips = amounts(destinations, volume, labels, "volume", "destinations")
    finder, size = batch_finder(costing, len(trips))

    def work(block: slice) -> tuple[Ints, Floats, Floats, Floats]:
        here, there = starts.places.take(start[block]), goals.places.take(goal[block])
        cost, _, stretches = finder.legs(costing.departures(here), costing.arrivals(there), there)
        carried = trips[block].repeat(np.diff(stretches.first))
        return (
            stretches.edge,
            carried,
            carried * (stretches.end - stretches.begin),
            trips[block][cost == np.inf],
        )

    flow, mean_flow = np.zeros((2, len(net.layout.tail)))
    lost = []
    for edge, carried, shares, unrouted in in_blocks(work, len(trips), size, "Flows", threads):
        np.add.at(flow, edge, carried)
        np.add.at(mean_flow, edge, shares)
        lost += unrouted.tolist()
    if lost:
        notify(f"{len(lost):,} of {len(trips):,} trips (volume {sum(lost):,g}) have no route.")
    table = edge_frame(net.layout, flow=flow, mean_flow=mean_flow)
    table.attrs["unrouted"] = float(sum(lost))
    title = f"Where {trips.sum() - sum(lost):,.10g} trips go"
    return tagged(
        table, "flows", net, title=title, column="flow", legend="trips, both ways together"
    )


def _every_pair(volume: Any, starts: Located, goals: Located) -> tuple[Ints, Ints, Floats]:
    shape = (len(starts.labels), len(goals.labels))
    if isinstance(volume, pd.DataFrame) and volume.shape == shape:
        for axis, labels in enumerate((starts.labels, goals.labels)):
            if labels.is_unique and labels.isin(volume.axes[axis]).all():
                volume = volume.reindex(labels, axis=axis)
    table = as_floats(volume, "volume")
    if table.shape != shape or not (np.isfinite(table) & (table >= 0)).all():
        raise BadInput(f"volume must be {shape[0]:,} x {shape[1]:,} numbers, each 0 or more")
    start, goal = np.nonzero(table)
    return start, goal, table[start, goal]
