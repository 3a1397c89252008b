"""A hierarchy under one set of weights, and the queries that it answers."""

from functools import cached_property

import numpy as np

from routing.index import customization, phast, queries, unpacking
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
        # For the first answers after new weights: slower than `graphs`, but sooner ready.
        self._for_costs: SearchGraphs | None = None
        self._for_paths: Unpacker | None = None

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
        self._queries, self._for_costs, self._for_paths = _QUERIES_BEFORE_FINISHING, None, None
        weight = customization.perfect_customization(self.hierarchy, self._customized.weight)
        return self._graphs_of(weight)

    def _graphs_of(self, weight: Floats) -> SearchGraphs:
        sides = customization.sides(self.hierarchy, weight, self._customized.piece)
        return SearchGraphs(self.hierarchy.tree, *sides)

    @cached_property
    def unpacker(self) -> Unpacker:
        return unpacking.as_unpacker(self.graphs, self._customized.shortcuts)

    def _graphs_for_costs(self) -> SearchGraphs:
        if self.is_finished:
            return self.graphs
        if (graphs := self._for_costs) is None:
            hierarchy, no_pieces = self.hierarchy, np.zeros(0, np.int32)
            weight, _ = customization.slot_weights(hierarchy, self._arc_weight, None, None)
            links = (hierarchy.first, hierarchy.upper_depth)
            sides = (Side(*links, weight[direction::2], no_pieces) for direction in (UP, DOWN))
            graphs = self._for_costs = SearchGraphs(hierarchy.tree, *sides)
        return graphs

    def _unpacker_for_paths(self) -> Unpacker:
        if self.is_finished:
            return self.unpacker
        if (unpacker := self._for_paths) is None:
            graphs = self._graphs_of(self._customized.weight)
            unpacker = self._for_paths = unpacking.as_unpacker(graphs, self._customized.shortcuts)
        return unpacker

    def costs(self, sources: Terminals, targets: Terminals, threads: int | None) -> Floats:
        """From each source to the target in the same position."""
        self._queries += sources.size
        graphs = self._graphs_for_costs()
        if sources.size <= _PAIRS_PER_BLOCK:
            return queries.pair_costs(graphs, (sources, targets))

        def work(block: slice) -> Floats:
            return queries.pair_costs(graphs, (sources.part(block), targets.part(block)))

        return np.concatenate(
            list(in_blocks(work, sources.size, _PAIRS_PER_BLOCK, "Pairs", threads))
        )

    def paths(self, sources: Terminals, targets: Terminals) -> Paths:
        """From each source to the target in the same position."""
        self._queries += sources.size
        unpacker = self._unpacker_for_paths()
        return Paths(*unpacking.pair_paths(unpacker, tuple(sources), tuple(targets)))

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
        to_all = not reverse and targets.size == len(tree.rank) and targets is self.everywhere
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
