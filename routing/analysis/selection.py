"""The edges that a user means by a name, a number, a shape or a table."""

import re
from collections.abc import Mapping
from os import PathLike
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from routing.sources.area import from_polygon
from routing.streets.frames import edge_lines
from routing.streets.layout import Layout
from routing.streets.network import Network
from routing.support import checks
from routing.support.arrays import Ints, positions_in, ranges
from routing.support.errors import BadInput, OffNetwork
from routing.support.labels import as_number
from routing.tables.file_names import file_and_layer, is_point_file
from routing.tables.point_files import read_points

_NUMBERED = re.compile(r"(way|edge)[/ :]?(-?\d{1,18})", re.IGNORECASE)
_KINDS = ("edge", "osmid", "name", "highway", "polygon")
_NONE = np.zeros(0, np.int64)


def select_edges(net: Network, what: Any, argument: str) -> Ints:
    """Their numbers, perhaps repeated. Something that matches no edge is an error."""
    chosen = _chosen(net, what, argument)
    if len(chosen) == 0 and not (isinstance(what, list | tuple) and len(what) == 0):
        raise BadInput(f"{argument} matches no street")
    return chosen


def _chosen(net: Network, what: Any, argument: str) -> Ints:
    if isinstance(what, PathLike) or (
        isinstance(what, str) and is_point_file(file_and_layer(what)[0])
    ):
        return _in_area(net.layout, _polygons_in(str(what), argument), argument)
    if isinstance(what, str):
        return _by_text(net, what, argument)
    if isinstance(what, Mapping):
        if len(what) != 1 or not set(what) <= set(_KINDS):
            raise BadInput(
                f"{argument} takes one of the keys {', '.join(_KINDS)}, not {list(what)}; "
                "for several, give a list"
            )
        return _by_kind(net, *next(iter(what.items())), argument)
    if isinstance(what, pd.Series | pd.DataFrame | pd.Index):
        return _by_table(net, what, argument)
    if isinstance(what, shapely.Geometry):
        return _in_area(net.layout, what, argument)
    if checks.is_whole(what):
        return _by_numbers(net.layout, np.array([what]), argument)
    if not np.iterable(what):
        raise BadInput(f"{argument} must be names, edges, OSM ids or polygons, not {what!r}")
    if isinstance(what, tuple):
        _refuse_ends(what, argument)
    return _by_list(net, list(what), argument)


def _by_list(net: Network, items: list[Any], argument: str) -> Ints:
    count = len(net.layout.tail)
    if items and all(isinstance(item, bool | np.bool_) for item in items):
        if len(items) != count:
            raise BadInput(
                f"{argument} as true and false needs a value for each of {count:,} edges"
            )
        return np.flatnonzero(net.per_edge(items, argument))
    if items and all(map(checks.is_whole, items)):
        _refuse_mask_of_numbers(items, count, argument)
        return _by_numbers(net.layout, np.array(items), argument)
    for item in items:
        _refuse_ends(item, argument)
    return np.concatenate([_NONE, *(select_edges(net, item, argument) for item in items)])


def _refuse_ends(item: Any, argument: str) -> None:
    is_short = isinstance(item, tuple | list | np.ndarray) and len(item) in (2, 3)
    if is_short and all(map(checks.is_number, item)):
        raise BadInput(
            f"{item} in {argument} could be the ends of one street, a point or several edges; "
            "give rows of net.edges, such as net.edges.query('u == 1 and v == 2')"
        )


def _refuse_mask_of_numbers(values: Any, count: int, argument: str) -> None:
    if len(values) == count > 2 and np.isin(values, (0, 1)).all():
        raise BadInput(f"{argument} has 0 and 1 for every edge; as a mask, make it true and false")


def _by_table(net: Network, table: Any, argument: str) -> Ints:
    layout = net.layout
    labels = table if isinstance(table, pd.Index) else table.index
    is_column = isinstance(table, pd.Series) and not isinstance(table, gpd.GeoSeries)
    if hasattr(table, "to_crs") and table.geom_type.str.contains("Polygon").any():
        return _in_area(layout, table, argument)
    if is_column and "u" in labels:
        raise BadInput(f"{argument} is one row as a Series; write net.edges.loc[[{table.name}]]")
    if is_column and pd.api.types.infer_dtype(table) == "boolean":
        layout.check_made(table, argument)
        if labels.name != "edge":
            table = net.per_edge(table, argument).set_axis(range(len(layout.tail)))
        return _numbered(layout, "edge", table.index[table.isin([True])])
    if labels.name == "edge":
        if is_column and table.name in _KINDS:
            raise BadInput(
                f"{argument} could mean these edges, or all that have such a {table.name}; "
                f"give its .index, or {{{table.name!r}: ...}}"
            )
        if is_column:
            _refuse_mask_of_numbers(table, len(layout.tail), argument)
        layout.check_made(table, argument)
        chosen = _numbered(layout, "edge", labels)
        _check_rows_are_ours(layout, table, argument)
        return chosen
    if hasattr(table, "to_crs") and "u" not in getattr(table, "columns", ()):
        return _in_area(layout, table, argument)
    if isinstance(table, pd.DataFrame) or table.name in ("junction", "u", "v"):
        raise BadInput(f"{argument} must be rows of net.edges, with their index")
    if table.name in _KINDS:
        return _by_kind(net, table.name, table, argument)
    return _by_list(net, list(table), argument)


def _check_rows_are_ours(layout: Layout, table: Any, argument: str) -> None:
    for name, ends in (("u", layout.tail), ("v", layout.head)):
        if name in getattr(table, "columns", ()) and (table[name] != ends[table.index]).any():
            raise BadInput(f"the rows in {argument} are another network's, or were numbered afresh")


def _by_text(net: Network, text: str, argument: str) -> Ints:
    layout = net.layout
    if numbered := _NUMBERED.fullmatch(text.strip()):
        kind = "edge" if numbered[1].lower() == "edge" else "osmid"
        return _numbered(layout, kind, [int(numbered[2])])
    if text in layout.highways:
        if (layout.streets.name == text).any():
            raise BadInput(f"{text!r} in {argument} is a class and a name; write {{'name': ...}}")
        return _by_kind(net, "highway", text, argument)
    try:
        return _by_kind(net, "name", text, argument)
    except OffNetwork:
        if not isinstance(number := as_number(text), int):
            raise
    return _numbered(layout, "osmid", [number])  # No road has that number.


def _by_kind(net: Network, kind: str, value: Any, argument: str) -> Ints:
    layout = net.layout
    if kind == "polygon":
        return _in_area(layout, value, argument)
    values = [value] if isinstance(value, str) or not np.iterable(value) else list(value)
    if kind in ("edge", "osmid"):
        return _numbered(layout, kind, values)
    if kind == "highway":
        if missing := set(values) - layout.highways:
            raise BadInput(f"no street has the highway class {missing.pop()!r}")
        return layout.edges_of(np.flatnonzero(np.isin(layout.streets.highway, values)))
    streets = [net.topology.lookups.gazetteer.streets_named(str(name)) for name in values]
    return layout.edges_of(np.concatenate([_NONE, *streets]))


def _polygons_in(text: str, argument: str) -> Any:
    path, layer = file_and_layer(text)
    shapes = read_points(path, layer=layer)
    if not shapes.geom_type.str.contains("Polygon").any():
        raise BadInput(f"{text} has no polygons, which are what {argument} takes from a file")
    return shapes


def _in_area(layout: Layout, polygons: Any, argument: str) -> Ints:
    area = from_polygon(polygons, argument)
    # Edges that cross the antimeridian run on past 180.
    area = shapely.union(area, shapely.transform(area, lambda xy: xy + np.array([360, 0])))
    shapely.prepare(area)
    _, south, _, north = area.bounds
    boxes = layout.street_boxes
    beside = layout.edges_of(np.flatnonzero((boxes[:, 1] <= north) & (boxes[:, 3] >= south)))
    touched: Ints = beside[shapely.intersects(area, edge_lines(layout, beside))]
    if len(touched) == 0:
        raise BadInput(f"the polygon in {argument} touches no street; it is longitude first")
    return touched


def _numbered(layout: Layout, kind: str, numbers: Any) -> Ints:
    noun, wanted = "edge" if kind == "edge" else "OSM way", np.asarray(numbers)
    if wanted.dtype.kind not in "iu":
        wanted = np.array([as_number(number) for number in numbers], object)
        if odd := [number for number in wanted if not checks.is_number(number)]:
            raise BadInput(f"{odd[0]!r} is not the number of an {noun}")
        wanted = wanted.astype(float)
    if kind == "edge":
        is_known = (wanted >= 0) & (wanted < len(layout.tail)) & (wanted == np.floor(wanted))
        if not is_known.all():
            raise BadInput(f"the network has no edge {np.asarray(numbers)[~is_known][0]}")
        return wanted.astype(np.int64)
    osmid, street = layout.ways
    first, end = (np.searchsorted(osmid, wanted, side) for side in ("left", "right"))
    if (first == end).any():
        raise BadInput(
            f"the network has no OSM way {np.asarray(numbers)[first == end][0]}; "
            "it holds only those that its mode may use"
        )
    return layout.edges_of(street[ranges(first, end - first)[1]])


def _by_numbers(layout: Layout, numbers: Ints, argument: str) -> Ints:
    return _numbered(layout, kind_of_numbers(layout, numbers, argument), numbers)


def kind_of_numbers(layout: Layout, numbers: Ints, argument: str) -> str:
    """Bare numbers are rows of `net.edges` or OSM ids, whichever they can all be."""
    as_edges = ((numbers >= 0) & (numbers < len(layout.tail))).all()
    as_ways = ((positions_in(layout.ways[0], numbers) >= 0) & (numbers != 0)).all()
    if as_edges and as_ways:
        raise BadInput(
            f"{numbers[0]} in {argument} could be an edge or an OSM way; "
            f"write 'edge/{numbers[0]}' or 'way/{numbers[0]}'"
        )
    if not as_edges and not as_ways:
        raise BadInput(
            f"{argument} has numbers that are neither all edges nor all OSM ways of this network"
        )
    return "edge" if as_edges else "osmid"
