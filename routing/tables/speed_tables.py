"""Tables of speeds, as r5, OSRM and spreadsheets have them."""

import io
import re
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from routing.support.arrays import Bools, Floats, Ints
from routing.support.errors import BadFile, BadInput
from routing.support.files import content_of, existing_file
from routing.support.notices import warn
from routing.tables import layers, weeks
from routing.tables.cells import MISSING, TOTAL
from routing.tables.columns import called, with_index_as_columns
from routing.tables.file_names import GIS_FILES, TEXT_TABLES, WORKBOOKS, file_and_layer, kind_of
from routing.tables.text_tables import Rows, read_text_table, read_workbook, text_of

_MPH = 1.609344
_HEADINGS = {
    "edge": "edge edgeid",
    "from": "from fromnode fromnodeid fromosmid fromosmnode fromid startnode startnodeid "
    "osmstartnodeid source node1 nodea nodefrom u",
    "to": "to tonode tonodeid toosmid toosmnode toid endnode endnodeid "
    "osmendnodeid target node2 nodeb nodeto v",
    "way": "osmid way wayid osmway osmwayid",
    "direction": "direction",
    "speed": "speed maxspeed",
    "km/h": "kmh kph speedkmh speedkph speedkmhmean speedkphmean maxspeedkmh edgespeedinkmh",
    "mph": "mph speedmph speedmphmean",
    "factor": "factor scale speedfactor multiplier",
    "type": "speedtype unit units",
    "hour": "hour hours hourofday timeofday",
    "weekday": "weekday weekdays day days dayofweek dow",
}
# km/h for one of each unit. 0 marks a factor.
_UNITS = {
    **dict.fromkeys(("km/h", "kmh", "kph"), 1.0),
    **dict.fromkeys(("scale", "factor", "x"), 0.0),
    "mph": _MPH,
    "m/s": 3.6,
}
_SIDES = {"": 0, "both": 0, "forward": 1, "backward": -1}
_OSRM_ROW = re.compile(r"""\s*"?-?\d+"? *([,;\t]) *"?-?\d+"? *\1 *"?[\d.-]""")
_FASTEST, _LARGEST_FACTOR = 400, 10


class SpeedTable(NamedTuple):
    """A value per row, each in km/h or else a factor on the speed. NaN changes nothing."""

    name: str
    by: str  # "edge", "way" or "nodes"
    ids: Ints  # [row, 2]: two nodes, or else the edge or way, and 1 or -1 for just one direction.
    value: Floats
    is_factor: Bools
    rest: pd.DataFrame  # The columns that say neither where nor how fast.
    ways: Ints | None  # Of a table by edge that names them too.

    @property
    def is_hourly(self) -> bool:
        return bool({"hour", "weekday"} & set(self.rest))

    def rows_at(self, at: datetime | None) -> tuple[Ints, Floats]:
        """Those that hold, the most general first, and the share of a week for which each does."""
        holds, share = ~np.isnan(self.value), np.ones(len(self.value))
        if self.is_hourly and at is None:
            raise BadInput(f"{self.name} has speeds by hour or weekday; choose a moment with at")
        began_yesterday = np.zeros(len(holds), bool)
        if at and "hour" in self.rest:
            now, share, began_yesterday = weeks.hours_hold(self.rest["hour"], at, self.name)
            holds &= now
        if at and "weekday" in self.rest:
            day = (at.weekday() - began_yesterday) % 7
            today, part = weeks.weekdays_hold(self.rest["weekday"], day, self.name)
            holds, share = holds & today, share * part
        rows = np.flatnonzero(holds)
        return rows[np.argsort(-share[rows], kind="stable")], share


def is_speed_table(given: Any) -> bool:
    return isinstance(given, pd.DataFrame | str | PathLike)


def read_speeds(given: Any) -> SpeedTable:
    if isinstance(given, pd.DataFrame):
        table, name = with_index_as_columns(given), "speeds"
        if list(table.columns[:3]) == [0, 1, 2]:
            table = table.iloc[:, :3].set_axis(["from", "to", "km/h"], axis=1)
    else:
        file, sheet = file_and_layer(str(given))
        table, name = _from_file(existing_file(file), sheet), str(given)
    found = _headings(list(table.columns))
    if not _is_enough(found):
        raise BadInput(
            f"{name} needs a column speed or factor, and either osm_id, from_node and to_node, or "
            "edge; or no header, with two nodes and a speed in each row"
        )
    values = [heading for kind in ("speed", *_UNITS) for heading in found.get(kind, [])]
    for alike in (values, *found.values()):
        if len(alike) > 1:
            raise BadInput(f"{name} has the columns {alike}, which could each be meant; keep one")
    if _ends_in_total(table, found):
        warn(f"{name}: leaving out the row of totals.")
        table = table.iloc[:-1]
    if len(table) == 0:
        raise BadInput(f"{name} has no rows")
    cells = {kind: table[headings[0]] for kind, headings in found.items()}
    rest = table.drop(columns=[heading for (heading,) in found.values()])
    when = {kind: cells[kind] for kind in ("hour", "weekday") if kind in cells}
    rest = pd.DataFrame(rest).assign(**when)
    ways = _whole_numbers(cells["way"], name) if "edge" in cells and "way" in cells else None
    return SpeedTable(name, *_ids(cells, name), *_values(cells, name), rest, ways)


def _headings(headings: list[Any]) -> dict[str, list[Any]]:
    found = {kind: called(headings, names, in_part=False) for kind, names in _HEADINGS.items()}
    return {kind: some for kind, some in found.items() if some}


def _is_enough(found: dict[str, Any]) -> bool:
    has_ids = "edge" in found or "way" in found or ("from" in found and "to" in found)
    return has_ids and not found.keys().isdisjoint(("speed", *_UNITS))


def _ends_in_total(table: pd.DataFrame, found: dict[str, list[Any]]) -> bool:
    """A street may be called Total too, but has an id."""
    if len(table) < 2:
        return False
    last = _words(table.iloc[-1])
    ids = [found[kind][0] for kind in ("edge", "way", "from", "to") if kind in found]
    return bool(last.str.fullmatch(TOTAL).any() and not last[ids].str.contains(r"\d").any())


def _header(rows: Rows) -> int | None:
    return next((at for at, row in enumerate(rows) if _is_enough(_headings(row))), None)


def _from_file(path: Path, sheet: str | None) -> pd.DataFrame:
    kind, table = kind_of(path), None
    if kind in WORKBOOKS:
        table = read_workbook(path, sheet, _header)
    elif kind in GIS_FILES:
        table = layers.read_layer(path, sheet)
    elif kind in TEXT_TABLES:
        content = content_of(path)
        text = text_of(content, path, None)
        first = _OSRM_ROW.match(text)
        if first:
            return _without_header(text, first[1], path)
        table = read_text_table(content, path, None, _header)
    else:
        raise BadFile(f"cannot tell what {path} holds; expected .csv, .xlsx or .parquet")
    return pd.DataFrame() if table is None else table


def _without_header(text: str, separator: str, path: Path) -> pd.DataFrame:
    """OSRM's form. What may follow the speed is a weight of its own, and a comment."""
    names = ["from", "to", "km/h"]
    try:
        table = pd.read_csv(
            io.StringIO(text), sep=separator, names=names, usecols=range(3), low_memory=False
        )
    except ValueError as error:
        raise BadFile(f"cannot read {path} as a table: {error}") from None
    return table.dropna(how="all")


def _refuse(cells: pd.Series, is_bad: Any, name: str, wanted: str) -> None:
    if np.any(is_bad):
        row = int(np.argmax(is_bad))
        cell = "nothing" if pd.isna(cells.iloc[row]) else repr(str(cells.iloc[row]))
        raise BadInput(
            f"{name} has {cell} as {cells.name} in data row {row + 1:,}, and needs {wanted}"
        )


def _words(cells: pd.Series) -> pd.Series:
    return cells.astype("str").fillna("").str.strip().str.lower()


def _whole_numbers(cells: pd.Series, name: str) -> Ints:
    if cells.dtype.kind == "i" and not cells.hasnans:
        return cells.to_numpy(np.int64)  # type: ignore[no-any-return]
    digits = _words(cells).str.replace(r"^(way/|node/|edge/)|[.,]0+$", "", regex=True)
    _refuse(cells, ~digits.str.fullmatch("-?[0-9]{1,18}"), name, "a whole number")
    return digits.astype("int64[pyarrow]").to_numpy(np.int64)  # type: ignore[no-any-return]


def _ids(cells: dict[str, pd.Series], name: str) -> tuple[str, Ints]:
    if "edge" not in cells and "from" in cells and "to" in cells:
        return "nodes", np.column_stack(
            [_whole_numbers(cells[end], name) for end in ("from", "to")]
        )
    by = "edge" if "edge" in cells else "way"
    ids = _whole_numbers(cells[by], name)
    sides = np.zeros_like(ids)
    if by == "way" and "direction" in cells:
        known = _words(cells["direction"]).map(_SIDES)
        _refuse(cells["direction"], known.isna(), name, "forward, backward or both")
        sides = known.to_numpy(np.int64)
    return by, np.column_stack([ids, sides])


def _values(cells: dict[str, pd.Series], name: str) -> tuple[Floats, Bools]:
    kind = next(kind for kind in ("speed", *_UNITS) if kind in cells)
    given, units = cells[kind], []
    if given.dtype.kind in "iuf":
        value = given.to_numpy(float, na_value=np.nan)
    else:
        text = _words(given).str.replace(",", ".")
        number = text.str.replace(r"\s*[a-z/]+$", "", regex=True)
        is_read = number.str.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,2})?")
        _refuse(given, ~is_read & ~text.isin(MISSING), name, "a number, 0 or more")
        value = number.where(is_read).astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
        units.append(
            text.where(is_read, "").str.replace(r"^[0-9.e+ -]+", "", regex=True).rename(given.name)
        )
    if "type" in cells:
        units.append(_words(cells["type"]))
    unit = np.full(len(value), _UNITS.get(kind, np.nan))
    for words in units:
        said = words.map(_UNITS).to_numpy(float, na_value=np.nan)
        _refuse(words, np.isnan(said) & (words != ""), name, "km/h, mph or scale")
        _refuse(words, np.abs(said - unit) > 0, name, "the same unit in all its columns")
        unit = np.where(np.isnan(said), unit, said)
    if "type" in cells:
        _refuse(cells["type"], np.isnan(unit) & ~np.isnan(value), name, "km/h, mph or scale")
    most = np.where(unit == 0, _LARGEST_FACTOR, _FASTEST)
    is_odd = (value > most) | ((value < 1e-6) & (value != 0))
    _refuse(given, is_odd, name, f"0 to {_FASTEST} km/h, or a factor of 0 to {_LARGEST_FACTOR}")
    return value * np.where(unit > 0, unit, 1), unit == 0
