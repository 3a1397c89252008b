"""Moves that obey turn rules: a vertex means "at this junction, having arrived this way"."""

from itertools import pairwise

import numpy as np

from routing.streets.layout import Layout, TurnRules
from routing.streets.moves import Moves
from routing.support.arrays import Bools, Floats, Ints

History = tuple[int, ...]  # The last few edges travelled.

# A turn costs nothing up to the first angle, the profile's figure at the second, then some more.
_ANGLES, _SHARES = (20, 90, 160), (0, 1, 1.5)
_HAIRPIN = 150  # Degrees.
_FAST_ROADS = ("motorway", "trunk", "primary", "motorway_link", "trunk_link", "primary_link")


def turning_moves(layout: Layout, rules: TurnRules) -> Moves:
    """Vertex e is the end of edge e. Further vertices are part-way through a longer ban."""
    edge_count = len(layout.tail)
    bans = {tuple(rules.ban_edges[a:b].tolist()) for a, b in pairwise(rules.ban_first)}
    histories = sorted({ban[:size] for ban in bans for size in range(2, len(ban))})
    last_edge = np.append(np.arange(edge_count), [history[-1] for history in histories]).astype(int)

    tail, edge = layout.leaving.join(layout.head[last_edge])
    head = _heads(tail, edge, bans, dict(enumerate(histories, edge_count)))
    tail, edge, head = tail[head >= 0], edge[head >= 0], head[head >= 0]

    angle = layout.turn_angle(last_edge[tail], edge)
    u_turn = _turns_round(layout, last_edge[tail], edge, angle)
    allowed = ~u_turn | _dead_ends(layout, last_edge, tail[~u_turn], edge[~u_turn])[tail]
    tail, edge, head = tail[allowed], edge[allowed], head[allowed]
    delay = _delays(layout, rules, last_edge[tail], edge, angle[allowed], u_turn[allowed])
    return Moves(
        tail=tail,
        head=head,
        edge=edge,
        delay=delay,
        junction=layout.head[last_edge],
        resumed=np.arange(len(last_edge)),
        after_start=np.arange(edge_count),
        standing=np.zeros(0, np.int64),
    )


def _heads(tail: Ints, edge: Ints, bans: set[History], history_of: dict[int, History]) -> Ints:
    """The vertex that each move leads to, or -1 if it is banned.

    A traveller remembers the longest run of recent edges that begins some ban. That covers bans
    that overlap, because every shorter run is a suffix of it.
    """
    vertex_of = {history: vertex for vertex, history in history_of.items()}
    watched = np.array([*history_of, *(ban[0] for ban in bans)], np.int64)
    head = edge.copy()
    for move in np.flatnonzero(np.isin(tail, watched)).tolist():
        vertex, onto = int(tail[move]), int(edge[move])
        travelled = (*history_of.get(vertex, (vertex,)), onto)
        runs = [travelled[start:] for start in range(len(travelled) - 1)]
        remembered = next((vertex_of[run] for run in runs if run in vertex_of), onto)
        head[move] = remembered if bans.isdisjoint(runs) else -1
    return head


def _dead_ends(layout: Layout, last_edge: Ints, tail: Ints, edge: Ints) -> Bools:
    """Per vertex: whether turning round is all that is left. Nobody turns round elsewhere."""
    restricted = layout.edges.destination_only
    dead_end = np.ones(len(last_edge), bool)
    dead_end[tail[~restricted[edge] | restricted[last_edge[tail]]]] = False
    return dead_end


def _turns_round(layout: Layout, before: Ints, after: Ints, angle: Floats) -> Bools:
    """Back along the same street, or round the tip where carriageways or a slip road merge."""
    streets, u_turn = layout.streets, layout.is_u_turn(before, after)
    sharp = np.flatnonzero((np.abs(angle) > _HAIRPIN) & ~u_turn)
    pair = layout.edges.street[np.stack([before[sharp], after[sharp]])]
    one_way = (layout.street_edges[pair] < 0).any(axis=2)
    name, kind = streets.name[pair], streets.highway[pair]
    is_one_road = one_way.all(axis=0) & (name[0] == name[1]) & (kind[0] == kind[1])
    is_slip_road = one_way.any(axis=0) & np.isin(kind, _FAST_ROADS).all(axis=0)
    u_turn[sharp] = (is_one_road | is_slip_road) & ~streets.roundabout[pair].any(axis=0)
    return u_turn


def _delays(
    layout: Layout, rules: TurnRules, before: Ints, after: Ints, angle: Floats, u_turn: Bools
) -> Floats:
    across = (angle > 0) == rules.left_hand_traffic
    turning = np.interp(np.abs(angle), _ANGLES, _SHARES)
    turning *= np.where(across, rules.across_traffic, rules.near_side)
    turning[layout.degree[layout.head[before]] < 3] = 0  # A bend in the road is no turn.
    on_ring = layout.streets.roundabout[layout.edges.street]
    turning[on_ring[before] & on_ring[after]] = 0
    turning[u_turn] = rules.u_turn
    return np.asarray(turning + layout.edges.wait[before])
