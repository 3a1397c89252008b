"""Our maneuvers as OSRM's steps, with the intersections that each passes."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from routing.server.osrm.geometries import geometries
from routing.server.osrm.waypoints import Json
from routing.streets.network import Network
from routing.streets.signs import CARRIERS, Signs
from routing.support.arrays import Floats, Ints
from routing.support.compiled import kernel
from routing.trips import maneuvers as kinds
from routing.trips.directions import keeps_left, leg_maneuvers
from routing.trips.maneuvers import SHARP, SLIGHT, STRAIGHT

_MODES = {"bike": "cycling", "walk": "walking", "wheelchair": "walking"}
_TYPES = {
    kinds.CONTINUE: "new name",
    kinds.TURN: "turn",
    kinds.KEEP: "fork",
    kinds.EXIT: "off ramp",
    kinds.MERGE: "merge",
    kinds.U_TURN: "continue",
    kinds.BOARD: "notification",
    kinds.LAND: "notification",
}


def _modifier(angle: int) -> str:
    if abs(angle) <= STRAIGHT:
        return "straight"
    degree = "slight " if abs(angle) <= SLIGHT else "sharp " * (abs(angle) > SHARP)
    return degree + ("right" if angle > 0 else "left")


def _translated(found: Ints, signs: Signs, edge: Ints) -> Iterator[tuple[int, int, Json]]:
    """The stretch before which each comes, the stretch that names it, and its fields."""
    yield 0, 0, {"type": "depart"}
    for at, kind, onto, angle, exit in found[1:].tolist():
        if kind == kinds.ROUNDABOUT:
            fields: Json = {"modifier": _modifier(angle), **({"exit": exit} if exit else {})}
            yield at, onto, {"type": "roundabout", **fields}
            if exit and onto > at:
                yield onto, onto, {"type": "exit roundabout", **fields}
        elif kind == kinds.ZIGZAG:  # Clients have no words for it.
            yield at, at, {"type": "turn", "modifier": _modifier(angle)}
            yield onto, onto, {"type": "turn", "modifier": _modifier(-angle)}
        else:
            angle = (
                (SLIGHT if angle > 0 else -SLIGHT) if kind in (kinds.KEEP, kinds.EXIT) else angle
            )
            modifier = "uturn" if kind == kinds.U_TURN else _modifier(angle)
            is_ramp = kind != kinds.U_TURN and signs.is_on_ramp(edge[at - 1], edge[onto])
            yield at, onto, {"type": "on ramp" if is_ramp else _TYPES[kind], "modifier": modifier}


def steps(
    net: Network, form: str, points: Floats, edge: Ints, length: Floats, time: Floats, spans: Ints
) -> list[Json]:
    """Those of one leg."""
    layout, signs, streets = net.layout, net.topology.lookups.signs, net.layout.streets
    starts, naming, maneuvers = map(
        list, zip(*_translated(leg_maneuvers(net, edge, length), signs, edge), strict=True)
    )
    corner = np.append(spans[:, 0], spans[-1, 1])
    at = np.array([*starts, len(edge), len(edge)])
    lines = geometries(points, np.column_stack([corner[at[:-1]], corner[at[1:]]]), form)
    lengths, times = (
        [*np.add.reduceat(amount, starts).round(1).tolist(), 0] for amount in (length, time)
    )
    passed = _intersections(net, edge, points, corner, at)
    named = edge[[*naming, -1]]
    street = layout.edges.street[named]
    labels = (column[street].tolist() for column in (streets.name, streets.ref, streets.highway))
    side, mode = "left" if keeps_left(net) else "right", _MODES.get(net.mode, "driving")
    maneuvers.append({"type": "arrive"})
    columns = (
        maneuvers,
        lines,
        lengths,
        times,
        passed,
        signs.destinations[named].tolist(),
        at[:-1].tolist(),
    )
    found = []
    for maneuver, line, metres, seconds, crossed, signed, start, name, ref, highway in zip(
        *columns, *labels, strict=True
    ):
        here = crossed[0]
        maneuver["location"] = here["location"]
        maneuver["bearing_before"] = (
            (here["bearings"][here["in"]] + 180) % 360 if "in" in here else 0
        )
        maneuver["bearing_after"] = here["bearings"][here["out"]] if "out" in here else 0
        step = {
            "geometry": line,
            "maneuver": maneuver,
            "mode": "ferry" if highway in CARRIERS else mode,
            "driving_side": side,
            "name": name,
            "intersections": crossed,
            "weight": seconds,
            "duration": seconds,
            "distance": metres,
        }
        if ref:
            step["ref"] = ref
        if signed:
            step["destinations"] = signed.replace(" / ", ", ")
        if maneuver["type"] == "off ramp" and (
            number := signs.exit_numbers.get(layout.tail[edge[start]])
        ):
            step["exits"] = number
        found.append(step)
    return found


def _intersections(
    net: Network, edge: Ints, points: Floats, corner: Ints, at: Ints
) -> list[list[Json]]:
    """For each step. The first is where its maneuver is."""
    layout, moves = net.layout, net.moves
    ends = layout.streets_at.first, layout.streets_at.members, layout.street_edges
    streets = (
        layout.tail,
        layout.edges.street,
        layout.edges.reversed,
        layout.streets.start_heading,
        layout.streets.end_heading,
    )
    legal = moves.after_start, net.topology.first_move, moves.edge
    rows, bearings, entry, first = _arms(ends, streets, legal, edge, points, corner, at)
    bearings, entry, places = (
        bearings.tolist(),
        entry.tolist(),
        points[corner[rows[:, 0]]].round(6).tolist(),
    )
    each = [
        {"location": place, "bearings": bearings[a:b], "entry": entry[a:b], "in": come, "out": go}
        for place, (_, a, b, come, go) in zip(places, rows.tolist(), strict=True)
    ]
    del each[0]["in"], each[-1]["out"]
    return [each[start:end] for start, end in pairwise(first.tolist())]


@kernel
def _arms(
    ends: Any, streets: Any, legal: Any, edge: Ints, points: Floats, corner: Ints, at: Ints
) -> Any:
    """Rows of a stretch, the span of the arms before it, and the arms to come and go by."""
    first_end, street_ends, street_edges = ends
    tail, street, against, start_heading, end_heading = streets
    after, first_move, move_edge = legal
    room = (first_end[tail[edge] + 1] - first_end[tail[edge]]).sum() + 2
    rows, first = np.zeros((len(edge) + 1, 5), np.int64), np.empty(len(at), np.int64)
    bearings, entry = np.empty(room, np.int64), np.ones(room, np.bool_)

    def heading(arm: int) -> int:
        return (round(end_heading[arm // 2] if arm % 2 else start_heading[arm // 2]) + 720) % 360  # type: ignore[no-any-return]

    count = size = step = 0
    for stretch in range(len(edge) + 1):
        opens_step = stretch == at[step]
        if opens_step:
            first[step], step = count, step + 1
        if stretch in (0, len(edge)):
            here = corner[stretch]
            there = min(here + 1, corner[-1]) if stretch == 0 else max(here - 1, corner[0])
            east = (points[there, 0] - points[here, 0]) * np.cos(np.radians(points[here, 1]))
            bearings[size] = (
                np.rint(np.degrees(np.arctan2(east, points[there, 1] - points[here, 1]))) % 360
            )
            rows[count, :3], count, size = (stretch, size, size + 1), count + 1, size + 1
            continue
        come, go = edge[stretch - 1], edge[stretch]
        arms = street_ends[first_end[tail[go]] : first_end[tail[go] + 1]]
        if len(arms) <= 2 and not opens_step:
            continue
        rows[count, :3] = stretch, size, size + len(arms)
        allowed = move_edge[first_move[after[come]] : first_move[after[come] + 1]]
        for arm in arms:
            place = 0  # Clockwise from north.
            for other in arms:
                place += (heading(other), other) < (heading(arm), arm)
            leaving = street_edges[arm // 2, arm % 2]
            bearings[size + place], entry[size + place] = (
                heading(arm),
                leaving == go or leaving in allowed,
            )
            if arm == 2 * street[come] + 1 - against[come]:
                rows[count, 3] = place
            if leaving == go:
                rows[count, 4] = place
        size += len(arms)
        count += 1
    first[-1] = count
    return rows[:count], bearings[:size], entry[:size], first
