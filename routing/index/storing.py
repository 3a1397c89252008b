"""A finished index as named arrays, and back. Kernels trust it, so all of it is checked."""

from collections.abc import Callable
from typing import Any

import numpy as np

from routing.index.customization import LINK_TYPES, Customized, Side, arcs_in
from routing.index.cuts import MAX_HEIGHT
from routing.index.hierarchy import EliminationTree
from routing.index.metric import Metric
from routing.support.arrays import Array, Ints
from routing.support.compiled import kernel, u64
from routing.support.parallel import in_blocks


def as_arrays(metric: Metric) -> dict[str, Array]:
    (rank, parent, depth, _), (up, down, shortcuts) = metric.tree, metric.customized
    arrays = {"rank": rank, "parent": parent, "depth": depth, "shortcuts": shortcuts.ravel()}
    for way, side in (("up", up), ("down", down)):
        arrays |= {f"{way}.{name}": column for name, column in side._asdict().items()}
    return arrays


def from_arrays(array: Callable[[str, int | None, Any], Array], vertices: int, arcs: int) -> Metric:
    """`array` gives one of a name, length and type. Raises ValueError."""
    rank, parent = (array(name, vertices, np.uint32) for name in ("rank", "parent"))
    depth = array("depth", vertices, np.uint16)
    tree = EliminationTree(rank, parent, depth, int(depth.max()) + 1)
    shortcuts = array("shortcuts", None, np.int32).reshape(-1, 4)

    def side(way: str) -> Side:
        first = array(f"{way}.first", vertices + 1, np.uint32)
        kinds = zip(Side._fields[1:], LINK_TYPES, strict=True)
        return Side(first, *(array(f"{way}.{name}", first[-1], kind) for name, kind in kinds))

    up, down = side("up"), side("down")
    tests = [
        lambda: _are_sound(shortcuts, arcs),
        lambda: tree.height <= MAX_HEIGHT and rank.max() < vertices and _is_in_postorder(tree),
        *(lambda s=s: _leads_upward(s, depth, arcs, len(shortcuts)) for s in (up, down)),
    ]
    if not all(in_blocks(lambda one: tests[one.start](), len(tests), 1, "Checking", None)):
        raise ValueError("the index is not sound")
    return Metric(tree, Customized(up, down, shortcuts))


@kernel
def _is_in_postorder(tree: EliminationTree) -> bool:
    count = len(tree.parent)
    path, deepest = np.full(tree.height + 1, count), 0  # From above the root to the last vertex.
    for vertex in range(count - 1, -1, -1):
        depth = tree.depth[vertex]
        if depth > deepest or path[depth] != tree.parent[vertex]:
            return False
        path[depth + 1], deepest = vertex, depth + 1
    return True


@kernel
def _leads_upward(side: Side, depth: Ints, arcs: int, shortcuts: int) -> bool:
    is_sound = side.first[0] == 0
    for vertex in range(len(depth)):
        is_sound &= side.first[vertex] <= side.first[vertex + 1]
    if not is_sound:
        return False
    # Depths rise within each vertex's links, so they may fail to only where a vertex begins.
    falls = 0
    for link in range(1, len(side.weight)):
        falls += side.upper_depth[link] <= side.upper_depth[link - 1]
    for vertex in range(len(depth)):
        start, end = u64(side.first[vertex]), u64(side.first[vertex + 1])
        if start < end:
            is_sound &= side.upper_depth[end - u64(1)] < depth[vertex]
            falls -= start > 0 and side.upper_depth[start] <= side.upper_depth[start - u64(1)]
    for link in range(len(side.weight)):
        is_sound &= (
            (side.weight[link] >= 0) & (-arcs <= side.piece[link]) & (side.piece[link] < shortcuts)
        )
    return bool(is_sound and falls == 0)


@kernel
def _are_sound(shortcuts: Ints, arcs: int) -> bool:
    """Each is made of arcs and earlier shortcuts, and counts them rightly."""
    for row in range(len(shortcuts)):
        one, other = shortcuts[row, 0], shortcuts[row, 1]
        if min(one, other) < -arcs or max(one, other) >= row:
            return False
        first = np.int64(arcs_in(shortcuts, one))
        if shortcuts[row, 2] != first or shortcuts[row, 3] != first + arcs_in(shortcuts, other):
            return False
    return True
