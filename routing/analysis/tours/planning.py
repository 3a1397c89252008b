"""The best order for stops."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from routing.analysis.arguments import amounts
from routing.analysis.tours.plans import Tour
from routing.analysis.tours.solving import Problem, solve
from routing.analysis.tours.timed_rules import check_speeds, setting_off, stricter
from routing.analysis.tours.timetables import Timetable
from routing.analysis.tours.windows import clock, deadline, unmistakable, windows_of
from routing.matrices.costs import MatrixJob, cost_matrix
from routing.streets.costing import Costing
from routing.streets.network import Network, checked_network
from routing.streets.snapping import MAX_DISTANCE, Snaps
from routing.streets.weights import WeightLike
from routing.support import checks
from routing.support.arrays import Array, Floats, Ints, as_floats
from routing.support.errors import BadInput, NoRoute
from routing.support.notices import warn
from routing.tables.points import one_point
from routing.trips.batches import batch_finder
from routing.trips.locating import Located, Snapping, locate, locate_stops
from routing.trips.route import find_route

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
    """Serve as many stops as can be, at the least total cost.

    Without `start` or `end`, a vehicle may begin or finish at any stop.
    `capacity` is one for all vehicles or one each. `demand` (1 each), `service_minutes`, and the
    `window` or the `earliest` and `latest` time to begin there, are one value, one each, or a
    column's name. Vehicles may `depart` from one time of day and must `finish` by another.
    The same `seed` gives the same plan, and an `effort` of 5 searches five times as long.
    """
    checked_network(net)
    seed = checks.whole_number(seed, "seed", 0, 2**32 - 1)
    effort = checks.above_zero(effort, "effort", "a factor")
    if capacity is None:
        checks.unused("needs a capacity", demand=demand)
    capacities = _capacities(vehicles, capacity)
    shift = np.inf
    if shift_minutes is not None:
        shift = 60 * checks.above_zero(shift_minutes, "shift_minutes", "minutes")
    day = _day(net.about.moment if depart is None else depart, finish)
    depots = {"start": start, "end": end}
    ends = {role: one_point(point, role) for role, point in depots.items() if point is not None}
    snapping = Snapping(snap_to, max_distance, None, approach)

    def plan_on(net: Network) -> Tour:
        costing, located = net.costing(weight), locate(net, stops, "stops", snapping)
        if not 0 < len(located.labels) <= MAX_STOPS:
            raise BadInput(f"a tour takes 1 to {MAX_STOPS:,} stops, not {len(located.labels):,}")
        windows = windows_of(located, window, earliest, latest)
        has_clock = not (np.isnan(day).all() and np.isnan(windows).all())
        if has_clock and np.isnan(day[0]) and np.isnan(windows[:, 0]).any():
            raise BadInput("say when the vehicles may set off, such as depart='08:00'")
        placed_ends = locate_stops(net, list(ends.values()), list(ends), snapping)
        places = Snaps(*map(np.append, placed_ends, located.snaps))
        cost, time = _matrices(net, costing, places, "start" in ends, "end" in ends)
        problem = Problem(
            cost,
            time,
            amounts(located, demand, "demand", "stops"),
            60 * amounts(located, service_minutes, "service_minutes", "stops"),
            np.where(np.isnan(windows), (0, np.inf), windows),
            capacities,
            (float(np.nan_to_num(day[0])), float(np.nan_to_num(day[1], nan=np.inf))),
            shift,
        )
        reasons = _hopeless(problem, located)
        possible = np.flatnonzero(pd.isna(reasons))
        solved = solve(problem.of(possible), effort, seed) if len(possible) else {}
        reasons[possible] = "the plan found has no room or time left for it"
        orders = {vehicle + 1: possible[own] for vehicle, own in solved.items()}
        timetable = Timetable(problem, located, reasons, has_clock)
        return _driven(net, costing, places, ends, orders, timetable)

    net = setting_off(net, day[0])
    found = plan_on(net)
    while stricter_net := stricter(net, found, "start" in ends):
        net, found = stricter_net, plan_on(stricter_net)
    check_speeds(net, found)
    if len(found.unserved):
        label, reason = next(found.unserved["reason"].items())
        warn(f"{len(found.unserved):,} of the stops cannot be served, such as {label}: {reason}.")
    return found


def _day(depart: Any, finish: Any) -> tuple[float, float]:
    day = unmistakable(depart, "depart"), deadline(finish, "finish")
    if day[0] > day[1]:
        raise BadInput(f"finish ({clock(day[1])}) is before depart ({clock(day[0])})")
    return day


def _driven(
    net: Network,
    costing: Costing,
    places: Snaps,
    ends: Collection[str],
    orders: dict[int, Ints],
    timetable: Timetable,
) -> Tour:
    """`places` are the `ends`, and then the stops."""
    finder, _ = batch_finder(costing, sum(map(len, orders.values())))
    first = [0] if "start" in ends else []
    last = [len(ends) - 1] if "end" in ends else []
    routes = []
    for vehicle, order in orders.items():
        rows = [*first, *(order + len(ends)), *last]
        is_one_place = len(rows) == 1
        visits = places.take(np.array(rows + rows if is_one_place else rows))
        route = find_route(net, finder, visits, turn_at_stops=True)
        names = [*timetable.add(vehicle, order, route), "the end"]
        route.stop_names = names if first or is_one_place else names[1:]
        routes.append(route)
    return Tour(routes, *timetable.tables())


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
    there, back = problem.time[0, 2:], problem.time[2:, 1]
    opens, closes = problem.windows.T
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
