"""Finds the table of points in a text file or workbook."""

from pathlib import Path

import numpy as np
import pandas as pd

from routing.support.errors import BadFile
from routing.support.notices import warn
from routing.tables.cells import TOTAL, degrees
from routing.tables.columns import coordinate_columns
from routing.tables.text_tables import Rows

_UNIT = r"\W*(°|(decimal )?deg(rees?)?|dd|m|metres|meters|ft|feet)( ?[NE])?\W*"


def point_header(rows: Rows) -> int | None:
    """A pair of columns is surer than one, since a title might be "Coordinates"."""
    found = [len(coordinate_columns(row)) for row in rows]
    if 2 in found:
        return found.index(2)
    return found.index(1) if 1 in found else None


def point_table(table: pd.DataFrame | None, path: Path) -> pd.DataFrame:
    if table is None:
        raise BadFile(
            f"{path} has no header with coordinates; name the columns lat and lon "
            "(or latitude and longitude, or y and x)"
        )
    return _without_units_and_total(table, path)


def _without_units_and_total(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    """A first row of units and a last one of totals are no points."""
    columns = [candidates[0] for candidates in coordinate_columns(list(table.columns))]
    if len(table) < 2:
        return table
    has_units = table[columns].iloc[0].str.fullmatch(_UNIT, case=False).all()
    has_total = _ends_in_total(table, columns)
    for which, is_left_out in (("units", has_units), ("totals", has_total)):
        if is_left_out:
            warn(f"{path}: leaving out the row of {which}.")
    return table.iloc[int(has_units) : len(table) - int(has_total)].reset_index(drop=True)


def _ends_in_total(table: pd.DataFrame, coordinates: list[str]) -> bool:
    """A filling station may be called Total too, but has a place of its own."""
    label = table.columns[(table.iloc[-1] != "").argmax()]
    is_named_so = table[label].str.fullmatch(TOTAL, case=False)
    if not is_named_so.iloc[-1] or is_named_so.sum() > 1:
        return False
    numbers = np.array([degrees(table[column]) for column in coordinates])
    adds_up = np.allclose(np.nansum(numbers[:, :-1], axis=1), numbers[:, -1], atol=0.01)
    return adds_up or bool((table[coordinates].iloc[-1] == "").all())
