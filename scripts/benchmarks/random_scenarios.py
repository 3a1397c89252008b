"""A network under one random change of each kind, for the differential run."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import shapely

import routing

MONDAY = datetime(2027, 1, 4)
NEW_STREETS = 5


def near_junctions(net: routing.Network, count: int, random: np.random.Generator) -> np.ndarray:
    """(lat, lon), some 20 m from random junctions."""
    junctions = net.nodes[["lat", "lon"]].to_numpy()
    return random.choice(junctions, count) + random.normal(0, 0.0002, (count, 2))


def scenarios(
    net: routing.Network, random: np.random.Generator
) -> Iterator[tuple[str, routing.Network]]:
    yield "as they are", net

    count = len(net.edges)
    closed = random.choice(count, count // 100 + 1)
    speeds = np.where(random.random(count) < 0.2, random.uniform(3, 120, count), np.nan)
    works = routing.scenario(net, close={"edge": closed}, speeds=speeds)
    yield "with closures and speeds", works

    moment = MONDAY + timedelta(minutes=int(random.integers(7 * 24 * 60)))
    table = _speed_table(net, moment.hour, random)
    yield "at a moment, with a speed table", routing.scenario(net, at=moment, speeds=table)

    lines = _new_streets(net, random)
    yield "with added streets, after closures", routing.scenario(works, add=lines)


def _speed_table(net: routing.Network, hour: int, random: np.random.Generator) -> pd.DataFrame:
    """Half of its rows are for this hour."""
    ways = net.edges["osmid"].unique()
    hours = (hour + random.integers(2, size=len(ways))) % 24
    factors = random.uniform(0.3, 1.2, len(ways))
    return pd.DataFrame({"osm_id": ways, "hour": hours, "factor": factors})


def _new_streets(net: routing.Network, random: np.random.Generator) -> list[shapely.LineString]:
    """Between points part of the way along streets, which are therefore cut."""
    chosen = net.edges.geometry.sample(2 * NEW_STREETS, random_state=random).to_numpy()
    ends = shapely.line_interpolate_point(chosen, random.random(len(chosen)), normalized=True)
    return list(shapely.linestrings(shapely.get_coordinates(ends).reshape(-1, 2, 2)))
