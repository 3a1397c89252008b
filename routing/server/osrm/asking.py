"""What a request asks for. An option that nothing reads is an error."""

import re
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import parse_qsl

import numpy as np
import polyline

_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?"
_COORDINATES = re.compile(rf"{_NUMBER},{_NUMBER}(?:;{_NUMBER},{_NUMBER})*", re.ASCII)


class Refusal(Exception):
    """With one of OSRM's codes."""

    def __init__(self, code: str, message: str) -> None:
        self.code, self.message = code, message


class Asked:
    def __init__(self, coordinates: str, query: str) -> None:
        self.points = _points(coordinates.removesuffix(".json"))
        pairs = parse_qsl(query, keep_blank_values=True) if query else []
        self._options = dict(pairs)
        if len(self._options) < len(pairs):
            raise Refusal("InvalidQuery", "An option is given twice.")

    def check_count(self, least: int, most: int) -> None:
        if len(self.points) < least:
            raise Refusal("InvalidOptions", f"At least {least} coordinates are needed.")
        if len(self.points) > most:
            raise Refusal(
                "TooBig" if most > 1 else "InvalidOptions", f"At most {most} coordinates are taken."
            )

    def check_all_read(self) -> None:
        if self._options:
            name = next(iter(self._options))
            raise Refusal("InvalidQuery", f"This service does not support the option {name!r}.")

    def text(self, name: str) -> str | None:
        return self._options.pop(name, None)

    def choice(self, name: str, *choices: str) -> str:
        """The first is the default."""
        if (value := self._options.pop(name, choices[0])) not in choices:
            raise Refusal("InvalidQuery", f"{name} must be one of {', '.join(choices)}.")
        return value

    def flag(self, name: str, default: bool = False) -> bool:
        return self.choice(name, *(("true", "false") if default else ("false", "true"))) == "true"

    def some_of(self, name: str, choices: Collection[str], default: str) -> list[str]:
        given = self._options.pop(name, default)
        chosen = {"true": list(choices), "false": []}.get(given, given.split(","))
        if not set(chosen) <= set(choices):
            raise Refusal("InvalidQuery", f"{name} must be among {', '.join(choices)}.")
        return chosen

    def each(self, name: str) -> list[str] | None:
        """A value for each coordinate."""
        if (given := self.text(name)) is None:
            return None
        if given.count(";") + 1 != len(self.points):
            raise Refusal("InvalidOptions", f"{name} needs a value for each coordinate.")
        return given.split(";")

    def positions(self, name: str) -> list[int]:
        """Of some coordinates, or by default of all."""
        if (given := self._options.pop(name, "all")) == "all":
            return list(range(len(self.points)))
        return [whole(item, name, len(self.points) - 1) for item in given.split(";")]


def whole(text: str, name: str, most: int, code: str = "InvalidOptions") -> int:
    if not re.fullmatch("[0-9]{1,15}", text):
        raise Refusal("InvalidQuery", f"{name} takes whole numbers.")
    if int(text) > most:
        raise Refusal(code, f"{name} may be at most {most}.")
    return int(text)


def metres(text: str, default: float) -> float:
    if text in ("", "unlimited"):
        return np.inf if text else default
    if not re.fullmatch(_NUMBER, text) or float(text) < 0:
        raise Refusal("InvalidQuery", "radiuses takes metres or 'unlimited'.")
    return float(text)


def _points(text: str) -> list[tuple[float, float]]:
    points = None
    if _COORDINATES.fullmatch(text):
        numbers = list(map(float, text.replace(";", ",").split(",")))
        points = list(zip(numbers[1::2], numbers[::2], strict=True))
    elif encoded := re.fullmatch(r"polyline(6?)\(([?-~]+)\)", text):
        with suppress(IndexError, OverflowError):
            points = polyline.decode(encoded[2], 6 if encoded[1] else 5)
    if not points:
        raise Refusal("InvalidQuery", "Coordinates are LON,LAT;LON,LAT or polyline(...).")
    if any(abs(lat) > 90 or abs(lon) > 180 for lat, lon in points):
        raise Refusal("InvalidValue", "A coordinate is not a longitude and a latitude.")
    return points
