"""Orders stops on a matrix, with PyVRP."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from routing.support.arrays import Floats, Ints
from routing.support.errors import BadInput

_TICKS = 10  # In a second. PyVRP counts in whole numbers; rounding is always to the safe side.
_LEAST_ITERATIONS, _MOST_ITERATIONS = 100, 10_000
_TO_FIT_ALL = 2000  # Further iterations.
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


def _whole_loads(demand: Floats, capacities: Floats) -> tuple[Ints, Ints]:
    """In the largest unit that measures them all. Thirds and sevenths stay exact too."""
    per_load = 63 * 10.0 ** np.floor(np.log10(_FINEST_LOAD / max(demand.max(), 1e-9)))
    loads = np.ceil(np.round(demand * per_load, 4)).astype(np.int64)
    limits = np.floor(np.round(np.minimum(capacities * per_load, loads.sum()), 4)).astype(np.int64)
    unit = max(np.gcd.reduce(loads), 1)
    return loads // unit, limits // unit


def solve(problem: Problem, effort: float, seed: int) -> dict[int, list[int]]:
    """Each vehicle's stops in order. As many as can be are served, and then at the least cost."""
    try:
        import pyvrp
        from pyvrp.stop import MaxIterations
    except ImportError:
        raise BadInput(
            "tours need PyVRP; with a C++ compiler, pip install 'pyvrp==0.14.*'"
        ) from None

    count, kinds = len(problem.demand), np.unique(problem.capacities)
    is_a_leg = problem.cost < np.inf
    per_cost = _DEAREST_LEG / max(problem.cost[is_a_leg].max(), 1e-9)
    prize = 4 * _DEAREST_LEG
    cost: Any = np.where(
        is_a_leg, np.rint(np.where(is_a_leg, problem.cost, 0) * per_cost), 10 * prize * count
    )
    loads, limits = _whole_loads(problem.demand, kinds)
    opens, closes = _ticks(problem.windows[:, 0], np.ceil), _ticks(problem.windows[:, 1], np.floor)
    needs = np.column_stack([loads, _ticks(problem.service, np.ceil), opens, closes]).tolist()
    # With both ends free, a vehicle for every stop would cost nothing.
    hire = 0 if cost[0].any() or cost[:, 1].any() else 2 * _DEAREST_LEG
    hours = {
        "tw_early": _ticks(problem.day[0], np.ceil),
        "tw_late": _ticks(problem.day[1], np.floor),
        "shift_duration": _ticks(problem.shift, np.floor),
    }
    fleet = [
        pyvrp.VehicleType(
            min(int((problem.capacities == kind).sum()), count), [limit], 0, 1, hire, **hours
        )
        for kind, limit in zip(kinds, limits.tolist(), strict=True)
    ]
    params = pyvrp.SolveParams(penalty=pyvrp.PenaltyParams(max_penalty=4.0 * prize))
    iterations = int(effort * min(_LEAST_ITERATIONS + count**2 / 60, _MOST_ITERATIONS))

    def search(stop: Any, required: bool) -> Any:
        clients = [
            pyvrp.Client(at + 2, [load], [0], service, early, late, prize=prize, required=required)
            for at, (load, service, early, late) in enumerate(needs)
        ]
        places, depots = [pyvrp.Location(0, 0)] * (count + 2), [pyvrp.Depot(0), pyvrp.Depot(1)]
        matrices = [cost.astype(np.int64)], [_ticks(problem.time, np.ceil)]
        data = pyvrp.ProblemData(places, clients, depots, fleet, *matrices)
        empty = None if required else pyvrp.Solution(data, [])
        with warnings.catch_warnings(action="ignore"):
            return pyvrp.solve(data, stop, seed, False, params=params, initial_solution=empty).best

    best = search(MaxIterations(iterations), required=False)
    if best.num_clients() < count and problem.demand.sum() <= problem.capacities.sum() * (1 + 1e-9):
        # A tight fit is found by way of plans that break the limits, not of those that skip stops.
        whole = search(MaxIterations(iterations + _TO_FIT_ALL), required=True)
        best = whole if whole.is_feasible() and whole.distance() < 10 * prize * count else best
    free = [np.flatnonzero(problem.capacities == kind).tolist() for kind in kinds]
    plan = {
        free[route.vehicle_type()].pop(0): [visit.idx for visit in route if visit.is_client()]
        for route in best.routes()
    }
    return dict(sorted(plan.items()))
