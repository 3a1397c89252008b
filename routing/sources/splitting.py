"""Cuts chains of points into streets at the points that they share."""

from typing import NamedTuple

import numpy as np

from routing.streets.layout import Junctions
from routing.streets.shapes import Shapes
from routing.support.arrays import Array, Bools, Floats, Ints, offsets, ranges, run_starts
from routing.support.sphere import curve_order, unwrap


class Nodes(NamedTuple):
    osmid: Array
    lat: Floats
    lon: Floats


class Split(NamedTuple):
    """Per street: the chain that it is part of, and the nodes and junctions at its two ends."""

    chain: Ints
    end_nodes: Ints
    end_junctions: Ints
    shapes: Shapes
    junctions: Junctions
    point_nodes: Ints  # Per point of the shapes.


def split(chain: Ints, node: Ints, nodes: Nodes, stops: Bools, blocks: Bools) -> Split:
    """`chain` and `node` have an item per point; node -1 is missing, and leaves a gap.

    Streets also end at nodes marked in `stops`. At those in `blocks` they do not meet.
    """
    node = np.where(node < 0, -1, _across_antimeridian(nodes)[node])
    distinct = run_starts(node) | run_starts(chain)
    chain, node = chain[distinct], node[distinct]
    joined = (chain[1:] == chain[:-1]) & (node[1:] >= 0) & (node[:-1] >= 0)
    goes_on, came_in = np.append(joined, False), np.append(False, joined)

    visits = np.bincount(node[goes_on | came_in], minlength=len(nodes.lat))
    cut = ((visits > 1) | stops | blocks)[node] | (goes_on != came_in)
    first, last = np.flatnonzero(cut & goes_on), np.flatnonzero(cut & came_in)
    sizes = last - first + 1
    points = node[ranges(first, sizes)[1]]
    shapes = Shapes.measure(offsets(sizes), nodes.lat[points], unwrap(nodes.lon[points]))

    end_nodes = np.column_stack([node[first], node[last]])
    own_side = len(nodes.lat) + np.arange(end_nodes.size).reshape(-1, 2)
    end_junctions, junctions = number_junctions(
        np.where(blocks[end_nodes], own_side, end_nodes), nodes.osmid[end_nodes], shapes
    )
    return Split(chain[first], end_nodes, end_junctions, shapes, junctions, points)


def number_junctions(keys: Ints, osmid: Array, shapes: Shapes) -> tuple[Ints, Junctions]:
    """Street ends with one key are one junction. Near ones get near numbers, to suit the cache."""
    an_end = np.full(keys.max() + 1, -1)
    an_end[keys.ravel()] = np.arange(keys.size)
    ends = an_end[an_end >= 0]
    end_points = np.column_stack([shapes.first[:-1], shapes.first[1:] - 1]).ravel()
    ends = ends[curve_order(shapes.lat[end_points[ends]], shapes.lon[end_points[ends]])]
    number = np.empty(len(an_end), np.int32)
    number[keys.ravel()[ends]] = np.arange(len(ends))
    points = end_points[ends]
    return number[keys], Junctions(osmid.ravel()[ends], shapes.lat[points], shapes.lon[points])


def _across_antimeridian(nodes: Nodes) -> Ints:
    """Each node, or its twin: a road that crosses ends at both 180 and -180."""
    twin = np.arange(len(nodes.lat))
    first_at: dict[float, int] = {}
    for node in np.flatnonzero(np.abs(nodes.lon) > 180 - 1e-6).tolist():
        twin[node] = first_at.setdefault(round(float(nodes.lat[node]), 6), node)
    return twin
