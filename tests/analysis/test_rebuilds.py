"""A scenario answers as a network built from the edited file does."""

import geopandas as gpd
import numpy as np
import osmium
import pandas as pd
import pytest
import shapely

import routing
from routing.sources.samples import sample_path
from tests.drawn import restriction


def without(ways, path):
    with osmium.SimpleWriter(path, overwrite=True) as writer:
        for item in osmium.FileProcessor(sample_path("helsinki")):
            if not (item.is_way() and item.id in ways):
                writer.add(item)
    return path


def test_a_new_dead_end_allows_turning_round(helsinki):
    closed = routing.scenario(helsinki, close="way/36729030")
    trip = (60.166227, 24.942003), (60.165372, 24.944158)
    assert routing.route(closed, *trip, approach=False).time == pytest.approx(88, abs=1)


@pytest.mark.parametrize("mode", ["drive", "bike", "walk"])
def test_random_closures(tmp_path, mode):
    random = np.random.default_rng(4)
    net = routing.prepare(routing.load("helsinki", mode=mode))
    lines = net.edges[net.tags("area")["area"].isna() & (net.edges["highway"] != "pedestrian")]
    for count in (1, 5, 40):
        ways = set(random.choice(lines["osmid"].unique(), count).tolist())
        near = lines[lines["osmid"].isin(ways)].sample(30, replace=True, random_state=0)
        points = shapely.get_coordinates(near.representative_point())[:, ::-1]
        points += random.normal(0, 4e-4, points.shape)
        rebuilt = routing.load(without(ways, tmp_path / "edited.pbf"), mode=mode)
        changed = routing.scenario(net, close={"osmid": ways})
        # Two points on one street take a short cut, and fewer junctions make longer streets.
        got, right = (routing.matrix(n, points, approach=False) for n in (changed, rebuilt))
        np.testing.assert_allclose(got, right, rtol=1e-6, atol=1e-3)


def test_a_destination_only_street_opens_where_it_is_the_only_way(town):
    ways = {"SA": {}, "AB": {"name": "Bridge"}, "BT": {}, "ACDB": {"access": "destination"}}
    t = town("S.A...B.T\n.........\n..C...D..", ways)
    assert t.way("S", "T", routing.scenario(t.load(), close="Bridge")) == "SACDBT"


BANKS = """
    A.E.B.G
    .......
    C.F.D.H
"""


def line(t, letters):
    return shapely.LineString([t[letter][::-1] for letter in letters])


@pytest.mark.parametrize("mode", ["drive", "bike", "walk"])
@pytest.mark.parametrize("indexed", [False, True])
def test_a_new_bridge(town, mode, indexed):
    ways = {"AEB": {}, "BG": {}, "CFD": {"oneway": "yes"}, "DH": {}, "BD": {}, "GH": {}}
    rules = [restriction("no_right_turn", "AEB", "B", "BD")]
    old, new = town(BANKS, ways, relations=rules), town(BANKS, ways | {"EF": {}}, relations=rules)
    net = routing.prepare(old.load(mode=mode)) if indexed else old.load(mode=mode)
    bridge = gpd.GeoDataFrame({"highway": ["residential"]}, geometry=[line(old, "EF")], crs=4326)
    points = [old[at] for at in ("A", "AE", "E", "EB", "BD", "CF", "FD", "H", "EF")]
    before = routing.matrix(net, points)
    got = routing.matrix(routing.scenario(net, add=bridge.to_crs(3857)), points)
    np.testing.assert_allclose(got, routing.matrix(new.load(mode=mode), points), atol=0.05)
    assert routing.matrix(net, points).equals(before)


def test_a_line_joins_where_it_ends_near_a_street_and_not_where_it_passes_over(town):
    t = town("A...B\n.....\nC...D\n.....\nE...F", "AB CD EF BD DF")
    ends = [t.point(20, -4)[::-1], t.point(20, -196)[::-1]]
    net = routing.scenario(t.load(mode="walk"), add=shapely.LineString(ends))
    metres = routing.matrix(net, [t["A"]], [t["E"], t["C"]], weight="length").iloc[0]
    assert metres.tolist() == pytest.approx([240, 500], abs=0.5)


def test_using_a_scenario_leaves_its_parent_alone():
    net = routing.load("helsinki")
    info, edges = net.info(), net.edges.copy()
    for options in ({"close": "Kaivokatu"}, {"speeds": 20}):
        changed = routing.prepare(routing.scenario(net, **options))
        changed.edges["time"] *= 2
        changed.nodes["mine"] = 1
    assert net.info() == info
    assert net.edges.equals(edges)
    assert "mine" not in net.nodes


@pytest.mark.parametrize(
    "tags",
    [
        {"highway": "motorway"},
        {"highway": "primary", "toll": "yes"},
        {"highway": "primary", "maxspeed": "50"},
        {"highway": "residential", "surface": "sand", "oneway": "-1"},
    ],
)
def test_a_new_street_obeys_its_tags_and_the_signal_that_it_joins(town, tags):
    ways, signal = dict.fromkeys(("AEB", "CFD", "BD"), {}), {"F": {"highway": "traffic_signals"}}  # noqa: RUF024
    old, new = (
        town(BANKS, ways, signal),
        town(BANKS, ways | {"EF": tags, "DH": {"highway": "service"}}, signal),
    )
    bridge = gpd.GeoDataFrame([tags], geometry=[line(old, "EF")], crs=4326)
    changed = routing.scenario(
        old.load(avoid=["tolls"]),
        add=pd.concat(
            [
                bridge,
                gpd.GeoDataFrame({"highway": ["service"]}, geometry=[line(old, "DH")], crs=4326),
            ]
        ),
    )
    points = [old["AE"], old["CF"]]
    right = routing.matrix(new.load(avoid=["tolls"]), points)
    np.testing.assert_allclose(routing.matrix(changed, points), right, atol=0.05)
    assert changed.edges["osmid"].min() == -2
