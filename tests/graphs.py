"""Random graphs, and the oracles that judge searches on them."""

import math

import numpy as np
from hypothesis import strategies as st
from scipy.sparse import csgraph

import routing

WEIGHTS = {
    "whole": lambda random, size: random.integers(0, 20, size).astype(float),
    "real": lambda random, size: random.random(size) * 100,
    "wild": lambda random, size: 10 ** random.uniform(-6, 12, size),
    "closed": lambda random, size: random.choice([0, 1, 2.5, np.inf], size),
}


def random_graph(seed, kind="real", most=60):
    """Parallel arcs, loops and separate parts all occur."""
    random = np.random.default_rng(seed)
    vertices = int(random.integers(1, most))
    tail, head = random.integers(vertices, size=(2, random.integers(0, 4 * vertices)))
    lat, lon = 50 + random.random(vertices) / 100, 7 + random.random(vertices) / 100
    return routing.Graph.from_arcs(tail, head, WEIGHTS[kind](random, len(tail)), lat=lat, lon=lon)


graphs = st.builds(random_graph, st.integers(0, 10**6), st.sampled_from(list(WEIGHTS)))


def true_costs(graph):
    """All pairs by SciPy, from the arcs as given and not from our own sparse rows."""
    dense = np.full((graph.vertices,) * 2, np.inf)
    np.minimum.at(dense, (graph.tail, graph.head), graph.weight)
    return csgraph.dijkstra(csgraph.csgraph_from_dense(dense, null_value=np.inf))


def some_pairs(graph, count=6):
    return np.random.default_rng(graph.vertices).integers(graph.vertices, size=(count, 2)).tolist()


def assert_is_a_path(graph, found, source, target):
    if found.cost == np.inf:
        assert found.path == []
        return
    assert (found.path[0], found.path[-1]) == (source, target)
    assert graph.tail[found.arcs].tolist() == found.path[:-1]
    assert graph.head[found.arcs].tolist() == found.path[1:]
    assert np.isclose(graph.weight[found.arcs].sum(), found.cost, rtol=1e-12, atol=0)


# Twenty made-up towns. Roads are a fifth longer than the straight line, which is the estimate.
PLACES = {
    "Ashford": (0, 50), "Bramley": (12, 75), "Colwick": (8, 22), "Denholm": (30, 55),
    "Elmstead": (34, 85), "Fernley": (26, 5), "Great Holt": (45, 30), "Harrow": (56, 65),
    "Ivybridge": (52, 4), "Jesmond": (62, 92), "Kirkby": (70, 42), "Linton": (78, 15),
    "Marlow": (84, 72), "Newby": (90, 98), "Oakham": (98, 48), "Penrith": (104, 8),
    "Quorn": (112, 80), "Redhill": (122, 28), "Selby": (134, 95), "Thornbury": (132, 56),
}  # fmt: skip
_ROADS = "AB AC AD BE DE CF DG FI GI DH EJ HJ GK HK IL KL HM JN MN KO LP MQ OQ OR PR QS QT RT"
_NAMED = {name[0]: name for name in PLACES}
TOWNS = [
    (_NAMED[a], _NAMED[b], round(1.2 * math.dist(PLACES[_NAMED[a]], PLACES[_NAMED[b]])))
    for a, b in _ROADS.split()
]
ESTIMATES = {name: int(math.dist(place, PLACES["Thornbury"])) for name, place in PLACES.items()}
