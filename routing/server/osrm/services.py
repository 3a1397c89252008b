"""The five services. Each reads all its options before it does any work."""

from typing import Any

import numpy as np

from routing.analysis.tours.planning import quickest_order
from routing.matrices.costs import MatrixJob, cost_matrix
from routing.server.osrm.asking import Asked, Refusal, metres, whole
from routing.server.osrm.matchings import legal_runs, legs_between, timed_fixes
from routing.server.osrm.routes import Telling, point_ids, segment_at
from routing.server.osrm.waypoints import Json, Waypoints
from routing.streets.network import Network
from routing.streets.snapping import Snaps
from routing.support.arrays import offsets
from routing.support.errors import BadInput, NoRoute, OffNetwork
from routing.support.sphere import haversine
from routing.tables.traces import read_traces
from routing.traces.matching import matched_traces
from routing.trips.alternatives import routes_between
from routing.trips.finders import IndexFinder
from routing.trips.legs import Stretches
from routing.trips.route import Route, find_route

MOST_IN_ROUTE, MOST_IN_TABLE, MOST_IN_MATCH, MOST_IN_TRIP = 500, 1000, 2000, 100
MOST_NEAREST, MOST_ALTERNATIVES = 100, 3


def route(net: Network, asked: Asked) -> Json:
    asked.check_count(2, MOST_IN_ROUTE)
    waypoints, telling, stops = Waypoints(net, asked), Telling(net, asked), _stops(asked)
    others = asked.text("alternatives") or "0"
    others = {"true": "1", "false": "0"}.get(others, others)
    count = 1 + whole(others, "alternatives", MOST_ALTERNATIVES, "TooBig")
    may_turn = asked.choice("continue_straight", "default", "true", "false") == "false"
    asked.check_all_read()
    snaps, costing = waypoints.place()
    if count > 1 and len(asked.points) == 2:
        found = routes_between(net, costing, snaps, count)
    else:
        found = [find_route(net, IndexFinder(costing), snaps, may_turn)]
    told = waypoints.told(snaps)
    routes = [telling.route(costing, _legs(each, stops)) for each in found]
    return {"routes": routes, **waypoints.unless_skipped(waypoints=[told[at] for at in stops])}


def _stops(asked: Asked) -> list[int]:
    """The coordinates at which legs begin and end."""
    stops = asked.positions("waypoints")
    if stops != sorted({0, *stops, len(asked.points) - 1}):
        raise Refusal("InvalidValue", "waypoints must rise from the first coordinate to the last.")
    return stops


def _legs(found: Route, stops: list[int]) -> Stretches:
    """From stop to stop. A leg that goes nowhere gets a stretch of no length."""
    (first, *columns), snaps, layout = found.stretches, found.snaps, found.network.layout
    if len(first) == len(stops) and len(set(first.tolist())) == len(first):
        return found.stretches
    edge, begin, end, delay = columns
    opens = np.ones(len(edge), bool)  # As against going on, past a coordinate that is no stop.
    opens[1:] = (edge[1:] != edge[:-1]) | (begin[1:] != end[:-1])
    opens[first[stops][first[stops] < len(edge)]] = True
    first = offsets(opens.astype(np.int64))[first[stops]]
    columns = [edge[opens], begin[opens], end[np.roll(opens, -1)], delay[opens]]
    idle = np.flatnonzero(np.diff(first) == 0)
    spot = snaps.take(np.array(stops)[idle])
    along = layout.street_edges[spot.street, 0]
    against = (along < 0) | found.network.topology.closed[along]
    at = np.where(against, 1 - spot.fraction, spot.fraction)
    standing: Any = layout.street_edges[spot.street, against.astype(int)], at, at, 0
    filled = (
        np.insert(column, first[idle], new) for column, new in zip(columns, standing, strict=True)
    )
    return Stretches(offsets(np.diff(first).clip(1)), *filled)


def table(net: Network, asked: Asked) -> Json:
    asked.check_count(2, 2 * MOST_IN_TABLE)
    waypoints = Waypoints(net, asked)
    sides = [asked.positions(name) for name in ("sources", "destinations")]
    wanted = asked.some_of("annotations", ("duration", "distance"), "duration")
    asked.check_all_read()
    if len(sides[0]) * len(sides[1]) > MOST_IN_TABLE**2:
        raise Refusal("TooBig", f"A table has at most {MOST_IN_TABLE**2} cells.")
    snaps, costing = waypoints.place()
    sources, destinations = (snaps.take(np.array(side)) for side in sides)
    tables: Json = {}
    for name in dict.fromkeys(wanted):
        report = net.costing("length") if name == "distance" else None
        costs = cost_matrix(MatrixJob(costing, report, sources, destinations), 1)
        tables[f"{name}s"] = np.ascontiguousarray(costs.round(1))  # inf is written as null.
    told = waypoints.told(snaps)
    ends = [[told[at] for at in side] for side in sides]
    return tables | waypoints.unless_skipped(sources=ends[0], destinations=ends[1])


def nearest(net: Network, asked: Asked) -> Json:
    asked.check_count(1, 1)
    waypoints = Waypoints(net, asked)
    count = whole(asked.text("number") or "1", "number", MOST_NEAREST, "TooBig")
    asked.check_all_read()
    if count == 0:
        raise Refusal("InvalidOptions", "number must be at least 1.")
    snaps = waypoints.near(0, count).snaps
    nodes = point_ids(net.layout, segment_at(net.layout, *snaps[:2])[:, None] + [0, 1]).tolist()
    told = [spot | {"nodes": pair} for spot, pair in zip(waypoints.told(snaps), nodes, strict=True)]
    return waypoints.unless_skipped(waypoints=told)


def trip(net: Network, asked: Asked) -> Json:
    asked.check_count(2, MOST_IN_TRIP)
    waypoints = Waypoints(net, asked)
    telling = Telling(net, asked)
    is_round = asked.flag("roundtrip", True)
    from_first = asked.choice("source", "any", "first") == "first"
    to_last = asked.choice("destination", "any", "last") == "last"
    asked.check_all_read()
    snaps, costing = waypoints.place()
    last = len(asked.points) - 1
    start, end = 0 if from_first else None, last if to_last else None
    is_a_ring = is_round and not (from_first and to_last)
    if is_a_ring:  # Which can be cut anywhere.
        start = end = last if to_last else 0
    try:
        order = quickest_order(net, costing, snaps, start, end)
        order = order[to_last:][: last + 1] if is_a_ring else order
        visits = np.array(order + order[:is_round])
        found = find_route(net, IndexFinder(costing), snaps.take(visits), True)
    except NoRoute:
        raise Refusal("NoTrips", "No one trip visits all the coordinates.") from None
    told = [
        spot | {"trips_index": 0, "waypoint_index": order.index(at)}
        for at, spot in enumerate(waypoints.told(snaps))
    ]
    trips = [telling.route(costing, _legs(found, list(range(len(visits)))))]
    return {"trips": trips, **waypoints.unless_skipped(waypoints=told)}


def match(net: Network, asked: Asked) -> Json:
    asked.check_count(2, MOST_IN_MATCH)
    if asked.text("snapping") not in (None, "default"):
        raise Refusal("InvalidOptions", "match does not support snapping.")
    waypoints, telling, stops = Waypoints(net, asked), Telling(net, asked), _stops(asked)
    fixes, max_gap, pauses = timed_fixes(asked)
    radiuses = [metres(text, 0) for text in waypoints.radiuses or () if text]
    noise = float(np.median(np.clip(radiuses, 0.5, 200))) if radiuses else None
    asked.flag("tidy")  # It allows what we do anyway.
    asked.check_all_read()
    if any(waypoints.bearings or ()):
        raise Refusal("InvalidOptions", "match does not support bearings.")
    try:
        matched = matched_traces(net, read_traces(fixes, False, None, None), noise, max_gap)
    except (OffNetwork, BadInput) as error:
        raise Refusal("NoMatch", str(error)) from None
    lat, lon = matched.places
    gap = haversine(lat, lon, *np.transpose(asked.points))
    street = matched.travelled.course[matched.stretch] >> 1
    spots = waypoints.told(Snaps(street, gap, street, lat, lon, gap, gap, lat, lon))
    matchings: list[Json] = []
    told: list[Json | None] = [None] * len(fixes)
    for own in legal_runs(matched, pauses):
        ends = np.union1d(own[[0, -1]], np.intersect1d(own, stops))
        numbers = {fix: number for number, fix in enumerate(ends.tolist())}
        for fix in own.tolist():
            place = {"matchings_index": len(matchings), "waypoint_index": numbers.get(fix)}
            told[fix] = spots[fix] | place | {"alternatives_count": None}
        matching = telling.route(net.costing("time"), legs_between(matched, ends))
        confidence = len(own) / int(own[-1] - own[0] + 1)
        matchings.append(matching | {"confidence": confidence})
    if not matchings:
        raise Refusal("NoMatch", "The trace does not run along the streets.")
    return {"matchings": matchings, **waypoints.unless_skipped(tracepoints=told)}


SERVICES = {service.__name__: service for service in (route, table, nearest, trip, match)}
