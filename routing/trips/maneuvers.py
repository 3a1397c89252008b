"""Where along a trip a traveller has to be told something, and what.

Angles are degrees to the right. A rival is another way on that one might take by mistake.
"""

from typing import Any, NamedTuple

import numpy as np

from routing.streets.signs import FAST, SERVICE, Crossings, Roads
from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, kernel, lean_kernel

(NOTHING, DEPART, CONTINUE, TURN, KEEP, EXIT, MERGE, U_TURN, ZIGZAG, ROUNDABOUT, BOARD, LAND) = (
    range(12)
)

STRAIGHT, SLIGHT, SHARP = 20, 45, 135
_CORNER = 70  # Beyond this even a main road's bend needs telling, if a street runs straight on.
_CLEARLY_SHARPER = 60  # Nobody takes a turn by mistake that is so much sharper than the right one.
_MEDIAN, _SLIP_ROAD, _STAGGER, _KINK = 45.0, 50.0, 25.0, 8.0  # The longest of each, in metres.
_PASSING_NAME = 60.0  # Metres. A name that lasts less is a square's or a crossing's.


class Maneuver(NamedTuple):
    kind: int
    onto: int  # The stretch on which it is over.
    angle: float  # For a fork only the sign counts: it is the side.
    exit: int  # Of a roundabout, or 0 if the leg ends on it.


class _OtherWays(NamedTuple):
    """What the ways that a route does not take at a junction do to it."""

    side: float  # The angle from the nearest rival to the route, or inf.
    hide_bend: bool
    carry_fast_road: bool
    carry_road: bool  # The one on which the route came.


class _Leg(NamedTuple):
    roads: Roads
    crossings: Crossings
    edge: Ints  # Per stretch.
    metres: Floats
    near_side: int  # 1 where traffic keeps right, -1 where left, and 0 for walkers.


@kernel
def maneuvers(tables: Any, edge: Ints, metres: Floats, near_side: int) -> Ints:
    """For one leg, rows of the stretch before which it comes and the fields of a `Maneuver`."""
    leg = _Leg(tables[0], Crossings(*tables[1]), edge, metres, near_side)
    found = np.zeros((len(edge), 5), np.int64)
    found[0, 1] = DEPART
    count, at, told = 1, 1, edge[0]  # The traveller believes to be on the road of edge `told`.
    while at < len(edge):
        kind, onto, angle, number = _maneuver(leg, at, told)
        is_right_after = count > 1 and metres[found[count - 1, 0] : at].sum() < _PASSING_NAME
        is_right_after &= found[count - 1, 1] not in (ROUNDABOUT, ZIGZAG)  # Their ends matter.
        if kind == CONTINUE and is_right_after and not _is_same_road(leg.roads, told, edge[onto]):
            found[count - 1, 2], told = onto, edge[onto]  # The step before can name it.
        elif kind != NOTHING:
            found[count] = at, kind, onto, int(np.sign(angle) * np.ceil(abs(angle))), number
            count, told = count + 1, edge[onto]
        at = onto + 1
    return found[:count]


@lean_kernel
def _maneuver(leg: _Leg, at: int, told: int) -> Maneuver:
    roads, before, after = leg.roads, leg.edge[at - 1], leg.edge[at]
    if leg.near_side and _is_at_roundabout(leg, at):
        return _round(leg, at)
    if roads[before].street == roads[after].street and before != after:
        return Maneuver(U_TURN, at, 180.0, 0)
    if roads[before].is_carrier != roads[after].is_carrier:
        return Maneuver(BOARD if roads[after].is_carrier else LAND, at, 0.0, 0)
    back = _across_median(leg, at)
    if back:
        return Maneuver(U_TURN, back, 180.0, 0)
    single = _at_junction(leg, at, told)
    return _with_next(leg, at, told, single) if single.kind in (TURN, KEEP) else single


@inlined
def _angle(roads: Roads, before: int, after: int) -> Any:
    return (roads[after].first_bearing - roads[before].last_bearing + 180) % 360 - 180


@inlined
def _ways_on(leg: _Leg, at: int) -> Any:
    """Where in `leaving` those of the junction before this stretch begin and end."""
    junction = leg.roads[leg.edge[at]].tail
    return leg.crossings.first[junction], leg.crossings.first[junction + 1]


@inlined
def _is_taken_or_back(leg: _Leg, at: int, edge: int) -> Any:
    return edge == leg.edge[at] or leg.roads[edge].street == leg.roads[leg.edge[at - 1]].street


@inlined
def _is_same_road(roads: Roads, one: int, other: int) -> Any:
    if roads[one].name and roads[other].name:
        return roads[one].name == roads[other].name
    if roads[one].ref or roads[other].ref:
        return roads[one].ref == roads[other].ref
    is_alike = roads[one].rank == roads[other].rank and roads[one].is_link == roads[other].is_link
    return is_alike and roads[one].name == roads[other].name


@inlined
def _is_fast(roads: Roads, edge: int) -> Any:
    return roads[edge].rank == FAST and not roads[edge].is_link


@lean_kernel
def _is_renamed(leg: _Leg, at: int, told: int) -> Any:
    """Whether the road takes a name here that is worth knowing."""
    roads, edge = leg.roads, leg.edge[at]
    if not (roads[edge].name or roads[edge].ref) or _is_same_road(roads, told, edge):
        return False
    if _is_fast(roads, edge) and _is_fast(roads, told) and roads[edge].ref == roads[told].ref > 0:
        return False  # On a motorway one goes by the number.
    on_land = 0.0
    for ahead in range(at, len(leg.edge)):
        if not _is_same_road(roads, edge, leg.edge[ahead]):
            return on_land >= _PASSING_NAME
        on_land += 0 if roads[leg.edge[ahead]].is_span else leg.metres[ahead]
    return True


@lean_kernel
def _is_rival(roads: Roads, before: int, after: int, other: int) -> Any:
    angle, its_angle = abs(_angle(roads, before, after)), abs(_angle(roads, before, other))
    is_minor, is_straighter = _is_minor(roads, before, after, other), its_angle < angle
    if roads[other].head == roads[after].head and _is_same_road(roads, after, other):
        return False  # It was mapped twice, or only parts round an island.
    if _is_fast(roads, before) and _is_fast(roads, other) and its_angle < SHARP:
        return True
    if _is_fast(roads, before) and _is_fast(roads, after):
        return is_straighter and angle > STRAIGHT and not is_minor
    if max(angle, its_angle) > SLIGHT:
        return False
    if roads[before].is_link and roads[after].is_link and roads[other].is_link:
        return True
    is_plain = _is_same_road(roads, before, after) and not (is_straighter and angle > STRAIGHT)
    is_apart = its_angle - angle > STRAIGHT
    is_side_road = (is_plain or is_apart) and not _is_same_road(roads, before, other)
    is_slip_road = roads[other].is_link and not roads[after].is_link and not is_straighter
    return not (is_minor or is_side_road or is_slip_road)


@inlined
def _is_minor(roads: Roads, before: int, after: int, other: int) -> Any:
    return roads[other].rank > max(roads[before].rank, roads[after].rank) + 1


@lean_kernel
def _other_ways(leg: _Leg, at: int) -> _OtherWays:
    roads, before, after = leg.roads, leg.edge[at - 1], leg.edge[at]
    angle, side = _angle(roads, before, after), np.inf
    hide_bend = carry_fast_road = carry_road = False
    first, end = _ways_on(leg, at)
    for other in leg.crossings.leaving[first:end]:
        if _is_taken_or_back(leg, at, other):
            continue
        its_angle = _angle(roads, before, other)
        if abs(angle - its_angle) < abs(side) and _is_rival(roads, before, after, other):
            side = angle - its_angle
        if _is_minor(roads, before, after, other):
            is_street = roads[other].rank < SERVICE
            hide_bend |= is_street and abs(angle) > _CORNER and abs(its_angle) < SLIGHT
        else:
            hide_bend |= abs(its_angle) < abs(angle) + _CLEARLY_SHARPER
        carry_fast_road |= _is_fast(roads, other) and abs(its_angle) < SHARP
        carry_road |= _is_same_road(roads, before, other)
    return _OtherWays(side, hide_bend, carry_fast_road, carry_road)


@lean_kernel
def _at_junction(leg: _Leg, at: int, told: int) -> Maneuver:
    roads, before, after = leg.roads, leg.edge[at - 1], leg.edge[at]
    angle, stays = _angle(roads, before, after), _is_same_road(roads, before, after)
    others, is_renamed = _other_ways(leg, at), _is_renamed(leg, at, told)
    is_junction = leg.crossings.degree[roads[after].tail] > 2
    is_marked, leaves_road = is_junction or is_renamed, others.carry_road and not stays
    is_fork, keep = others.side < np.inf, Maneuver(KEEP, at, others.side, 0)
    if _is_fast(roads, before) and others.carry_fast_road and roads[after].is_link:
        return Maneuver(EXIT, at, others.side, 0)
    if roads[before].is_link and _is_fast(roads, after) and abs(angle) < _CORNER and is_marked:
        return keep if is_fork else Maneuver(MERGE, at, 0.0, 0)
    if _is_fast(roads, before) and _is_fast(roads, after) and is_fork:
        return keep
    if abs(angle) > SLIGHT and (others.hide_bend or (is_marked and not stays)):
        return Maneuver(TURN, at, angle, 0)
    if is_fork:
        return keep
    has_a_name = roads[after].name + roads[after].ref > 0
    is_unclear = others.hide_bend and not (stays and has_a_name)
    if abs(angle) > STRAIGHT and is_junction and (is_renamed or leaves_road or is_unclear):
        return Maneuver(TURN, at, angle, 0)
    return Maneuver(CONTINUE if is_renamed or leaves_road else NOTHING, at, 0.0, 0)


@lean_kernel
def _with_next(leg: _Leg, at: int, told: int, first: Maneuver) -> Maneuver:
    """One maneuver for a staggered crossing, or for a turn by a short slip road."""
    roads, before, metres, is_slip_road = leg.roads, leg.edge[at - 1], 0.0, True
    for then in range(at + 1, len(leg.edge)):
        metres += leg.metres[then - 1]
        is_slip_road &= roads[leg.edge[then - 1]].is_link
        if metres > _SLIP_ROAD or (leg.near_side and _is_at_roundabout(leg, then)):
            break
        second, whole = _at_junction(leg, then, leg.edge[at]), _angle(roads, before, leg.edge[then])
        is_zigzag = first.kind == second.kind == TURN and first.angle * second.angle < 0
        if is_zigzag and abs(whole) < SLIGHT and metres <= _KINK:
            return Maneuver(CONTINUE if _is_renamed(leg, then, told) else NOTHING, then, 0.0, 0)
        if is_zigzag and abs(whole) < SLIGHT < abs(first.angle) and metres <= _STAGGER:
            return Maneuver(ZIGZAG, then, first.angle, 0)
        is_one_turn = whole * first.angle > 0 and second.angle * first.angle >= 0
        is_over = not roads[leg.edge[then]].is_link and not roads[leg.edge[then]].is_carrier
        if is_slip_road and is_over and is_one_turn and SLIGHT < abs(whole) < SHARP:
            return Maneuver(TURN, then, whole, 0)
        if second.kind != NOTHING:
            break
    return first


@lean_kernel
def _across_median(leg: _Leg, at: int) -> int:
    """The stretch on which the route runs back along the other side of this road, or 0."""
    roads, before, metres = leg.roads, leg.edge[at - 1], 0.0
    turns_off = not _is_same_road(roads, before, leg.edge[at])
    turns_off |= abs(_angle(roads, before, leg.edge[at])) > STRAIGHT
    if not (
        roads[before].is_one_way
        and turns_off
        and leg.crossings.degree[roads[leg.edge[at]].tail] > 2
    ):
        return 0
    for back in range(at, len(leg.edge)):
        edge = leg.edge[back]
        if metres > _MEDIAN or roads[edge].is_ring or roads[before].is_link:
            break
        is_opposite = abs(_angle(roads, before, edge)) > SHARP
        if is_opposite and roads[edge].is_one_way and _is_same_road(roads, before, edge):
            return back
        metres += leg.metres[back]
    return 0


@lean_kernel
def _is_at_roundabout(leg: _Leg, at: int) -> Any:
    """A route may also come and go by one junction of the ring."""
    roads, junction = leg.roads, leg.roads[leg.edge[at]].tail
    if roads[leg.edge[at - 1]].is_ring or roads[leg.edge[at]].is_ring:
        return True
    if leg.crossings.is_mini_roundabout[junction] and leg.crossings.degree[junction] > 2:
        return True
    rings = 0
    first, end = _ways_on(leg, at)
    for edge in leg.crossings.leaving[first:end]:
        rings += roads[edge].is_ring
    return rings > 0


@lean_kernel
def _round(leg: _Leg, entry: int) -> Maneuver:
    """An exit is passed if it lies further to the near side than the way that the route takes."""
    roads, passed = leg.roads, 0
    for at in range(entry, len(leg.edge)):
        before, after = leg.edge[at - 1], leg.edge[at]
        turns_back = roads[before].street == roads[after].street and before != after
        own = -180 if turns_back else leg.near_side * _angle(roads, before, after)
        first, end = _ways_on(leg, at)
        for other in leg.crossings.leaving[first:end]:
            is_driveway = roads[other].rank == SERVICE > max(roads[before].rank, roads[after].rank)
            is_exit = not (roads[other].is_ring or is_driveway or _is_taken_or_back(leg, at, other))
            passed += is_exit and leg.near_side * _angle(roads, before, other) > own
        if not roads[after].is_ring:
            return Maneuver(ROUNDABOUT, at, _angle(roads, leg.edge[entry - 1], after), passed + 1)
    kind = NOTHING if roads[leg.edge[entry - 1]].is_ring else ROUNDABOUT
    return Maneuver(kind, len(leg.edge) - 1, 0.0, 0)
