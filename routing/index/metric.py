"""A hierarchy under one set of weights, and the queries that it answers."""

from functools import cached_property

import numpy as np

from routing.index import customization, queries, sweeps, unpacking
from routing.index.customization import DOWN, UP, Customized, Side
from routing.index.descent import Descent, plan_descent
from routing.index.hierarchy import Hierarchy
from routing.index.lanes import WIDTH
from routing.index.queries import Climber
from routing.index.unpacking import Unpacker
from routing.search.ends import Paths, Terminals
from routing.search.many_to_many import Filler, Load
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
    def climber(self) -> Climber:
        self._queries = _QUERIES_BEFORE_FINISHING
        vars(self).pop("_rough_climber", None)
        weight = customization.without_needless_links(self.hierarchy, self._customized.weight)
        sides = customization.sides(self.hierarchy, weight, self._customized.piece)
        return Climber(self.hierarchy.tree, *sides)

    @cached_property
    def _rough_climber(self) -> Climber:
        """For the first answers after new weights: slower, and no use for paths, but soon ready."""
        hierarchy = self.hierarchy
        weight, _ = customization.slot_weights(hierarchy, self._arc_weight, None, None)
        links = (hierarchy.first, hierarchy.upper_depth)
        no_pieces = np.zeros(0, np.int32)
        return Climber(hierarchy.tree, *(Side(*links, weight[d::2], no_pieces) for d in (UP, DOWN)))

    @cached_property
    def unpacker(self) -> Unpacker:
        return unpacking.as_unpacker(self.climber, self._customized.shortcuts)

    def costs(self, sources: Terminals, targets: Terminals, threads: int | None) -> Floats:
        """From each source to the target in the same position."""
        self._queries += sources.places
        climber = self.climber if self.is_finished else self._rough_climber
        if sources.places <= _PAIRS_PER_BLOCK:
            return queries.pair_costs(climber, (sources, targets))

        def work(block: slice) -> Floats:
            return queries.pair_costs(climber, (sources.part(block), targets.part(block)))

        return np.concatenate(
            list(in_blocks(work, sources.places, _PAIRS_PER_BLOCK, "Pairs", threads))
        )

    def paths(self, sources: Terminals, targets: Terminals) -> Paths:
        """From each source to the target in the same position."""
        return Paths(*unpacking.pair_paths(self.unpacker, tuple(sources), tuple(targets)))

    def visits(self, sources: Terminals, targets: Terminals) -> tuple[Ints, Bools, Floats]:
        """Each vertex that one query comes to, whether from the target, and its cost."""
        ranks, costs = queries.visits_of_one(self.climber, (sources, targets))
        visit, side = np.nonzero(np.inf > costs.T)
        return self.hierarchy.order[ranks[visit]], side == DOWN, costs[side, visit]

    @cached_property
    def everywhere(self) -> Terminals:
        """Every vertex. The descent to these is planned only once."""
        return Terminals.at(np.arange(len(self.hierarchy.tree.rank)))

    @cached_property
    def _descent_to_all(self) -> Descent:
        return plan_descent(self.climber.tree, self.climber.down, self.everywhere)

    def filler(
        self, sources: Terminals, targets: Terminals, load: Load | None, reverse: bool
    ) -> tuple[Filler, int]:
        tree, up, down = self.climber
        up, down = (down, up) if reverse else (up, down)
        to_all = not reverse and targets is vars(self).get("everywhere")
        plan = self._descent_to_all if to_all else plan_descent(tree, down, targets)
        loads = None
        if load is not None:
            total = customization.totals(self._customized.shortcuts, load.arcs)
            loads = sweeps.Loads(total[up.piece], total[down.piece], load.sources, load.targets)

        def fill(block: slice, cost: Floats, carried: Floats) -> None:
            cost[plan.no_way_in] = carried[plan.no_way_in] = np.inf
            sheets = sweeps.Sheet.of(cost), sweeps.Sheet.of(carried)
            sweeps.sweep(tree, up, plan, sources, (block.start, block.stop), loads, *sheets)

        links_per_sweep = len(plan.weight) + 4 * targets.places + 50_000
        return fill, WIDTH * max(_LINKS_PER_BLOCK // links_per_sweep, 1)
