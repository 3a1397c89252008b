"""Where to build."""

from functools import partial
from typing import Any

import numpy as np
from geopandas import GeoDataFrame

from routing.analysis.arguments import amounts, one_limit
from routing.analysis.nearest import facility_costs, nearest
from routing.analysis.siting.objectives import Coverage, MeanCost
from routing.analysis.siting.p_median import PROVEN, choose
from routing.streets.network import Network
from routing.streets.snapping import MAX_DISTANCE
from routing.streets.weights import WeightLike
from routing.support import checks, wording
from routing.support.arrays import Bools, Floats
from routing.support.errors import BadInput
from routing.support.memory import check_room
from routing.support.notices import notify, warn
from routing.tables.provenance import tagged
from routing.trips.locating import Located, Snapping, locate, locate_origins


def site(
    net: Network,
    homes: Any,
    candidates: Any,
    *,
    count: int = 1,
    existing: Any = None,
    demand: Any = None,
    minutes: float | None = None,
    metres: float | None = None,
    direction: str = "to",
    weight: WeightLike | None = None,
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
    threads: int | None = None,
) -> GeoDataFrame:
    """The `count` candidates that, beside those `existing`, give the least mean cost "to" or "from"
    the nearest; or with a limit, that cover the most `demand`. `served` is what each gets.

    `attrs` has that figure `before` and `after`, the `gain`, whether the choice is `proven` best,
    and the `gap`: the most by which another could be better, as a share of `after`.
    """
    limit, within, costing = one_limit(net, minutes, metres, weight)
    is_from = checks.one_of(direction, "direction", ("to", "from")) == "from"
    snapping = Snapping(snap_to, max_distance, threads, approach)
    places = locate_origins(net, homes, snapping)
    sites = locate(net, candidates, "candidates", snapping, needs_one=True)
    built = (
        None if existing is None else locate(net, existing, "existing", snapping, needs_one=True)
    )
    usable = np.flatnonzero(sites.snaps.street >= 0)
    count = checks.whole_number(count, "count", 1, len(usable))
    people = amounts(places, demand, "demand", "homes")
    size = f"{len(people):,} homes by {len(usable):,} candidates"
    check_room(32 * len(people) * len(usable), size, "use fewer")

    costs_to = partial(facility_costs, costing, places.snaps, is_from=is_from, threads=threads)
    cost = costs_to(sites.snaps.take(usable)).T
    there = np.fmin.reduce(costs_to(built.snaps), axis=1) if built else np.full(len(people), np.inf)
    kept = _homes_that_count(places, people, np.minimum(cost.min(axis=0), there))
    cost, there, people = cost[:, kept], there[kept], people[kept]

    objective = Coverage(people, limit, within) if limit < np.inf else MeanCost(people, costing)
    loss, otherwise = objective.losses(cost, there)
    chosen, bound = choose(np.ascontiguousarray(np.minimum(loss, otherwise)), otherwise, count)
    now = np.minimum(cost[chosen].min(axis=0), there)
    before, after, remark = objective.outcome(there, now)
    total = np.minimum(loss[chosen].min(axis=0), otherwise).sum()
    gap = 0.0 if bound >= total * (1 - PROVEN) else objective.gap(total, bound)

    is_won = (now < there) & (now <= limit)
    served = np.bincount(cost[chosen].argmin(axis=0), people * is_won, count)
    table = _rows(sites, usable[chosen]).rename(columns={"served": "served_given"})
    table = table.assign(served=served)
    gain = abs(after - before)
    table.attrs = {"before": before, "after": after, "gain": gain, "proven": gap == 0, "gap": gap}
    title = f"{wording.counted(count, 'new site')}: {objective.say(after)}"
    title += f", from {objective.say(before)}{remark}" if built else ""
    title += "; proven best" if gap == 0 else f"; within {wording.percent(gap)} of the best"
    notify(f"{title}.")
    options: dict[str, Any] = snapping._asdict() | {"direction": direction}
    near = partial(
        nearest, net, homes, weight=costing.name if weight is None else weight, **options
    )
    return tagged(
        table,
        "site",
        net,
        title=title,
        column="served",
        legend="demand served",
        changing=(),
        subject=partial(_before_and_after, near, sites, usable[chosen], built),
    )


def _homes_that_count(homes: Located, people: Floats, least_cost: Floats) -> Bools:
    is_placed = homes.snaps.street >= 0
    is_cut_off = is_placed & np.isinf(least_cost)
    if is_cut_off.any():
        warn(f"{is_cut_off.sum():,} of the homes have no route to any site, and do not count.")
    kept: Bools = is_placed & ~is_cut_off & (people > 0)
    if not kept.any():
        raise BadInput("no home has both demand and a route to a site")
    return kept


def _rows(points: Located, rows: Any) -> GeoDataFrame:
    """The caller's own, with their geometry."""
    given = points.given.table
    if isinstance(given, GeoDataFrame):
        return given.iloc[rows]
    own = given.iloc[rows] if given is not None and given.ndim == 2 else None
    return GeoDataFrame(own, index=points.labels[rows], geometry=points.geometry()[rows])


def _before_and_after(
    near: Any, sites: Located, chosen: Any, built: Located | None
) -> tuple[Any, Any]:
    def named(points: Located, rows: Any, words: str) -> dict[str, Any]:
        names, spots = points.marks("site").distinct_names()[rows], points.geometry()[rows]
        return {words + name: spot for name, spot in zip(names, spots, strict=True)}

    old = named(built, built.snaps.street >= 0, "") if built else {}
    return near(old) if old else None, near(old | named(sites, chosen, "New: "))
