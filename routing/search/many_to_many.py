"""Costs from many places to many, and the plain searches that suit a few."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from routing.search.arcs import Ends
from routing.search.engine import BY_COST, expansions, searched
from routing.search.graph import Graph
from routing.search.steps import NO_ARC
from routing.search.terminals import Terminals
from routing.support.arrays import Floats, Ints
from routing.support.compiled import kernel
from routing.support.parallel import run_blocks


class Carried(NamedTuple):
    """A second quantity to add up along the cheapest paths: its value per arc and per terminal."""

    arcs: Floats
    sources: Floats
    targets: Floats


# Fills cost[target, source] for a block of sources and, with a load, carried[target, source].
BlockSolver: TypeAlias = Callable[[slice, Floats, Floats], None]

# Sees the same, once they are filled. The sources there are the side with the fewer places.
Finisher: TypeAlias = BlockSolver


class Tabulator(Protocol):
    def block_solver(
        self, sources: Terminals, targets: Terminals, load: Carried | None, reverse: bool
    ) -> tuple[BlockSolver, int]:
        """A block_solver, and the sources to give it at a time. `reverse` turns arcs round."""


def tabulate(
    tabulator: Tabulator,
    sources: Terminals,
    targets: Terminals,
    load: Carried | None = None,
    finish: Finisher | None = None,
    threads: int | None = None,
) -> Floats:
    """[source, target]: the least cost or, if there is a load, that. Work starts from the fewer."""
    reverse = targets.size < sources.size
    if reverse:
        sources, targets = targets, sources
        load = load and Carried(load.arcs, load.targets, load.sources)
    out = np.empty((targets.size, sources.size))
    fill, size = tabulator.block_solver(sources, targets, load, reverse)

    def work(block: slice) -> None:
        carried = out[:, block]
        cost = carried if load is None else np.empty(carried.shape)
        fill(block, cost, carried)
        if finish:
            finish(block, cost, carried)

    run_blocks(work, sources.size, size, "Matrix", threads)
    return out if reverse else out.T


class BySearching(NamedTuple):
    graph: Graph

    def block_solver(
        self, sources: Terminals, targets: Terminals, load: Carried | None, reverse: bool
    ) -> tuple[BlockSolver, int]:
        graph = self.graph.reverse if reverse else self.graph
        load = load or Carried(graph.weight, sources.cost, targets.cost)
        arc_load = load.arcs[graph.kept]

        def fill(block: slice, cost: Floats, carried: Floats) -> None:
            rows = sources.rows_of(block)
            total = np.empty(graph.vertices)
            ends = Ends(sources.vertex[rows], sources.cost[rows])
            dearest_first = np.argsort(ends.cost, kind="stable")[::-1]
            total[ends.vertex[dearest_first]] = load.sources[rows][dearest_first]
            with searched(graph, BY_COST, ends) as (space, _):
                carry(expansions(space), space.parent, graph.arc_tail, arc_load, total)
                carried[:, 0], cost[:, 0] = _arrive(space.cost, total, targets, load.targets)

        return fill, 1


@kernel
def carry(expanded: Ints, parent: Ints, tail: Ints, arc_load: Floats, total: Floats) -> None:
    for vertex in expanded:
        if parent[vertex] != NO_ARC:
            total[vertex] = total[tail[parent[vertex]]] + arc_load[parent[vertex]]


@kernel
def _arrive(
    cost: Floats, total: Floats, targets: Terminals, exit_load: Floats
) -> tuple[Floats, Floats]:
    carried, best = np.full(len(targets.first) - 1, np.inf), np.full(len(targets.first) - 1, np.inf)
    for place in range(len(best)):
        for row in range(targets.first[place], targets.first[place + 1]):
            vertex = targets.vertex[row]
            if cost[vertex] + targets.cost[row] < best[place]:
                best[place] = cost[vertex] + targets.cost[row]
                carried[place] = total[vertex] + exit_load[row]
    return carried, best
