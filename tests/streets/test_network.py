import pickle

import numpy as np
import pytest
from scipy.sparse import csgraph

import routing

DETOUR = """
    A...B
    .....
    C...D
"""


def test_an_unknown_weight_lists_the_valid_ones(helsinki):
    with pytest.raises(routing.BadInput, match=r"length, time, preferred.*'lenght'"):
        helsinki.graph("lenght")
    with pytest.raises(routing.BadInput, match="not 'name'"):
        helsinki.graph("name")
    with pytest.raises(routing.BadInput, match="negative"):
        helsinki.graph(-helsinki.edges["time"])


@pytest.mark.filterwarnings("ignore:The inplace keyword")
def test_edits_to_the_edge_table_take_effect(town):
    t = town(DETOUR, "AB ACDB")
    net = t.load()
    direct = net.edges["osmid"] == 1
    assert t.way("A", "B", net) == "AB"
    net.edges.loc[direct, "time"] *= 100
    assert t.way("A", "B", net) == "ACDB"
    net.edges["toll"] = np.where(direct, 0, 1)
    assert t.way("A", "B", net, weight="toll") == "AB"
    net.edges.sort_values("length", inplace=True)
    assert t.way("A", "B", net, weight="toll") == "AB"
    net.edges.loc[direct, "toll"] = np.nan
    with pytest.raises(routing.BadInput, match="'toll' is nan"):
        net.graph("toll")
    net.edges.drop(index=0, inplace=True)
    with pytest.raises(routing.BadInput, match="dropped"):
        net.graph("time")


def test_an_array_is_a_weight_and_infinity_closes(town):
    t = town(DETOUR, "AB ACDB")
    net = t.load()
    weight = net.edges["length"].to_numpy().copy()
    assert t.way("A", "B", net, weight=weight) == "AB"
    weight[net.edges["osmid"] == 1] = np.inf
    assert t.way("A", "B", net, weight=weight) == "ACDB"
    assert t.way("A", "B", net, weight=net.edges["length"].sort_values()[::-1]) == "AB"
    assert t.way("A", "B", net, weight=weight + np.inf) is None


def test_without_turns_a_vertex_is_a_junction():
    net = routing.load("helsinki", turns=False)
    costs = csgraph.dijkstra(net.graph("time").csr, indices=500)
    points = net.nodes.geometry[~net.nodes["osmid"].duplicated(keep=False)]
    assert len(costs) == len(net.nodes)
    for junction in points.index[np.isfinite(costs[points.index])][::40]:
        found = routing.route(net, points[500], points[junction], snap_to="nearest")
        assert found.time == pytest.approx(costs[junction])


def test_the_tables_describe_each_other(helsinki):
    edges, nodes = helsinki.edges, helsinki.nodes
    assert edges.crs == nodes.crs == 4326
    assert np.allclose(edges.to_crs(3879).length, edges["length"], rtol=0.005)
    starts = edges.geometry.apply(lambda line: line.coords[0]).tolist()
    assert starts == list(zip(nodes["lon"][edges["u"]], nodes["lat"][edges["u"]], strict=True))
    graph = helsinki.graph("length")
    assert (helsinki.vertex_junction[graph.head] == edges["v"][helsinki.arc_edge]).all()


def test_pickling_keeps_edits(town):
    t = town(DETOUR, "AB ACDB")
    net = t.load()
    net.edges.loc[net.edges["osmid"] == 1, "time"] *= 100
    assert t.way("A", "B", net) == t.way("A", "B", pickle.loads(pickle.dumps(net))) == "ACDB"
