"""A network as GeoPandas tables."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from geopandas.array import GeometryArray

from routing.streets.layout import Layout
from routing.streets.tags import TagTable
from routing.support.arrays import Array, Floats, Ints, offsets, ranges
from routing.support.errors import BadInput
from routing.support.memory import check_room
from routing.support.sphere import wrap

WGS84 = "EPSG:4326"


def point_geometry(lat: Floats, lon: Floats) -> GeometryArray:
    """What is no latitude and longitude becomes a missing geometry."""
    on_earth = (np.abs(lat) <= 90) & (np.abs(lon) <= 360)
    points = np.full(len(lat), None, object)
    points[on_earth] = shapely.points(wrap(lon[on_earth]), lat[on_earth])
    return GeometryArray(points, crs=WGS84)


def _junction_frame(layout: Layout, rows: pd.Index, points: GeometryArray) -> GeoDataFrame:
    osmid, lat, lon = (column[rows] for column in layout.junctions)
    streets = layout.degree[rows].astype(np.int64)
    columns = {"osmid": osmid, "lat": lat, "lon": wrap(lon), "streets": streets}
    if layout.heights is not None:
        columns["elevation"] = layout.junction_heights[rows]
    return GeoDataFrame(columns, rows.rename("junction"), geometry=points)


def every_junction(layout: Layout, points: GeometryArray) -> GeoDataFrame:
    return _junction_frame(layout, pd.RangeIndex(len(points)), points.copy())


def some_junctions(layout: Layout, rows: Ints) -> GeoDataFrame:
    _, lat, lon = layout.junctions
    return _junction_frame(layout, pd.Index(rows, np.int64), point_geometry(lat[rows], lon[rows]))


def edge_lines(layout: Layout, edges: Ints) -> Array:
    """The shapes of these edges, each in its direction of travel."""
    shapes = layout.shapes
    street = layout.edges.street[edges]
    first = shapes.first[street]
    last = shapes.first[street + 1] - 1
    line, point = ranges(first, last - first + 1)
    point = np.where(layout.edges.reversed[edges][line], (first + last)[line] - point, point)
    turns = np.where(np.minimum(shapes.lon[first], shapes.lon[last]) >= 180, 360, 0)
    points = np.column_stack([shapes.lon[point] - turns[line], shapes.lat[point]])
    return lines_between(points, offsets(last - first + 1))


def lines_between(points: Floats, first: Ints) -> Array:
    """Line l has the points from first[l] to first[l + 1]."""
    if len(first) == 1:
        return np.zeros(0, object)
    return np.asarray(shapely.from_ragged_array(shapely.GeometryType.LINESTRING, points, (first,)))


def edge_labels(layout: Layout, edges: Ints) -> dict[str, Any]:
    """The columns that say which edges these are."""
    streets = layout.streets
    street = layout.edges.street[edges]
    texts = {"name": streets.name, "ref": streets.ref, "highway": streets.highway}
    return {
        "u": layout.tail[edges].astype(np.int64),
        "v": layout.head[edges].astype(np.int64),
        "osmid": streets.osmid[street],
        **{column: text_column(text, street) for column, text in texts.items()},
    }


def hill_columns(layout: Layout, edges: Ints, begin: Floats, end: Floats) -> dict[str, Floats]:
    """For these parts of edges, if there are heights."""
    if layout.heights is None:
        return {}
    street, *part = layout.along_shapes(edges, begin, end)
    ascent, descent = layout.heights.climbs(street, *part)
    run = np.maximum(layout.street_metres[street] * (end - begin), 0.01)
    return {"grade": (ascent - descent) / run, "ascent": ascent, "descent": descent}


def text_column(texts: Array, rows: Ints) -> Any:
    """These rows of a text array. Row -1 and empty text are missing values."""
    picked = np.full(len(rows), None, object)
    picked[rows >= 0] = texts[rows[rows >= 0]]
    picked[picked == ""] = None
    return pd.array(picked, dtype="str")


class EdgeFrames:
    """Makes tables with a row per edge. They share their lines, which take long to make."""

    def __init__(self, layout: Layout) -> None:
        every = np.arange(len(layout.tail))
        self._layout, self._labels = layout, edge_labels(layout, every)
        self._lines = GeometryArray(edge_lines(layout, every), WGS84)

    def of(self, length: Floats, **columns: Any) -> GeoDataFrame:
        columns = self._labels | {"length": length} | columns
        return by_edge(self._layout, GeoDataFrame(columns, geometry=self._lines.copy()))


def by_edge(layout: Layout, table: Any) -> Any:
    table.index.name, table.attrs["edges"] = "edge", layout.fingerprint
    return table


def tag_frame(tags: TagTable, rows: Ints, keys: str | Iterable[str] | None) -> pd.DataFrame:
    if keys is None:
        keys = sorted(tags.take(np.unique(rows)).key_names().values())
    names = [keys] if isinstance(keys, str) else list(keys) if np.iterable(keys) else [keys]
    if isinstance(keys, Mapping) or not all(isinstance(name, str) for name in names):
        raise BadInput(f"keys must be a list such as ['lit', 'lanes'], not {keys!r}")
    check_room(9 * len(rows) * len(names), f"a table of {len(names):,} tags", "name fewer keys")
    columns = {name: pd.array(tags.column(name, None), dtype="str").take(rows) for name in names}
    return pd.DataFrame(columns, pd.RangeIndex(len(rows)))
