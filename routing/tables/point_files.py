"""Points and polygons from the files that analysts have."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from routing.support.errors import BadFile, BadInput
from routing.support.files import existing_file
from routing.support.notices import notify
from routing.tables import cells, layers
from routing.tables.columns import column_named, columns_like, is_latitude, one_end, point_columns
from routing.tables.file_names import TEXT_TABLES, WORKBOOKS
from routing.tables.point_tables import (
    read_text_table,
    read_workbook,
)

# From the surest name for a column of ids to the least sure.
_ID_NAMES = ("id", r"geoid\d*|.*[ _]id", "name|label|code", r"[fu]id|objectid")


def read_points(
    source: str | PathLike[str],
    *,
    id_column: str | Sequence[str] | None = None,
    crs: Any = None,
    layer: str | None = None,
    encoding: str | None = None,
    end: str | None = None,
) -> gpd.GeoDataFrame:
    """Read CSV, Excel, GeoJSON, GeoPackage, Shapefile or Parquet. A bad point keeps its row.

    The index is `id_column` (of several, the first that the file has), else a column such as `id`
    or `name`, else the row's number from 0. `crs` is for coordinates that are not degrees and name
    none. `layer` picks a layer or sheet. `encoding`, such as "cp1251", is for text that is not in
    Unicode or Windows-1252.
    In a table of trips, `end` ("from" or "to") picks the pair of coordinates.
    """
    path = existing_file(source)
    table = _read_table(path, layer, crs, encoding)
    return _as_points(
        table if end is None else one_end(table, end, str(path)), path, id_column, crs
    )


def read_trips(
    source: str | PathLike[str],
    *,
    id_column: Sequence[str] | None,
    crs: Any,
    layer: str | None,
    encoding: str | None,
) -> tuple[gpd.GeoDataFrame, gpd.GeoDataFrame]:
    """Both ends of a table of trips, as `read_points` gives them."""
    path = existing_file(source)
    table = _read_table(path, layer, crs, encoding)
    origins, destinations = (one_end(table, end, str(path)) for end in ("from", "to"))
    destinations = destinations[point_columns(destinations.columns, str(path))]
    origins = _as_points(origins, path, id_column, crs)
    return origins, with_geometry(destinations, crs, str(path)).set_axis(origins.index)


def _read_table(path: Path, layer: str | None, crs: Any, encoding: str | None) -> pd.DataFrame:
    suffix = path.suffix.lower()
    if suffix in layers.SUFFIXES:
        table = layers.read_layer(path, layer, crs)
    elif suffix in TEXT_TABLES + WORKBOOKS:
        table = (
            read_workbook(path, layer) if suffix in WORKBOOKS else read_text_table(path, encoding)
        )
    else:
        raise BadFile(f"cannot tell what {path} holds; expected .csv, .xlsx or a GIS file")
    if len(table) == 0:
        raise BadFile(f"{path} has no rows")
    return table


def _as_points(
    table: pd.DataFrame, path: Path, id_column: str | Sequence[str] | None, crs: Any
) -> gpd.GeoDataFrame:
    ids = _id_column(table, id_column, path)
    if not isinstance(table, gpd.GeoDataFrame):
        table = with_geometry(table, crs, str(path), keep_as_text=ids)
    if ids is None:
        return table
    if (repeated := table[ids][table[ids].duplicated()]).size:
        notify(f"{path}: {ids} {repeated.iloc[0]!r} is on several rows, and so will be in results.")
    return table.set_index(ids)


def _id_column(table: pd.DataFrame, wanted: str | Sequence[str] | None, path: Path) -> Any:
    if wanted:
        names = [wanted] if isinstance(wanted, str) else wanted
        present = (name for name in names if columns_like(table.columns, name))
        return column_named(table, next(present, names[0]), str(path))
    for pattern in _ID_NAMES:
        for column in table.columns:
            if re.fullmatch(pattern, str(column), re.IGNORECASE) and (
                pattern == "id" or table[column].is_unique
            ):
                return column
    if isinstance(table, gpd.GeoDataFrame) or not isinstance(table.index, pd.RangeIndex):
        return None
    others = table.columns.drop(point_columns(table.columns, str(path)))
    words = (
        c
        for c in others
        if table[c].is_unique
        and not pd.api.types.is_numeric_dtype(cells.as_numbers(table[c].astype("str"), "."))
    )
    return next(words, None)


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
        pairs = texts[0].str.extract(r"^[(\[]?([^,]+),([^,)\]]+)[)\]]?$").fillna("")
        texts = [pairs[0].str.strip(), pairs[1].str.strip()]
    y, x = map(cells.degrees, texts)
    readable = np.isfinite(x) & np.isfinite(y)
    geometry[readable] = shapely.points(x[readable], y[readable])
    if is_latitude(columns[0]) and not (np.abs(y) > 360).any():
        crs = None  # One `crs` may be given for several files, and this one is in degrees.

    table = table.drop(columns=[*columns, "geometry"], errors="ignore")
    for column in table.columns:
        if column != keep_as_text and isinstance(table[column].dtype, pd.StringDtype):
            table[column] = cells.as_numbers(table[column].fillna(""), mark)
    return layers.with_crs(
        gpd.GeoDataFrame(table, geometry=gpd.array.GeometryArray(geometry)), crs, where
    )
