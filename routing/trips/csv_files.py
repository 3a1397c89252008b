"""CSV in which users' text stays text."""

from collections.abc import Iterable
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv


def as_plain_text(values: Any) -> Any:
    """A Series or Index in which no text would be taken by a spreadsheet for a formula."""
    if pd.api.types.is_numeric_dtype(values) or isinstance(values, pd.MultiIndex):
        return values
    text = values.astype("str")
    is_formula = text.str.match(r"(?:\s*[=+\-@]|[\t\r])")
    if not is_formula.any():
        return text
    return text.where(~is_formula | text.str.fullmatch(r"[-+]?\d+(\.\d+)?"), "'" + text)


def write_csv(headings: Iterable[str], batches: Iterable[Any], file: IO[bytes]) -> None:
    """Write Arrow tables, whose text has been through `as_plain_text`, under one header."""
    cells = [[heading] for heading in as_plain_text(pd.Index(headings, dtype="str"))]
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
