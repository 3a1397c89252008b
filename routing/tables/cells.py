"""Numbers as people type them into tables."""

from typing import Any

import numpy as np
import pandas as pd

from routing.support.arrays import Floats
from routing.tables.coordinates import typed_angle

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
TOTAL = r"(grand )?(totals?|sum|summe|gesamt):?"  # What a last row of sums is called.
_OTHER = {",": ".", ".": ","}
_SPACE_IN_NUMBER = "[ \u00a0\u202f'](\\d{3})"


def degrees(cells: pd.Series) -> Floats:
    """Coordinates, with a decimal point or comma, a compass letter or minutes. NaN for the rest."""
    text = cells.str.replace("[,\uff0e]", ".", regex=True).str.replace("\u2212", "-")
    text = text.str.lstrip("'")
    is_plain = text.str.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([Ee][-+]?[0-9]+)?")
    values: Floats = text.where(is_plain).astype("float64[pyarrow]").to_numpy(float, True, np.nan)
    for row in np.flatnonzero(np.isnan(values)):
        if angle := typed_angle(text.iloc[row]):
            values[row] = angle.degrees
    return values


def decimal_mark(coordinates: pd.Series) -> str | None:
    """The one that most coordinates have. Whole numbers do not tell."""
    commas, points = (coordinates.str.contains(mark, regex=False).sum() for mark in ",.")
    return "," if commas > points else "." if points else None


def unclear_marks(cells: pd.Series) -> pd.Series:
    """Which cells are like 1,234 or 1.234."""
    return cells.astype("str").str.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", na=False)


def _grouped_by(text: pd.Series, mark: str) -> pd.Series:
    """Whether the mark could be there to set off thousands."""
    return text.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{_OTHER[mark]}]\d+)?")


def as_numbers(cells: pd.Series, usual_mark: str | None) -> Any:
    """The column as numbers if all its cells are, and else as it is. 007 and 1E5 are codes.

    Whether 1,234 is a little over one or over a thousand follows from the column's other cells, or
    else from the file's usual decimal mark. With neither, the column stays text.
    """
    missing = cells.str.lower().isin(MISSING)
    if missing.all() or not (missing | cells.str.contains(r"^.?(?:[\d.,]|[Ii]nf)")).all():
        return cells.mask(cells == "")
    text = cells.str.replace("\u2212", "-").str.replace(_SPACE_IN_NUMBER, r"\1", regex=True)
    grouped = {mark: _grouped_by(text, mark) for mark in ",."}
    unclear = unclear_marks(text)
    shown = [
        mark
        for mark, other in _OTHER.items()
        if (~unclear & (grouped[other] | (text.str.contains(f"[{mark}]") & ~grouped[mark]))).any()
    ]
    mark = shown[0] if len(shown) == 1 else usual_mark
    thousands = _OTHER[mark or "."]
    text = text.mask(grouped[thousands], text.str.replace(thousands, "", regex=False))
    numbers = pd.to_numeric(text.str.replace(",", ".").mask(missing), errors="coerce")
    is_code = text.str.match(r"0\d|\d{16}|\d+[Ee]\d").any()
    is_text = numbers[~missing].isna().any() or (mark is None and unclear.any())
    return cells.mask(cells == "") if is_code or is_text else numbers
