"""Alternatives, tours and siting on Porto."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import osrm
import pandas as pd
import pulp
import valhalla
import vroom
from spopt.locate import PMedian

import routing

from .engines import osrm_engine, valhalla_engine
from .harness import heading, in_turns, ratio_row, row, span, timed
from .inputs import Inputs

OPENS, SERVICE, SHIFT = 8 * 3600, 120, 12 * 3600


def run(inputs: Inputs) -> None:
    net = routing.prepare(inputs.network("porto"))
    alternatives(inputs, net)
    heading(
        "Tours, from coordinates",
        "Stops",
        "VROOM",
        "Ours",
        "Ratio",
        "Our driving over VROOM's",
        "Unserved",
    )
    tours(inputs, net, 50, vans=1, rounds=9)
    tours(inputs, net, 500, vans=10, rounds=2)
    siting(inputs, net)


def alternatives(inputs: Inputs, net: routing.Network) -> None:
    ends = inputs.residential_points("porto", 800).reshape(2, -1, 2)
    lengths = routing.routes(net, *ends, geometry=False)["length"]
    trips = ends[:, lengths.between(4000, 1e9)][:, :300].tolist()

    def by_osrm(origin: Any, destination: Any) -> int:
        request = osrm.RouteParameters(
            coordinates=[tuple(origin[::-1]), tuple(destination[::-1])],
            number_of_alternatives=2,
            overview="full",
        )
        return len(osrm_engine(inputs, "porto").Route(request)["routes"])

    def by_valhalla(*ends: Any) -> int:
        request = {"locations": [{"lat": lat, "lon": lon} for lat, lon in ends], "costing": "auto"}
        request |= {"alternates": 2, "directions_type": "none"}
        try:
            return 1 + len(valhalla_engine(inputs, "porto").route(request).get("alternates", []))
        except (RuntimeError, valhalla.ValhallaError):
            return 0

    def ours(*ends: Any) -> int:
        return len([route.geometry for route in routing.alternatives(net, *ends)])

    each = {"OSRM": by_osrm, "Valhalla": by_valhalla, "Ours": ours}
    seconds, found = in_turns(
        {name: lambda ends, f=f: list(map(f, *ends)) for name, f in each.items()}, [trips] * 3
    )
    heading(
        f"Up to three routes, on {len(trips[0])} trips of over 4 km",
        "",
        "Time",
        "Over ours",
        "With one alternative",
        "With two",
    )
    for name, time in seconds.items():
        shares = (f"{np.mean(np.array(found[name][0]) > others):.0%}" for others in (1, 2))
        row(name, span(time / len(trips[0])), f"{time / seconds['Ours']:.1f}x", *shares)


def _round(
    inputs: Inputs, net: routing.Network, count: int, seed: int, has_windows: bool
) -> pd.DataFrame:
    """Within 8 km of the centre. The first is the depot."""
    points = inputs.residential_points("porto", 8 * count, seed)
    points = points[np.hypot(points[:, 0] - 41.16, 0.75 * (points[:, 1] + 8.61)) < 0.072]
    there = routing.matrix(net, points, points[:20]).to_numpy()
    back = routing.matrix(net, points[:20], points).to_numpy().T
    points = points[np.isfinite(np.median(there + back, axis=1))][: count + 1]
    opens = OPENS + 3600 * np.random.default_rng(seed).integers(0, 7, len(points)) * has_windows
    closes = opens + (3 * 3600 if has_windows else SHIFT)
    return pd.DataFrame(points, columns=["lat", "lon"]).assign(opens=opens, closes=closes)


def _osrm_table(engine: Any, stops: pd.DataFrame) -> np.ndarray:
    request = osrm.TableParameters(coordinates=list(zip(stops["lon"], stops["lat"], strict=True)))
    return np.array([list(row) for row in engine.Table(request)["durations"]], float)


def _by_vroom(engine: Any, vans: int, stops: pd.DataFrame) -> list[list[int]]:
    durations = _osrm_table(engine, stops)
    problem = vroom.Input()
    problem.set_durations_matrix("car", np.nan_to_num(durations, nan=1e6).round().astype(np.uint32))
    fleet = (
        {"capacity": [60], "time_window": vroom.TimeWindow(OPENS, OPENS + SHIFT)}
        if vans > 1
        else {}
    )
    problem.add_vehicle([vroom.Vehicle(van + 1, start=0, end=0, **fleet) for van in range(vans)])
    for stop, _, _, opens, closes in stops[1:].itertuples():
        needs = {
            "delivery": [1],
            "default_service": SERVICE,
            "time_windows": [vroom.TimeWindow(opens, closes)],
        }
        problem.add_job(vroom.Job(stop, location=stop, **(needs if vans > 1 else {})))
    steps = problem.solve(exploration_level=5, nb_threads=2).routes.query("type == 'job'")
    return steps.groupby("vehicle_id")["location_index"].agg(list).tolist()


def _by_us(net: routing.Network, vans: int, stops: pd.DataFrame) -> list[list[int]]:
    needs = {
        "vehicles": vans,
        "capacity": 60,
        "service_minutes": SERVICE / 60,
        "depart": 8,
        "finish": 20,
    }
    needs |= {"earliest": stops["opens"][1:] // 3600, "latest": stops["closes"][1:] // 3600}
    depot = stops.iloc[0]
    plan = routing.tour(net, stops[1:], start=depot, end=depot, **(needs if vans > 1 else {}))
    return [plan.timetable(van).index.tolist() for van in plan.vehicles.index]


def tours(inputs: Inputs, net: routing.Network, count: int, vans: int, rounds: int) -> None:
    """Both plans are judged on our matrix, and again on OSRM's."""
    days = [_round(inputs, net, count, seed, vans > 1) for seed in range(rounds)]
    engine = osrm_engine(inputs, "porto")
    contenders = {"theirs": partial(_by_vroom, engine, vans), "ours": partial(_by_us, net, vans)}
    seconds, plans = in_turns(contenders, days, warm_up=["ours"] if vans > 1 else None)

    def driving(name: str, tables: list[Any]) -> float:
        legs = (
            table[leg]
            for table, plan in zip(tables, plans[name], strict=True)
            for van in plan
            for leg in pairwise([0, *van, 0])
        )
        return float(sum(legs))

    judges = {
        "ours": [routing.matrix(net, day).to_numpy() for day in days],
        "OSRM's": [_osrm_table(engine, day) for day in days],
    }
    ratios = (
        f"{driving('ours', tables) / driving('theirs', tables):.3f} on {name}"
        for name, tables in judges.items()
    )
    left = (
        sum(len(day) - 1 for day in days) - sum(len(van) for plan in plans[name] for van in plan)
        for name in plans
    )
    ratio = f"{seconds['theirs'] / seconds['ours']:.1f}x"
    row(
        f"{count}, by {vans}",
        *map(span, seconds.values()),
        ratio,
        ", ".join(ratios),
        " and ".join(map(str, left)),
    )


def siting(inputs: Inputs, net: routing.Network) -> None:
    """spopt is given our matrix, and HiGHS may stop within 0.1%."""
    heading("Siting 10 of 200 candidates")
    for size in (1000, 5000):
        homes, candidates = (
            inputs.residential_points("porto", count, seed)
            for seed, count in enumerate((size, 200))
        )
        cost = routing.matrix(net, homes, candidates).to_numpy()
        is_served = np.isfinite(cost).any(axis=1)
        homes, cost = homes[is_served], cost[is_served].clip(max=1e6)
        routing.site(net, homes[:50], candidates, count=2)
        ours, chosen = timed(partial(routing.site, net, homes, candidates, count=10))

        def solve(cost: Any = cost) -> Any:
            model = PMedian.from_cost_matrix(cost, np.ones(len(cost)), p_facilities=10)
            return model.solve(pulp.HiGHS(msg=False, gapRel=0.001), results=False)

        proof = "proven best" if chosen.attrs["proven"] else f"within {chosen.attrs['gap']:.2%}"
        if size > 1000:  # spopt would take a long time, and no less than for fewer homes.
            row(f"For {size:,} homes, {proof}", "spopt", "not run", span(ours), "")
            continue
        theirs, model = timed(solve)
        assert chosen.attrs["after"] * len(cost) <= model.problem.objective.value() * (1 + 1e-9)
        ratio_row(f"For {size:,} homes, {proof}", "spopt", theirs, ours)
