"""Snapped points as a table."""

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame

from routing.streets.frames import point_geometry, text_column
from routing.streets.layout import Layout
from routing.streets.snapping import Snaps
from routing.support.sphere import wrap


def snap_table(
    layout: Layout, snaps: Snaps, problems: dict[int, str], labels: pd.Index
) -> GeoDataFrame:
    lost = snaps.street < 0
    forward, backward = layout.street_edges[snaps.street].T
    reason = np.full(len(lost), -1)
    reason[list(problems)] = np.arange(len(problems))
    columns = {
        "lat": snaps.lat,
        "lon": wrap(snaps.lon),
        "distance": snaps.distance,
        "edge": pd.arrays.IntegerArray(
            np.where(forward >= 0, forward, backward).astype(np.int64), lost
        ),
        "fraction": np.where(forward >= 0, snaps.fraction, 1 - snaps.fraction),
        "osmid": pd.arrays.IntegerArray(layout.streets.osmid[snaps.street], lost),
        "name": text_column(layout.streets.name, snaps.street),
        "highway": text_column(layout.streets.highway, snaps.street),
        "problem": text_column(np.array(list(problems.values()), object), reason),
    }
    return GeoDataFrame(columns, index=labels, geometry=point_geometry(snaps.lat, snaps.lon))
