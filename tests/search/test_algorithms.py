from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csgraph

import routing
from routing import Graph, find_path
from tests.drawn import EXACT, METRES_PER_DEGREE
from tests.graphs import assert_is_a_path, graphs, random_graph, some_pairs, true_costs

whole_graphs = st.builds(random_graph, st.integers(0, 10**6), st.just("whole"))


@given(graphs)
def test_exact_algorithms_agree_with_scipy(graph):
    costs = true_costs(graph)
    for source, target in some_pairs(graph):
        for algorithm in EXACT:
            found = find_path(graph, source, target, algorithm=algorithm)
            assert found.cost == pytest.approx(costs[source, target], rel=1e-12), algorithm
            assert_is_a_path(graph, found, source, target)


@given(graphs)
def test_inexact_algorithms_find_a_path_within_their_bound(graph):
    costs, hops = true_costs(graph), csgraph.dijkstra(graph.csr, unweighted=True)
    for source, target in some_pairs(graph):
        found = {a: find_path(graph, source, target, algorithm=a) for a in ("greedy", "bfs")}
        for path in found.values():
            assert_is_a_path(graph, path, source, target)
            assert (path.cost < np.inf) == (costs[source, target] < np.inf)
        assert len(found["bfs"].path) == np.nan_to_num(hops[source, target] + 1, posinf=0)
        estimate = costs[:, target] * np.random.default_rng(0).random(graph.vertices)
        for heuristic in (None, estimate):
            options = {"algorithm": "weighted-astar", "inflation": 2, "heuristic": heuristic}
            weighted = find_path(graph, source, target, **options)
            assert weighted.cost <= weighted.bound * costs[source, target] * (1 + 1e-12)


@pytest.mark.parametrize("algorithm", EXACT)
def test_a_city_agrees_with_scipy(la_serena, algorithm):
    graph = la_serena.graph("time")
    for source, target in some_pairs(graph, 12):
        expected = csgraph.dijkstra(graph.csr, indices=source)[target]
        assert find_path(graph, source, target, algorithm=algorithm).cost == pytest.approx(expected)


def test_vertices_leave_the_frontier_in_order_of_cost(la_serena):
    tree = routing.dijkstra(la_serena.graph("time"), 5)
    assert len(set(tree.expanded)) == len(tree.expanded) > 30_000
    assert np.diff(tree.cost[tree.expanded]).min() > -1e-6


def test_costs_closer_than_a_key_can_tell_are_still_exact():
    graph = Graph.from_arcs([0, 0, 2], [1, 2, 1], [2**44 + 2, 2**44, 1], vertices=2**12)
    for algorithm in EXACT:
        assert find_path(graph, 0, 1, algorithm=algorithm).cost == 2**44 + 1


def on_a_meridian(metres, arcs):
    lat = np.array(metres) / METRES_PER_DEGREE
    return Graph.from_arcs(*zip(*arcs, strict=True), lat=lat, lon=lat * 0)


def test_astar_is_exact_in_seconds():
    graph = on_a_meridian([0, -500, 100], [(0, 2, 120), (0, 1, 30), (1, 2, 30)])
    assert find_path(graph, 0, 2, algorithm="astar").cost == 60


def test_astar_is_exact_where_arcs_are_shorter_than_the_haversine():
    graph = on_a_meridian([1, 0, 1005.6], [(0, 1, 1), (1, 2, 1000), (0, 2, 1003)])
    assert find_path(graph, 0, 2, algorithm="astar").cost == 1001


def test_an_inconsistent_heuristic_reopens_a_vertex():
    graph = Graph.from_edges([("S", "A", 1), ("A", "B", 1), ("S", "B", 3), ("B", "T", 3)])
    heuristic = {"S": 0, "A": 4, "B": 0, "T": 0}
    for form in (heuristic, heuristic.get, list(heuristic.values())):
        found = find_path(graph, "S", "T", heuristic=form)
        assert (found.cost, found.expanded) == (5, list("SBABT"))
    check = routing.check_heuristic(graph, "T", heuristic)
    assert (check.admissible, check.consistent) == (True, False)
    assert check.inconsistent_arcs == [("A", "B")]
    assert routing.check_heuristic(graph, "T", heuristic | {"B": 4}).overestimated == ["B"]


def test_reopening_may_outgrow_the_workspace():
    # Each of many ways in is a little better than the last, and sends A* down the chain again.
    ways, chain = 40, 40
    arcs = [("S", f"w{i}", 1) for i in range(ways)] + [(f"w{i}", 0, ways - i) for i in range(ways)]
    arcs += [(i, i + 1, 0) for i in range(chain)] + [(chain, "T", 1000)]
    heuristic = {f"w{i}": 100 + i for i in range(ways)}
    found = find_path(Graph.from_edges(arcs), "S", "T", heuristic=lambda v: heuristic.get(v, 0))
    assert found.cost == 1002
    assert len(found.expanded) > ways * chain


@given(graphs)
def test_any_admissible_heuristic_gives_the_optimum(graph):
    costs, random = true_costs(graph), np.random.default_rng(1)
    for source, target in some_pairs(graph):
        heuristic = costs[:, target] * random.random(graph.vertices)
        assert routing.check_heuristic(graph, target, heuristic).admissible
        assert routing.check_heuristic(graph, target, costs[:, target]).consistent
        found = find_path(graph, source, target, heuristic=heuristic)
        assert found.cost == pytest.approx(costs[source, target], rel=1e-12)


def test_bidirectional_search_does_not_stop_at_the_first_meeting():
    graph = Graph.from_edges([("S", "T", 10), ("S", "M", 6), ("M", "T", 6)])
    assert find_path(graph, "S", "T", algorithm="bidirectional").path == ["S", "T"]


def test_expanded_counts_the_goal_and_no_outdated_entry():
    chain = Graph.from_arcs(range(4), range(1, 5), [1] * 4)
    assert find_path(chain, 0, 4, algorithm="ucs").expanded == [0, 1, 2, 3, 4]
    assert find_path(chain, 2, 2).expanded == [2]
    twice = Graph.from_edges([("S", "B", 5), ("S", "A", 1), ("A", "B", 1), ("B", "T", 9)])
    assert find_path(twice, "S", "T", algorithm="ucs").expanded == list("SABT")


@given(whole_graphs, st.sampled_from([-3, 0, 7]))
def test_astar_with_a_constant_heuristic_is_ucs(graph, constant):
    for pair in some_pairs(graph):
        informed = find_path(graph, *pair, heuristic=lambda _: constant)
        assert informed.expanded == find_path(graph, *pair, algorithm="ucs").expanded


@given(whole_graphs)
def test_astar_with_a_consistent_heuristic_is_ucs_on_reduced_costs(graph):
    for source, target in some_pairs(graph):
        h = np.minimum(true_costs(graph)[:, target], 500) // 2
        reduced = graph.reweighted(graph.weight - h[graph.tail] + h[graph.head])
        uninformed = find_path(reduced, source, target, algorithm="ucs")
        assert find_path(graph, source, target, heuristic=h).expanded == uninformed.expanded


@given(whole_graphs)
def test_ucs_on_equal_costs_is_bfs(graph):
    level = graph.reweighted(np.full(len(graph.weight), 3.0))
    for pair in some_pairs(graph):
        by_edges = find_path(graph, *pair, algorithm="bfs")
        assert find_path(level, *pair, algorithm="ucs").expanded == by_edges.expanded


@given(whole_graphs)
def test_ucs_with_no_goal_is_dijkstra(graph):
    apart = Graph.from_arcs(graph.tail, graph.head, graph.weight, vertices=graph.vertices + 1)
    failed = find_path(apart, 0, graph.vertices, algorithm="ucs")
    assert (failed.cost, failed.expanded) == (np.inf, routing.dijkstra(graph, 0).expanded)


@given(whole_graphs, st.booleans(), st.sampled_from([None, 0, 12]))
def test_dijkstra_from_many_sources_either_way_up_to_a_limit(graph, reverse, limit):
    sources, costs = some_pairs(graph)[0], true_costs(graph)
    expected = (costs.T if reverse else costs)[sources].min(axis=0)
    expected[expected > (np.inf if limit is None else limit)] = np.inf
    tree = routing.dijkstra(graph, sources, limit=limit, reverse=reverse)
    assert tree.cost.tolist() == expected.tolist()
    for vertex, cost in enumerate(expected):
        path = tree.path(vertex)
        along = sum(graph.csr[arc] for arc in pairwise(path))
        assert (along if path else np.inf) == cost


def test_searches_leave_nothing_behind_even_across_threads(la_serena):
    graph = la_serena.graph("length")
    pairs = some_pairs(graph, 20)
    alone = [find_path(graph, *pair).expanded for pair in pairs]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda pair: find_path(graph, *pair).expanded, pairs * 3)) == alone * 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "dfs"}, "one of ucs, astar"),
        ({"algorithm": "greedy"}, "needs a heuristic"),
        ({"heuristic": [0]}, "a value per vertex"),
        ({"heuristic": [0, np.nan]}, "NaN"),
        ({"heuristic": {0: 1}}, "no value for the vertex 1"),
        ({"inflation": -0.5}, "inflation"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(routing.BadInput, match=message):
        find_path(Graph.from_arcs([0], [1], [1]), 0, 1, **options)


def test_landmarks_serve_every_island():
    lines = [range(50), range(50, 71)]
    arcs = [(v, v + 1) for line in lines for v in line[:-1]]
    tail, head = np.array(arcs + [arc[::-1] for arc in arcs]).T
    graph = routing.Graph.from_arcs(tail, head, np.ones(len(tail)))
    assert routing.find_path(graph, 60, 68, algorithm="alt").expanded == list(range(60, 69))
    assert len(routing.find_path(graph, 25, 68, algorithm="alt").expanded) <= 1


def test_no_path_leads_to_an_isolated_vertex_after_a_reopening():
    big = 2.0**44
    # Costs this close share a key, so vertex 1 comes off the frontier too early and again later.
    graph = routing.Graph.from_arcs([0, 0, 2], [1, 2, 1], [big + 0.9, big, 0.25], vertices=4096)
    for size in (4, 4096):
        tree = routing.dijkstra(
            routing.Graph.from_arcs(graph.tail, graph.head, graph.weight, vertices=size), 0
        )
        assert (tree.path(1), tree.path(3)) == ([0, 2, 1], [])
