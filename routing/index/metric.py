"""A hierarchy under one set of weights, and the queries that it answers."""

from functools import cached_property
from typing import NamedTuple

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


class _ArcWeights(NamedTuple):
    hierarchy: Hierarchy
    weight: Floats


class Metric:
    """It is customized only as far as its queries repay, until it is *finished*.

    Make one with `of`, or from a finished customization.
    """

    def __init__(self, tree: EliminationTree, weights: Customized | _ArcWeights) -> None:
        self.tree, self._weights = tree, weights
        self._queries = 0
        self._drafts: dict[bool, Customized] = {}  # Unpruned, by whether they give paths.

    @classmethod
    def of(cls, hierarchy: Hierarchy, arc_weight: Floats) -> "Metric":
        return cls(hierarchy.tree, _ArcWeights(hierarchy, arc_weight))

    @property
    def is_finished(self) -> bool:
        """Whether queries use the full customization, which the next of them may yet make."""
        return isinstance(self._weights, Customized) or self._queries >= _QUERIES_BEFORE_FINISHING

    def finish(self) -> None:
        """Build now what the first query would, so that several threads do not each build it."""
        _ = self.unpacker

    @property
    def customized(self) -> Customized:
        weights = self._weights
        if isinstance(weights, _ArcWeights):
            self._drafts = {}
            self._weights = weights = customization.customize(*weights, paths=True, perfect=True)
        return weights

    @cached_property
    def graphs(self) -> SearchGraphs:
        return SearchGraphs(self.tree, *self.customized[:2])

    @cached_property
    def unpacker(self) -> Unpacker:
        return unpacking.as_unpacker(self.graphs, self.customized.shortcuts)

    def _ready_for(self, queries: int, paths: bool) -> tuple[SearchGraphs, Ints]:
        """The graphs and the shortcuts: the finished ones, or else a draft's."""
        self._queries += queries
        weights, drafts = self._weights, self._drafts
        if self.is_finished or isinstance(weights, Customized):
            return self.graphs, self.customized.shortcuts
        paths = paths or True in drafts  # One with paths serves every query.
        if paths not in drafts:
            drafts[paths] = customization.customize(*weights, paths=paths, perfect=False)
        up, down, shortcuts = drafts[paths]
        return SearchGraphs(self.tree, up, down), shortcuts

    def costs(self, sources: Terminals, targets: Terminals, threads: int | None) -> Floats:
        """From each source to the target in the same position."""
        graphs = self._ready_for(sources.size, paths=False)[0]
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
        if self.is_finished:
            return self.unpacker
        return unpacking.as_unpacker(*self._ready_for(queries, paths=True))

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
        (tree, up, down), shortcuts = self._ready_for(sources.size + targets.size, load is not None)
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
