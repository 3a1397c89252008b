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
