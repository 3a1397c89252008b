"""A row for each facility, with all that it serves."""

from typing import Any

import numpy as np
from geopandas import GeoDataFrame
from geopandas.array import GeometryArray

from routing.analysis.arguments import margin_of, one_limit
from routing.analysis.catchments.areas import areas_of
from routing.analysis.catchments.shares import Shares, lines_of, shares_of
from routing.analysis.isochrones.outlines import outlines
from routing.analysis.isochrones.reach import on_open_streets, reach
from routing.streets.frames import WGS84
from routing.streets.network import Network
from routing.streets.snapping import MAX_DISTANCE
from routing.streets.weights import WeightLike
from routing.support import checks
from routing.tables.provenance import tagged
from routing.trips.locating import Snapping, locate


def catchments(
    net: Network,
    facilities: Any,
    *,
    direction: str = "from",
    minutes: float | None = None,
    metres: float | None = None,
    shape: str = "area",
    margin: float | None = None,
    weight: WeightLike | None = None,
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
) -> GeoDataFrame:
    """For each facility, all that is nearer "from" or "to" it than any other, within any limit.

    `shape` is "area" for polygons that do not overlap, up to `margin` metres from the streets, or
    "streets" for exactly the lines. `street_metres` is their length, and `furthest` their top cost.
    """
    limit, within, costing = one_limit(net, minutes, metres, weight)
    is_to = checks.one_of(direction, "direction", ("from", "to")) == "to"
    margin = margin_of(net, shape, margin)
    snapping = Snapping(snap_to, max_distance, approach=approach)
    located = locate(net, facilities, "facilities", snapping, needs_one=True)
    layout, snaps, count = net.layout, located.snaps, len(located.labels)
    reached = reach(costing, snaps, limit, is_to, whose=True)
    shares = shares_of(layout, reached, limit)
    served = Shares(*(column[shares.place >= 0] for column in shares))
    shunned = net.snapper.shunned[snap_to]
    if shape == "streets":
        geometry = lines_of(layout, served, count)
    elif limit == np.inf or len(served.street) == 0:
        geometry = areas_of(layout, shunned, shares, snaps, margin, None)
    else:
        places = snaps.take(on_open_streets(costing, snaps))
        limits, per_approach = np.array([limit]), costing.rates.per_approach * approach
        (band,) = outlines(layout, shunned, reached, places, limits, margin, per_approach)
        geometry = areas_of(layout, shunned, served, snaps, margin, band)
    furthest = np.full(count, np.nan)
    np.fmax.at(furthest, served.place, served.furthest)
    marks = located.marks("facility")
    columns = {
        "facility": marks.distinct_names(),
        "street_metres": np.bincount(
            served.place, (served.end - served.begin) * layout.street_metres[served.street], count
        ),
        "furthest": furthest,
    }
    return tagged(
        GeoDataFrame(columns, located.labels, geometry=GeometryArray(geometry, crs=WGS84)),
        "catchments",
        net,
        title=f"What each {marks.noun} serves{within}",
        column="facility",
        legend=f"the nearest {marks.noun}, for trips {direction} it",
        changing=("street_metres", "furthest"),
        marks=marks,
        timing=net.timing_of_costs(costing),
    )
