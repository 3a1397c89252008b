"""Numbers as people type them into tables."""

import re
from typing import Any

import numpy as np
import pandas as pd

from routing.arrays import Floats

_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
_PART = r"(\d+(?:\.\d*)?)"
_ANGLE = re.compile(
    rf"([NSEW]?)\s*([-+]?){_PART}\s*(?:[°º]\s*(?:{_PART}\s*['\u2032\u2019]\s*"
    rf"(?:{_PART}\s*(?:[\"\u2033\u201d]|''))?)?)?\s*([NSEW]?)"
)


def degrees(cells: pd.Series) -> Floats:
    """Coordinates, with a decimal point or comma, a compass letter or minutes. NaN for the rest."""
    text = (
        cells.str.replace("[,\uff0e]", ".", regex=True).str.replace("\u2212", "-").str.lstrip("'")
    )
    values = np.array(pd.to_numeric(text, errors="coerce"), float)
    for row in np.flatnonzero(np.isnan(values)):
        if angle := _ANGLE.fullmatch(text.iloc[row].upper()):
            before, sign, *parts, after = angle.groups()
            size = sum(float(part or 0) / 60**place for place, part in enumerate(parts))
            values[row] = -size if sign == "-" or before + after in ("S", "W") else size
    return values


def as_numbers(cells: pd.Series, decimal_comma: bool) -> Any:
    """The column as numbers if all its cells are, and else as it is. 007 is text.

    Whether 1,234 is a little over one or over a thousand follows from the file's coordinates.
    """
    missing, thousands = cells.str.lower().isin(_MISSING), r"\." if decimal_comma else ","
    text = cells.str.replace("\u2212", "-").str.replace(
        "[ \u00a0\u202f'](?=\\d{3})", "", regex=True
    )
    grouped = text.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(?:{thousands}\d{{3}})+(?:[.,]\d+)?")
    text = text.mask(grouped, text.str.replace(thousands, "", regex=True)).str.replace(",", ".")
    numbers = pd.to_numeric(text.mask(missing), errors="coerce")
    is_code = text.str.match(r"0\d|\d{16}").any()
    return (
        cells.mask(cells == "")
        if is_code or numbers[~missing].isna().any() or missing.all()
        else numbers
    )
