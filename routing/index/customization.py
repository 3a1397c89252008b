"""Gives the links of a hierarchy their weights."""

from typing import Any, NamedTuple

import numpy as np

from routing.index.hierarchy import Hierarchy
from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, kernel, u64

UP, DOWN = 0, 1

# A link is dropped only if a detour beats it by more than rounding could.
_SURELY_SHORTER = 1 - 1e-12


class Side(NamedTuple):
    """The links that can be travelled in one direction, by lower vertex."""

    first: Ints
    upper_depth: Ints
    weight: Floats
    piece: Ints


class Customized(NamedTuple):
    """A *piece* of a path is the number of a shortcut, or else ~arc."""

    weight: Floats  # Per slot.
    piece: Ints
    shortcuts: Ints  # A row each: its two pieces, then how many arcs the first holds, and both.


@inlined
def arcs_in(shortcuts: Ints, piece: Any) -> Any:
    return shortcuts[piece, 3] if piece >= 0 else 1


@kernel
def slot_weights(
    hierarchy: Hierarchy, arc_weight: Floats, piece: Ints | None, shortcuts: Any
) -> tuple[Floats, int]:
    """Each slot gets the cheapest path between its ends through lower vertices.

    `piece` and `shortcuts`, unless None, are filled in to say which paths those are. Gives the
    weights and the number of shortcuts.
    """
    tree, first, upper_depth = hierarchy.tree, hierarchy.first, hierarchy.upper_depth
    weight = np.full(2 * len(upper_depth), np.inf)
    height = u64(tree.height)
    for arc in range(len(arc_weight)):
        slot = hierarchy.slot[arc]
        if slot >= 0 and arc_weight[arc] < weight[slot]:
            weight[slot] = arc_weight[arc]
            if piece is not None:
                piece[slot] = ~arc

    # The best detours so far from one ancestor to another, by depth, and the two pieces of each.
    # When the postorder comes to a vertex, it collects its own and offers its ancestors more.
    detour = np.full(height * height, np.inf)
    halves = np.empty((height * height, 2), np.int32)
    # Per direction, the vertex's slots that can be travelled. With turn rules, most cannot.
    open_depth, open_piece = np.empty((2, height), np.uint64), np.empty((2, height), np.int32)
    open_weight = np.empty((2, height))
    made = np.zeros(1, np.uint32)

    def collect(slot: Any, cell: Any, upper: Any, direction: int, count: Any) -> Any:
        if piece is not None:
            if detour[cell] < weight[slot]:
                piece[slot] = new = made[0]
                shortcuts[new, 0], shortcuts[new, 1] = halves[cell, 0], halves[cell, 1]
                shortcuts[new, 2] = arcs_in(shortcuts, halves[cell, 0])
                shortcuts[new, 3] = shortcuts[new, 2] + arcs_in(shortcuts, halves[cell, 1])
                made[0] += 1
            open_piece[direction, count] = piece[slot]
        open_weight[direction, count] = weight[slot] = min(weight[slot], detour[cell])
        open_depth[direction, count] = upper
        detour[cell] = np.inf
        return count + u64(weight[slot] < np.inf)

    for vertex in range(len(tree.parent)):
        depth, ups, downs = u64(tree.depth[vertex]), u64(0), u64(0)
        for link in range(u64(first[vertex]), u64(first[vertex + 1])):
            upper = u64(upper_depth[link])
            ups = collect(u64(2) * link, depth * height + upper, upper, UP, ups)
            downs = collect(u64(2) * link + u64(DOWN), upper * height + depth, upper, DOWN, downs)
        for down in range(downs):
            row = open_depth[DOWN, down] * height
            way_in = open_weight[DOWN, down]
            for up in range(ups):
                cell, through = row + open_depth[UP, up], way_in + open_weight[UP, up]
                if piece is not None and through < detour[cell]:
                    halves[cell, 0], halves[cell, 1] = open_piece[DOWN, down], open_piece[UP, up]
                detour[cell] = through if through < detour[cell] else detour[cell]
    return weight, made[0]


def customize(hierarchy: Hierarchy, arc_weight: Floats) -> Customized:
    slots = 2 * len(hierarchy.upper_depth)
    piece, shortcuts = np.empty(slots, np.int32), np.empty((slots, 4), np.int32)
    weight, count = slot_weights(hierarchy, arc_weight, piece, shortcuts)
    return Customized(weight, piece, shortcuts[:count])


@kernel
def perfect_customization(hierarchy: Hierarchy, weight: Floats) -> Floats:
    """The weights, with inf wherever a path through higher vertices is shorter."""
    tree, first, upper_depth = hierarchy.tree, hierarchy.first, hierarchy.upper_depth
    height, needed = u64(tree.height), np.empty(len(weight))
    # True distances between ancestors: [UP, a, b] is from depth a to b, and [DOWN] the reverse.
    true = np.zeros((2, height, height))
    exit_depth, exit_weight = np.empty(height, np.uint64), np.empty(height)
    for vertex in range(len(tree.parent) - 1, -1, -1):
        depth = tree.depth[vertex]
        links = range(u64(first[vertex]), u64(first[vertex + 1]))
        for direction in range(2):
            exits = u64(0)
            for link in links:
                exit_depth[exits] = upper_depth[link]
                exit_weight[exits] = weight[u64(2) * link + u64(direction)]
                exits += u64(exit_weight[exits] < np.inf)
            for link in links:
                upper = upper_depth[link]
                slot = u64(2) * link + u64(direction)
                best = np.inf
                for out in range(exits):
                    best = min(best, exit_weight[out] + true[1 - direction, upper, exit_depth[out]])
                true[direction, depth, upper] = true[1 - direction, upper, depth] = best
                needed[slot] = np.inf if best < weight[slot] * _SURELY_SHORTER else weight[slot]
    return needed


def sides(hierarchy: Hierarchy, weight: Floats, piece: Ints) -> tuple[Side, Side]:
    return Side(*_side(hierarchy, weight, piece, UP)), Side(*_side(hierarchy, weight, piece, DOWN))


@kernel
def _side(
    hierarchy: Hierarchy, weight: Floats, piece: Ints, direction: int
) -> tuple[Ints, Ints, Floats, Ints]:
    room = 1
    for link in range(len(hierarchy.upper_depth)):
        room += weight[2 * link + direction] < np.inf
    first = np.zeros(len(hierarchy.first), np.uint32)
    upper_depth = np.empty(room, np.uint16)
    kept_weight = np.empty(room)
    kept_piece = np.empty(room, np.int32)
    size = u64(0)
    for vertex in range(len(first) - 1):
        for link in range(hierarchy.first[vertex], hierarchy.first[vertex + 1]):
            slot = u64(2 * link + direction)
            upper_depth[size] = hierarchy.upper_depth[link]
            kept_weight[size], kept_piece[size] = weight[slot], piece[slot]
            size += u64(weight[slot] < np.inf)
        first[vertex + 1] = size
    return first, upper_depth[:size], kept_weight[:size], kept_piece[:size]


@kernel
def totals(shortcuts: Ints, arc_value: Floats) -> Floats:
    """The sum of a value over the arcs of each piece. Index the result by piece."""
    total = np.empty(len(shortcuts) + len(arc_value))
    for arc in range(len(arc_value)):
        total[~arc] = arc_value[arc]
    for row in range(len(shortcuts)):
        total[row] = total[shortcuts[row, 0]] + total[shortcuts[row, 1]]
    return total
