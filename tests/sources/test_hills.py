import math
import zipfile
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
import shapely

import routing
from tests.terrain import slope, write_raster

STREET = "A" + " " * 19 + "B" + " " * 19 + "C"  # Two kilometres.


@pytest.fixture
def raster(tmp_path):
    (folder := tmp_path / "heights").mkdir()
    return lambda ground, name="ground.tif", **more: write_raster(folder / name, ground, **more)


def tobler(gradient):
    return math.exp(-3.5 * abs(gradient + 0.05)) / math.exp(-3.5 * 0.05)


@pytest.mark.parametrize(("crs", "cell"), [(32632, 2), (3035, 30), (3857, 15), (4326, 0.0008)])
def test_a_slope_is_the_same_in_any_crs(town, raster, crs, cell):
    drawn = town(STREET, "AB BC")
    net = drawn.load(mode="walk", elevation=raster(slope(0.1), crs=crs, cell=cell))
    assert sorted(net.nodes["elevation"]) == pytest.approx([200, 300, 400], abs=0.5)
    assert sorted(net.edges["grade"]) == pytest.approx([-0.1, -0.1, 0.1, 0.1], abs=0.001)
    up, down = (routing.route(net, drawn[a], drawn[b]) for a, b in ("AC", "CA"))
    assert (up.ascent, up.descent, down.descent) == pytest.approx((200, 0, 200), abs=1)
    assert up.time == pytest.approx(1440 / tobler(0.1), rel=0.01)
    assert down.time == pytest.approx(1440 / tobler(-0.1), rel=0.01)


def test_bikes_feel_a_hill_and_cars_do_not(town, raster):
    drawn, file = town(STREET, "ABC"), raster(slope(0.05))

    def slowing(mode, a, b):
        hilly, flat = (drawn.load(mode=mode, elevation=each) for each in (file, None))
        return (
            routing.route(hilly, drawn[a], drawn[b]).time
            / routing.route(flat, drawn[a], drawn[b]).time
        )

    assert slowing("bike", *"AC") == pytest.approx(6.01 / (6.01 - 5 * 0.4002), rel=0.01)
    assert slowing("bike", *"CA") == pytest.approx(6.01 / (6.01 + 5 * 0.2379), rel=0.01)
    assert slowing("drive", *"AC") == 1


def ridge(east, _):
    return 100 + 400 * np.clip(1 - np.abs(east - 1000) / 450, 0, 1)


@pytest.mark.parametrize("tag", ["tunnel", "bridge"])
def test_a_tunnel_or_bridge_runs_between_its_ends(town, raster, tag):
    drawing = "A" + " " * 9 + "B" + " " * 9 + "C" + " " * 9 + "D" + " " * 9 + "E"
    carried = town(drawing, {"AB": {}, "BC": {tag: "yes"}, "CD": {tag: "yes"}, "DE": {}})
    over = town(drawing, "AE")
    under, across = (
        routing.route(each.load(mode="walk", elevation=raster(ridge)), each["A"], each["E"])
        for each in (carried, over)
    )
    assert (under.ascent, under.time) == pytest.approx((0, 1440), abs=1)
    assert (across.ascent, across.descent) == pytest.approx((400, 400), abs=15)


def test_stairs_climb_to_a_bridge(town, raster):
    drawing = "A" + " " * 19 + "B" + " " * 19 + "C\n\n" + " " * 20 + "D"
    drawn = town(
        drawing, {"ABC": {"bridge": "yes"}, "DB": {"highway": "steps"}, "AD": {}, "DC": {}}
    )
    net = drawn.load(mode="walk", elevation=raster(lambda east, _: 600 - ridge(east, 0)))
    assert net.nodes.set_index("osmid")["elevation"][ord("B")] == pytest.approx(500, abs=1)


@pytest.mark.parametrize("cell", [2, 10, 30])
def test_noise_is_no_climb(town, raster, cell):
    drawn, random = town(STREET, "ABC"), np.random.default_rng(0)
    file = raster(lambda east, _: 100 + random.normal(0, 2, east.shape), cell=cell)
    found = routing.route(drawn.load(mode="walk", elevation=file), drawn["A"], drawn["C"])
    assert found.ascent < 15  # From cell to cell it would be over 70 m.


@pytest.mark.parametrize("declared", [{"nodata": -32768}, {}])
def test_voids_are_filled(town, raster, declared):
    def holed(east, north):
        return np.where(np.hypot(east - 1000, north) < 200, -32768, slope(0.05)(east, north))

    drawn = town(STREET, "AB BC")
    net = drawn.load(mode="walk", elevation=raster(holed, **declared))
    found = routing.route(net, drawn["A"], drawn["C"])
    assert (found.ascent, found.descent) == pytest.approx((100, 0), abs=2)
    assert net.info()["streets_without_heights"] == 0


def test_tiles_that_meet_and_tiles_that_miss(town, raster, caplog):
    drawn = town(STREET, "AB BC")
    west = raster(slope(0.05), "west.tif", box=(-300, -300, 1300, 300))
    part = drawn.load(mode="walk", elevation=west)
    assert "miss 1 of 2 streets" in caplog.text
    assert routing.route(part, drawn["A"], drawn["B"]).ascent == pytest.approx(50, abs=0.5)
    assert math.isnan(routing.route(part, drawn["A"], drawn["C"]).ascent)
    east = raster(slope(0.05), "east.tif", box=(1300, -300, 2400, 300), crs=3857)
    for both in ([west, east], west.parent):
        whole = routing.route(drawn.load(elevation=both), drawn["A"], drawn["C"])
        assert (whole.ascent, whole.descent) == pytest.approx((100, 0), abs=0.5)
    with pytest.raises(routing.BadInput, match="misses the streets"):
        drawn.load(elevation=raster(slope(0), "far.tif", box=(5000, 0, 6000, 500)))


def test_srtm_tiles_and_feet(town, raster, tmp_path):
    drawn = town(STREET, "ABC", corner=(50.5, 7.5))
    (tile := tmp_path / "N50E007.hgt").write_bytes(np.tile(np.arange(1201, dtype=">i2"), 1201))
    with zipfile.ZipFile(packed := tmp_path / "N50E007.hgt.zip", "w") as archive:
        archive.write(tile, tile.name)
    for file in (tile, packed):
        assert drawn.load(elevation=file).nodes["elevation"].min() == pytest.approx(600, abs=0.1)
    in_feet = town(STREET, "ABC").load(elevation=raster(slope(0), units="ft"))
    assert in_feet.nodes["elevation"].tolist() == pytest.approx([60.96] * 2)
    tile.write_bytes(b"cut off")
    with pytest.raises(routing.BadFile, match="damaged"):
        drawn.load(elevation=tile)


def test_heights_of_a_graph_count_both_ways():
    graph = nx.MultiDiGraph(crs=4326)
    graph.add_node(1, x=7, y=50, elevation=100)
    graph.add_node(2, x=7, y=50.009, elevation="200")
    graph.add_edge(1, 2, highway="residential", oneway=True, grade=0.1)
    net = routing.from_networkx(graph, mode="walk")
    edges = net.edges.sort_values("reversed")
    assert edges["grade"].tolist() == pytest.approx([0.1, -0.1], abs=0.001)
    assert edges["time"].tolist() == pytest.approx(
        [720 / tobler(0.1), 720 / tobler(-0.1)], rel=0.01
    )
    flat = routing.from_networkx(graph, mode="walk", elevation=False)
    assert (flat.edges["time"].nunique(), sorted(flat.edges["grade"])) == (1, [-0.1, 0.1])


def test_heights_reach_tables_files_and_scenarios(town, raster, tmp_path):
    drawn = town(STREET + "\n\n\n\nD", "ABC AD")
    drawn.load(mode="walk", elevation=raster(slope(0.1))).save(tmp_path / "hills.routing")
    net, trip = routing.load(tmp_path / "hills.routing"), (drawn["BC"], drawn["AB"])
    found = routing.route(net, *trip)
    assert (found.descent, found.edges["descent"].sum()) == pytest.approx((100, 100), abs=0.1)
    assert routing.routes(net, *([end] for end in trip))["descent"][0] == found.descent
    assert found.heights.iloc[[0, -1]].to_numpy().ravel() == pytest.approx(
        [0, 350, 1000, 250], abs=0.2
    )
    found.save(tmp_path / "walk.gpx")
    heights = ElementTree.parse(tmp_path / "walk.gpx").findall(".//{*}trkpt/{*}ele")
    assert [float(each.text) for each in heights] == pytest.approx([350, 300, 250], abs=0.2)
    assert "0 m up, 100 m down" in routing.draw(found).get_root().render()

    short_cut = routing.scenario(net, add=shapely.LineString([drawn["D"][::-1], drawn["AB"][::-1]]))
    climb = routing.route(short_cut, drawn["D"], drawn["C"])
    assert (climb.ascent, climb.descent) == pytest.approx((200, 0), abs=0.5)
    assert climb.time == pytest.approx(
        (539 / tobler(50 / 539) + 1500 / tobler(0.1)) * 0.72, rel=0.01
    )
    assert routing.route(drawn.load(), *trip).ascent is None


def test_a_wheelchair_goes_round_what_is_too_steep(town, raster):
    drawn = town("A   B\n\n\n\n\n\n\n\n  C", "AB ACB")
    file = raster(slope(0.12))
    assert drawn.way("A", "B", drawn.load(mode="wheelchair", elevation=file)) == "ACB"
    assert drawn.way("A", "B", drawn.load(mode="wheelchair")) == "AB"


def test_a_part_of_an_edge_has_its_own_gradient(town, raster):
    drawn = town(STREET + "\n\n\n\nD", "AC AD")
    net = drawn.load(mode="walk", elevation=raster(lambda east, _: 300 - abs(east - 1000) / 10))
    foot, top = drawn.point(200, 0), drawn.point(800, 0)
    cut = routing.scenario(
        net, add=shapely.LineString([drawn["D"][::-1], drawn.point(900, 0)[::-1]])
    )
    for each in (net, cut):
        times = routing.matrix(each, [foot, top, drawn["A"]]).to_numpy()
        expected = 432 / tobler(0.1), 432 / tobler(-0.1), 576 / tobler(0.1), 576 / tobler(-0.1)
        assert times[[0, 1, 2, 1], [1, 0, 1, 2]] == pytest.approx(expected, rel=0.01)
        assert routing.route(each, foot, top).time == pytest.approx(times[0, 1])


def test_a_wheelchair_does_not_cross_the_hillside_to_a_better_street(town, raster):
    drawn = town("A B C\n\n\n\n    D", "ABC CD")
    home, file = drawn["AB"], raster(slope(0.2))
    walk = drawn.load(mode="walk", elevation=file)
    chair = drawn.load(mode="wheelchair", elevation=file)
    assert routing.matrix(walk, [home], [drawn["D"]]).iloc[0, 0] < np.inf
    assert routing.matrix(chair, [home, drawn["C"]], [drawn["D"]])[0].tolist() == [
        np.inf,
        pytest.approx(200 / 4 * 3.6, rel=0.05),
    ]
    assert chair.info()["closed_km"] == 0.2
