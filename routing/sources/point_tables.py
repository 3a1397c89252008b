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

Rows = list[list[str]]

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # Rows.

# From the surest name to the least sure. Within a longer name, only the first two kinds count.
_LAT = (
    {"lat", "latitude", "latitud", "breite", "breitengrad", "intptlat"},
    {"y", "northing", "ycoord"},
)
_LON = (
    {"lon", "lng", "long", "longitude", "longitud", "laenge", "länge", "längengrad", "intptlon"},
    {"x", "easting", "xcoord"},
)
_WHOLE_POINT = {
    "geometry",
    "geom",
    "wkt",
    "thegeom",
    "coordinates",
    "coords",
    "latlon",
    "latlng",
    "latlong",
}


def _words(heading: Any) -> list[str]:
    return re.findall(r"[^\W_]+", str(heading).lower())


def point_columns(headings: Iterable[Any], where: str) -> list[Any]:
    """The headings for latitude and longitude (y and x), or one for the whole point, or none."""
    headings = list(headings)
    for whole_name in (True, False):
        for kinds in zip(_LAT, _LON, strict=True):
            lat, lon = (
                [
                    h
                    for h in headings
                    if names & set(["".join(_words(h))] if whole_name else _words(h))
                ]
                for names in kinds
            )
            if not lat or not lon or set(lat) & set(lon):
                continue
            if len(lat) > 1 or len(lon) > 1:
                raise BadInput(
                    f"{where} has several columns for a point ({lat + lon}); keep one pair"
                )
            return [lat[0], lon[0]]
    return [heading for heading in headings if "".join(_words(heading)) in _WHOLE_POINT][:1]


def read_text_table(path: Path) -> pd.DataFrame:
    """Every cell is text."""
    import charset_normalizer

    encodings = ["utf_8", "utf_16", "cp1252"]
    text = charset_normalizer.from_path(path, cp_isolation=encodings, threshold=10).best()
    if text is None:
        raise BadFile(f"{path} is not text; save it as CSV in UTF-8")

    def rows(separator: str) -> Iterator[list[str]]:
        lines = io.StringIO(str(text), newline="")
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)

    try:
        return _table(path, map(rows, _SEPARATORS))
    except csv.Error as error:
        raise BadFile(f"cannot read {path} as a table: {error}") from None


def read_workbook(path: Path, sheet: str | None) -> pd.DataFrame:
    """Every cell is text."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
        names = book.sheet_names if sheet is None else [sheet]
        sheets = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names
        }
    except (CalamineError, OSError) as error:
        raise BadFile(f"cannot read {path} as a workbook: {error}") from None
    cells = {
        name: [[_cell_text(cell) for cell in row] for row in rows] for name, rows in sheets.items()
    }
    usable = [name for name in cells if _header_row(cells[name][:_HEADER_WITHIN], path) is not None]
    if len(usable) > 1:
        raise BadInput(f"{path} has points on the sheets {usable}; choose one with layer")
    return _table(path, (iter(cells[name]) for name in usable))


def _cell_text(cell: Any) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _header_row(rows: Rows, path: Path) -> int | None:
    """A pair of columns is surer than one, since a title might be "Coordinates"."""
    found = [len(point_columns(row, str(path))) for row in rows]
    if 2 in found:
        return found.index(2)
    return found.index(1) if 1 in found else None


def _table(path: Path, readings: Iterable[Iterator[list[str]]]) -> pd.DataFrame:
    """The table under the first header that any way of reading the file shows."""
    for reading in readings:
        top = list(islice(reading, _HEADER_WITHIN))
        if (at := _header_row(top, path)) is not None:
            return _under_header(path, top[at], [*top[at + 1 :], *reading], at + 2)
    raise BadFile(
        f"{path} has no header with coordinates; name the columns lat and lon "
        "(or latitude and longitude, or y and x)"
    )


def _under_header(path: Path, header: list[str], rows: Rows, first_row: int) -> pd.DataFrame:
    header, body = [heading.strip() for heading in header], []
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
    table = table.loc[
        :, [bool(h) or (table.iloc[:, at] != "").any() for at, h in enumerate(header)]
    ]
    names = pd.Series(table.columns).replace("", "unnamed")
    repeat = names.groupby(names).cumcount()
    return table.set_axis(names.mask(repeat > 0, names + "." + repeat.astype(str)).tolist(), axis=1)
