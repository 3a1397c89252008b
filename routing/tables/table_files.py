"""Writes results as files that spreadsheets and GIS programs read."""

import io
import shutil
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import shapely

from routing.support.errors import BadFile, BadInput
from routing.support.files import replacing
from routing.support.notices import warn
from routing.tables.columns import columns_like, distinct
from routing.tables.csv_files import as_cells, write_csv
from routing.tables.provenance import with_points

_DRIVERS = {".geojson": "GeoJSON", ".gpkg": "GPKG"}
SUFFIXES = (".csv", ".parquet", *_DRIVERS)


def write_table(table: Any, path: str | PathLike[str]) -> None:
    """Write a table or Series, with its index, as .csv, .parquet, .geojson or .gpkg.

    The name's suffix decides. In CSV, points become `lat` and `lon` and other shapes `wkt`. A file
    is replaced only once the new one is whole; a GeoPackage keeps its other layers.
    """
    if not isinstance(table, pd.Series | pd.DataFrame):
        kind = type(table).__name__
        raise BadInput(f"table must be a DataFrame or Series, not {kind}; a route has its own save")
    suffix = Path(path).suffix.lower()
    table = with_points(table) if suffix in _DRIVERS else table
    if suffix not in SUFFIXES:
        raise BadInput(f"{path} must end in {' or '.join(SUFFIXES)}")
    if suffix in _DRIVERS and not hasattr(table, "to_crs"):
        raise BadInput(f"this table has no geometry for {path}; use .csv or .parquet")
    with replacing(path) as draft:
        if suffix == ".csv":
            draft.write_bytes(as_csv(table))
        elif suffix == ".parquet":
            _with_one_type_each(_flat(table)).to_parquet(draft, index=False)
        else:
            _write_layer(_flat(table), draft, Path(path).expanduser())


def as_csv(table: Any) -> bytes:
    table, text = _without_shapes(_flat(table)), io.BytesIO()
    columns = [as_cells(column) for _, column in table.items()]
    write_csv(table.columns, [pa.table(columns, names=list(table.columns))], text)
    return text.getvalue()


def _flat(table: Any) -> Any:
    """With the index as a column, called `id` unless it has a name."""
    if table.index.name == "junction":  # Their numbers alone would not say where they are.
        table = with_points(table)
    if isinstance(table, pd.Series):
        table = table.to_frame("geometry") if hasattr(table, "to_crs") else table.to_frame()
    if table.columns.nlevels > 1:
        table = table.set_axis(
            [" ".join(map(str, parts)).strip() for parts in table.columns], axis=1
        )
    table = table.rename(columns=str)
    names = [name or "id" for name in table.index.names]
    if table.index.names == [None] and columns_like(table.columns, "id"):
        names = ["row"]
    is_a_column = (
        len(names) == 1 and names[0] in table and table.index.equals(pd.Index(table[names[0]]))
    )
    if is_a_column:
        table = table.reset_index(drop=True)
    else:
        names = distinct([*map(str, names), *table.columns])
        table = _renamed(table, names[table.index.nlevels :])
        table = table.rename_axis(names[: table.index.nlevels]).reset_index()
    table.attrs = {}
    for name, column in table.items():  # What few formats have a type for.
        if column.dtype.kind == "m":
            table = table.assign(**{name: column.dt.total_seconds()})
            warn(f"Writing {name} in seconds.")
        elif isinstance(getattr(column.dtype, "categories", column).dtype, pd.IntervalDtype):
            table = table.assign(**{name: column.astype("str")})
    return table


def _renamed(table: Any, names: list[str]) -> Any:
    if changed := [f"{old} as {new}" for old, new in zip(table, names, strict=True) if old != new]:
        warn(f"Names of columns must differ, so writing {', '.join(changed)}.")
    return table.set_axis(names, axis=1)


def _without_shapes(table: Any) -> pd.DataFrame:
    """Points become two columns, and other geometries well-known text."""
    if not hasattr(table, "to_crs"):
        return table
    shapes = table.geometry.to_crs(4326)
    table = pd.DataFrame(table.drop(columns=table.geometry.name))
    if len(shapes) and shapes.isna().all():
        return table
    if (shapely.get_type_id(shapes.array) <= shapely.GeometryType.POINT).all():
        added = {"lat": shapes.y, "lon": shapes.x}
    else:
        added = {"wkt": shapes.to_wkt(rounding_precision=7)}
    for name, values in added.items():
        if name in table and not _same(table[name], values):
            table = _renamed(table, distinct([name, *table.columns])[1:])
    return table.assign(**added)


def _same(one: pd.Series, other: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(one) and pd.api.types.is_numeric_dtype(other):
        return bool(np.allclose(one.astype(float), other, rtol=0, atol=1e-7, equal_nan=True))
    return bool(one.equals(other))


def _with_one_type_each(table: Any) -> Any:
    mixed = [
        name
        for name in table
        if pd.api.types.infer_dtype(table[name]).startswith("mixed-integer")
        and table[name].dtype == object
    ]
    return table.astype(dict.fromkeys(mixed, "str"))


def _write_layer(table: Any, draft: Path, path: Path) -> None:
    import pyogrio.errors

    driver = _DRIVERS[path.suffix.lower()]
    if driver == "GeoJSON":  # JSON has no infinity.
        table = table.replace(float("inf"), float("nan"))
    options = {"RFC7946": "YES"}
    if driver == "GPKG":  # SQLite ignores case, and GDAL adds two columns.
        shapes = table.geometry
        table = pd.DataFrame(table.drop(columns=shapes.name))
        *names, fid, geom = distinct([*table.columns, "fid", "geom"], str.casefold)
        table = shapes.to_frame(geom).join(_renamed(table, names))
        options = {"FID": fid, "GEOMETRY_NAME": geom}
    if driver == "GPKG" and path.is_file() and path.stat().st_size:  # Its other layers stay.
        shutil.copyfile(path, draft)
    try:
        table.to_file(draft, driver=driver, layer=path.stem, **options)
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
        raise BadFile(f"cannot write {path}: {error}") from None


def write_batches(batches: Iterable[Any], schema: Any, path: str | PathLike[str]) -> None:
    """Write Arrow tables one after another as one .csv or .parquet file."""
    import pyarrow.parquet

    with replacing(path) as draft:
        if Path(path).suffix.lower() == ".csv":
            with draft.open("wb") as file:
                write_csv(schema.names, batches, file)
            return
        ids = schema.names[:2]
        with pyarrow.parquet.ParquetWriter(
            draft, schema, store_schema=False, use_dictionary=ids
        ) as writer:
            for batch in batches:
                writer.write_table(batch)
