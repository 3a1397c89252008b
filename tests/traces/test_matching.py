import numpy as np
import pandas as pd
import pytest
import shapely
from geopandas import GeoDataFrame

import routing
from tests.drawn import restriction
from tests.traces.journeys import GRID, START, STREETS, driven


@pytest.mark.parametrize("mode", ["drive", "bike", "walk", "truck"])
@pytest.mark.parametrize(("every", "noise"), [(1, 5), (5, 10), (15, 10)])
@pytest.mark.parametrize("columns", [["lat", "lon", "time"], ["lat", "lon"]])
def test_a_winding_way_is_found(grid, mode, every, noise, columns):
    trace = driven(grid, "AB B F G K KL", every, noise)[columns]
    found = routing.match(grid.load(mode=mode), trace)
    assert grid.letters(found) == "BFGK"
    assert found.length == pytest.approx(800, abs=3 * noise) == found.edges["length"].sum()


def test_each_fix_and_edge_is_told(grid):
    trace = driven(grid, "AB B F FG", 5).set_axis([f"p{row}" for row in range(9)]).assign(note="x")
    trace.loc["p1", "lat"] += 8 / 111_195
    found = routing.match(grid.load(), trace.sample(frac=1, random_state=0))
    fixes, edges = found.fixes.sort_index(), found.edges
    assert fixes["distance"].round().tolist() == [0, 8, *[0] * 7]
    assert fixes.loc["p1"].geometry.y == pytest.approx(50)
    assert fixes["edge"].iloc[[0, 4, 8]].tolist() == edges.index.tolist()
    assert (fixes["note"] == "x").all()
    assert (edges["entry_time"] - START).dt.total_seconds().round().tolist() == [0, 15, 25]
    assert edges["speed"].tolist() == pytest.approx([36] * 3, abs=0.1)


def test_standing_jumping_and_repeating_change_nothing(grid):
    trace = driven(grid, "AB B F G GH", 2, 3)
    waiting = trace.iloc[[20] * 60].copy()
    waiting[["lat", "lon"]] += np.random.default_rng(1).normal(0, 4e-5, (60, 2))
    trace = pd.concat([trace[:20], waiting, trace[20:]], ignore_index=True)
    trace.loc[[0, 10], ["lat", "lon"]] = grid["K"], (0, 0)
    trace.loc[85, "lat"], trace.loc[5, "time"] = np.nan, pd.NaT
    found = routing.match(grid.load(), trace)
    assert (grid.letters(found), found.length) == ("BFG", pytest.approx(680, abs=15))
    assert found.fixes.query("outlier").index.tolist() == [0, 10, 85]
    assert np.isfinite(found.edges["speed"]).all()


def test_turning_round_and_breaking_rules(town):
    ways = dict.fromkeys(STREETS.split(), {}) | {"CGK": {"oneway": "-1"}}  # noqa: RUF024
    drawn = town(
        GRID, ways | {"AB": {}, "BF": {}}, relations=[restriction("no_right_turn", "AB", "B", "BF")]
    )
    net = drawn.load()
    assert routing.match(net, driven(drawn, "AE E EF E EI", 2, 2)).length == pytest.approx(
        400, abs=25
    )
    assert drawn.letters(routing.match(net, driven(drawn, "AB B F FG", 2, 2))) == "BF"
    against = routing.match(net, driven(drawn, "BC C G GH", 2, 2))
    assert against.edges["wrong_way"].tolist() == [False, True, False]


def test_a_gap_splits_the_line(town):
    drawn = town(GRID, STREETS, step=200)
    trace = driven(drawn, "A D L", 5)
    for kept in (trace.drop(range(20, 60)), trace.drop(range(20, 60))[["lat", "lon"]]):
        found = routing.match(drawn.load(), kept)
        assert [part.geom_type for part in found.geometry.geoms] == ["LineString"] * 2
        assert found.length == pytest.approx(4400 - 2050, abs=1)
        assert not found.fixes["outlier"].any()
    assert (
        routing.match(drawn.load(), trace.drop(range(20, 26)), max_gap=30).fixes["part"].max() == 1
    )


def test_leaving_the_map(town):
    drawn = town("A     B     C     D\n\n\n       X  Y" + "\n" * 15 + "        Z", "ABCD")
    net = drawn.load()
    far = routing.match(net, driven(drawn, "A B Z C D", 3))
    assert (far.geometry.geom_type, far.off_streets) == ("MultiLineString", 0)
    near = routing.match(net, driven(drawn, "A B X Y C D", 3))
    assert (near.geometry.geom_type, near.off_streets) == ("LineString", pytest.approx(480, abs=60))
    assert near.edges["length"].sum() == pytest.approx(600, abs=70)
    with pytest.raises(routing.OffNetwork, match="swap latitude"):
        routing.match(net, [drawn["A"][::-1], drawn["B"][::-1]])


def batch(grid):
    trips = {"a": driven(grid, "AB B F FG", 5), "far": driven(grid, "A B", 5).assign(lat=10.0)}
    trips |= {"one": driven(grid, "K L")[5:6], "b": driven(grid, "KL K G GH", 5)}
    return pd.concat(trips, names=["trip"]).reset_index("trip").sort_values("time", kind="stable")


def test_no_trace_sinks_a_batch(grid, monkeypatch):
    monkeypatch.setattr("routing.traces.matched._FIXES_PER_BLOCK", 5)
    table, net = batch(grid), grid.load()
    found = routing.matches(net, table, by="trip").sort_index()
    assert found["length"].round().fillna(-1).to_dict() == {"a": 400, "b": 400, "far": -1, "one": 0}
    assert found["problem"].notna().tolist() == [False, False, True, False]
    assert routing.matches(net, table, rows="fixes").index.equals(table.index)
    assert routing.matches(net, table, rows="edges")["trip"].value_counts()["b"] == 3
    with pytest.raises(routing.BadInput, match="use matches"):
        routing.match(net, table)


def test_on_a_cluster(grid):
    distributed = pytest.importorskip("distributed")
    with distributed.Client(processes=False, dashboard_address=None) as client:
        assert (
            routing.matches(grid.load(), batch(grid), client=client)["length"].sum().round() == 800
        )


def test_gpx_and_lines(grid, tmp_path):
    net, trace = grid.load(), driven(grid, "AB B F FG", 5)
    point = '<trkpt lat="{}" lon="{}"><time>{:%Y-%m-%dT%H:%M:%S}Z</time></trkpt>'
    points = "".join(point.format(*row) for row in trace.itertuples(index=False))
    (tmp_path / "rides").mkdir()
    for name in "ab":
        (tmp_path / "rides" / f"{name}.gpx").write_text(
            f'<gpx version="1.1"><trk><trkseg>{points}</trkseg></trk></gpx>'
        )
    assert routing.match(net, tmp_path / "rides" / "a.gpx").edges["entry_time"].iloc[
        0
    ] == START.tz_localize("UTC")
    assert routing.matches(net, tmp_path / "rides")["length"].round().to_dict() == {
        "a.gpx": 400,
        "b.gpx": 400,
    }
    line = shapely.LineString(trace[["lon", "lat"]])
    lines = GeoDataFrame(index=["x", "y"], geometry=[line, line.reverse()], crs=4326).to_crs(32632)
    assert routing.matches(net, lines)["length"].round().to_dict() == {"x": 400, "y": 400}
    assert grid.letters(routing.match(net, line)) == "BF"


def test_a_short_silence_is_bridged_by_the_streets(town):
    drawn = town(GRID, STREETS, step=200)
    found = routing.match(drawn.load(), driven(drawn, "A D H").drop(range(300, 380)))
    assert (found.length, found.off_streets) == (pytest.approx(4000, abs=1), 0)
    assert not found.fixes["outlier"].any()


def test_a_whole_trace_goes_the_wrong_way(town):
    drawn = town("A" + " " * 9 + "B", {"AB": {"oneway": "yes"}})
    found = routing.match(drawn.load(), driven(drawn, "B A"))
    assert (round(found.length), found.edges["wrong_way"].all()) == (500, True)


def test_a_noisy_walk_is_no_longer_than_it_was(town):
    drawn = town(GRID, STREETS, step=10)
    found = routing.match(drawn.load(mode="walk"), driven(drawn, "A D H E I L", 0.14, 10))
    assert (found.length, found.noise) == pytest.approx((580, 10), rel=0.15)


def test_what_cannot_be_one_traveller_is_refused(grid):
    trace, net = driven(grid, "A D"), grid.load()
    seconds = (trace["time"] - START).dt.total_seconds()
    for wrong, cause in (
        (pd.concat([trace, trace.assign(lat=trace["lat"] - 0.01)]), "to and fro"),
        (trace.assign(time=seconds * 1000), "too slow"),
        (trace.assign(time=seconds / 86_400), "too fast"),
        (trace.assign(time=trace["time"].dt.strftime("%b %d %H:%M:%S")), "no clear year"),
    ):
        with pytest.raises(routing.BadInput, match=cause):
            routing.match(net, wrong)
