"""The best order for stops."""

from typing import Any

import numpy as np
import pandas as pd

from routing.analysis.arguments import amounts
from routing.analysis.tours.plans import Tour
from routing.analysis.tours.solving import Problem, solve
from routing.analysis.tours.timetables import Timetable
from routing.analysis.tours.windows import clock, second_of_day, unmistakable, windows_of
from routing.matrices.costs import MatrixJob, cost_matrix
from routing.streets.costing import Costing
from routing.streets.network import Network, checked_network
from routing.streets.snapping import MAX_DISTANCE, Snaps
from routing.streets.weights import WeightLike
from routing.support import checks
from routing.support.arrays import Array, Floats, as_floats
from routing.support.errors import BadInput, NoRoute
from routing.support.notices import warn
from routing.tables.points import one_point
from routing.trips.batches import batch_finder
from routing.trips.locating import Located, Snapping, locate, locate_stops
from routing.trips.route import Route, find_route

MAX_STOPS = 5000


def tour(
    net: Network,
    stops: Any,
    *,
    start: Any = None,
    end: Any = None,
    vehicles: int | None = None,
    capacity: Any = None,
    demand: Any = None,
    service_minutes: Any = 0,
    window: Any = None,
    earliest: Any = None,
    latest: Any = None,
    depart: Any = None,
    finish: Any = None,
    shift_minutes: float | None = None,
    seed: int = 0,
    effort: float = 1,
    weight: WeightLike = "time",
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
) -> Tour:
    """Serve as many stops as can be, at the least total cost. Without `start` or `end`, it is free.

    `capacity` is one for all vehicles or one each. `demand` (1 each), `service_minutes`, and the
    `window` or the `earliest` and `latest` time to begin there, are one value, one each, or a
    column's name. Vehicles may `depart` from one time of day and must `finish` by another.
    """
    costing = checked_network(net).costing(weight)
    seed, effort = (
        checks.whole_number(seed, "seed", 0, 2**32 - 1),
        checks.above_zero(effort, "effort", "a factor"),
    )
    snapping = Snapping(snap_to, max_distance, None, approach)
    located = locate(net, stops, "stops", snapping)
    if not 0 < len(located.labels) <= MAX_STOPS:
        raise BadInput(f"a tour takes 1 to {MAX_STOPS:,} stops, not {len(located.labels):,}")
    if capacity is None:
        checks.unused("needs a capacity", demand=demand)
    windows = windows_of(located, window, earliest, latest)
    depart = net.about.moment if depart is None else depart
    day = second_of_day(depart, "depart"), unmistakable(finish, "finish")
    if day[0] > day[1]:
        raise BadInput(f"finish ({clock(day[1])}) is before depart ({clock(day[0])})")
    if (
        np.isnan(day[0])
        and np.isnan(windows[:, 0]).any()
        and not (np.isnan(windows).all() and np.isnan(day[1]))
    ):
        raise BadInput("say when the vehicles may set off, such as depart='08:00'")

    ends = {
        role: one_point(point, role)
        for role, point in (("start", start), ("end", end))
        if point is not None
    }
    depots = locate_stops(net, list(ends.values()), list(ends), snapping)
    places = Snaps(*map(np.append, depots, located.snaps))
    cost, time = _matrices(net, costing, places, start is not None, end is not None)
    problem = Problem(
        cost,
        time,
        amounts(located, demand, "demand", "stops"),
        60 * amounts(located, service_minutes, "service_minutes", "stops"),
        np.where(np.isnan(windows), (0, np.inf), windows),
        _capacities(vehicles, capacity),
        (float(np.nan_to_num(day[0])), float(np.nan_to_num(day[1], nan=np.inf))),
        np.inf
        if shift_minutes is None
        else 60 * checks.above_zero(shift_minutes, "shift_minutes", "minutes"),
    )
    reasons = _hopeless(problem, located)
    possible = np.flatnonzero(pd.isna(reasons))
    plan = solve(problem.of(possible), effort, seed) if len(possible) else {}
    reasons[possible] = "the plan found has no room or time left for it"
    has_clock = not (np.isnan(day).all() and np.isnan(windows).all())
    timetable = Timetable(problem, located, reasons, has_clock)
    finder, routes = batch_finder(costing, len(possible))[0], list[Route]()
    for vehicle, own in plan.items():
        order = possible[own]
        rows = (
            [0] * (start is not None)
            + (order + len(ends)).tolist()
            + [len(ends) - 1] * (end is not None)
        )
        routes.append(
            find_route(net, finder, places.take(np.array(rows * (1 + (len(rows) == 1)))), True)
        )
        names = [*timetable.add(vehicle + 1, order, routes[-1]), "the end"]
        routes[-1].stop_names = names[start is None and len(rows) > 1 :]
    found = Tour(routes, *timetable.tables())
    if len(found.unserved):
        label, reason = next(found.unserved["reason"].items())
        warn(f"{len(found.unserved):,} of the stops cannot be served, such as {label}: {reason}.")
    return found


def quickest_order(
    net: Network, costing: Costing, places: Snaps, start: int | None, end: int | None
) -> list[int]:
    """All the places for one vehicle, with its `start` and `end` among them if it has any."""
    before, after = ([] if fixed is None else [fixed] for fixed in (start, end))
    free = [at for at in range(len(places.street)) if at not in (start, end)]
    if not free:
        return before + after
    rows = places.take(np.array(before + after + free))
    cost, time = _matrices(net, costing, rows, bool(before), bool(after))
    none, always = np.zeros(len(free)), np.tile([0, np.inf], (len(free), 1))
    problem = Problem(cost, time, none, none, always, np.ones(1), (0, np.inf), np.inf)
    order = solve(problem, 1, 0).get(0, [])
    if len(order) < len(free):
        raise NoRoute("no one route visits all the places")
    return before + [free[at] for at in order] + after


def _capacities(vehicles: int | None, capacity: Any) -> Floats:
    each = as_floats(np.inf if capacity is None else capacity, "capacity")
    count = (
        each.size if vehicles is None else checks.whole_number(vehicles, "vehicles", 1, MAX_STOPS)
    )
    if each.shape not in ((), (count,)) or not (each.size and (each > 0).all()):
        raise BadInput(
            f"capacity must be above 0: one number, or one for each of {count:,} vehicles"
        )
    return np.broadcast_to(each, count)


def _matrices(
    net: Network, costing: Costing, places: Snaps, has_start: bool, has_end: bool
) -> list[Floats]:
    """A free start or end is no distance from anywhere."""
    reports = [None] if costing.is_travel_time else [None, net.costing("time")]
    tables = [cost_matrix(MatrixJob(costing, report, places, places), None) for report in reports]
    first = has_start + has_end
    rows = np.append(
        [0 if has_start else -1, first - 1 if has_end else -1], range(first, len(places.street))
    ).astype(int)
    padded = [
        np.pad(np.nan_to_num(table, nan=np.inf, posinf=np.inf), (0, 1))[np.ix_(rows, rows)]
        for table in tables
    ]
    for table in padded:
        np.fill_diagonal(table, 0)
    if padded[0][0, 1] == np.inf:
        raise NoRoute(f"no legal {net.mode} route leads from the start to the end")
    return [padded[0], padded[-1]]


def _hopeless(problem: Problem, located: Located) -> Array:
    """For each stop, why no vehicle could serve it even by itself; or None."""
    there, back, (opens, closes) = problem.time[0, 2:], problem.time[2:, 1], problem.windows.T
    begins = np.maximum(problem.day[0] + there, opens)
    tests = {
        "its demand is more than any vehicle holds": problem.demand > problem.capacities.max(),
        "it is too far for one shift": there + problem.service + back > problem.shift,
        "a vehicle would not finish in time": begins + problem.service + back > problem.day[1],
        "no vehicle gets there before its window closes": begins > closes,
        "no route leads on from it to the end": np.isinf(back),
        "no route leads to it from the start": np.isinf(there),
    }
    reasons = np.full(len(there), None, object)
    for reason, fails in tests.items():
        reasons[fails] = reason
    reasons[list(located.problems)] = list(located.problems.values())
    return reasons
