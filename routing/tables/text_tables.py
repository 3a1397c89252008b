"""Finds a table in a text file or workbook, as people really save one."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd
from bs4 import UnicodeDammit

from routing.support.errors import BadFile, BadInput
from routing.support.notices import warn
from routing.tables.columns import columns_like, distinct
from routing.tables.layers import CHOOSE_LAYER

Rows = list[list[str]]
FindHeader = Callable[[Rows], int | None]

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # Rows.
_BLANK = "[-=_*`\u2013\u2014]*"  # Or a rule drawn across the table.


def text_of(content: bytes, path: Path, encoding: str | None) -> str:
    if encoding is not None:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except (LookupError, TypeError):
            raise BadInput(f"encoding must be such as cp1251 or big5, not {encoding!r}") from None
        except UnicodeError:
            raise BadFile(f"{path} is not text in {encoding}") from None
    reading = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = reading.unicode_markup or ""
    if "\0" in text[:100]:
        raise BadFile(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; set encoding")
    if not str(reading.original_encoding).startswith("utf"):
        warn(f"Reading {path} as {reading.original_encoding}. If names look wrong, set encoding.")
    return text


def read_text_table(
    content: bytes, path: Path, encoding: str | None, find_header: FindHeader
) -> pd.DataFrame | None:
    """Every cell is text. None if there is no such header."""
    text = text_of(content, path, encoding)

    def rows(separator: str) -> Iterator[list[str]]:
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        done = 0
        for row in reader:
            # A cell may span lines, but one that holds whole rows comes of a stray quote.
            if reader.line_num > done + 1 and any(_holds_a_row(c, separator) for c in row):
                raise csv.Error(f"the quote on line {done + 1} is not closed")
            done = reader.line_num
            yield row

    try:
        return _table(path, map(rows, _SEPARATORS), find_header)
    except csv.Error as error:
        raise BadFile(f"cannot read {path} as a table: {error}") from None


def _holds_a_row(cell: str, separator: str) -> bool:
    number = r"\s*-?\d+(?:[.,]\d+|\d{4})\s*"
    between = re.escape(separator)
    return bool(re.search(r"[\r\n]", cell) and re.search(number + between + number, cell))


def read_workbook(path: Path, sheet: str | None, find_header: FindHeader) -> pd.DataFrame | None:
    """As `read_text_table`."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
        names = book.sheet_names if sheet is None else columns_like(book.sheet_names, sheet)
        if not names:
            raise BadInput(f"{path} has no sheet {sheet!r}; it has {book.sheet_names}")
        opened = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
        sheets = {name: each.to_python(skip_empty_area=False) for name, each in opened.items()}
    except (CalamineError, OSError) as error:
        raise BadFile(f"cannot read {path} as a workbook: {error}") from None
    cells = {
        name: [[_cell_text(cell) for cell in row] for row in rows] for name, rows in sheets.items()
    }
    usable = [name for name in cells if find_header(cells[name][:_HEADER_WITHIN]) is not None]
    if len(usable) > 1:
        raise BadInput(f"{path} has such tables on the sheets {usable}; {CHOOSE_LAYER}")
    return _table(path, (iter(cells[name]) for name in usable), find_header)


def _cell_text(cell: Any) -> str:
    if not isinstance(cell, float):
        return str(cell)
    # A fourth decimal keeps 1.234 from being taken for thousands.
    return str(int(cell)) if cell.is_integer() else re.sub(r"(\.\d{3})$", r"\g<1>0", str(cell))


def _table(
    path: Path, readings: Iterable[Iterator[list[str]]], find_header: FindHeader
) -> pd.DataFrame | None:
    """The table under the first header that any way of reading the file shows."""
    for reading in readings:
        top = list(islice(reading, _HEADER_WITHIN))
        if (at := find_header(top)) is not None:
            return _under_header(path, top[at], chain(top[at + 1 :], reading), at + 2)
    return None


def _under_header(
    path: Path, header: list[str], rows: Iterable[list[str]], first_row: int
) -> pd.DataFrame:
    header, width = [heading.strip() for heading in header], len(header)
    cells: list[str] = []
    for number, row in enumerate(rows, first_row):
        if len(row) > width and "".join(row[width:]).strip():
            raise BadFile(
                f"row {number} of {path} has more cells than the header; "
                "a comma in a name or number needs quotes round it"
            )
        cells += row if len(row) == width else (row + [""] * width)[:width]
    table = pd.DataFrame(
        {at: pd.Series(cells[at::width], dtype="str").str.strip() for at in range(width)}
    )
    is_blank = table.apply(lambda column: column.str.fullmatch(_BLANK)).all(axis=1)
    table = table[~is_blank & (table != header).any(axis=1)]
    columns = [at for at in range(width) if header[at] or (table[at] != "").any()]
    # A quote in front kept text from being taken for a formula.
    unquoted = {at: table[at].str.replace(r"^'([=+\-@])", r"\1", regex=True) for at in columns}
    names = distinct([header[at] or "unnamed" for at in columns])
    return pd.DataFrame(unquoted).set_axis(names, axis=1).reset_index(drop=True)
