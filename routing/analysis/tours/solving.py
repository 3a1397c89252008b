"""Orders stops on a matrix, with PyVRP."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from routing.support.arrays import Floats, Ints

_TICKS = 10  # In a second. PyVRP counts in whole numbers; rounding is always to the safe side.
_LEAST_ITERATIONS, _MOST_ITERATIONS = 100, 10_000
_FOR_EVER = 10**7  # Seconds.
_FINEST_LOAD, _DEAREST_LEG = 10**6, 10**5  # The whole numbers for the largest of each.


class Problem(NamedTuple):
    """Rows and columns of the matrices are the start, the end, and then the stops."""

    cost: Floats
    time: Floats
    demand: Floats
    service: Floats  # Seconds.
    windows: Floats  # [stop, (opens, closes)]
    capacities: Floats  # Per vehicle.
    day: tuple[float, float]  # The earliest departure, and the latest end.
    shift: float

    def of(self, stops: Ints) -> "Problem":
        rows = np.append([0, 1], stops + 2)
        cost, time = (matrix[np.ix_(rows, rows)] for matrix in (self.cost, self.time))
        demand, service, windows = (column[stops] for column in self[2:5])
        return Problem(cost, time, demand, service, windows, self.capacities, self.day, self.shift)


def _ticks(seconds: Any, rounding: Any) -> Any:
    return rounding(np.round(np.minimum(seconds, _FOR_EVER) * _TICKS, 6)).astype(np.int64)


def solve(problem: Problem, effort: float, seed: int) -> dict[int, list[int]]:
    """Each vehicle's stops in order. As many as can be are served, and then at the least cost."""
    import pyvrp
    from pyvrp.stop import MaxIterations

    count, kinds = len(problem.demand), np.unique(problem.capacities)
    is_a_leg = problem.cost < np.inf
    per_cost = _DEAREST_LEG / max(problem.cost[is_a_leg].max(), 1e-9)
    prize = 4 * _DEAREST_LEG
    cost: Any = np.where(
        is_a_leg, np.rint(np.where(is_a_leg, problem.cost, 0) * per_cost), 10 * prize * count
    )
    largest = max(problem.demand.max(), 1e-9)
    per_load = 10.0 ** np.floor(np.log10(_FINEST_LOAD / largest))
    loads = np.ceil(np.round(problem.demand * per_load, 6)).astype(np.int64)
    limits = np.floor(np.round(np.minimum(kinds * per_load, loads.sum()), 6)).astype(np.int64)
    opens, closes = _ticks(problem.windows[:, 0], np.ceil), _ticks(problem.windows[:, 1], np.floor)
    clients = [
        pyvrp.Client(stop + 2, [load], [0], service, early, late, prize=prize, required=False)
        for stop, (load, service, early, late) in enumerate(
            np.column_stack([loads, _ticks(problem.service, np.ceil), opens, closes]).tolist()
        )
    ]
    hours = {
        "tw_early": _ticks(problem.day[0], np.ceil),
        "tw_late": _ticks(problem.day[1], np.floor),
        "shift_duration": _ticks(problem.shift, np.floor),
    }
    fleet = [
        pyvrp.VehicleType(
            min(int((problem.capacities == kind).sum()), count), [limit], 0, 1, **hours
        )
        for kind, limit in zip(kinds, limits.tolist(), strict=True)
    ]
    data = pyvrp.ProblemData(
        [pyvrp.Location(0, 0)] * (count + 2),
        clients,
        [pyvrp.Depot(0), pyvrp.Depot(1)],
        fleet,
        [cost.astype(np.int64)],
        [_ticks(problem.time, np.ceil)],
    )
    params = pyvrp.SolveParams(penalty=pyvrp.PenaltyParams(max_penalty=4.0 * prize))
    stop = MaxIterations(int(effort * min(_LEAST_ITERATIONS + count**2 / 60, _MOST_ITERATIONS)))
    with warnings.catch_warnings(action="ignore"):
        best = pyvrp.solve(
            data, stop, seed, False, params=params, initial_solution=pyvrp.Solution(data, [])
        ).best
    free = [np.flatnonzero(problem.capacities == kind).tolist() for kind in kinds]
    plan = {
        free[route.vehicle_type()].pop(0): [visit.idx for visit in route if visit.is_client()]
        for route in best.routes()
    }
    return dict(sorted(plan.items()))
