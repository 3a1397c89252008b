"""Moves that obey turn rules: a vertex means "at this junction, having arrived this way"."""

from typing import Any, NamedTuple

import numpy as np

from routing.streets.layout import Layout
from routing.streets.moves import Moves
from routing.streets.restrictions import TurnRules
from routing.support.arrays import Bools, Floats, Ints
from routing.support.compiled import inlined, kernel

History = tuple[int, ...]  # The last few edges travelled.

# A turn costs nothing up to the first angle, the profile's figure at the second, and half as much
# again at the third.
_STRAIGHT, _SQUARE, _SHARPEST = 20, 90, 160
_HAIRPIN = 150
_MAIN_ROADS = ("motorway", "trunk", "primary", "motorway_link", "trunk_link", "primary_link")


class _Turns(NamedTuple):
    """From each vertex onto each open edge that leaves its junction."""

    tail: Ints
    edge: Ints
    angle: Floats  # Degrees to the right.
    turns_round: Bools


def turning_moves(layout: Layout, rules: TurnRules, is_open: Bools) -> Moves:
    """Vertex e is the end of edge e. Further vertices are part-way through a longer ban."""
    count, edges = len(layout.tail), layout.edges
    bans = _bans(layout, rules, is_open)
    histories = sorted({ban[:size] for ban in bans for size in range(2, len(ban))})
    last_edge = np.append(np.arange(count), [history[-1] for history in histories]).astype(np.int32)
    leaving = (layout.head, layout.leaving.first, layout.leaving.members)
    turns = _Turns(*_all_turns(last_edge, is_open, leaving, edges.street, layout.headings()))
    is_open_along = np.append(is_open, False)[layout.street_edges]
    on_ring = layout.streets.roundabout[edges.street] & (not rules.by_angle_alone)
    if not rules.by_angle_alone:
        _mark_hairpins(layout, turns, last_edge, ~(is_open_along[:, 0] & is_open_along[:, 1]))
    heads = _heads(turns, len(last_edge), bans, dict(enumerate(histories, count)))

    is_a_street = is_open_along[:, 0] | is_open_along[:, 1]
    ends = np.concatenate([layout.streets.start[is_a_street], layout.streets.end[is_a_street]])
    # Where fewer than three streets meet, a bend in the road is no turn.
    can_turn = (np.bincount(ends, minlength=len(layout.junctions.lat)) > 2)[layout.head]
    per_edge = (edges.destination_only, edges.wait, can_turn, on_ring)
    tail, head, edge, delay = _allowed(turns, heads, last_edge, per_edge, rules[:4])
    vertices = np.arange(len(last_edge), dtype=np.int32)
    junction = layout.head[last_edge]
    return Moves(tail, head, edge, delay, junction, vertices, vertices[:count], vertices[:0])


def _bans(layout: Layout, rules: TurnRules, is_open: Bools) -> set[History]:
    """A restriction with a closed edge is set aside, or its "only" would leave no way on."""
    bans: set[History] = set()
    for run, is_only, _, in_force in rules.restrictions.each():
        if not (in_force and is_open[list(run)].all()):
            continue
        if not is_only:
            bans.add(run)
        for step in range(1, len(run) if is_only else 0):
            others = set(layout.leaving[layout.head[run[step - 1]]].tolist()) - {run[step]}
            bans.update((*run[:step], edge) for edge in others)
    return bans


@kernel
def _all_turns(last_edge: Ints, is_open: Bools, leaving: Any, street: Ints, headings: Any) -> Any:
    head, first, members = leaving
    room = 0
    for before in last_edge:
        room += first[head[before] + 1] - first[head[before]]
    tail, edge = np.empty(room, np.int32), np.empty(room, np.int32)
    angle, turns_round = np.empty(room), np.empty(room, np.bool_)
    size = 0
    for vertex, before in enumerate(last_edge):
        for item in range(first[head[before]], first[head[before] + 1]):
            after = members[item]
            degrees = headings[0][after] - headings[1][before]
            tail[size] = vertex
            edge[size] = after
            angle[size] = degrees - 360 * np.rint(degrees / 360)
            turns_round[size] = street[before] == street[after] and before != after
            size += is_open[before] and is_open[after]
    return tail[:size], edge[:size], angle[:size], turns_round[:size]


def _mark_hairpins(layout: Layout, turns: _Turns, last_edge: Ints, is_one_way: Bools) -> None:
    """Going round the tip where carriageways or a slip road merge is turning round too."""
    streets = layout.streets
    sharp = np.flatnonzero((np.abs(turns.angle) > _HAIRPIN) & ~turns.turns_round)
    pair = layout.edges.street[np.stack([last_edge[turns.tail[sharp]], turns.edge[sharp]])]
    one_way, name, kind = is_one_way[pair], streets.name[pair], streets.highway[pair]
    is_one_road = one_way.all(axis=0) & (name[0] == name[1]) & (kind[0] == kind[1])
    is_slip_road = one_way.any(axis=0) & np.isin(kind, _MAIN_ROADS).all(axis=0)
    turns.turns_round[sharp] = (is_one_road | is_slip_road) & ~streets.roundabout[pair].any(axis=0)


def _heads(
    turns: _Turns, vertices: int, bans: set[History], history_of: dict[int, History]
) -> Ints:
    """The vertex that each turn leads to, or -1 if it is banned.

    A traveller remembers the longest run of recent edges that begins some ban. That covers bans
    that overlap, because every shorter run is a suffix of it.
    """
    vertex_of = {history: vertex for vertex, history in history_of.items()}
    is_watched = np.zeros(vertices, bool)
    is_watched[[*history_of, *(ban[0] for ban in bans)]] = True
    head = turns.edge.copy()
    for turn in np.flatnonzero(is_watched[turns.tail]).tolist():
        vertex, onto = int(turns.tail[turn]), int(turns.edge[turn])
        travelled = (*history_of.get(vertex, (vertex,)), onto)
        runs = [travelled[start:] for start in range(len(travelled) - 1)]
        remembered = next((vertex_of[run] for run in runs if run in vertex_of), onto)
        head[turn] = remembered if bans.isdisjoint(runs) else -1
    return head


@kernel
def _allowed(turns: _Turns, heads: Ints, last_edge: Ints, per_edge: Any, rules: Any) -> Any:
    """The tail, head, edge and delay of each move. Nobody turns round who has another way on."""
    restricted, wait, can_turn, on_ring = per_edge
    has_a_way_on = np.zeros(len(last_edge), np.bool_)
    for turn, vertex in enumerate(turns.tail):
        may_enter = restricted[last_edge[vertex]] or not restricted[turns.edge[turn]]
        has_a_way_on[vertex] |= heads[turn] >= 0 and may_enter and not turns.turns_round[turn]
    kept = np.flatnonzero((heads >= 0) & ~(turns.turns_round & has_a_way_on[turns.tail]))
    delay = np.empty(len(kept))
    for move in range(len(kept)):
        turn = kept[move]
        before, after = last_edge[turns.tail[turn]], turns.edge[turn]
        is_a_turn = can_turn[before] and not (on_ring[before] and on_ring[after])
        turning = _turning_delay(turns.angle[turn], rules) * is_a_turn
        delay[move] = (rules[2] if turns.turns_round[turn] else turning) + wait[before]
    return turns.tail[kept], heads[kept], turns.edge[kept], delay


@inlined
def _turning_delay(angle: float, rules: Any) -> Any:
    near_side, across_traffic, _, left_hand_traffic = rules
    share = min(max((abs(angle) - _STRAIGHT) / (_SQUARE - _STRAIGHT), 0.0), 1.0)
    share += min(max((abs(angle) - _SQUARE) / (_SHARPEST - _SQUARE), 0.0), 1.0) / 2
    return share * (across_traffic if (angle > 0) == left_hand_traffic else near_side)
