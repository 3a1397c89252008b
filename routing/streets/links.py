"""Joins a place on a street to the graph, as a few (vertex, cost) pairs."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from routing.search.ends import Terminals
from routing.streets.layout import Layout
from routing.streets.moves import Moves
from routing.streets.snapping import Places
from routing.support.arrays import Floats, Groups, Ints, offsets
from routing.support.compiled import inlined, kernel

# edge: the one between place and vertex, or ~junction if the place is at the vertex itself.
# at: the place's fraction of that edge. delay: of the turn onto it.
# onward: the vertex at its end, for a trip that goes on. earlier: the cost of its legs so far.
LINK = np.dtype(
    [("edge", "i8"), ("at", "f8"), ("delay", "f8"), ("onward", "i8"), ("earlier", "f8")]
)


class Links(NamedTuple):
    """Those of place p are the rows from first[p] to first[p + 1]. Costs count from the street.

    Rows that cost inf only mark where a place is, for trips that never come to a junction.
    """

    first: Ints
    vertex: Ints
    cost: Floats
    detail: Any  # An array of LINK.
    places: Places
    arriving: bool

    @property
    def on_street(self) -> Terminals:
        return Terminals(*self[:3])

    def regrouped(self, rows: Ints, sizes: Ints) -> "Links":
        """Some rows of a single place, as if they were of several."""
        columns = (self.vertex[rows], self.cost[rows], self.detail[rows])
        return Links(offsets(sizes), *columns, self.places.take(sizes * 0), self.arriving)


class Lookup(NamedTuple):
    first: Ints
    members: Ints


# The moves, each street's edges, the edges that leave each junction, its vertices, each edge's
# moves, and the most links that a place can have. Numba takes plain tuples faster than named ones.
Linker: TypeAlias = tuple[Any, ...]


def build_linker(layout: Layout, moves: Moves) -> Linker:
    leaving = layout.leaving
    at = Groups(moves.junction, len(layout.junctions.lat))
    along = Groups(moves.edge, len(layout.tail))
    most = max(leaving.sizes.max() + 1, at.sizes.max() + 1, 2 * along.sizes.max() + 2)
    lookups = [Lookup(groups.first, groups.members) for groups in (leaving, at, along)]
    return (tuple(moves), layout.street_edges, *map(tuple, lookups), int(most))


@inlined
def link_cost(link: Any, per_edge: Floats, per_delay: float, arriving: bool) -> Any:
    share = link.at if arriving else 1 - link.at
    return 0.0 if link.edge < 0 else share * per_edge[link.edge] + link.delay * per_delay


@kernel
def link_costs(detail: Any, per_edge: Floats, per_delay: float, arriving: bool) -> Floats:
    costs = np.empty(len(detail))
    for row in range(len(detail)):
        costs[row] = link_cost(detail[row], per_edge, per_delay, arriving)
    return costs


@kernel
def links(
    linker: Linker,
    per_edge: Floats,
    per_delay: float,
    street: Ints,
    fraction: Floats,
    junction: Ints,
    arriving: bool,
) -> tuple[Ints, Ints, Floats, Any]:
    """The columns of `Links` by which trips leave these places, or arrive at them.

    A trip arrives in mid-street by a move onto that edge, so it obeys the last turn's rules too.
    """
    moves = Moves(*linker[0])
    street_edges = linker[1]
    room = len(street) * linker[5]
    leaving, vertices_at, moves_along = Lookup(*linker[2]), Lookup(*linker[3]), Lookup(*linker[4])
    first = np.zeros(len(street) + 1, np.int64)
    vertex = np.empty(room, np.int64)
    cost, detail = np.empty(room), np.empty(room, LINK)

    def add(row: int, to: int, edge: int, at: float, delay: float, onward: int) -> int:
        link = detail[row]
        link.edge, link.at, link.delay, link.onward, link.earlier = edge, at, delay, onward, 0.0
        vertex[row] = max(to, 0)
        cost[row] = np.inf if to < 0 else link_cost(link, per_edge, per_delay, arriving)
        return row + 1

    row = 0
    for place in range(len(street)):
        here = junction[place]
        if street[place] < 0:
            pass
        elif here < 0:
            for against in range(2):
                edge = street_edges[street[place], against]
                at = 1 - fraction[place] if against else fraction[place]
                if edge >= 0:
                    fresh = moves.after_start[edge]
                    row = add(row, -1 if arriving else fresh, edge, at, 0.0, fresh)
                if edge >= 0 and arriving:
                    for item in range(moves_along.first[edge], moves_along.first[edge + 1]):
                        move = moves_along.members[item]
                        onward = moves.resumed[moves.head[move]]
                        row = add(row, moves.tail[move], edge, at, moves.delay[move], onward)
        elif arriving:
            row = add(row, -1, ~here, 0.0, 0.0, -1)
            for item in range(vertices_at.first[here], vertices_at.first[here + 1]):
                state = vertices_at.members[item]
                row = add(row, state, ~here, 0.0, 0.0, moves.resumed[state])
        elif len(moves.standing):
            row = add(row, moves.standing[here], ~here, 0.0, 0.0, moves.standing[here])
        else:
            row = add(row, -1, ~here, 0.0, 0.0, -1)
            for item in range(leaving.first[here], leaving.first[here + 1]):
                edge = leaving.members[item]
                row = add(row, moves.after_start[edge], edge, 0.0, 0.0, moves.after_start[edge])
        first[place + 1] = row
    return first, vertex[:row], cost[:row], detail[:row]
