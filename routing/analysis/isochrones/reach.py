"""The cost of reaching every point of every street, from or towards some places."""

from typing import Any, NamedTuple

import numpy as np

from routing.search.arcs import Ends
from routing.search.engine import BY_COST, expansions, searched
from routing.search.many_to_many import carry
from routing.streets.costing import Costing
from routing.streets.snapping import Snaps
from routing.support.arrays import Bools, Floats, Ints
from routing.support.compiled import kernel


class Reach(NamedTuple):
    """Runs along edges. On each, the cost at the fraction x is |x - at| * slope + cost.

    There is one for every edge, in order, from its nearer end; inf if that is beyond the limit.
    More follow, from each place that lies within an edge. Runs lead on to the edge's head, or if
    `backward` to its tail.
    """

    edge: Ints
    at: Floats
    cost: Floats
    slope: Floats
    backward: bool
    place: Ints | None = None  # Per run, if asked for: whose it is.

    def within(self, limit: float) -> tuple[Ints, Floats, Floats]:
        """The edges, and the fractions between which each is within a limit."""
        runs = np.flatnonzero((self.cost < limit) & (self.slope < np.inf))
        at = self.at[runs]
        spare = limit - self.cost[runs]
        slope = self.slope[runs]
        share = np.divide(spare, slope, out=np.ones(len(runs)), where=slope > spare)
        ends = (np.maximum(at - share, 0), at) if self.backward else (at, np.minimum(at + share, 1))
        return self.edge[runs], ends[0], ends[1]


def on_open_streets(costing: Costing, snaps: Snaps) -> Bools:
    """Which places can be left or reached at all. A wheelchair's may lie on a closed street."""
    layout, weight = costing.topology.layout, costing.rates.per_edge
    edges = layout.street_edges[snaps.street]
    is_open = ((edges >= 0) & (weight[edges] < np.inf)).any(axis=1)
    if not is_open.all():
        usable = weight < np.inf
        is_open |= np.isin(snaps.junction, [layout.tail[usable], layout.head[usable]])
    return np.asarray(is_open & (snaps.street >= 0))


def reach(
    costing: Costing, snaps: Snaps, limit: float, backward: bool, whose: bool = False
) -> Reach:
    moves, weight = costing.moves, costing.rates.per_edge
    connectors = costing.arrivals(snaps) if backward else costing.departures(snaps)
    graph = costing.graph.reverse if backward else costing.graph
    costs = costing.whole_costs(connectors)
    owner = np.arange(len(snaps.street)).repeat(np.diff(connectors.first))
    with searched(graph, BY_COST, Ends(connectors.vertex, costs), limit=limit) as (space, _):
        if backward:
            cost, vertex = space.cost[moves.after_start], moves.after_start
        else:
            first, per_delay = costing.topology.first_move, costing.rates.per_delay
            cost, vertex = _entry_costs(
                moves[:4], first, per_delay, space.cost, expansions(space), len(weight)
            )
        if whose:
            nearest = np.zeros(graph.vertices)
            dearest_first = np.argsort(costs, kind="stable")[::-1]
            nearest[connectors.vertex[dearest_first]] = owner[dearest_first]
            carry(
                expansions(space), space.parent, graph.arc_tail, np.zeros(len(graph.kept)), nearest
            )
    is_own = (connectors.detail["edge"] >= 0) & (connectors.cost == np.inf if backward else True)
    own = connectors.detail[is_own]
    to_street = (snaps.approach * costing.rates.per_approach)[owner[is_own]]
    edge = np.append(np.arange(len(weight)), own["edge"])
    at = np.append(np.full(len(weight), float(backward)), own["at"])
    place = np.append(nearest[vertex], owner[is_own]).astype(np.int64) if whose else None
    return Reach(edge, at, np.append(cost, to_street), weight[edge], backward, place)


@kernel
def _entry_costs(
    moves: Any, first_move: Ints, per_delay: float, cost: Floats, expanded: Ints, edges: int
) -> tuple[Floats, Ints]:
    """The cost of having turned onto each edge, and from which vertex."""
    _, _, edge, delay = moves
    entry, whence = np.full(edges, np.inf), np.zeros(edges, np.int32)
    for vertex in expanded:
        for move in range(first_move[vertex], first_move[vertex + 1]):
            if cost[vertex] + per_delay * delay[move] < entry[edge[move]]:
                entry[edge[move]] = cost[vertex] + per_delay * delay[move]
                whence[edge[move]] = vertex
    return entry, whence
