"""The edges that a user means by a name, a number, a shape or a table."""

import re
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
import shapely

from routing.sources.area import from_polygon
from routing.streets.network import Network
from routing.support.arrays import Bools, Ints
from routing.support.errors import BadInput

_NUMBERED = re.compile(r"(way|edge)[/ :]?(-?\d{1,18})", re.IGNORECASE)
_KINDS = ("edge", "osmid", "name", "highway", "polygon")


def select_edges(net: Network, what: Any, argument: str) -> Bools:
    """A flag per edge. Something that matches no edge is an error, never a silent no-op."""
    count = len(net.layout.tail)
    if isinstance(what, str):
        return _by_text(net, what)
    if isinstance(what, Mapping):
        if not set(what) <= set(_KINDS):
            raise BadInput(f"{argument} takes the keys {', '.join(_KINDS)}, not {list(what)}")
        return _any_of(
            count, [_by_kind(net, kind, value, argument) for kind, value in what.items()]
        )
    if isinstance(what, pd.Series) and what.dtype == bool:
        return _numbered(net, "edge", what.index[what])
    if isinstance(what, pd.Index):
        return _numbered(net, "edge", what)
    if isinstance(what, pd.Series | pd.DataFrame) and what.index.name == "edge":
        return _numbered(net, "edge", what.index)
    if isinstance(what, shapely.Geometry) or hasattr(what, "to_crs"):
        return _by_kind(net, "polygon", what, argument)
    if isinstance(what, int | np.integer):
        return _by_numbers(net, np.array([what]), argument)
    if not np.iterable(what):
        raise BadInput(f"{argument} must be names, edges, OSM ids or polygons, not {what!r}")
    items = list(what)
    if items and all(isinstance(item, bool | np.bool_) for item in items):
        if len(items) != count:
            raise BadInput(
                f"{argument} as true and false needs a value for each of {count:,} edges"
            )
        return np.array(items)
    if items and all(isinstance(item, int | np.integer) for item in items):
        return _by_numbers(net, np.array(items), argument)
    return _any_of(count, (select_edges(net, item, argument) for item in items))


def _any_of(count: int, selections: Iterable[Bools]) -> Bools:
    return reduce(np.logical_or, selections, np.zeros(count, bool))


def _by_text(net: Network, text: str) -> Bools:
    if numbered := _NUMBERED.fullmatch(text.strip()):
        kind = "edge" if numbered[1].lower() == "edge" else "osmid"
        return _numbered(net, kind, [int(numbered[2])])
    of_class = net.layout.streets.highway == text
    return of_class[net.layout.edges.street] if of_class.any() else _by_kind(net, "name", text, "")


def _by_kind(net: Network, kind: str, value: Any, argument: str) -> Bools:
    layout = net.layout
    if kind == "polygon":
        touched = net.edges.geometry.intersects(_both_sides(from_polygon(value, argument)))
        if not touched.any():
            raise BadInput(f"the polygon in {argument} touches no street; it is longitude first")
        return _numbered(net, "edge", touched.index[touched])
    values = [value] if isinstance(value, str) or not np.iterable(value) else list(value)
    if kind in ("edge", "osmid"):
        return _numbered(net, kind, values)
    if kind == "highway":
        if missing := set(values) - set(layout.streets.highway):
            raise BadInput(f"no street has the highway class {missing.pop()!r}")
        return np.isin(layout.streets.highway, values)[layout.edges.street]
    streets = [net.topology.gazetteer.streets_named(str(name)) for name in values]
    return np.isin(layout.edges.street, np.concatenate([[], *streets]))


def _both_sides(area: Any) -> Any:
    """Edges that cross the antimeridian run on past 180."""
    return shapely.union(area, shapely.transform(area, lambda xy: xy + np.array([360, 0])))


def _ids(net: Network, kind: str) -> Ints:
    layout = net.layout
    return (
        np.arange(len(layout.tail)) if kind == "edge" else layout.streets.osmid[layout.edges.street]
    )


def _numbered(net: Network, kind: str, numbers: Any) -> Bools:
    ids, wanted = _ids(net, kind), np.asarray(numbers)
    chosen = np.isin(ids, wanted)
    if not (known := np.isin(wanted, ids[chosen])).all():
        raise BadInput(
            f"the network has no {'edge' if kind == 'edge' else 'OSM way'} {wanted[~known][0]}"
        )
    return chosen


def _by_numbers(net: Network, numbers: Ints, argument: str) -> Bools:
    """Bare numbers are rows of `net.edges` or OSM ids, whichever they can all be."""
    ways = _ids(net, "osmid")
    as_edges = np.isin(numbers, _ids(net, "edge")).all()
    as_ways = np.isin(numbers, ways[ways != 0]).all()
    if as_edges and as_ways:
        raise BadInput(
            f"{numbers[0]} in {argument} could be an edge or an OSM way; "
            f"write 'edge/{numbers[0]}' or 'way/{numbers[0]}'"
        )
    if not as_edges and not as_ways:
        raise BadInput(
            f"{argument} has numbers that are neither all edges nor all OSM ways of this network"
        )
    return _numbered(net, "edge" if as_edges else "osmid", numbers)
