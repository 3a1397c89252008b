import geopandas as gpd
import pytest
import shapely

import routing
from tests.maps.looking import NASTY, pixels, warm_share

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
    closed = [panel.locator(".closed-key").count() for panel in tab.locator(".map").all()]
    assert closed == [0, 1, 1][: len(headings)]


def test_routes_and_comparisons_show_a_closure(show, helsinki):
    works, trip = routing.scenario(helsinki, close="Kaivokatu"), (CENTRE, (60.174, 24.95))
    tab = show(routing.draw(routing.route(works, *trip), before=routing.route(helsinki, *trip)))
    assert "Before: " in tab.inner_text("header")
    assert tab.locator(".closed-key").count() == 1
    assert show(routing.draw(routing.compare(works, *trip))).locator(".closed-key").count() == 2


def test_pointing_gives_the_value_and_labels_stay_text(show, helsinki, cafes):
    found = routing.accessibility(
        helsinki, {NASTY: CENTRE, "other": (60.175, 24.95)}, cafes, minutes=2
    )
    tab = show(routing.draw(found[:1]))
    tab.locator(".map").hover()
    assert tab.inner_text(".value-tip") == f"{NASTY}\n{found[NASTY]:.0f} opportunities in reach"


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
