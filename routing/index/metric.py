"""A hierarchy under one set of weights, and the queries that it answers."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from routing.arrays import Floats, Ints
from routing.index import customization, queries, sweeps
from routing.index.customization import DOWN, UP, Customized, Side
from routing.index.hierarchy import Hierarchy
from routing.index.lanes import WIDTH
from routing.index.queries import Climber
from routing.parallel import run_blocks
from routing.search.ends import Terminals
from routing.search.tables import Load, Table

_PAIRS_PER_BLOCK = 4096
_LINKS_PER_BLOCK = 1_000_000  # Swept; a few milliseconds of work.

# Pruning and recording paths cost about as much as they save on so many queries.
_QUERIES_BEFORE_FINISHING = 2000


class Pieces(NamedTuple):
    """Paths as pieces. Those of pair p run from first[p] to first[p + 1]."""

    cost: Floats
    rows: Ints  # [pair, (source, target)]: the terminals used, or -1.
    first: Ints
    pieces: Ints


class Metric:
    def __init__(self, hierarchy: Hierarchy, arc_weight: Floats) -> None:
        self.hierarchy, self._arc_weight = hierarchy, arc_weight
        self._queries = 0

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
        weight = customization.slot_weights(hierarchy, self._arc_weight, None, None)
        links, no_pieces = (hierarchy.first, hierarchy.upper_depth), np.zeros(0, np.int32)
        return Climber(hierarchy.tree, *(Side(*links, weight[d::2], no_pieces) for d in (UP, DOWN)))

    def totals(self, arc_value: Floats) -> Floats:
        """The sum of a value over the arcs of each piece. Index the result by piece."""
        return customization.totals(self._customized, arc_value)

    @cached_property
    def shortcuts(self) -> Ints:
        return customization.shortcut_table(self._customized)

    def costs(self, sources: Terminals, targets: Terminals, threads: int | None) -> Floats:
        """From each source to the target in the same position."""
        self._queries += sources.places
        climber = self._rough_climber if self._queries < _QUERIES_BEFORE_FINISHING else self.climber
        out = np.empty(sources.places)

        def work(block: slice) -> None:
            queries.pair_costs(climber, (sources.part(block), targets.part(block)), out[block])

        run_blocks(work, len(out), _PAIRS_PER_BLOCK, "Pairs", threads)
        return out

    def pieces(self, sources: Terminals, targets: Terminals) -> Pieces:
        return Pieces(*queries.pair_pieces(self.climber, (sources, targets)))

    def arcs(self, paths: Pieces) -> tuple[Ints, Ints]:
        """Each pair's offset, and the graph's arcs of all pairs end to end."""
        return queries.unpack(self.shortcuts, paths.first, paths.pieces)

    def table(
        self, sources: Terminals, targets: Terminals, load: Load | None, threads: int | None
    ) -> Table:
        """From every source to every target. The fewer of the two take the lanes."""
        tree, up, down = self.climber
        loads = None
        if load is not None:
            total = self.totals(load.arcs)
            loads = sweeps.Loads(total[up.piece], total[down.piece], load.sources, load.targets)
        swapped = targets.places < sources.places
        if swapped:
            sources, targets, up, down = targets, sources, down, up
            loads = loads and sweeps.Loads(loads.down, loads.up, loads.targets, loads.sources)

        plan, shape = sweeps.plan_descent(tree, down, targets), (targets.places, sources.places)
        out, carried = np.empty(shape), np.empty(shape if loads else (0, 0))
        for table in (out, carried)[: 2 if loads else 1]:
            table[np.diff(targets.first) == 0] = np.inf

        def work(block: slice) -> None:
            sweeps.sweep(tree, up, plan, sources, (block.start, block.stop), loads, out, carried)

        size = WIDTH * max(_LINKS_PER_BLOCK // (len(plan.weight) + targets.places + 50_000), 1)
        run_blocks(work, sources.places, size, "Matrix", threads)
        cost, carried = (out, carried) if swapped else (out.T, carried.T)
        return Table(cost, carried if loads else cost)
