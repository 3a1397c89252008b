"""The page for matched traces: their fixes and their lines together."""

from typing import Any

import numpy as np
import shapely

from routing.maps.base_map import BaseMap, Window
from routing.maps.packing import pack, pack_texts
from routing.maps.page import Look, Page
from routing.maps.shapes import beside_streets, thinned
from routing.support import wording
from routing.support.arrays import Ints
from routing.support.errors import BadInput
from routing.support.sphere import haversine
from routing.traces.matched import Matched

MAX_FIXES, _MOST_LINE_POINTS = 100_000, 400_000


def match_page(matched: Matched, traces: Ints, look: Look) -> Page:
    """For the traces with these numbers."""
    net, given, travelled, parts = matched.network, matched.traces, matched.travelled, matched.parts
    is_shown, runs = np.isin(parts.trace, traces), travelled.run_starts
    if not is_shown.any():
        raise BadInput("there is nothing to draw: none of these traces is on the network")
    first, points, *_ = travelled.lines(net.layout, runs)
    on_streets = shapely.from_ragged_array(shapely.GeometryType.LINESTRING, points, (first,))
    on_streets = on_streets[np.isin(travelled.trace[runs[:-1]], traces)]
    lines = parts.line[is_shown]
    corners = beside_streets(net, shapely.get_coordinates(lines)[:, ::-1])
    base = BaseMap(net, Window.round(*corners.T))

    is_own = np.isin(given.trace, traces)
    rows = np.flatnonzero(is_own & (np.abs(given.lat) <= 85) & (np.abs(given.lon) <= 360))
    stride = len(rows) // MAX_FIXES + 1
    rows = rows[::stride]
    lat, lon = given.lat[rows], given.lon[rows]
    is_outlier = matched.stretch[rows] < 0
    place = [
        np.where(is_outlier, own, at[rows])
        for own, at in zip((lat, lon), matched.places, strict=True)
    ]
    packed = {
        "lines": base.chains(thinned(on_streets, _MOST_LINE_POINTS, base.grid.metres)[0]),
        "whole": base.chains(parts.line[is_shown & (parts.off_streets > 0)]),
        "fixes": base.chains(shapely.points(lon, lat)),
        "places": base.chains(shapely.points(*place[::-1])),
        "metres": pack(np.where(is_outlier, -1, haversine(lat, lon, *place).round())),
        "names": pack_texts(_names(matched, rows)),
    }
    ends = shapely.get_coordinates([shapely.get_point(lines[end], end) for end in (0, -1)])
    stops = [beside_streets(net, ends[:, ::-1]).tolist()] if len(traces) == 1 else []
    length = wording.distance((parts.on_streets + parts.off_streets)[is_shown].sum())
    what = "A trace" if len(traces) == 1 else wording.counted(len(traces), "trace")
    context = {
        "outliers": int(np.count_nonzero(is_own & (matched.stretch < 0))),
        "gaps": int(is_shown.sum()) - len(np.unique(parts.trace[is_shown])),
        "off_streets": parts.off_streets[is_shown].sum(),
        "stride": stride,
    }
    heading = f"{what} of {length}, from {wording.counted(int(is_own.sum()), 'fix')}"
    return Page(
        "match", heading, base, look, data={"packed": packed, "stops": stops}, context=context
    )


def _names(matched: Matched, rows: Ints) -> Any:
    given = matched.traces
    names = "Fix " + given.table.index[rows].to_flat_index().astype("str")
    if len(given.labels) > 1:
        names += " of " + given.labels[given.trace[rows]].to_flat_index().astype("str")
    if given.times and given.times.kind in ("absolute", "local"):
        names += given.times.as_given(given.times.seconds[rows]).strftime(", %H:%M:%S").fillna("")
    return names.fillna("A fix").tolist()
