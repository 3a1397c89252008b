"""An argument has one reading or is an error, and none is accepted and then ignored."""

from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
import shapely

import routing

A, B, STOP = (60.166, 24.94), (60.174, 24.95), (60.1665, 24.95)


@pytest.mark.parametrize(
    "point",
    [
        "60.1665N, 24.95E",
        "24.95E 60.1665N",
        "N60.1665 E24.95",
        "60°9'59.4\"N 24°57'E",
        "60,1665; 24,95",
        "60,1665 24,95",
        "POINT (24.95 60.1665)",
        {"lon": 24.95, "lat": 60.1665},
        pd.Series({"name": "Kaivokatu", "Latitude": "60.1665", "Longitude": "24.95"}),
        namedtuple("Row", "lon lat")(24.95, 60.1665),
        {"Kaivokatu": STOP},
        pd.DataFrame({"lat": [STOP[0]], "lon": [STOP[1]]}),
    ],
    ids=str,
)
def test_a_point_means_the_same_wherever_it_is_taken(helsinki, point):
    assert routing.route(helsinki, A, B, via=point).length == pytest.approx(
        routing.route(helsinki, A, B, via=[STOP]).length
    )
    expected = routing.route(helsinki, A, STOP).time
    assert routing.route(helsinki, A, point).time == pytest.approx(expected)
    assert routing.matrix(helsinki, A, point).to_numpy().tolist() == [[pytest.approx(expected)]]


def test_via_takes_a_file(helsinki, tmp_path):
    (path := tmp_path / "stops.csv").write_text("lat,lon\n60.1665,24.95\n60.17,24.94\n")
    assert len(routing.route(helsinki, A, B, via=str(path)).stops) == 4


@pytest.mark.parametrize(
    "via", [{STOP, A}, shapely.MultiPoint([STOP[::-1], A[::-1]])], ids=["set", "multi"]
)
def test_points_with_no_order_are_refused(helsinki, via):
    with pytest.raises(routing.BadInput, match="via"):
        routing.route(helsinki, A, B, via=via)


def test_one_word_means_every_junction(helsinki):
    count = len(helsinki.nodes)
    assert routing.matrix(helsinki, [A], "junctions").shape == (1, count)
    for every in ("junctions", None):
        assert (
            len(routing.matrix(helsinki, every, [A]))
            == len(routing.nearest(helsinki, every, [A]))
            == count
        )
    for verb in (routing.matrix, routing.nearest, routing.routes):
        with pytest.raises(routing.BadInput, match="'junctions'"):
            verb(helsinki, [A], None)


@pytest.mark.parametrize(
    "value", [pd.Series({2: 100, 1: 1}), {"2": 100, "1": 1}, {2.0: 100, 1.0: 1, 3.0: 5}]
)
def test_ids_match_across_text_and_numbers(helsinki, tmp_path, value):
    (path := tmp_path / "sites.csv").write_text("id,lat,lon\n1,60.166,24.94\n2,60.174,24.95\n")
    for sites in (path, {1: A, 2: B}):
        assert routing.accessibility(helsinki, [A], sites, minutes=1, value=value).tolist() == [1]
    sites, hub = {"1": A, "2": B}, {"7": STOP}
    expected = routing.flows(helsinki, sites, hub, volume=[1, 100])["flow"]
    for volume in (value, pd.DataFrame({7: value})):
        assert routing.flows(helsinki, sites, hub, volume=volume)["flow"].equals(expected)


@pytest.mark.parametrize(
    ("sites", "value", "message"),
    [
        ({"a": A, "b": B}, pd.Series([1, 100]), "no value for the point 'a'"),
        ({"a": A, "b": B}, pd.Series([1, 2, 3], ["b", "a", "b"]), "'b' twice"),
        ({"07": A, "7": B}, {7: 1}, "one label for several"),
        ({"07": A}, {"7": 1}, "no value"),
        ([A, B], pd.Series({1: 1, 0: 100}), "no point has one"),
        ([A, B], pd.to_timedelta(pd.Series([1, 2]), "min"), "durations"),
    ],
)
def test_labels_never_fall_back_to_position(helsinki, sites, value, message):
    with pytest.raises(routing.BadInput, match=message):
        routing.accessibility(helsinki, [A], sites, minutes=1, value=value)


def test_weights_and_heuristics_go_by_label(helsinki):
    length = helsinki.edges["length"]
    expected = routing.route(helsinki, A, B, weight="length", approach=False).cost
    assert routing.route(helsinki, A, B, weight=length.sort_values()).cost == pytest.approx(
        expected
    )
    with pytest.raises(routing.BadInput, match="no value for the edge"):
        routing.route(helsinki, A, B, weight=length.set_axis(length.index + 1))
    graph = routing.Graph.from_edges([("S", "A", 1), ("S", "B", 1), ("A", "T", 1), ("B", "T", 2)])
    h = pd.Series({"T": 0, "B": 0, "A": 9, "S": 5})
    assert routing.find_path(graph, "S", "T", algorithm="greedy", heuristic=h).path == list("SBT")
    assert routing.trace(graph, "S", "T", heuristic=h)["expands"].tolist() == list("SBT")


def test_edges_that_are_numbered_afresh_are_noticed(helsinki):
    expected = routing.route(helsinki, A, B).length
    helsinki.edges.sort_values("length", inplace=True)
    assert routing.route(helsinki, A, B).length == expected
    with pytest.raises(routing.BadInput, match="was sorted"):
        routing.route(helsinki, A, B, weight=helsinki.edges["length"].to_numpy())
    helsinki.edges.reset_index(drop=True, inplace=True)
    for use in (
        routing.route,
        routing.matrix,
        lambda net, *_: routing.scenario(net, close="Bulevardi"),
    ):
        with pytest.raises(routing.BadInput, match="numbered afresh"):
            use(helsinki, A, B)


@pytest.mark.parametrize(
    ("column", "value"), [("time", np.inf), ("length", np.inf), ("closed", True)]
)
def test_closed_is_closed_under_every_weight(helsinki, column, value):
    edge = routing.route(helsinki, A, B, weight="length").edges.index[9]
    helsinki.edges.loc[edge, column] = value
    for weight in ("length", "time", np.ones(len(helsinki.edges))):
        assert edge not in routing.route(helsinki, A, B, weight=weight).edges.index


def test_new_weights_have_one_order():
    index = routing.Index(routing.Graph.from_arcs([1, 0, 0, 0], [2, 2, 1, 1], [1, 10, 2, 3]))
    assert index.reweighted([1, 10, 20, 30]).distance(0, 2) == 10
    with pytest.raises(routing.BadInput, match="4 values"):
        index.reweighted([2, 10, 1])


@pytest.mark.parametrize(
    "close",
    [
        lambda net: [(449, 450)],
        lambda net: (449, 450),
        lambda net: (449, 450, 0),
        lambda net: net.edges[["u", "v"]][:3].to_numpy(),
        lambda net: net.edges[:3].set_index(["u", "v"]).index,
        lambda net: net.edges["osmid"][:3],
        lambda net: net.edges["oneway"].astype(int),
        lambda net: net.edges["oneway"].astype(int).tolist(),
        lambda net: net.edges["length"] < 0,
        lambda net: net.nodes["streets"] > 3,
        lambda net: net.nodes.index[:3],
        lambda net: routing.load("helsinki", mode="bike").edges[:99],
        lambda net: {"name": "Bulevardi", "highway": "primary"},
        lambda net: True,
    ],
)
def test_a_choice_of_streets_with_two_readings_or_none_is_refused(helsinki, close):
    with pytest.raises(routing.BadInput, match="close"):
        routing.scenario(helsinki, close=close(helsinki))


def test_choices_of_streets_that_have_one_reading(helsinki):
    edges = helsinki.edges
    mask = edges["osmid"] == (way := int(edges["osmid"][500]))
    nullable = mask.astype("boolean").mask(~mask)
    for close in (str(way), nullable, mask[::-1], pd.Index([way], name="osmid"), edges[mask]):
        assert routing.scenario(helsinki, close=close).edges["closed"].equals(mask)
    for speeds in ({way: 1}, pd.Series({way: 1}), pd.Series(1, edges.index[mask])):
        assert (routing.scenario(helsinki, speeds=speeds).edges["time"] > edges["time"]).equals(
            mask
        )


@pytest.mark.parametrize(
    ("verb", "options"),
    [
        (routing.route, {"algorithm": "index", "heuristic": "nonsense"}),
        (routing.route, {"algorithm": "alt", "heuristic": lambda junction: 0}),
        (routing.route, {"inflation": 2}),
        (routing.route, {"approach": "no"}),
        (routing.compare, {"inflation": 2}),
        (routing.routes, {"geometry": "False"}),
        (routing.nearest, {"k": True}),
        (routing.matrix, {"threads": 0}),
        (
            lambda net, a, _, **options: routing.isochrones(net, a, shape="streets", **options),
            {"margin": 50},
        ),
        (lambda net, *_, **options: routing.betweenness(net, **options), {"seed": 1}),
        (
            lambda *trip, **options: routing.draw(routing.route(*trip), **options),
            {"column": "time"},
        ),
    ],
)
def test_no_option_is_ignored(helsinki, verb, options):
    with pytest.raises(routing.BadInput, match=list(options)[-1]):
        verb(helsinki, A, B, **options)


def test_what_is_no_name_of_a_file_is_refused(helsinki):
    for write in (helsinki.save, lambda name: routing.write_matrix(helsinki, A, output=name)):
        with pytest.raises(routing.BadInput, match="name of a file"):
            write(None)
