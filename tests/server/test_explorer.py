from urllib.parse import parse_qs, urlparse

import pytest

import routing
from tests.maps.looking import SCREENS, SPY_ON_CANVASES, counts, layout_faults, settle

START, GOAL = (60.166, 24.94), (60.174, 24.951)
TRIP = "from=60.166,24.94&to=60.174,24.951"


@pytest.fixture
def explore(browser, served, helsinki):
    """Any error, or request to another server, fails the test."""
    address, problems = served(helsinki), []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:

        def open_page(query=TRIP):
            tab = context.new_page()
            tab.set_default_timeout(8000)
            tab.add_init_script(SPY_ON_CANVASES)
            tab.on("pageerror", problems.append)
            tab.on(
                "request", lambda r: r.url.startswith((address, "data:")) or problems.append(r.url)
            )
            tab.goto(f"{address}/?{query}")
            tab.wait_for_selector("body[data-ready]")
            return tab

        yield open_page
    assert problems == []


def state(tab):
    """Once the picture and the address have caught up with the controls."""
    tab.wait_for_function(
        """() => [location.search.slice(1), document.body.dataset.shown]
            .every((query) => query === document.querySelector("#save-page").search.slice(1))"""
    )
    return parse_qs(urlparse(tab.url).query)


def expected(net, start=START, algorithms=("ucs", "astar"), **options):
    found = routing.compare(net, start, GOAL, algorithms=algorithms, approach=False, **options)
    return found.table["junctions"].tolist()


def test_the_counts_follow_a_dragged_pin_even_if_answers_are_slow(explore, helsinki):
    tab, held = explore(), []
    assert counts(tab) == expected(helsinki)
    tab.route("**/explorer/sketch*", lambda route: held.append(route), times=1)
    box = tab.locator(".pin.start").first.bounding_box()
    tab.mouse.move(box["x"] + 7, box["y"] + 7)
    tab.mouse.down()
    tab.mouse.move(box["x"] + 60, box["y"] - 70, steps=8)
    tab.mouse.up()
    held[0].continue_()
    (start,) = state(tab)["from"]
    assert counts(tab) == expected(helsinki, start) != expected(helsinki)
    tab.locator(".pin.start").first.press("ArrowUp")
    assert float(state(tab)["from"][0].split(",")[0]) > float(start.split(",")[0])


def test_the_slider_runs_from_ucs_to_greedy(explore, helsinki):
    tab = explore()
    for notch, algorithm, inflation in (
        (5, "weighted-astar", 0.5),
        (15, "weighted-astar", 2),
        (20, "greedy", None),
    ):
        tab.locator("#blend input").fill(str(notch))
        state(tab)
        assert counts(tab) == expected(helsinki, algorithms=("ucs", algorithm), inflation=inflation)
    tab.locator("#step").fill("3")
    assert counts(tab) == [3, 3]


def test_a_click_closes_a_street_and_another_opens_it(explore, helsinki):
    tab, found = explore(), routing.route(helsinki, START, GOAL, approach=False)
    edge = found.edges.nlargest(1, "length")
    spot = edge.geometry.iloc[0].interpolate(0.5, normalized=True)
    place = tab.evaluate("(at) => routingPage.maps[0].latLngToContainerPoint(at)", [spot.y, spot.x])
    both_ways = helsinki.layout.edges.street == helsinki.layout.edges.street[edge.index[0]]
    for net in (routing.scenario(helsinki, close=both_ways), helsinki):
        with tab.expect_response("**/explorer/sketch*"):
            tab.locator(".map").first.click(position=place)
        assert ("close" in state(tab)) == (net is not helsinki)
        assert counts(tab) == expected(net)


def test_directions_reach_problems_and_the_saved_page(explore, helsinki):
    tab = explore(f"{TRIP}&view=directions")
    steps = routing.route(helsinki, START, GOAL, approach=False).steps
    assert tab.locator("details[open] li span").all_inner_texts() == [
        step.instruction for step in steps
    ]
    tab.get_by_label("Reach").check()
    state(tab)
    assert tab.locator("path.band").count() == 3
    tab.get_by_label("Searches").check()
    with tab.expect_download() as download:
        tab.click("#save-page")
    assert "Uniform-cost search" in download.value.path().read_text("utf-8")
    tab.fill("#close", "Nowhere")
    tab.keyboard.press("Enter")
    tab.wait_for_selector("h1.problem")
    assert "close" not in state(tab)
    tab.get_by_label("From", exact=True).fill("<b>Nowhere")
    tab.keyboard.press("Enter")
    state(tab)
    assert "no street is called '<b>Nowhere'" in tab.inner_text("h1")


@pytest.mark.parametrize("view", ["searches", "directions", "reach", "searches&from=Nowhere"])
def test_nothing_is_cut_off_or_covered(explore, view):
    tab = explore(f"{TRIP}&view={view}")
    for width, height in SCREENS:
        tab.set_viewport_size({"width": width, "height": height})
        settle(tab)
        assert layout_faults(tab) == [], (width, height)
        assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_a_sketch_gets_its_streets_once_things_rest_and_keeps_its_step(browser, served, la_serena):
    painted = """() => routingPage.panels.map(({ streetSheet: { context, canvas } }) =>
        context.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))"""
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(f"{served(la_serena)}/?from=-29.9027,-71.2519&to=-29.9673,-71.3376")
        tab.wait_for_selector("body[data-ready]")
        with tab.expect_response("**/explorer/sketch*") as sketch:
            tab.locator(".pin.goal").first.press("ArrowUp")
        assert sketch.value.json()["isSketch"]
        state(tab)
        tab.wait_for_selector("body[data-is-sketch=false]")
        assert tab.evaluate(painted) == [True, True]

        held = []
        tab.route("**/explorer/view*", lambda route: held.append(route), times=1)
        with tab.expect_request("**/explorer/view*"):
            tab.locator(".pin.goal").first.press("ArrowUp")
        tab.fill("#step", "900")
        held[0].continue_()
        tab.wait_for_selector("body[data-is-sketch=false]")
        assert (counts(tab), tab.evaluate(painted)) == ([900, 900], [True, True])
