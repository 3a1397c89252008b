"""Lorries, speed tables, moments and hills."""

from datetime import datetime, timedelta
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import osmium
import pandas as pd
import rasterio
from rasterio.transform import from_origin

import routing

from .engines import osrm_customizer, valhalla_engine, valhalla_trip
from .harness import heading, in_turns, ratio_row, row, span
from .inputs import Inputs
from .lorry_limits import count_breaches

MONDAY = datetime(2027, 1, 4, 0, 30)
ROWS = 100_000


def run(inputs: Inputs) -> None:
    heading("Lorries, speed tables and the clock")
    lorry_routes(inputs)
    speed_tables(inputs)
    for city in ("porto", "heidelberg"):
        moments(inputs, city)
    heading("Limits that a lorry exceeds", "City", "Limits", "Trips", "Breaches", "By car")
    for city in ("heidelberg", "london", "porto"):
        row(
            city.title(),
            *count_breaches(inputs, city, "truck"),
            count_breaches(inputs, city, "drive")[2],
        )
    hills(inputs)


def _time(net: routing.Network, origin: Any, destination: Any) -> float:
    try:
        found = routing.route(net, origin, destination, algorithm="index")
    except routing.NoRoute:
        return np.inf
    return found.time if found.geometry is not None else np.nan


def lorry_routes(inputs: Inputs) -> None:
    net, engine = (
        routing.prepare(inputs.network("porto", "truck")),
        valhalla_engine(inputs, "porto"),
    )
    rounds = inputs.residential_points("porto", 5 * 2 * 100).reshape(5, 2, 100, 2).tolist()
    contenders = {
        "theirs": lambda ends: list(map(partial(valhalla_trip, engine, "truck"), *ends)),
        "ours": lambda ends: list(map(partial(_time, net), *ends)),
    }
    seconds = in_turns(contenders, rounds)[0]
    ratio_row("A lorry's route", "Valhalla", seconds["theirs"] / 100, seconds["ours"] / 100)


def _segment_speeds(inputs: Inputs, count: int) -> list[Path]:
    """Files in OSRM's form, for random segments of Porto's streets."""
    ways, random = set(inputs.network("porto").edges["osmid"]), np.random.default_rng(0)
    segments = [
        pair
        for way in osmium.FileProcessor(inputs.osm("porto"), osmium.osm.WAY)
        if way.id in ways
        for pair in pairwise(node.ref for node in way.nodes)
    ]
    files = [inputs.scratch / f"speeds-{number}.csv" for number in range(count)]
    segments = np.unique(segments, axis=0)
    for file in files:
        pairs = random.choice(segments, ROWS, replace=False)
        np.savetxt(file, np.column_stack([pairs, random.integers(5, 60, ROWS)]), "%d", ",")
    return files


def speed_tables(inputs: Inputs) -> None:
    net, trip = routing.prepare(inputs.network("porto")), inputs.residential_points("porto", 2)
    contenders = {
        "theirs": osrm_customizer(inputs, "porto"),
        "ours": lambda file: _time(routing.scenario(net, speeds=file), *trip),
    }
    seconds = in_turns(contenders, _segment_speeds(inputs, 5))[0]
    ratio_row(f"{ROWS:,} speeds to a first indexed route", "osrm-customize", *seconds.values())


def moments(inputs: Inputs, city: str) -> None:
    net, trip = routing.prepare(inputs.network(city)), inputs.residential_points(city, 2)
    ways = net.edges["osmid"].unique()[: ROWS // 24]
    table = pd.DataFrame({"osm_id": ways.repeat(24), "hour": np.tile(range(24), len(ways))})
    table["factor"] = np.random.default_rng(0).uniform(0.5, 1, len(table))
    contenders = {
        "rebuild": lambda _: _time(routing.load(inputs.osm(city)), *trip),
        "rules": lambda at: _time(routing.scenario(net, at=at), *trip),
        "speeds": lambda at: _time(routing.scenario(net, at=at, speeds=table), *trip),
    }
    seconds = in_turns(contenders, [MONDAY + timedelta(hours=4 * step) for step in range(1, 6)])[0]
    for what, name in (("Another moment", "rules"), ("... with speeds by the hour", "speeds")):
        ratio_row(f"{what}, {city.title()}", "our rebuild", seconds["rebuild"], seconds[name])


def hills(inputs: Inputs) -> None:
    """On made-up ground, since what is timed does not depend on the heights."""
    heading("Heights for Porto on foot", "Raster", "Added to loading")
    load = partial(routing.load, inputs.osm("porto"), mode="walk")
    for cell in (30, 10):
        path, side = inputs.scratch / f"ground-{cell}.tif", 70_000 // cell
        waves = 50 * np.sin(np.arange(side, dtype="float32") * cell / 800)
        placing = {"crs": "EPSG:32629", "transform": from_origin(500_000, 4_595_000, cell, cell)}
        with rasterio.open(path, "w", "GTiff", side, side, 1, dtype="float32", **placing) as file:
            file.write(100 + waves[:, None] + waves, 1)
        contenders = {"flat": lambda _: load(), "hilly": lambda file: load(elevation=file)}
        seconds = in_turns(contenders, [path] * 5)[0]
        row(f"Cells of {cell} m, in UTM", span(seconds["hilly"] - seconds["flat"]))
