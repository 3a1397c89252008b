"""Shares the streets out among the places that reach them, exactly."""

from typing import Any, NamedTuple

import numpy as np

from routing.analysis.isochrones.reach import Reach
from routing.streets.layout import Layout
from routing.support.arrays import Array, Floats, Ints
from routing.support.compiled import kernel
from routing.support.groups import Groups
from routing.trips.multi_lines import multi_lines


class Shares(NamedTuple):
    """Parts of streets, between two fractions of their shapes. Nobody serves those of place -1."""

    street: Ints
    begin: Floats
    end: Floats
    place: Ints
    furthest: Floats  # The cost at the dearer end.


def shares_of(layout: Layout, reached: Reach, limit: float) -> Shares:
    """Under a limit, only of the streets that are reached."""
    runs = np.flatnonzero((reached.cost < limit) & (reached.slope < np.inf))
    street, at = layout.along_shapes(reached.edge[runs], reached.at[runs])
    rises = layout.edges.reversed[reached.edge[runs]] == reached.backward
    streets = np.arange(len(layout.street_metres)) if limit == np.inf else np.unique(street)
    by_street = Groups(street, len(layout.street_metres))
    assert reached.place is not None
    columns = reached.cost[runs], reached.slope[runs], reached.place[runs]
    rows = _lowest((streets, by_street.first, by_street.members), at, rises, *columns, limit)
    return Shares(
        rows[:, 0].astype(np.int64),
        rows[:, 1].copy(),
        rows[:, 2].copy(),
        rows[:, 3].astype(np.int64),
        rows[:, 4],
    )


@kernel
def _lowest(
    by_street: Any, at: Floats, rises: Any, cost: Floats, slope: Floats, place: Any, limit: float
) -> Floats:
    """Rows of `Shares`. A run's cost grows from `at`, along the shape if it `rises`."""
    streets, first, members = by_street
    rows = [0.0][:0]
    for street in streets:
        runs = members[first[street] : first[street + 1]]
        cuts = [0.0, 1.0]
        for run in runs:
            rate = slope[run] if rises[run] else -slope[run]
            cuts.extend([at[run], at[run] + (limit - cost[run]) / rate])
            for other in runs:
                theirs = slope[other] if rises[other] else -slope[other]
                if rate > theirs:
                    cuts.append(
                        (cost[other] - cost[run] + rate * at[run] - theirs * at[other])
                        / (rate - theirs)
                    )
        cuts = sorted(set([cut for cut in cuts if 0 <= cut <= 1]))  # noqa: C403 (Numba)
        for number in range(len(cuts) - 1):
            begin, end = cuts[number], cuts[number + 1]
            least, owner, top = limit, -1, 0.0
            for run in runs:
                way = ((begin + end) / 2 - at[run]) * (1 if rises[run] else -1)
                if way > 0 and cost[run] + way * slope[run] < least:
                    least, owner = cost[run] + way * slope[run], place[run]
                    top = least + slope[run] * (end - begin) / 2
            if number and rows[-2] == owner:
                rows[-3], rows[-1] = end, max(rows[-1], top)
            else:
                rows.extend([float(street), begin, end, float(owner), top])
    return np.array(rows).reshape(-1, 5)


def lines_of(layout: Layout, shares: Shares, count: int) -> Array:
    order = Groups(shares.place, count)
    street, begin, end = (column[order.members] for column in shares[:3])
    return multi_lines(layout, street, np.zeros(len(street), bool), begin, end, order.first)
