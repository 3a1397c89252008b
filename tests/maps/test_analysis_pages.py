import geopandas as gpd
import pytest
import shapely

import routing
from tests.maps.looking import NASTY, colour_at, go_to, legend, pixels, point_at, warm_share
from tests.terrain import slope, write_raster

CENTRE = (60.169, 24.945)


@pytest.fixture(scope="module")
def cafes():
    return routing.places("helsinki", tags="amenity=cafe")


ANALYSES = {
    "isochrones": lambda net, _: routing.isochrones(net, CENTRE, minutes=[1, 2, 3]),
    "streets": lambda net, _: routing.isochrones(net, CENTRE, minutes=[1, 2], shape="streets"),
    "nearest": lambda net, cafes: routing.nearest(net, None, cafes[:5], k=2),
    "accessibility": lambda net, cafes: routing.accessibility(net, None, cafes, minutes=2),
    "flows": lambda net, cafes: routing.flows(net, cafes, cafes[::-1]),
    "betweenness": lambda net, _: routing.betweenness(net, samples=50),
    "routes": lambda net, cafes: routing.routes(net, cafes, CENTRE),
}


@pytest.mark.parametrize("name", ANALYSES)
def test_each_analysis_has_a_page_with_a_legend_and_a_before(show, helsinki, cafes, name):
    before = ANALYSES[name](helsinki, cafes)
    tab = show(routing.draw(before))
    assert tab.locator(".legend-keys li").count() >= 2
    assert warm_share(tab.locator(".map")) > 0.001

    after = ANALYSES[name](routing.scenario(helsinki, close="Pohjoisesplanadi"), cafes)
    tab = show(routing.draw(after, before=before), width=375)
    headings = ["Before", "After", "Change"][: 2 if name in ("isochrones", "streets") else 3]
    assert tab.locator("h2").all_inner_texts() == headings
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert len(set(tab.locator(".legend-keys").all_inner_texts()[:2])) == 1
    closed = [panel.locator(".changes .closed").count() for panel in tab.locator(".panel").all()]
    assert closed == [0, 1, 0][: len(headings)]


def test_a_scenario_is_named_and_marked(show, town):
    names = {"AB": {"name": "Top"}, "CD": {"name": "Low"}, "AC": {"name": "West"}, "BD": {}}
    t = town("A.....B\n\n\nC.....D", names)
    bridge = shapely.LineString([t["A"][::-1], t["D"][::-1]])
    works = routing.scenario(t.load(), close="Top", speeds={"Low": 5, "West": 90}, add=bridge)
    tab = show(routing.draw(works))
    assert tab.locator(".changes li").all_inner_texts() == [
        "Closed: Top",
        "Slower: Low (now 5 km/h)",
        "Faster: West (now 90 km/h)",
        "New: an unnamed street",
    ]
    told = [point_at(tab, t[street]) for street in ("AB", "CD", "AC", "AD", "BD")]
    assert told == [["Top: closed"], ["Low: slower"], ["West: faster"], ["new"], []]
    red, _, blue = pixels(tab.locator(".map")).T
    assert ((red > 200) & (blue < 80)).mean() > 0.0005


def test_pointing_gives_the_tables_values_and_the_facility(show, helsinki, cafes):
    homes = helsinki.nodes.sample(8, random_state=3).set_axis([NASTY, *"bcdefgh"])
    cafes = cafes.dropna(subset="name").drop_duplicates("name")[:5]
    found = routing.nearest(helsinki, homes, cafes).query("time < inf")
    tab = show(routing.draw(found))
    for label, row in found.iterrows():
        place = [row.geometry.y, row.geometry.x]
        go_to(tab, place, 19)
        (tip,) = point_at(tab, place)
        minutes, facility = tip.partition("Minutes to the nearest ")[2].split(" Cafe ")
        assert float(minutes) == pytest.approx(row["time"] / 60, rel=1e-3)
        assert (tip.startswith(label), facility) == (True, cafes["name"][row["facility"]])
    place = [cafes.geometry.y.iloc[0], cafes.geometry.x.iloc[0]]
    go_to(tab, place, 19)
    assert f"Cafe here {cafes['name'].iloc[0]}" in point_at(tab, place)[0]


def test_values_of_junctions_lie_along_the_streets(show, town):
    t = town("A.......B.......C", "AB BC")
    found = routing.nearest(t.load(), "junctions", [t["A"]], weight="length")
    tab = show(routing.draw(found))
    spots = [t.point(east, 0) for east in (150, 250, 550, 650)]
    colours = [tuple(colour_at(tab, spot)) for spot in spots]
    assert colours[0] != colours[1] == colours[2] != colours[3]
    assert [point_at(tab, spot)[0].split()[6] for spot in spots] == ["0", "400", "400", "800"]


def test_an_isochrone_tells_its_band_and_what_lies_beyond(show, town):
    t = town("A...B...C...D...E", "ABCDE")
    tab = show(routing.draw(routing.isochrones(t.load(mode="walk"), t["A"], metres=[250, 500])))
    assert legend(tab) == ["up to 250", "250 to 500"]
    told = [point_at(tab, t.point(east, 0))[0] for east in (100, 400, 600)]
    assert told == [f"Metres from the start {band}" for band in (*legend(tab), "over 500")]


def test_a_choropleth_of_categories_with_a_gap_and_a_speck(show):
    cells = [shapely.box(7 + n / 100, 50, 7.01 + n / 100, 50.01) for n in range(4)]
    cells.append(shapely.box(7.02, 50.015, 7.02001, 50.01501))
    table = gpd.GeoDataFrame(
        {"use": ["shop", NASTY, "shop", None, "shop"]}, geometry=cells, crs=4326
    )
    tab = show(routing.draw(table, column="use", theme="light"))
    assert legend(tab) == ["shop", NASTY, "no value"]
    middles = [(cell.centroid.y, cell.centroid.x) for cell in cells]
    colours = [tuple(colour_at(tab, middle)) for middle in middles]
    assert (len(set(colours[:4])), colours[0], colours[4]) == (3, colours[2], (0xC9, 0x87, 0))
    assert [point_at(tab, middle)[0] for middle in middles[2:]] == [
        "Row 2 Use shop",
        "Row 3 Use no value",
        "Row 4 Use shop",
    ]


def test_five_values_get_five_colours_and_no_network_is_needed(show):
    table = gpd.GeoDataFrame(
        {"n": [1, 2, 3, 4, 5]},
        geometry=[shapely.box(7 + n / 100, 50, 7.01 + n / 100, 50.01) for n in range(5)],
        crs=4326,
    )
    tab = show(routing.draw(table.to_crs(3857), column="n"))
    picture = pixels(tab.locator(".map"))
    across = [round(picture.shape[1] * share) for share in (0.15, 0.33, 0.5, 0.67, 0.85)]
    brightness = picture[len(picture) // 2, across].sum(axis=1).tolist()
    assert (len(set(brightness)), brightness, tab.locator(".legend-keys li").count()) == (
        5,
        sorted(brightness),
        5,
    )


def test_what_cannot_be_drawn_is_refused(helsinki):
    with pytest.raises(routing.BadInput, match="cannot draw a DataFrame"):
        routing.draw(routing.matrix(helsinki, [CENTRE]))
    with pytest.raises(routing.BadInput, match="same kind"):
        routing.draw(routing.snap(helsinki, CENTRE), before=routing.isochrones(helsinki, CENTRE))


def test_the_cause_is_named(helsinki):
    with pytest.raises(routing.BadInput, match=r"the file name 'speeds\.csv'; read it first"):
        routing.draw("speeds.csv", network=helsinki, at="08:45")
    with pytest.raises(routing.BadInput, match="cannot draw a dict_keys"):
        routing.draw({}.keys(), at="08:45")
    with pytest.raises(routing.BadInput, match=r"draw routing\.compare"):
        routing.draw(routing.trace(routing.Graph.from_edges([("a", "b", 1)]), "a", "b"))


def test_heights_and_settings_are_told(show, town, tmp_path):
    t = town("A.....B.....C", "AB BC")
    flat = t.load(mode="walk")
    hilly = t.load(mode="walk", elevation=write_raster(tmp_path / "ground.tif", slope(0.1)))

    def told(*nets):
        before, after = (routing.nearest(net, "junctions", [t["A"]]) for net in nets)
        tab = show(routing.draw(after, before=before))
        cards = tab.locator(".classes h2 + p").all_inner_texts()[:2]
        return [tab.inner_text(".eyebrow").split(" · ")[1:], *(c.split("; ")[0] for c in cards)]

    assert told(flat, hilly) == [["walk", "on empty roads"], "without heights", "with heights"]
    assert told(hilly, hilly)[0] == ["walk", "with heights", "on empty roads"]
    assert told(flat, t.load()) == [["on empty roads"], "walk", "drive"]
    assert told(t.load(), t.load(avoid="tolls"))[1:] == ["avoid: none", "avoid: tolls"]
    before, after = (routing.route(net, t["A"], t["C"]) for net in (flat, hilly))
    header = show(routing.draw(after, before=before)).inner_text("header")
    assert "walk · with heights" in header
    assert "without heights. Now" in header


def test_a_nameless_street_goes_by_its_class(show, town):
    t = town("A.....B\n\nC.....D", {"AB": {"highway": "steps"}, "ACDB": {}})
    tab = show(routing.draw(routing.scenario(t.load(mode="walk"), close="steps")))
    assert tab.inner_text(".changes") == "Closed: an unnamed flight of steps"


def test_what_the_clock_closes_is_told_from_what_the_user_did(show, town):
    market = {"name": "Market", "access:conditional": "no @ (Mo 07:00-09:00)"}
    t = town("A.....B\n\n\nC.....D", {"AB": market, "CD": {"name": "Low"}, "AC": {}, "BD": {}})
    rush = routing.scenario(t.load(), at="2027-01-04 08:00")
    tab = show(routing.draw(routing.scenario(rush, close="Low")))
    said = tab.locator(".changes li").all_inner_texts()
    assert said == ["Closed: Low", "Closed at this hour: Market"]
    assert point_at(tab, t["AB"]) == ["Market: closed at this hour"]
    tab = show(routing.draw(routing.scenario(rush, close="Market")))
    assert tab.inner_text(".changes") == "Closed: Market"


def test_new_speeds_on_much_of_a_network_are_told_and_not_marked(show, helsinki):
    edges = helsinki.edges[~helsinki.edges["closed"]]
    factor = edges["highway"].map({"primary": 2, "residential": 0.5}).dropna()
    speeds = (3.6 * edges["length"] / edges["time"] * factor).dropna()
    tab = show(routing.draw(routing.scenario(helsinki, speeds=speeds)))
    share = edges.groupby("highway")["length"].sum() / edges["length"].sum()
    assert tab.inner_text(".changes") == (
        f"Slower on {share['residential']:.0%} and faster on {share['primary']:.1%} "
        f"of the network's length (now {speeds.min():.3g} to {speeds.max():.3g} km/h; not marked)"
    )
    assert tab.locator(".leaflet-faster-streets-pane, .leaflet-slower-streets-pane").count() == 0


def test_a_route_that_is_cut_off_is_among_the_largest_changes(show, town):
    t = town("A...B...C...D", {"AB": {}, "BC": {"name": "Bridge"}, "CD": {}})
    before, after = (
        routing.routes(net, [t["A"]], [t["D"]], snap_to="nearest")
        for net in (t.load(), routing.scenario(t.load(), close="Bridge"))
    )
    assert "cut off" in show(routing.draw(after, before=before)).inner_text(".largest")


def test_a_tunnel_does_not_hide_the_street_above_it(show, town):
    t = town("A.......B\n\n\n\n\n\nC.......D", {"AB": {}, "BDC": {}, "CA": {"tunnel": "yes"}})
    ground = routing.nearest(t.load(), "junctions", [t["A"]])
    panel = show(routing.draw(ground)).evaluate("[...routingPage.panels[0].shapes.lines.isBeneath]")
    assert sorted(panel) == [0, 0, 0, 0, 1, 1]


def test_panels_say_how_they_differ(show, helsinki, cafes):
    five, ten = (routing.accessibility(helsinki, cafes, cafes, minutes=limit) for limit in (5, 10))
    assert (
        "within 5 minutes"
        in show(routing.draw(ten, before=five)).locator(".card").first.inner_text()
    )
