"""A matrix as a file with a row per pair, made in parts so that it can be of any size.

Finished parts wait in a folder whose name holds a digest of the job. A run that was killed
therefore resumes, and one with other inputs can never pick up its parts.
"""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import xxhash

from routing.matrices.tiles import Tiling
from routing.support.arrays import Array
from routing.support.cluster import run_job
from routing.support.errors import BadFile, BadInput
from routing.support.files import as_path, replacing
from routing.support.notices import notify
from routing.support.progress import progress
from routing.tables.csv_files import as_cells
from routing.tables.table_files import write_batches

SUFFIXES = (".csv", ".parquet")
_LAYOUT_VERSION = 1  # Of the parts.
_ROWS_AT_ONCE = 2**21
_BYTES_PER_ROW = 20  # In a part and in the file together.
Rows = tuple[Array, Array, Array]  # Origin, destination, value.


def checked_output(output: Any) -> Path:
    path = as_path(output)
    if path.suffix.lower() not in SUFFIXES:
        raise BadInput(f"output must end in .csv or .parquet, not {path}")
    if not path.parent.is_dir() or path.is_dir():
        raise BadFile(
            f"cannot write {path}: {'it is a' if path.is_dir() else 'there is no such'} folder"
        )
    return path


def write_tiles(
    tiling: Tiling,
    labels: tuple[pd.Index, pd.Index],
    column: str,
    path: Path,
    client: Any,
    threads: int | None,
) -> None:
    folder = path.with_name(f"{path.name}.{_digest(tiling)}.partial")
    parts = [folder / f"{number}.npz" for number in range(len(tiling))]
    missing = [number for number, part in enumerate(parts) if not zipfile.is_zipfile(part)]
    if done := len(parts) - len(missing):
        notify(f"Resuming {path}: {done:,} of {len(parts):,} blocks were done.")
    if tiling.limit == np.inf and parts:
        _check_disk(path, len(labels[0]) * len(labels[1]) * len(missing) / len(parts))
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise BadFile(f"cannot write {path}: {error.strerror}") from None
    for number, part in run_job(partial(_part, tiling), missing, "Matrix", client, threads):
        with replacing(parts[number]) as draft, draft.open("wb") as file:
            np.savez(file, **part)  # type: ignore[arg-type]

    _write_rows(_all_rows(tiling, parts), labels, column, path)
    with suppress(OSError):
        shutil.rmtree(folder)


def _check_disk(path: Path, rows: float) -> None:
    needed, free = _BYTES_PER_ROW * rows, shutil.disk_usage(path.parent).free
    if needed > free:
        raise BadInput(
            f"{path} needs about {needed / 1e9:,.0f} GB, "
            f"but {free / 1e9:,.0f} GB is free; set a cutoff"
        )


def _write_rows(
    batches: Iterator[Rows], labels: tuple[pd.Index, pd.Index], column: str, path: Path
) -> None:
    for_spreadsheets = path.suffix.lower() == ".csv"
    names = [as_cells(each) if for_spreadsheets else _arrow_labels(each) for each in labels]

    def as_table(origin: Array, destination: Array, value: Array) -> Any:
        ids = (
            pa.DictionaryArray.from_arrays(at, name)
            if pa.types.is_large_string(name.type)
            else name.take(at)
            for at, name in zip((origin, destination), names, strict=True)
        )
        return pa.table(
            [*ids, pa.array(value, from_pandas=True)], ["origin", "destination", column]
        )

    schema = as_table(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0)).schema
    write_batches((as_table(*rows) for rows in batches), schema, path)


def _arrow_labels(labels: pd.Index) -> Any:
    if pd.api.types.is_numeric_dtype(labels):
        return pa.array(labels)
    return pa.array([str(label) for label in labels], pa.large_string())


def _digest(tiling: Tiling) -> str:
    """Of all that decides a part's contents."""
    digest = xxhash.xxh3_128(repr((_LAYOUT_VERSION, tiling.size, tiling.limit)).encode())
    arrays = [
        *tiling.costing.moves,
        *tiling.job.origins,
        *tiling.job.destinations,
        tiling.order,
    ]
    for costing in (tiling.costing, tiling.job.report or tiling.costing):
        *rates, pacing = costing.rates
        arrays += map(np.asarray, (*rates, *pacing))
    for array in arrays:
        digest.update(repr(array.shape).encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:12]


def _part(tiling: Tiling, number: int) -> dict[str, Array]:
    origins, destinations, values = tiling.tile(number)
    kept = values < np.inf if tiling.limit < np.inf else np.ones_like(values, bool)
    return {
        "origins": origins.astype(np.int32),
        "counts": kept.sum(axis=1),
        "destinations": np.broadcast_to(destinations.astype(np.int32), kept.shape)[kept],
        "values": values[kept],
    }


def _all_rows(tiling: Tiling, parts: list[Path]) -> Iterator[Rows]:
    for part in progress(parts, "Writing"):
        try:
            with np.load(part) as saved:
                rows = (
                    saved["origins"].repeat(saved["counts"]),
                    saved["destinations"],
                    saved["values"],
                )
        except (zipfile.BadZipFile, ValueError, KeyError, EOFError):
            part.unlink()
            raise BadFile(f"{part} was damaged, and is removed; run the job again") from None
        for start in range(0, len(rows[0]), _ROWS_AT_ONCE):
            origin, destination, value = (column[start : start + _ROWS_AT_ONCE] for column in rows)
            yield origin, destination, value
    if tiling.limit < np.inf:
        yield from _rows_off_the_network(tiling)


def _rows_off_the_network(tiling: Tiling) -> Iterator[Rows]:
    """These are in no tile, but must not pass for being beyond the cutoff."""
    lost_origin = tiling.job.origins.street < 0
    lost_destination = tiling.job.destinations.street < 0
    every = np.arange(len(lost_destination), dtype=np.int32)
    for origins, destinations in ((lost_origin, every), (~lost_origin, every[lost_destination])):
        positions = np.flatnonzero(origins).astype(np.int32)
        step = _ROWS_AT_ONCE // (len(destinations) + 1) + 1
        for start in range(0, len(positions) if len(destinations) else 0, step):
            some = positions[start : start + step]
            origin = some.repeat(len(destinations))
            yield origin, np.tile(destinations, len(some)), np.full(len(origin), np.nan)
