"""Quantities as people say them."""

from collections.abc import Iterable
from datetime import datetime


def distance(metres: float) -> str:
    if metres < 999.5:
        return f"{metres:.0f} m"
    return f"{metres / 1000:,.{2 if metres < 9995 else 1 if metres < 999_950 else 0}f} km"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return "{} h {} min".format(*divmod(round(seconds / 60), 60))
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def climbs(ascent: float, descent: float) -> str:
    if ascent != ascent:
        return "heights partly unknown"
    return f"{ascent:,.0f} m up, {descent:,.0f} m down"


def moment(at: datetime) -> str:
    return f"{at:%a} {at.day} {at:%b %Y at %H:%M}"


def cost(value: float, weight: str) -> str:
    units = {"time": duration, "length": distance}
    return units[weight](value) if weight in units else f"{value:,.6g}"


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def figure(value: float) -> str:
    """To four significant digits or two decimals, whichever says more."""
    if abs(value) < 10:
        return f"{value + 0.0:.4g}"
    return f"{value:,.2f}".rstrip("0").removesuffix(".")


def counted(count: float, noun: str) -> str:
    return f"{figure(count)} {noun if count == 1 else plural(noun)}"


def plural(noun: str) -> str:
    if " or " in noun:
        return " or ".join(map(plural, noun.split(" or ")))
    first, of, rest = noun.partition(" of ")
    if first.endswith(("sh", "ch", "x", "ss", "bus")):
        first += "es"
    elif first.endswith("y") and first[-2:-1] not in "aeiou":
        first = f"{first[:-1]}ies"
    elif not first.endswith("s"):
        first += "s"
    return first + of + rest


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.095 or 0.99 < share < 1 else f"{share:,.0%}"


def milliseconds(value: float) -> str:
    decimals = sum(value < limit for limit in (100, 10, 0.1, 0.01))
    return f"{value:,.{decimals}f} ms"


def ordinal(number: int) -> str:
    suffixes = {} if 10 <= number % 100 <= 20 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{suffixes.get(number % 10, 'th')}"


def limits(values: Iterable[float], unit: str) -> str:
    """Such as "5 and 10 minutes". `unit` is a plural."""
    said = listing([f"{value:g}" for value in values])
    return f"{said} {unit.removesuffix('s') if said == '1' else unit}"


def listing(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
