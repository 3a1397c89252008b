"""Coordinates as people type them, in a cell of a table or as an argument."""

import re
from typing import NamedTuple

_PART = r"(\d+(?:\.\d*|,\d+)?)"
_ANGLE = re.compile(
    rf"([NSEW]?)\s*([-+]?){_PART}\s*(?:[°º]\s*(?:{_PART}\s*['\u2032\u2019]\s*"
    rf"(?:{_PART}\s*(?:[\"\u2033\u201d]|''))?)?)?\s*([NSEW]?)"
)
_BETWEEN = re.compile(r"\s*[,;/\t]\s*|\s+|(?<=[NSEW])|(?=[NSEW])")
_WELL_KNOWN = re.compile(r"POINT ?\((\S+) (\S+)\)")
_LONGEST = 100  # Characters.


class Angle(NamedTuple):
    degrees: float
    compass: str


def typed_angle(text: str) -> Angle | None:
    """With a decimal point or comma, a compass letter, or minutes and seconds."""
    if not (found := _ANGLE.fullmatch(text.strip().upper().replace("\u2212", "-"))):
        return None
    before, sign, *parts, after = found.groups()
    compass = before + after
    numbers = [float((part or "0").replace(",", ".")) for part in parts]
    if len(compass) > 1 or max(numbers[1:]) > 60 or (sign == "-" and compass in ("N", "E")):
        return None
    size = sum(number / 60**place for place, number in enumerate(numbers))
    return Angle(-size if sign == "-" or compass in ("S", "W") else size, compass)


def typed_point(text: str) -> tuple[float, float] | None:
    """The latitude and longitude, if the text is two angles in just one way."""
    text = text.strip().upper()
    if len(text) > _LONGEST or re.fullmatch(r"[\dNSEW ]*[NSEW][\dNSEW ]*", text):
        return None  # "100 W 200 S" is a street.
    if point := _WELL_KNOWN.fullmatch(text):
        text = f"{point[2]};{point[1]}"
    text = text.strip("()[] ")
    halves = ((text[: gap.start()], text[gap.end() :]) for gap in _BETWEEN.finditer(text))
    readings = {_point(*map(typed_angle, pair)) for pair in halves} - {None}
    return readings.pop() if len(readings) == 1 else None


def _point(first: Angle | None, second: Angle | None) -> tuple[float, float] | None:
    if first is None or second is None:
        return None
    letters = first.compass + second.compass
    if letters in ("EN", "ES", "WN", "WS"):
        return second.degrees, first.degrees
    return (first.degrees, second.degrees) if letters in ("", "NE", "NW", "SE", "SW") else None
