"""Points and polygons from the files that analysts have."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from routing.support import checks
from routing.support.errors import BadFile, BadInput
from routing.support.files import content_of, existing_file, unpacking
from routing.support.notices import warn
from routing.tables import cells, layers
from routing.tables.archives import open_only, zipped
from routing.tables.columns import (
    column_named,
    columns_like,
    columns_matching,
    is_latitude,
    one_end,
    point_columns,
)
from routing.tables.coordinates import typed_point
from routing.tables.file_names import GIS_FILES, TEXT_TABLES, WITH_LAYERS, WORKBOOKS, kind_of
from routing.tables.point_tables import point_header, point_table
from routing.tables.text_tables import read_text_table, read_workbook

# From the surest name for a column of ids to the least sure.
_ID_NAMES = (
    "id",
    r"geoid\d*|.*[ _]id",
    "name|label|code",
    "[fu]id|objectid",
    r"(lfd\.? ?)?nr\.?|no\.?|n[°º]|#|stop([ _]?(no\.?|nr\.?|number|#))?",
)
_NUMBER_OR_AMOUNT = "num(ber|mer)?|n[uú]m[eé]ro"


def read_points(
    source: str | PathLike[str],
    *,
    id_column: str | Sequence[str] | None = None,
    crs: Any = None,
    layer: str | None = None,
    encoding: str | None = None,
    end: str | None = None,
) -> gpd.GeoDataFrame:
    """A GeoDataFrame of the rows of a table, a workbook or a GIS file. A bad point keeps its row.

    The index is `id_column` (of several, the first that the file has); else `id`; else a column
    such as `stop_id`, `name` or `nr` in which nothing repeats; else the row's number from 0. `crs`
    is for coordinates that name none. `layer` picks a layer or sheet. `encoding`, such as "cp1251",
    is for text that is not in Unicode or Windows-1252. In a table of trips, `end` ("from" or "to")
    picks the pair of coordinates.
    """
    reader = PointReader(id_column, crs, layer, encoding)
    points = reader.points(source, end=end)
    reader.refuse_unused()
    return points


class PointReader:
    """Reads files under one set of options, each of which must serve at least one of them."""

    def __init__(
        self,
        id_column: str | Sequence[str] | None,
        crs: Any,
        layer: str | None,
        encoding: str | None,
    ) -> None:
        self._id_column, self._crs, self._layer, self._encoding = id_column, crs, layer, encoding
        self._used: set[str] = set()

    def points(
        self, source: str | PathLike[str], layer: str | None = None, end: str | None = None
    ) -> gpd.GeoDataFrame:
        path = existing_file(source)
        table = self._table(path, layer)
        return self._located(table if end is None else one_end(table, end, str(path)), path)

    def rows(self, path: Path, layer: str | None) -> gpd.GeoDataFrame:
        """As `points`, under the rows' numbers and with the other columns as they are written."""
        table = self._table(path, layer)
        self._used.add("crs")
        if isinstance(table, gpd.GeoDataFrame):
            return layers.with_crs(table, self._crs, str(path))
        columns = point_columns(table.columns, str(path))
        points = with_geometry(table[columns], self._crs, str(path))
        return points.join(table.drop(columns=columns).replace("", None))

    def trips(self, source: str, layer: str | None) -> tuple[gpd.GeoDataFrame, gpd.GeoDataFrame]:
        """Both ends of a table of trips."""
        path = existing_file(source)
        table = self._table(path, layer)
        origins, goals = (one_end(table, end, str(path)) for end in ("from", "to"))
        goals = with_geometry(goals[point_columns(goals.columns, str(path))], self._crs, str(path))
        origins = self._located(origins, path)
        return origins, goals.set_axis(origins.index)

    def refuse_unused(self) -> None:
        options = {
            "id_column": (self._id_column, "is for files of points"),
            "crs": (self._crs, "is for coordinates that name none, and the file names another"),
            "layer": (self._layer, "is for files that have layers or sheets"),
            "encoding": (self._encoding, "is for tables of plain text, such as CSV"),
        }
        for name, (value, reason) in options.items():
            if name not in self._used:
                checks.unused(f"{reason}; leave it out", **{name: value})

    def _table(self, path: Path, layer: str | None) -> pd.DataFrame:
        kind, content = kind_of(path), None
        if kind in TEXT_TABLES:
            content = content_of(path)
        elif kind == ".zip" and not zipped(path, GIS_FILES):
            content = _only_table_in(path)
        if content is not None:
            self._used.add("encoding")
            table = point_table(read_text_table(content, path, self._encoding, point_header), path)
        elif kind in WORKBOOKS + GIS_FILES:
            if layer is None and (kind in WORKBOOKS + WITH_LAYERS or self._layer == path.stem):
                self._used.add("layer")
                layer = self._layer
            if kind in WORKBOOKS:
                table = point_table(read_workbook(path, layer, point_header), path)
            else:
                table = layers.read_layer(path, layer)
        else:
            raise BadFile(f"cannot tell what {path} holds; expected .csv, .xlsx or a GIS file")
        if len(table) == 0:
            raise BadFile(f"{path} has no rows")
        return table

    def _located(self, table: pd.DataFrame, path: Path) -> gpd.GeoDataFrame:
        self._used.add("id_column")
        ids = _id_column(table, self._id_column, path)
        has_shapes = isinstance(table, gpd.GeoDataFrame)
        if has_shapes:
            table = layers.with_crs(table, self._crs, str(path))
        else:
            table = with_geometry(table, self._crs, str(path), keep_as_text=ids)
        if self._crs is not None and (layers.is_in(table, self._crs) or not has_shapes):
            self._used.add("crs")
        if ids is None:
            return table
        if repeated := table[ids][table[ids].duplicated()].tolist():
            warn(f"{path}: {ids} {repeated[0]!r} is on several rows, and so will be in results.")
        return table.set_index(ids)


def _only_table_in(path: Path) -> bytes:
    names = zipped(path, (".csv", ".tsv")) or zipped(path, TEXT_TABLES)
    with unpacking(path), open_only(path, names, "a GIS file or one table") as file:
        return file.read()


def _id_column(table: pd.DataFrame, wanted: str | Sequence[str] | None, path: Path) -> Any:
    if wanted:
        names = [wanted] if isinstance(wanted, str) else wanted
        present = (name for name in names if columns_like(table.columns, name))
        return column_named(table, next(present, names[0]), str(path))
    for pattern in _ID_NAMES:
        for column in columns_matching(table.columns, pattern):
            if table[column].notna().any() and (pattern == "id" or table[column].is_unique):
                return column
    for column in columns_matching(table.columns, _NUMBER_OR_AMOUNT):
        if set(table[column].astype("str")) == set(map(str, range(1, len(table) + 1))):
            return column
    if isinstance(table, gpd.GeoDataFrame) or not isinstance(table.index, pd.RangeIndex):
        return None
    others = table.columns.drop(point_columns(table.columns, str(path)))
    return next((column for column in others if _holds_distinct_words(table[column])), None)


def _holds_distinct_words(column: pd.Series) -> bool:
    if isinstance(column.iloc[0], list | dict) or not column.is_unique:
        return False
    return not pd.api.types.is_numeric_dtype(cells.as_numbers(column.astype("str"), "."))


def with_geometry(
    table: pd.DataFrame, crs: Any, where: str, keep_as_text: Any = None
) -> gpd.GeoDataFrame:
    """A plain table with a point for each row, and with numbers in place of their text."""
    columns = point_columns(table.columns, where)
    if not columns:
        raise BadInput(f"{where} needs a geometry, or columns named lat and lon")
    texts = [table[column].astype("str").fillna("") for column in columns]
    mark = cells.decimal_mark(pd.concat(texts)) if len(columns) == 2 else "."
    geometry = np.full(len(table), None, object)
    if len(columns) == 1:
        geometry = shapely.from_wkt(texts[0].to_numpy(object), on_invalid="ignore")
        y, x = np.full((2, len(table)), np.nan)
        for row in np.flatnonzero(shapely.is_missing(geometry)):
            y[row], x[row] = typed_point(texts[0].iloc[row]) or (np.nan, np.nan)
    else:
        y, x = map(cells.degrees, texts)
    readable = np.isfinite(x) & np.isfinite(y)
    geometry[readable] = shapely.points(x[readable], y[readable])
    in_degrees = is_latitude(columns[0]) and not (np.abs(y) > 360).any()
    if in_degrees and crs is not None and not layers.as_crs(crs).is_geographic:
        crs = None  # Degrees are in no projection. It is for files that have x and y.

    table = table.drop(columns=[*columns, "geometry"], errors="ignore")
    for column in table.columns:
        if column != keep_as_text and isinstance(table[column].dtype, pd.StringDtype):
            table[column] = cells.as_numbers(table[column].fillna(""), mark)
    return layers.with_crs(
        gpd.GeoDataFrame(table, geometry=gpd.array.GeometryArray(geometry)), crs, where
    )
