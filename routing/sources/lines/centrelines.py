"""Builds a network from a layer of lines, by giving each line the tags that it implies."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyproj
import shapely

from routing.profiles.way_classes import way_class
from routing.sources.area import covers
from routing.sources.assembly import BuildOptions
from routing.sources.lines import attributes, osm_exports
from routing.sources.lines.levels import MOTORWAY, RAMP, STREET, on_their_levels
from routing.sources.lines.noding import Noded, node_lines
from routing.sources.lines.twins import LineWays, ways_without_twins
from routing.sources.osm.building import osm_network
from routing.sources.osm.extract import Extract, MarkedNodes, Ways
from routing.sources.splitting import Nodes
from routing.streets.network import Network
from routing.streets.tags import TagTable
from routing.support import checks
from routing.support.arrays import Array, Floats, Ints, offsets
from routing.support.errors import BadInput
from routing.support.notices import warn

_TOLERANCE = 0.5  # Metres.
_METRES_PER_LEVEL = 3.0
_ALSO_COUNTED = ("streets_without_heights", "unreadable_conditions", "invalid_size_limits")
# Columns that describe a row and not the street: twin lines may differ in these.
_OF_A_ROW = re.compile(r"(id|len|leng|length)$", re.IGNORECASE)


def line_network(
    layer: Any,
    building: BuildOptions,
    name: str,
    area: Any,
    options: dict[str, Any],
    is_whole: bool = True,
) -> Network:
    """`options` are those of `from_lines` that were given. Lines to be added are not a whole."""
    tolerance = checks.number(options.get("tolerance", _TOLERANCE), "tolerance", "metres", 0, 50)
    lines, row = _usable_lines(layer, name)
    skipped, (lon, lat) = len(layer) - len(np.unique(row)), shapely.get_coordinates(lines[0])[0]
    profile, is_osm = building.profile, osm_exports.is_osm_export(layer)
    table = attributes.tags_from_columns(layer, options, (lat, lon), name, looks=not is_osm)
    tags = table.to_dict("records") or [{}] * len(layer)
    if is_osm:
        tags = [
            own | chosen
            for own, chosen in zip(osm_exports.tags_of_rows(layer, name), tags, strict=True)
        ]
    is_a_way = np.array([way_class(tags[at]) not in ("", *attributes.NO_ROADS) for at in row])
    if not is_a_way.any():
        raise building.no_streets(name)
    lines, row = lines[is_a_way], row[is_a_way]

    to_metres = pyproj.Transformer.from_crs(
        4326, f"+proj=aeqd +lat_0={lat} +lon_0={lon}", always_xy=True
    )
    noded = node_lines(shapely.transform(lines, to_metres.transform, interleaved=False), tolerance)
    kinds = np.array([way_class(tags[at]) for at in row])
    tier = np.full(len(lines), STREET)
    if not is_osm and (attributes.is_tiger(layer) or "motorway_link" in kinds):
        tier[kinds == "motorway"], tier[kinds == "motorway_link"] = MOTORWAY, RAMP
    told = layer
    if is_osm and "level" not in options:
        # In OSM a shared node is a junction, whatever the layers. Only a bridge is given the doubt.
        told = pd.DataFrame({"bridge": [own.get("bridge") for own in tags]})
    level = attributes.end_levels(told, options.get("level"), name)[row]
    if options.get("level") is not False:
        levels = _point_levels(lines, noded, level)
        noded, crossings = on_their_levels(noded, levels, tier[noded.line], is_osm)
        if crossings:
            warn(f"{name}: at {crossings:,} points, lines on different levels do not join.")

    numeric = layer.select_dtypes("number").iloc[row]
    numbers = {str(key): numeric[key].to_numpy(float, na_value=np.nan) for key in numeric}
    osmid = osm_exports.way_ids(layer) if is_osm else None
    if is_osm:
        every = np.arange(len(lines))
        ids = every if osmid is None else osmid[row]
        ways = LineWays(ids, every, np.bincount(noded.line), noded.node, np.zeros(0))
        way_tags = [tags[at] for at in row]
    else:
        table = table.iloc[row].assign(layer=level.max(axis=1).astype(int).astype(str))
        telling = [values for key, values in numbers.items() if not _OF_A_ROW.search(key)]
        ways = ways_without_twins(noded.line, noded.node, table, telling)
        implied = table.iloc[ways.line].assign(alt_name=ways.aliases).to_dict("records")
        cells = attributes.cells_as_tags(layer)
        way_tags = [
            cells[at] | {key: value for key, value in own.items() if value}
            for at, own in zip(row[ways.line].tolist(), implied, strict=True)
        ]
        # Its speeds are those of travel, not limits to take a share of.
        share = float(building.profile.share_of_limit > 0)
        building = replace(building, profile=replace(building.profile, share_of_limit=share))

    x, y = noded.xy.T
    node_lon, node_lat = (np.round(v, 9) for v in to_metres.transform(x, y, direction="INVERSE"))
    inside = np.ones(len(node_lat), bool) if area is None else covers(area, node_lat, node_lon)
    marked = MarkedNodes(np.zeros(0, np.int64), TagTable.of([]))
    if is_osm and is_whole:
        marked = osm_exports.marked_nodes(layer, tags, np.where(inside, node_lat, np.nan), node_lon)
        lacking = (
            "turn restrictions" if len(marked.osmid) else "turn restrictions, barriers or signals"
        )
        warn(f"{name} has no {lacking}. For legal routes, load the OSM file itself.")
    extract = Extract(
        Nodes(np.flatnonzero(inside), node_lat[inside], node_lon[inside]),
        marked,
        Ways(ways.id, offsets(ways.size), ways.nodes, TagTable.of(way_tags)),
        area=area,
        way_columns={key: values[ways.line] for key, values in ({"row": row} | numbers).items()},
    )
    net = osm_network(extract, building, name)
    counts = {key: count for key, count in net.about.counts.items() if key in _ALSO_COUNTED}
    counts["rows_without_a_line"] = skipped
    net.about = replace(net.about, profile=profile, from_osm=is_osm, counts=counts)
    return net


def _usable_lines(layer: Any, name: str) -> tuple[Array, Ints]:
    """Each part of each row, in degrees, and its row."""
    lines, row = shapely.get_parts(layer.geometry.to_crs(4326).array, return_index=True)
    usable = shapely.get_type_id(lines) == shapely.GeometryType.LINESTRING
    usable &= ~shapely.is_empty(lines)
    points, owner = shapely.get_coordinates(lines, return_index=True)
    usable[owner[~np.isfinite(points).all(axis=1)]] = False
    if not usable.any():
        raise BadInput(f"{name} has no lines")
    if skipped := len(layer) - len(np.unique(row[usable])):
        warn(f"{skipped:,} of the {len(layer):,} rows of {name} are not lines, and are left out.")
    return lines[usable], row[usable]


def _point_levels(lines: Array, noded: Noded, end_levels: Floats) -> Floats:
    """By the lines' heights, or else part-way between the levels of their ends."""
    xyz, line = shapely.get_coordinates(lines, include_z=True, return_index=True)
    if end_levels.any():
        sizes = np.bincount(line)
        share = (np.arange(len(line)) - offsets(sizes)[line]) / (sizes[line] - 1)
        level = end_levels[line, 0] + share * np.diff(end_levels)[line, 0]
    else:
        level = np.nan_to_num(xyz[:, 2]) / _METRES_PER_LEVEL
    return np.asarray(np.interp(noded.given, np.arange(len(line)), level))
