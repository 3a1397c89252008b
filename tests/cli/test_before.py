"""What a result is set beside."""

import io
import json
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pytest
import shapely

import routing

RUSH = "--speeds speeds.csv --at 2027-01-04T08:10"


@pytest.fixture
def drawn(run, town):
    """The direct way is 200 m, and the other 400 m. At eight, both are at 3.6 km/h."""
    drawn = town("A   B\n\nC   D", {"AB": {}, "ACDB": {}})
    Path("speeds.csv").write_text("osm_id,hour,speed\n1,8,3.6\n2,8,3.6\n")
    return drawn


def at(drawn, letter):
    return "{},{}".format(*drawn[letter])


def test_speeds_are_beside_empty_roads_and_a_closure_beside_the_speeds(run, drawn):
    def found(options):
        ends = f"--from={at(drawn, 'A')} --to={at(drawn, 'B')}"
        return json.loads(run(f"route {drawn.path} {ends} --json {options}")[1])

    rush, closed = found(RUSH), found(f"{RUSH} --close way/1")
    assert rush["time"] == pytest.approx(200, 0.01)
    assert rush["before"]["time"] == found("")["time"]
    assert closed["before"]["time"] == rush["time"] < closed["time"]
    assert "before" not in found("--at 2027-01-04T08:10")
    assert "before" not in found(f"{RUSH} --alone")


@pytest.mark.parametrize(("options", "is_compared"), [(RUSH, True), (f"{RUSH} --alone", False)])
def test_isochrones_in_the_rush_hour(run, drawn, options, is_compared):
    line = f"isochrones {drawn.path} --from={at(drawn, 'A')} --minutes 1 -o page.html"
    assert run(f"{line} {options}")[0] == 0
    assert ("<h2>Before</h2>" in Path("page.html").read_text("utf-8")) == is_compared


def test_alone_needs_something_to_leave_out(run, drawn):
    status, _, said = run(f"flows {drawn.path} --alone")
    assert (status, "--alone" in said) == (2, True)


def test_a_new_street_may_be_the_only_way(run, town):
    drawn = town("A   B", {"AB": {"oneway": "yes"}})
    back = shapely.LineString([drawn["B"][::-1], drawn["A"][::-1]])
    gpd.GeoSeries([back], crs=4326).to_file("new.geojson")
    line = f"route {drawn.path} --from={at(drawn, 'B')} --to={at(drawn, 'A')} --add new.geojson"
    assert "(before: no route)" in run(line)[1]
    assert json.loads(run(f"{line} --json")[1])["before"] is None


def test_a_tour_is_planned_with_and_without(run, drawn):
    pytest.importorskip("pyvrp")
    Path("stops.csv").write_text(f"id,lat,lon\nshop,{at(drawn, 'B')}\n")
    line = f"tour {drawn.path} stops.csv --start={at(drawn, 'A')} --close way/1"
    _, printed, said = run(line)
    (stop,) = pd.read_csv(io.StringIO(printed)).itertuples()
    direct = routing.route(routing.load(drawn.path), drawn["A"], drawn["B"]).time
    assert stop.arrival > stop.arrival_before == pytest.approx(direct)
    assert "Before: 1 stop" in said
    assert run(f"{line} -o page.html")[0] == 0
    assert "before" in Path("page.html").read_text("utf-8").lower()
