"""A packed tree of boxes over the streets' segments, to find the street that a point belongs to."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from routing.streets.shapes import Shapes
from routing.support.arrays import Floats, Ints, offsets
from routing.support.compiled import inlined, kernel, lean_kernel, u64
from routing.support.sphere import METRES_PER_DEGREE, curve_order

FANOUT = 8
CLOSED = 255  # As a count of reasons to shun a street, it rules the street out.

# For each reason to shun a street, another wins if it is at most so much further away. The margin
# grows with the distance: the closer a point lies to a street, the more surely it means that one.
LEAST_MARGIN, MARGIN_PER_METRE, MOST_MARGIN = 75.0, 10.0, 200.0


class SegmentTree(NamedTuple):
    """Rows hold FANOUT things side by side. The root is the last row of `boxes`."""

    names: Ints  # [row, (street, first point among the shapes), item]: the segments.
    boxes: Floats  # [row, (west, south, east, north), item]
    below: Ints  # Per row of boxes: its first child. Rows of segments come after those of boxes.
    centre_lon: float


def build_tree(shapes: Shapes) -> SegmentTree:
    lat, lon = shapes.lat, shapes.lon
    middle = (shapes.first[:-1] + shapes.first[1:]) // 2
    order = curve_order(lat[middle - 1] + lat[middle], lon[middle - 1] + lon[middle])
    segments = len(lat) - len(order)
    starts = _levels(segments)
    # Boxes start inside out. Those that stay so are infinitely far from any point.
    boxes = np.full((starts[-1], 4, FANOUT), np.inf)
    boxes[:, 2:] = -np.inf
    tree = tree_of(shapes, np.empty((-(-segments // FANOUT), 2, FANOUT), np.int32), boxes)
    _fill_segments(tree, shapes, order)
    for start, end in pairwise(starts[:-1]):
        row, item = np.divmod(np.arange(end - start), FANOUT)
        boxes[end + row, :2, item] = boxes[start:end, :2].min(axis=2)
        boxes[end + row, 2:, item] = boxes[start:end, 2:].max(axis=2)
    return tree


def _levels(segments: int) -> Ints:
    """The first row of each level of boxes, from the lowest up, and the end of the last."""
    rows = [-(-segments // FANOUT)]
    while len(rows) < 2 or rows[-1] > 1:
        rows.append(-(-rows[-1] // FANOUT))
    return offsets(np.array(rows[1:]))


def tree_of(shapes: Shapes, names: Ints, boxes: Floats) -> SegmentTree:
    """Raises ValueError if they do not fit together."""
    starts = _levels(FANOUT * len(names))
    sizes = np.diff(starts)
    below = np.concatenate(
        [starts[level - 1] + FANOUT * np.arange(n) for level, n in enumerate(sizes)]
    )
    if len(boxes) != starts[-1]:
        raise ValueError("the boxes do not fit the segments")
    for last, children in zip(starts[1:] - 1, [len(names), *sizes], strict=False):
        if used := children % FANOUT:
            boxes[last, :2, used:], boxes[last, 2:, used:] = np.inf, -np.inf
    return SegmentTree(names, boxes, below, float(shapes.lon.min() + shapes.lon.max()) / 2)


@lean_kernel
def _fill_segments(tree: SegmentTree, shapes: Shapes, order: Ints) -> None:
    """Fill in the segments and the lowest boxes. The last segment repeats to the end of its row."""
    done = 0
    for street in order:
        for point in range(shapes.first[street], shapes.first[street + 1] - 1):
            row, item = done // FANOUT, done % FANOUT
            tree.names[row, 0, item:], tree.names[row, 1, item:], done = street, point, done + 1
            box = tree.boxes[row // FANOUT, :, row % FANOUT]
            for axis, degrees in enumerate((shapes.lon, shapes.lat)):
                box[axis] = min(box[axis], degrees[point], degrees[point + 1])
                box[2 + axis] = max(box[2 + axis], degrees[point], degrees[point + 1])


@kernel
def new_scratch() -> tuple[Ints, Floats, Floats, Floats]:
    stack = 16 * FANOUT
    return np.empty(stack, np.int64), np.empty(stack), np.empty(FANOUT), np.empty(FANOUT)


@inlined
def nearest_segment(
    tree: SegmentTree, shapes: Shapes, shunned: Ints, lat: float, lon: float, scratch: Any
) -> tuple[Any, Any, float]:
    """A point's best street, the first point of its segment, and the share along that.

    `shunned` counts, per street, the reasons to prefer another.
    """
    waiting, waiting_gap, gaps, along = scratch
    boxes, box_rows = tree.boxes, len(tree.boxes)
    x, y = lon - 360 * np.rint((lon - tree.centre_lon) / 360), lat
    narrowing = np.cos(np.radians(lat))
    best = np.inf  # Gaps are squared, in degrees of latitude.
    found: tuple[Any, Any, float] = (0, 0, 0.0)
    waiting[0], waiting_gap[0] = box_rows - 1, 0.0
    count = int(abs(x) + abs(y) < 1000)
    while count:
        count -= 1
        row = waiting[count]
        if waiting_gap[count] >= best:
            continue
        if row < box_rows:
            for item in range(FANOUT):
                gaps[item] = _gap_to_box(boxes, row, item, x, y, narrowing)
            nearest = 0
            for item in range(1, FANOUT):
                nearest = item if gaps[item] < gaps[nearest] else nearest
            # The nearest box goes on top. Writing first and counting after avoids a branch.
            for turn in range(1, FANOUT + 1):
                item = (nearest + turn) & (FANOUT - 1)
                waiting[count] = tree.below[row] + item
                waiting_gap[count] = gaps[item]
                count += gaps[item] < best
            continue
        row -= box_rows
        for item in range(FANOUT):
            point = u64(tree.names[row, 1, item])
            gaps[item], along[item] = gap_to_segment(shapes.lon, shapes.lat, point, x, y, narrowing)
        for item in range(FANOUT):
            gap = gaps[item]
            if gap >= best:
                continue
            street = tree.names[row, 0, item]
            if shunned[street] == CLOSED:
                continue
            if shunned[street]:
                metres = np.sqrt(gap) * METRES_PER_DEGREE
                margin = min(LEAST_MARGIN + MARGIN_PER_METRE * metres, MOST_MARGIN)
                gap = ((metres + shunned[street] * margin) / METRES_PER_DEGREE) ** 2
            if gap < best:
                best = gap
                found = (np.int64(street), np.int64(tree.names[row, 1, item]), along[item])
    return found


@inlined
def segments_near(
    tree: SegmentTree, shapes: Shapes, lat: float, lon: float, metres: float, scratch: Any, out: Any
) -> int:
    """Fill rows of `out` with a street, metres along it and metres from it. Gives how many."""
    waiting, box_rows = scratch[0], len(tree.boxes)
    x, y = lon - 360 * np.rint((lon - tree.centre_lon) / 360), lat
    narrowing, reach = np.cos(np.radians(lat)), (metres / METRES_PER_DEGREE) ** 2
    waiting[0], count, found = box_rows - 1, 1, 0
    while count:
        count -= 1
        row = waiting[count]
        for item in range(FANOUT):
            if row < box_rows:
                waiting[count] = tree.below[row] + item
                count += _gap_to_box(tree.boxes, row, item, x, y, narrowing) < reach
                continue
            street = tree.names[row - box_rows, 0, item]
            point = u64(tree.names[row - box_rows, 1, item])
            gap, share = gap_to_segment(shapes.lon, shapes.lat, point, x, y, narrowing)
            if gap < reach and found < len(out):
                start, end = shapes.along[point], shapes.along[point + u64(1)]
                along = start + share * (end - start) - shapes.along[shapes.first[street]]
                out[found, 0], out[found, 1] = street, along
                out[found, 2], found = np.sqrt(gap) * METRES_PER_DEGREE, found + 1
    return found


@inlined
def _gap_to_box(boxes: Floats, row: Any, item: int, x: float, y: float, narrowing: float) -> Any:
    east = max(boxes[row, 0, item] - x, x - boxes[row, 2, item], 0.0) * narrowing
    north = max(boxes[row, 1, item] - y, y - boxes[row, 3, item], 0.0)
    return east * east + north * north


@inlined
def gap_to_segment(
    lon: Floats, lat: Floats, point: Any, x: float, y: float, narrowing: float
) -> tuple[float, float]:
    """Squared, in degrees of latitude; and the share of the segment before the nearest spot."""
    east, north = (x - lon[point]) * narrowing, y - lat[point]
    step_east = (lon[point + u64(1)] - lon[point]) * narrowing
    step_north = lat[point + u64(1)] - lat[point]
    step = step_east * step_east + step_north * step_north + 1e-300
    share = min(max((east * step_east + north * step_north) / step, 0.0), 1.0)
    east, north = east - share * step_east, north - share * step_north
    return east * east + north * north, share
