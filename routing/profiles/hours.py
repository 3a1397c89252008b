"""When times such as "Mo-Fr 07:00-09:00" hold, by opening-hours-py."""

import re
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from typing import Any, Protocol
from zoneinfo import ZoneInfo

import numpy as np

from routing.profiles.countries import country_at, zone_at
from routing.support.arrays import Bools, Floats
from routing.support.notices import warn

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_LONG_NAME = (
    r"\b(jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|[to]?e?m?ber)\b"
    r"|\b(mo|tu|we|th|fr|sa|su)(?:n|e|d|u|i|t|(?:n|es|dnes|urs|i|tur)day)\b"
)
# The library takes a day that no year has for every day. It does well with a range from or to one.
_NO_SUCH_DAY = re.compile(r"\b(?:feb ?3[01]|(?:apr|jun|sep|nov) ?31)\b")
_DATES = re.compile(r"([a-z]{3}) ?\d\d? ?- ?(?:\d{4} )?([a-z]{3}) ?\d\d?")
_SEASON = re.compile(r"\b(?:winter|spring|summer|autumn)\b")
_SEASONS = {"winter": "dec-feb", "spring": "mar-may", "summer": "jun-aug", "autumn": "sep-nov"}
_OPPOSITE = {"winter": "summer", "spring": "autumn", "summer": "winter", "autumn": "spring"}
# A year is sampled at this step, which comes round to every weekday and minute of the day.
_SAMPLED_EVERY = np.timedelta64(53, "m")


class Clock(Protocol):
    """Some instants, each with a weight."""

    weights: Floats
    is_one_moment: bool

    def holds(self, hours: str) -> Bools: ...


@lru_cache(maxsize=4096)
def readable_hours(text: str) -> str | None:
    """As a `Clock` takes them, with mappers' usual slips mended. None if they are no hours."""
    from opening_hours import validate

    text = re.sub(_LONG_NAME, r"\1\2", text.lower().replace("\u2013", "-"))
    text = re.sub(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)", _spelt_date, text)
    text = re.sub(r"(?<=[a-z]):", "", text)
    text = re.sub(r"\b[ps]h\b", lambda word: word[0].upper(), text)
    # After ";" a rule would replace an earlier one for the same days, which nobody means.
    rules = [rule.strip() for rule in text.split(";") if rule.strip()]
    days = [re.split(r"\d+:", rule)[0] for rule in rules]
    text = "".join(rules[:1])
    for at in range(1, len(rules)):
        text += (", " if days[at] in days[:at] else "; ") + rules[at]
    if text[:1] in ("", '"') or _has_no_such_day(text):
        return None
    return text if validate(_in_months(text)) else None


def names_a_season(text: str) -> bool:
    return bool(_SEASON.search(text))


def _in_months(hours: str, is_south: bool = False) -> str:
    return _SEASON.sub(lambda name: _SEASONS[_OPPOSITE[name[0]] if is_south else name[0]], hours)


def _has_no_such_day(text: str) -> bool:
    def less_its_end(dates: re.Match[str]) -> str:
        return dates[0].partition("-")[0] if dates[1] == dates[2] else ""

    return bool(_NO_SUCH_DAY.search(_DATES.sub(less_its_end, text)))


def _spelt_date(parts: re.Match[str]) -> str:
    return f"{parts[1]} {_MONTHS[int(parts[2]) - 1]} {parts[3]}"


class ComingYear:
    """Daytime counts a little more, to settle what holds for exactly half the time.

    It needs no place, since a season is as long in either half of the world.
    """

    is_one_moment = False

    def __init__(self) -> None:
        self._start = datetime.combine(date.today(), datetime.min.time())
        self._end = self._start + timedelta(weeks=52)
        self._instants = np.arange(
            np.datetime64(self._start), np.datetime64(self._end), _SAMPLED_EVERY
        )
        hour = self._instants.astype("datetime64[h]").astype(int) % 24
        self.weights = np.where((hour >= 8) & (hour < 20), 1.02, 1.0)
        self._known: dict[str, Bools] = {}

    def holds(self, hours: str) -> Bools:
        from opening_hours import OpeningHours, State

        if hours not in self._known:
            spans = list(OpeningHours(_in_months(hours)).intervals(self._start, self._end))
            starts = np.array([span[0] for span in spans], self._instants.dtype)
            is_on = np.array([span[2] != State.CLOSED for span in spans])
            self._known[hours] = is_on[np.searchsorted(starts, self._instants, side="right") - 1]
        return self._known[hours]


class Moment:
    """One instant at one place, with its time zone, public holidays and sun."""

    is_one_moment = True
    weights = np.ones(1)

    def __init__(self, at: datetime, lat: float, lon: float) -> None:
        self._at, self._place = at, (lat, lon)
        self._zone, self._country = ZoneInfo(zone_at(lat, lon)), country_at(lat, lon)

    def holds(self, hours: str) -> Bools:
        from opening_hours import OpeningHours

        country = self._country if "PH" in hours and _has_holidays(self._country) else None
        place: dict[str, Any] = {"timezone": self._zone, "country": country, "coords": self._place}
        times = OpeningHours(
            _in_months(hours, is_south=self._place[0] < 0), **place, auto_country=False
        )
        return np.array([not times.is_closed(self._at.astimezone(ZoneInfo("UTC")))])


@cache
def _has_holidays(country: str) -> bool:
    from opening_hours import OpeningHours, UnknownCountryError  # type: ignore[attr-defined]

    try:
        OpeningHours("PH", country=country)
    except UnknownCountryError:
        warn(f"The public holidays of {country or 'this place'} are unknown, and count as any day.")
        return False
    return True
