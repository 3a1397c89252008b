"""Joins a place on a street to the graph, as a few (vertex, cost) pairs."""

from typing import Any, NamedTuple

import numpy as np

from routing.arrays import Floats, Groups, Ints
from routing.compiled import kernel
from routing.streets.moves import Moves
from routing.streets.tables import Layout

# edge: the one between place and vertex, or -1. at: the place's fraction of that edge.
# delay: of the turn onto it. onward: the vertex at its end, for a trip that goes on afterwards.
LINK = np.dtype([("edge", "i8"), ("at", "f8"), ("delay", "f8"), ("onward", "i8")])


class Links(NamedTuple):
    """The links of several places; those of place p are first[p] to first[p + 1]."""

    first: Ints
    vertex: Ints
    cost: Floats
    detail: Any  # An array of LINK.


class Lookup(NamedTuple):
    first: Ints
    members: Ints


class Linker(NamedTuple):
    moves: Moves
    street_edges: Ints
    edges_leaving: Lookup  # By junction.
    vertices_at: Lookup  # By junction.
    moves_along: Lookup  # By edge.
    most_links: int


def build_linker(layout: Layout, moves: Moves) -> Linker:
    leaving = layout.leaving
    at = Groups(moves.junction, len(layout.junctions.lat))
    along = Groups(moves.edge, len(layout.tail))
    most = max(2, leaving.sizes.max(), at.sizes.max(), 2 * along.sizes.max())
    lookups = (Lookup(groups.first, groups.members) for groups in (leaving, at, along))
    return Linker(moves, layout.street_edges, *lookups, int(most))  # type: ignore[call-arg, arg-type]


@kernel
def links(
    linker: Linker,
    edge_weight: Floats,
    delay_factor: float,
    street: Ints,
    fraction: Floats,
    junction: Ints,
    arriving: bool,
) -> tuple[Ints, Ints, Floats, Any]:
    """The columns of `Links` by which trips leave these places, or arrive at them.

    A trip arrives in mid-street by a move onto that edge, so it obeys the last turn's rules too.
    """
    moves, room = linker.moves, len(street) * linker.most_links
    first, vertex = np.zeros(len(street) + 1, np.int64), np.empty(room, np.int64)
    cost, detail = np.empty(room), np.empty(room, LINK)

    def add(row: int, to: int, edge: int, at: float, delay: float, onward: int) -> int:
        share = at if arriving else 1 - at
        vertex[row] = to
        cost[row] = 0.0 if edge < 0 else share * edge_weight[edge] + delay * delay_factor
        link = detail[row]
        link.edge, link.at, link.delay, link.onward = edge, at, delay, onward
        return row + int(cost[row] < np.inf)

    row = 0
    for place in range(len(street)):
        here = junction[place]
        if street[place] < 0:
            pass
        elif here < 0:
            for against in range(2):
                edge = linker.street_edges[street[place], against]
                at = 1 - fraction[place] if against else fraction[place]
                if edge >= 0 and arriving:
                    along = linker.moves_along
                    for item in range(along.first[edge], along.first[edge + 1]):
                        move = along.members[item]
                        onward = moves.resumed[moves.head[move]]
                        row = add(row, moves.tail[move], edge, at, moves.delay[move], onward)
                elif edge >= 0:
                    row = add(row, moves.after_start[edge], edge, at, 0.0, moves.after_start[edge])
        elif arriving:
            for item in range(linker.vertices_at.first[here], linker.vertices_at.first[here + 1]):
                state = linker.vertices_at.members[item]
                row = add(row, state, -1, 0.0, 0.0, moves.resumed[state])
        elif len(moves.standing):
            row = add(row, moves.standing[here], -1, 0.0, 0.0, moves.standing[here])
        else:
            leaving = linker.edges_leaving
            for item in range(leaving.first[here], leaving.first[here + 1]):
                edge = leaving.members[item]
                row = add(row, moves.after_start[edge], edge, 0.0, 0.0, moves.after_start[edge])
        first[place + 1] = row
    return first, vertex[:row], cost[:row], detail[:row]
