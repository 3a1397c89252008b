import bz2
import contextlib
import functools
import gzip
import json
import zipfile
from types import SimpleNamespace

import osmium
import pytest
import shapely
from geopandas import GeoSeries
from geopandas.testing import assert_geodataframe_equal
from hypothesis import given
from hypothesis import strategies as st

import routing
from routing.sources.samples import sample_path
from tests.drawn import Town, as_xml, restriction

NAME = "Rue d'Été, 100% = <b>@ 東京\\"


def written(tmp_path, nodes, *ways):
    elements = [
        {"type": "node", "id": i, "lat": lat, "lon": lon} for i, (lat, lon) in nodes.items()
    ]
    tags = {"highway": "residential"}
    elements += [{"type": "way", "id": -n, "nodes": w, "tags": tags} for n, w in enumerate(ways, 1)]
    (tmp_path / "streets.osm").write_bytes(as_xml(elements))
    return routing.load(tmp_path / "streets.osm")


def test_every_format_and_order_gives_one_network(town, tmp_path):
    t = town("A.B.C\n..D", {"ABC": {"name": NAME}, "BD": {"oneway": "yes"}})
    xml = t.path.read_bytes()
    (tmp_path / "a.osm.gz").write_bytes(gzip.compress(xml))
    (tmp_path / "B.OSM.BZ2").write_bytes(bz2.compress(xml))
    with zipfile.ZipFile(tmp_path / "d.osm.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("maps/d.osm", xml)
    (tmp_path / "unsorted.osm").write_bytes(as_xml(t.elements[::-1] * 2))
    with osmium.SimpleWriter(tmp_path / "c.osm.pbf") as writer:
        osmium.apply(t.path, writer)
    assert NAME in t.load().edges["name"].tolist()
    for path in tmp_path.iterdir():
        assert_geodataframe_equal(routing.load(path).edges, t.load().edges)


@pytest.mark.parametrize(
    "form",
    ["pbf_dense_nodes=false", "pbf_compression=none", "pbf_compression=lz4", "add_metadata=false"],
)
def test_every_form_of_pbf_gives_the_same(tmp_path, form):
    with osmium.SimpleWriter(osmium.io.File(tmp_path / "a.pbf", f"pbf,{form}")) as writer:
        osmium.apply(sample_path("helsinki"), writer)
    assert_geodataframe_equal(
        routing.load(tmp_path / "a.pbf").edges, routing.load("helsinki").edges
    )


def test_ways_that_carry_their_locations_need_no_nodes(tmp_path):
    file = osmium.io.File(tmp_path / "a.pbf", "pbf,locations_on_ways=true")
    with osmium.SimpleWriter(file) as writer:
        for item in osmium.FileProcessor(sample_path("helsinki")).with_locations():
            if item.tags:
                writer.add(item)
    assert_geodataframe_equal(
        routing.load(tmp_path / "a.pbf").edges, routing.load("helsinki").edges
    )


def test_large_and_negative_ids_are_exact(tmp_path):
    ids = [6568913078, 2**63 - 1, -5]
    net = written(tmp_path, {i: (50, 7 + n / 1000) for n, i in enumerate(ids)}, ids[:2], ids[1:])
    found = routing.route(net, (50, 7), (50, 7.002))
    assert (found.nodes["osmid"].tolist(), found.edges["osmid"].tolist()) == (ids, [-1, -2])


def test_a_missing_node_leaves_a_gap_that_is_reported(tmp_path):
    net = written(tmp_path, {i: (50, 7 + i / 1000) for i in (1, 2, 3)}, [1, 2, 99, 3])
    assert sorted(net.nodes["osmid"]) == [1, 2]
    assert net.info()["ways_with_missing_nodes"] == 1


def test_coincident_nodes_join_at_no_cost(tmp_path):
    nodes = {1: (50, 7), 2: (50, 7.001), 3: (50, 7.001), 4: (50, 7.002)}
    found = routing.route(written(tmp_path, nodes, [1, 1, 2], [2, 3], [3, 4]), nodes[1], nodes[4])
    assert found.length == pytest.approx(142.9, abs=0.1)
    assert len(found.steps) == 2


def test_a_closed_way_with_no_junction_is_a_street(town):
    t = town("A...B\n\nD...C", "ABCDA")
    assert (t.way("AB", "AD"), t.way("B", "CD")) == ("A", "BC")


def test_a_road_crosses_the_antimeridian(tmp_path):
    lons = {1: 179.999, 2: 180, 3: -180, 4: -179.999}
    net = written(tmp_path, {i: (-16.8, lon) for i, lon in lons.items()}, [1, 2], [3, 4])
    found = routing.route(net, (-16.8, 179.999), (-16.8, -179.999))
    assert found.length == pytest.approx(213, abs=0.5)
    assert found.geometry.length == pytest.approx(0.002)
    assert found.stops[1] == pytest.approx((-16.8, -179.999))
    assert net.nodes["lon"].abs().max() <= 180
    found.save(tmp_path / "route.geojson")
    geometry = json.loads((tmp_path / "route.geojson").read_text())["features"][0]["geometry"]
    assert shapely.geometry.shape(geometry).length == pytest.approx(0.002)
    assert shapely.geometry.shape(geometry).bounds[::2] == (-180, 180)
    assert len(routing.load(tmp_path / "streets.osm", bbox=(179, -17, -179, -16)).edges) == 4


def test_a_file_is_clipped_as_it_loads(helsinki):
    bbox = (24.94, 60.166, 24.95, 60.172)
    clipped = routing.load("helsinki", bbox=bbox)
    assert 100 < len(clipped.edges) < len(helsinki.edges)
    assert clipped.edges.covered_by(shapely.box(*bbox)).all()
    projected = GeoSeries([shapely.box(*bbox).buffer(1e-9)], crs=4326).to_crs(3879)
    assert len(routing.load("helsinki", polygon=projected).edges) == len(clipped.edges)
    with pytest.raises(routing.BadInput, match="no streets"):
        routing.load("helsinki", bbox=(0, 0, 1, 1))
    with pytest.raises(routing.BadInput, match="west, south, east, north"):
        routing.load("helsinki", bbox=(24.95, 60.1, 24.94, 60.2))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.osm", b"", "is empty"),
        ("page.osm", b"<html></html>", "cannot read"),
        ("text.osm.pbf", b"hello, world", "cannot read"),
        ("cut.osm.pbf", sample_path("helsinki").read_bytes()[:300_000], "cannot read"),
        ("cut.osm.gz", gzip.compress(b'<osm version="0.6">' + bytes(999))[:25], "cannot read"),
        ("cut.osm.zip", b"PK", "cannot read"),
        ("ids.json", b'{"elements": [{"type": "relation", "id": [1]}]}', "cannot read"),
        ("blank.osm", b'<osm version="0.6"/>', "no streets"),
        ("bad.graphml", b"<graphml", "cannot read"),
        ("notes.txt", b"hello", "expected .osm.pbf"),
        ("absent.osm", None, "no such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_in_the_error(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(routing.RoutingError, match=message) as error:
        routing.load(tmp_path / name)
    assert name in str(error.value)


def test_a_file_too_large_for_the_memory_is_refused_unless_it_is_clipped(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**6))
    monkeypatch.setattr("routing.support.memory._ALWAYS_FITS", 0)
    with pytest.raises(routing.BadInput, match=r"la-serena.* needs .* GB.*bbox"):
        routing.load("la-serena")
    assert len(routing.load("la-serena", bbox=(-71.26, -29.91, -71.24, -29.89)).edges) > 100


@given(st.integers(0, 10**6), st.integers(1, 255))
def test_a_damaged_pbf_is_refused_or_read(tmp_path_factory, position, change):
    content = bytearray(uncompressed_pbf(tmp_path_factory.getbasetemp()))
    content[position % len(content)] ^= change
    (path := tmp_path_factory.getbasetemp() / "damaged.pbf").write_bytes(content)
    with contextlib.suppress(routing.RoutingError):
        assert routing.load(path).info()["edges"] > 0


@functools.cache
def uncompressed_pbf(folder):
    t = Town(
        folder, "A.B\nC.D", "AB BD ACD", relations=[restriction("no_right_turn", "AB", "B", "BD")]
    )
    with osmium.SimpleWriter(
        osmium.io.File(folder / "a.pbf", "pbf,pbf_compression=none")
    ) as writer:
        osmium.apply(t.path, writer)
    return (folder / "a.pbf").read_bytes()
