"""How much can be reached from each place."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from routing.analysis.arguments import amounts, limits_of
from routing.matrices.costs import MatrixJob
from routing.matrices.tiles import Tiling
from routing.streets.network import Network
from routing.streets.snapping import MAX_DISTANCE
from routing.streets.weights import WeightLike
from routing.support import checks, wording
from routing.support.arrays import Floats, Ints
from routing.support.cluster import run_job
from routing.support.compiled import kernel
from routing.support.errors import BadInput
from routing.tables.provenance import tagged
from routing.trips.locating import Snapping, locate, locate_origins

DECAYS = ("step", "linear", "exponential", "gaussian")
_STEP, _LINEAR, _EXPONENTIAL, _GAUSSIAN = range(4)


def accessibility(
    net: Network,
    origins: Any,
    opportunities: Any,
    *,
    minutes: float | None = None,
    metres: float | None = None,
    decay: str = "step",
    half_life: float | None = None,
    value: Any = None,
    weight: WeightLike | None = None,
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
    threads: int | None = None,
    client: Any = None,
) -> pd.Series:
    """The opportunities within reach of each origin, or with "junctions" of each of those.

    Each counts as its `value` (a column's name, or a number each) times its decay. "linear" falls
    from 1 to 0 at the limit. "exponential" and "gaussian" fall to a half at `half_life`, which is
    in the limit's unit and by default half of it. Nothing beyond the limit counts.
    """
    given, unit, limits, costing = limits_of(net, minutes, metres, weight)
    if len(limits) > 1:
        raise BadInput(f"{unit} must be one number")
    kind = DECAYS.index(checks.one_of(decay, "decay", DECAYS))
    if half_life is not None and kind in (_STEP, _LINEAR):
        raise BadInput(f"half_life is for decay 'exponential' or 'gaussian', not {decay!r}")
    half_life = (
        given[0] / 2 if half_life is None else checks.above_zero(half_life, "half_life", unit)
    )
    snapping = Snapping(snap_to, max_distance, threads, approach)
    starts = locate_origins(net, origins, snapping)
    goals = locate(net, opportunities, "opportunities", snapping)
    worth = amounts(goals, value, "value", "opportunities")

    limit = float(limits[0])
    scale = limit if kind == _LINEAR else limit * half_life / given[0]
    trips = MatrixJob(costing, None, starts.snaps, goals.snaps, limit)
    tiling = Tiling(trips, by_destination=len(goals.labels) < len(starts.labels))
    job = partial(_tile_sums, tiling, worth, kind, float(scale))
    total = np.zeros(len(starts.labels))
    for _, (rows, sums) in run_job(job, range(len(tiling)), "Accessibility", client, threads):
        total[rows] += sums
    total[starts.snaps.street < 0] = np.nan

    marks = goals.marks("opportunity").take(worth > 0)
    what = wording.plural(marks.noun)
    if value is not None:
        what = value if isinstance(value, str) else f"the value of {what}"
    return tagged(
        pd.Series(total, starts.labels, name="accessibility"),
        "accessibility",
        net,
        title=f"{wording.capitalised(what)} within {wording.limits(given, unit)}",
        column="accessibility",
        legend=f"{what} in reach" if kind == _STEP else f"{what} in reach, with {decay} decay",
        marks=marks,
        located=starts,
        timing=net.timing_of_costs(costing),
    )


def _tile_sums(
    tiling: Tiling, worth: Floats, kind: int, scale: float, number: int
) -> tuple[Ints, Floats]:
    rows, columns, cost = tiling.tile(number)
    _decay(cost if cost.flags.c_contiguous else cost.T, kind, scale)
    return rows, np.einsum("od,d->o", cost, worth[columns])  # BLAS would start threads of its own.


@kernel
def _decay(cost: Floats, kind: int, scale: float) -> None:
    """Turns costs into the share of an opportunity that counts, in place."""
    cells = cost.reshape(-1)
    if kind in (_STEP, _LINEAR):
        slope = 1 / scale if kind == _LINEAR else 0.0
        for cell in range(len(cells)):
            cells[cell] = max(1 - cells[cell] * slope, 0.0) if cells[cell] < np.inf else 0.0
    else:
        for cell in range(len(cells)):
            halvings = cells[cell] / scale if kind == _EXPONENTIAL else (cells[cell] / scale) ** 2
            cells[cell] = np.exp2(-halvings) if halvings < np.inf else 0.0
