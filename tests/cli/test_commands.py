import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import routing
from routing.support.files import replacing
from tests.terrain import slope, write_raster

TRIP = "--from=60.166,24.94 --to=60.174,24.95"


def test_demo(run):
    status, printed, _ = run("demo -o map.html")
    assert (status, "times fewer nodes" in printed) == (0, True)
    assert "La Serena" in Path("map.html").read_text("utf-8")


def test_compare_and_route_agree_with_the_library(run, helsinki):
    expected = routing.route(helsinki, (60.166, 24.94), (60.174, 24.95), weight="length").length
    compared = json.loads(
        run(f"compare helsinki {TRIP} --algorithms ucs,alt --weight length --json")[1]
    )
    assert [figures["cost"] for figures in compared["algorithms"].values()] == pytest.approx(
        [expected] * 2
    )
    assert json.loads(run(f"route helsinki {TRIP} --weight length --json")[1])["length"] == expected


@pytest.mark.parametrize(
    ("suffix", "mark"), [("html", "Arrive at stop 1"), ("gpx", "<trkpt"), ("geojson", "LineString")]
)
def test_route_writes_each_format(run, suffix, mark):
    status, printed, _ = run(f"route helsinki {TRIP} --via=bulevardi --mode walk -o out.{suffix}")
    assert (status, "Arrive at the destination" in printed) == (0, True)
    assert mark in Path(f"out.{suffix}").read_text("utf-8")


def test_info_and_profile(run):
    printed = run("info helsinki")[1]
    assert "restrictions broken" in printed
    assert "speeds guessed" in printed
    Path("mine.toml").write_text(run("profile bike")[1])
    assert (
        run("info helsinki --profile mine.toml --json")[1]
        == run("info helsinki --mode bike --json")[1]
    )


def test_study_writes_a_table_and_a_report(run):
    assert run("study helsinki --trips 5 --algorithms ucs,astar -o s.csv -o s.html")[0] == 0
    assert len(pd.read_csv("s.csv")) == 10
    assert "random trips" in Path("s.html").read_text("utf-8")


def test_a_place_is_downloaded_but_a_path_never_is(run, server, town):
    server.elements = town("A.B", "AB").elements
    assert json.loads(run("info 50,7 --radius 300 --json")[1])["edges"] == 2
    server.agents.clear()
    for path in ("porto.osm.pbf", "maps/porto", "~/porto", "porto.pfb"):
        assert run(["info", path])[0] == 1
    assert server.agents == []


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        (f"route absent.osm.pbf {TRIP}", 1, "absent.osm.pbf"),
        ("route helsinki --from=24.94,60.166 --to=60.174,24.95", 1, "swap latitude and longitude"),
        (f"route helsinki {TRIP} --weight speed", 1, "'speed'"),
        (f"route helsinki {TRIP} -o nowhere/out.gpx", 1, "nowhere"),
        (f"route helsinki {TRIP} -o out.doc", 2, "out.doc"),
        (f"route helsinki {TRIP} --mode fly", 2, "--mode"),
        (f"compare helsinki {TRIP} --algorithms ucs,dfs", 2, "'dfs'"),
        ("route helsinki", 2, "--from"),
        ("teleport", 2, "teleport"),
    ],
)
def test_an_error_is_one_line(run, helsinki, line, status, message):
    routing.route(helsinki, (60.166, 24.94), (60.174, 24.95))  # So that nothing is left to compile.
    code, printed, error = run(line)
    assert (code, printed, error.count("\n")) == (status, "", 1)
    assert message in error


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "kept.txt").write_text("old")

    def fill_the_disk():
        with replacing(path) as draft:
            draft.write_text("half")
            raise OSError(28, "No space left on device")

    with pytest.raises(routing.BadFile, match=r"kept\.txt: No space"):
        fill_the_disk()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("route helsinki --from Kaivokatu --from Bulevardi --to Mikonkatu", "only once"),
        ("route helsinki --from Kaivokatu --to Mikonkatu --inflation 2", "weighted-astar"),
        ("route helsinki --from Kaivokatu --to Mikonkatu --tiles OpenStreetMap", "for a page"),
        (
            "route helsinki --from Kaivokatu --to Mikonkatu --speed path=5 --speed path=9",
            "twice",
        ),
        ("nearest helsinki Kaivokatu Mikonkatu --layer homes", "layer"),
        ("flows helsinki --max-distance 5", "betweenness"),
    ],
)
def test_no_option_is_ignored(run, line, message):
    status, _, said = run(line)
    assert (status > 0, message in said) == (True, True), said


def test_a_page_takes_a_title_a_theme_and_breaks(run):
    line = "nearest helsinki junctions amenity=pharmacy --title Chemists --theme light --breaks 1,3"
    assert run(f"{line} -o page.html")[0] == 0
    page = Path("page.html").read_text("utf-8")
    assert all(part in page for part in (">Chemists</h1>", 'data-theme="light"', "1 to 3<"))
    assert run(line)[0] == 2


def test_hills_vehicles_and_the_clock(run, town, tmp_path):
    ways = {"AB": {"maxheight": "3.5", "access:conditional": "no @ Su"}, "ACDB": {}}
    drawn = town("A   B\n\nC   D", ways)
    ends = ["--from={},{}".format(*drawn["A"]), "--to={},{}".format(*drawn["B"])]
    write_raster(tmp_path / "ground.tif", slope(0.1))
    Path("speeds.csv").write_text("osm_id,hour,speed\n1,8,72\n")

    def found(options):
        return json.loads(run(["route", str(drawn.path), *ends, "--json", *options.split()])[1])

    lengths = ["", "--mode truck", "--mode truck --vehicle height=11'", "--at 2027-01-03T12:00"]
    assert [round(found(options)["length"]) for options in lengths] == [200, 400, 200, 400]
    assert found("--speeds speeds.csv --at 2027-01-04T08:10")["time"] == pytest.approx(10, 1e-3)
    assert found("--elevation ground.tif")["ascent"] == pytest.approx(20, abs=0.1)
    assert "on empty roads" in run(["route", str(drawn.path), *ends])[1]


def test_traces_become_lines_and_speeds(run, helsinki):
    line = routing.route(helsinki, (60.166, 24.94), (60.174, 24.95), approach=False)
    lon, lat = np.array(line.geometry.segmentize(4e-4).coords).T
    time = pd.date_range("2027-01-04 08:00", periods=len(lat), freq="10s")
    pd.DataFrame({"lat": lat, "lon": lon, "time": time}).to_csv("van.csv", index=False)
    assert run("match helsinki van.csv -o line.csv -o line.html")[0] == 0
    assert pd.read_csv("line.csv")["length"][0] == pytest.approx(line.length, rel=0.01)
    assert run("speeds helsinki van.csv -o speeds.csv -o speeds.html")[0] == 0
    found = run(f"route helsinki {TRIP} --speeds speeds.csv --at 2027-01-05T08:05 --json")[1]
    assert json.loads(found)["time"] > 1.5 * line.time
