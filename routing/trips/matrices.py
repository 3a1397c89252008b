"""Costs from every origin to every destination."""

from typing import Any

import numpy as np
import pandas as pd

from routing.arrays import Floats, Ints, ranges
from routing.limits import check_room
from routing.search.tables import BySearching, Load, Tabulator, tabulate
from routing.streets.costing import Costing
from routing.streets.links import Links, direct_costs, link_costs
from routing.streets.network import Network, Weight, checked_network
from routing.streets.snapping import MAX_DISTANCE, Places
from routing.trips.locating import Snapping, locate


def tabulator_for(costing: Costing, searches: int) -> Tabulator:
    return costing.metric if costing.topology.index_pays(searches) else BySearching(costing.graph)


def place_table(
    costing: Costing,
    report: Costing | None,
    origins: Places,
    destinations: Places,
    threads: int | None,
) -> Floats:
    """[origin, destination]: the least cost, or `report` along that route. NaN without a place."""
    departures, arrivals = costing.departures(origins), costing.arrivals(destinations)
    load = None
    if report is not None and report is not costing:
        prices = (report.edge_weight, report.delay_factor)
        ends = (
            link_costs(departures.detail, *prices, False),
            link_costs(arrivals.detail, *prices, True),
        )
        load = Load(report.move_weight, *ends)
    neighbours = _Neighbours(departures, arrivals)

    def go_straight(rows: slice, columns: slice, cost: Floats, carried: Floats) -> None:
        origin, destination, links = neighbours.within(rows, columns)
        straight = direct_costs(*links, costing.edge_weight)
        better = (straight <= cost[origin, destination]) & (straight < np.inf)
        reported = (
            straight if load is None or report is None else direct_costs(*links, report.edge_weight)
        )
        carried[origin[better], destination[better]] = reported[better]

    tabulator = tabulator_for(costing, min(len(origins.street), len(destinations.street)))
    table = tabulate(
        tabulator, departures.terminals, arrivals.terminals, load, go_straight, threads
    )
    table[origins.street < 0] = table[:, destinations.street < 0] = np.nan
    return table


class _Neighbours:
    """Finds the origins and destinations that lie on one edge, or at one junction."""

    def __init__(self, departures: Links, arrivals: Links) -> None:
        self._ends = (departures, arrivals)
        # Of the ways of arriving, the mark of the place itself is enough.
        self._rows = (np.arange(len(departures.cost)), np.flatnonzero(arrivals.cost == np.inf))
        self._place = [np.repeat(np.arange(len(e.first) - 1), np.diff(e.first)) for e in self._ends]
        edges = [end.detail["edge"][rows] for end, rows in zip(self._ends, self._rows, strict=True)]
        self._by_edge = [rows[np.argsort(e)] for rows, e in zip(self._rows, edges, strict=True)]
        self._edges = [np.sort(edge) for edge in edges]

    def within(self, origins: slice, destinations: slice) -> tuple[Ints, Ints, tuple[Any, Any]]:
        """Their positions in these blocks, and the links that they have in common."""
        blocks = (origins, destinations)
        few = int(destinations.stop - destinations.start < origins.stop - origins.start)
        span = self._ends[few].terminals.rows_of(blocks[few])
        rows = self._rows[few][slice(*np.searchsorted(self._rows[few], (span.start, span.stop)))]
        edge, others = self._ends[few].detail["edge"][rows], self._edges[1 - few]
        low, high = np.searchsorted(others, edge), np.searchsorted(others, edge, side="right")
        one, other = ranges(low, high - low)
        start, stop = (rows[one], self._by_edge[1 - few][other])[:: -1 if few else 1]
        origin, destination = self._place[0][start], self._place[1][stop]
        inside = (origins.start <= origin) & (origin < origins.stop)
        inside &= (destinations.start <= destination) & (destination < destinations.stop)
        links = self._ends[0].detail[start[inside]], self._ends[1].detail[stop[inside]]
        return origin[inside] - origins.start, destination[inside] - destinations.start, links


def matrix(
    net: Network,
    origins: Any,
    destinations: Any = None,
    *,
    weight: Weight = "time",
    report: Weight | None = None,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
    threads: int | None = None,
) -> pd.DataFrame:
    """The cost from each origin (row) to each destination (column), by default the origins again.

    `report` gives another weight along those routes, such as the length of the fastest. No route is
    inf, and a point that is not on the network is NaN.
    """
    costing, snapping = checked_network(net).costing(weight), Snapping(snap_to, max_distance)
    reported = None if report is None else net.costing(report)
    starts = locate(net, origins, "origins", snapping)
    goals = starts if destinations is None else locate(net, destinations, "destinations", snapping)
    rows, columns = len(starts.labels), len(goals.labels)
    check_room(8 * rows * columns, f"a matrix of {rows:,} x {columns:,}", "ask for fewer at a time")
    table = place_table(costing, reported, starts.places, goals.places, threads)
    return pd.DataFrame(table, index=starts.labels, columns=goals.labels, copy=False)
