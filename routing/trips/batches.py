"""Many routes at once."""

from typing import Any

import numpy as np
from geopandas import GeoDataFrame
from geopandas.array import GeometryArray

from routing.search.algorithms import Method
from routing.streets.costing import Costing
from routing.streets.frames import WGS84, lines_between
from routing.streets.network import Network, checked_network
from routing.streets.snapping import MAX_DISTANCE
from routing.streets.weights import WeightLike
from routing.support import checks, wording
from routing.support.arrays import Ints
from routing.support.errors import BadInput
from routing.support.memory import check_room
from routing.support.parallel import in_blocks
from routing.tables.provenance import tagged
from routing.trips.climbing import leg_climbs
from routing.trips.finders import Finder, IndexFinder, SearchFinder, legs_between
from routing.trips.lines import leg_lines
from routing.trips.locating import Located, Snapping, locate, locate_origins

_SEARCHES_PER_PAIR = 0.3  # A* sees about this share of a network.
_INDEXED_BLOCK, _SEARCHED_BLOCK = 1024, 4
_BYTES_PER_POINT = 24  # In Shapely.


def paired(starts: Located, goals: Located) -> tuple[Ints, Ints, Located]:
    """Each pair's origin and destination, and the side that labels them. One pairs with all."""
    sizes = len(starts.labels), len(goals.labels)
    if sizes[0] != sizes[1] and 1 not in sizes:
        raise BadInput(
            f"{sizes[0]:,} origins do not pair up with {sizes[1]:,} destinations; "
            "give as many of each, or only one of either"
        )
    leading = goals if sizes[0] == 1 != sizes[1] else starts
    pair = np.arange(len(leading.labels))
    return pair % max(sizes[0], 1), pair % max(sizes[1], 1), leading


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
    weight: WeightLike = "time",
    geometry: bool = True,
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
    threads: int | None = None,
) -> GeoDataFrame:
    """The best route from each origin to the destination in the same position, a row a pair.

    `cost`, `time` and `length` are inf where there is no route, and NaN where a point is not on the
    network. `geometry=False` leaves out the lines, which are most of the work and the memory.
    """
    costing = checked_network(net).costing(weight)
    checks.flag(geometry, "geometry")
    snapping = Snapping(snap_to, max_distance, threads, approach)
    ends = (
        locate_origins(net, origins, snapping),
        locate(net, destinations, "destinations", snapping),
    )
    start, goal, leading = paired(*ends)
    labels = leading.labels
    starts, goals = ends[0].snaps.take(start), ends[1].snaps.take(goal)
    count = len(labels)
    finder, size = batch_finder(costing, count)
    heights = net.layout.heights
    names = ("cost", "time", "length", *(("ascent", "descent") if heights else ()))
    figures = np.empty((len(names), count))
    lines = np.full(count, None, object)

    def work(block: slice) -> int:
        here, there = starts.take(block), goals.take(block)
        legs = legs_between(finder, here, there)
        for row, rates in enumerate((costing.rates, costing.time, costing.length)):
            figures[row, block] = legs.amounts(rates)[1]
        if heights:
            climbs = leg_climbs(net.layout, heights, legs.stretches)
            figures[3:, block] = np.where(legs.cost < np.inf, climbs, np.nan)
        if not geometry:
            return 0
        first, points, *_ = leg_lines(net.layout, legs, here, there, joined=False)
        found = np.flatnonzero(np.diff(first))
        lines[block][found] = lines_between(points, np.append(first[found], first[-1]))
        return len(points)

    for done, points in enumerate(in_blocks(work, count, size, "Routes", threads)):
        if done == 0:
            needed = _BYTES_PER_POINT * points * (count / size - 1)
            check_room(needed, f"the geometry of {count:,} routes", "pass geometry=False")
    figures[:, (starts.street < 0) | (goals.street < 0)] = np.nan
    columns = dict(zip(names, figures, strict=True))
    columns |= {"origin_distance": starts.distance, "destination_distance": goals.distance}
    table = GeoDataFrame(columns, labels, geometry=GeometryArray(lines, crs=WGS84))
    return tagged(
        table,
        "routes",
        net,
        title=wording.counted(count, "route"),
        column="time",
        legend="seconds of travel",
        changing=names,
        timing=net.timing(costing),
    )
