"""A grid of streets, and traces along it."""

import numpy as np
import pandas as pd

GRID = """
A     B     C     D

E     F     G     H

I     J     K     L
"""
STREETS = "ABCD EFGH IJKL AEI BFJ CGK DHL"
START = pd.Timestamp("2027-01-04 08:00")


def driven(drawn, stops, every=1.0, noise=0.0, seed=0):
    """At 10 m/s through nodes, or the middles of pairs of them, with spaces between."""
    lat, lon = np.transpose([drawn[stop] for stop in stops.split()])
    narrowing = np.cos(np.radians(lat[0]))
    along = np.append(0, np.cumsum(np.hypot(np.diff(lat), np.diff(lon) * narrowing))) * 111_195
    metres = np.append(np.arange(0, along[-1] - 1, 10 * every), along[-1])
    north, east = np.random.default_rng(seed).normal(0, noise / 111_195, (2, len(metres)))
    places = {
        "lat": np.interp(metres, along, lat) + north,
        "lon": np.interp(metres, along, lon) + east / narrowing,
    }
    return pd.DataFrame(places).assign(time=START + pd.to_timedelta(metres / 10, "s").round("ms"))
