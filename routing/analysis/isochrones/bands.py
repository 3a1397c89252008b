"""What can be reached within so many minutes or metres."""

from typing import Any

import numpy as np
import shapely
from geopandas import GeoDataFrame
from geopandas.array import GeometryArray

from routing.analysis.arguments import limits_of, margin_of
from routing.analysis.isochrones.outlines import outlines
from routing.analysis.isochrones.reach import Reach, on_open_streets, reach
from routing.streets.frames import WGS84
from routing.streets.layout import Layout
from routing.streets.network import Network
from routing.streets.snapping import MAX_DISTANCE
from routing.streets.weights import WeightLike
from routing.support import checks, wording
from routing.support.arrays import run_starts
from routing.support.errors import BadInput
from routing.support.notices import warn
from routing.tables.provenance import tagged
from routing.trips.locating import Snapping, locate
from routing.trips.multi_lines import multi_lines

MAX_BANDS = 60


def isochrones(
    net: Network,
    origin: Any,
    *,
    minutes: Any = None,
    metres: Any = None,
    direction: str = "from",
    shape: str = "area",
    margin: float | None = None,
    weight: WeightLike | None = None,
    approach: bool = True,
    snap_to: str = "street",
    max_distance: float = MAX_DISTANCE,
) -> GeoDataFrame:
    """A row for each limit, with all that is within it "from" or "to" the nearest origin.

    `shape` is "area" for polygons, which extend up to `margin` metres from the streets, or
    "streets" for exactly the lines that are reached. Without a limit it is 5, 10 and 15 minutes.
    """
    minutes = (5, 10, 15) if minutes is None and metres is None else minutes
    given, unit, limits, costing = limits_of(net, minutes, metres, weight)
    margin = margin_of(net, shape, margin)
    checks.one_of(direction, "direction", ("from", "to"))
    if len(limits) > MAX_BANDS:
        raise BadInput(f"{unit} has {len(limits):,} limits, and at most {MAX_BANDS} are allowed")
    snapping = Snapping(snap_to, max_distance, approach=approach)
    located = locate(net, origin, "origin", snapping, needs_one=True)
    the_one = "start" if direction == "from" else "goal"
    marks = located.marks("place" if len(located.labels) > 1 else the_one)
    marks = marks.take(marks.snaps.street >= 0)
    snaps = marks.snaps

    reached = reach(costing, snaps, float(limits[-1]), backward=direction == "to")
    is_open = on_open_streets(costing, snaps)
    if not is_open.any():
        warn("Nothing is within reach: the streets at the origin are closed or lead nowhere.")
        shapes = [shapely.MultiPolygon() if shape == "area" else shapely.MultiLineString()]
        shapes *= len(limits)
    elif shape == "area":
        shunned, per_approach = net.snapper.shunned[snap_to], costing.rates.per_approach * approach
        places = snaps.take(is_open)
        shapes = outlines(net.layout, shunned, reached, places, limits, margin, per_approach)
    else:
        shapes = [_streets(net.layout, reached, limit) for limit in limits]
    geometry = np.empty(len(shapes), object)
    geometry[:] = shapes
    if snaps.lon.min() >= 180 and shapely.bounds(shapes[-1])[0] >= 180:
        geometry = shapely.transform(geometry, lambda xy: xy - np.array([360, 0]))
    table = GeoDataFrame({unit: given}, geometry=GeometryArray(geometry, crs=WGS84))
    count = len(snaps.street)
    whence = f"the {marks.noun}" if count == 1 else f"any of {wording.counted(count, marks.noun)}"
    title = f"Within {wording.limits(given, unit)} of {whence}"
    nearest = marks.noun if count == 1 else f"nearest {marks.noun}"
    legend = f"{unit} {direction} the {nearest}"
    return tagged(
        table,
        "isochrones",
        net,
        title=title,
        column=unit,
        legend=legend,
        changing=(),
        marks=marks,
        timing=net.timing_of_costs(costing),
    )


def _streets(layout: Layout, reached: Reach, limit: float) -> Any:
    """Each stretch once, however many directions and places reach it."""
    edge, begin, end = reached.within(limit)
    street, begin, end = layout.along_shapes(edge, begin, end)
    begin, end = np.minimum(begin, end), np.maximum(begin, end)
    order = np.lexsort((begin, street))
    street, begin, end = street[order], begin[order], end[order]
    covered_to = np.maximum.accumulate(2 * street + end)
    starts = np.flatnonzero(
        run_starts(street) | (2 * street + begin > np.roll(covered_to, 1) + 1e-9)
    )
    if len(starts) == 0:
        return shapely.MultiLineString()
    street = street[starts]
    begin = begin[starts]
    end = np.maximum.reduceat(end, starts)
    against = layout.street_edges[street, 0] < 0
    begin, end = np.where(against, 1 - end, begin), np.where(against, 1 - begin, end)
    return multi_lines(layout, street, against, begin, end, np.array([0, len(street)]))[0]
