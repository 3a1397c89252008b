"""Times of day and time windows, as people type them in a spreadsheet."""

import re
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np
import pandas as pd

from routing.support import checks
from routing.support.arrays import Floats
from routing.support.errors import BadInput
from routing.support.labels import in_order
from routing.tables.cells import MISSING
from routing.tables.columns import column_named
from routing.tables.weeks import minute_of_day, span_of_day
from routing.trips.locating import Located

DAY = 86_400
_ANY_TIME = (*MISSING, "any", "anytime", "any time", "all day", "nat", "<na>")
_BETWEEN = r"\s*(?:-|\u2013|\u2014|\bto\b|\buntil\b|\band\b)\s*"


def second_of_day(given: Any, where: str) -> float:
    """NaN for none. A number is hours or, below 1, a spreadsheet's share of a day."""
    if isinstance(given, datetime | time) and given is not pd.NaT:
        return 3600.0 * given.hour + 60 * given.minute + given.second
    if isinstance(given, timedelta):
        return given.total_seconds()
    text = str(given).strip().lower().replace("noon", "12:00")
    if text in _ANY_TIME:
        return np.nan
    if checks.is_number(given) and 0 < given < 1:
        return round(given * DAY)  # type: ignore[no-any-return]
    if checks.is_number(given) and given % 1:
        raise BadInput(
            f"{where} is {given}, which may be hours or a clock's time; write it as 09:30"
        )
    text = re.sub(r"^\d{4}-\d\d-\d\d[ t]|\.0$", "", text)
    minute = minute_of_day(re.sub(r"^(\d\d?)(\d\d)$", r"\1:\2", text))
    if minute is None:
        raise BadInput(f"{where} is {given!r}; write a time of day, such as 09:30 or 2 pm")
    return 60.0 * minute


def unmistakable(given: Any, where: str) -> float:
    """The same, but it refuses what is the night by the clock and the afternoon by habit."""
    second = second_of_day(given, where)
    if hour := re.fullmatch(r"([1-6])(?:\D?(\d\d)|\.0| ?h)?", str(given).strip()):
        minutes = f":{hour[2]}" if hour[2] else ""
        either = f"0{hour[1]}{minutes or ':00'} or {hour[1]}{minutes} pm"
        raise BadInput(f"{where} has {given!r}, which may be early or late; write {either}")
    return second


def deadline(given: Any, where: str) -> float:
    """The same for a time by which something must be done, so midnight ends the day."""
    return unmistakable(given, where) or DAY


def clock(seconds: float) -> str:
    days, minute = divmod(int(seconds + 1e-6) // 60, 1440)
    text = f"{minute // 60:02}:{minute % 60:02}"
    return f"{text} +{days}" if days > 0 else text


def _window(given: Any, where: str) -> tuple[float, float]:
    text = str(given).strip().lower().removeprefix("between ")
    text = re.sub(
        "^not? (later than|after)", "by", re.sub("^not? (earlier than|before)", "from", text)
    )
    if text in _ANY_TIME:
        return np.nan, np.nan
    one = re.fullmatch(r"(?:(before|by|until|<=?)|after|from|>=?)\s*(.+)", text)
    if one and not re.search(_BETWEEN, one[2]):
        if one[1]:
            return np.nan, deadline(one[2], where)
        return unmistakable(one[2], where), np.nan
    if (span := span_of_day(text)) is None:
        forms = "09:00-17:00, 11am-1pm or before 10"
        raise BadInput(f"{where} is {given!r}; write one window with clear hours, such as {forms}")
    if span[1] < DAY / 120 and "a" not in text:  # It closes before noon.
        for end in re.split(_BETWEEN, text.removeprefix("from ")):
            unmistakable(end, where)
    return 60.0 * span[0], 60.0 * span[1]


def _cells(stops: Located, given: Any, argument: str) -> list[Any]:
    table, count = stops.given.table, len(stops.labels)
    if isinstance(given, str) and (
        given in getattr(table, "columns", ()) or not re.search(r"\d", given)
    ):
        column = column_named(table, given, "stops")
        given = table[column]
    given = in_order(given, stops.own_labels, argument, "stop")
    cells = list(given) if np.iterable(given) and not isinstance(given, str) else [given] * count
    if len(cells) != count:
        raise BadInput(f"{argument} needs one value, or one for each of {count:,} stops")
    return cells


def windows_of(stops: Located, window: Any, earliest: Any, latest: Any) -> Floats:
    """[stop, (opens, closes)] in seconds since midnight, and NaN where there is no limit."""
    labels = stops.labels.tolist()

    def read(reader: Any, given: Any, argument: str) -> list[Any]:
        cells = zip(_cells(stops, given, argument), labels, strict=True)
        return [reader(cell, f"{argument} of stop {label!r}") for cell, label in cells]

    columns = {"window": window, "earliest": earliest, "latest": latest}
    cells = (cell for name, given in columns.items() for cell in _cells(stops, given, name))
    if len(dates := sorted(set(re.findall(r"\d{4}-\d\d-\d\d", " ".join(map(str, cells)))))) > 1:
        raise BadInput(f"a tour is of one day, but the stops have {dates[0]} and {dates[1]}")
    if window is not None:
        checks.unused("and window are two ways to say one thing", earliest=earliest, latest=latest)
        windows = np.array(read(_window, window, "window"), float).reshape(-1, 2)
    else:
        windows = np.column_stack(
            [read(unmistakable, earliest, "earliest"), read(deadline, latest, "latest")]
        )
    if (is_reversed := windows[:, 0] > windows[:, 1]).any():
        stop = is_reversed.argmax()
        opens, closes = map(clock, windows[stop])
        raise BadInput(
            f"the window of stop {labels[stop]!r} closes at {closes}, before it opens at {opens}"
        )
    return windows
