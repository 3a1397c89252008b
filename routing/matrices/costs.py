"""Costs from every one of some places to every one of others."""

from typing import Any, NamedTuple

import numpy as np

from routing.search.many_to_many import BySearching, Load, Tabulator, tabulate
from routing.streets.costing import Costing
from routing.streets.links import Links, direct_costs, link_costs
from routing.streets.snapping import Places
from routing.support.arrays import Floats, Ints, ranges
from routing.support.compiled import kernel


def tabulator_for(costing: Costing, searches: int) -> Tabulator:
    return costing.metric if costing.topology.index_pays(searches) else BySearching(costing.graph)


class Question(NamedTuple):
    """The least cost from each origin to each destination, or `report` along that route."""

    costing: Costing
    report: Costing | None
    origins: Places
    destinations: Places
    limit: float = np.inf


def place_table(question: Question, threads: int | None) -> Floats:
    """[origin, destination]. It is inf above the limit, and NaN for a point without a place."""
    costing, report, origins, destinations, limit = question
    departures = costing.departures(origins)
    arrivals = costing.arrivals(destinations)
    load = None
    if report is not None and report is not costing:
        prices = (report.edge_weight, report.delay_factor)
        ends = (
            link_costs(departures.detail, *prices, False),
            link_costs(arrivals.detail, *prices, True),
        )
        load = Load(report.move_weight, *ends)
    neighbours = Neighbours(departures, arrivals)

    def go_straight(rows: slice, columns: slice, cost: Floats, carried: Floats) -> None:
        origin, destination, links = neighbours.within(rows, columns)
        straight = direct_costs(*links, costing.edge_weight)
        better = (straight <= cost[origin, destination]) & (straight < np.inf)
        reported = (
            straight if load is None or report is None else direct_costs(*links, report.edge_weight)
        )
        carried[origin[better], destination[better]] = reported[better]
        if limit < np.inf:
            cost[origin[better], destination[better]] = straight[better]
            _cut_off(
                *((cost, carried) if cost.strides[0] > cost.strides[1] else (cost.T, carried.T)),
                limit,
            )

    tabulator = tabulator_for(costing, min(len(origins.street), len(destinations.street)))
    table = tabulate(
        tabulator, departures.terminals, arrivals.terminals, load, go_straight, threads
    )
    table[np.flatnonzero(origins.street < 0)] = np.nan
    table[:, np.flatnonzero(destinations.street < 0)] = np.nan
    return table


@kernel
def _cut_off(cost: Floats, carried: Floats, limit: float) -> None:
    for row in range(cost.shape[0]):
        for column in range(cost.shape[1]):
            carried[row, column] = carried[row, column] if cost[row, column] <= limit else np.inf


class Neighbours:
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
