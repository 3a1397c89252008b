"""GPS traces, from files, tables of fixes or of lines, and plain lists."""

from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from routing.support import checks
from routing.support.arrays import Floats, Ints
from routing.support.errors import BadFile, BadInput
from routing.support.files import existing_file
from routing.support.notices import warn
from routing.tables import layers
from routing.tables.columns import called, column_named, point_columns, with_index_as_columns
from routing.tables.file_names import file_and_layer, kind_of
from routing.tables.point_files import PointReader, with_geometry
from routing.tables.points import as_points
from routing.tables.times import Times, times_in

_TRACE_NAMES = (
    "trip tripid trace traceid track trackid journey journeyid ride rideid vehicle vehicleid"
)


class Traces(NamedTuple):
    """A value for each fix, in the caller's order."""

    table: pd.DataFrame  # The caller's index and columns.
    lat: Floats
    lon: Floats
    times: Times | None
    trace: Ints
    labels: pd.Index  # Of the traces.


def read_traces(
    given: Any,
    by: Any,
    time: str | None,
    time_format: str | None,
    reader: PointReader | None = None,
) -> Traces:
    """`by` is the column or columns that tell traces apart, or False if there is just one."""
    where = "the trace" if by is False else "the traces"
    where = str(given) if isinstance(given, str | PathLike) else where
    table = _as_table(given, reader or PointReader(None, None, None, None), where)
    named = with_index_as_columns(table)
    own = named.attrs.get("trace")
    if hasattr(table, "to_crs") and (shapely.get_dimensions(table.geometry.array) == 1).any():
        table = named = _points_of_lines(table)
        own = table.attrs["trace"]
    lat, lon = _degrees(table, where)
    times = times_in(named, time and column_named(named, time, where), time_format, where)
    if times is None:
        checks.unused(f"is for times, and {where} has none", time_format=time_format)
    if by is False:
        for column in called(list(named.columns), _TRACE_NAMES, in_part=False):
            if named[column].nunique() > 1 and not (column == own == "track" and times):
                raise BadInput(f"{where} has several traces, by {column!r}; use matches")
        if own is not None and named[own].nunique() > 1 and own != "track":
            raise BadInput(f"{where} has several traces; use matches")
        return Traces(table, lat, lon, times, np.zeros(len(lat), np.int64), pd.RangeIndex(1))
    return Traces(table, lat, lon, times, *_numbered(named, by or own, times, where))


def _as_table(given: Any, reader: PointReader, where: str) -> pd.DataFrame:
    if isinstance(given, str | PathLike):
        return _from_path(str(given), reader)
    is_a_list = isinstance(given, list | tuple) and len(given) > 0
    if is_a_list and all(isinstance(each, str | PathLike) for each in given):
        return _from_files({str(each): str(each) for each in given}, reader)
    is_a_line = isinstance(given, shapely.LineString | shapely.MultiLineString)
    if is_a_line or (is_a_list and isinstance(given[0], shapely.Geometry)):
        given = gpd.GeoSeries(given)
    if isinstance(given, gpd.GeoSeries):
        given = gpd.GeoDataFrame(geometry=given)
    if not isinstance(given, pd.DataFrame):
        lat, lon, names, labels, *_ = as_points(given, "trace")
        if names:
            raise BadInput(f"a trace needs coordinates, not {next(iter(names.values()))!r}")
        given = pd.DataFrame({"lat": lat, "lon": lon}, labels)
    if len(given) == 0:
        raise BadInput(f"{where} has no rows")
    is_plain = hasattr(given, "to_crs") or len(point_columns(given.columns, where)) == 2
    return given if is_plain else with_geometry(given, None, where)


def _from_path(text: str, reader: PointReader) -> pd.DataFrame:
    name, layer = file_and_layer(text)
    if (folder := Path(name).expanduser()).is_dir():
        files = [file for file in sorted(folder.glob("[!.]*")) if kind_of(file) in (".gpx", ".csv")]
        if not files:
            raise BadFile(f"the folder {name} has no .gpx or .csv file")
        return _from_files({file.name: str(file) for file in files}, reader)
    path = existing_file(name)
    if kind_of(path) != ".gpx" or layer is not None:
        return reader.rows(path, layer)
    for name, number in (
        ("track_points", "track_fid"),
        ("route_points", "route_fid"),
        ("waypoints", ""),
    ):
        if len(points := layers.read_layer(path, name)):
            points["track"] = points.get(number, 0)
            points = points[["track", "time", "geometry"]]
            points.attrs["trace"] = "track"
            return points
    raise BadFile(f"{path} has no points")


def _from_files(files: dict[str, str], reader: PointReader) -> pd.DataFrame:
    def rows(path: str) -> gpd.GeoDataFrame:
        try:
            return _from_path(path, reader)
        except BadFile as error:
            if len(files) == 1 or not Path(path).is_file():
                raise
            warn(f"{error}. It keeps a row, with no place.")
            return gpd.GeoDataFrame(geometry=[None], crs=4326)

    tables = [rows(path).assign(file=name) for name, path in files.items()]
    table = pd.concat([each.to_crs(4326) for each in tables], ignore_index=True)
    table.attrs = {"trace": "file"}
    return table


def _points_of_lines(lines: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """A line's other columns, such as when it began, are no times of its points."""
    xy, row = shapely.get_coordinates(lines.geometry.array, return_index=True)
    empty = np.setdiff1d(range(len(lines)), row)  # Each keeps a row, with no place.
    at = np.searchsorted(row, empty)
    row, spots = np.insert(row, at, empty), np.insert(shapely.points(xy), at, np.array([None]))
    ids = [column for column in called(list(lines.columns), "id", False) if lines[column].is_unique]
    lines = lines.set_index(ids[0]) if ids and isinstance(lines.index, pd.RangeIndex) else lines
    name = lines.index.name or "line"
    times = called(list(lines.columns), "time timestamp datetime date", in_part=True)
    table = pd.DataFrame(lines.drop(columns=[lines.geometry.name, *times]))
    table = table.iloc[row].reset_index(drop=True)
    table[name] = lines.index.to_flat_index()[row]
    points = gpd.GeoDataFrame(table, geometry=spots, crs=lines.crs)
    points.attrs = {"trace": name}
    return points


def _degrees(table: pd.DataFrame, where: str) -> tuple[Floats, Floats]:
    """Plain numbers need no geometries."""
    if not hasattr(table, "to_crs"):
        lat, lon = (table[column] for column in point_columns(table.columns, where))
        if lat.dtype.kind == lon.dtype.kind == "f" and not (lat.abs() > 360).any():
            return lat.to_numpy(float, na_value=np.nan), lon.to_numpy(float, na_value=np.nan)
    return as_points(table, where)[:2]


def _is_one_journey(table: pd.DataFrame, times: Times | None) -> bool:
    """Its times never go back, and no column is called like an id that several rows share."""
    ids = called(list(table.columns), "id name no number user device driver taxi car bus", True)
    is_shared = any(1 < table[column].nunique() < len(table) for column in ids)
    return not is_shared and not (times and (np.diff(times.seconds) < 0).any())


def _numbered(
    table: pd.DataFrame, by: Any, times: Times | None, where: str
) -> tuple[Ints, pd.Index]:
    if by is None:
        by = called(list(table.columns), _TRACE_NAMES, in_part=False)
        if not by and _is_one_journey(table, times):
            return np.zeros(len(table), np.int64), pd.RangeIndex(1, name="trace")
        if len(by) != 1:
            raise BadInput(f"name the column of {where} that tells traces apart, as by='trip'")
    names = [
        column_named(table, name, where) for name in (by if isinstance(by, list | tuple) else [by])
    ]
    keys = pd.MultiIndex.from_frame(table[names]) if len(names) > 1 else pd.Index(table[names[0]])
    if table[names].isna().any(axis=None):
        raise BadInput(
            f"some rows of {where} have no {' or '.join(map(str, names))}; fill it in or drop them"
        )
    trace, labels = keys.factorize()
    return trace, labels.set_names(names)
