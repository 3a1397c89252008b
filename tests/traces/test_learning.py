import numpy as np
import pandas as pd
import pytest

import routing

STREET = "A" + " " * 19 + "B" + " " * 19 + "C" + " " * 19 + "D"  # Three of a kilometre.


@pytest.fixture
def drawn(town):
    return town(
        STREET + "\n\n\n\nE" + " " * 19 + "F",
        "AB BC CD AE EF",
        {"C": {"highway": "traffic_signals"}},
    )


def fleet(drawn, day="2027-01-04"):
    """From A to D at 30 km/h, but at 10 from B to C in the hour after 8. Each waits 5 s at C."""
    tables = []
    for trip, hour in enumerate(np.repeat([3, 8, 14], 20)):
        middle = 360 if hour == 8 else 120
        times, metres = np.cumsum([0, 120, middle, 5, 120]), [0, 1000, 2000, 2000, 3000]
        seconds = np.arange(0, times[-1] + 1, 5)
        lat, lon = np.transpose(
            [drawn.point(east, 0) for east in np.interp(seconds, times, metres)]
        )
        time = pd.Timestamp(day) + pd.to_timedelta(3600 * hour + 60 * (trip % 20) + seconds, "s")
        tables.append(pd.DataFrame({"trip": f"{day} {trip}", "time": time, "lat": lat, "lon": lon}))
    return pd.concat(tables)


def seconds(drawn, speeds, at, ends="AD"):
    net = routing.scenario(drawn.load(), speeds=speeds, at=at)
    return routing.route(net, drawn[ends[0]], drawn[ends[1]]).time


def test_speeds_by_street_and_hour(drawn, tmp_path):
    speeds = routing.learn_speeds(drawn.load(), fleet(drawn), by="trip")
    routing.write_table(speeds, tmp_path / "speeds.csv")
    for table in (speeds, tmp_path / "speeds.csv"):
        assert seconds(drawn, table, "2027-03-01 08:30") == pytest.approx(605, rel=0.04)
        assert seconds(drawn, table, "2027-03-01 14:30") == pytest.approx(365, rel=0.04)
    assert seconds(drawn, speeds, "2027-03-01 08:30", "AB") == pytest.approx(120, rel=0.1)
    assert speeds.attrs["error"] < 0.05 < 0.15 < speeds.attrs["error_without"]
    # With no trace, a street is like its neighbours: quicker than its profile by night.
    assert 100 < seconds(drawn, speeds, "2027-03-01 03:30", "EF") < 144
    assert "Congestion at 08:00" in routing.draw(speeds).get_root().render()


def test_hours_are_the_citys_and_weekends_are_apart(drawn):
    week, weekend = fleet(drawn), fleet(drawn, "2027-01-09")
    traces = pd.concat([week, weekend[weekend["time"].dt.hour != 8]])
    traces = pd.concat([traces, weekend[weekend["time"].dt.hour == 3].pipe(later, hours=5)])
    traces["time"] = traces["time"].dt.tz_localize("Europe/Berlin").dt.tz_convert("UTC")
    speeds = routing.learn_speeds(drawn.load(), traces, by="trip")
    times = [seconds(drawn, speeds, f"2027-01-{day} 08:30") for day in (12, 16)]
    assert times == pytest.approx([605, 365], rel=0.05)


def later(traces, **span):
    return traces.assign(time=traces["time"] + pd.Timedelta(**span), trip=traces["trip"] + "b")


def test_traces_need_times(drawn):
    with pytest.raises(routing.BadInput, match="no times"):
        routing.learn_speeds(drawn.load(), fleet(drawn).drop(columns="time"), by="trip")


def test_a_long_stop_is_no_congestion(drawn):
    def with_a_stop(trace):
        stop = trace.iloc[[36] * 120].assign(
            time=trace["time"].iloc[36] + pd.to_timedelta(range(0, 600, 5), "s")
        )
        stop["lon"] += np.random.default_rng(0).normal(0, 5e-5, 120)
        return pd.concat(
            [trace[:36], stop, trace[37:].assign(time=trace["time"][37:] + pd.Timedelta("10min"))]
        )

    traces = pd.concat(with_a_stop(trace) for _, trace in fleet(drawn).groupby("trip"))
    speeds = routing.learn_speeds(drawn.load(), traces[traces["time"].dt.hour < 7], by="trip")
    assert seconds(drawn, speeds, "2027-03-01 03:30") == pytest.approx(365, rel=0.1)


def test_a_quick_street_at_a_quick_hour_outruns_no_trace(drawn):
    """AB is quick by day, and the others by night, when nobody takes AB."""
    tables = []
    for trip in range(60):
        is_night = trip % 2
        metres, times = ([1000, 3000], [0, 120]) if is_night else ([0, 1000, 3000], [0, 60, 540])
        seconds = np.arange(0, times[-1] + 1, 5)
        places = [drawn.point(east, 0) for east in np.interp(seconds, times, metres)]
        start = pd.Timestamp("2027-01-04 03:00" if is_night else "2027-01-04 14:00")
        table = pd.DataFrame(places, columns=["lat", "lon"])
        tables.append(table.assign(trip=trip, time=start + pd.to_timedelta(seconds, "s")))
    speeds = routing.learn_speeds(drawn.load(), pd.concat(tables))
    assert speeds["speed"].max() == pytest.approx(60, rel=0.1)
