"""The edges that a user means by a name, a number, a shape or a table."""

import re
from collections.abc import Iterable, Mapping
from functools import reduce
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
from routing.support.arrays import Bools, Ints
from routing.support.errors import BadInput, OffNetwork
from routing.support.labels import as_number
from routing.tables.file_names import file_and_layer, is_point_file
from routing.tables.point_files import read_points

_NUMBERED = re.compile(r"(way|edge)[/ :]?(-?\d{1,18})", re.IGNORECASE)
_KINDS = ("edge", "osmid", "name", "highway", "polygon")


def select_edges(net: Network, what: Any, argument: str) -> Bools:
    """A flag per edge. Something that matches no edge is an error, never a silent no-op."""
    chosen = _chosen(net, what, argument)
    if not chosen.any() and not (isinstance(what, list | tuple) and len(what) == 0):
        raise BadInput(f"{argument} matches no street")
    return chosen


def _chosen(net: Network, what: Any, argument: str) -> Bools:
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


def _by_list(net: Network, items: list[Any], argument: str) -> Bools:
    count = len(net.layout.tail)
    if items and all(isinstance(item, bool | np.bool_) for item in items):
        if len(items) != count:
            raise BadInput(
                f"{argument} as true and false needs a value for each of {count:,} edges"
            )
        return np.array(net.per_edge(items, argument))
    if items and all(map(checks.is_whole, items)):
        _refuse_mask_of_numbers(items, count, argument)
        return _by_numbers(net.layout, np.array(items), argument)
    for item in items:
        _refuse_ends(item, argument)
    return _any_of(count, (select_edges(net, item, argument) for item in items))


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


def _by_table(net: Network, table: Any, argument: str) -> Bools:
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
    if hasattr(table, "to_crs"):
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


def _any_of(count: int, selections: Iterable[Bools]) -> Bools:
    return reduce(np.logical_or, selections, np.zeros(count, bool))


def _by_text(net: Network, text: str, argument: str) -> Bools:
    layout = net.layout
    if numbered := _NUMBERED.fullmatch(text.strip()):
        kind = "edge" if numbered[1].lower() == "edge" else "osmid"
        return _numbered(layout, kind, [int(numbered[2])])
    if (layout.streets.highway == text).any():
        if (layout.streets.name == text).any():
            raise BadInput(f"{text!r} in {argument} is a class and a name; write {{'name': ...}}")
        return _by_kind(net, "highway", text, argument)
    try:
        return _by_kind(net, "name", text, argument)
    except OffNetwork:
        if not isinstance(number := as_number(text), int):
            raise
    return _numbered(layout, "osmid", [number])  # No road has that number.


def _by_kind(net: Network, kind: str, value: Any, argument: str) -> Bools:
    layout = net.layout
    if kind == "polygon":
        return _in_area(layout, value, argument)
    values = [value] if isinstance(value, str) or not np.iterable(value) else list(value)
    if kind in ("edge", "osmid"):
        return _numbered(layout, kind, values)
    if kind == "highway":
        if missing := set(values) - set(layout.streets.highway):
            raise BadInput(f"no street has the highway class {missing.pop()!r}")
        return np.isin(layout.streets.highway, values)[layout.edges.street]
    streets = [net.topology.lookups.gazetteer.streets_named(str(name)) for name in values]
    return np.isin(layout.edges.street, np.concatenate([[], *streets]))


def _polygons_in(text: str, argument: str) -> Any:
    path, layer = file_and_layer(text)
    shapes = read_points(path, layer=layer)
    if not shapes.geom_type.str.contains("Polygon").any():
        raise BadInput(f"{text} has no polygons, which are what {argument} takes from a file")
    return shapes


def _in_area(layout: Layout, polygons: Any, argument: str) -> Bools:
    area = from_polygon(polygons, argument)
    # Edges that cross the antimeridian run on past 180.
    area = shapely.union(area, shapely.transform(area, lambda xy: xy + np.array([360, 0])))
    shapely.prepare(area)
    _, south, _, north = area.bounds
    boxes = layout.street_boxes[layout.edges.street]
    touched: Bools = (boxes[:, 1] <= north) & (boxes[:, 3] >= south)
    if touched.any():
        touched[touched] = shapely.intersects(area, edge_lines(layout, np.flatnonzero(touched)))
    if not touched.any():
        raise BadInput(f"the polygon in {argument} touches no street; it is longitude first")
    return touched


def _way_ids(layout: Layout) -> Ints:
    return np.append(layout.streets.osmid, layout.streets.merged_osmid)


def _numbered(layout: Layout, kind: str, numbers: Any) -> Bools:
    noun, wanted = "edge" if kind == "edge" else "OSM way", np.asarray(numbers)
    if wanted.dtype.kind not in "iu":
        wanted = np.array([as_number(number) for number in numbers], object)
        if odd := [number for number in wanted if not checks.is_number(number)]:
            raise BadInput(f"{odd[0]!r} is not the number of an {noun}")
    ids = np.arange(len(layout.tail)) if kind == "edge" else _way_ids(layout)
    chosen = pd.Index(ids).isin(wanted)
    if not (known := pd.Index(wanted).isin(ids[chosen])).all():
        raise BadInput(f"the network has no {noun} {wanted[~known][0]}")
    if kind == "edge":
        return np.asarray(chosen)
    streets = np.append(np.arange(len(layout.streets.osmid)), layout.streets.merged_street)
    return np.isin(layout.edges.street, streets[chosen])


def _by_numbers(layout: Layout, numbers: Ints, argument: str) -> Bools:
    return _numbered(layout, kind_of_numbers(layout, numbers, argument), numbers)


def kind_of_numbers(layout: Layout, numbers: Ints, argument: str) -> str:
    """Bare numbers are rows of `net.edges` or OSM ids, whichever they can all be."""
    as_edges = ((numbers >= 0) & (numbers < len(layout.tail))).all()
    as_ways = (np.isin(numbers, _way_ids(layout)) & (numbers != 0)).all()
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
