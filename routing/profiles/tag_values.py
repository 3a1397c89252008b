"""Reads the values of OpenStreetMap's tags."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from math import inf, radians, tan

from routing.streets.tags import Tags

DIRECTIONS = ("forward", "backward")
# On what has one of these, access tags and opening hours describe that thing and not the way.
THINGS = ("amenity", "shop", "tourism", "leisure")
_STEEP = 15.0  # Percent.
MPH, KNOTS = 1.609344, 1.852
WALKING_PACE = 6.0
MOTORWAY_WITHOUT_LIMIT = 140.0
_HIGHEST_LIMIT = 200.0  # No road is signed for more; such a value is a slip.

_UNITS = {None: 1.0, "km/h": 1.0, "kmh": 1.0, "kph": 1.0, "mph": MPH, "knots": KNOTS}
_NUMBER = re.compile(r"(\d+(?:[.,]\d+)?) ?(km/h|kmh|kph|mph|knots)?")
_NUMBERED_ZONE = re.compile(r"([a-z]{2})(?:-\w+)?:(?:zone|urban)?:?(\d+)")
_ZONE = re.compile(r"(([a-z]{2})(?:-\w+)?):(\w+)")
_MPH_COUNTRIES = ("gb", "uk", "us")

# Statutory limits: the usual one for each kind of road, then the countries that differ.
_ZONES: dict[str, tuple[float, dict[str, float]]] = {
    "urban": (50, {"ar": 40, "ph": 40, "be-bru": 30, "by": 60, "ru": 60, "za": 60}),
    "rural": (
        90,
        dict.fromkeys(("at", "de", "pl", "za"), 100.0)
        | dict.fromkeys(("ca-on", "ch", "dk", "fi", "fr", "nl", "no", "ph"), 80.0)
        | {"ar": 110, "be-bru": 70, "be-vlg": 70},
    ),
    "trunk": (110, dict.fromkeys(("at", "ch", "nl", "ro"), 100.0) | {"es": 90}),
    "expressway": (120, {}),
    "motorway": (
        130,
        dict.fromkeys(("be", "ch", "es", "fi", "pt"), 120.0)
        | dict.fromkeys(("by", "no", "ru"), 110.0)
        | {"de": inf, "bg": 140, "pl": 140, "ph": 100, "gb": 70 * MPH, "uk": 70 * MPH},
    ),
    "living_street": (20, {"at": WALKING_PACE, "de": WALKING_PACE}),
    "bicycle_road": (30, {}),
    "nsl_restricted": (30 * MPH, {}),
    "nsl_single": (60 * MPH, {}),
    "nsl_dual": (70 * MPH, {}),
}

VARIABLE_LIMITS = ("signals", "variable")


def lowered(tags: Iterable[tuple[str, str]]) -> Tags:
    return {key: value.strip().lower() for key, value in tags}


def has_any(tags: Tags, values: Mapping[str, Collection[str]]) -> bool:
    return any(tags.get(key) in wanted for key, wanted in values.items())


def incline(text: str) -> float:
    """Percent, up or down. 0 where the text gives no figure."""
    if ratio := re.fullmatch(r"1 ?(?::|in) ?([1-9]\d{0,8})", text):
        return 100 / int(ratio[1])
    if not (parts := re.fullmatch(r"[-+]?(\d{1,9}(?:[.,]\d+)?) ?(%|°|)", text)):
        return _STEEP if "steep" in text else 0.0
    figure = float(parts[1].replace(",", "."))
    return abs(100 * tan(radians(figure))) if parts[2] == "°" else figure


@lru_cache(maxsize=4096)
def speed_limit(text: str) -> float | None:
    """km/h, inf for no limit, or None where the text names none. Of several, the lowest counts."""
    limits = (_one_limit(part.strip()) for part in re.split("[;|]", text.lower()))
    return min((limit for limit in limits if limit is not None), default=None)


def _one_limit(text: str) -> float | None:
    if number := _NUMBER.fullmatch(text):
        limit = float(number[1].replace(",", ".")) * _UNITS[number[2]]
    elif zone := _NUMBERED_ZONE.fullmatch(text):
        limit = float(zone[2]) * (MPH if zone[1] in _MPH_COUNTRIES else 1)
    elif (zone := _ZONE.fullmatch(text)) and zone[3] in _ZONES:
        usual, elsewhere = _ZONES[zone[3]]
        return elsewhere.get(zone[1], elsewhere.get(zone[2], usual))
    else:
        return {"none": inf, "walk": WALKING_PACE}.get(text)
    return limit if 0 < limit <= _HIGHEST_LIMIT else None


_DECIMAL = r"\d+(?:\.\d+)?"
_DURATIONS = (
    r"(?P<hours>\d+):(?P<minutes>[0-5]?\d)(?::(?P<seconds>[0-5]?\d))?",
    rf"(?P<minutes>{_DECIMAL}) ?(?:MIN)?",
    rf"P(?:(?P<days>\d+)D)?(?:T(?:(?P<hours>{_DECIMAL})H)?"
    rf"(?:(?P<minutes>{_DECIMAL})M)?(?:(?P<seconds>{_DECIMAL})S)?)?",
)
_SECONDS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_LONGEST_CROSSING = 30 * _SECONDS["days"]


def duration(text: str) -> float | None:
    """Seconds, from minutes, H:MM, H:MM:SS or ISO 8601."""
    for form in _DURATIONS:
        if parts := re.fullmatch(form, text.strip().upper()):
            seconds = sum(float(n) * _SECONDS[unit] for unit, n in parts.groupdict("0").items())
            return seconds if 0 < seconds <= _LONGEST_CROSSING else None
    return None
