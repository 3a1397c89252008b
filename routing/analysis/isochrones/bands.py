"""What can be reached within so many minutes or metres."""

from typing import Any

import numpy as np
import shapely
from geopandas import GeoDataFrame
from geopandas.array import GeometryArray

from routing.analysis.arguments import limits_of
from routing.analysis.isochrones.outlines import outlines
from routing.analysis.isochrones.reach import Reach, reach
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
from routing.trips.legs import Stretches
from routing.trips.lines import street_lines
from routing.trips.locating import Snapping, locate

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
    if shape == "streets":
        checks.unused("is for shape 'area', not 'streets'", margin=margin)
    margin = net.profile.isochrone_margin if margin is None else margin
    margin = checks.number(margin, "margin", "metres", 1, 10_000)
    checks.one_of(direction, "direction", ("from", "to"))
    checks.one_of(shape, "shape", ("area", "streets"))
    if len(limits) > MAX_BANDS:
        raise BadInput(f"{unit} has {len(limits):,} limits, and at most {MAX_BANDS} are allowed")
    snapping = Snapping(snap_to, max_distance, approach=approach)
    located = locate(net, origin, "origin", snapping, needs_one=True)
    the_one = "start" if direction == "from" else "goal"
    marks = located.marks("place" if len(located.labels) > 1 else the_one)
    marks = marks.take(marks.snaps.street >= 0)
    snaps = marks.snaps

    reached = reach(costing, snaps, float(limits[-1]), backward=direction == "to")
    if not (reached.slope < np.inf).any():
        warn("Nothing is within reach: the streets at the origin are closed or lead nowhere.")
        shapes = [shapely.MultiPolygon() if shape == "area" else shapely.MultiLineString()]
        shapes *= len(limits)
    elif shape == "area":
        shunned, per_approach = net.snapper.shunned[snap_to], costing.rates.per_approach * approach
        shapes = outlines(net.layout, shunned, reached, snaps, limits, margin, per_approach)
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
    legend = f"{unit} {direction} the {'nearest ' * (count > 1)}{marks.noun}"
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
    street, against = layout.edges.street[edge], layout.edges.reversed[edge]
    begin, end = np.where(against, 1 - end, begin), np.where(against, 1 - begin, end)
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
    forward, backward = layout.street_edges[street].T
    along = forward >= 0
    edge = np.where(along, forward, backward)
    begin, end = np.where(along, begin, 1 - end), np.where(along, end, 1 - begin)
    each = np.arange(len(edge) + 1)
    first, points, *_ = street_lines(layout, Stretches(each, edge, begin, end, begin))
    offsets = (first, np.array([0, len(edge)]))
    return shapely.from_ragged_array(shapely.GeometryType.MULTILINESTRING, points, offsets)[0]
