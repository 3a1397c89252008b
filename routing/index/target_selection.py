"""The part of a hierarchy that leads down to a set of targets, laid out for sweeping."""

from typing import NamedTuple

import numpy as np

from routing.index.customization import Side
from routing.index.hierarchy import EliminationTree
from routing.search.terminals import Terminals
from routing.support.arrays import Bools, Floats, Ints
from routing.support.compiled import kernel


class Selection(NamedTuple):
    """The vertices from which a set of targets can be reached downwards, from the top down."""

    rank: Ints
    depth: Ints
    first_link: Ints
    upper_depth: Ints
    weight: Floats
    link: Ints  # Its number on the side that it came from.
    first_exit: Ints
    exit_row: Ints  # Of the targets' terminals.
    exit_point: Ints  # ~point at the first exit to each point, which finds nothing written yet.
    exit_cost: Floats
    no_way_in: Ints  # The points that have no exit.


class _Exits(NamedTuple):
    """The targets' rows, as a linked list for each rank. -1 ends a list."""

    first: Ints
    next: Ints
    point: Ints


def select_targets(tree: EliminationTree, down: Side, targets: Terminals) -> Selection:
    rows = len(targets.vertex)
    exits = _Exits(np.full(len(tree.parent), -1, np.int32), *np.empty((2, rows), np.int32))
    ranks, links, has_exit = _needed(tree, down, targets, exits)
    plan = Selection(
        rank=ranks[::-1].copy(),
        depth=np.empty(len(ranks), np.uint16),
        first_link=np.zeros(len(ranks) + 1, np.uint32),
        upper_depth=np.empty(links, np.uint16),
        weight=np.empty(links),
        link=np.empty(links, np.uint32),
        first_exit=np.zeros(len(ranks) + 1, np.uint32),
        exit_row=np.empty(rows, np.uint32),
        exit_point=np.zeros(rows, np.int32),
        exit_cost=np.empty(rows),
        no_way_in=np.flatnonzero(~has_exit),
    )
    _lay_out(plan, tree, down, targets, exits)
    return plan


@kernel
def _needed(
    tree: EliminationTree, down: Side, targets: Terminals, exits: _Exits
) -> tuple[Ints, int, Bools]:
    """Fills in `exits`. Gives the ranks to sweep, their links' count, and who has an exit."""
    count = len(tree.parent)
    on_a_path, has_exit = np.zeros(count + 1, np.bool_), np.zeros(len(targets.first) - 1, np.bool_)
    on_a_path[count] = True
    for point in range(len(has_exit)):
        for row in range(targets.first[point], targets.first[point + 1]):
            if targets.cost[row] == np.inf:
                continue
            rank = tree.rank[targets.vertex[row]]
            has_exit[point], exits.point[row] = True, point
            exits.next[row], exits.first[rank] = exits.first[rank], row
            while not on_a_path[rank]:
                on_a_path[rank], rank = True, tree.parent[rank]

    wanted, ranks = np.zeros(tree.height, np.bool_), np.empty(count, np.int32)
    size = links = 0
    for rank in range(count):
        if on_a_path[rank] and (exits.first[rank] >= 0 or wanted[tree.depth[rank]]):
            wanted[tree.depth[rank]], ranks[size] = False, rank
            size += 1
            for link in range(down.first[rank], down.first[rank + 1]):
                wanted[down.upper_depth[link]] = True
                links += 1
    return ranks[:size], links, has_exit


@kernel
def _lay_out(
    plan: Selection, tree: EliminationTree, down: Side, targets: Terminals, exits: _Exits
) -> None:
    written = np.zeros(len(targets.first), np.bool_)
    links = rows = 0
    for step, rank in enumerate(plan.rank):
        for link in range(down.first[rank], down.first[rank + 1]):
            plan.upper_depth[links], plan.weight[links] = down.upper_depth[link], down.weight[link]
            plan.link[links] = link
            links += 1
        row = exits.first[rank]
        while row >= 0:
            point = exits.point[row]
            plan.exit_row[rows], plan.exit_cost[rows] = row, targets.cost[row]
            plan.exit_point[rows] = point if written[point] else ~point
            written[point] = True
            rows, row = rows + 1, exits.next[row]
        plan.depth[step] = tree.depth[rank]
        plan.first_link[step + 1], plan.first_exit[step + 1] = links, rows
