"""Many routes at once."""

from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from geopandas.array import GeometryArray

from routing.search.algorithms import Method
from routing.streets.costing import Costing
from routing.streets.frames import WGS84
from routing.streets.network import Network, Weight, checked_network
from routing.streets.snapping import MAX_DISTANCE, Places
from routing.support.arrays import Array, Ints
from routing.support.errors import BadInput
from routing.support.memory import check_room
from routing.support.parallel import in_blocks
from routing.support.sphere import wrap
from routing.tables.provenance import tagged
from routing.trips.finders import Finder, IndexFinder, SearchFinder
from routing.trips.locating import Located, Snapping, locate
from routing.trips.stretches import Stretches

_SEARCHES_PER_PAIR = 0.3  # A* sees about this share of a network.
_INDEXED_BLOCK, _SEARCHED_BLOCK = 1024, 4
_BYTES_PER_POINT = 24  # In Shapely.


def paired(starts: Located, goals: Located) -> tuple[Ints, Ints, Any]:
    """The origin and destination of each pair, and its label. One alone pairs with all."""
    sizes = len(starts.labels), len(goals.labels)
    if sizes[0] != sizes[1] and 1 not in sizes:
        raise BadInput(
            f"{sizes[0]:,} origins do not pair up with {sizes[1]:,} destinations; "
            "give as many of each, or only one of either"
        )
    labels = goals.labels if sizes[0] == 1 != sizes[1] else starts.labels
    pair = np.arange(len(labels))
    return pair % max(sizes[0], 1), pair % max(sizes[1], 1), labels


def batch_finder(costing: Costing, pairs: int) -> tuple[Finder, int]:
    """The quicker finder for so many pairs, and how many to give it at a time."""
    if costing.topology.index_pays(pairs * _SEARCHES_PER_PAIR):
        costing.metric.finish()
        return IndexFinder(costing), _INDEXED_BLOCK
    return SearchFinder(costing, Method("astar")), _SEARCHED_BLOCK


def routes(
    net: Network,
    origins: Any,
    destinations: Any,
    *,
    weight: Weight = "time",
    geometry: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
    threads: int | None = None,
) -> GeoDataFrame:
    """The best route from each origin to the destination in the same position, a row a pair.

    `cost`, `time` and `length` are inf where there is no route, and NaN where a point is not on the
    network. `geometry=False` leaves out the lines, which are most of the work and the memory.
    """
    costing = checked_network(net).costing(weight)
    snapping = Snapping(snap_to, max_distance, threads)
    ends = (
        locate(net, origins, "origins", snapping),
        locate(net, destinations, "destinations", snapping),
    )
    start, goal, labels = paired(*ends)
    starts, goals = ends[0].places.take(start), ends[1].places.take(goal)
    count = len(labels)
    times = net.column("time")
    lengths = net.column("length")
    finder, size = batch_finder(costing, count)
    figures = np.empty((3, count))
    lines = np.full(count, None, object)

    def work(block: slice) -> int:
        here, there = starts.take(block), goals.take(block)
        cost, _, stretches = finder.legs(costing.departures(here), costing.arrivals(there), there)
        figures[:, block] = (
            cost,
            stretches.amounts(times, 1.0)[1],
            stretches.amounts(lengths, 0.0)[1],
        )
        figures[:, block][:, cost == np.inf] = np.inf
        return _draw(net, stretches, here, cost < np.inf, lines[block]) if geometry else 0

    for done, points in enumerate(in_blocks(work, count, size, "Routes", threads)):
        if done == 0:
            needed = _BYTES_PER_POINT * points * (count / size - 1)
            check_room(needed, f"the geometry of {count:,} routes", "pass geometry=False")
    figures[:, (starts.street < 0) | (goals.street < 0)] = np.nan
    table = pd.DataFrame(dict(zip(("cost", "time", "length"), figures, strict=True)), index=labels)
    table["origin_distance"], table["destination_distance"] = starts.distance, goals.distance
    table = GeoDataFrame(table, geometry=GeometryArray(lines, crs=WGS84))
    return tagged(table, "routes", net, title=f"{count:,} routes", column="time", legend="seconds")


def _draw(net: Network, stretches: Stretches, starts: Places, found: Array, lines: Array) -> int:
    """Fill in the lines of the routes found. Gives the number of points in them."""
    points, ends = stretches.lines(net.layout, stretches.first)
    moving: Ints = np.flatnonzero(np.diff(stretches.first))
    if len(moving):
        bounds = np.append(0, ends[stretches.first[moving + 1]] + 1)
        lines[moving] = shapely.from_ragged_array(
            shapely.GeometryType.LINESTRING, points, (bounds,)
        )
    for still in np.setdiff1d(np.flatnonzero(found), moving):
        lines[still] = shapely.LineString([(wrap(starts.lon[still]), starts.lat[still])] * 2)
    return len(points)
