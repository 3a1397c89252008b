"""CSV in which users' text stays text."""

from collections.abc import Iterable
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv

_LEAST_WITH_EXPONENT = 1e10  # Arrow would write an id such as a census block's as 3.6e+14.


def as_cells(values: Any) -> Any:
    """A Series or Index as an Arrow array of numbers, or else of text as pandas spells it."""
    if isinstance(values, pd.MultiIndex):
        values = values.to_flat_index()
    if values.dtype in (np.int32, np.int64, np.float64):
        sizes = np.abs(values.to_numpy())
        if (
            values.dtype.kind == "i"
            or not ((sizes >= _LEAST_WITH_EXPONENT) & (sizes < np.inf)).any()
        ):
            return pa.array(values, from_pandas=True)
    text = values.astype("str")
    text = text if pd.api.types.is_numeric_dtype(values) else _without_formulas(text)
    return pa.array(text.to_numpy(object, na_value=None), pa.large_string())


def _without_formulas(text: Any) -> Any:
    is_formula = text.str.match(r"(?:\s*[=+\-@]|[\t\r])")
    if not is_formula.any():
        return text
    return text.where(~is_formula | text.str.fullmatch(r"[-+]?\d+(\.\d+)?"), "'" + text)


def write_csv(headings: Iterable[str], batches: Iterable[Any], file: IO[bytes]) -> None:
    """Write Arrow tables, whose columns come of `as_cells`, under one header."""
    cells = [[heading] for heading in _without_formulas(pd.Index(headings, dtype="str"))]
    _write_rows(pa.table(cells, names=[""] * len(cells)), file)
    for batch in batches:
        _write_rows(batch, file)


def _write_rows(batch: Any, file: IO[bytes]) -> None:
    # Arrow quotes all text or none.
    chunks = (chunk for column in batch.columns for chunk in column.chunks)
    style = "needed" if any(map(_needs_quotes, chunks)) else "none"
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style=style)
    pyarrow.csv.write_csv(batch, file, options)


def _needs_quotes(values: Any) -> bool:
    values = getattr(values, "dictionary", values)
    if values.type not in (pa.string(), pa.large_string()):
        return False
    has_mark = pyarrow.compute.match_substring_regex(values, '[",\r\n]')
    return bool(pyarrow.compute.any(has_mark).as_py())
