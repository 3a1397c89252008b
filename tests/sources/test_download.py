import socket

import numpy as np
import osmnx as ox
import pytest
import shapely
from geopandas.testing import assert_geodataframe_equal

import routing
from tests.drawn import restriction

BBOX = (6.99, 49.99, 7.01, 50.01)
OUTLINE = shapely.geometry.mapping(shapely.box(*BBOX))


def place(geometry):
    box = ["49.99", "50.01", "6.99", "7.01"]
    return {
        "importance": 0.5,
        "lat": "50",
        "lon": "7",
        "boundingbox": box,
        "geojson": geometry,
        "display_name": "Testville, Nowhere",
    }


@pytest.fixture
def testville(town, server):
    ways = {
        "AB": {},
        "BC": {},
        "BD": {"oneway": "-1"},
        "DEC": {"maxspeed": "30"},
        "AF": {"highway": "footway"},
    }
    ways |= {"CG": {}, "FB": {"route": "ferry"}}
    t = town(
        "..C.E" + "." * 30 + "G\n\nA.B.D\nF",
        ways,
        nodes={"E": {"barrier": "bollard"}},
        relations=[restriction("no_left_turn", "AB", "B", "BC")],
    )
    server.elements, server.places = t.elements, [place(OUTLINE)]
    return t


@pytest.mark.parametrize("mode", ["drive", "bike", "walk"])
def test_a_download_is_the_same_network_as_a_file(testville, mode):
    from_file = testville.load(mode=mode, bbox=BBOX)
    for where in (
        {"place": "Testville"},
        {"bbox": BBOX},
        {"polygon": shapely.box(*BBOX)},
        {"point": (50, 7), "radius": 700},
    ):
        net = routing.download(mode=mode, **where)
        assert_geodataframe_equal(net.edges, from_file.edges)
        assert (net.graph().csr != from_file.graph().csr).nnz == 0
    assert net.info().get("restrictions") == (None if mode == "walk" else 1)


def test_it_names_itself_and_the_place_and_restores_the_settings(testville, server, caplog):
    def settings():
        return {name: repr(value) for name, value in vars(ox.settings).items() if name[0] != "_"}

    before, resolver = settings(), socket.getaddrinfo
    assert routing.download("Testville").name == "Testville, Nowhere"
    assert "Matched 'Testville' to Testville, Nowhere" in caplog.text
    assert all(agent.startswith("road-routing/") for agent in server.agents)
    assert server.queries[0].startswith("[out:json][timeout:180];")
    assert (settings(), socket.getaddrinfo) == (before, resolver)


def test_the_cache_is_the_users_and_works_offline(testville, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = routing.download("Testville")
    server.shutdown()
    server.server_close()
    assert routing.download("Testville").info() == first.info()
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["road-routing"]
    with pytest.raises(routing.DownloadError, match="OSM file or a sample"):
        routing.download(bbox=(7, 50, 7.1, 50.1))
    assert max(server.pauses) <= 1


def test_a_cache_folder_that_the_user_chose_stands(testville, tmp_path, monkeypatch):
    monkeypatch.setattr(ox.settings, "cache_folder", tmp_path / "mine")
    routing.download(bbox=BBOX)
    for path in (tmp_path / "mine").iterdir():
        path.write_text("{")
    with pytest.raises(routing.DownloadError, match="mine is unusable"):
        routing.download(bbox=BBOX)


def test_retries_are_visible_and_bounded(testville, server, caplog):
    server.scripted = [(429, "busy")]
    routing.download(bbox=BBOX, mode="walk")
    assert "Attempt 2 of 3 in 30 s" in caplog.text
    server.scripted = [(504, "busy")] * 9
    with pytest.raises(routing.DownloadError, match="gave up after 3"):
        routing.download(bbox=BBOX)
    assert (len(server.scripted), [pause for pause in server.pauses if pause]) == (6, [30] * 3)


def test_it_waits_for_a_slot_between_queries(testville, server):
    server.status = "Rate limit: 2\nSlot available after: 2027-01-01T00:00:07Z, in 7 seconds.\n"
    routing.download(bbox=BBOX)
    assert max(server.pauses) == 8


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, {"elements": [], "remark": "runtime error: timed out"}), "only part"),
        ((200, '{"elements": [{"type"'), "cut off"),
        ((200, {"elements": [{"type": "way", "id": 1, "nodes": [1, 2]}]}), "lack their nodes"),
        ((200, {"version": 1}), "no map data"),
        ((406, "<html>" + "x" * 5000), "HTTP 406"),
        (
            (200, "<?xml?><p><strong>Error</strong>: runtime error: open64: 2 No &amp; </p>"),
            "2 No &$",
        ),
    ],
)
def test_a_bad_reply_is_an_error_and_is_not_cached(testville, server, reply, message):
    server.scripted = [reply]
    with pytest.raises(routing.DownloadError, match=message):
        routing.download(bbox=BBOX)
    assert ox.settings.requests_kwargs == {}
    assert len(routing.download(bbox=BBOX).edges) > 0


def test_partial_restrictions_are_an_error_too(testville, server):
    streets = [element for element in testville.elements if element["type"] != "relation"]
    server.scripted = [(200, {"elements": streets}), (200, {"elements": [], "remark": "memory"})]
    with pytest.raises(routing.DownloadError, match="only part"):
        routing.download(bbox=BBOX)


def test_a_place_without_an_outline_is_offered_a_radius(testville, server):
    server.places = [place({"type": "Point", "coordinates": [7, 50]})]
    with pytest.raises(routing.BadInput, match=r"'Testville, Nowhere'.*radius"):
        routing.download("Testville")
    assert len(routing.download("Testville", radius=500).edges) > 0
    server.places = []
    with pytest.raises(routing.BadInput, match="no place"):
        routing.download("Atlantis")


@pytest.mark.parametrize(
    "where",
    [
        {},
        {"point": (50, 7)},
        {"bbox": BBOX, "radius": 5},
        {"place": "X", "bbox": BBOX},
        {"bbox": (0, 40, 20, 60)},
        {"point": (50, 7), "radius": -1},
    ],
)
def test_a_bad_area_is_refused_before_any_request(server, where):
    with pytest.raises(routing.BadInput):
        routing.download(**where)
    assert server.agents == []


def test_a_repeated_query_means_busy(testville, server):
    server.scripted = [(200, "<p>runtime error: Dispatcher_Client::duplicate_query</p>")]
    assert len(routing.download(bbox=BBOX).edges) > 0
    assert 30 in server.pauses


def test_the_time_out_in_a_query_is_whole(testville, server, monkeypatch):
    monkeypatch.setattr(ox.settings, "requests_timeout", 20.5)
    routing.download(bbox=BBOX)
    assert server.queries[0].startswith("[out:json][timeout:21];")


@pytest.mark.parametrize(
    "box", [(7.2, 49.405, 10.2, 49.7), (10, 69, 14, 69.05), (-75, -41, -72, -40.6)]
)
def test_the_tiles_of_a_wide_area_cover_it(server, box):
    lat, lon = (np.linspace(box[at] + 1e-5, box[at + 2] - 1e-5, 9) for at in (1, 0))
    spots = [{"lat": y, "lon": x} for y in lat for x in lon]
    server.elements = [
        {"type": "node", "id": n, "tags": {"shop": "yes"}, **at} for n, at in enumerate(spots)
    ]
    assert len(routing.places(bbox=box, tags="shop")) == len(spots)
