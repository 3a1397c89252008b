"""Traces whose true way is known, and how far a matched line is from it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyproj
import shapely

import routing

from .inputs import Inputs

RATES = ((1, 5), (5, 10), (15, 10), (30, 15), (60, 20))  # Seconds between fixes; metres of noise.
SPEED = 9.0  # Metres a second.


class Trips(NamedTuple):
    lines: list[Any]  # In metres.
    to_metres: Any

    def sampled(self, interval: float, noise: float) -> pd.DataFrame:
        random, tables = np.random.default_rng(interval), []
        for trip, line in enumerate(self.lines):
            metres = np.append(np.arange(0, line.length, SPEED * interval), line.length)
            points = shapely.get_coordinates(shapely.line_interpolate_point(line, metres))
            x, y = (points + random.normal(0, noise, points.shape)).T
            lon, lat = self.to_metres.transform(x, y, direction="INVERSE")
            tables.append(
                pd.DataFrame({"trip": trip, "time": metres / SPEED, "lat": lat, "lon": lon})
            )
        return pd.concat(tables, ignore_index=True)

    def mismatch(self, matched: list[Any]) -> float:
        """The mean of the length missed and the length added, over the true length."""
        shares = []
        for true, found in zip(self.lines, matched, strict=True):
            if found is None:
                shares.append(1.0)
                continue
            found = shapely.transform(found, self.to_metres.transform, interleaved=False)
            shared = true.intersection(found.buffer(1.0)).length
            shares.append((true.length - shared + max(found.length - shared, 0)) / true.length)
        return float(np.mean(shares))


def simulated_trips(
    inputs: Inputs, city: str, count: int = 60, seed: int = 0, mode: str = "drive"
) -> Trips:
    """Of over 2 km, each the best under weights of its own that are disturbed at random."""
    net, random = inputs.network(city, mode), np.random.default_rng(seed)
    ends = inputs.residential_points(city, 20 * count, seed).reshape(-1, 2, 2)
    local = f"+proj=aeqd +lat_0={ends[0, 0, 0]} +lon_0={ends[0, 0, 1]}"
    to_metres, lines = pyproj.Transformer.from_crs(4326, local, always_xy=True), []
    for origin, destination in ends:
        seconds = net.edges["time"].to_numpy() * random.lognormal(0, 0.4, len(net.edges))
        weight = routing.Weight(seconds, "seconds")
        try:
            found = routing.route(net, origin, destination, weight=weight, approach=False)
        except routing.NoRoute:
            continue
        if found.length > 2000:
            lines.append(shapely.transform(found.geometry, to_metres.transform, interleaved=False))
        if len(lines) == count:
            break
    return Trips(lines, to_metres)
