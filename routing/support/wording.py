"""Quantities as people say them."""

from collections.abc import Iterable


def distance(metres: float) -> str:
    if metres < 999.5:
        return f"{metres:.0f} m"
    return f"{metres / 1000:,.{2 if metres < 9995 else 1 if metres < 999_950 else 0}f} km"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return "{} h {} min".format(*divmod(round(seconds / 60), 60))
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def cost(value: float, weight: str) -> str:
    units = {"time": duration, "length": distance}
    return units[weight](value) if weight in units else f"{value:,.6g}"


def quantity(weight: str) -> str:
    return {"time": "seconds", "length": "metres"}.get(weight, weight)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "under 0.1%"
    return f"{share:.1%}" if 0 < share < 0.095 else f"{share:,.0%}"


def milliseconds(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f} ms"


def ordinal(number: int) -> str:
    suffixes = {} if 10 <= number % 100 <= 20 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{suffixes.get(number % 10, 'th')}"


def limits(values: Iterable[float], unit: str) -> str:
    """Such as "5 and 10 minutes". `unit` is a plural."""
    said = _listing([f"{value:g}" for value in values])
    return f"{said} {unit.removesuffix('s') if said == '1' else unit}"


def _listing(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
