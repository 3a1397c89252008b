"""Which parts of a graph hang together. Arcs are given as their tails and heads."""

from typing import Any

import numpy as np

from routing.support.arrays import Bools, Floats, Ints
from routing.support.groups import Groups


def strong_parts(vertices: int, tail: Ints, head: Ints, arc_size: Floats) -> tuple[Ints, Floats]:
    """Per vertex: its strongly connected part, and the total size of the arcs within that part."""
    from scipy.sparse.csgraph import connected_components

    arcs = _sparse(vertices, tail, head)
    arcs.sum_duplicates()  # SciPy would never return.
    count, part = connected_components(arcs, connection="strong")
    own = part.take(tail)
    return part, np.bincount(own, arc_size * (own == part.take(head)), count).take(part)


def islands(vertices: int, tail: Ints, head: Ints) -> Ints:
    """A number per vertex, shared by those that are joined in either direction."""
    from scipy.sparse.csgraph import connected_components

    return np.asarray(connected_components(_sparse(vertices, tail, head), connection="weak")[1])


def linked_to(core: Bools, tail: Ints, head: Ints) -> tuple[Bools, Bools]:
    """The vertices that can be reached from the core, and those that can reach it."""
    from scipy.sparse.csgraph import breadth_first_order

    fringe = np.flatnonzero(~(core.take(tail) & core.take(head)))
    hub = len(core)  # It stands for the whole core.
    ends = [np.where(core[end[fringe]], hub, end[fringe]) for end in (tail, head)]
    reached, reaching = np.append(core, True), np.append(core, True)
    for linked, (before, after) in ((reached, ends), (reaching, ends[::-1])):
        linked[breadth_first_order(_sparse(hub + 1, before, after), hub, True, False)] = True
    return reached[:-1], reaching[:-1]


def _sparse(vertices: int, tail: Ints, head: Ints) -> Any:
    from scipy.sparse import csr_array

    rows = Groups(tail, vertices)
    columns = head.astype(np.int32, copy=False).take(rows.members)
    return csr_array((np.ones(len(tail)), columns, rows.first), shape=(vertices, vertices))
