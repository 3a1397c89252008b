import pickle

import numpy as np
import pytest
from hypothesis import given
from scipy.sparse import csgraph

import routing
from routing import Graph, Index
from routing.index import hierarchy
from tests.graphs import assert_is_a_path, graphs, some_pairs, true_costs


def assert_same(ours, expected, graph):
    finite = graph.weight[np.isfinite(graph.weight)]
    whole = (finite == np.round(finite)).all()
    np.testing.assert_allclose(ours, expected, rtol=0 if whole else 1e-11)


@given(graphs)
def test_every_query_agrees_with_scipy(graph):
    index, costs, every = Index(graph), true_costs(graph), np.arange(graph.vertices)
    sources, targets = (pairs.ravel() for pairs in np.meshgrid(every, every, indexing="ij"))
    assert_same(index.distance(sources, targets), costs.ravel(), graph)
    assert_same(index.one_to_all(every), costs, graph)
    assert_same(index.matrix(every[::-1], [0, 0]), costs[::-1, [0, 0]], graph)
    for source, target in some_pairs(graph):
        found = index.path(source, target)
        assert_same(found.cost, costs[source, target], graph)
        assert_same(index.distance(source, target), costs[source, target], graph)
        assert_is_a_path(graph, found, source, target)
        assert len(set(found.path)) == len(found.path)


@given(graphs)
def test_new_weights_may_open_and_close_arcs(graph):
    index, weights = Index(graph), np.random.default_rng(0).permutation(graph.weight.copy())
    changed, sources, targets = index.reweighted(weights), *np.transpose(some_pairs(graph))
    expected = true_costs(graph.reweighted(weights))
    assert_same(changed.distance(sources, targets), expected[sources, targets], graph)
    assert_same(changed.matrix(sources), expected[sources], graph)
    assert_same(index.matrix(sources), true_costs(graph)[sources], graph)


def test_a_city_in_blocks_on_threads(la_serena):
    graph, random = la_serena.graph("time"), np.random.default_rng(0)
    index, sources = Index(graph), random.integers(graph.vertices, size=70)
    expected = csgraph.dijkstra(graph.csr, indices=sources)
    rows, targets = random.integers(70, size=10_000), random.integers(graph.vertices, size=10_000)
    for threads in (1, 3):
        assert_same(index.one_to_all(sources, threads=threads), expected, graph)
        assert_same(
            index.distance(sources[rows], targets, threads=threads), expected[rows, targets], graph
        )
    assert_same(index.reweighted(graph.csr.data * 2).matrix(sources), 2 * expected, graph)


def test_scalars_labels_and_nothing():
    index = pickle.loads(pickle.dumps(Index(Graph.from_edges([("A", "B", 2**45), ("B", "C", 1)]))))
    assert (index.distance("A", "C"), index.distance("C", "A")) == (2**45 + 1, np.inf)
    assert index.distance("B", ["B", "C"]).tolist() == [0, 1]
    assert index.one_to_all("B").tolist() == [np.inf, 0, 1]
    assert index.path("A", "C").path == ["A", "B", "C"]
    assert (index.distance([], []).shape, index.matrix([], ["A"]).shape) == ((0,), (0, 1))
    assert Index(Graph.from_arcs([], [], [])).matrix([]).shape == (0, 0)


def test_bad_requests_are_refused(monkeypatch):
    graph = Graph.from_arcs([0, 1], [1, 2], [1, 1])
    index, many = Index(graph), np.zeros(10**6, int)
    for message, request in {
        "targets holds 3": lambda: index.distance([0], [3]),
        "sources holds -1": lambda: index.matrix([-1], [0]),
        "source must be": lambda: index.path(3, 0),
        "do not pair up": lambda: index.distance([0, 1], [0, 1, 2]),
        "negative": lambda: index.reweighted([1, -1]),
        "2 values": lambda: index.reweighted([1]),
        "needs 8,000.0 GB": lambda: index.matrix(many, many),
        "threads": lambda: index.matrix([0], threads=0),
    }.items():
        with pytest.raises(routing.BadInput, match=message):
            request()
    monkeypatch.setattr(hierarchy, "MAX_HEIGHT", 1)
    with pytest.raises(routing.BadInput, match="too densely connected"):
        Index(graph)
