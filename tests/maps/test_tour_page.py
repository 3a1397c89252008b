import pandas as pd
import pytest

import routing
from tests.maps.looking import NASTY, point_at

STREETS = {"ABCDE": {}, "CF": {}, "FE": {}}


@pytest.fixture
def t(town):
    return town("A...B...C...D...E\n\n\n........F", STREETS)


def stops_of(t):
    table = pd.DataFrame([t[letter] for letter in "ABDEF"], columns=["lat", "lon"])
    return table.assign(name=["Ann", NASTY, "Dee", "Eve", "Fay"], kg=[3, 3, 2, 4, 99])


def test_each_vehicle_has_its_colour_stops_load_and_hours(show, t):
    plan = routing.tour(t.load(), stops_of(t), start=t["C"], demand="kg", capacity=[6, 6], depart=8)
    tab = show(routing.draw(plan))
    assert "Not served: Fay (" in tab.inner_text("header")
    assert tab.locator(".choice small").all_inner_texts() == [
        f"2 stops · load 6 · {own.leaves} to {own.arrives}" for own in plan.vehicles.itertuples()
    ]
    style = "(all, name) => all.map((each) => getComputedStyle(each)[name])"
    first, second = tab.locator(".choice").evaluate_all(style, "borderLeftColor")
    pins = tab.locator(".pin.stop").evaluate_all(style, "backgroundColor")
    assert (pins, first == second) == ([first, first, second, second], False)
    for stop in plan.stops.dropna(subset="vehicle").itertuples():
        assert point_at(tab, (stop.geometry.y, stop.geometry.x)) == [
            f"{stop.name} Vehicle {stop.vehicle} stop {stop.order} of 2 Arrives {stop.arrives}"
        ]


@pytest.mark.parametrize("ends", [(), ("start",), ("end",), ("start", "end")])
def test_stops_are_named_with_or_without_a_depot(show, t, ends):
    plan = routing.tour(t.load(), stops_of(t)[2:], **dict.fromkeys(ends, t["A"]))
    tab = show(routing.draw(plan))
    assert [point_at(tab, t[letter])[0][:3] for letter in "DEF"] == ["Dee", "Eve", "Fay"]


def test_a_plan_beside_an_earlier_one(show, t):
    before, after = (
        routing.tour(t.load(), stops_of(t)[rows], start=t["C"], end=t["C"])
        for rows in (slice(1, 2), slice(0, 2))
    )
    tab = show(routing.draw(after, before=before))
    assert f"Before: {before.headline}. Now " in tab.inner_text("header")
    assert "slower, 400 m longer and 1 stop more." in tab.inner_text("header")
    with pytest.raises(routing.BadInput, match="before must be a tour"):
        routing.draw(after, before=before.routes[0])
