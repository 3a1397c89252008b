import pandas as pd
import pytest

import routing
from tests.traces.journeys import START, driven


@pytest.mark.parametrize(
    "written",
    [
        lambda t: t.dt.strftime("%Y-%m-%dT%H:%M:%S+01:00"),
        lambda t: t.dt.strftime("%d.%m.%Y %H:%M:%S"),
        lambda t: (t + pd.Timedelta(days=20)).dt.strftime("%m/%d/%Y %I:%M:%S %p"),
        lambda t: (t - pd.Timedelta("8h0m20s")).dt.strftime("%H:%M:%S"),
        lambda t: t.dt.strftime("%Y%m%d%H%M%S"),
        lambda t: t.astype("datetime64[ms]").astype(int),
        lambda t: (t - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1),
        lambda t: (t - START).dt.total_seconds(),
    ],
)
def test_times_as_people_write_them(grid, tmp_path, written):
    trace = driven(grid, "AB B F FG", 5)
    trace.assign(time=written(trace["time"].dt.round("s"))).to_csv(
        tmp_path / "trace.csv", sep=";", index=False
    )
    assert routing.match(grid.load(), tmp_path / "trace.csv").edges["time"].round().tolist() == [
        15,
        10,
        15,
    ]


def test_a_date_with_two_readings_is_refused(grid):
    trace, form = driven(grid, "A B", 5), "%d/%m/%Y %H:%M:%S"
    trace["time"] = trace["time"].dt.strftime(form)
    with pytest.raises(routing.BadInput, match="the day or the month"):
        routing.match(grid.load(), trace)
    assert routing.match(grid.load(), trace, time_format=form).edges["entry_time"].iloc[0] == START


@pytest.mark.parametrize("form", ["%a %b %d %Y %H:%M:%S GMT-0800 (PST)", "%Y:%m:%d %H:%M:%S UTC-8"])
def test_an_offset_keeps_its_sign(grid, form):
    trace = driven(grid, "A B", 5)
    found = routing.match(grid.load(), trace.assign(time=trace["time"].dt.strftime(form)))
    assert found.edges["entry_time"].iloc[0] == pd.Timestamp("2027-01-04 16:00Z")


def written(times, form):
    if form == "epoch":
        return times.astype("datetime64[s]").astype(int)
    return (times - START).dt.total_seconds() if form == "elapsed" else times.dt.strftime(form)


@pytest.mark.parametrize(
    ("form", "placeholders"),
    [
        ("%Y-%m-%d %H:%M:%S", ["0001-01-01 00:00:00", "9999-12-31 00:00:00", "-1", "9999"]),
        ("%Y-%m-%d %H:%M:%S", ["1970-01-01", "1980-01-06 00:00:00", "2000-01-01 00:00:00"]),
        ("%Y-%m-%dT%H:%M:%SZ", ["0001-01-01T00:00:00Z", "1970-01-01T00:00:00Z"]),
        ("%d.%m.%Y %H:%M:%S", ["01.01.0001 00:00:00", "30.12.1899 00:00:00", "-1"]),
        ("%H:%M:%S", ["-1"]),
        ("%H%M%S", ["-1"]),
        ("epoch", [0, -1, 1e308, 2**31 - 1]),
        ("elapsed", [-1, 1e308]),
    ],
)
def test_a_placeholder_is_no_time(grid, form, placeholders):
    net, trace = grid.load(), driven(grid, "AB B F FG", 5)
    trace["time"] = written(trace["time"].dt.round("s"), form)
    clean = routing.match(net, trace).edges["entry_time"]
    for placeholder in placeholders:
        times = trace["time"].tolist()
        times[3] = placeholder
        assert routing.match(net, trace.assign(time=times)).edges["entry_time"].equals(clean)


def test_a_flawed_gpx_file_is_read(grid, tmp_path, caplog):
    trace = driven(grid, "AB B F FG", 5)
    trace["time"] = trace["time"].dt.strftime("%Y-%m-%dT%H:%M:%SZ")
    trace.loc[3, "time"] = "0001-01-01T00:00:00Z"
    point = '<trkpt lat="{}" lon="{}"><time>{}</time></trkpt>'
    points = "".join(point.format(*row) for row in trace.itertuples(index=False))
    path = tmp_path / "ride.gpx"
    path.write_text(f'<gpx version="3"><trk><trkseg>{points}</trkseg></trk></gpx>')
    assert routing.match(grid.load(), path).time == 40
    assert "version '3'" in caplog.text


@pytest.mark.parametrize(
    ("start", "form", "as_type", "time_format", "first"),
    [
        ("08:00:00", "%H%M%S", str, None, 28_800),
        ("08:00:30", "%H%M%S", int, None, 28_830),
        ("00:20:30", "%H%M%S", int, None, 1230),
        ("00:00:10", "%H%M%S", float, "%H%M%S", 10),
        ("23:59:40", "%H%M%S", str, "%H%M%S", 86_380),
        ("08:00:10", "%M:%S.0", str, None, 10),
        ("08:59:40", "%M:%S", str, None, 3580),
        ("08:00:10", "%M:%S", str, "%M:%S", 10),
    ],
)
def test_times_without_dates(grid, start, form, as_type, time_format, first):
    trace = driven(grid, "AB B F FG", 5)
    times = trace["time"].dt.round("s") - START + pd.Timestamp(f"2027-01-04 {start}")
    trace["time"] = times.dt.strftime(form).astype(as_type)
    found = routing.match(grid.load(), trace, time_format=time_format)
    assert (found.time, found.edges["entry_time"].iloc[0]) == (40, first)


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (["00:00", "00:17"], "hours and minutes, or minutes and seconds"),
        (["27/01/14 08:00:00", "27/01/14 08:00:17"], "the day or the year"),
        ([80_000, 80_100], "seconds or a time of day"),
        ([1e308, 1e308], "cannot read the time"),
    ],
)
def test_times_that_do_not_tell_need_a_format(grid, times, cause):
    trace = pd.DataFrame([grid["A"], grid["B"]], columns=["lat", "lon"]).assign(time=times)
    with pytest.raises(routing.BadInput, match=f"{cause}.*time_format"):
        routing.match(grid.load(), trace)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "UTC"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "start",
    ["03-28 00:59:40", "03-28 01:59:40", "10-30 23:59:40", "10-31 00:59:40", "10-31 01:59:40"],
)
def test_a_change_of_the_clocks_takes_no_time(grid, start, order, zone):
    trace = driven(grid, "AB B F FG", 5)
    true = trace["time"].dt.round("s") - START + pd.Timestamp(f"2027-{start}Z")
    trace["time"] = true.dt.tz_convert(zone).dt.tz_localize(None)
    found = routing.match(grid.load(), trace[::order])
    assert found.edges["time"].round().tolist() == [15, 10, 15]
    assert found.edges["entry_time"].iloc[0] == trace["time"].iloc[0]
