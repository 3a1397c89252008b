import json
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely

import routing
from tests.drawn import EXACT
from tests.trips import oracle

ALL = (*EXACT, "index", "greedy", "bfs", "weighted-astar")


def metres(line):
    points = shapely.get_coordinates(line)[:, ::-1].tolist()
    return sum(map(oracle.metres, points, points[1:]))


@pytest.mark.parametrize("algorithm", ALL)
@pytest.mark.parametrize("turns", [True, False])
def test_both_ends_on_one_edge(town, algorithm, turns):
    t = town("A" + "." * 19 + "B", "AB")
    net, near, far = t.load(turns=turns), t.point(400, 0), t.point(450, 0)
    for trip, length in (
        ((near, far), 50),
        ((far, near), 50),
        ((near, near), 0),
        ((t["A"], t["A"]), 0),
        ((t["A"], near), 400),
    ):
        found = routing.route(net, *trip, algorithm=algorithm)
        assert [found.length, metres(found.geometry)] == pytest.approx([length] * 2, abs=0.02)
        assert found.edges["length"].sum() == pytest.approx(length, abs=0.02)
        assert found.steps[-1].maneuver == "arrive"


@pytest.mark.parametrize("algorithm", ALL)
@pytest.mark.parametrize("ways", ["ABCDA", "AB BC CD DA"])
def test_part_of_an_edge_keeps_its_direction(town, algorithm, ways):
    t = town("A.B\n\nD.C", {way: {"oneway": "yes"} for way in ways.split()})
    found = routing.route(t.load(), t.point(70, 0), t.point(30, 0), algorithm=algorithm)
    assert found.length == pytest.approx(360, abs=0.05)


def test_going_round_can_beat_staying_on_a_dear_edge(town):
    t = town("A.......B\nD.......C", {"AB": {"maxspeed": "5"}, "BCDA": {"maxspeed": "100"}})
    assert t.letters(routing.route(t.load(), t.point(10, 0), t.point(390, 0))) == "ADCB"


def test_the_line_follows_the_street_in_each_direction(town):
    t = town("A.D\n\nB.C", "ABCD")
    assert (t.way("A", "D"), t.way("D", "A")) == ("ABCD", "DCBA")


def test_no_route_is_an_error_that_says_so(town):
    t = town("A.B" + "." * 20 + "C.D", "AB CD")
    with pytest.raises(routing.NoRoute, match=r"from the via point 1 .* to the destination"):
        routing.route(t.load(), t["A"], t["D"], via=[t["B"]])


@pytest.mark.parametrize("mode", ["drive", "bike", "walk"])
def test_a_route_is_a_connected_path_whose_parts_add_up(mode):
    net, random = routing.load("helsinki", mode=mode), np.random.default_rng(0)
    for stops in random.uniform((60.166, 24.94), (60.174, 24.95), (12, 3, 2)):
        routes = [routing.route(net, stops[0], stops[2], via=stops[1], algorithm=a) for a in ALL]
        assert [r.cost for r in routes[:5]] == pytest.approx([routes[0].cost] * 5)
        assert routes[-1].cost <= 1.5 * routes[0].cost
        for found in routes:
            edges = found.edges
            assert [found.cost, edges["time"].sum()] == pytest.approx([found.time] * 2)
            assert found.length == pytest.approx(metres(found.geometry))
            assert found.time == pytest.approx(sum(step.time for step in found.steps))
            for _, leg in edges.groupby("leg"):
                assert leg["v"].tolist()[:-1] == leg["u"].tolist()[1:]
            assert all(a.coords[-1] == b.coords[0] for a, b in pairwise(edges.geometry))
            assert found.geometry.distance(shapely.Point(found.stops[1][::-1])) < 1e-9


def test_a_car_drives_on_through_a_via_point_and_a_walker_turns_round(town):
    t = town("A.B...C", "ABC")
    driven, walked = (
        routing.route(t.load(mode=m), t["A"], t["A"], via=[t["B"], t["B"]])
        for m in ("drive", "walk")
    )
    assert (t.letters(driven), t.letters(walked)) == ("ABCBA", "ABA")


def test_a_heuristic_has_a_value_per_junction(helsinki):
    trip, zero = ((60.166, 24.94), (60.174, 24.95)), np.zeros(len(helsinki.nodes))
    assert (
        routing.route(helsinki, *trip, heuristic=zero).cost == routing.route(helsinki, *trip).cost
    )
    with pytest.raises(routing.BadInput, match="per junction"):
        routing.route(helsinki, *trip, heuristic=zero[1:])


def test_a_via_point_is_reached_at_the_first_pass(town):
    t = town("A.B...C", "ABC")
    assert routing.route(t.load(), t["A"], t["A"], via=t["B"]).steps[0].length < 101


def test_exports_keep_names_as_text(town, tmp_path):
    name = '<A> & "B"'
    t = town("A.B", {"AB": {"name": name}})
    found = routing.route(t.load(), t["A"], t["B"])
    found.save(tmp_path / "route.gpx")
    found.save(tmp_path / "route.geojson")
    gpx = ElementTree.parse(tmp_path / "route.gpx")
    assert name in gpx.find(".//{*}rtept/{*}name").text
    assert [(float(p.get("lat")), float(p.get("lon"))) for p in gpx.findall(".//{*}trkpt")] == [
        t["A"],
        t["B"],
    ]
    (feature,) = json.loads((tmp_path / "route.geojson").read_text("utf-8"))["features"]
    assert feature["geometry"]["coordinates"][0] == list(t["A"][::-1])
    assert "OpenStreetMap" in feature["properties"]["attribution"]
    with pytest.raises(routing.BadFile, match="cannot write"):
        found.save(tmp_path / "absent" / "route.gpx")


def test_a_routes_nodes_are_the_same_before_the_networks_are_made():
    net = routing.load("helsinki")
    found = routing.route(net, (60.166, 24.94), (60.174, 24.95))
    early = found.nodes
    assert early.equals(net.nodes.loc[early.index])
    assert early.equals(found.nodes)


def test_a_home_far_from_the_street_pays_for_the_way(town):
    t = town("A.......B", "AB")
    net, home, shop = t.load(mode="walk"), t.point(200, 600), t["AB"]
    assert routing.route(net, home, shop).time == pytest.approx(432, abs=0.1)
    assert routing.route(net, home, shop, approach=False).time == pytest.approx(0, abs=0.1)
    assert routing.accessibility(net, [home], [shop], minutes=1).tolist() == [0]
    steps = routing.route(net, home, t["B"]).steps
    assert [(step.instruction, round(step.length)) for step in steps] == [
        ("Head south to the street", 600),
        ("Head east", 200),
        ("Arrive at the destination", 0),
    ]


def test_a_trip_turns_round_at_a_stop_if_there_is_no_other_way(helsinki):
    start, stop, goal = (60.166, 24.94), (60.172559, 24.937332), (60.174, 24.95)
    legs = [routing.route(helsinki, *ends).time for ends in ((start, stop), (stop, goal))]
    assert routing.route(helsinki, start, goal, via=[stop]).time == pytest.approx(sum(legs))
