"""Joins a point on a street to the graph, as a few (vertex, cost) pairs."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from routing.search.terminals import Terminals
from routing.streets.layout import Layout
from routing.streets.moves import Moves
from routing.streets.pacing import share_between
from routing.streets.snapping import Snaps
from routing.support.arrays import Floats, Ints, offsets
from routing.support.compiled import inlined, kernel
from routing.support.groups import Groups

# edge: the one between point and vertex, or ~junction if the point is at the vertex itself.
# at: the point's fraction of that edge. delay: of the turn onto it.
# onward: the vertex at its end, for a trip that goes on. earlier: the cost of its legs so far.
CONNECTOR = np.dtype(
    [("edge", "i8"), ("at", "f8"), ("delay", "f8"), ("onward", "i8"), ("earlier", "f8")]
)


class Connectors(NamedTuple):
    """Those of point p are the rows from first[p] to first[p + 1]. Costs count from the street.

    Rows that cost inf only mark where a point is, for trips that never come to a junction.
    """

    first: Ints
    vertex: Ints
    cost: Floats
    detail: Any  # An array of CONNECTOR.
    snaps: Snaps
    arriving: bool

    @property
    def on_street(self) -> Terminals:
        return Terminals(*self[:3])

    def regrouped(self, rows: Ints, sizes: Ints) -> "Connectors":
        """Some rows of a single point, as if they were of several."""
        columns = (self.vertex[rows], self.cost[rows], self.detail[rows])
        return Connectors(offsets(sizes), *columns, self.snaps.take(sizes * 0), self.arriving)


class Lookup(NamedTuple):
    first: Ints
    members: Ints


# The moves, each street's edges, the edges that leave each junction, its vertices, each edge's
# moves, and the most connectors of a point. Numba takes plain tuples faster than named ones.
ConnectorTables: TypeAlias = tuple[Any, ...]


def connector_tables(layout: Layout, moves: Moves) -> ConnectorTables:
    leaving = layout.leaving
    at = Groups(moves.junction, len(layout.junctions.lat))
    along = Groups(moves.edge, len(layout.tail))
    most = max(leaving.sizes.max() + 1, at.sizes.max() + 1, 2 * along.sizes.max() + 2)
    lookups = [Lookup(groups.first, groups.members) for groups in (leaving, at, along)]
    return (tuple(moves), layout.street_edges, *map(tuple, lookups), int(most))


@inlined
def connector_cost(connector: Any, rates: Any, arriving: bool) -> Any:
    if connector.edge < 0:
        return 0.0
    per_edge, per_delay, _, pacing = rates
    begin, end = (0.0, connector.at) if arriving else (connector.at, 1.0)
    share = share_between(pacing, connector.edge, begin, end)
    return share * per_edge[connector.edge] + connector.delay * per_delay


@kernel
def connector_costs(detail: Any, rates: Any, arriving: bool) -> Floats:
    costs = np.empty(len(detail))
    for row in range(len(detail)):
        costs[row] = connector_cost(detail[row], rates, arriving)
    return costs


@kernel
def connectors(
    connector_tables: ConnectorTables,
    rates: Any,
    street: Ints,
    fraction: Floats,
    junction: Ints,
    arriving: bool,
) -> tuple[Ints, Ints, Floats, Any]:
    """The columns of `Connectors` by which trips leave these points, or arrive at them.

    A trip arrives in mid-street by a move onto that edge, so it obeys the last turn's rules too.
    """
    moves = Moves(*connector_tables[0])
    street_edges = connector_tables[1]
    room = len(street) * connector_tables[5]
    leaving = Lookup(*connector_tables[2])
    vertices_at = Lookup(*connector_tables[3])
    moves_along = Lookup(*connector_tables[4])
    first = np.zeros(len(street) + 1, np.int64)
    vertex = np.empty(room, np.int64)
    cost, detail = np.empty(room), np.empty(room, CONNECTOR)

    def add(row: int, to: int, edge: int, at: float, delay: float, onward: int) -> int:
        connector = detail[row]
        connector.edge = edge
        connector.at = at
        connector.delay = delay
        connector.onward = onward
        connector.earlier = 0.0
        vertex[row] = max(to, 0)
        cost[row] = np.inf if to < 0 else connector_cost(connector, rates, arriving)
        return row + 1

    row = 0
    for snap in range(len(street)):
        here = junction[snap]
        if street[snap] < 0:
            pass
        elif here < 0:
            for against in range(2):
                edge = street_edges[street[snap], against]
                at = 1 - fraction[snap] if against else fraction[snap]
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
        first[snap + 1] = row
    return first, vertex[:row], cost[:row], detail[:row]
