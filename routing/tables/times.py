"""Columns of times, as people and their devices write them."""

import re
import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from routing.support.arrays import Bools, Floats
from routing.support.errors import BadInput
from routing.support.notices import warn
from routing.tables.cells import MISSING
from routing.tables.columns import called

DAY = 86_400
_YEAR = 365 * DAY
_WHOLE_NAMES = "time timestamp datetime t ts utc epoch unixtime seconds zeit"
_WORDS_IN_NAMES = "time timestamp datetime recorded"
_EXAMPLES = 50  # So many cells tell the form of a column.

_EPOCH_FROM = 1e8  # Fewer seconds than this count from the start of something, and not from 1970.
_LARGEST_NUMBER = 1e19  # More than the nanoseconds since 1970.
_SPREADSHEET_1970 = 25_569  # Days.
_NO_NUMBER = (-1, -99, -999, -9999)
_EARLIEST, _FIRST_OF_GPS, _LATEST = -200 * _YEAR, 3658 * DAY, 230 * _YEAR  # From 1970.

_TIME_OF_DAY = r"\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?"
_TWO_PARTS = r"(\d{1,3}):([0-5]\d(?:\.\d+)?)"
_PADDED_CLOCK = r"([01]\d|2[0-3])[0-5]\d[0-5]\d(\.\d+)?"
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
    # "absolute" (from 1970, in UTC), "local" (on a clock), "of day", "of hour" or "elapsed"
    kind: str
    zone: Any = None  # That of the dates as given. Local seconds that have one are in UTC.

    @property
    def has_dates(self) -> bool:
        return self.kind in ("absolute", "local")

    @property
    def period(self) -> int | None:
        """The seconds after which they begin again from 0."""
        return {"of day": DAY, "of hour": 3600}.get(self.kind)

    def as_given(self, seconds: Floats) -> Any:
        """Other seconds as dates, if these had any."""
        if not self.has_dates:
            return seconds
        dates = pd.to_datetime(np.round(seconds * 1000), unit="ms", utc=True)
        dates = dates.tz_convert(self.zone or "UTC")
        return dates.tz_localize(None) if self.kind == "local" else dates


def times_in(table: pd.DataFrame, column: Any, form: str | None, where: str) -> Times | None:
    """From `column`, or else one that is called like a time, with any column of dates."""
    headings = list(table.columns)
    dates = called(headings, "date day datum", in_part=False)
    found = [column] if column is not None else called(headings, _WHOLE_NAMES, in_part=False)
    found = found or called(headings, _WORDS_IN_NAMES, in_part=True) or dates
    found = found or [heading for heading in headings if _holds_dates(table[heading])]
    if len(found) > 1:
        raise BadInput(f"{where} has the times {found}; choose one with time=")
    if not found or table[found[0]].isna().all():
        return None
    cells, where = table[found[0]], f"{found[0]!r} in {where}"
    if dates not in ([], found) and _holds_times_of_day(cells):
        days = table[dates[0]].astype("str").str.removesuffix(" 00:00:00")
        cells = days + " " + cells.astype("str")
    cells = cells.reset_index(drop=True)
    if cells.dtype.kind not in "Mmiuf" or (form is not None and cells.dtype.kind in "iuf"):
        cells = _as_text(cells)
    times = _times(cells, form, where)
    if times.has_dates:
        times = times._replace(seconds=np.where(_is_a_date(times.seconds), times.seconds, np.nan))
    _report_unread(cells, times, where)
    return times


def _holds_dates(cells: pd.Series) -> bool:
    return cells.dtype.kind in "MO" and bool(
        cells.iloc[:5].astype("str").str.match(_DATE_AND_TIME).any()
    )


def _holds_times_of_day(cells: pd.Series) -> bool:
    return bool(cells.astype("str").str.fullmatch(_TIME_OF_DAY, case=False).any())


def _as_text(cells: pd.Series) -> pd.Series:
    cells = cells.convert_dtypes() if cells.dtype.kind == "f" else cells  # 80030.0 is 80030.
    text = cells.astype("str").str.strip()
    return text.mask(text.str.lower().isin((*MISSING, "nat")))


def _is_a_date(seconds: Floats) -> Bools:
    """As against what devices and databases write for none, such as 0001-01-01 or 1970-01-01."""
    is_real = (seconds > _EARLIEST) & (seconds < _LATEST)
    if (is_real & (seconds > _FIRST_OF_GPS)).any():
        is_real &= seconds > _FIRST_OF_GPS
    if is_real.any() and np.ptp(seconds[is_real]) > _YEAR:
        distinct = np.unique(seconds[is_real])
        is_apart = np.diff(distinct, prepend=-np.inf, append=np.inf) > DAY
        is_alone = is_apart[:-1] & is_apart[1:] & (np.abs(distinct - np.median(distinct)) > _YEAR)
        is_real &= ~np.isin(seconds, distinct[is_alone])
    return np.asarray(is_real)


def _report_unread(cells: pd.Series, times: Times, where: str) -> None:
    unread = cells[np.isnan(times.seconds) & cells.notna().to_numpy()]
    if len(unread):
        example = f"{str(unread.iloc[0])!r:.60}"
        if len(unread) == cells.count() or unread.nunique() > cells.nunique() / 2:
            raise BadInput(
                f"cannot read the time {example} of {where}; give a time_format that fits it"
            )
        warn(f"{len(unread):,} times of {where} cannot be read or be true, such as {example}.")


def _times(cells: pd.Series, form: str | None, where: str) -> Times:
    if cells.dtype.kind == "M":
        return _from_dates(cells)
    if cells.dtype.kind == "m":
        return Times(cells.dt.total_seconds().to_numpy(float), "elapsed")
    if cells.dtype.kind in "iuf":
        return _from_numbers(cells.to_numpy(float, na_value=np.nan), where)
    return _from_text(cells, where) if form is None else _in_format(cells, form)


def _from_dates(dates: pd.Series) -> Times:
    zone = dates.dt.tz
    instants = (dates if zone is None else dates.dt.tz_convert(None)).to_numpy()
    seconds = (instants - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    return Times(seconds, "local" if zone is None else "absolute", zone)


def _from_numbers(numbers: Floats, where: str) -> Times:
    is_known = np.abs(numbers) < _LARGEST_NUMBER
    if len(negative := np.unique(numbers[numbers < 0])) == 1 and negative[0] in _NO_NUMBER:
        is_known &= numbers >= 0
    numbers, known = np.where(is_known, numbers, np.nan), numbers[is_known]
    size = np.median(np.unique(known)) if len(known) else 0
    if 1.9e13 < size < 2.2e13:  # No count of milliseconds or microseconds is near our day.
        return _in_format(_as_text(pd.Series(numbers.round())), "%Y%m%d%H%M%S")
    if size > _EPOCH_FROM:
        unit = 1000 ** int(np.log10(size / _EPOCH_FROM) // 3)
        if not 6e8 < size / unit < 4e9:
            raise BadInput(f"{size:.0f} of {where} is no time since 1970; give a time_format")
        return Times(numbers / unit, "absolute", "UTC")
    if _is_a_clock(known, size, where):
        return Times(_clock_seconds(numbers), "of day")
    steps = np.abs(np.diff(known))
    if 30_000 < size < 80_000 and steps.any() and np.median(steps[steps > 0]) < 0.01:
        return Times(((numbers - _SPREADSHEET_1970) * DAY).round(3), "local")
    return Times(numbers, "elapsed")


def _clock_seconds(numbers: Floats) -> Floats:
    """As in NMEA, where 080059 is followed by 080100."""
    return np.asarray(3600 * (numbers // 10_000) + 60 * (numbers // 100 % 100) + numbers % 100)


def _is_a_clock(numbers: Floats, size: float, where: str) -> bool:
    """Whether numbers are HHMMSS. Within one minute it makes no odds."""
    fits = (numbers >= 0) & (numbers < 240_000) & (numbers // 100 % 100 < 60) & (numbers % 100 < 60)
    turns_a_minute = np.diff(numbers // 100) != 0
    if not (fits.all() and turns_a_minute.any()):
        return False
    if size >= 10_000 and np.ptp(numbers // 100) > 1:
        return True
    steps = np.abs(np.diff(_clock_seconds(numbers)))
    keeps_pace = np.median(steps[turns_a_minute]) <= steps[~turns_a_minute].max(initial=0)
    if size >= 10_000 and not keeps_pace:
        raise BadInput(
            f"{numbers[0]:g} of {where} could be seconds or a time of day; "
            "give time_format='%H%M%S', or count the seconds from 0"
        )
    return bool(keeps_pace and numbers[0] > 0)


def _in_format(text: pd.Series, form: str) -> Times:
    if form.startswith("%H%M%S"):  # A number has lost its zeros in front.
        text = ("00000" + text).str.replace(r"^0*(\d{6})", r"\1", regex=True)
    times = _from_dates(_parsed(text, form))
    if set(re.findall("%(.)", form)) - set("HIpMSf"):  # It has a date or a zone.
        return times
    return Times(times.seconds % DAY, "of day" if re.search("%[HI]", form) else "of hour")


def _examples(text: pd.Series) -> pd.Series:
    return text.dropna().iloc[:_EXAMPLES]


def _from_text(text: pd.Series, where: str) -> Times:
    if _examples(text).str.contains(r"(?:GMT|UTC)[-+]|^\d{4}:").any():
        for pattern, spelling in _RESPELLINGS:
            text = text.str.replace(pattern, spelling, regex=True)
    examples = _examples(text).str.replace(",", ".")

    def are_mostly(pattern: str) -> bool:
        return bool(examples.str.fullmatch(pattern, case=False).mean() > 0.5)

    if are_mostly(r"-?\d+(\.\d+)?(e\+?\d+)?"):
        text = text.str.replace(",", ".")
        numbers = pd.to_numeric(text, "coerce").to_numpy(float)
        is_padded = text.str.fullmatch(_PADDED_CLOCK)
        if are_mostly(r"0\d{5}(\.\d+)?") and (is_padded | ~(numbers >= 0)).all():
            return Times(np.where(is_padded, _clock_seconds(numbers), np.nan), "of day")
        return _from_numbers(numbers, where)
    if are_mostly(_TWO_PARTS):
        return _from_minutes_and_seconds(text.str.replace(",", "."), where)
    if are_mostly(_TIME_OF_DAY):
        dates = _parsed("1970-01-01 " + text.str.replace(",", "."), "mixed")
        is_read = text.str.contains(":", na=False)  # -1 would pass for an offset.
        return Times(_from_dates(dates.where(is_read)).seconds, "of day")
    if examples.str.match(r"\d+ days? ").all():
        return _times(pd.to_timedelta(text, errors="coerce"), None, where)
    if not examples.str.contains(r"\d{4}|\d[/.]\d\d?[/.]\d\d").any():
        raise BadInput(f"{examples.iloc[0]!r} of {where} has no clear year; give a time_format")
    text = text.mask(text.str.fullmatch(r"-?\d{1,4}"))
    return _from_dates(_dates(text, where))


def _from_minutes_and_seconds(text: pd.Series, where: str) -> Times:
    minutes, seconds = text.str.extract(f"^{_TWO_PARTS}$").astype(float).to_numpy().T
    if np.nanmax(minutes) <= 24 and not text.str.contains(r":\d\d\.").any():
        raise BadInput(
            f"{text.dropna().iloc[-1]!r} of {where} could be hours and minutes, or minutes and "
            "seconds; give time_format='%H:%M' or '%M:%S'"
        )
    return Times(60 * minutes + seconds, "of hour" if np.nanmax(minutes) < 60 else "elapsed")


def _parsed(text: pd.Series, form: str, **options: Any) -> pd.Series:
    examples = _examples(text)
    has_zone = bool(examples.str.contains(_OFFSET, case=False).any())
    with warnings.catch_warnings(action="ignore"):
        try:
            return pd.to_datetime(text, "coerce", format=form, utc=has_zone, **options)
        except ValueError as error:
            raise BadInput(f"cannot read times such as {examples.iloc[0]!r}: {error}") from None


def _dates(text: pd.Series, where: str) -> pd.Series:
    if _examples(text).str.match(r"\d{4}").all():
        dates = _parsed(text, "ISO8601")
        return dates if dates.count() == text.count() else _parsed(text, "mixed")
    parts = text.str.extract(r"^(\d\d?)([-/.])(\d\d?)[-/.](\d{2,4})").dropna()
    first, second, third = (pd.to_numeric(parts[at]) for at in (0, 2, 3))
    has_dots = bool((parts[1] == ".").any())
    could_lead = {
        "day": first.max() <= 31 and second.max() <= 12,
        "month": first.max() <= 12 and not has_dots,
        "year": second.max() <= 12 and third.max() <= 31 and not has_dots,
    }
    if could_lead["day"] and (first == second).all():  # Both readings are one.
        could_lead["month"] = False
    leaders = [part for part, could in could_lead.items() if could]
    if len(leaders) > 1:
        raise BadInput(
            f"{text[parts.index[0]]!r} of {where} could have the {' or the '.join(leaders)} "
            "first; give a time_format, such as '%d/%m/%Y %H:%M:%S'"
        )
    return _parsed(text, "mixed", dayfirst=leaders == ["day"], yearfirst=leaders == ["year"])
