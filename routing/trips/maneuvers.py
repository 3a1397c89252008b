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


class _Leg(NamedTuple):
    roads: Roads
    crossings: Crossings
    edge: Ints  # Per stretch.
    metres: Floats
    near_side: int  # 1 where traffic keeps right, -1 where left, and 0 for walkers.


@kernel
def maneuvers(tables: Any, edge: Ints, metres: Floats, near_side: int) -> Ints:
    """For one leg, rows of the stretch before which it comes and the fields of a `Maneuver`."""
    leg = _Leg(Roads(*tables[0]), Crossings(*tables[1]), edge, metres, near_side)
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
    if roads.street[before] == roads.street[after] and before != after:
        return Maneuver(U_TURN, at, 180.0, 0)
    if roads.is_carrier[before] != roads.is_carrier[after]:
        return Maneuver(BOARD if roads.is_carrier[after] else LAND, at, 0.0, 0)
    back = _across_median(leg, at)
    if back:
        return Maneuver(U_TURN, back, 180.0, 0)
    single = _at_junction(leg, at, told)
    return _with_next(leg, at, told, single) if single.kind in (TURN, KEEP) else single


@inlined
def _angle(roads: Roads, before: int, after: int) -> Any:
    return (roads.first_bearing[after] - roads.last_bearing[before] + 180) % 360 - 180


@inlined
def _ways_on(leg: _Leg, at: int) -> Any:
    """Where in `leaving` those of the junction before this stretch begin and end."""
    junction = leg.roads.tail[leg.edge[at]]
    return leg.crossings.first[junction], leg.crossings.first[junction + 1]


@inlined
def _is_taken_or_back(leg: _Leg, at: int, edge: int) -> Any:
    return edge == leg.edge[at] or leg.roads.street[edge] == leg.roads.street[leg.edge[at - 1]]


@inlined
def _is_same_road(roads: Roads, one: int, other: int) -> Any:
    if roads.name[one] and roads.name[other]:
        return roads.name[one] == roads.name[other]
    if roads.ref[one] or roads.ref[other]:
        return roads.ref[one] == roads.ref[other]
    is_alike = roads.rank[one] == roads.rank[other] and roads.is_link[one] == roads.is_link[other]
    return is_alike and roads.name[one] == roads.name[other]


@inlined
def _is_fast(roads: Roads, edge: int) -> Any:
    return roads.rank[edge] == FAST and not roads.is_link[edge]


@lean_kernel
def _is_renamed(leg: _Leg, at: int, told: int) -> Any:
    """Whether the road takes a name here that is worth knowing."""
    roads, edge = leg.roads, leg.edge[at]
    if not (roads.name[edge] or roads.ref[edge]) or _is_same_road(roads, told, edge):
        return False
    if _is_fast(roads, edge) and _is_fast(roads, told) and roads.ref[edge] == roads.ref[told] > 0:
        return False  # On a motorway one goes by the number.
    on_land = 0.0
    for ahead in range(at, len(leg.edge)):
        if not _is_same_road(roads, edge, leg.edge[ahead]):
            return on_land >= _PASSING_NAME
        on_land += 0 if roads.is_span[leg.edge[ahead]] else leg.metres[ahead]
    return True


@lean_kernel
def _at_junction(leg: _Leg, at: int, told: int) -> Maneuver:
    roads, before, after = leg.roads, leg.edge[at - 1], leg.edge[at]
    angle, stays = _angle(roads, before, after), _is_same_road(roads, before, after)
    side = np.inf  # The angle from the nearest rival to the route.
    may_miss_bend = leaves_fast_road = leaves_road = False
    first, end = _ways_on(leg, at)
    for other in leg.crossings.leaving[first:end]:
        if _is_taken_or_back(leg, at, other):
            continue
        its_angle, carries_on = _angle(roads, before, other), _is_same_road(roads, before, other)
        is_minor = roads.rank[other] > max(roads.rank[before], roads.rank[after]) + 1
        is_straighter = abs(its_angle) < abs(angle)
        is_ahead = max(abs(angle), abs(its_angle)) <= SLIGHT
        if _is_fast(roads, before) and _is_fast(roads, other) and abs(its_angle) < SHARP:
            is_rival = leaves_fast_road = True
        elif _is_fast(roads, before) and _is_fast(roads, after):
            is_rival = is_straighter and abs(angle) > STRAIGHT and not is_minor
        elif roads.is_link[before] and roads.is_link[after] and roads.is_link[other]:
            is_rival = is_ahead
        else:
            is_plain = stays and not carries_on and not (is_straighter and abs(angle) > STRAIGHT)
            is_apart = abs(its_angle) - abs(angle) > STRAIGHT and not carries_on
            is_slip_road = roads.is_link[other] and not roads.is_link[after] and not is_straighter
            is_rival = is_ahead and not (is_minor or is_plain or is_apart or is_slip_road)
        if is_rival and abs(angle - its_angle) < abs(side):
            side = angle - its_angle
        if is_minor:
            is_street = roads.rank[other] < SERVICE
            may_miss_bend |= is_street and abs(angle) > _CORNER and abs(its_angle) < SLIGHT
        else:
            may_miss_bend |= abs(its_angle) < abs(angle) + _CLEARLY_SHARPER
        leaves_road |= carries_on and not stays

    if leaves_fast_road and roads.is_link[after]:
        return Maneuver(EXIT, at, side, 0)
    is_renamed, is_junction = (
        _is_renamed(leg, at, told),
        leg.crossings.degree[roads.tail[after]] > 2,
    )
    if (
        roads.is_link[before]
        and _is_fast(roads, after)
        and abs(angle) < _CORNER
        and (is_junction or is_renamed)
    ):
        return Maneuver(MERGE, at, 0.0, 0) if side == np.inf else Maneuver(KEEP, at, side, 0)
    if _is_fast(roads, before) and _is_fast(roads, after) and side < np.inf:
        return Maneuver(KEEP, at, side, 0)
    if abs(angle) > SLIGHT and (may_miss_bend or (not stays and (is_junction or is_renamed))):
        return Maneuver(TURN, at, angle, 0)
    if side < np.inf:
        return Maneuver(KEEP, at, side, 0)
    has_a_name = roads.name[after] + roads.ref[after] > 0
    is_unclear = may_miss_bend and not (stays and has_a_name)
    if abs(angle) > STRAIGHT and is_junction and (is_renamed or leaves_road or is_unclear):
        return Maneuver(TURN, at, angle, 0)
    return Maneuver(CONTINUE if is_renamed or leaves_road else NOTHING, at, 0.0, 0)


@lean_kernel
def _with_next(leg: _Leg, at: int, told: int, first: Maneuver) -> Maneuver:
    """One maneuver for a staggered crossing, or for a turn by a short slip road."""
    roads, before, metres, is_slip_road = leg.roads, leg.edge[at - 1], 0.0, True
    for then in range(at + 1, len(leg.edge)):
        metres += leg.metres[then - 1]
        is_slip_road &= roads.is_link[leg.edge[then - 1]]
        if metres > _SLIP_ROAD or (leg.near_side and _is_at_roundabout(leg, then)):
            break
        second, whole = _at_junction(leg, then, leg.edge[at]), _angle(roads, before, leg.edge[then])
        is_zigzag = first.kind == second.kind == TURN and first.angle * second.angle < 0
        if is_zigzag and abs(whole) < SLIGHT and metres <= _KINK:
            return Maneuver(CONTINUE if _is_renamed(leg, then, told) else NOTHING, then, 0.0, 0)
        if is_zigzag and abs(whole) < SLIGHT < abs(first.angle) and metres <= _STAGGER:
            return Maneuver(ZIGZAG, then, first.angle, 0)
        is_one_turn = whole * first.angle > 0 and second.angle * first.angle >= 0
        is_over = not roads.is_link[leg.edge[then]] and not roads.is_carrier[leg.edge[then]]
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
        roads.is_one_way[before]
        and turns_off
        and leg.crossings.degree[roads.tail[leg.edge[at]]] > 2
    ):
        return 0
    for back in range(at, len(leg.edge)):
        edge = leg.edge[back]
        if metres > _MEDIAN or roads.is_ring[edge] or roads.is_link[before]:
            break
        is_opposite = abs(_angle(roads, before, edge)) > SHARP
        if is_opposite and roads.is_one_way[edge] and _is_same_road(roads, before, edge):
            return back
        metres += leg.metres[back]
    return 0


@lean_kernel
def _is_at_roundabout(leg: _Leg, at: int) -> Any:
    """A route may also come and go by one junction of the ring."""
    roads, junction = leg.roads, leg.roads.tail[leg.edge[at]]
    if roads.is_ring[leg.edge[at - 1]] or roads.is_ring[leg.edge[at]]:
        return True
    if leg.crossings.is_mini_roundabout[junction] and leg.crossings.degree[junction] > 2:
        return True
    rings = 0
    first, end = _ways_on(leg, at)
    for edge in leg.crossings.leaving[first:end]:
        rings += roads.is_ring[edge]
    return rings > 0


@lean_kernel
def _round(leg: _Leg, entry: int) -> Maneuver:
    """An exit is passed if it lies further to the near side than the way that the route takes."""
    roads, passed = leg.roads, 0
    for at in range(entry, len(leg.edge)):
        before, after = leg.edge[at - 1], leg.edge[at]
        turns_back = roads.street[before] == roads.street[after] and before != after
        own = -180 if turns_back else leg.near_side * _angle(roads, before, after)
        first, end = _ways_on(leg, at)
        for other in leg.crossings.leaving[first:end]:
            is_driveway = roads.rank[other] == SERVICE > max(roads.rank[before], roads.rank[after])
            is_exit = not (roads.is_ring[other] or is_driveway or _is_taken_or_back(leg, at, other))
            passed += is_exit and leg.near_side * _angle(roads, before, other) > own
        if not roads.is_ring[after]:
            return Maneuver(ROUNDABOUT, at, _angle(roads, leg.edge[entry - 1], after), passed + 1)
    kind = NOTHING if roads.is_ring[leg.edge[entry - 1]] else ROUNDABOUT
    return Maneuver(kind, len(leg.edge) - 1, 0.0, 0)
