"""Hours and weekdays as people type them into tables."""

import re
from datetime import datetime
from math import gcd

import numpy as np
import pandas as pd

from routing.support.arrays import Bools, Floats, Ints
from routing.support.errors import BadInput

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_GROUPS = {"weekday": "mo-fr", "workday": "mo-fr", "weekend": "sa-su"}
_EVERY = ("", "all", "any", "*", "daily", "nan")
_TIME = re.compile(r"(\d\d?)(?:[:h.](\d\d)(?::\d\d)?|\.0)? ?(?:h|([ap])\.?m\.?)?")
_RANGE = r"\s*(?:-|\u2013|\u2014|\bto\b|\buntil\b)\s*"
_NAMED_TIMES = {"noon": "12 pm", "midnight": "12 am"}
_MINUTES_IN_A_DAY, _NOON = 1440, 720


def minute_of_day(text: str) -> int | None:
    """From 8, 08:30 or 5 pm."""
    parts = _TIME.fullmatch(text.strip().lower())
    if not parts or int(parts[2] or 0) > 59 or (parts[3] and int(parts[1]) > 12):
        return None
    hour = int(parts[1]) % 12 + 12 * (parts[3] == "p") if parts[3] else int(parts[1])
    minute = 60 * hour + int(parts[2] or 0)
    return minute if minute <= _MINUTES_IN_A_DAY else None


def span_of_day(text: str) -> tuple[int, int] | None:
    """The minutes at which a range such as 07:00-09:00, 4-6pm or 8pm-12am starts and ends.

    An end at midnight is 1440, and a later one is less than the start. None if the text is no
    range, or has two readings, as 9-5 has. Without am or pm, 4-6 is on the 24-hour clock.
    """
    text = re.sub(r"^(between|from) ", "", text.strip().lower()).replace(" and ", "-")
    ends = [_spelt_out(end) for end in re.split(_RANGE, text)]
    if len(ends) != 2:
        return None
    start, end = map(minute_of_day, ends)
    if start is None or end is None or start == _MINUTES_IN_A_DAY:
        return None
    start_has_half, end_has_half = ("m" in each for each in ends)
    start_needs_half, end_needs_half = map(_fits_either_half, ends)
    # An end without its am or pm is as near as can be to the one that has it.
    if start_needs_half and end_has_half:
        if end == 0:  # Many who write 10-12am mean noon.
            return None
        start = end - ((end - start) % _NOON or _NOON)
    elif end_needs_half and start_has_half:
        end = start + ((end - start) % _NOON or _NOON)
    elif end_needs_half and end <= start < _NOON + 60:
        return None
    return start % _MINUTES_IN_A_DAY, end % _MINUTES_IN_A_DAY or _MINUTES_IN_A_DAY


def _spelt_out(time: str) -> str:
    """0830 and 830 get their colon. 130 does not, since it may well be after noon."""
    return _NAMED_TIMES.get(time) or re.sub(r"^(\d\d|[7-9])(\d\d)$", r"\1:\2", time)


def _fits_either_half(time: str) -> bool:
    return bool(re.fullmatch(r"([1-9]|1[0-2])([:.]\d\d)*", time))


def _distinct(cells: pd.Series) -> tuple[Ints, list[str]]:
    code, values = pd.factorize(cells, use_na_sentinel=False)
    texts = ("" if pd.isna(value) else str(value).strip().lower() for value in values)
    return code, ["" if text in _EVERY else text.removesuffix(".0") for text in texts]


def hours_hold(cells: pd.Series, at: datetime, where: str) -> tuple[Bools, Floats, Bools]:
    """Whether each cell holds then, for what share of a day, and whether it began the day before.

    A lone 8 begins an hour. So does 08:00 unless the table has finer times, and else one such step.
    """
    code, texts = _distinct(cells)
    lone = [minute for minute in map(minute_of_day, texts) if minute is not None]
    step = gcd(60, *lone)
    _refuse_early_or_late(texts, where)
    start, end = np.array([_hours(text, step, where) for text in texts]).T
    length, now = (end - start - 1) % _MINUTES_IN_A_DAY + 1, 60 * at.hour + at.minute
    holds = (now - start) % _MINUTES_IN_A_DAY < length
    return holds[code], length[code] / _MINUTES_IN_A_DAY, (start > now)[code]


def _refuse_early_or_late(texts: list[str], where: str) -> None:
    """4-6 is the night only beside an hour such as 07 or 17, which shows the 24-hour clock."""
    if any(re.search(r"(?<![\d:.])(0|1[3-9]|2\d)", text) for text in texts if "m" not in text):
        return
    for text in texts:
        if re.fullmatch(rf"[1-6]([:.]\d\d)?{_RANGE}\d\d?([:.]\d\d)?", text):
            raise BadInput(
                f"{where} has the hour {text!r}, which may be early or late; "
                "write such as 04:00-06:00 or 4-6 pm"
            )


def _hours(text: str, step: int, where: str) -> tuple[int, int]:
    start = minute_of_day(text)
    if start is not None and start < _MINUTES_IN_A_DAY:
        return start, start + (60 if text.isdecimal() else step)
    if span := span_of_day(text or "0-24"):
        return span
    raise BadInput(f"{where} has the hour {text!r}; write 0 to 23, 08:30 or 07:00-09:00")


def weekdays_hold(cells: pd.Series, weekday: Ints, where: str) -> tuple[Bools, Floats]:
    """Whether each cell has its row's weekday, and for what share of a week it holds."""
    code, texts = _distinct(cells)
    numbers = {int(number) for text in texts for number in re.findall(r"\d+", text)}
    if numbers and (0 in numbers) == (7 in numbers):
        raise BadInput(
            f"in {where}, weekday {min(numbers)} could be counted from 0 or from 1; "
            "write the days' names, such as Mon or Mo-Fr"
        )
    days = [_days(text, int(7 in numbers), where) for text in texts]
    holds = np.array([[day in some for day in range(7)] for some in days])
    return holds[code, weekday], np.array(list(map(len, days)))[code] / 7


def _days(text: str, monday: int, where: str) -> set[int]:
    def day(word: str) -> int:
        if word.isdecimal() and int(word) - monday < 7:
            return int(word) - monday
        for number, name in enumerate(DAYS):
            if len(word.rstrip(".")) > 1 and name.startswith(word.rstrip(".")):
                return number
        raise BadInput(f"{where} has the weekday {text!r}; write such as Mon, Mo-Fr or weekend")

    days = set()
    for part in re.split(r"\s*[,;/]\s*", text or "mo-su"):
        ends = re.split(_RANGE, _GROUPS.get(part.removesuffix("s"), part), maxsplit=1)
        first, last = day(ends[0]), day(ends[-1])
        days |= {(first + step) % 7 for step in range((last - first) % 7 + 1)}
    return days
