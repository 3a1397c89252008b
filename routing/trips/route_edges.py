"""A route as a table of the edges that it uses."""

import numpy as np
import pandas as pd
from geopandas import GeoDataFrame
from geopandas.array import GeometryArray

from routing.streets.costing import Costing
from routing.streets.frames import WGS84, edge_labels, hill_columns, lines_between
from routing.streets.layout import Layout
from routing.streets.snapping import Snaps
from routing.support.arrays import offsets, ranges
from routing.trips.legs import Legs
from routing.trips.lines import leg_lines


def route_edges(layout: Layout, costing: Costing, stops: Snaps, legs: Legs) -> GeoDataFrame:
    """A leg that is all off the street has one row, for the street that it stays beside."""
    stretches, sizes = legs.stretches, np.diff(legs.stretches.first)
    starts, goals = stops.take(slice(0, -1)), stops.take(slice(1, None))
    lines = leg_lines(layout, legs, starts, goals, joined=False)
    is_beside = (sizes == 0) & (legs.approach > 0)
    leg, before = np.flatnonzero(is_beside), stretches.first[:-1][is_beside]
    edge = np.insert(stretches.edge, before, layout.street_edges[starts.street[leg]].max(axis=1))
    spans = np.insert(lines.spans, before, 0, axis=0)

    first = offsets(sizes + is_beside)
    leg = np.flatnonzero(np.diff(first))
    opening, closing = first[leg], first[leg + 1] - 1
    spans[opening, 0], spans[closing, 1] = lines.first[leg], lines.first[leg + 1] - 1
    approach = np.zeros(len(edge))
    approach[opening] = np.where(is_beside, 0, starts.approach)[leg]
    approach[closing] += np.where(is_beside, legs.approach, goals.approach)[leg]

    length, time, cost = (
        np.insert(legs.amounts(rates)[0], before, 0) + approach * rates.per_approach
        for rates in (costing.length, costing.time, costing.rates)
    )
    hills = hill_columns(layout, stretches.edge, stretches.begin, stretches.end)
    columns = {
        **edge_labels(layout, edge),
        "length": length,
        "time": time,
        "delay": np.insert(stretches.delay, before, 0),
        "approach": approach,
        "cost": cost,
        **{name: np.insert(column, before, 0) for name, column in hills.items()},
        "leg": np.arange(len(sizes)).repeat(np.diff(first)),
    }
    counts = spans[:, 1] - spans[:, 0] + 1
    shapes = lines_between(lines.points[ranges(spans[:, 0], counts)[1]], offsets(counts))
    return GeoDataFrame(columns, pd.Index(edge, name="edge"), geometry=GeometryArray(shapes, WGS84))
