"""Gives the links of a hierarchy their weights."""

from typing import Any, NamedTuple

import numpy as np

from routing.arrays import Floats, Ints
from routing.compiled import kernel
from routing.index.hierarchy import Hierarchy

UP, DOWN = 0, 1

# A link is dropped only if a detour beats it by more than rounding could.
_SURELY_SHORTER = 1 - 1e-12

u64: Any = np.uint64


class Side(NamedTuple):
    """The links that can be travelled in one direction, by lower vertex."""

    first: Ints
    upper_depth: Ints
    weight: Floats
    piece: Ints


class Customized(NamedTuple):
    """A *piece* of a path is a slot, if it is a shortcut, or else ~arc."""

    weight: Floats  # Per slot.
    piece: Ints
    halves: Ints  # Per shortcut: the two pieces that it stands for.


@kernel
def slot_weights(
    hierarchy: Hierarchy, arc_weight: Floats, piece: Ints | None, halves: Any
) -> Floats:
    """Each slot gets the cheapest path between its ends through lower vertices.

    `piece` and `halves`, unless None, are filled in to say which paths those are.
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

    # The best detours so far from one ancestor to another, by depth, and the two slots of each.
    # When the postorder comes to a vertex, it collects its own and offers its ancestors more.
    detour = np.full(height * height, np.inf)
    detour_slots = np.empty(height * height, np.uint64)
    # Per direction, the vertex's slots that can be travelled. With turn rules, most cannot.
    open_depth, open_slot = np.empty((2, height), np.uint64), np.empty((2, height), np.uint64)
    open_weight = np.empty((2, height))

    def collect(slot: Any, cell: Any, upper: Any, direction: int, count: Any) -> Any:
        if piece is not None and detour[cell] < weight[slot]:
            piece[slot] = slot
            halves[slot, 0] = piece[detour_slots[cell] >> u64(32)]
            halves[slot, 1] = piece[detour_slots[cell] & u64(0xFFFFFFFF)]
        open_weight[direction, count] = weight[slot] = min(weight[slot], detour[cell])
        open_depth[direction, count], open_slot[direction, count] = upper, slot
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
                    detour_slots[cell] = open_slot[DOWN, down] << u64(32) | open_slot[UP, up]
                detour[cell] = through if through < detour[cell] else detour[cell]
    return weight


def customize(hierarchy: Hierarchy, arc_weight: Floats) -> Customized:
    slots = 2 * len(hierarchy.upper_depth)
    pieces = np.empty(slots, np.int32), np.empty((slots, 2), np.int32)
    return Customized(slot_weights(hierarchy, arc_weight, *pieces), *pieces)


@kernel
def without_needless_links(hierarchy: Hierarchy, weight: Floats) -> Floats:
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
def totals(customized: Customized, arc_value: Floats) -> Floats:
    """The sum of a value over the arcs of each piece. Index the result by piece."""
    weight, piece, halves = customized
    total = np.zeros(len(weight) + len(arc_value))
    for arc in range(len(arc_value)):
        total[~arc] = arc_value[arc]
    for slot in range(len(weight)):
        if weight[slot] < np.inf and piece[slot] >= 0:
            total[slot] = total[halves[slot, 0]] + total[halves[slot, 1]]
    return total


@kernel
def shortcut_table(customized: Customized) -> Ints:
    """A row per shortcut: its two halves, then how many arcs the first holds, and both."""
    weight, piece, halves = customized
    table = np.empty((len(weight), 4), np.int32)
    for slot in range(len(weight)):
        if weight[slot] < np.inf and piece[slot] >= 0:
            one, other = table[slot, 0], table[slot, 1] = halves[slot, 0], halves[slot, 1]
            table[slot, 2] = table[one, 3] if one >= 0 else 1
            table[slot, 3] = table[slot, 2] + (table[other, 3] if other >= 0 else 1)
    return table
