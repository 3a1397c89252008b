"""Costs from every one of some places to every one of others."""

from typing import NamedTuple

import numpy as np

from routing.search.many_to_many import BySearching, Carried, Tabulator, tabulate
from routing.streets.costing import Costing
from routing.streets.same_street import Neighbours, direct_totals, direct_trips
from routing.streets.snapping import Snaps
from routing.support.arrays import Floats
from routing.support.compiled import kernel

_ROUNDING = 1 + 1e-12  # A direct trip wins a tie, as it does in a route.


class MatrixJob(NamedTuple):
    """The least cost from each origin to each destination, or `report` along that route."""

    costing: Costing
    report: Costing | None
    origins: Snaps
    destinations: Snaps
    limit: float = np.inf


def cost_matrix(job: MatrixJob, threads: int | None) -> Floats:
    """[origin, destination]. It is inf above the limit, and NaN for a point without a place."""
    costing, report, origins, destinations, limit = job
    layout = costing.topology.layout
    ends = costing.departures(origins), costing.arrivals(destinations)
    load = None
    if report is not None and report is not costing:
        load = Carried(report.move_weights(), *map(report.whole_costs, ends))
    by_destination = len(destinations.street) < len(origins.street)
    few, many = (destinations, origins) if by_destination else (origins, destinations)
    neighbours = Neighbours(layout, many)

    def finish(block: slice, cost: Floats, carried: Floats) -> None:
        """Both are [one of the many, one of the block]."""
        for column, row in neighbours.of(few.take(block)):
            pairs = (row, column + block.start) if by_destination else (column + block.start, row)
            trips = direct_trips(layout, costing.rates, *ends, *pairs)
            total = direct_totals(trips, costing.rates, *ends)
            better = (total <= cost[row, column] * _ROUNDING) & (total < np.inf)
            cell = row[better], column[better]
            cost[cell] = total[better]
            if load and report:
                carried[cell] = direct_totals(trips[better], report.rates, *ends)
        if limit < np.inf:
            _cut_off(cost, carried, limit)

    indexed = costing.topology.index_pays(len(few.street))
    tabulator: Tabulator = costing.metric if indexed else BySearching(costing.graph)
    sources, targets = map(costing.terminals, ends)
    table = tabulate(tabulator, sources, targets, load, finish, threads)
    table[np.flatnonzero(origins.street < 0)] = np.nan
    table[:, np.flatnonzero(destinations.street < 0)] = np.nan
    return table


@kernel
def _cut_off(cost: Floats, carried: Floats, limit: float) -> None:
    for row in range(cost.shape[0]):
        for column in range(cost.shape[1]):
            carried[row, column] = carried[row, column] if cost[row, column] <= limit else np.inf
