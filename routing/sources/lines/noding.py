"""Makes lines that were drawn to meet share a point."""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from routing.search.components import islands
from routing.support.arrays import Array, Floats, Ints, run_starts


class Noded(NamedTuple):
    """An item for each point of each line, in order, but for `xy`, which has one for each node."""

    line: Ints
    node: Ints
    given: Floats  # The point's position among those given, or between two of them.
    xy: Floats


def node_lines(lines: Array, tolerance: float) -> Noded:
    """Lines meet where they share a point, and where one ends within `tolerance` of another.

    Lines that merely cross do not: one is a bridge. Units are metres.
    """
    xy, line = shapely.get_coordinates(lines, return_index=True)
    is_end = run_starts(line) | np.roll(run_starts(line), -1)
    near = KDTree(xy).query_pairs(max(tolerance, 1e-3), output_type="ndarray")
    same_spot = np.abs(xy[near[:, 0]] - xy[near[:, 1]]).sum(axis=1) < 0.01
    ends_there = is_end[near].any(axis=1) & (line[near[:, 0]] != line[near[:, 1]])
    near = near[same_spot | ends_there | is_end[near].all(axis=1)]
    node = islands(len(xy), near[:, 0], near[:, 1])
    node_xy = xy[np.unique(node, return_index=True)[1]]

    # An end that touches another line between two of its points becomes a point of that line too.
    ends = np.unique(node[is_end])
    segment = np.flatnonzero(line[1:] == line[:-1])
    segments = shapely.linestrings(np.stack([xy[segment], xy[segment + 1]], axis=1))
    points = shapely.points(node_xy[ends])
    end, touched = shapely.STRtree(segments).query(points, "dwithin", tolerance)
    already = np.isin(line[segment[touched]] * len(xy) + ends[end], line * len(xy) + node)
    end, touched = end[~already], touched[~already]
    share = shapely.line_locate_point(segments[touched], points[end], normalized=True)
    between = segment[touched] + np.nan_to_num(share).clip(0.001, 0.999)
    given = np.append(np.arange(len(xy)), between)
    order = np.argsort(given, kind="stable")
    line, node = np.append(line, line[segment[touched]]), np.append(node, ends[end])
    return Noded(line[order], node[order], given[order], node_xy)
