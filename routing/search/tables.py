"""Costs from many places to many, by plain search. For a few, that beats building an index."""

from typing import NamedTuple

import numpy as np

from routing.arrays import Floats, Ints
from routing.compiled import kernel
from routing.parallel import run_blocks
from routing.search.ends import Terminals
from routing.search.engine import BY_COST, expansions, searched
from routing.search.graph import Graph
from routing.search.kernels import NO_ARC, Ends


class Load(NamedTuple):
    """A second quantity to add up along the cheapest paths: its value per arc and per terminal."""

    arcs: Floats
    sources: Floats
    targets: Floats


class Table(NamedTuple):
    """[source, target]. Without a load, `carried` is the cost again."""

    cost: Floats
    carried: Floats


def searched_table(
    graph: Graph, sources: Terminals, targets: Terminals, load: Load | None, threads: int | None
) -> Table:
    if targets.places < sources.places:
        turned = load and Load(load.arcs, load.targets, load.sources)
        return Table(
            *(table.T for table in searched_table(graph.reverse, targets, sources, turned, threads))
        )
    load = load or Load(graph.weight, sources.cost, targets.cost)
    cost, carried = np.empty((2, sources.places, targets.places))
    arc_load = load.arcs[graph.kept]

    def work(block: slice) -> None:
        rows = sources.rows_of(block)
        ends, total = Ends(sources.vertex[rows], sources.cost[rows]), np.empty(graph.vertices)
        dearest_first = np.argsort(ends.cost, kind="stable")[::-1]
        total[ends.vertex[dearest_first]] = load.sources[rows][dearest_first]
        with searched(graph, BY_COST, ends) as (space, _):
            _carry(expansions(space), space.parent, graph.arc_tail, arc_load, total)
            _arrive(
                space.cost, total, targets, load.targets, cost[block.start], carried[block.start]
            )

    run_blocks(work, sources.places, 1, "Searches", threads)
    return Table(cost, carried)


@kernel
def _carry(expanded: Ints, parent: Ints, tail: Ints, arc_load: Floats, total: Floats) -> None:
    for vertex in expanded:
        if parent[vertex] != NO_ARC:
            total[vertex] = total[tail[parent[vertex]]] + arc_load[parent[vertex]]


@kernel
def _arrive(
    cost: Floats,
    total: Floats,
    targets: Terminals,
    exit_load: Floats,
    best: Floats,
    carried: Floats,
) -> None:
    for place in range(len(best)):
        best[place] = carried[place] = np.inf
        for row in range(targets.first[place], targets.first[place + 1]):
            vertex = targets.vertex[row]
            if cost[vertex] + targets.cost[row] < best[place]:
                best[place] = cost[vertex] + targets.cost[row]
                carried[place] = total[vertex] + exit_load[row]
