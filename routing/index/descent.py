"""The part of a hierarchy that leads down to a set of targets, laid out for sweeping."""

from typing import NamedTuple

import numpy as np

from routing.arrays import Floats, Ints
from routing.compiled import kernel
from routing.index.customization import Side
from routing.index.hierarchy import Tree
from routing.search.ends import Terminals


class Descent(NamedTuple):
    """The vertices from which a set of targets can be reached downwards, from the top down."""

    rank: Ints
    depth: Ints
    first_link: Ints
    upper_depth: Ints
    weight: Floats
    link: Ints  # Its number on the side that it came from.
    first_exit: Ints
    exit_row: Ints  # Of the targets' terminals.
    exit_place: Ints  # ~place at the first exit to each place, which finds nothing written yet.
    exit_cost: Floats
    no_way_in: Ints  # The places that have no exit.


@kernel
def plan_descent(tree: Tree, down: Side, targets: Terminals) -> Descent:
    count, rows = len(tree.parent), len(targets.vertex)
    exits = np.full(count, -1, np.int32)
    next_exit = np.empty(rows, np.int32)
    place_of = np.empty(rows, np.int32)
    on_a_path = np.zeros(count + 1, np.bool_)
    on_a_path[count] = True
    has_exit = np.zeros(len(targets.first) - 1, np.bool_)
    for place in range(len(targets.first) - 1):
        for row in range(targets.first[place], targets.first[place + 1]):
            if targets.cost[row] == np.inf:
                continue
            rank = tree.rank[targets.vertex[row]]
            has_exit[place] = True
            place_of[row] = place
            next_exit[row] = exits[rank]
            exits[rank] = row
            while not on_a_path[rank]:
                on_a_path[rank], rank = True, tree.parent[rank]

    wanted = np.zeros(tree.height, np.bool_)
    ranks = np.empty(count, np.int32)
    size = links = 0
    for rank in range(count):
        if on_a_path[rank] and (exits[rank] >= 0 or wanted[tree.depth[rank]]):
            wanted[tree.depth[rank]], ranks[size] = False, rank
            size += 1
            for link in range(down.first[rank], down.first[rank + 1]):
                wanted[down.upper_depth[link]] = True
                links += 1

    plan = Descent(
        np.empty(size, np.int32),
        np.empty(size, np.uint16),
        np.zeros(size + 1, np.uint32),
        np.empty(links, np.uint16),
        np.empty(links),
        np.empty(links, np.uint32),
        np.zeros(size + 1, np.uint32),
        np.empty(rows, np.uint32),
        np.zeros(rows, np.int32),
        np.empty(rows),
        np.flatnonzero(~has_exit),
    )
    written = np.zeros(len(targets.first), np.bool_)
    links = 0
    rows = 0
    for step in range(size):
        rank = ranks[size - 1 - step]
        for link in range(down.first[rank], down.first[rank + 1]):
            plan.upper_depth[links], plan.weight[links] = down.upper_depth[link], down.weight[link]
            plan.link[links] = link
            links += 1
        row = exits[rank]
        while row >= 0:
            place = place_of[row]
            plan.exit_row[rows] = row
            plan.exit_cost[rows] = targets.cost[row]
            plan.exit_place[rows] = place if written[place] else ~place
            written[place] = True
            rows, row = rows + 1, next_exit[row]
        plan.rank[step] = rank
        plan.depth[step] = tree.depth[rank]
        plan.first_link[step + 1], plan.first_exit[step + 1] = links, rows
    return plan
