"""Gives the links of a hierarchy their weights."""

from typing import Any, NamedTuple

import numpy as np

from routing.index.hierarchy import Hierarchy
from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, kernel, lean_kernel, u64

UP, DOWN = 0, 1

# A link is dropped only if a detour beats it by more than rounding could.
_SURELY_SHORTER = 1 - 1e-12


_NO_PIECE = -(2**31)
LINK_TYPES = (np.uint16, np.float64, np.int32)  # Of a side's columns, after the first.


class Side(NamedTuple):
    """The links that can be travelled in one direction, by lower vertex."""

    first: Ints
    upper_depth: Ints
    weight: Floats
    piece: Ints  # Of a path: the number of a shortcut, or else ~arc.


class Customized(NamedTuple):
    up: Side
    down: Side
    shortcuts: Ints  # A row each: its two pieces, then how many arcs the first holds, and both.


@inlined
def arcs_in(shortcuts: Ints, piece: Any) -> Any:
    return shortcuts[piece, 3] if piece >= 0 else 1


@inlined
def _pair(one: Any, other: Any) -> Any:
    return np.int64(one) << 32 | np.int64(other) & 0xFFFFFFFF


def customize(
    hierarchy: Hierarchy, arc_weight: Floats, *, paths: bool, perfect: bool
) -> Customized:
    """Without `paths` there are no pieces. `perfect` drops the links that no best path needs."""
    room = len(hierarchy.upper_depth) + 1  # What is never written takes no memory.
    up, down = sides = tuple(
        Side(np.zeros_like(hierarchy.first), *(np.empty(room, kind) for kind in LINK_TYPES))
        for _ in (UP, DOWN)
    )
    shortcuts = np.empty((2 * room * paths, 4), np.int32)
    cells = hierarchy.tree.height**2
    scratch = (np.full(cells, np.inf), np.empty(cells, np.int64), np.zeros(1, np.uint32))
    count = _basic(hierarchy, arc_weight, up, down, shortcuts if paths else None, scratch)
    if perfect:
        _perfect(hierarchy, sides)
    for side in sides:
        for column in side[1:]:
            column.resize(side.first[-1], refcheck=False)
    return Customized(up, down, shortcuts[:count])


@lean_kernel
def _basic(
    hierarchy: Hierarchy, arc_weight: Floats, up: Side, down: Side, shortcuts: Any, scratch: Any
) -> int:
    """Each link gets the cheapest path between its ends through lower vertices.

    Fills in both sides, and any `shortcuts`, whose number it gives.
    """
    tree, first, upper_depth, arcs = hierarchy
    height = u64(tree.height)
    # The best paths so far from one ancestor to another, by depth, and the two pieces of each.
    # When the postorder comes to a vertex, it collects its own and offers its ancestors more.
    best, halves, made = scratch

    def collect(cell: Any, upper: Any, side: Side, size: Any) -> Any:
        """With turn rules, most links cannot be travelled, and are not kept."""
        is_open = best[cell] < np.inf
        side.upper_depth[size], side.weight[size], best[cell] = upper, best[cell], np.inf
        if shortcuts is not None and is_open:
            one, other = np.int32(halves[cell] >> 32), np.int32(halves[cell] & 0xFFFFFFFF)
            side.piece[size] = one
            if other != _NO_PIECE:
                side.piece[size] = new = made[0]
                shortcuts[new, 0], shortcuts[new, 1] = one, other
                shortcuts[new, 2] = arcs_in(shortcuts, one)
                shortcuts[new, 3] = shortcuts[new, 2] + arcs_in(shortcuts, other)
                made[0] += 1
        return size + u64(is_open)

    ups = downs = u64(0)
    for vertex in range(len(tree.parent)):
        depth = u64(tree.depth[vertex])
        for at in range(u64(arcs.first[vertex + 1]) - u64(arcs.first[vertex])):
            own = u64(arcs.first[vertex + 1]) - u64(1) - at  # So that the first of equal arcs wins.
            upper, weight = u64(arcs.upper[own] >> 1), arc_weight[u64(arcs.arc[own])]
            cell = upper * height + depth if arcs.upper[own] & 1 else depth * height + upper
            if shortcuts is not None and weight <= best[cell]:
                halves[cell] = _pair(~arcs.arc[own], _NO_PIECE)
            best[cell] = min(best[cell], weight)
        for link in range(u64(first[vertex]), u64(first[vertex + 1])):
            upper = u64(upper_depth[link])
            ups = collect(depth * height + upper, upper, up, ups)
            downs = collect(upper * height + depth, upper, down, downs)
        up.first[vertex + 1], down.first[vertex + 1] = ups, downs
        for way_in in range(u64(down.first[vertex]), downs):
            row, so_far = down.upper_depth[way_in] * height, down.weight[way_in]
            piece = down.piece[way_in]
            for way_out in range(u64(up.first[vertex]), ups):
                cell, through = row + up.upper_depth[way_out], so_far + up.weight[way_out]
                known = best[cell]
                if shortcuts is not None:  # By a mask, since a branch could not be predicted.
                    change = halves[cell] ^ _pair(piece, up.piece[way_out])
                    halves[cell] ^= change & -np.int64(through < known)
                best[cell] = through if through < known else known
    return int(made[0])


@kernel
def _perfect(hierarchy: Hierarchy, sides: Any) -> None:
    """Drop each link that a path through higher vertices beats."""
    tree, first, upper_depth, _ = hierarchy
    # True distances between ancestors: [UP, a, b] is from depth a to b, and [DOWN] the reverse.
    true = np.zeros((2, tree.height, tree.height))
    for vertex in range(len(tree.parent) - 1, -1, -1):
        depth = tree.depth[vertex]
        for way, side in enumerate(sides):
            exits = range(u64(side.first[vertex]), u64(side.first[vertex + 1]))
            for link in range(u64(first[vertex]), u64(first[vertex + 1])):
                upper, best = upper_depth[link], np.inf
                for out in exits:
                    onward = true[1 - way, upper, side.upper_depth[out]]
                    best = min(best, side.weight[out] + onward)
                true[way, depth, upper] = true[1 - way, upper, depth] = best
            for out in exits:
                weight = side.weight[out]
                is_beaten = true[way, depth, side.upper_depth[out]] < weight * _SURELY_SHORTER
                side.weight[out] = np.inf if is_beaten else weight
    for side in sides:
        size = start = u64(0)
        for vertex in range(len(tree.parent)):
            end = u64(side.first[vertex + 1])
            for link in range(start, end):
                side.upper_depth[size] = side.upper_depth[link]
                side.weight[size] = side.weight[link]
                side.piece[size] = side.piece[link]
                size += u64(side.weight[link] < np.inf)
            side.first[vertex + 1], start = size, end


@kernel
def totals(shortcuts: Ints, arc_value: Floats) -> Floats:
    """The sum of a value over the arcs of each piece. Index the result by piece."""
    total = np.empty(len(shortcuts) + len(arc_value))
    for arc in range(len(arc_value)):
        total[~arc] = arc_value[arc]
    for row in range(len(shortcuts)):
        total[row] = total[shortcuts[row, 0]] + total[shortcuts[row, 1]]
    return total
