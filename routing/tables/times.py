"""Columns of times, as people and their devices write them."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from routing.support.arrays import Floats
from routing.support.errors import BadInput
from routing.support.notices import warn
from routing.tables.cells import MISSING
from routing.tables.columns import called

_NAMES = (
    "time timestamp datetime t ts utc epoch unixtime seconds zeit",
    "time timestamp datetime recorded",
)
_DAY = 86_400
_EPOCH_FROM = 1e8  # Fewer seconds than this count from the start of something, and not from 1970.
_SPREADSHEET_1970 = 25_569  # Days.
_TIME_OF_DAY = r"\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?"
_DATE_AND_TIME = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T]\d\d?:"
_OFFSET = r":\d\d(?:\.\d+)? ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)$"
_RESPELLINGS = (  # Pandas would take GMT+2 as POSIX does, to be behind Greenwich.
    (r" ?(?:GMT|UTC)([-+])(\d)\b", r"\g<1>0\2"),
    (r" ?(?:GMT|UTC)([-+])| \(.*\)$", r"\1"),
    (r"^(\d{4}):(\d\d):", r"\1-\2-"),
)


class Times(NamedTuple):
    """`seconds` are NaN where there is no time."""

    seconds: Floats
    kind: str  # "absolute" (from 1970, in UTC), "local" (on a clock), "of day" or "elapsed"
    zone: Any = "UTC"  # In which absolute times were given.

    def as_given(self, seconds: Floats) -> Any:
        """Other seconds as dates, if these had any."""
        if self.kind not in ("absolute", "local"):
            return seconds
        dates = pd.to_datetime(np.round(seconds * 1000), unit="ms", utc=self.kind == "absolute")
        return dates.tz_convert(self.zone) if self.kind == "absolute" else dates


def times_in(table: pd.DataFrame, column: Any, form: str | None, where: str) -> Times | None:
    """From `column`, or else one that is called like a time, with any column of dates."""
    headings = list(table.columns)
    dates = called(headings, "date day datum", in_part=False)
    found = [column] if column is not None else called(headings, _NAMES[0], in_part=False)
    found = found or called(headings, _NAMES[1], in_part=True) or dates
    found = found or [heading for heading in headings if _holds_dates(table[heading])]
    if len(found) > 1:
        raise BadInput(f"{where} has the times {found}; choose one with time=")
    if not found or table[found[0]].isna().all():
        return None
    cells = table[found[0]]
    if (
        dates
        and dates != found
        and cells.astype("str").str.fullmatch(_TIME_OF_DAY, case=False).any()
    ):
        cells = (
            table[dates[0]].astype("str").str.removesuffix(" 00:00:00") + " " + cells.astype("str")
        )
    return _times(cells.reset_index(drop=True), form, f"{found[0]!r} in {where}")


def _holds_dates(cells: pd.Series) -> bool:
    return cells.dtype.kind in "MO" and bool(
        cells.iloc[:5].astype("str").str.match(_DATE_AND_TIME).any()
    )


def _times(cells: pd.Series, form: str | None, where: str) -> Times:
    if cells.dtype.kind == "M":
        return _from_dates(cells)
    if cells.dtype.kind == "m":
        return Times(cells.dt.total_seconds().to_numpy(float), "elapsed")
    if cells.dtype.kind in "iuf" and form is None:
        return _from_numbers(cells.to_numpy(float, na_value=np.nan), where)
    text = cells.astype("str").str.strip()
    text = text.mask(text.str.lower().isin((*MISSING, "nat")))
    if form is None and text.iloc[:50].str.contains(r"(?:GMT|UTC)[-+]|^\d{4}:").any():
        for pattern, spelling in _RESPELLINGS:
            text = text.str.replace(pattern, spelling, regex=True)
    examples = text.dropna().iloc[:50]
    if form is not None:
        times = _from_dates(_parsed(text, form, examples))
    elif examples.str.fullmatch(r"-?\d+([.,]\d+)?").mean() > 0.5:
        times = _from_numbers(
            pd.to_numeric(text.str.replace(",", "."), "coerce").to_numpy(float), where
        )
    elif examples.str.fullmatch(_TIME_OF_DAY, case=False).mean() > 0.5:
        seconds = _from_dates(
            _parsed("1970-01-01 " + text.str.replace(",", "."), "mixed", examples)
        )
        times = Times(seconds.seconds, "of day")
    elif examples.str.match(r"\d+ days? ").all():
        times = _times(pd.to_timedelta(text, errors="coerce"), None, where)
    elif not examples.str.contains(r"\d{4}|\d[/.]\d\d?[/.]\d\d").any():
        raise BadInput(f"{examples.iloc[0]!r} of {where} has no clear year; give a time_format")
    else:
        times = _from_text(text, examples, where)
    if (is_odd := np.isnan(times.seconds) & text.notna().to_numpy()).any():
        example = text[is_odd].iloc[0]
        if is_odd.sum() > text.count() / 2:
            raise BadInput(f"cannot read the time {example!r} of {where}; give a time_format")
        warn(f"{is_odd.sum():,} times of {where} cannot be read, such as {example!r}.")
    return times


def _from_dates(dates: pd.Series) -> Times:
    zone = dates.dt.tz
    seconds = (dates - pd.Timestamp(0, tz=zone and "UTC")).dt.total_seconds().to_numpy(float)
    return Times(seconds, "local") if zone is None else Times(seconds, "absolute", zone)


def _from_numbers(numbers: Floats, where: str) -> Times:
    known = numbers[np.isfinite(numbers)]
    numbers, size = (
        np.where(np.isfinite(numbers), numbers, np.nan),
        np.median(known) if len(known) else 0,
    )
    if 1.9e13 < size < 2.2e13:  # No count of milliseconds or microseconds is near our day.
        return _times(pd.Series(numbers).astype("Int64"), "%Y%m%d%H%M%S", where)
    if size > _EPOCH_FROM:
        unit = 1000 ** int(np.log10(size / _EPOCH_FROM) // 3)
        if not 6e8 < size / unit < 4e9:
            raise BadInput(f"{size:.0f} of {where} is no time since 1970; give a time_format")
        return Times(numbers / unit, "absolute")
    hours, minutes, seconds = numbers // 10_000, numbers // 100 % 100, numbers % 100
    is_a_clock = (
        np.nanmax(np.maximum(minutes, seconds), initial=0) < 60 and 10_000 <= size < 240_000
    )
    if is_a_clock and np.ptp(known // 100) > 1:  # As in NMEA, 080059 is followed by 080100.
        return Times(3600 * hours + 60 * minutes + seconds, "of day")
    steps = np.abs(np.diff(known))
    if 30_000 < size < 80_000 and steps.any() and np.median(steps[steps > 0]) < 0.01:
        return Times(((numbers - _SPREADSHEET_1970) * _DAY).round(3), "local")
    return Times(numbers, "elapsed")


def _parsed(text: pd.Series, form: str, examples: pd.Series, **options: Any) -> pd.Series:
    has_zone = bool(examples.str.contains(_OFFSET, case=False).any())
    with warnings.catch_warnings(action="ignore"):
        try:
            return pd.to_datetime(text, "coerce", format=form, utc=has_zone, **options)
        except ValueError as error:
            raise BadInput(f"cannot read times such as {examples.iloc[0]!r}: {error}") from None


def _from_text(text: pd.Series, examples: pd.Series, where: str) -> Times:
    parts = (
        text.str.extract(r"^(\d\d?)([-/.])(\d\d?)[-/.]\d\d")
        if not examples.str.match(r"\d{4}").all()
        else None
    )
    if parts is None:
        dates = _parsed(text, "ISO8601", examples)
        return _from_dates(
            dates if dates.count() == text.count() else _parsed(text, "mixed", examples)
        )
    first, second = (pd.to_numeric(parts[at]) for at in (0, 2))
    is_day_first = bool(first.max() > 12 or (parts[1] == ".").any())
    if not is_day_first and second.max() <= 12 and (first != second).any():
        raise BadInput(
            f"{text[first != second].dropna().iloc[0]!r} of {where} could have the day or the "
            "month first; give a time_format, such as '%d/%m/%Y %H:%M:%S'"
        )
    return _from_dates(_parsed(text, "mixed", examples, dayfirst=is_day_first))
