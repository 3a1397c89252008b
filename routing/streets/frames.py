"""A network as GeoPandas tables."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from routing.arrays import Array, Floats, Ints, ranges
from routing.errors import BadInput
from routing.search.graph import checked_weights
from routing.sphere import wrap
from routing.streets.tables import Layout

WGS84 = "EPSG:4326"
_NO_WEIGHTS = ("u", "v", "osmid")


def junction_frame(layout: Layout) -> GeoDataFrame:
    osmid = layout.junctions.osmid
    lat = layout.junctions.lat
    lon = wrap(layout.junctions.lon)
    columns = {"osmid": osmid, "lat": lat, "lon": lon, "streets": layout.degree}
    frame = GeoDataFrame(columns, geometry=shapely.points(lon, lat), crs=WGS84)
    return frame.rename_axis("junction")


def edge_lines(layout: Layout, edges: Ints) -> Array:
    """The shapes of these edges, each in its direction of travel."""
    shapes = layout.shapes
    street = layout.edges.street[edges]
    first = shapes.first[street]
    last = shapes.first[street + 1] - 1
    line, point = ranges(first, last - first + 1)
    point = np.where(layout.edges.reversed[edges][line], (first + last)[line] - point, point)
    turns = np.where(np.minimum(shapes.lon[first], shapes.lon[last]) >= 180, 360, 0)
    return shapely.linestrings(shapes.lon[point] - turns[line], shapes.lat[point], indices=line)  # type: ignore[no-any-return]


def edge_labels(layout: Layout, edges: Ints) -> dict[str, Any]:
    """The columns that say which edges these are."""
    streets = layout.streets
    street = layout.edges.street[edges]
    texts = {"name": streets.name, "ref": streets.ref, "highway": streets.highway}
    return {
        "u": layout.tail[edges],
        "v": layout.head[edges],
        "osmid": streets.osmid[street],
        **{column: text_column(text, street) for column, text in texts.items()},
    }


def text_column(texts: Array, rows: Ints) -> Any:
    """These rows of a text array. Row -1 and empty text are missing values."""
    picked = np.full(len(rows), None, object)
    picked[rows >= 0] = texts[rows[rows >= 0]]
    picked[picked == ""] = None
    return pd.array(picked, dtype="str")


def edge_frame(layout: Layout, **columns: Any) -> GeoDataFrame:
    """A row per edge: what it is, these columns, and its line."""
    every = np.arange(len(layout.tail))
    columns = edge_labels(layout, every) | {"length": layout.edges.length} | columns
    return GeoDataFrame(columns, geometry=edge_lines(layout, every), crs=WGS84).rename_axis("edge")


class EdgeTable:
    """The frame that users see and may edit, and the weights that it holds at the moment."""

    def __init__(self, layout: Layout) -> None:
        edges = layout.edges
        columns = {
            "time": edges.time,
            "preferred": edges.preferred,
            "oneway": (layout.street_edges[edges.street] < 0).any(axis=1),
            "reversed": edges.reversed,
            "destination_only": edges.destination_only,
            "speed_guessed": edges.speed_guessed,
            "closed": edges.closed,
        }
        self.frame = edge_frame(layout, **columns)
        self._built_in = set(self.frame.columns)
        for name, values in edges.extra.items():
            if name not in self._built_in:
                self.frame.insert(len(self.frame.columns) - 1, name, values)
        self._rows = self.frame.index
        self._seen: dict[str, tuple[pd.Series, Floats]] = {}

    def weights(self, name: str) -> Floats:
        frame = self.frame
        if name not in frame.columns or name in _NO_WEIGHTS:
            raise self._not_a_weight(name)
        column = frame[name]
        # While we hold a column, pandas copies it before any write. The same memory is thus proof
        # of the same values, at no cost.
        held, values = self._seen.get(name, (None, None))
        if values is not None and _same_memory(held, column):
            return values
        if not pd.api.types.is_numeric_dtype(column):
            raise self._not_a_weight(name)
        if not frame.index.is_unique or not frame.index.sort_values().equals(self._rows):
            raise BadInput(
                "rows of net.edges were added, dropped or renamed; "
                "to close an edge, give it the weight inf"
            )
        in_order = column.reindex(self._rows).to_numpy(float, na_value=np.nan)
        values = checked_weights(in_order, len(self._rows), f"edge column {name!r}")
        self._seen[name] = (column, values)
        return values

    def edited(self, layout: Layout) -> Layout:
        """Columns that are not numbers, or true and false, are kept as text."""
        weights: dict[str, Any] = {
            name: self.weights(name) for name in ("length", "time", "preferred")
        }
        extra = {}
        for name, column in self.frame.reindex(self._rows).items():
            if name in self._built_in:
                continue
            if not pd.api.types.is_numeric_dtype(column):
                extra[str(name)] = column.astype("str").to_numpy(object, na_value=None)
            elif column.hasnans:
                extra[str(name)] = column.to_numpy(float, na_value=np.nan, copy=True)
            else:
                extra[str(name)] = column.to_numpy(copy=True)
        return replace(layout, edges=replace(layout.edges, **weights, extra=extra))

    def _not_a_weight(self, name: str) -> BadInput:
        numeric = self.frame.select_dtypes("number").columns
        choices = ", ".join(str(column) for column in numeric if column not in _NO_WEIGHTS)
        return BadInput(f"weight must be one of {choices}, or a value per edge, not {name!r}")


def _same_memory(one: Any, other: Any) -> bool:
    first, second = one.values, other.values
    return (
        isinstance(first, np.ndarray)
        and isinstance(second, np.ndarray)
        and (first.__array_interface__ == second.__array_interface__)
    )
