"""Other routes that a person would consider."""

from typing import Any

import numpy as np

from routing.index.via_paths import alternative_paths
from routing.search.terminals import Paths
from routing.streets.costing import Costing
from routing.streets.network import Network
from routing.streets.snapping import MAX_DISTANCE, Snaps
from routing.streets.weights import WeightLike
from routing.support import checks
from routing.tables.points import one_point
from routing.trips.finders import INDEX, IndexFinder, direct_pairs
from routing.trips.legs import Legs
from routing.trips.locating import Snapping, locate_stops
from routing.trips.route import Route, find_route

MAX_ROUTES = 10
_QUERIES = 100  # What one call is worth, in deciding when to finish the index.


def alternatives(
    net: Network,
    origin: Any,
    destination: Any,
    *,
    count: int = 3,
    weight: WeightLike = "time",
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
) -> list[Route]:
    """Up to `count` routes, the best first. Each has a `label`, the street that sets it apart.

    None costs over 25% more than the best, shares over 80% with those before it, or has a needless
    detour or loop. Raises `NoRoute` if there is none at all. It builds the index.
    """
    count = checks.whole_number(count, "count", 1, MAX_ROUTES)
    points = [one_point(origin, "origin"), one_point(destination, "destination")]
    snapping = Snapping(snap_to, max_distance, approach=approach)
    stops = locate_stops(net, points, ("origin", "destination"), snapping)
    return routes_between(net, net.costing(weight), stops, count)


def routes_between(net: Network, costing: Costing, stops: Snaps, count: int) -> list[Route]:
    moves, rates = costing.moves, costing.rates
    ends = costing.departures(stops.take(slice(0, 1))), costing.arrivals(stops.take(slice(1, 2)))
    direct = direct_pairs(costing, *ends)
    tables = (
        costing.topology.first_move,
        moves.head,
        moves.edge,
        moves.delay,
        moves.junction,
        rates.per_edge,
        costing.length.per_edge,
        len(net.layout.junctions.lat),
    )
    end_length = float(net.layout.street_metres[stops.street].sum() + stops.approach.sum())
    terminals = tuple(tuple(end.on_street) for end in ends)
    unpacker = costing.metric.unpacker_for(_QUERIES)
    paths = Paths(
        *alternative_paths(
            unpacker, costing.metric.order, tables, rates.per_delay, terminals, end_length, count
        )
    )
    if not paths.cost[0] < direct["cost"][0]:
        routes = [find_route(net, IndexFinder(costing), stops)]
    else:
        bounds, never = paths.cost / max(paths.cost[0], 1e-9), direct.repeat(len(paths.cost))
        never["cost"] = np.inf
        legs = Legs.join(costing, *ends, paths, never)
        routes = [
            Route(net, costing, stops, legs.single(at), INDEX, max(bound, 1.0))
            for at, bound in enumerate(bounds.tolist())
        ]
    rivals = [route.stretches.edge for route in routes]
    for at, route in enumerate(routes):
        route.rivals, route.earlier = rivals[:at] + rivals[at + 1 :], routes[:at]
    return routes
