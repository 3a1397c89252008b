"""A packed tree of boxes over the streets' segments, to find the street that a point belongs to."""

from typing import NamedTuple

import numpy as np

from routing.arrays import Floats, Ints
from routing.compiled import kernel
from routing.sphere import METRES_PER_DEGREE, curve_order
from routing.streets.tables import Shapes

FANOUT = 8

# For each reason to shun a street, another wins if it is at most so much further away. The margin
# grows with the distance: the closer a point lies to a street, the more surely it means that one.
LEAST_MARGIN, MARGIN_PER_METRE, MOST_MARGIN = 75.0, 10.0, 200.0


class SegmentTree(NamedTuple):
    """Rows hold FANOUT things side by side. The root is the last row of `boxes`."""

    segments: Floats  # [row, (lon, lat, east, north), item]: a start and a step, in degrees.
    point: Ints  # [row, item]: the segment's first point among the shapes.
    street: Ints
    boxes: Floats  # [row, (west, south, east, north), item]
    below: Ints  # Per row of boxes: its first child. Rows of segments come after those of boxes.
    centre_lon: float


def build_tree(shapes: Shapes) -> SegmentTree:
    street = np.repeat(np.arange(len(shapes.first) - 1), np.diff(shapes.first) - 1)
    point = np.arange(len(street)) + street
    lat, lon = shapes.lat, shapes.lon
    order = _in_rows(curve_order(lat[point] + lat[point + 1], lon[point] + lon[point + 1]))
    street, point = street[order], point[order]
    x1, y1, x2, y2 = lon[point], lat[point], lon[point + 1], lat[point + 1]

    low = np.stack([np.minimum(x1, x2), np.minimum(y1, y2)], axis=1)
    high = np.stack([np.maximum(x1, x2), np.maximum(y1, y2)], axis=1)
    levels: list[Floats] = []
    while not levels or len(low) > 1:
        # Boxes that fill up the last row are inside out, and so infinitely far from any point.
        spare = ((0, -len(low) % FANOUT), (0, 0))
        low = np.pad(_across_row(np.minimum, low), spare, constant_values=np.inf)
        high = np.pad(_across_row(np.maximum, high), spare, constant_values=-np.inf)
        low, high = (side.reshape(-1, FANOUT, 2).transpose(0, 2, 1) for side in (low, high))
        levels.append(np.concatenate([low, high], axis=1))
    starts = np.cumsum([0, *map(len, levels)])
    below = [
        FANOUT * np.arange(len(level)) + starts[depth - 1] for depth, level in enumerate(levels)
    ]
    return SegmentTree(
        segments=np.stack([x1, y1, x2 - x1, y2 - y1], axis=1),
        point=point,
        street=street,
        boxes=np.ascontiguousarray(np.concatenate(levels)),
        below=np.concatenate(below),
        centre_lon=float(lon.min() + lon.max()) / 2,
    )


def _in_rows(items: Ints) -> Ints:
    return np.pad(items, (0, -len(items) % FANOUT), mode="edge").reshape(-1, FANOUT)


def _across_row(extreme: np.ufunc, sides: Floats) -> Floats:
    return extreme.reduce(np.ascontiguousarray(np.moveaxis(sides, 2, 0)))  # type: ignore[no-any-return]


@kernel
def nearest_segments(
    tree: SegmentTree,
    shunned: Ints,
    lat: Floats,
    lon: Floats,
    order: Ints,
    found: tuple[Ints, Ints, Floats],
) -> None:
    """Fill in each point's best street, the first point of its segment, and the share along that.

    `shunned` counts, per street, the reasons to prefer another. Points are taken in `order`.
    """
    streets, points, shares = found
    waiting, waiting_gap = np.empty(16 * FANOUT, np.int64), np.empty(16 * FANOUT)
    gaps, along = np.empty(FANOUT), np.empty(FANOUT)
    boxes = tree.boxes
    segments = tree.segments
    box_rows = len(tree.boxes)
    for query in order:
        x = lon[query] - 360 * np.rint((lon[query] - tree.centre_lon) / 360)
        y = lat[query]
        narrowing = np.cos(np.radians(lat[query]))
        best = np.inf  # Gaps are squared, in degrees of latitude.
        waiting[0] = box_rows - 1
        waiting_gap[0] = 0.0
        count = int(abs(x) + abs(y) < 1000)
        while count:
            count -= 1
            row = waiting[count]
            if waiting_gap[count] >= best:
                continue
            if row < box_rows:
                for item in range(FANOUT):
                    east = max(boxes[row, 0, item] - x, x - boxes[row, 2, item], 0.0) * narrowing
                    north = max(boxes[row, 1, item] - y, y - boxes[row, 3, item], 0.0)
                    gaps[item] = east * east + north * north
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
                east, north = (x - segments[row, 0, item]) * narrowing, y - segments[row, 1, item]
                step_east = segments[row, 2, item] * narrowing
                step_north = segments[row, 3, item]
                step = step_east * step_east + step_north * step_north + 1e-300
                along[item] = min(max((east * step_east + north * step_north) / step, 0.0), 1.0)
                east, north = east - along[item] * step_east, north - along[item] * step_north
                gaps[item] = east * east + north * north
            for item in range(FANOUT):
                gap = gaps[item]
                if gap >= best:
                    continue
                street = tree.street[row, item]
                if shunned[street]:
                    metres = np.sqrt(gap) * METRES_PER_DEGREE
                    margin = min(LEAST_MARGIN + MARGIN_PER_METRE * metres, MOST_MARGIN)
                    gap = ((metres + shunned[street] * margin) / METRES_PER_DEGREE) ** 2
                if gap < best:
                    best, streets[query] = gap, street
                    points[query], shares[query] = tree.point[row, item], along[item]
