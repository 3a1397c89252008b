"""Finds the table of points in a text file or workbook, as people really save one."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from routing.errors import BadFile, BadInput
from routing.sources.columns import coordinate_columns

Rows = list[list[str]]

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # Rows.


def read_text_table(path: Path) -> pd.DataFrame:
    """Every cell is text."""
    import charset_normalizer

    encodings = ["utf_8", "utf_16", "cp1252"]
    text = charset_normalizer.from_path(path, cp_isolation=encodings, threshold=10).best()
    if text is None:
        raise BadFile(
            f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as CSV in UTF-8"
        )

    def rows(separator: str) -> Iterator[list[str]]:
        lines = io.StringIO(str(text), newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        done = 0
        for row in reader:
            # A cell may span lines, but one that holds whole rows comes of a stray quote.
            if reader.line_num > done + 1 and any(_holds_a_row(c, separator) for c in row):
                raise csv.Error(f"the quote on line {done + 1} is not closed")
            done = reader.line_num
            yield row

    try:
        return _table(path, map(rows, _SEPARATORS))
    except csv.Error as error:
        raise BadFile(f"cannot read {path} as a table: {error}") from None


def _holds_a_row(cell: str, separator: str) -> bool:
    number = r"\s*-?\d+(?:[.,]\d+|\d{4})\s*"
    between = re.escape(separator)
    return bool(re.search(r"[\r\n]", cell) and re.search(number + between + number, cell))


def read_workbook(path: Path, sheet: str | None) -> pd.DataFrame:
    """Every cell is text."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
        names = book.sheet_names if sheet is None or len(book.sheet_names) == 1 else [sheet]
        opened = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
        sheets = {name: each.to_python(skip_empty_area=False) for name, each in opened.items()}
    except (CalamineError, OSError) as error:
        raise BadFile(f"cannot read {path} as a workbook: {error}") from None
    cells = {
        name: [[_cell_text(cell) for cell in row] for row in rows] for name, rows in sheets.items()
    }
    usable = [name for name in cells if _header_row(cells[name][:_HEADER_WITHIN]) is not None]
    if len(usable) > 1:
        raise BadInput(f"{path} has points on the sheets {usable}; choose one with layer")
    return _table(path, (iter(cells[name]) for name in usable))


def _cell_text(cell: Any) -> str:
    if not isinstance(cell, float):
        return str(cell)
    # A fourth decimal keeps 1.234 from being taken for thousands.
    return str(int(cell)) if cell.is_integer() else re.sub(r"(\.\d{3})$", r"\g<1>0", str(cell))


def _header_row(rows: Rows) -> int | None:
    """A pair of columns is surer than one, since a title might be "Coordinates"."""
    found = [len(coordinate_columns(row)) for row in rows]
    if 2 in found:
        return found.index(2)
    return found.index(1) if 1 in found else None


def _table(path: Path, readings: Iterable[Iterator[list[str]]]) -> pd.DataFrame:
    """The table under the first header that any way of reading the file shows."""
    for reading in readings:
        top = list(islice(reading, _HEADER_WITHIN))
        if (at := _header_row(top)) is not None:
            return _under_header(path, top[at], [*top[at + 1 :], *reading], at + 2)
    raise BadFile(
        f"{path} has no header with coordinates; name the columns lat and lon "
        "(or latitude and longitude, or y and x)"
    )


def _under_header(path: Path, header: list[str], rows: Rows, first_row: int) -> pd.DataFrame:
    header = [heading.strip() for heading in header]
    body = []
    for number, row in enumerate(rows, first_row):
        cells = [cell.strip() for cell in row]
        if any(cells[len(header) :]):
            raise BadFile(
                f"row {number} of {path} has more cells than the header; "
                "a comma in a name or number needs quotes round it"
            )
        if any(cells) and cells != header:
            body.append(cells[: len(header)] + [""] * (len(header) - len(cells)))
    table = pd.DataFrame(body, columns=header, dtype="str")
    for at in range(len(header)):  # A quote in front kept text from being taken for a formula.
        table.iloc[:, at] = table.iloc[:, at].str.replace(r"^'([=+\-@])", r"\1", regex=True)
    table = table.loc[
        :, [bool(h) or (table.iloc[:, at] != "").any() for at, h in enumerate(header)]
    ]
    names = pd.Series(table.columns).replace("", "unnamed")
    repeat = names.groupby(names).cumcount()
    return table.set_axis(names.mask(repeat > 0, names + "." + repeat.astype(str)).tolist(), axis=1)
