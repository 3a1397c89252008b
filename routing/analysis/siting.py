"""Where to build."""

from functools import partial
from typing import Any

import numpy as np
from geopandas import GeoDataFrame

from routing.analysis.arguments import amounts, one_limit
from routing.analysis.nearest import facility_costs, nearest
from routing.analysis.p_median import PROVEN, choose
from routing.streets.network import Network
from routing.streets.snapping import MAX_DISTANCE
from routing.streets.weights import WeightLike
from routing.support import checks, wording
from routing.support.arrays import Floats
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
    places, sites = (
        locate_origins(net, homes, snapping),
        locate(net, candidates, "candidates", snapping, needs_one=True),
    )
    usable = np.flatnonzero(sites.snaps.street >= 0)
    count, people = (
        checks.whole_number(count, "count", 1, len(usable)),
        amounts(places, demand, "demand", "homes"),
    )
    check_room(
        32 * len(people) * len(usable),
        f"{len(people):,} homes by {len(usable):,} candidates",
        "use fewer",
    )
    cost = facility_costs(costing, places.snaps, sites.snaps.take(usable), is_from, threads).T
    there, built = np.full(len(people), np.inf), None
    if existing is not None:
        built = locate(net, existing, "existing", snapping, needs_one=True)
        there = np.fmin.reduce(
            facility_costs(costing, places.snaps, built.snaps, is_from, threads), axis=1
        )
    is_placed = places.snaps.street >= 0
    is_cut_off = is_placed & np.isinf(np.minimum(cost.min(axis=0), there))
    if is_cut_off.any():
        warn(f"{is_cut_off.sum():,} of the homes have no route to any site, and do not count.")
    kept = is_placed & ~is_cut_off & (people > 0)
    if not kept.any():
        raise BadInput("no home has both demand and a route to a site")
    cost, there, people = cost[:, kept], there[kept], people[kept]

    if limit < np.inf:
        loss, otherwise = people * (cost > limit), people * (there > limit)
    else:  # Were no route any dearer, a scrap of road would outweigh the whole town.
        worst = max(cost[cost < np.inf].max(initial=0), there[there < np.inf].max(initial=0), 1)
        loss, otherwise = people * np.minimum(cost, worst), people * np.minimum(there, worst)
    chosen, bound = choose(np.ascontiguousarray(np.minimum(loss, otherwise)), otherwise, count)
    now = np.minimum(cost[chosen].min(axis=0), there)

    # A home with no route before has no saving that could be counted.
    had_route = there < np.inf
    newly_reached = np.count_nonzero(~had_route & (now < np.inf)) * had_route.any()

    def figure(costs: Floats, among: Any) -> float:
        if limit < np.inf:
            return float(people[costs <= limit].sum())
        return float(np.average(costs[among], weights=people[among]))

    if limit == np.inf and (left_out := np.count_nonzero(np.isinf(now))):
        warn(f"{left_out:,} of the homes have no route to a chosen site, and are not in the mean.")
    compared = had_route if had_route.any() else now < np.inf
    before, after = figure(there, compared), figure(now, compared)
    total = np.minimum(loss[chosen].min(axis=0), otherwise).sum()
    gap = (
        0.0
        if bound >= total * (1 - PROVEN)
        else float((total - bound) / (after if limit < np.inf else total))
    )
    is_won = (now < there) & (now <= limit)
    served = np.bincount(cost[chosen].argmin(axis=0), people * is_won, count)
    table = (
        _rows(sites, usable[chosen])
        .rename(columns={"served": "served_given"})
        .assign(served=served)
    )
    table.attrs = {
        "before": before,
        "after": after,
        "gain": abs(after - before),
        "proven": gap == 0,
        "gap": gap,
    }

    def say(value: float) -> str:
        if limit < np.inf:
            return f"{wording.figure(value)} of {wording.figure(people.sum())}{within}"
        unit = {"seconds": "time", "metres": "length"}.get(str(costing.unit), costing.name)
        return f"{wording.cost(value, unit)} on average" if value < np.inf else "some with no route"

    title = f"{wording.counted(count, 'new site')}: {say(after)}" + f", from {say(before)}" * (
        existing is not None
    )
    if newly_reached and limit == np.inf:
        title += f", and a route for {wording.counted(newly_reached, 'more home')}"
    title += "; proven best" if gap == 0 else f"; within {wording.percent(gap)} of the best"
    notify(f"{title}.")
    options: dict[str, Any] = {
        "direction": direction,
        "approach": approach,
        "snap_to": snap_to,
        "max_distance": max_distance,
    }
    near = partial(
        nearest, net, homes, weight=weight if weight is not None else costing.name, **options
    )
    subject = partial(_before_and_after, near, sites, usable[chosen], built)
    return tagged(
        table,
        "site",
        net,
        title=title,
        column="served",
        legend="demand served",
        changing=(),
        subject=subject,
    )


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
