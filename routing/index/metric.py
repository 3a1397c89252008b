"""A hierarchy under one set of weights, and the queries that it answers."""

from functools import cached_property

import numpy as np

from routing.index import customization, queries, unpacking
from routing.index import phast as phast
from routing.index.customization import DOWN, UP, Customized, Side
from routing.index.hierarchy import Hierarchy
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


class Metric:
    def __init__(self, hierarchy: Hierarchy, arc_weight: Floats) -> None:
        self.hierarchy, self._arc_weight = hierarchy, arc_weight
        self._queries = 0

    @property
    def is_finished(self) -> bool:
        return self._queries >= _QUERIES_BEFORE_FINISHING

    def finish(self) -> None:
        """Build now what the first query would, so that several threads do not each build it."""
        _ = self.unpacker

    @cached_property
    def _customized(self) -> Customized:
        return customization.customize(self.hierarchy, self._arc_weight)

    @cached_property
    def graphs(self) -> SearchGraphs:
        self._queries = _QUERIES_BEFORE_FINISHING
        vars(self).pop("_basic_graphs", None)
        weight = customization.perfect_customization(self.hierarchy, self._customized.weight)
        sides = customization.sides(self.hierarchy, weight, self._customized.piece)
        return SearchGraphs(self.hierarchy.tree, *sides)

    @cached_property
    def _basic_graphs(self) -> SearchGraphs:
        """For the first answers after new weights: slower, and no use for paths, but soon ready."""
        hierarchy = self.hierarchy
        weight, _ = customization.slot_weights(hierarchy, self._arc_weight, None, None)
        links = (hierarchy.first, hierarchy.upper_depth)
        no_pieces = np.zeros(0, np.int32)
        return SearchGraphs(
            hierarchy.tree, *(Side(*links, weight[d::2], no_pieces) for d in (UP, DOWN))
        )

    @cached_property
    def unpacker(self) -> Unpacker:
        return unpacking.as_unpacker(self.graphs, self._customized.shortcuts)

    def costs(self, sources: Terminals, targets: Terminals, threads: int | None) -> Floats:
        """From each source to the target in the same position."""
        self._queries += sources.size
        graphs = self.graphs if self.is_finished else self._basic_graphs
        if sources.size <= _PAIRS_PER_BLOCK:
            return queries.pair_costs(graphs, (sources, targets))

        def work(block: slice) -> Floats:
            return queries.pair_costs(graphs, (sources.part(block), targets.part(block)))

        return np.concatenate(
            list(in_blocks(work, sources.size, _PAIRS_PER_BLOCK, "Pairs", threads))
        )

    def paths(self, sources: Terminals, targets: Terminals) -> Paths:
        """From each source to the target in the same position."""
        return Paths(*unpacking.pair_paths(self.unpacker, tuple(sources), tuple(targets)))

    def visits(self, sources: Terminals, targets: Terminals) -> tuple[Ints, Bools, Floats]:
        """Each vertex that one query comes to, whether from the target, and its cost."""
        ranks, costs = queries.visits_of_one(self.graphs, (sources, targets))
        visit, side = np.nonzero(np.inf > costs.T)
        return self.hierarchy.order[ranks[visit]], side == DOWN, costs[side, visit]

    @cached_property
    def everywhere(self) -> Terminals:
        """Every vertex. The descent to these is planned only once."""
        return Terminals.at(np.arange(len(self.hierarchy.tree.rank)))

    @cached_property
    def _selection_of_all(self) -> Selection:
        return select_targets(self.graphs.tree, self.graphs.down, self.everywhere)

    def block_solver(
        self, sources: Terminals, targets: Terminals, load: Carried | None, reverse: bool
    ) -> tuple[BlockSolver, int]:
        tree, up, down = self.graphs
        up, down = (down, up) if reverse else (up, down)
        to_all = not reverse and targets is vars(self).get("everywhere")
        plan = self._selection_of_all if to_all else select_targets(tree, down, targets)
        loads = None
        if load is not None:
            total = customization.totals(self._customized.shortcuts, load.arcs)
            loads = phast.LinkAmounts(
                total[up.piece], total[down.piece], load.sources, load.targets
            )

        def fill(block: slice, cost: Floats, carried: Floats) -> None:
            cost[plan.no_way_in] = carried[plan.no_way_in] = np.inf
            sheets = phast.Sheet.of(cost), phast.Sheet.of(carried)
            phast.sweep(tree, up, plan, sources, (block.start, block.stop), loads, *sheets)

        links_per_sweep = len(plan.weight) + 4 * targets.size + 50_000
        return fill, WIDTH * max(_LINKS_PER_BLOCK // links_per_sweep, 1)
