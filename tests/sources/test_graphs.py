import networkx as nx
import numpy as np
import osmnx as ox
import pytest

import routing

DRAWING = """
    A...B...C
    .........
    D...E...F
    ....G
"""
WAYS = {
    "AB": {"maxspeed": "30"},
    "BC": {"name": "X"},
    "ADEFC": {},
    "BE": {"oneway": "yes"},
    "EG": {},
}


@pytest.fixture
def drawn(town):
    t = town(DRAWING, WAYS)
    return t, ox.graph_from_xml(t.path)


def test_a_graph_routes_as_its_file_does_projected_or_not(drawn):
    t, graph = drawn
    for net in (routing.from_networkx(graph), routing.from_networkx(ox.project_graph(graph))):
        for trip in (("G", "AB"), ("BC", "DE"), ("E", "B")):
            ours, direct = (
                routing.route(n, *map(t.__getitem__, trip), weight="length")
                for n in (net, t.load())
            )
            assert ours.length == pytest.approx(direct.length, abs=0.01)
    assert t.way("E", "B", routing.from_networkx(ox.convert.to_undirected(graph))) != "EB"
    assert t.way("E", "B", routing.from_networkx(graph, mode="walk")) == "EB"


def test_graphml_keeps_types_and_routes(drawn, tmp_path):
    t, graph = drawn
    nx.set_edge_attributes(graph, 1.5, "risk")
    graph = ox.project_graph(graph)
    ox.save_graphml(graph, tmp_path / "town.graphml")
    saved, live = routing.load(tmp_path / "town.graphml"), routing.from_networkx(graph)
    for net in (saved, live):
        assert routing.route(net, t["B"], t["G"], weight="risk").cost == pytest.approx(3)
        assert net.edges["oneway"].sum() == 1
    assert saved.edges["time"].sum() == pytest.approx(live.edges["time"].sum())
    assert sorted(saved.nodes["osmid"]) == sorted(graph)


def two_nodes(*edges, **graph_attributes):
    graph = nx.MultiDiGraph(**graph_attributes)
    graph.add_nodes_from([("a", {"x": 7, "y": 50}), ("b", {"x": 7.001, "y": 50})])
    graph.add_edges_from(("a", "b", edge) for edge in edges)
    return graph


def test_the_parallel_edge_that_was_used_is_reported():
    graph = two_nodes({"length": 100, "travel_time": 36}, {"length": 150, "travel_time": 10})
    net, trip = routing.from_networkx(graph), ((50, 7), (50, 7.001))
    quick, short = routing.route(net, *trip), routing.route(net, *trip, weight="length")
    assert [(quick.time, quick.length), (short.time, short.length)] == [(10, 150), (36, 100)]


def test_a_weight_that_one_edge_lacks_is_an_error():
    with pytest.raises(routing.BadInput, match="'risk' is nan"):
        routing.from_networkx(two_nodes({"risk": 1}, {})).graph("risk")


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.path_graph(2), "x and y"),
        (two_nodes(), "no streets"),
        (two_nodes({"length": -1}), "'length'"),
        (two_nodes({}, crs="nonsense"), "unknown crs"),
        ("a graph", "expected a NetworkX graph"),
    ],
)
def test_bad_graphs_are_refused(graph, message):
    with pytest.raises(routing.BadInput, match=message):
        routing.from_networkx(graph)


@pytest.mark.parametrize("mode", ["drive", "bike", "walk"])
def test_there_and_back_through_osmnx(tmp_path, mode):
    net = routing.scenario(routing.load("helsinki", mode=mode), close="Bulevardi")
    graph = routing.to_networkx(net)
    ox.save_graphml(graph, tmp_path / "city.graphml")
    ends = sorted(max(nx.strongly_connected_components(graph), key=len))[::100]
    path = ox.shortest_path(graph, *ends[:2], weight="travel_time")
    assert ox.routing.route_to_gdf(graph, path)["length"].sum() > 0
    assert len(ox.graph_to_gdfs(ox.project_graph(graph))[1]) == (~net.edges["closed"]).sum()

    def streets(edges):
        return np.sort(edges.eval("osmid + length + 1000 * time").to_numpy())

    for again in (
        routing.from_networkx(ox.load_graphml(tmp_path / "city.graphml")),
        routing.load(tmp_path / "city.graphml"),
    ):
        assert again.mode == mode
        assert streets(again.edges) == pytest.approx(
            streets(net.edges.query("not closed")), abs=1e-3, rel=0
        )
