import folium
import numpy as np
import pytest

import routing
from routing.maps import base_map, comparison_page
from tests.maps.looking import NASTY, counts, pixels, point_at, tips, warm_share

TRIP = ((-29.9027, -71.2519), (-29.9673, -71.3376))
VIEWS = "routingPage.maps.map(m => [m.getZoom(), m.getCenter().lat, m.getCenter().lng])"


@pytest.fixture
def comparison(la_serena):
    return routing.compare(la_serena, *TRIP, weight="length")


def test_the_page_shows_each_search_offline(show, comparison):
    tab = show(routing.draw(comparison))
    ucs, astar = tab.locator(".map").all()
    assert tab.locator("iframe").count() == 0
    assert ucs.bounding_box()["y"] == astar.bounding_box()["y"]
    assert tab.inner_text("h1") == comparison.verdict
    assert counts(tab) == comparison.table["junctions"].tolist()
    assert warm_share(ucs) > 3 * warm_share(astar) > 0.01
    assert tab.locator("path.route").count() == tab.get_by_text("OpenStreetMap").count() == 2


def test_the_heat_adds_up_to_the_count_on_one_scale_at_every_zoom(show, comparison):
    tab = show(routing.draw(comparison))
    legend = tab.inner_text(".legend")
    totals = tab.evaluate(
        "routingPage.panels.map(p => routingPage.heat.density(p.nodes, 1e9)"
        ".reduce((a, b) => a + b))"
    )
    assert totals[0] / totals[1] == pytest.approx(counts(tab)[0] / counts(tab)[1], rel=1e-3)
    colours = []
    for zoom in (14, 16):
        tab.evaluate(
            f"void routingPage.maps[0].setView([-29.905, -71.25], {zoom}, {{animate: false}})"
        )
        for element in tab.locator(".map").all():
            picture = pixels(element)
            row, column = np.array(picture.shape[:2]) // 2
            colours.append(
                np.median(picture[row - 9 : row + 9, column - 9 : column + 9], axis=(0, 1))
            )
    assert np.ptp(colours, axis=0).max() < 25
    assert tab.inner_text(".legend") == legend


def test_the_legend_is_in_sight_on_a_phone_held_sideways(show, comparison):
    tab = show(routing.draw(comparison), 844, 390)
    for part in (".legend", ".map"):
        box = tab.locator(part).first.bounding_box()
        assert box["y"] + box["height"] <= 390


def test_panels_pan_and_zoom_together(show, comparison):
    tab = show(routing.draw(comparison))
    before = tab.evaluate(VIEWS)
    tab.mouse.move(900, 400)
    tab.mouse.down()
    tab.mouse.move(1000, 450, steps=4)
    tab.mouse.up()
    tab.locator(".leaflet-control-zoom-in").first.click()
    tab.wait_for_function(f"{VIEWS}.every(view => view[0] > {before[0][0]})")
    tab.wait_for_function(
        f"(([a, b]) => a.every((value, at) => Math.abs(value - b[at]) < 5e-4))({VIEWS})"
    )
    first, second = tab.evaluate(VIEWS)
    assert first == pytest.approx(second, abs=5e-4)
    assert abs(first[2] - before[0][2]) > 0.01


def test_playback_by_mouse_and_keyboard(show, comparison):
    tab = show(routing.draw(comparison))
    ucs, astar = counts(tab)
    tab.keyboard.press("Home")
    assert (counts(tab), warm_share(tab.locator(".map").first) < 0.001) == ([0, 0], True)
    tab.keyboard.press("ArrowRight")
    assert counts(tab) == [1, 1]
    tab.fill("#step", str(astar + 100))
    assert (counts(tab), tab.locator("path.route").count()) == ([astar + 100, astar], 1)
    assert tab.evaluate("routingPage.panels[0].frontierSize") > 20
    tab.click("#play")
    tab.wait_for_function(f"routingPage.step > {astar + 200}")
    tab.keyboard.press("Space")
    paused = counts(tab)
    for _ in range(5):
        tab.evaluate("new Promise(requestAnimationFrame)")
    assert counts(tab) == paused
    tab.keyboard.press("End")
    assert counts(tab) == [ucs, astar]


def test_the_switch_shows_the_order(show, comparison):
    tab = show(routing.draw(comparison))
    heat = pixels(tab.locator(".map").first)
    tab.get_by_label("Order").check()
    assert "Step at which" in tab.inner_text(".legend")
    assert (np.abs(pixels(tab.locator(".map").first) - heat).sum(axis=2) > 60).mean() > 0.05


def test_pointing_at_a_node_gives_g_h_f_and_step(show, town):
    t = town("A...B...C...D", "AB BC CD")
    tab = show(routing.draw(routing.compare(t.load(turns=False), t["A"], t["D"], weight="length")))
    assert point_at(tab, t["B"], 1) == [
        "step 2 g 200 m h 0 m f 200 m",
        "step 2 g 200 m h 400 m f 600 m",
    ]
    tab.keyboard.press("Home")
    assert tips(tab) == []


def test_a_cost_from_the_goal_is_called_so(show, la_serena):
    ends = la_serena.nodes.iloc[[100, 5000]][["lat", "lon"]].to_numpy()
    tab = show(routing.draw(routing.compare(la_serena, *ends, algorithms="bidirectional")))
    assert ["g, to the goal" in point_at(tab, end)[0] for end in ends] == [False, True]


def test_an_untouched_view_refits_and_a_button_brings_back_a_moved_one(show, comparison):
    tab = show(routing.draw(comparison))
    wide = tab.evaluate(VIEWS)[0]
    tab.set_viewport_size({"width": 900, "height": 500})
    tab.wait_for_function(f"{VIEWS}[0][0] < {wide[0]}")
    fitted = tab.evaluate(VIEWS)[0]
    tab.evaluate("void routingPage.maps[1].setView([0, 0], 5, {animate: false})")
    tab.get_by_title("Back to the whole result").last.click()
    assert tab.evaluate(VIEWS)[1] == pytest.approx(fitted, abs=1e-3)


def test_on_a_phone_one_finger_scrolls_the_page(show, helsinki):
    found = routing.compare(helsinki, (60.166, 24.94), (60.174, 24.95), algorithms="ucs,astar,alt")
    tab = show(routing.draw(found), 360, 640, has_touch=True, is_mobile=True)
    before, screen = tab.evaluate(VIEWS), tab.context.new_cdp_session(tab)
    for kind, y in (("Start", 400), *(("Move", y) for y in range(390, 200, -10)), ("End", None)):
        points = [{"x": 180, "y": y}] if y else []
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    tab.wait_for_function("scrollY > 50")
    assert tab.evaluate(VIEWS) == before


def test_streets_go_on_during_a_long_drag(show, la_serena):
    tab = show(routing.draw(la_serena))
    tab.evaluate("void routingPage.maps[0].setView([-29.915, -71.24], 17, {animate: false})")
    tab.mouse.move(100, 400)
    tab.mouse.down()
    tab.mouse.move(1200, 400, steps=10)
    tab.wait_for_timeout(100)
    left = pixels(tab.locator(".map"))[50:-50, 20:200]
    assert (left.sum(axis=2) > 150).mean() > 0.005


@pytest.mark.parametrize("panels", [1, 2, 3, 4, 5, 6])
def test_any_number_of_panels_fits_a_desktop_and_a_phone(show, helsinki, panels):
    algorithms = ["ucs", "astar", "bidirectional", "alt", "bfs", "greedy"][:panels]
    page = routing.draw(
        routing.compare(helsinki, (60.166, 24.94), (60.174, 24.95), algorithms=algorithms)
    )
    for width in (1280, 375):
        tab = show(page, width=width)
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
        boxes = [element.bounding_box() for element in tab.locator(".map").all()]
        assert len(boxes) == panels
        assert all(box["width"] > 300 and box["height"] > 180 for box in boxes)
        assert width < 1000 or tab.evaluate("document.documentElement.scrollHeight") <= 800


def test_a_users_layers_show_in_every_panel(show, comparison):
    page = routing.draw(comparison)
    assert isinstance(page, folium.Map)
    folium.Marker((-29.93, -71.27), popup="Beach").add_to(page)
    folium.LayerControl().add_to(page)
    assert "<iframe" in page._repr_html_()
    tab = show(page)
    markers = tab.locator("img.leaflet-marker-icon")
    assert markers.evaluate_all("all => all.map(image => image.naturalWidth)") == [25, 25]
    markers.last.click()
    assert tab.inner_text(".leaflet-popup-content").strip() == "Beach"


def test_users_text_stays_text(show, town, tmp_path):
    t = town("A.B.C", {"ABC": {"name": NASTY}})
    net = routing.load(t.path.rename(tmp_path / "{{7*7}}<i>.osm"))
    net.edges[NASTY] = 1.0
    tab = show(routing.draw(routing.route(net, t["A"], t["C"])))
    assert f"Head east on {NASTY}" in tab.inner_text(".steps")
    tab = show(routing.draw(routing.compare(net, t["A"], t["C"], weight=NASTY)))
    assert tab.inner_text(".eyebrow") == f"{{{{7*7}}}}<i>.osm · drive · by {NASTY} · on empty roads"
    tab = show(routing.draw(routing.scenario(net, close=NASTY), title=NASTY))
    assert tab.title() == tab.inner_text("h1") == NASTY
    assert NASTY in tab.inner_text(".changes")


def test_trips_of_no_length_can_be_drawn(show, town):
    t = town("A.B.C", "ABC")
    assert "nothing to search" in show(
        routing.draw(routing.compare(t.load(), t["B"], t["B"]))
    ).inner_text("h1")
    assert "0 m" in show(routing.draw(routing.route(t.load(), t["A"], t["A"]))).inner_text("h1")


def test_a_large_search_is_binned_and_says_so(show, comparison, monkeypatch):
    monkeypatch.setattr(comparison_page, "MAX_JUNCTIONS", 5000)
    monkeypatch.setattr(comparison_page, "MAX_BINS", 2000)
    monkeypatch.setattr(base_map, "MAX_STREETS", 5000)
    tab = show(routing.draw(comparison))
    assert "binned" in tab.inner_text("header")
    assert tab.evaluate("routingPage.panels[0].nodes.x.length") <= 2000
    totals = tab.evaluate("routingPage.panels.map(p => p.nodes.count.reduce((a, b) => a + b))")
    assert totals == comparison.table["junctions"].tolist()


def test_tiles_are_an_option(comparison):
    assert "tile.openstreetmap.org" not in routing.draw(comparison).get_root().render()
    assert (
        "tile.openstreetmap.org"
        in routing.draw(comparison, tiles="OpenStreetMap").get_root().render()
    )


def test_the_route_page_goes_to_a_step(show, la_serena):
    found = routing.route(la_serena, *TRIP)
    tab = show(routing.draw(found), width=375)
    assert tab.locator(".steps li").count() == len(found.steps)
    tab.locator(".steps button").nth(1).click()
    tab.wait_for_function("routingPage.maps[0].getZoom() >= 16")
    assert tab.evaluate(VIEWS)[0][1:] == pytest.approx(found.steps[1][-2:], abs=1e-4)


def test_a_round_trip_several_routes_and_a_before(show, town):
    t = town("A.......B\n\n\nC.......D", {"AB": {"name": "Top"}, "BDCA": {}})
    net = t.load()
    tab = show(routing.draw(routing.route(net, t["A"], t["A"], via=[t["D"]])))
    assert tab.locator(".pin span").all_inner_texts() == ["Start and goal", "Stop 1"]
    usual, detour = (
        routing.route(n, t["A"], t["B"]) for n in (net, routing.scenario(net, close="Top"))
    )
    assert "slower and 300 m longer" in show(routing.draw(detour, before=usual)).inner_text(
        "header"
    )
    tab = show(routing.draw({"usual": usual, NASTY: detour}))
    assert tab.locator(".steps li:visible").first.inner_text().startswith("Head east")
    tab.get_by_text(NASTY).click()
    assert tab.locator(".steps li:visible").first.inner_text().startswith("Head south")
    assert (
        len(
            {
                path.evaluate("p => getComputedStyle(p).stroke")
                for path in tab.locator("path.route").all()
            }
        )
        == 2
    )


def test_the_study_and_network_pages(show, helsinki):
    tab = show(routing.draw(routing.study(helsinki, trips=30)), width=375)
    assert (tab.locator(".scatter polyline").count(), tab.locator(".spread").count()) == (7, 14)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert (pixels(show(routing.draw(helsinki)).locator(".map")).sum(axis=2) > 150).mean() > 0.01
