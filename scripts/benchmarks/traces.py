"""Map matching beside OSRM and Valhalla, and speeds learned from taxis."""

from functools import partial
from typing import Any

import numpy as np
import osrm
import pandas as pd
import pyproj
import shapely
import valhalla
from pypolyline.cutil import decode_polyline

import routing

from .engines import osrm_engine, valhalla_engine
from .harness import heading, in_turns, row, span, timed
from .inputs import Inputs
from .simulated_traces import RATES, simulated_trips

TO_METRES = pyproj.Transformer.from_crs(4326, 32629, always_xy=True).transform


def by_osrm(engine: Any, noise: float, fixes: pd.DataFrame) -> Any:
    request = osrm.MatchParameters(
        coordinates=list(zip(fixes["lon"], fixes["lat"], strict=True)),
        timestamps=fixes["time"].round().astype(int).tolist(),
        radiuses=[noise] * len(fixes),
        overview="full",
        geometries="geojson",
        generate_hints=False,
    )
    try:
        found = engine.Match(request)["matchings"]
    except RuntimeError:
        return []
    return [[list(point) for point in each["geometry"]["coordinates"]] for each in found]


def by_valhalla(engine: Any, fixes: pd.DataFrame) -> Any:
    request = {
        "shape": fixes[["lat", "lon", "time"]].to_dict("records"),
        "costing": "auto",
        "shape_match": "map_snap",
        "filters": {"attributes": ["shape"], "action": "include"},
    }
    try:
        return [decode_polyline(engine.trace_attributes(request)["shape"].encode(), 6)]
    except (RuntimeError, valhalla.ValhallaError):
        return []


def _contenders(inputs: Inputs, city: str, noise: float) -> dict[str, Any]:
    def each(match: Any, table: pd.DataFrame) -> list[Any]:
        return [match(fixes) for _, fixes in table.groupby("trip")]

    net = inputs.network(city)
    return {
        "OSRM": partial(each, partial(by_osrm, osrm_engine(inputs, city), noise)),
        "Valhalla": partial(each, partial(by_valhalla, valhalla_engine(inputs, city))),
        "Ours": lambda table: routing.matches(net, table, by="trip", threads=1).geometry,
    }


def _as_lines(found: Any) -> list[Any]:
    def line(parts: list[Any]) -> Any:
        parts = [part for part in parts if len(part) > 1]
        return shapely.MultiLineString(parts) if parts else None

    return [line(each) if isinstance(each, list) else each for each in found]


def run(inputs: Inputs) -> None:
    heading(
        "Simulated traces: mismatch, and fixes a second",
        "City",
        "A fix every, noise",
        "OSRM",
        "Valhalla",
        "Ours",
        "Speed",
    )
    for city in ("porto", "heidelberg"):
        trips = simulated_trips(inputs, city)
        for interval, noise in RATES:
            table = trips.sampled(interval, noise)
            seconds, found = in_turns(_contenders(inputs, city, noise), [table] * 3)
            cells = (
                f"{trips.mismatch(_as_lines(found[name][0])):.1%}, {len(table) / time:,.0f}"
                for name, time in seconds.items()
            )
            ratio = min(seconds["OSRM"], seconds["Valhalla"]) / seconds["Ours"]
            row(city.title(), f"{interval} s, {noise} m", *cells, f"{ratio:.1f}x")
    taxis = pd.read_csv(inputs.data / "traces" / "porto-taxis.csv.gz", parse_dates=["time"])
    plausibility(inputs, taxis)
    learning(inputs, taxis)


def _in_metres(fixes: pd.DataFrame) -> Any:
    return np.column_stack(TO_METRES(fixes["lon"], fixes["lat"]))


def is_a_plain_trip(fixes: pd.DataFrame) -> bool:
    """2 to 60 minutes, no jump, and ends over 500 m apart, at most 2.5 times that by the fixes."""
    points = _in_metres(fixes)
    steps, apart = np.hypot(*np.diff(points, axis=0).T), np.hypot(*(points[0] - points[-1]))
    return 8 <= len(steps) <= 240 and steps.max() <= 45 * 15 and 500 < apart > steps.sum() / 2.5


def _is_plausible(fixes: pd.DataFrame, line: Any) -> bool:
    if shapely.get_num_geometries(line) != 1:
        return False
    points, line = _in_metres(fixes), shapely.transform(line, TO_METRES, interleaved=False)
    is_near = np.mean(shapely.distance(line, shapely.points(points)) < 50) >= 0.95
    return bool(is_near and line.length < 1.25 * np.hypot(*np.diff(points, axis=0).T).sum())


def plausibility(inputs: Inputs, taxis: pd.DataFrame) -> None:
    table = taxis.groupby("trip").filter(lambda fixes: len(fixes) > 1)
    table = table.assign(time=(table["time"] - table["time"].min()).dt.total_seconds())
    trips = [fixes for _, fixes in table.groupby("trip")]
    is_plain = np.array(list(map(is_a_plain_trip, trips)))
    heading(
        "Taxi traces matched plausibly", "", f"{is_plain.sum()} plain trips", f"All {len(trips)}"
    )
    for name, match in _contenders(inputs, "porto", 10).items():
        is_plausible = np.array(list(map(_is_plausible, trips, _as_lines(match(table)))))
        row(name, f"{is_plausible[is_plain].mean():.1%}", f"{is_plausible.mean():.1%}")


def learning(inputs: Inputs, taxis: pd.DataFrame) -> None:
    """Each third of the trips is judged by speeds from the other two."""
    net, plain = inputs.network("porto"), taxis.groupby("trip").filter(is_a_plain_trip)
    first, last = plain.groupby("trip").first(), plain.groupby("trip").last()
    real = (last["time"] - first["time"]).dt.total_seconds()
    learned = pd.Series(np.nan, real.index)
    for third in range(3):
        seconds, speeds = timed(
            partial(routing.learn_speeds, net, taxis[taxis["trip"] % 3 != third], by="trip")
        )
        held = first[first.index % 3 == third]
        for hour, starts in held.groupby(held["time"].dt.floor("h")):
            then = routing.scenario(net, speeds=speeds, at=hour)
            learned[starts.index] = routing.routes(then, starts, last.loc[starts.index])["time"]
    heading(
        f"The times of {len(real)} taxi trips, from their ends and hour",
        "Speeds",
        "Median of estimate / real",
        "Median error",
    )
    for name, times in (
        ("The profile's", routing.routes(net, first, last)["time"]),
        (f"Learned, in {span(seconds)}", learned),
    ):
        ratio = (times / real).fillna(np.inf)
        row(name, f"{ratio.median():.2f}", f"{(ratio - 1).abs().median():.1%}")
