"""At every size and on paper, no text of any page is cut off or covered."""

import itertools

import pandas as pd
import pytest
import shapely

import routing
from tests.graphs import ESTIMATES, TOWNS
from tests.maps.looking import SCREENS, SPY_ON_CANVASES, layout_faults, settle, texts

TRIP = (60.166, 24.94), (60.174, 24.95)
A4 = (718, 1047)  # Within the margins.


def works(net):
    return routing.scenario(net, close="Kaivokatu", speeds={"Mannerheimintie": 10})


def pharmacies():
    return routing.places("helsinki", tags="amenity=pharmacy")


def with_before(analyse):
    return lambda net: routing.draw(analyse(works(net)), before=analyse(net))


def searches(*algorithms):
    return lambda net: routing.draw(routing.compare(works(net), *TRIP, algorithms=algorithms))


def wandering(net, trips):
    lon, lat = shapely.get_coordinates(routing.route(net, *TRIP).geometry.segmentize(4e-4)).T
    lat[20] += 0.004
    time = pd.date_range("2027-01-04 08:00", periods=len(lat), freq="5s")
    return pd.concat(
        pd.DataFrame({"trip": n, "lat": lat, "lon": lon, "time": time}) for n in range(trips)
    )


def towns(_):
    graph = routing.Graph.from_edges(TOWNS, directed=False)
    algorithms = ["ucs", "greedy", "astar"]
    return routing.draw(
        routing.compare(graph, "Ashford", "Thornbury", algorithms=algorithms, heuristic=ESTIMATES)
    )


PAGES = {
    "network": lambda net: routing.draw(net, title="A title that goes on for a while. " * 4),
    "two searches": searches("ucs", "astar"),
    "three searches": searches("bfs", "weighted-astar", "alt"),
    "four searches": searches("ucs", "greedy", "bidirectional", "index"),
    "route": with_before(lambda net: routing.route(net, *TRIP, via=[(60.169, 24.951)])),
    "routes": lambda net: routing.draw([routing.route(each, *TRIP) for each in (net, works(net))]),
    "study": lambda net: routing.draw(routing.study(net, trips=20)),
    "isochrones": with_before(lambda net: routing.isochrones(net, TRIP[0], minutes=[1, 2, 3])),
    "nearest": with_before(lambda net: routing.nearest(net, "junctions", pharmacies())),
    "flows": with_before(lambda net: routing.betweenness(net, samples=40)),
    "places": lambda _: routing.draw(routing.places("helsinki", tags="shop"), column="shop"),
    "match": lambda net: routing.draw(routing.match(net, wandering(net, 1).drop(columns="trip"))),
    "speeds": lambda net: routing.draw(routing.learn_speeds(net, wandering(net, 10))),
    "tour": lambda net: routing.draw(
        routing.tour(net, pharmacies(), start=TRIP[0], capacity=[2, 2], depart=8)
    ),
    "site": lambda net: routing.draw(
        routing.site(net, "junctions", net.nodes[::99], existing=pharmacies())
    ),
    "catchments": lambda net: routing.draw(routing.catchments(net, pharmacies())),
    "towns": towns,
}


def resize(tab, width, height):
    tab.set_viewport_size({"width": width, "height": height})
    settle(tab)


def cut_tips(tab):
    """From pointing all over the first map."""
    tab.locator(".map").first.scroll_into_view_if_needed()
    x, y, width, height = tab.locator(".map").first.bounding_box().values()
    faults = []
    for across, down in itertools.product((0.1, 0.42, 0.55, 0.9), (0.08, 0.5, 0.88)):
        tab.mouse.move(x + across * width, y + down * height)
        faults += tab.evaluate(
            """[...document.querySelectorAll(".tip:not([hidden])")].filter((tip) => {
              const box = tip.getBoundingClientRect();
              const map = tip.parentElement.getBoundingClientRect();
              return tip.scrollWidth > tip.clientWidth
                || box.left < map.left || box.right > map.right
                || box.top < Math.max(map.top, 0) || box.bottom > Math.min(map.bottom, innerHeight);
            }).map((tip) => tip.innerText)"""
        )
    return faults


@pytest.mark.parametrize("name", PAGES)
def test_nothing_is_cut_off_or_covered(show, helsinki, name):
    tab = show(PAGES[name](helsinki), before=SPY_ON_CANVASES)
    for width, height in SCREENS:
        resize(tab, width, height)
        assert (layout_faults(tab), cut_tips(tab)) == ([], []), (width, height)
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
        assert tab.locator(".crowded").count() == 0
        assert tab.locator(".pin span:visible").count() == tab.locator(".pin").count()
    tab.emulate_media(media="print")
    resize(tab, *A4)
    assert tab.get_attribute(".frame", "data-theme") == "light"
    assert layout_faults(tab) == []
    assert tab.locator(".steps li:visible").count() == tab.locator(".steps li").count()


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        ("h1 { white-space: nowrap }", "cut off: A* expanded"),
        (".card { height: 30px; overflow: hidden }", "cut off: "),
        ("header { margin-bottom: -40px }", " on "),
        (".leaflet-labels-pane { translate: 170px }", "cut off: "),
    ],
)
def test_the_check_finds_faults(show, helsinki, style, fault):
    tab = show(routing.draw(routing.compare(helsinki, *TRIP)), 360, 640, SPY_ON_CANVASES)
    assert "Kluuvi" in texts(tab) or "Keskusta" in texts(tab)
    tab.add_style_tag(content=style)
    assert any(fault in found for found in layout_faults(tab))
