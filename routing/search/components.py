"""Which parts of a graph hang together."""

import numpy as np

from routing.search.engine import costs_from
from routing.search.graph import Graph
from routing.support.arrays import Bools, Floats, Ints


def free_graph(vertices: int, tail: Ints, head: Ints) -> Graph:
    """A graph for asking what can be reached, at whatever cost."""
    return Graph(vertices, tail, head, np.ones(len(tail)))


def strong_parts(graph: Graph, arc_size: Floats) -> tuple[Ints, Floats]:
    """Per vertex: its strongly connected part, and the total size of the arcs within that part."""
    count, part = _components(graph, "strong")
    inside = part[graph.tail] == part[graph.head]
    return part, np.bincount(part[graph.tail[inside]], arc_size[inside], count)[part]


def islands(graph: Graph) -> Ints:
    """A number per vertex, shared by those that are joined in either direction."""
    return _components(graph, "weak")[1]


def linked_to(graph: Graph, core: Bools) -> tuple[Bools, Bools]:
    """The vertices that can be reached from the core, and those that can reach it."""
    reached, reaching = core.copy(), core.copy()
    fringe = ~(core[graph.tail] & core[graph.head])
    tail, head = graph.tail[fringe], graph.head[fringe]
    for linked, before, after in ((reached, tail, head), (reaching, head, tail)):
        outwards = free_graph(graph.vertices, before, after)
        linked |= costs_from(outwards, before[core[before]]) < np.inf
    return reached, reaching


def _components(graph: Graph, connection: str) -> tuple[int, Ints]:
    from scipy.sparse.csgraph import connected_components

    count, part = connected_components(graph.csr, connection=connection)
    return count, part
