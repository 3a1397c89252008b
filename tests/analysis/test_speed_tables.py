import gzip
from datetime import datetime

import pandas as pd
import pytest

import routing
from routing.tables.weeks import hours_hold, span_of_day
from tests.drawn import at_the_limit

A, B, C, D = map(ord, "ABCD")


@pytest.fixture
def drawn(town):
    """Two ways of 200 m at 36 km/h: 10 s from each letter to the next."""
    return town("A B C   D", {"ABC": {"maxspeed": "36"}, "CD": {"maxspeed": "36"}})


@pytest.fixture
def times(drawn, tmp_path):
    """The seconds from A to D and back."""
    net = drawn.load(profile=at_the_limit())

    def times(speeds, name="speeds.csv", **options):
        if isinstance(speeds, str | bytes):
            (tmp_path / name).write_bytes(speeds.encode() if isinstance(speeds, str) else speeds)
            speeds = tmp_path / name
        ends = [drawn["A"], drawn["D"]]
        table = routing.routes(routing.scenario(net, speeds=speeds, **options), ends, ends[::-1])
        return table["time"].round(1).tolist()

    return times


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("osm_id,max_speed,speed_type\n1,18,km/h\n2,2,scale", [50, 50]),
        ("Survey of May\n\nOSM ID;Speed (km/h)\n1;7,2\n;\n", [120, 120]),
        ("way\tfactor\nway/1\t0.5\n2\t", [60, 60]),
        ("osmid,speed\n1,10 mph", [64.7, 64.7]),
        ("osm_id,direction,speed\n1,backward,18\n1,,72", [30, 60]),
        (f"{A},{B},18", [50, 40]),
        (f"\ufeff{C},{B},18,1.5,a comment\r\n{C},{D},72\r\n\r\n", [30, 50]),
        (f"{A};{B};7,2", [80, 40]),
        (f"from_node,to_node,factor\n{A},{C},0.5", [60, 40]),
        ("osm_id,speed\n1,72\n1,18", [60, 60]),
        ("osm_id,speed\n1,18\nTotal,18", [60, 60]),
        ("street,osm_id,speed\nMain,1,18\nSum:,,18", [60, 60]),
        ("street,osm_id,speed\nMain,2,36\nTotal,1,18", [60, 60]),
    ],
)
def test_tables_as_people_have_them(times, text, expected):
    assert times(text) == expected


def test_frames_workbooks_and_packed_files(times, drawn, tmp_path):
    table = pd.DataFrame({"osm_id": [1], "speed": [18]})
    table.to_excel(tmp_path / "speeds.xlsx", index=False)
    table.to_parquet(tmp_path / "speeds.parquet")
    given = table, table.set_index("osm_id"), tmp_path / "speeds.xlsx", tmp_path / "speeds.parquet"
    assert [times(each) for each in given] == [[60, 60]] * 4
    assert times(gzip.compress(f"{A},{B},18".encode()), "speeds.csv.gz") == [50, 40]
    edges = drawn.load().edges.query("osmid == 1 and reversed").assign(speed=18)
    assert times(edges) == times(edges.to_csv()) == [40, 60]
    with pytest.raises(routing.BadInput, match="another network's"):
        times(edges.assign(osmid=2).to_csv())


def test_a_speed_of_0_closes(drawn):
    net = routing.scenario(drawn.load(), speeds=pd.DataFrame([[A, B, 0]]))
    assert net.edges["closed"].tolist() == net.edges.eval("osmid == 1 and not reversed").tolist()


@pytest.mark.parametrize(
    ("rows", "monday_sunday_noon"),
    [
        ("8,,18|,,72", [60, 60, 30]),
        ("07:00-09:00,Mo-Fr,18|8,weekend,72", [60, 30, 40]),
        ("7-9 pm,,18|11-1pm,,72", [40, 40, 30]),
        ("8,0,18|8,6,72", [60, 30, 40]),
        ("8,1,18|8,7,72", [60, 30, 40]),
        (",Monday,18|12,mon,72", [60, 40, 30]),
        ("08:00,,72|08:30,,18|11:30,,72", [60, 60, 40]),
        ("22-9,sat-sun,18|12 pm,,72", [60, 60, 30]),
        ("22-9,Su,18|8,Su,72|08:15,Fr,9", [60, 30, 40]),
    ],
)
def test_the_moment_chooses_the_rows(times, rows, monday_sunday_noon):
    text = "osm_id,hour,weekday,speed\n" + "".join(f"1,{row}\n" for row in rows.split("|"))
    moments = "2027-01-04 08:45", "2027-01-03 08:45", "2027-01-04 12:00"
    assert [times(text, at=at)[0] for at in moments] == monday_sunday_noon


def test_speeds_of_one_moment_do_not_pass_for_anothers(drawn):
    table = pd.DataFrame({"osm_id": [1], "hour": [8], "speed": [18]})
    with pytest.raises(routing.BadInput, match="choose a moment with at"):
        routing.scenario(drawn.load(), speeds=table)
    rush = routing.scenario(drawn.load(), speeds=table, at="2027-01-04 08:00")
    with pytest.raises(routing.BadInput, match="start from the one without them"):
        routing.scenario(rush, at="2027-01-04 12:00")


def test_speeds_and_moments_come_in_any_order(town):
    timed = {"maxspeed": "50", "maxspeed:conditional": "20 @ (22:00-06:00)"}
    drawn = town("A B C", {"AB": timed, "BC": {"access:conditional": "no @ (04:00-22:00)"}})
    net, at = drawn.load(), "2027-01-04 23:00"
    for column, expected in (("factor", [8, 8, 12.5, 12.5]), ("speed", [0.5] * 4)):
        table = pd.DataFrame({"osm_id": [1, 2], column: 0.5})
        edges = routing.scenario(routing.scenario(net, speeds=table), at=at).edges
        assert sorted(edges.eval("3.6 * length / time")) == pytest.approx(expected)


def test_rows_that_match_nothing_are_counted(drawn, caplog):
    net = routing.scenario(drawn.load(), speeds=pd.DataFrame({"osm_id": [1, 8, 9], "speed": 18}))
    assert net.info()["speed_rows_unmatched"] == 2
    assert "2 of the 3 rows of speeds, such as way 8" in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("osm_id,speed\n9,18", "no row of .* matches"),
        ("1,18", "needs a column speed or factor"),
        ("osm_id,speed,factor\n1,18,2", "could each be meant"),
        ("osm_id,speed\n1,fast", "'fast' as speed in data row 1"),
        ("osm_id,speed\n1,-5", "0 or more"),
        ("osm_id,factor\n1,60", "a factor of 0 to 10"),
        ("osm_id,speed\n1.23E+08,18", "a whole number"),
        ("osm_id,max_speed,speed_type\n1,0.5,", "km/h, mph or scale"),
        ("osm_id,speed_kph\n1,20 mph", "the same unit"),
        ("osm_id,weekday,speed\n1,5,18", "from 0 or from 1"),
        ("osm_id,weekday,speed\n1,..,18", "the weekday '..'"),
        ("osm_id,weekday,speed\n1,S.,18", "the weekday 's.'"),
        ("osm_id,hour,speed\n1,24,18", "the hour '24'"),
        ("osm_id,period,speed\n1,am,18\n1,pm,30", "differ in 'period'"),
    ],
)
def test_what_has_no_one_reading_is_refused(times, text, cause):
    with pytest.raises(routing.BadInput, match=cause):
        times(text, at="2027-01-04 08:00")


def test_a_speed_may_have_an_exponent(town, tmp_path):
    t = town("A.B", "AB")
    (file := tmp_path / "speeds.csv").write_text("osm_id,max_speed,speed_type\n1,3.6E+01,km/h\n")
    assert routing.scenario(t.load(), speeds=file).edges["time"].tolist() == pytest.approx(
        [10, 10], abs=0.01
    )


@pytest.mark.parametrize(
    ("texts", "hours"),
    [
        ("4-6pm|4 to 6 P.M.|4pm-6|16-18|1600-1800|between 4 and 6 pm", (16, 18)),
        ("9am-5|9-5pm|from 9 until 17|900-1700", (9, 17)),
        ("8pm-12am|20-24|20:00-00:00|8pm-midnight|8pm-12", (20, 24)),
        ("22:00-02:00|10pm-2|10-2am|22-2", (22, 2)),
        ("12-1:30pm|noon-1:30", (12, 13.5)),
        ("4-6|4-6am|04:00-6", (4, 6)),
        ("08:00-9pm|8am-9pm", (8, 21)),
    ],
)
def test_ranges_of_times_of_day(texts, hours):
    assert set(map(span_of_day, texts.split("|"))) == {(60 * hours[0], 60 * hours[1])}


@pytest.mark.parametrize("text", ["9-5", "12-2", "10-12am", "130-330", "8", "1-2-3", "24-2", ""])
def test_a_range_has_one_reading_or_none(text):
    assert span_of_day(text) is None


@pytest.mark.parametrize("hour", ["4-6", "4:00-6:00"])
def test_a_bare_early_hour_needs_a_table_that_shows_the_24_hour_clock(hour):
    night = datetime(2027, 1, 4, 5)
    assert hours_hold(pd.Series([hour, "16-18"]), night, "t")[0].tolist() == [True, False]
    with pytest.raises(routing.BadInput, match="early or late"):
        hours_hold(pd.Series([hour, "7-9", ""]), night, "t")
