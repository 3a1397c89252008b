import numpy as np
import pytest
import shapely

import routing
from routing.maps import base_map
from routing.maps.ground import Ground
from tests.maps.looking import SPY_ON_CANVASES, colour_at, go_to, point_at, texts

COAST = {"highway": None, "natural": "coastline"}
WATER = {"highway": None, "natural": "water"}
BARE = {"highway": None}


def wet(town, net):
    """The digits of the drawing that lie in water."""
    found = Ground(net, np.array(net.info()["bbox"])).features()["water"].shapes
    spots = {
        letter: shapely.Point(at[::-1]) for letter, at in town.points.items() if letter.isdigit()
    }
    return "".join(sorted(d for d, spot in spots.items() if shapely.contains(found, spot).any()))


SEASIDE = """
    A...B...a.......
    ..1.............
    ..........3.e.f.
    C...D....b...4..
    ............h.g.
    .......5...6....
    E...F...c......G
"""


@pytest.mark.parametrize("coast", [("cba",), ("ba", "cb")])
def test_the_sea_is_on_the_right_of_the_coast_and_an_island_is_dry(town, coast):
    ways = {"ABDCEF": {}, "FG": {"route": "ferry", "motorcar": "yes"}, "ehgfe": COAST}
    t = town(SEASIDE, ways | dict.fromkeys(coast, COAST))
    assert wet(t, t.load()) == "36"


def test_a_coast_that_contradicts_itself_floods_nothing(town):
    t = town(SEASIDE, {"ABDCEFG": {}, "ab": COAST, "cb": COAST})
    assert "1" not in wet(t, t.load())


def test_an_islet_does_not_sink_the_mainland_and_an_island_has_sea_all_round(town):
    t = town(SEASIDE, {"ABDCEF": {}, "ehgfe": COAST})
    assert wet(t, t.load()) == ""
    t = town("a.....d.2\n..A1B..\nb.....c", {"AB": {}, "abcda": COAST})
    assert wet(t, t.load()) == "2"


LAKE = """
    A.B..a.........b
    ......1.........
    C.D.....e..f..3.
    ...4.....2......
    E.F.....h..g....
    .....d.........c
"""


@pytest.fixture
def lakeside(town):
    members = [("way", "abc", "outer"), ("way", "cda", "outer"), ("way", "efghe", "inner")]
    lake = {"type": "multipolygon", "natural": "water", "name": "Mere"}, members
    ways = {"ABDCEF": {}, "Df": {}, "abc": BARE, "cda": BARE, "efghe": WATER}
    return town(LAKE, ways, relations=[lake])


def test_a_lake_keeps_its_island_when_clipped_saved_or_downloaded(lakeside, server, tmp_path):
    t = lakeside
    assert wet(t, t.load()) == "13"
    t.load().save(tmp_path / "town.routing")
    assert wet(t, routing.scenario(routing.load(tmp_path / "town.routing"), speeds=20)) == "13"
    (north, west), (south, east) = t.point(-10, 10), t.point(360, -240)
    clipped = t.load(bbox=(west, south, east, north))
    assert "Mere" in clipped.about.scenery.name
    assert len(clipped.about.scenery.lat) == len(t.load().about.scenery.lat)
    server.elements = t.elements
    assert wet(t, routing.download(point=t["2"], radius=900)) == "13"


def test_a_download_without_scenery_still_has_its_streets(lakeside, server, caplog):
    server.scripted = [(200, {"elements": lakeside.elements}), (400, "no")]
    net = routing.download(point=lakeside["2"], radius=900, mode="walk")
    assert (len(net.edges) > 0, len(net.about.scenery.kind)) == (True, 0)
    assert "no water, parks or districts" in caplog.text


def test_one_bank_of_a_river_does_not_flood_the_town_in_its_bend(town):
    river = (
        {"type": "multipolygon", "natural": "water"},
        [("way", w, "outer") for w in ("abcd", "?")],
    )
    t = town(
        "a.......d\n..A.B.C..\n...1.....\n..D.E.F..\nb.......c",
        {"ABCFEDA": {}, "BE": {}, "abcd": BARE},
        relations=[river],
    )
    assert wet(t, t.load()) == ""


def test_a_small_window_on_a_large_network_takes_only_its_surroundings(la_serena, monkeypatch):
    monkeypatch.setattr(base_map, "MAX_STREETS", 15_000)
    monkeypatch.setattr(base_map, "_LEAST_STREETS", 100)
    layout = la_serena.layout
    lat, lon = (degrees[layout.streets.start] for degrees in layout.junctions[1:])
    streets = base_map.BaseMap(la_serena, base_map.Window(-29.905, -71.252, -29.9, -71.25)).streets
    beside = np.flatnonzero(np.hypot(lat + 29.9025, lon + 71.251) < 0.03)
    assert 500 < len(beside) < len(streets) < 12_000
    assert np.isin(beside, streets).all()
    assert len(base_map.BaseMap(la_serena, base_map.Window(0, 0, 0, 0)).streets) >= 100


def test_helsinki_has_water_parks_and_names(show, helsinki):
    tab = show(routing.draw(helsinki, theme="light"), before=SPY_ON_CANVASES)
    red, green, blue = colour_at(tab, (60.1785, 24.9445))
    assert blue > green > red + 15
    red, green, blue = colour_at(tab, (60.1755, 24.9440))
    assert green > red + 10 > blue
    assert {"Kluuvi", "Kaisaniemen puisto"} <= set(texts(tab))
    assert "Aleksanterinkatu" not in texts(tab)
    go_to(tab, (60.169, 24.947), 18)
    assert {"Aleksanterinkatu", "Fabianinkatu"} <= set(texts(tab))


@pytest.mark.parametrize("name", ["شارع النيل", "明治通り", "रेस कोर्स"])
def test_streets_are_named_in_any_script_and_by_pointing(show, town, name):
    t = town("A.......B\n\n\nC.......D", {"AB": {"name": name}, "CD": {"ref": "B 9"}, "AC": {}})
    tab = show(routing.draw(t.load()), before=SPY_ON_CANVASES)
    assert {name, "B 9"} <= set(texts(tab))
    assert [point_at(tab, t[street]) for street in ("AB", "CD", "AC")] == [[name], ["B 9"], []]
