"""Writes results as files that spreadsheets and GIS programs read."""

import shutil
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from routing.errors import BadFile, BadInput
from routing.files import replacing
from routing.streets.results import with_points

_DRIVERS = {".geojson": "GeoJSON", ".gpkg": "GPKG"}
SUFFIXES = (".csv", ".parquet", *_DRIVERS)


def as_plain_text(values: Any) -> Any:
    """A Series or Index in which no text would be taken by a spreadsheet for a formula."""
    if pd.api.types.is_numeric_dtype(values) or isinstance(values, pd.MultiIndex):
        return values
    text = values.astype("str")
    is_formula = text.str.match(r"\s*[=+\-@]|[\t\r]") & ~text.str.fullmatch(r"[-+]?\d+(\.\d+)?")
    return text.where(~is_formula, "'" + text)


def write_table(table: Any, path: str | PathLike[str]) -> None:
    """Write a result, with its index, as .csv, .parquet, .geojson or .gpkg."""
    suffix = Path(path).suffix.lower()
    table = with_points(table) if suffix in _DRIVERS else table
    if suffix not in SUFFIXES:
        raise BadInput(f"{path} must end in {' or '.join(SUFFIXES)}")
    if suffix in _DRIVERS and not hasattr(table, "to_crs"):
        raise BadInput(f"this table has no geometry for {path}; use .csv or .parquet")
    with replacing(path) as draft:
        if suffix == ".csv":
            draft.write_text(as_csv(table), encoding="utf-8", newline="")
        elif suffix == ".parquet":
            _flat(table).to_parquet(draft, index=False)
        else:
            _write_layer(_flat(table), draft, Path(path).expanduser())


def as_csv(table: Any) -> str:
    return str(_plain(_flat(table)).to_csv(index=False, lineterminator="\n"))


def _flat(table: Any) -> Any:
    """With the index as a column, called `id` unless it has a name."""
    table = table.to_frame() if isinstance(table, pd.Series) else table
    if table.index.names == [None]:
        table = table.rename_axis("row" if "id" in table.columns else "id")
    table = table.reset_index(drop=table.index.name in table.columns).rename(columns=str)
    table.attrs = {}
    return table


def _plain(table: Any) -> pd.DataFrame:
    """Points become two columns, and other geometries well-known text."""
    if hasattr(table, "to_crs"):
        shapes = table.geometry.to_crs(4326)
        table = pd.DataFrame(table.drop(columns=table.geometry.name))
        if shapes.geom_type.dropna().eq("Point").all():
            table = table.assign(lat=shapes.y, lon=shapes.x)
        else:
            table = table.assign(wkt=shapes.to_wkt(rounding_precision=7))
    plain = pd.DataFrame(table.apply(as_plain_text) if len(table) else table)
    return plain.set_axis(as_plain_text(table.columns), axis=1)


def _write_layer(table: Any, draft: Path, path: Path) -> None:
    import pyogrio.errors

    driver = _DRIVERS[path.suffix.lower()]
    if driver == "GeoJSON":  # JSON has no infinity.
        table = table.replace(float("inf"), float("nan"))
    options = {"RFC7946": "YES"} if driver == "GeoJSON" else {}
    if driver == "GPKG" and path.is_file() and path.stat().st_size:  # Its other layers stay.
        shutil.copyfile(path, draft)
    try:
        table.to_file(draft, driver=driver, layer=path.stem, **options)
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
        raise BadFile(f"cannot write {path}: {error}") from None


def write_batches(batches: Iterable[Any], schema: Any, path: str | PathLike[str]) -> None:
    """Write Arrow tables one after another as one .csv or .parquet file."""
    import pyarrow.csv
    import pyarrow.parquet

    with replacing(path) as draft:
        if Path(path).suffix.lower() == ".csv":
            with draft.open("wb") as file:
                file.write(",".join(as_plain_text(pd.Index(schema.names))).encode() + b"\n")
                for batch in batches:
                    pyarrow.csv.write_csv(
                        batch, file, pyarrow.csv.WriteOptions(include_header=False)
                    )
            return
        ids = schema.names[:2]
        with pyarrow.parquet.ParquetWriter(
            draft, schema, store_schema=False, use_dictionary=ids
        ) as writer:
            for batch in batches:
                writer.write_table(batch)
