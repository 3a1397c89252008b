import json

import pytest

import routing
from tests.drawn import as_xml

CLINIC = {"amenity": "clinic"}


@pytest.fixture
def clinics(town):
    ways = {"ABCDA": CLINIC | {"name": "Square"}, "EFG": {}, "GHE": {}}
    outline = (
        {"type": "multipolygon", **CLINIC},
        [("way", "EFG", "outer"), ("way", "GHE", "outer")],
    )
    nodes = {"P": CLINIC, "Q": {"amenity": "cafe"}, "R": {"shop": "books"}}
    return town("A.B.E.F.P.Q.R\n\nD.C.H.G", ways, nodes, [outline])


def test_nodes_buildings_and_relations_from_a_file_in_any_order(clinics):
    clinics.path.write_bytes(as_xml(clinics.elements[::-1]))
    found = routing.places(clinics.path, tags=CLINIC)
    assert found.geom_type.to_dict() == {
        "node/80": "Point",
        "relation/1": "Polygon",
        "way/1": "Polygon",
    }
    assert found["name"]["way/1"] == "Square"
    assert len(routing.places(clinics.path, tags=["amenity=cafe,bar", "shop"])) == 2
    assert routing.places(clinics.path, tags={"amenity": "zoo"}).empty
    with pytest.raises(routing.BadInput, match="tags must be"):
        routing.places(clinics.path, tags={"amenity": 3})


def test_a_download_gives_the_same(clinics, server):
    server.elements = clinics.elements
    found = routing.places(point=(50, 7), radius=2000, tags=CLINIC)
    assert found.geom_equals(routing.places(clinics.path, tags=CLINIC)).tolist() == [True] * 3
    assert server.queries[0].startswith("[out:json][timeout:180];")
    server.elements = []
    assert routing.places(point=(50, 7), radius=2000, tags="shop").empty


def test_a_map_of_places_has_their_streets_and_tags():
    cafes = routing.places("helsinki", tags="amenity=cafe")
    with_streets = routing.draw(cafes).get_root().render()
    assert f"{len(cafes)} cafes" in with_streets
    cafes.attrs = {}
    assert len(with_streets) > len(routing.draw(cafes).get_root().render()) + 20_000


def test_a_reply_that_has_only_centres(tmp_path):
    elements = [
        {"type": "node", "id": 1, "lat": 50, "lon": 7},
        {"type": "way", "id": 1, "center": {"lat": 51, "lon": 7}, "nodes": [1, 2, 3, 1]},
        {"type": "relation", "id": 1, "center": {"lat": 52, "lon": 7}},
    ]
    reply = {"elements": [element | {"tags": CLINIC} for element in elements]}
    (tmp_path / "a.json").write_text(json.dumps(reply))
    tag = '<tag k="amenity" v="clinic"/>'
    (tmp_path / "a.osm").write_text(
        f'<osm><node id="1" lat="50" lon="7">{tag}</node>'
        f'<way id="1"><center lat="51" lon="7"/><nd ref="1"/><nd ref="2"/>{tag}</way>'
        f'<relation id="1"><center lat="52" lon="7"/>{tag}</relation></osm>'
    )
    for name in ("a.json", "a.osm"):
        found = routing.places(tmp_path / name, tags=CLINIC)
        assert found.geometry.y.to_dict() == {"node/1": 50, "way/1": 51, "relation/1": 52}
        assert found.columns.tolist() == ["name", "amenity", "geometry"]
