from datetime import time
from itertools import pairwise, permutations

import numpy as np
import pandas as pd
import pytest

import routing
from tests.drawn import at_the_limit

DEPOT = (60.166, 24.94)


@pytest.fixture
def street(town):
    """A minute from each letter to the next. X and Y are an island."""
    drawn = town("S A B C D\n\n\n\nX Y", {"SABCD": {"maxspeed": "6"}, "XY": {}})
    return drawn, drawn.load(profile=at_the_limit())


def stops_at(drawn, letters, **columns):
    return pd.DataFrame([drawn[c] for c in letters], list(letters), ["lat", "lon"]).assign(
        **columns
    )


@pytest.mark.parametrize(
    "ends", [{}, {"start": DEPOT}, {"end": DEPOT}, {"start": DEPOT, "end": DEPOT}]
)
def test_the_order_is_the_best_and_takes_what_the_matrix_says(helsinki, ends):
    stops = (
        helsinki.nodes[["lat", "lon"]]
        .loc[lambda t: t["lat"].between(60.167, 60.173)]
        .sample(6, random_state=1)
        + 1e-4
    )
    table = routing.matrix(helsinki, [*stops.to_numpy(), DEPOT]).to_numpy()
    first, last = ([6] * (end in ends) for end in ("start", "end"))
    least = min(
        sum(table[leg] for leg in pairwise([*first, *order, *last]))
        for order in permutations(range(6))
    )
    plan = routing.tour(helsinki, stops, **ends)
    assert (plan.time, plan.routes[0].time) == pytest.approx((least, least), abs=0.1)
    assert plan.stops.index.equals(stops.index)
    places = (
        [DEPOT] * len(first)
        + [*stops.loc[plan.timetable(1).index].to_numpy()]
        + [DEPOT] * len(last)
    )
    again = routing.route(helsinki, places[0], places[-1], via=places[1:-1], turn_at_stops=True)
    assert again.time == pytest.approx(plan.time)


def test_a_fleet_keeps_to_its_capacities_and_its_seed(helsinki):
    stops = helsinki.nodes.sample(40, random_state=0).assign(parcels=np.arange(40) % 4 + 0.5)
    plans = [
        routing.tour(
            helsinki, stops, start=DEPOT, end=DEPOT, capacity=[40, 20, 25], demand="parcels"
        )
        for _ in range(2)
    ]
    assert plans[0].stops.equals(plans[1].stops)
    loads = plans[0].stops.groupby("vehicle")["parcels"].sum()
    assert (loads <= pd.Series([40, 20, 25], [1, 2, 3])[loads.index].to_numpy()).all()
    assert plans[0].unserved["reason"].str.contains("no route").all()


@pytest.mark.parametrize(
    "given",
    [
        {"window": ["after 9", "", "before 08:10", "8-8:30 am"]},
        {"window": ["09:00 - 17:00", None, "by 8.10", "0800-0830"]},
        {"earliest": [time(9), None, None, 8], "latest": [np.nan, "-", 490 / 1440, "8:30"]},
    ],
)
def test_windows_as_people_type_them(street, given):
    drawn, net = street
    plan = routing.tour(
        net,
        stops_at(drawn, "ABCD", **given),
        start=drawn["S"],
        depart="08:00",
        service_minutes=10,
        **{name: name for name in given},
    )
    stops = plan.timetable(1)
    assert "".join(stops.index) == "CDBA"
    begins = (stops["arrival"] + stops["wait"]) / 60 - 480
    assert begins.tolist() == pytest.approx([10, 21, 33, 60], abs=0.01)
    assert "Arrive at stop 4 (A) at 08:44, and wait until 09:00" in [
        step.instruction for step in plan.routes[0].steps
    ]


def test_what_cannot_be_served_is_listed(street):
    drawn, net = street
    stops = stops_at(
        drawn, "ABCDXS", load=[3, 3, 9, 1, 1, 1], latest=[None, None, None, "8:01", None, None]
    )
    stops.loc["S", "lat"] = np.nan
    plan = routing.tour(
        net,
        stops,
        start=drawn["S"],
        capacity=5,
        demand="load",
        latest="latest",
        depart=8,
        snap_to="nearest",
    )
    causes = {"B": "room", "C": "holds", "D": "window", "X": "no route", "S": "missing"}
    assert plan.unserved.index.tolist() == list(causes)
    assert all(cause in plan.unserved["reason"][label] for label, cause in causes.items())
    assert plan.stops["vehicle"].notna().tolist() == [True, *[False] * 5]


def test_shifts_share_the_work_and_each_driver_gets_files(street, tmp_path):
    drawn, net = street
    ends = {"start": drawn["B"], "end": drawn["B"]}
    plan = routing.tour(net, stops_at(drawn, "SACD"), **ends, vehicles=3, shift_minutes=5)
    assert plan.vehicles["time"].round().tolist() == [240, 240]
    plan.save(tmp_path / "drivers")
    assert len(pd.read_csv(tmp_path / "drivers" / "vehicle-2.csv")) == 2
    assert "Arrive at the end" in (tmp_path / "drivers" / "vehicle-1.txt").read_text()
    with pytest.raises(routing.BadFile, match="another plan"):
        routing.tour(net, stops_at(drawn, "SACD"), **ends).save(tmp_path / "drivers")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"window": "9-11, 14-16", "depart": 8}, "one window"),
        ({"window": "14:00-09:00", "depart": 8}, "before it opens"),
        ({"latest": "10:00"}, "set off"),
        ({"demand": 2}, "needs a capacity"),
        ({"capacity": [1, 2], "vehicles": 3}, "each of 3"),
    ],
)
def test_what_has_no_one_reading_is_refused(street, options, cause):
    with pytest.raises(routing.BadInput, match=cause):
        routing.tour(street[1], stops_at(street[0], "AB"), **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"window": "2-4"}, "02:00|04:00"),
        ({"window": "after 2"}, "2 pm"),
        ({"latest": 5}, "5 pm"),
        ({"window": "130-330"}, "write one window"),
        ({"window": "before 5h"}, "5 pm"),
        ({"earliest": 230}, "2:30 pm"),
        ({"earliest": 9.25}, "hours or a clock"),
        ({"finish": "5:30"}, "05:30 or 5:30 pm"),
        ({"depart": "2:30"}, "2:30 pm"),
        ({"earliest": ["2027-01-05 14:00", "2027-01-06 09:00"]}, "one day"),
    ],
)
def test_a_time_with_two_readings_is_refused(street, options, cause):
    drawn, net = street
    with pytest.raises(routing.BadInput, match=cause):
        routing.tour(net, stops_at(drawn, "AB"), start=drawn["S"], **{"depart": "00:00"} | options)


def test_thirds_fit_and_own_columns_stay(street):
    drawn, net = street
    stops = stops_at(drawn, "ABC", order=["x", "y", "z"])
    plan = routing.tour(net, stops, vehicles=3, capacity=1, demand=1 / 3)
    assert plan.vehicles["stops"].tolist() == [3]
    assert plan.stops["order_given"].tolist() == ["x", "y", "z"]


@pytest.mark.parametrize(("window", "way"), [("08:00-09:00", "SAB"), ("15:00-16:00", "SCB")])
def test_no_street_is_driven_while_it_is_shut(town, window, way):
    mornings = {"motor_vehicle:conditional": "no @ (11:00-24:00)"}
    drawn = town("S A B\n\n\n  C", {"SAB": mornings, "SCB": {}})
    net = routing.scenario(drawn.load(), at="2027-01-04 08:00")
    for when in ({"window": window}, {"depart": window[:5]}):
        plan = routing.tour(net, [drawn["B"]], start=drawn["S"], **when)
        assert drawn.letters(plan.routes[0]) == way


def test_a_rush_hours_speeds_are_not_those_of_another_departure(street):
    drawn, net = street
    speeds = pd.DataFrame({"osm_id": [1], "hour": "07:00-09:00", "factor": 0.5})
    rush = routing.scenario(net, speeds=speeds, at="2027-01-04 08:00")
    with pytest.raises(routing.BadInput, match="has the speeds of"):
        routing.tour(rush, stops_at(drawn, "AB"), depart="15:00")


def test_the_unserved_keep_their_columns(street):
    drawn, net = street
    plan = routing.tour(net, stops_at(drawn, "AX", client=["near", "far"]), start=drawn["S"])
    assert plan.unserved["client"].to_dict() == {"X": "far"}


@pytest.mark.parametrize(
    ("shut", "depart"),
    [("07:50-08:20", "07:52"), ("07:50-07:55", "07:51"), ("07:55-09:00", "07:56")],
)
def test_a_sign_need_not_go_by_quarters_of_an_hour(town, shut, depart):
    school = {"motor_vehicle:conditional": f"no @ ({shut})"}
    drawn = town("S A B\n\n\n  C", {"SAB": school, "SCB": {}})
    net = routing.scenario(drawn.load(), at="2027-01-04 07:00")
    plan = routing.tour(net, [drawn["B"]], start=drawn["S"], earliest=depart)
    assert drawn.letters(plan.routes[0]) == "SCB"


@pytest.mark.parametrize("midnight", ["12am", "00:00", "24:00", time(0)])
@pytest.mark.parametrize("option", ["latest", "finish"])
def test_a_deadline_of_midnight_ends_the_day(street, option, midnight):
    drawn, net = street
    stops = stops_at(drawn, "A")
    plan = routing.tour(net, stops, start=drawn["S"], depart="20:00", **{option: midnight})
    assert plan.stops["arrives"].tolist() == ["20:01"]


@pytest.mark.parametrize(("depart", "way"), [("08:00", "SCB"), ("10:00", "SAB")])
def test_without_a_date_the_rules_are_a_working_days(town, depart, way):
    school = {"motor_vehicle:conditional": "no @ (Mo-Fr 07:30-08:30)"}
    drawn = town("S A B\n\n\n  C", {"SAB": school, "SCB": {}})
    plan = routing.tour(drawn.load(), [drawn["B"]], start=drawn["S"], depart=depart)
    assert drawn.letters(plan.routes[0]) == way
