import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import routing

BLOCK = """
    A.......B
    ..........
    ..........
    D.......C
"""


def test_a_long_street_wins_over_a_nearer_junction(town):
    t = town("A...................B\n\n..........D\n..........C", "AB BC CD", step=50)
    point = t.point(500, -5)
    assert routing.snap(t.load(), [point])["distance"][0] == pytest.approx(5, abs=0.05)
    assert routing.route(t.load(), point, t["A"]).length == pytest.approx(505, abs=0.1)


def test_nearness_is_in_metres_not_degrees(town):
    t = town("A.B\n...\n..C", {"AB": {"name": "North"}, "BC": {"name": "East"}}, corner=(60, 7))
    assert routing.snap(t.load(), t.point(50, -67))["name"][0] == "East"


def test_it_agrees_with_shapely_in_a_projection(helsinki):
    random = np.random.default_rng(0)
    lat, lon = random.uniform(60.16, 60.185, 1500), random.uniform(24.93, 24.96, 1500)
    points = gpd.GeoSeries.from_xy(lon, lat, crs=4326)
    local = "+proj=aeqd +lat_0=60.17 +lon_0=24.94 +R=6371009"
    streets = helsinki.edges.to_crs(local).union_all()
    snapped = routing.snap(helsinki, points, snap_to="nearest")
    assert np.allclose(
        snapped["distance"], points.to_crs(local).distance(streets), rtol=1e-3, atol=0.03
    )
    lines = helsinki.edges.geometry.to_crs(local)[snapped["edge"]].array
    along = shapely.line_interpolate_point(lines, snapped["fraction"], normalized=True)
    assert shapely.distance(along, snapped.geometry.to_crs(local).array).max() < 0.05


@pytest.mark.parametrize("tags", [{"highway": "motorway"}, {"tunnel": "yes"}, {"route": "ferry"}])
def test_a_street_is_preferred_to_a_motorway_tunnel_or_ferry(town, tags):
    t = town("A........B\nD........C", {"AB": tags, "BCDA": {}}, step=23)
    point = t.point(100, -3)
    assert routing.snap(t.load(), point)["distance"][0] == pytest.approx(20, abs=0.1)
    assert routing.snap(t.load(), point, snap_to="any")["distance"][0] == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize(
    "stray", [{"EF": {}}, {"AEF": {"oneway": "yes"}}, {"FEA": {"oneway": "yes"}}]
)
def test_a_fragment_or_a_spur_loses_to_the_network_nearby(town, stray):
    t = town(".E..F\nA.......B\n\n\n\n\n\nD.......C", {"ABCDA": {}} | stray, step=35)
    point = t.point(90, -5)
    assert routing.snap(t.load(), point)["distance"][0] == pytest.approx(30, abs=0.1)
    assert routing.route(t.load(), point, t["C"]).length > 0
    assert routing.route(t.load(), t["C"], point).length > 0


def test_an_island_routes_within_itself_whatever_else_is_asked(town):
    t = town("A.......B..........E.F\n\n\n\nD.......C", "ABCDA EF")
    assert (t.way("E", "F"), t.way("E", "A")) == ("EF", None)
    alone, together = (routing.snap(t.load(), [t[c] for c in ask]) for ask in ("EF", "EFAC"))
    pd.testing.assert_frame_equal(alone, together.iloc[:2])


def test_a_far_point_is_refused_with_its_distance(town):
    t = town(BLOCK, "ABCDA")
    with pytest.raises(routing.OffNetwork, match=r"destination.* 6\.00 km") as refusal:
        routing.route(t.load(), t["A"], t.point(0, 6000))
    assert "swap" not in str(refusal.value)
    allowed = routing.route(t.load(), t["A"], t.point(0, 6000), max_distance=7000)
    assert allowed.length == allowed.approach == pytest.approx(6000, abs=0.1)


@pytest.mark.parametrize("corner", [(50, 7), (35.6, 139.7)])
def test_swapped_coordinates_get_a_hint(town, corner):
    t = town(BLOCK, "ABCDA", corner=corner)
    with pytest.raises(routing.OffNetwork, match="swap latitude and longitude"):
        routing.route(t.load(), t["A"][::-1], t["C"])


def test_bad_points_keep_their_rows_and_are_summed_up(town, caplog):
    t = town(BLOCK, "ABCDA")
    points = {"ok": t["A"], "far": (51, 7), "none": None, "wild": (np.inf, 1e300), "who": "Nowhere"}
    snapped = routing.snap(t.load(), points)
    assert snapped.index.tolist() == list(points)
    assert (
        snapped.geometry.isna().tolist() == snapped["problem"].notna().tolist() == [0, 1, 1, 1, 1]
    )
    assert snapped["distance"]["far"] == pytest.approx(111_195, abs=1)
    assert "4 of 5 points could not be placed" in caplog.text


def test_points_come_in_many_forms(town):
    t = town(BLOCK, "ABCDA")
    net, (lat, lon) = t.load(), t.point(120, -10)
    point = gpd.GeoSeries([shapely.Point(lon, lat)], crs=4326)
    forms = [
        *([(lat, lon)], np.array([[lat, lon]]), f"{lat}, {lon}", point[0], point.to_crs(32632)),
        point.to_crs(32632).buffer(1).to_frame("shape").set_geometry("shape"),
        pd.DataFrame({"Longitude": [lon], "LAT": [lat]}),
    ]
    for form in forms:
        assert routing.snap(net, form)["distance"].tolist() == pytest.approx([10], abs=0.1)
    assert len(routing.snap(net, [])) == 0
    with pytest.raises(routing.BadInput, match="points must be"):
        routing.snap(net, [(1, 2, 3)])
