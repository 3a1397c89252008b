"""Where to draw the vertices of a graph."""

from typing import Any

import numpy as np

from routing.search.graph import Graph
from routing.support.arrays import Floats, as_floats
from routing.support.errors import BadInput
from routing.support.labels import in_order

_ROOM = 0.95  # Of the distance at which vertices would stand if they were spread evenly.


def given_positions(graph: Graph, positions: Any) -> Floats:
    labels = graph.labels or range(graph.vertices)
    ordered = in_order(positions, labels, "positions", "vertex")
    xy = as_floats(ordered.tolist() if ordered is not positions else positions, "positions")
    if xy.shape != (graph.vertices, 2) or not np.isfinite(xy).all():
        raise BadInput(f"positions must give (x, y) for each of {graph.vertices:,} vertices")
    return xy


def laid_out(graph: Graph, leftmost: int) -> Floats:
    """Arcs are about as long as their costs, so roads between towns come out like a map."""
    import networkx as nx
    from scipy.sparse import csgraph

    count = graph.vertices
    if count < 3:
        return np.column_stack([np.arange(count) != leftmost, np.zeros(count)])
    lengths = graph.csr.copy()
    typical = np.median(lengths.data[lengths.data > 0]) if lengths.data.any() else 1.0
    lengths.data = (lengths.data / typical).clip(0.6, 2.5)  # Each needs room for its label.
    apart = csgraph.shortest_path(lengths, directed=False)
    apart[np.isinf(apart)] = apart[np.isfinite(apart)].max() + 1
    centred = apart**2 - (apart**2).mean(axis=0) - (apart**2).mean(axis=1)[:, None]
    scales, axes = np.linalg.eigh(-(centred + (apart**2).mean()) / 2)
    start = axes[:, [-1, -2]] * np.sqrt(scales[[-1, -2]].clip(0))  # Classical scaling.
    start += np.random.default_rng(0).normal(0, 0.05, start.shape)
    distances = {tail: dict(enumerate(row)) for tail, row in enumerate(apart.tolist())}
    found = nx.kamada_kawai_layout(nx.empty_graph(count), distances, dict(enumerate(start)))
    xy = _spread(np.array([found[vertex] for vertex in range(count)]))
    return np.asarray(xy * (-1 if xy[leftmost, 0] > xy[:, 0].mean() else 1))


def _spread(xy: Floats) -> Floats:
    """Labels need the room that the layout leaves empty in its corners."""
    low, high = xy.min(axis=0), xy.max(axis=0)
    least = _ROOM * np.sqrt(np.ptp(xy, axis=0).prod() / len(xy))
    for _ in range(50):
        away = xy[:, None] - xy
        gap = np.linalg.norm(away, axis=2, keepdims=True).clip(1e-9)
        xy = xy + (away / gap * (least - gap).clip(0)).sum(axis=1) / 4
        xy = xy.clip(low, high)
    return xy
