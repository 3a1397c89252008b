import numpy as np
import pandas as pd
import pytest
import shapely

import routing

DRAWING = """
    S.A...B.T
    .........
    ..C...D..
"""
WAYS = {"SA": {}, "AB": {"name": "Main Street", "highway": "primary"}, "BT": {}, "ACDB": {}}


@pytest.mark.parametrize("indexed", [False, True])
def test_every_way_of_closing_a_street(town, indexed):
    t = town(DRAWING, WAYS)
    net = routing.prepare(t.load()) if indexed else t.load()
    main = net.edges["name"] == "Main Street"
    around = shapely.Point(t["AB"][::-1]).buffer(1e-4)
    closures = [
        "main st",
        "primary",
        "way/2",
        {"osmid": [2]},
        main,
        main.to_numpy(),
        net.edges[main],
    ]
    closures += [net.edges.index[main], around, ["Main Street", around]]
    for close in closures:
        changed = routing.scenario(net, close=close)
        assert changed.info()["indexed"] == net.info()["indexed"]
        assert changed.edges["closed"].tolist() == main.tolist()
        for weight in ("time", "length", np.ones(len(main))):
            assert t.way("S", "T", changed, weight=weight) == "SACDBT"
    assert t.way("S", "T", net) == "SABT"


def test_a_point_on_a_closed_street_goes_to_an_open_one(town):
    t = town("A.B.C.D", {"AB": {}, "BC": {"name": "Middle"}, "CD": {}})
    for options in ({"close": "Middle"}, {"speeds": {"Middle": 0}}):
        changed = routing.scenario(t.load(), **options)
        costs = routing.matrix(changed, [t.point(120, 0)], [t["A"], t["D"]], weight="length")
        assert costs.iloc[0].tolist() == pytest.approx([120, np.inf], abs=0.1)


def test_speeds_and_scenarios_of_scenarios(town):
    t = town(DRAWING, WAYS)
    net = t.load(turns=False)
    for speeds in (36, np.full(len(net.edges), 36), {"residential": 36, "Main Street": 36}):
        assert routing.route(
            routing.scenario(net, speeds=speeds), t["S"], t["T"]
        ).time == pytest.approx(40, abs=0.01)
    assert t.way("S", "T", routing.scenario(net, speeds={"primary": 5})) == "SACDBT"
    assert (
        t.way("S", "T", routing.scenario(routing.scenario(net, close="primary"), speeds=90))
        == "SACDBT"
    )
    assert t.way("S", "T", routing.scenario(net, speeds={"way/4": 900})) == "SACDBT"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"close": "Mane Street"}, "closest are 'Main Street'"),
        ({"close": "way/99"}, "no OSM way 99"),
        ({"close": [2]}, "'edge/2' or 'way/2'"),
        ({"close": 99}, "neither"),
        ({"close": shapely.box(0, 0, 1, 1)}, "touches no street"),
        ({"speeds": {"primary": -5}}, "above 0"),
        ({"speeds": [1, 2]}, "one for each"),
        ({"speeds": pd.Series([5, 6])}, "only count from 0"),
        ({"speeds": {"Main Street": 5, "primary": 50}}, "leave nothing of 'Main Street'"),
        ({"add": "nowhere.geojson"}, "nowhere"),
        ({"add": [(50, 7), (50, 7.1)]}, "Shapely lines"),
        ({"add": shapely.Point(7, 50)}, "a line in every row"),
        ({"add": shapely.LineString([(50, 7), (50.001, 7)])}, "longitude first"),
    ],
)
def test_what_matches_nothing_or_is_unclear_is_an_error(town, options, message):
    with pytest.raises(routing.RoutingError, match=message):
        routing.scenario(town(DRAWING, WAYS).load(), **options)


def test_what_was_made_for_other_edges_is_refused(helsinki):
    bike, edges = routing.load("helsinki", mode="bike"), helsinki.edges
    street = edges[edges["name"] == "Kaivokatu"]
    for close in (edges["name"] == "Kaivokatu", street["length"], street):
        with pytest.raises(routing.BadInput, match="another network's"):
            routing.scenario(bike, close=close)
    with pytest.raises(routing.BadInput, match="another network's"):
        helsinki.graph(routing.Weight(bike.edges["time"], unit="seconds"))
    shuffled = edges.sort_values("length", ignore_index=True)
    for options in ({"close": shuffled["name"] == "Kaivokatu"}, {"speeds": shuffled["length"]}):
        with pytest.raises(routing.BadInput, match="numbered afresh"):
            routing.scenario(helsinki, **options)
    with pytest.raises(routing.BadInput, match="one row"):
        routing.scenario(helsinki, close=edges.loc[500, ["u", "v"]])


def test_buffered_edges_are_polygons(helsinki):
    near = helsinki.edges.query("name == 'Kaivokatu'").to_crs(3067).buffer(30)
    closed = routing.scenario(helsinki, close=near).edges["closed"]
    assert closed.equals(helsinki.edges.intersects(near.to_crs(4326).union_all()))


def test_rows_that_lost_their_numbers_are_not_taken_for_polygons(helsinki):
    with pytest.raises(routing.BadInput, match="with their index"):
        routing.scenario(helsinki, close=helsinki.edges[10:13].reset_index(drop=True))
