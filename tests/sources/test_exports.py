"""Files as other programs write them."""

import gzip
import json
import subprocess
import sys
import zipfile

import geopandas as gpd
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import shapely

import routing
from tests.drawn import as_xml

WEST, EAST, SOUTH, NORTH, MIDDLE = (-100, 0), (100, 0), (0, -100), (0, 100), (0, 0)
CORNER = np.array([385_000, 6_672_000, 0])


def layer(lines, **columns):
    shapes = [shapely.LineString(np.array(line) + CORNER[: len(line[0])]) for line in lines]
    return gpd.GeoDataFrame(columns, geometry=shapes, crs=3067)


def joins(lines, start=WEST, goal=NORTH, **options):
    ends = gpd.GeoSeries(shapely.points(np.array([start, goal]) + CORNER[:2]), crs=3067)
    net = routing.from_lines(lines, **options)
    return routing.matrix(net, ends, snap_to="nearest").iloc[0, 1] < np.inf


WHOLE = [[WEST, MIDDLE, EAST], [SOUTH, MIDDLE, NORTH]]
SPLIT = [[WEST, MIDDLE], [MIDDLE, EAST], [SOUTH, MIDDLE], [MIDDLE, NORTH]]


@pytest.mark.parametrize(
    "lines",
    [
        layer(WHOLE, MTFCC=["S1400", "S1100"]),
        layer(WHOLE, MTFCC=["S1100", "S1100"]),
        layer(WHOLE, MTFCC=["S1400", "S1630"]),
        layer(SPLIT, MTFCC=["S1400", "S1400", "S1100", "S1100"]),
        layer(WHOLE, LAYER=[0, 1]),
        layer(WHOLE, bridge=["F", "T"]),
        layer(SPLIT, tunnel=["yes", "yes", None, None]),
        layer(SPLIT, F_ZLEV=[0, 0, 0, 1], T_ZLEV=[0, 0, 1, 0]),
        layer(SPLIT, from_elev=[0, 0, 0, 1], to_elev=[0, 0, 1, 0]),
        layer([[(*p, 5) for p in WHOLE[0]], [(*SOUTH, 5), (*MIDDLE, 12), (*NORTH, 5)]]),
    ],
)
def test_lines_on_different_levels_do_not_join(lines):
    assert (joins(lines), joins(lines, level=False)) == (False, True)
    assert (joins(lines, goal=EAST), joins(lines, start=SOUTH)) == (True, True)


def test_a_bridge_or_ramp_joins_the_street_that_it_ends_on():
    spur = [WHOLE[0], [MIDDLE, NORTH]]
    assert joins(layer(spur, layer=[0, 1]))
    assert joins(layer(spur, MTFCC=["S1100", "S1630"]))
    assert not joins(layer(spur, MTFCC=["S1100", "S1400"]))
    assert joins(layer([*spur, [MIDDLE, (50, 100)]], layer=[0, 1, 1]))
    assert joins(layer(WHOLE, level=[1, 3]))  # These are ranks.
    assert not joins(layer(WHOLE, floor=[1, 3]), level="floor")


def streets(net):
    return net.edges.groupby(["osmid", "reversed"])[["length", "time"]].sum()


@pytest.mark.parametrize("form", ["gdal", "columns", "json"])
def test_osm_as_lines_gives_its_roads_and_one_ways(town, tmp_path, form):
    ways = {
        "AB": {"oneway": "yes", "maxspeed": "30"},
        "BC": {"oneway": "-1"},
        "CD": {"access": "no"},
    }
    ways |= {
        "AE": {"highway": None, "waterway": "river"},
        "EF": {"highway": None, "railway": "rail"},
    }
    ways |= {"BF": {"highway": "construction"}, "CGHC": {"junction": "roundabout"}}
    t = town("A.B.C.D\n\nE.F.G.H", ways)
    lines = gpd.read_file(t.path, layer="lines")
    tags = [e["tags"] for e in t.elements if e["type"] == "way"]
    if form == "columns":
        ids = {"@id": "way/" + lines["osm_id"]}
        lines = gpd.GeoDataFrame(pd.DataFrame(tags).assign(**ids), geometry=lines.geometry)
    elif form == "json":
        lines = lines[["osm_id", "highway", "geometry"]].assign(tags=list(map(json.dumps, tags)))
    lines.to_file(tmp_path / "lines.gpkg")
    pd.testing.assert_frame_equal(
        streets(routing.load(tmp_path / "lines.gpkg")), streets(t.load()), atol=0.01
    )


def test_geofabriks_columns():
    lines = layer(
        SPLIT, osm_id=list("1234"), fclass=["primary", "primary", "track_grade2", "river"]
    )
    edges = routing.from_lines(lines.assign(oneway=list("FTBB"), maxspeed=0, bridge="F")).edges
    assert sorted(zip(edges["osmid"], edges["reversed"], strict=True)) == [(1, False), (2, True)]


def test_tags_that_a_shapefile_has_cut_off_are_refused():
    tags = f'"name:xx"=>"{"x" * 300}","oneway"=>"yes"'[:254]
    with pytest.raises(routing.BadInput, match="cut off"):
        routing.from_lines(layer(WHOLE, highway=["primary"] * 2, other_tags=tags))


@pytest.mark.parametrize(("mode", "suffix"), [("drive", "gpkg"), ("walk", "geojson")])
def test_our_own_edges_come_back_as_the_same_streets(tmp_path, mode, suffix):
    net = routing.scenario(routing.load("helsinki", mode=mode), close="Bulevardi")
    routing.write_table(net.edges, path := tmp_path / f"edges.{suffix}")
    again = routing.load(path)
    columns = ["osmid", "length", "time", "oneway", "destination_only"]
    tables = (
        n.edges[columns].round(3).sort_values(columns, ignore_index=True) for n in (again, net)
    )
    pd.testing.assert_frame_equal(*tables)
    with pytest.raises(routing.BadInput, match=f"mode '{mode}'"):
        routing.load(path, mode="bike")


def merged_graph(**attributes):
    graph = nx.MultiDiGraph(crs="epsg:4326")
    graph.add_nodes_from((n, {"x": 7 + n / 1000, "y": 50}) for n in range(3))
    for u, v, data in ((0, 1, {"osmid": [70, 50], **attributes}), (1, 2, {"osmid": 90})):
        graph.add_edges_from([(u, v), (v, u)], **{"highway": "residential", "oneway": False} | data)
    return graph


def test_a_merged_edge_answers_to_each_way_and_is_open_only_if_all_are(tmp_path):
    routing.from_networkx(merged_graph()).save(tmp_path / "merged.routing")
    for way in ("way/50", "way/70", 70, {"osmid": ["70"]}):
        closed = routing.scenario(routing.load(tmp_path / "merged.routing"), close=way).edges
        assert closed["osmid"][closed["closed"]].tolist() == [50, 50]
    for part in ({"highway": ["residential", "track"]}, {"motorcar": ["destination", "forestry"]}):
        assert set(routing.from_networkx(merged_graph(**part)).edges["osmid"]) == {90}


@pytest.mark.parametrize("directed", [True, False])
def test_osmnxs_geopackage(tmp_path, directed):
    import osmnx as ox

    graph = merged_graph()
    graph.add_edge(
        2,
        0,
        osmid=95,
        oneway=True,
        geometry=shapely.LineString([(7.002, 50), (7.001, 50.001), (7, 50)]),
    )
    ox.save_graph_geopackage(graph, tmp_path / "graph.gpkg", directed=directed)
    net = routing.load(tmp_path / "graph.gpkg")
    assert sorted(net.edges["osmid"]) == [50, 50, 90, 90, 95]
    assert net.edges.query("osmid == 95").geometry.iloc[0].coords[0] == (7.002, 50)


@pytest.fixture
def street(town):
    return town(
        "A.B.C\n..D", {"AB": {}, "BC": {"oneway": "yes"}, "BD": {}}, {"D": {"shop": "bakery"}}
    )


def ways_in(path):
    return sorted(routing.load(path).edges["osmid"])


@pytest.mark.parametrize(
    "changed",
    [
        '<way id="3" action="delete" version="1">{0}</way>',
        '<way id="3" version="1">{0}</way><way id="3" version="2" visible="false"/>',
        '<way id="3" version="2"><nd ref="66"/></way><way id="3" version="1">{0}</way>',
    ],
)
def test_only_the_live_newest_version_counts(street, changed):
    without = as_xml([e for e in street.elements if (e["type"], e["id"]) != ("way", 3)]).decode()
    street.path.write_text(
        without.replace(
            "</osm>",
            changed.format('<nd ref="66"/><nd ref="68"/><tag k="highway" v="road"/>') + "</osm>",
        )
    )
    assert ways_in(street.path) == [1, 1, 2]


def test_a_deleted_place_is_gone(street):
    street.path.write_text(
        street.path.read_text().replace('<node id="68"', '<node action="delete" id="68"')
    )
    assert len(routing.places(street.path, tags="shop")) == 0


@pytest.mark.parametrize("form", ["json", "json with geometry", "xml with geometry", "no node ids"])
def test_overpass_replies(street, tmp_path, form):
    nodes = {e["id"]: {"lat": e["lat"], "lon": e["lon"]} for e in street.elements if "lat" in e}
    ways = [
        e | {"geometry": [nodes[n] for n in e["nodes"]]} for e in street.elements if "nodes" in e
    ]
    path = tmp_path / ("export.osm" if "xml" in form else "export.json")
    if "xml" in form:
        text = as_xml(ways).decode()
        for osmid, at in nodes.items():
            text = text.replace(
                f'ref="{osmid}"', f'ref="{osmid}" lat="{at["lat"]}" lon="{at["lon"]}"'
            )
        path.write_text(text)
    else:
        ways = [way | {"nodes": []} for way in ways] if form == "no node ids" else ways
        path.write_text(json.dumps({"elements": street.elements if form == "json" else ways}))
    pd.testing.assert_frame_equal(streets(routing.load(path)), streets(street.load()))


def test_a_reply_that_timed_out_is_refused(street, tmp_path):
    remark = "runtime error: Query timed out"
    street.path.write_text(
        street.path.read_text().replace("</osm>", f"<remark>{remark}</remark></osm>")
    )
    (reply := tmp_path / "reply.json").write_text(
        json.dumps({"elements": street.elements, "remark": remark})
    )
    for read in (street.load, lambda: routing.load(reply), lambda: routing.read_points(reply)):
        with pytest.raises(routing.BadFile, match="timed out"):
            read()


SITES = gpd.GeoDataFrame(
    {"name": ["a", "b"]}, geometry=shapely.points([7, 7.1], [50, 50.1]), crs=4326
)
CSV = b"name,lat,lon\na,50,7\nb,50.1,7.1\n"
KML = """<kml xmlns="http://www.opengis.net/kml/2.2"><Document>
<Placemark><name>a</name><Point><coordinates>7,50,0</coordinates></Point></Placemark>
<Placemark><name>b</name><Point><coordinates>7.1,50.1,0</coordinates></Point></Placemark>
</Document></kml>"""
RECORDS = [{"name": "a", "lat": 50, "lon": 7}, {"name": "b", "lat": 50.1, "lon": 7.1}]


def zipped_shapefile(path):
    SITES.to_file(path.with_name("sites.shp"))
    with zipfile.ZipFile(path, "w") as archive:
        for part in path.parent.glob("sites.*"):
            archive.write(part, f"export/{part.name}")
            archive.writestr(f"__MACOSX/export/._{part.name}", "shadow")


def zipped_table(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("export/sites.csv", CSV)


WRITERS = {
    "a.csv.gz": lambda path: path.write_bytes(gzip.compress(CSV)),
    "a.geojson.gz": lambda path: path.write_bytes(
        gzip.compress(SITES.to_json(drop_id=True).encode())
    ),
    "a.kml": lambda path: path.write_text(KML),
    "a.gpx": lambda path: path.write_text(
        '<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">'
        '<wpt lat="50" lon="7"><name>a</name></wpt>'
        '<wpt lat="50.1" lon="7.1"><name>b</name></wpt></gpx>'
    ),
    "shapes.zip": zipped_shapefile,
    "table.zip": zipped_table,
    "records.json": lambda path: path.write_text(json.dumps(RECORDS)),
    "wrapped.json": lambda path: path.write_text(json.dumps({"count": 2, "results": RECORDS})),
}


@pytest.mark.parametrize("name", WRITERS)
def test_points_in_other_formats(tmp_path, name):
    WRITERS[name](tmp_path / name)
    points = routing.read_points(tmp_path / name)
    assert (points.index.tolist(), points.geometry.x.tolist(), points.geometry.y.tolist()) == (
        ["a", "b"],
        [7, 7.1],
        [50, 50.1],
    )


def test_places_in_an_overpass_reply(street, tmp_path):
    (path := tmp_path / "shops.json").write_text(json.dumps({"elements": street.elements}))
    assert routing.read_points(path).geometry["node/68"].coords[0][::-1] == street["D"]
    assert routing.places(path, tags="shop").index.tolist() == ["node/68"]


def test_a_feature_that_gdal_would_skip_keeps_its_row(tmp_path, caplog):
    content = json.loads(SITES.to_json(drop_id=True))
    del content["features"][0]["type"]
    content["features"].append(None)
    (path := tmp_path / "a.geojson").write_text(json.dumps(content))
    assert routing.read_points(path).geometry.isna().tolist() == [False, False, True]
    assert "2 of the 3 features" in caplog.text


def test_a_layer_or_crs_that_the_file_contradicts_is_refused(tmp_path):
    SITES.to_file(tmp_path / "a.gpkg", layer="clinics")
    for options, message in (
        ({"layer": "homes"}, "no layer 'homes'"),
        ({"crs": 3067}, "names another"),
        ({"encoding": "big5"}, "plain text"),
    ):
        with pytest.raises(routing.BadInput, match=message):
            routing.read_points(tmp_path / "a.gpkg", **options)


def test_columns_whose_names_clash_are_all_written(tmp_path):
    table = SITES.assign(ID=["x", "y"], fid=["p", "p"], geom=[1, 2], NAME=["A", "B"], lat=[1, 2])
    table.index = pd.Index(["node/1", "node/2"], name="id")
    routing.write_table(table, tmp_path / "a.gpkg")
    routing.write_table(table.assign(id=[5, 6]), tmp_path / "a.csv")
    assert gpd.read_file(tmp_path / "a.gpkg").iloc[0].tolist()[:-1] == [
        "node/1",
        "a",
        "x",
        "p",
        1,
        "A",
        1,
    ]
    assert pd.read_csv(tmp_path / "a.csv").iloc[0].tolist() == [
        "node/1",
        "a",
        "x",
        "p",
        1,
        "A",
        1,
        5,
        50,
        7,
    ]


def test_a_closed_way_is_an_area_only_if_its_tags_say_so(town):
    ways = {"ABCA": {"junction": "roundabout"}, "DEFD": {"area": "yes"}}
    found = routing.places(town("A.B.D.E\n..C...F", ways).path, tags="highway")
    assert found.geom_type.tolist() == ["LineString", "Polygon"]


def test_a_point_outside_the_clipped_area_is_reported(tmp_path):
    routing.load("helsinki", bbox=(24.935, 60.164, 24.945, 60.17)).save(tmp_path / "part.routing")
    net = routing.load(tmp_path / "part.routing")
    with pytest.raises(routing.OffNetwork, match="outside the area"):
        routing.route(net, (60.166, 24.94), (60.174, 24.95))
    assert routing.matrix(net, [(60.166, 24.94), (60.171, 24.94)]).iloc[0].isna().tolist() == [
        False,
        True,
    ]


def test_the_draft_of_a_killed_writer_is_removed_by_the_next(tmp_path):
    code = (
        "import os, sys\n"
        "from routing.support.files import replacing\n"
        "with replacing(sys.argv[1]) as draft:\n"
        "    draft.write_text('half')\n"
        "    os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "a.csv"])
    assert len(list(tmp_path.iterdir())) == 1
    routing.write_table(SITES, tmp_path / "a.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_an_export_keeps_its_junctions_in_tunnels_and_its_barriers():
    tags = [{"highway": "residential"}, {"highway": "residential", "tunnel": "yes", "layer": "-1"}]
    lines = layer(WHOLE, tags=tags)
    assert joins(lines)
    bollard = {"tags": [{"barrier": "bollard"}], "geometry": [lines.intersection_all()]}
    assert not joins(pd.concat([lines, gpd.GeoDataFrame(bollard, crs=lines.crs)]))


def test_records_with_shapes_or_bare_coordinates(tmp_path):
    path, point = tmp_path / "a.json", {"type": "Point", "coordinates": [-73.98, 40.75]}
    path.write_text(json.dumps([{"id": "a", "geometry": point}]))
    assert routing.read_points(path).geometry["a"].y == 40.75
    path.write_text(json.dumps([{"id": "a", "coordinates": point["coordinates"]}]))
    with pytest.raises(routing.BadInput, match="latitude or longitude first"):
        routing.read_points(path)


@pytest.mark.parametrize("suffix", ["gpkg", "parquet"])
def test_durations_and_classes_are_written(tmp_path, suffix):
    table = layer(WHOLE, took=pd.to_timedelta([1, 2], "min"), band=pd.cut([1, 9], [0, 5, 10]))
    routing.write_table(table, tmp_path / f"a.{suffix}")
    read = routing.read_points(tmp_path / f"a.{suffix}")
    assert (read["took"].tolist(), read["band"].tolist()) == ([60, 120], ["(0, 5]", "(5, 10]"])
