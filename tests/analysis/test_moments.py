from datetime import UTC, date, datetime

import pandas as pd
import pytest

import routing
from tests.drawn import at_the_limit, restriction

LOOP = """
S A B C T
  D   E
"""
MONDAY, NIGHT, SUNDAY = "2027-01-04 08:30", "2027-01-04 23:30", "2027-01-03 08:30"


def loop(town, way=None, node=None, relations=()):
    ways = {"SA": {}, "ABC": way or {}, "ADEC": {"maxspeed": "10"}, "CT": {}}
    return town(LOOP, ways, {"B": node or {}}, relations)


def straight_at(drawn, *moments, ends="ST", **options):
    net = routing.prepare(drawn.load(**options))
    nets = (net if at is None else routing.scenario(net, at=at) for at in moments)
    return ["B" in drawn.way(*ends, each) for each in nets]


@pytest.mark.parametrize("mode", ["drive", "walk"])
@pytest.mark.parametrize("on", ["way", "node"])
@pytest.mark.parametrize(
    ("tags", "usually_monday_night_sunday"),
    [
        ({"access:conditional": "no @ (Mo-Fr 07:00-09:00)"}, [1, 0, 1, 1]),
        ({"access:conditional": "No@mon-fri 7:00-9:00; Sunday: 8:00-10:00"}, [1, 0, 1, 0]),
        ({"access:conditional": "no @ (Mo 07:00-09:00; Mo 23:00-24:00)"}, [1, 0, 0, 1]),
        ({"access": "no", "access:conditional": "yes @ (22:00-06:00)"}, [0, 0, 1, 0]),
        ({"access:conditional": "no @ (Apr-Dec)"}, [0, 1, 1, 1]),
        ({"access:conditional": "no @ (08:00-20:00)"}, [0, 0, 1, 0]),
        ({"access:conditional": "no @ (20:00-08:00)"}, [1, 1, 0, 1]),
        ({"access:conditional": "no @ (Mo-Su); yes @ (Su)"}, [0, 0, 0, 1]),
        ({"access:conditional": "no @ (00:00-09:00); no @ (15:00-24:00)"}, [0, 0, 0, 0]),
        ({"access:conditional": "destination @ (Mo 08:00-09:00)"}, [1, 0, 1, 1]),
        ({"access:conditional": "no @ (2027-01-04 - 2027-01-05)"}, [1, 0, 0, 1]),
        ({"access:conditional": "no @ (Mo AND weight>7.5)"}, [1, 1, 1, 1]),
        ({"access:conditional": "no @ wet"}, [1, 1, 1, 1]),
        ({"opening_hours": "Mo-Fr 08:00-12:00"}, [1, 1, 0, 0]),
    ],
)
def test_access_follows_the_clock(town, mode, on, tags, usually_monday_night_sunday):
    drawn = loop(town, **{on: tags | ({"barrier": "entrance"} if on == "node" else {})})
    found = straight_at(drawn, None, MONDAY, NIGHT, SUNDAY, mode=mode)
    assert found == usually_monday_night_sunday


def test_both_sides_of_a_shut_gate_are_reached(town):
    drawn = loop(town, node={"barrier": "gate", "access:conditional": "no @ (22:00-06:00)"})
    net = routing.scenario(drawn.load(), at=NIGHT)
    found = routing.route(net, drawn["AB"], drawn["BC"], weight="length")
    assert (round(found.length), drawn.letters(found)) == (400, "ADEC")


def test_one_ways_limits_and_turns(town):
    tidal = loop(town, {"oneway": "yes", "oneway:conditional": "-1 @ (22:00-06:00)"})
    assert straight_at(tidal, None, MONDAY, NIGHT) == [1, 1, 0]
    assert straight_at(tidal, None, MONDAY, NIGHT, ends="TS") == [0, 0, 1]
    assert tidal.load().edges.query("osmid == 2")["oneway"].all()

    quiet = loop(town, {"maxspeed": "60", "maxspeed:conditional": "30 @ (22:00-06:00)"})
    net = quiet.load(profile=at_the_limit())
    nets = net, routing.scenario(net, at=NIGHT)
    assert [routing.route(n, quiet["A"], quiet["C"]).time for n in nets] == pytest.approx(
        [12, 24], 1e-3
    )

    for tags, expected in (
        ({"restriction:conditional": "no_straight_on @ (Mo-Fr 07:00-09:00)"}, [1, 0, 1]),
        (
            {"restriction": "only_right_turn", "restriction:conditional": "none @ (22:00-06:00)"},
            [0, 0, 1],
        ),
        ({"restriction": "no_straight_on", "hour_on": "07:00", "hour_off": "09:00"}, [1, 0, 1]),
    ):
        onto = "ADEC" if "only" in str(tags) else "ABC"
        drawn = loop(town, relations=[restriction(None, "SA", "A", onto, **tags)])
        assert straight_at(drawn, None, MONDAY, NIGHT) == expected


def test_the_citys_own_zone_and_holidays(town):
    drawn = loop(town, {"access:conditional": "no @ (Mo-Fr 08:00-09:00; PH off)"})  # In Germany.
    in_utc = [datetime(2027, month, 5, 7, 30, tzinfo=UTC) for month in (1, 7)]
    assert straight_at(drawn, *in_utc, "2027-01-01 08:30", pd.Timestamp("2027-01-08 08:30")) == [
        0,
        1,
        1,
        0,
    ]


def test_what_cannot_be_read_is_counted(town):
    drawn = loop(
        town,
        {"access:conditional": "no @ (market days)"},
        {"barrier": "gate", "foot:conditional": "no"},
    )
    assert [drawn.load(mode=m).info()["unreadable_conditions"] for m in ("drive", "walk")] == [1, 2]


def test_moments_follow_one_another_and_keep_the_users_changes(town, tmp_path):
    drawn = loop(town, {"access": "no", "access:conditional": "yes @ (22:00-06:00)"})
    drawn.load().save(tmp_path / "town.routing")
    net = routing.load(tmp_path / "town.routing")
    night = routing.scenario(net, at=NIGHT)
    assert routing.scenario(night, at=MONDAY).edges.equals(net.edges)
    for start in (net, night):
        closed = routing.scenario(routing.scenario(start, close="way/2"), at=MONDAY)
        assert "B" not in drawn.way("S", "T", routing.scenario(closed, at=NIGHT))
    slow = routing.scenario(routing.scenario(night, speeds={"way/2": 1}), at="2027-01-05 01:00")
    assert "B" not in drawn.way("S", "T", slow)
    night.save(tmp_path / "night.routing")
    assert routing.load(tmp_path / "night.routing").info() == night.info()


def test_times_say_what_they_are_for(town):
    drawn = loop(town, {"name": "Market", "access:conditional": "no @ (Mo 07:00-09:00)"})
    net = drawn.load()
    rush = routing.scenario(net, at=MONDAY, speeds=20)
    for each, words in (
        (net, "on empty roads"),
        (rush, "Mon 4 Jan 2027 at 08:30, at the speeds given"),
    ):
        results = (
            routing.route(each, drawn["S"], drawn["T"]),
            routing.compare(each, drawn["S"], drawn["T"]),
            routing.isochrones(each, drawn["S"], minutes=1),
            routing.nearest(each, "junctions", [drawn["S"]]),
        )
        for page in (routing.draw(result).get_root().render() for result in results):
            assert (words in page, "Closed at this hour: Market" in page) == (True, each is rush)


@pytest.mark.parametrize(
    "at", ["08:30", "2027-01-04", date(2027, 1, 4), "04/01/2027 08:30", 8, pd.NaT]
)
def test_a_moment_has_one_reading(town, at):
    with pytest.raises(routing.BadInput, match="at must be a date and time"):
        routing.scenario(loop(town).load(), at=at)


def test_the_sun_and_the_change_of_the_clocks(town):
    drawn = loop(town, {"access:conditional": "no @ (sunset-sunrise)"})
    assert straight_at(drawn, "2027-01-04 17:30", "2027-06-21 21:00", "2027-10-31 2:30") == [
        0,
        1,
        0,
    ]
    with pytest.raises(routing.BadInput, match="clocks go forward"):
        straight_at(drawn, "2027-03-28 02:30")


def test_a_limit_for_the_night_binds_both_directions(town):
    tags = {
        "maxspeed:forward": "70",
        "maxspeed:backward": "60",
        "maxspeed:conditional": "30 @ 22:00-06:00",
    }
    edges = routing.scenario(town("A B", {"AB": tags}).load(), at=NIGHT).edges
    assert edges.eval("3.6 * length / time").tolist() == pytest.approx([24, 24])


@pytest.mark.parametrize(
    ("days", "unreadable", "open_on_the_30th"),
    [
        *((days, 1, True) for days in ("Apr 31", "Feb 30", "Feb 30-31", "Apr 31-Apr 31")),
        *((days, 0, False) for days in ("Apr 01-Apr 31", "Apr 15-31", "Feb 30-May 01")),
    ],
)
def test_a_day_that_no_year_has(town, days, unreadable, open_on_the_30th):
    drawn = loop(town, {"access:conditional": f"no @ ({days})"})
    assert drawn.load().info()["unreadable_conditions"] == unreadable
    assert straight_at(drawn, None, "2027-04-30 12:00") == [True, open_on_the_30th]


@pytest.mark.parametrize(("corner", "closed"), [((50, 7), [1, 0]), ((-33, -70), [0, 1])])
def test_winter_is_that_of_the_place(town, corner, closed):
    net = town("A B", {"AB": {"access:conditional": "no @ winter"}}, corner=corner).load()
    nets = net, *(routing.scenario(net, at=f"2027-{month}-15 12:00") for month in ("01", "07"))
    assert [each.edges["closed"].all() for each in nets] == [0, *closed]
