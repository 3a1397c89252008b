"""OpenStreetMap's own tags, from the layers that GDAL, QGIS, Geofabrik and others make of it."""

import json
import re
from typing import Any

import numpy as np
import pandas as pd
import shapely

from routing.profiles.way_classes import CLASS_KEYS
from routing.sources.osm.extract import MarkedNodes
from routing.streets.tags import TagTable
from routing.support.arrays import Floats, Ints
from routing.support.errors import BadInput

_ID_COLUMNS = ("osm_id", "osm_way_id", "osmid", "@id", "full_id", "_id", "id")
_PACKED_COLUMNS = ("other_tags", "all_tags", "tags")
# Keys that a city's own layer would hardly have as columns.
_TELLING_KEYS = ("waterway", "railway", "barrier", "man_made", "aerialway", "motor_vehicle", "foot")
_PAIR = re.compile(r'"((?:[^"\\]|\\.)*)" ?=> ?"((?:[^"\\]|\\.)*)"')
_LONGEST_IN_A_SHAPEFILE = 254
_SAME_DEGREES = 5e-8  # Half of OSM's own step.

# What exports make of keys and values.
_KEYS = {
    "motor_vehi": "motor_vehicle",
    "oneway_bic": "oneway:bicycle",
    "oneway_bicycle": "oneway:bicycle",
}
_FLAGS = {"t": "yes", "true": "yes", "1": "yes", "f": "no", "false": "no", "0": "no"}
_VALUES = {
    "oneway": {"b": "no", "f": "yes", "t": "-1"},
    "bridge": _FLAGS,
    "tunnel": _FLAGS,
    "maxspeed": {"0": ""},
    "highway": {"unknown": "road", **{f"track_grade{grade}": "track" for grade in "12345"}},
}


def is_osm_export(layer: Any) -> bool:
    columns = {str(column).lower() for column in layer.columns}
    has_id = not columns.isdisjoint(_ID_COLUMNS[:-2]) or _has_typed_ids(layer)
    packed = (layer[c].dropna().head(200) for c in layer if str(c).lower() in _PACKED_COLUMNS)
    if any("highway" in _unpacked(cell, "", False) for cells in packed for cell in cells):
        return True
    has_classes = not columns.isdisjoint(("fclass", "type", *CLASS_KEYS))
    has_osm_keys = not columns.isdisjoint((*_TELLING_KEYS, "tags", "junction", "access"))
    is_told_by_keys = "highway" in columns and has_osm_keys
    return "other_tags" in columns or (has_id and has_classes) or is_told_by_keys


def _has_typed_ids(layer: Any) -> bool:
    return "id" in layer and bool(layer["id"].astype("str").str.match("way/", na=False).any())


def way_ids(layer: Any) -> Ints | None:
    columns = {str(column).lower(): column for column in layer.columns}
    for name in (name for name in _ID_COLUMNS if name in columns):
        digits = (
            layer[columns[name]].astype("str").str.extract(r"^(?:way/|w)?(-?\d{1,18})(?:\.0)?$")[0]
        )
        if digits.notna().any():
            return np.asarray(digits.fillna("0").astype(np.int64))
    return None


def tags_of_rows(layer: Any, name: str) -> list[dict[str, str]]:
    table = pd.DataFrame(layer).drop(columns=layer.geometry.name)
    keys = [_KEYS.get(key, key) for key in (str(column).lower() for column in table.columns)]
    if set(keys).isdisjoint((*CLASS_KEYS, *_PACKED_COLUMNS[1:])):
        kind = "fclass" if "fclass" in keys else "type"
        keys = ["highway" if key == kind else key for key in keys]
    rows: list[dict[str, str]] = [{} for _ in range(len(table))]
    for key, (_, column) in zip(keys, table.items(), strict=True):
        filled = np.flatnonzero(column.notna())
        for row, cell in zip(filled.tolist(), column.iloc[filled].tolist(), strict=True):
            if key in _PACKED_COLUMNS:
                rows[row] |= _unpacked(cell, name, is_a_road="highway" in rows[row])
            else:
                text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
                text = _VALUES.get(key, {}).get(text.lower(), text)
                rows[row] |= {key: text} if text else {}
    return rows


def marked_nodes(layer: Any, tags: list[dict[str, str]], lat: Floats, lon: Floats) -> MarkedNodes:
    """The rows that are points, such as barriers and signals, at these nodes of the lines."""
    rows = np.flatnonzero((layer.geom_type == "Point") & ~layer.is_empty)
    nodes = shapely.STRtree(shapely.points(lon, lat) if len(rows) else [])
    point, node = nodes.query(layer.geometry.iloc[rows].to_crs(4326), "dwithin", _SAME_DEGREES)
    node, first = np.unique(node, return_index=True)
    return MarkedNodes(node, TagTable.of([tags[row] for row in rows[point[first]]]))


def _unpacked(cell: Any, name: str, is_a_road: bool) -> dict[str, str]:
    """From hstore, JSON or a Parquet map."""
    if isinstance(cell, str):
        is_cut = 0 <= _LONGEST_IN_A_SHAPEFILE - len(cell.encode()) <= 3
        if is_cut and is_a_road and not re.search(r'=>"[^"]*"$|}$', cell):
            raise BadInput(
                f"the tags in {name} are cut off, as a Shapefile cuts long text, so one-way "
                "streets may be lost; load the OSM file itself, or save it as a GeoPackage"
            )
        try:
            cell = json.loads(cell)
        except ValueError:
            cell = [
                [re.sub(r"\\(.)", r"\1", part) for part in pair] for pair in _PAIR.findall(cell)
            ]
    try:
        return {str(key): str(value) for key, value in dict(cell).items() if value is not None}
    except (TypeError, ValueError):
        return {}
