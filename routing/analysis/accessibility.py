"""How much can be reached from each place."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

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


class _Decay(NamedTuple):
    shape: int | Callable[[Floats], Any]
    limits: Floats  # Costs, rising.
    scales: Floats  # For each.
    per_unit: float  # The cost of a minute or a metre.

    def shares(self, cost: Floats, band: int) -> Floats:
        """How much counts at each cost. The last band uses up the array."""
        if band < len(self.limits) - 1:
            cost = np.where(cost <= self.limits[band], cost, np.inf)
        if not callable(self.shape):
            _decay(cost if cost.flags.c_contiguous else cost.T, self.shape, self.scales[band])
            return cost
        is_near, shares = cost < np.inf, np.zeros(cost.shape)
        try:
            shares[is_near] = self.shape(cost[is_near] / self.per_unit)
        except (TypeError, ValueError) as error:
            raise BadInput(
                f"decay must take an array of costs and give a share for each: {error}"
            ) from None
        if not ((shares >= 0) & (shares < np.inf)).all():
            raise BadInput("decay must give finite shares, 0 or more, also at a cost of 0")
        return shares


def accessibility(
    net: Network,
    origins: Any,
    opportunities: Any,
    *,
    minutes: Any = None,
    metres: Any = None,
    decay: str | Callable[[Floats], Any] = "step",
    half_life: float | None = None,
    value: Any = None,
    demand: Any = None,
    direction: str = "to",
    weight: WeightLike | None = None,
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
    threads: int | None = None,
    client: Any = None,
) -> Any:
    """The opportunities within reach of each origin, or with "junctions" of each of those.

    Each counts as its `value` (a column's name, or a number each) times its decay. "linear" falls
    from 1 to 0 at the limit. "exponential" and "gaussian" fall to a half at `half_life`, which is
    in the limit's unit and by default half of it. A function gets an array of costs in that unit.
    Nothing beyond the limit counts. With the origins' `demand`, each value is first shared among
    all who reach it. It is a Series or, for several limits or columns, a table.
    """
    given, unit, limits, costing = limits_of(net, minutes, metres, weight)
    is_from = checks.one_of(direction, "direction", ("to", "from")) == "from"
    shape = decay if callable(decay) else DECAYS.index(checks.one_of(decay, "decay", DECAYS))
    if half_life is not None and shape not in (_EXPONENTIAL, _GAUSSIAN):
        raise BadInput(f"half_life is for decay 'exponential' or 'gaussian', not {decay!r}")
    per_unit = limits[0] / given[0]
    scales = limits if shape == _LINEAR else limits / 2
    if half_life is not None:
        scales = np.full(len(limits), per_unit * checks.above_zero(half_life, "half_life", unit))
    snapping = Snapping(snap_to, max_distance, threads, approach)
    starts = locate_origins(net, origins, snapping)
    goals = locate(net, opportunities, "opportunities", snapping)
    are_columns = _are_names(value)
    names = list(dict.fromkeys(value)) if are_columns else [value]
    worth = np.array([amounts(goals, name, "value", "opportunities") for name in names])

    ends = (goals.snaps, starts.snaps) if is_from else (starts.snaps, goals.snaps)
    tiling = Tiling(
        MatrixJob(costing, None, *ends, float(limits[-1])),
        len(ends[1].street) < len(ends[0].street),
    )
    decaying = _Decay(shape, limits, scales, per_unit)

    def summed(values: Floats, count: int, by_origin: bool) -> Floats:
        """[limit, value, point], from the same for the other side."""
        total = np.zeros((len(limits), values.shape[1], count))
        job = partial(_tile_sums, tiling, values, decaying, by_origin)
        for _, (rows, sums) in run_job(job, range(len(tiling)), "Accessibility", client, threads):
            total[..., rows] += sums
        return total

    shared = np.broadcast_to(worth, (len(limits), *worth.shape))
    if demand is not None:
        people = amounts(starts, demand, "demand", "origins")
        rivals = summed(
            np.broadcast_to(people, (len(limits), 1, len(people))), worth.shape[1], is_from
        )
        shared = np.divide(shared, rivals, out=np.zeros(shared.shape), where=rivals > 0)
    total = summed(shared, len(starts.labels), not is_from)
    total[..., starts.snaps.street < 0] = np.nan

    marks = goals.marks("opportunity").take(worth[0] > 0)
    what = wording.plural(marks.noun)
    if value is not None:
        what = names[0] if isinstance(names[0], str) else f"the value of {what}"
    what += "" if demand is None else " per head"
    result, column = _as_table(
        total,
        starts.labels,
        given if np.ndim(metres if minutes is None else minutes) else None,
        names if are_columns else None,
    )
    how = "" if shape == _STEP else f", with {decay if isinstance(decay, str) else 'your'} decay"
    return tagged(
        result,
        "accessibility",
        net,
        title=f"{wording.capitalised(what)} within {wording.limits(given[:1], unit)}",
        column=column,
        legend=f"{what} in reach{how}",
        changing=tuple(result.columns) if result.ndim == 2 else None,
        marks=marks,
        located=starts,
        timing=net.timing_of_costs(costing),
    )


def _are_names(value: Any) -> bool:
    is_a_list = isinstance(value, list | tuple) and len(value) > 0
    return is_a_list and all(isinstance(name, str) for name in value)


def _as_table(
    total: Floats, labels: pd.Index, limits: Floats | None, names: list[str] | None
) -> tuple[Any, Any]:
    """With the name of its first column."""
    if names is None and (limits is None or len(limits) == 1):
        return pd.Series(total[0, 0], labels, name="accessibility"), "accessibility"
    bands = [None] if limits is None else [int(n) if n.is_integer() else n for n in limits.tolist()]
    columns: list[Any] = bands
    if names is not None:
        columns = [name if band is None else f"{name}_{band}" for name in names for band in bands]
    return pd.DataFrame(total.T.reshape(len(labels), -1), labels, columns), columns[0]


def _tile_sums(
    tiling: Tiling, values: Floats, decay: _Decay, by_origin: bool, number: int
) -> tuple[Ints, Floats]:
    rows, columns, cost = tiling.tile(number)
    own, others, how = (rows, columns, "od,vd->vo") if by_origin else (columns, rows, "od,vo->vd")
    # BLAS would start threads of its own.
    sums = [
        np.einsum(how, decay.shares(cost, band), values[band][:, others])
        for band in range(len(values))
    ]
    return own, np.array(sums)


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
