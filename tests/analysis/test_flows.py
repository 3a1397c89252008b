from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import routing
from tests.drawn import restriction
from tests.points import awkward_points

GRID = "A.B.C\n\nD.E.F\n\nG.H.I"
WAYS = {way: {} for way in ["AB", "BC", "DE", "EF", "GH", "HI", "AD", "DG", "BE", "EH", "CF"]} | {
    "FI": {"oneway": "yes"}
}


def test_flows_are_the_sum_of_the_routes(helsinki, caplog):
    points = np.vstack([awkward_points(helsinki), [(0, 0)]])
    volume, expected, unrouted = np.arange(1.0, len(points) + 1), np.zeros(len(helsinki.edges)), 0
    for origin, destination, trips in zip(points, points[::-1], volume, strict=True):
        try:
            np.add.at(expected, routing.route(helsinki, origin, destination).edges.index, trips)
        except (routing.NoRoute, routing.OffNetwork):
            unrouted += trips
    found = routing.flows(helsinki, points, points[::-1], volume=volume)
    assert (found["flow"].tolist(), found.attrs["unrouted"]) == (expected.tolist(), unrouted)
    assert "have no route" in caplog.text


def test_a_table_of_volumes_agrees_with_the_matrix(helsinki):
    points = awkward_points(helsinki)
    volume = pd.DataFrame(np.random.default_rng(0).integers(3, size=(len(points),) * 2))
    points = dict(enumerate(points))
    found = routing.flows(helsinki, points, points, volume=volume[::-1], approach=False)
    lengths = routing.matrix(helsinki, points, report="length", approach=False).replace(np.inf, 0)
    assert found["mean_flow"] @ found["length"] == pytest.approx((lengths * volume).sum(axis=None))


def test_betweenness_shares_ties_as_networkx_does(town):
    net = town(GRID, WAYS).load(turns=False)
    weights = np.random.default_rng(0).integers(1, 3, len(net.edges))
    graph = nx.DiGraph(
        (u, v, {"w": w}) for u, v, w in zip(net.edges["u"], net.edges["v"], weights, strict=True)
    )
    expected = nx.edge_betweenness_centrality(graph, normalized=False, weight="w")
    found = routing.betweenness(net, weight=weights).set_index(["u", "v"])["betweenness"]
    assert found.to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("mode", ["drive", "walk"])
def test_betweenness_obeys_the_rules(town, mode):
    ways = WAYS | {"EH": {"access": "destination"}}
    net = town(GRID, ways, relations=[restriction("no_left_turn", "DE", "E", "BE")]).load(mode=mode)
    weights = np.random.default_rng(0).uniform(1, 2, len(net.edges))
    origins, destinations = zip(*permutations(net.nodes.geometry, 2), strict=True)
    expected = routing.flows(net, origins, destinations, weight=weights)["flow"]
    np.testing.assert_allclose(routing.betweenness(net, weight=weights)["betweenness"], expected)


def test_sampled_betweenness_estimates_the_exact(helsinki):
    exact, sampled = (routing.betweenness(helsinki, samples=n)["betweenness"] for n in (None, 300))
    assert exact.corr(sampled) > 0.97
    assert sampled.sum() == pytest.approx(exact.sum(), rel=0.1)


def test_a_table_of_volumes_says_what_it_leaves_out(helsinki, caplog):
    places = {"a": (60.166, 24.94), "b": (60.174, 24.95)}
    volume = pd.DataFrame(1, list("abc"), list("ab"))
    routing.flows(helsinki, places, places, volume=volume)
    assert "points that were not given" in caplog.text


def test_an_edit_of_one_table_of_edges_reaches_no_other(helsinki):
    trip = (60.166, 24.94), (60.174, 24.95)
    first = routing.flows(helsinki, *trip)
    expected = first.copy()
    first.loc[0, ["u", "name", "geometry"]] = -1, "Edited", None
    assert routing.flows(helsinki, *trip).equals(expected)


def test_a_trip_counts_once_on_an_edge_that_it_comes_back_to(town):
    t = town("A.B\n\nD.C", {"ABCDA": {"oneway": "yes"}})
    loaded = routing.flows(t.load(), [t.point(70, 0)], [t.point(30, 0)])
    assert (loaded["flow"][0], loaded["mean_flow"][0]) == (1, pytest.approx(0.9, abs=0.001))
