"""Checks of plain arguments. Each error names the argument."""

from collections.abc import Collection
from math import inf
from typing import Any

import numpy as np

from routing.support.errors import BadInput

WHOLE = (int, np.integer)
NUMBER = (float, int, np.integer, np.floating)


def is_whole(value: Any) -> bool:
    return isinstance(value, WHOLE) and not isinstance(value, bool)


def is_number(value: Any) -> bool:
    return isinstance(value, NUMBER) and not isinstance(value, bool)


def flag(value: Any, name: str) -> bool:
    """Python would take "no" for true."""
    if not isinstance(value, bool | np.bool_):
        raise BadInput(f"{name} must be True or False, not {value!r}")
    return bool(value)


def unused(reason: str, **arguments: Any) -> None:
    """Refuse arguments that would have no effect."""
    for name, value in arguments.items():
        if value is not None:
            raise BadInput(f"{name} {reason}")


def one_of(value: Any, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        few = len(choices) == 2
        listed = " or ".join(map(repr, choices)) if few else f"one of {', '.join(choices)}"
        raise BadInput(f"{name} must be {listed}, not {value!r}")
    return value


def whole_number(value: Any, name: str, least: int, most: float = inf) -> int:
    if not (is_whole(value) and least <= value <= most):
        raise BadInput(f"{name} must be a whole number, {_between(least, most)}, not {value!r}")
    return int(value)


def number(value: Any, name: str, unit: str, least: float = 0, most: float = inf) -> float:
    if not (is_number(value) and least <= value <= most):
        raise BadInput(f"{name} must be {unit}, {_between(least, most)}, not {value!r}")
    return float(value)


def above_zero(value: Any, name: str, unit: str) -> float:
    if not (is_number(value) and 0 < value < inf):
        raise BadInput(f"{name} must be {unit} above 0, not {value!r}")
    return float(value)


def _between(least: float, most: float) -> str:
    return f"{least:,} or more" if most == inf else f"from {least:,} to {most:,}"
