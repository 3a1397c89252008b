import pickle

import numpy as np
import pytest
from hypothesis import given
from scipy.sparse import csgraph

import routing
from routing import Graph
from tests.graphs import graphs, true_costs


def test_the_cheapest_of_parallel_arcs_counts():
    graph = Graph.from_arcs([0, 0, 0, 0, 2], [1, 1, 1, 2, 1], [150, 100, 120, 90, 90])
    assert graph.csr[0, 1] == csgraph.dijkstra(graph.csr, indices=0)[1] == 100
    assert routing.find_path(graph, 0, 1).arcs == [1]


def test_zero_is_a_free_arc_and_infinity_a_closed_one():
    assert routing.find_path(Graph.from_arcs([0, 1], [1, 2], [0, 5]), 0, 2).cost == 5
    assert routing.find_path(Graph.from_arcs([0, 1], [1, 2], [-0.0, 5]), 0, 2).cost == 5
    closed = Graph.from_arcs([0, 1], [1, 2], [np.inf, 5])
    assert routing.find_path(closed, 0, 2).cost == np.inf
    assert csgraph.connected_components(closed.csr, connection="weak")[0] == 2


@given(graphs)
def test_scipy_can_be_handed_the_csr(graph):
    csr, costs = graph.csr, true_costs(graph)
    assert np.allclose(csgraph.dijkstra(csr), costs)
    _, part = csgraph.connected_components(csr, connection="strong")
    assert np.array_equal(part[:, None] == part, costs + costs.T < np.inf)
    assert csr.sum() == pytest.approx(csr.data.sum())


def test_neither_inputs_nor_the_csr_can_change_a_graph():
    weight = np.array([1.0, 2.0])
    graph = Graph.from_arcs([0, 1], [1, 2], weight)
    weight[:] = 50
    with pytest.raises(ValueError, match="read-only"):
        graph.csr.data[0] = 9
    assert routing.find_path(graph, 0, 2).cost == 3


@pytest.mark.parametrize(
    ("arcs", "options", "message"),
    [
        (([0], [1], [-1]), {}, "negative"),
        (([0], [1], [np.nan]), {}, "NaN"),
        (([0], [1], ["far"]), {}, "numbers"),
        (([0], [1], [1, 2]), {}, "1 values"),
        (([0, 1], [1], [1, 2]), {}, "head has 1"),
        (([-1], [1], [1]), {}, "tail holds -1"),
        (([0.5], [1], [1]), {}, "whole"),
        (([0], [2**40], [1]), {}, "head holds"),
        (([0], [2], [1]), {"lat": [0, 0], "lon": [0, 0]}, "head holds 2"),
        (([0], [1], [1]), {"lat": [0, 91], "lon": [0, 0]}, "lat must be"),
        (([0], [1], [1]), {"lat": [0, 0]}, "both lat and lon"),
    ],
)
def test_bad_arcs_are_refused(arcs, options, message):
    with pytest.raises(routing.BadInput, match=message):
        Graph.from_arcs(*arcs, **options)


@pytest.mark.parametrize("vertex", [-1, 2, 0.5, "A", None])
def test_bad_vertices_are_refused(vertex):
    with pytest.raises(routing.BadInput, match="target"):
        routing.find_path(Graph.from_arcs([0], [1], [1]), 0, vertex)


def test_labelled_graphs_survive_pickling():
    graph = Graph.from_edges([((0, 0), "B", 1), ("B", 7, 2)])
    routing.find_path(graph, (0, 0), 7)
    assert routing.find_path(pickle.loads(pickle.dumps(graph)), (0, 0), 7).path == [(0, 0), "B", 7]
