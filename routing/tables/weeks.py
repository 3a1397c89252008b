"""Hours and weekdays as people type them into tables."""

import re
from datetime import datetime

import numpy as np
import pandas as pd

from routing.support.arrays import Bools, Floats, Ints
from routing.support.errors import BadInput

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_GROUPS = {"weekday": "mo-fr", "workday": "mo-fr", "weekend": "sa-su"}
_EVERY = ("", "all", "any", "*", "daily", "nan")
_TIME = re.compile(r"(\d\d?)(?:[:h.](\d\d)(?::\d\d)?|\.0)? ?(?:h|([ap])\.?m\.?)?")
_RANGE = r"\s*(?:-|\u2013|\bto\b)\s*"


def minute_of_day(text: str) -> int | None:
    """From 8, 08:30 or 5 pm."""
    parts = _TIME.fullmatch(text.strip().lower())
    if not parts or int(parts[2] or 0) > 59 or (parts[3] and int(parts[1]) > 12):
        return None
    hour = int(parts[1]) % 12 + 12 * (parts[3] == "p") if parts[3] else int(parts[1])
    minute = 60 * hour + int(parts[2] or 0)
    return minute if minute <= 24 * 60 else None


def _distinct(cells: pd.Series) -> tuple[Ints, list[str]]:
    code, values = pd.factorize(cells, use_na_sentinel=False)
    texts = ("" if pd.isna(value) else str(value).strip().lower() for value in values)
    return code, ["" if text in _EVERY else text.removesuffix(".0") for text in texts]


def hours_hold(cells: pd.Series, at: datetime, where: str) -> tuple[Bools, Floats, Bools]:
    """Whether each cell holds then, for what share of a day, and whether it began the day before.

    A lone 8 begins an hour. So does 08:00 unless the table has finer times, and else one such step.
    """
    code, texts = _distinct(cells)
    spans = []
    for text in texts:
        ends = [minute_of_day(end) for end in re.split(_RANGE, text)] if text else [0, 24 * 60]
        minutes = [end for end in ends if end is not None]
        if len(minutes) != len(ends) or len(ends) > 2 or minutes[0] == 24 * 60:
            raise BadInput(f"{where} has the hour {text!r}; write 0 to 23, 08:30 or 07:00-09:00")
        spans.append(minutes)
    step = np.gcd.reduce([60, *(span[0] for span in spans if len(span) == 1)])
    start, now = np.array([span[0] for span in spans]), 60 * at.hour + at.minute
    length = np.array(
        [
            (span[1] - span[0] - 1) % 1440 + 1 if span[1:] else 60 if text.isdecimal() else step
            for span, text in zip(spans, texts, strict=True)
        ]
    )
    return ((now - start) % 1440 < length)[code], length[code] / 1440, (start > now)[code]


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
            if len(word) > 1 and name.startswith(word.rstrip(".")):
                return number
        raise BadInput(f"{where} has the weekday {text!r}; write such as Mon, Mo-Fr or weekend")

    days = set()
    for part in re.split(r"\s*[,;/]\s*", text or "mo-su"):
        first, *last = map(
            day, re.split(_RANGE, _GROUPS.get(part.removesuffix("s"), part), maxsplit=1)
        )
        days |= {(first + step) % 7 for step in range(((last or [first])[0] - first) % 7 + 1)}
    return days
