"""Which streets lie on the most best routes, by Brandes's algorithm."""

from typing import Any

import numpy as np
from geopandas import GeoDataFrame

from routing.search.arcs import Arcs, Ends
from routing.search.engine import BY_COST, expansions, searched
from routing.streets.network import Network, checked_network
from routing.streets.weights import WeightLike
from routing.support import checks
from routing.support.arrays import Floats
from routing.support.compiled import kernel
from routing.support.parallel import in_blocks
from routing.tables.provenance import tagged
from routing.trips.locating import junction_snaps

_TIE = 1 + 1e-10  # Routes whose costs differ by less share a trip equally.
_VERTICES_PER_BLOCK = 2_000_000


def betweenness(
    net: Network,
    *,
    weight: WeightLike = "time",
    samples: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> GeoDataFrame:
    """For each of `net.edges`, how many ordered pairs of junctions have their best route on it.

    With `samples`, only so many junctions are set out from, and the result is scaled up.
    """
    costing = checked_network(net).costing(weight)
    count = len(net.layout.junctions.lat)
    if samples is None:
        checks.unused("is for samples; without them the result is exact", seed=seed)
    else:
        checks.whole_number(samples, "samples", 1)
    seed = 0 if seed is None else checks.whole_number(seed, "seed", 0)
    sources = np.sort(np.random.default_rng(seed).permutation(count)[:samples])
    connectors = costing.departures(junction_snaps(net).take(sources))
    graph = costing.graph
    moves = costing.moves
    edges = len(net.layout.tail)

    def work(block: slice) -> Floats:
        on_arc, on_edge = np.zeros(len(graph.kept)), np.zeros(edges)
        for snap in range(block.start, block.stop):
            rows = slice(connectors.first[snap], connectors.first[snap + 1])
            ends = Ends(connectors.vertex[rows], connectors.cost[rows])
            with searched(graph, BY_COST, ends) as (space, _):
                tree = (space.cost, expansions(space), moves.junction, count, sources[snap])
                _accumulate(graph.arcs, tree, ends, connectors.detail[rows], on_arc, on_edge)
        return np.asarray(on_edge + np.bincount(moves.edge[graph.kept], on_arc, edges))

    size = _VERTICES_PER_BLOCK // graph.vertices + 1
    total = sum(in_blocks(work, len(sources), size, "Betweenness", threads), np.zeros(edges))
    table = net.topology.lookups.edge_frames.of(
        costing.length.per_edge, betweenness=total * (count / len(sources))
    )
    return tagged(
        table,
        "flows",
        net,
        title="The streets that most routes rely on",
        column="betweenness",
        legend="best routes between junctions",
        timing=net.timing_of_costs(costing),
    )


@kernel
def _accumulate(
    arcs: Arcs, tree: Any, ends: Ends, connectors: Any, on_arc: Floats, on_edge: Floats
) -> None:
    """Add the trips from one junction to every other."""
    cost, expanded, junction, junctions, source = tree
    routes, step = np.zeros(len(cost)), np.zeros(len(cost), np.uint32)
    for position in range(len(expanded)):
        step[expanded[position]] = position
    for row in range(len(ends.vertex)):
        routes[ends.vertex[row]] += ends.cost[row] <= cost[ends.vertex[row]] * _TIE < np.inf

    # The arcs of best routes, in an order in which each comes after all that lead to it. The order
    # of expansion also keeps free arcs from forming a loop.
    tight = np.empty(len(on_arc) + 1, np.uint32)
    tails = np.empty(len(on_arc) + 1, np.uint32)
    count = np.uint64(0)
    for position in range(len(expanded)):
        vertex = expanded[position]
        if step[vertex] != position:  # It was reopened later.
            continue
        for arc in range(arcs.first[vertex], arcs.first[vertex + np.uint32(1)]):
            head = arcs.head[arc]
            tight[count], tails[count] = arc, vertex
            is_tight = cost[vertex] + arcs.weight[arc] <= cost[head] * _TIE
            count += np.uint64(is_tight & (step[head] > position))
    for item in range(count):
        routes[arcs.head[tight[item]]] += routes[tails[item]]

    # Per route to a vertex: the trips that end there or go on from it.
    least = np.full(junctions, np.inf)
    routes_to = np.zeros(junctions)
    owed = np.zeros(len(cost))
    least[source] = -1
    for vertex in range(len(cost)):
        least[junction[vertex]] = min(least[junction[vertex]], cost[vertex])
    for vertex in range(len(cost)):
        owed[vertex] = (cost[vertex] <= least[junction[vertex]] * _TIE) & (routes[vertex] > 0)
        routes_to[junction[vertex]] += owed[vertex] * routes[vertex]
    for vertex in range(len(cost)):
        owed[vertex] /= max(routes_to[junction[vertex]], 1.0)
    for item in range(np.int64(count) - 1, -1, -1):
        onward = owed[arcs.head[tight[item]]]
        on_arc[tight[item]] += routes[tails[item]] * onward
        owed[tails[item]] += onward
    for row in range(len(ends.vertex)):
        if connectors[row].edge >= 0 and ends.cost[row] <= cost[ends.vertex[row]] * _TIE < np.inf:
            on_edge[connectors[row].edge] += owed[ends.vertex[row]]
