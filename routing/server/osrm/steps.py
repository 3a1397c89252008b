"""Our maneuvers as OSRM's steps."""

from collections.abc import Iterator

import numpy as np

from routing.server.osrm.geometries import geometries
from routing.server.osrm.intersections import intersections
from routing.server.osrm.waypoints import Json
from routing.streets.network import Network
from routing.streets.signs import CARRIERS, Signs
from routing.support.arrays import Floats, Ints
from routing.trips import maneuvers as kinds
from routing.trips.directions import keeps_left, leg_maneuvers
from routing.trips.instructions import turn_direction
from routing.trips.maneuvers import SLIGHT, STRAIGHT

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
    return "straight" if abs(angle) <= STRAIGHT else turn_direction(angle)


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
    passed = intersections(net, edge, points, corner, at)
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
