"""A hierarchy under one set of weights, and the queries that it answers."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from routing.index import customization, phast, queries, unpacking
from routing.index.customization import DOWN, Customized
from routing.index.hierarchy import EliminationTree, Hierarchy
from routing.index.lanes import WIDTH
from routing.index.queries import SearchGraphs
from routing.index.target_selection import Selection, select_targets
from routing.index.unpacking import Unpacker
from routing.search.many_to_many import BlockSolver, Carried
from routing.search.terminals import Paths, Terminals
from routing.support.arrays import Bools, Floats, Ints
from routing.support.parallel import in_blocks

_PAIRS_PER_BLOCK = 4096
_LINKS_PER_BLOCK = 500_000  # Swept; a few milliseconds of work.

# Pruning and recording paths cost about as much as they save on so many queries.
_QUERIES_BEFORE_FINISHING = 2000


def _as_it_is(customized: Customized, **_: bool) -> Customized:
    return customized


class Metric:
    """`customizing` takes the options of `customize`. The first answers do with less than all."""

    def __init__(self, tree: EliminationTree, customizing: Callable[..., Customized]) -> None:
        self.tree, self._customizing = tree, customizing
        self._queries = 0
        self._unfinished: dict[bool, Customized] = {}  # By whether it gives paths.

    @classmethod
    def of(cls, hierarchy: Hierarchy, arc_weight: Floats) -> "Metric":
        return cls(hierarchy.tree, partial(customization.customize, hierarchy, arc_weight))

    @classmethod
    def finished(cls, tree: EliminationTree, customized: Customized) -> "Metric":
        metric = cls(tree, partial(_as_it_is, customized))
        metric.finish()
        return metric

    @property
    def is_finished(self) -> bool:
        return self._queries >= _QUERIES_BEFORE_FINISHING

    def finish(self) -> None:
        """Build now what the first query would, so that several threads do not each build it."""
        _ = self.unpacker

    @cached_property
    def customized(self) -> Customized:
        self._queries, self._unfinished = _QUERIES_BEFORE_FINISHING, {}
        customized = self._customizing(paths=True, perfect=True)
        self._customizing = partial(_as_it_is, customized)  # Lets go of the arcs' weights.
        return customized

    @cached_property
    def graphs(self) -> SearchGraphs:
        return SearchGraphs(self.tree, *self.customized[:2])

    @cached_property
    def unpacker(self) -> Unpacker:
        return unpacking.as_unpacker(self.graphs, self.customized.shortcuts)

    def _soon_ready(self, paths: bool) -> tuple[SearchGraphs, Ints]:
        ready = self._unfinished
        if True not in ready and paths not in ready:
            ready[paths] = self._customizing(paths=paths, perfect=False)
        up, down, shortcuts = ready[True in ready]
        return SearchGraphs(self.tree, up, down), shortcuts

    def costs(self, sources: Terminals, targets: Terminals, threads: int | None) -> Floats:
        """From each source to the target in the same position."""
        self._queries += sources.size
        graphs = self.graphs if self.is_finished else self._soon_ready(paths=False)[0]
        if sources.size <= _PAIRS_PER_BLOCK:
            return queries.pair_costs(graphs, (sources, targets))

        def work(block: slice) -> Floats:
            return queries.pair_costs(graphs, (sources.part(block), targets.part(block)))

        return np.concatenate(
            list(in_blocks(work, sources.size, _PAIRS_PER_BLOCK, "Pairs", threads))
        )

    def paths(self, sources: Terminals, targets: Terminals) -> Paths:
        """From each source to the target in the same position."""
        unpacker = self.unpacker_for(sources.size)
        return Paths(*unpacking.pair_paths(unpacker, tuple(sources), tuple(targets)))

    @cached_property
    def order(self) -> Ints:
        return self.tree.order

    def unpacker_for(self, queries: int) -> Unpacker:
        self._queries += queries
        return (
            self.unpacker
            if self.is_finished
            else unpacking.as_unpacker(*self._soon_ready(paths=True))
        )

    def visits(self, sources: Terminals, targets: Terminals) -> tuple[Ints, Bools, Floats]:
        """Each vertex that one query comes to, whether from the target, and its cost."""
        ranks, costs = queries.visits_of_one(self.graphs, (sources, targets))
        visit, side = np.nonzero(np.inf > costs.T)
        return self.order[ranks[visit]], side == DOWN, costs[side, visit]

    @cached_property
    def everywhere(self) -> Terminals:
        """Every vertex. The descent to these is planned only once."""
        return Terminals.at(np.arange(len(self.tree.rank)))

    @cached_property
    def _selection_of_all(self) -> Selection:
        return select_targets(self.graphs.tree, self.graphs.down, self.everywhere)

    def block_solver(
        self, sources: Terminals, targets: Terminals, load: Carried | None, reverse: bool
    ) -> tuple[BlockSolver, int]:
        self._queries += sources.size + targets.size
        if self.is_finished:
            (tree, up, down), shortcuts = self.graphs, self.customized.shortcuts
        else:
            (tree, up, down), shortcuts = self._soon_ready(paths=load is not None)
        up, down = (down, up) if reverse else (up, down)
        to_all = (
            self.is_finished
            and not reverse
            and targets.size == len(tree.rank)
            and targets is self.everywhere
        )
        plan = self._selection_of_all if to_all else select_targets(tree, down, targets)
        loads = None
        if load is not None:
            total = customization.totals(shortcuts, load.arcs)
            loads = phast.LinkAmounts(
                total[up.piece], total[down.piece], load.sources, load.targets
            )

        def fill(block: slice, cost: Floats, carried: Floats) -> None:
            cost[plan.no_way_in] = carried[plan.no_way_in] = np.inf
            sheets = phast.Sheet.of(cost), phast.Sheet.of(carried)
            phast.sweep(tree, up, plan, sources, (block.start, block.stop), loads, *sheets)

        links_per_sweep = len(plan.weight) + 4 * targets.size + 50_000
        return fill, WIDTH * max(_LINKS_PER_BLOCK // links_per_sweep, 1)
