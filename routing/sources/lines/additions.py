"""New streets for a network, joined where they touch the old."""

from dataclasses import replace
from itertools import pairwise
from os import PathLike
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from routing.sources.assembly import BuildOptions
from routing.sources.hills.gradients import on_hills
from routing.sources.hills.levelling import evened_out
from routing.sources.lines import attributes
from routing.sources.lines.centrelines import line_network
from routing.sources.lines.layers import read_lines
from routing.streets import surgery
from routing.streets.heights import Heights
from routing.streets.layout import Layout
from routing.streets.network import Network
from routing.streets.snapping import SAME_SPOT_METRES, Snaps
from routing.streets.topology import Topology
from routing.support import wording
from routing.support.arrays import Floats, Ints
from routing.support.errors import BadInput
from routing.support.files import existing_file
from routing.support.notices import warn
from routing.tables.file_names import file_and_layer
from routing.tables.layers import with_crs

# Metres within which a line's end joins a street, and within which any other of its points does.
_END_REACH, _TOUCH = 10.0, 0.5
# With more new edges than this, the index finds a new order.
_MOST_ON_TOP = 200
_LINE = "added_line_id"


def with_lines(net: Network, lines: Any) -> Network:
    # A street that only the clock has shut may be joined.
    joinable = Network(
        net.about, net.topology.changed(np.isinf(net.values().given_time)), net.values()
    )
    layer = _split_at_streets(joinable, _as_layer(lines))
    options = {} if attributes.has_directions(layer) else {"direction": False}
    if _has_osm_tags(layer):
        layer, options = layer.assign(other_tags=None), {}
    rules = net.topology.rules
    building = BuildOptions(net.profile, not net.topology.plain, "right")
    new = line_network(layer, building, "add", None, options, is_whole=False)
    snaps = joinable.snapper.snap(*new.layout.junctions[1:], "nearest", 3 * SAME_SPOT_METRES)
    _check_joined(new, snaps)

    inside = (snaps.street >= 0) & (snaps.junction < 0)
    spots, which = np.unique(np.column_stack(snaps[:2])[inside], axis=0, return_inverse=True)
    cut = surgery.cut_streets(net.layout, net.values(), spots[:, 0].astype(int), spots[:, 1])
    junction = snaps.junction.copy()
    junction[inside] = len(net.layout.junctions.lat) + which
    added, own = _fitted(new, net, junction), new.values()
    del own.extra[_LINE]
    if cut.layout.heights is not None:
        added, own = on_hills(added, own, _heights(added, cut.layout, junction), net.profile)
    own = replace(own, added=np.ones_like(own.added))
    layout, values = surgery.joined(cut.layout, cut.values, added, own, junction)
    if rules is not None:
        rules = rules._replace(restrictions=surgery.along_the_parts(rules.restrictions, cut))
    topology = Topology(layout, rules, net.topology.plain, values.closed)
    if net.topology.rank is not None and len(layout.tail) - len(net.layout.tail) <= _MOST_ON_TOP:
        topology.rank = _new_on_top(net.topology.rank, topology, junction[junction >= 0])
    return Network(net.about, topology, values)


def _has_osm_tags(layer: gpd.GeoDataFrame) -> bool:
    """As against the columns of centrelines, with their own words for directions and speeds."""
    oneway = layer.get("oneway", pd.Series()).dropna().astype("str").str.lower()
    in_its_words = oneway.isin(["yes", "no", "-1", "true", "false", "reversible", "alternating"])
    is_osm = "highway" in layer and layer["highway"].notna().all() and in_its_words.all()
    return bool(is_osm and set(attributes.travel_columns(layer)) <= {"oneway", "maxspeed"})


def _fitted(new: Network, net: Network, junction: Ints) -> Layout:
    """Lines count down from -1 as their ids, and wait at the signals and gates that they join."""
    streets, edges, old = new.layout.streets, new.layout.edges, net.layout
    osmid = np.zeros_like(streets.osmid)
    osmid[edges.street] = old.streets.osmid.min(initial=0) - 1 - new.values().extra[_LINE]
    waits = np.zeros(len(old.junctions.lat) + 1)
    np.maximum.at(waits, old.head, old.edges.wait)
    wait = waits[np.minimum(junction, len(waits) - 1)[new.layout.head]]
    return replace(
        new.layout, streets=replace(streets, osmid=osmid), edges=replace(edges, wait=wait)
    )


def _heights(new: Layout, old: Layout, junction: Ints) -> Heights:
    """New streets run evenly between the old ones that they join."""
    ends = np.column_stack([new.streets.start, new.streets.end])
    known = np.where(junction < 0, np.nan, old.junction_heights[junction])
    level = evened_out(known, junction < 0, ends, new.street_metres)
    return Heights.straight(new.street_metres, *level[ends.T])


def _new_on_top(rank: Ints, topology: Topology, touched: Ints) -> Ints:
    """A new street may bridge any cut of the old order, and at the top it is part of them all."""
    spots = topology.layout.tail if topology.rules else topology.layout.junctions.lat
    new = np.arange(len(rank), len(spots))
    raised = new if topology.rules else np.union1d(new, touched)
    ranks = np.append(rank, new).astype(np.int32)
    ranks[raised] = rank.max() + 1 + np.arange(len(raised))
    return ranks


def _as_layer(lines: Any) -> gpd.GeoDataFrame:
    if isinstance(lines, str | PathLike):
        path, layer = file_and_layer(str(lines))
        lines = read_lines(existing_file(path), layer, None)
    if not hasattr(lines, "to_crs"):
        shapes = (
            [lines]
            if isinstance(lines, shapely.Geometry) or not np.iterable(lines)
            else list(lines)
        )
        if not all(isinstance(shape, shapely.Geometry) for shape in shapes):
            raise BadInput("add must be Shapely lines, a GeoPandas object or a file of lines")
        lines = gpd.GeoSeries(shapes)
    layer = gpd.GeoDataFrame(geometry=lines) if lines.ndim == 1 else lines
    layer = with_crs(layer, None, "add").to_crs(4326)
    if (
        len(layer) == 0
        or layer.is_empty.any()
        or not layer.geom_type.isin(["LineString", "MultiLineString"]).all()
    ):
        raise BadInput("add must have a line in every row")
    return layer.assign(**{_LINE: np.arange(len(layer))}).explode(ignore_index=True)


def _split_at_streets(net: Network, layer: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Lines that end exactly on the streets that they touch."""
    on_the_ground = np.count_nonzero(attributes.end_levels(layer, None, "add"), axis=1) == 0
    rows, parts = list[int](), list[Any]()
    for row, line in enumerate(layer.geometry):
        points = shapely.get_coordinates(line)
        feet = _feet(net, points, "nearest", _TOUCH)
        feet[1:-1] *= 1 if on_the_ground[row] else np.nan
        points = np.where(np.isnan(feet), points, feet)
        cuts = np.union1d(np.flatnonzero(~np.isnan(feet[:, 0])), [0, len(points) - 1])
        lines = [points[start : end + 1] for start, end in pairwise(cuts)]
        for end in (0, -1):
            foot = _feet(net, points[[end]], "street", _END_REACH)
            if np.isnan(feet[end, 0]) and not np.isnan(foot).any():
                lines[end] = np.vstack([lines[end], foot] if end else [foot, lines[end]])
        rows += [row] * len(lines)
        parts += map(shapely.LineString, lines)
    return layer.iloc[rows].reset_index(drop=True).set_geometry(parts, crs=4326)


def _feet(net: Network, points: Floats, snap_to: str, metres: float) -> Floats:
    """Where on a street each point is, or NaN."""
    snaps = net.snapper.snap(points[:, 1].copy(), points[:, 0].copy(), snap_to, metres)
    return np.column_stack([points[:, 0] + (snaps.lon - snaps.point_lon), snaps.lat])


def _check_joined(new: Network, snaps: Snaps) -> None:
    _, lat, lon = new.layout.junctions
    island, is_joined = new.topology.island, snaps.street >= 0
    is_apart = ~np.isin(island, island[is_joined])
    is_loose = is_apart if is_apart.any() else ~is_joined & (new.layout.degree == 1)
    for loose in np.flatnonzero(is_loose)[:3].tolist():
        gap = wording.distance(min(snaps.distance[loose], 4e7))
        where = f"({lat[loose]:.6f}, {lon[loose]:.6f})"
        away = f"{where} is {gap} from one, and ends join within {_END_REACH:g} m"
        if is_apart.any():
            raise BadInput(f"a line in add touches no street: {away}. Lines are longitude first")
        warn(f"A new street has a dead end that touches no street: {away}.")
