"""Reads the attributes of an OSMnx graph's edges, which may be lists, or any value as text."""

import ast
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from routing.streets.tags import Tags
from routing.support.arrays import Floats
from routing.support.labels import as_number

# OSMnx has already applied these to the direction of its edges, or they are no tags at all.
NOT_TAGS = ("oneway", "reversed", "geometry", "osmid")
OWN_NUMBERS = ("time", "preferred", "destination_only", "speed_guessed")  # Of our own edges.
NO_VALUES = frozenset({"nan", "None", "<NA>", ""})
SEVERAL = (list, tuple, set, np.ndarray)


def parsed(value: Any) -> Any:
    """GraphML holds lists and dicts as their Python spelling."""
    if isinstance(value, str) and value[:1] in ("[", "{"):
        with suppress(SyntaxError, ValueError):
            return ast.literal_eval(value)
    return value


def _values(raw: Any) -> list[str]:
    """An edge that OSMnx merged from several ways has lists, in no order."""
    value = parsed(raw)
    if isinstance(value, SEVERAL):
        return sorted(set(map(str, value)) - NO_VALUES)
    return [] if (text := str(value)) in NO_VALUES else [text]


def all_tags(data: Mapping[str, Any] | None) -> Tags:
    """Its attributes as text, with ";" between the values of a list."""
    values = {str(key): _values(raw) for key, raw in (data or {}).items() if key != "geometry"}
    return {key: ";".join(each) for key, each in values.items() if each}


def possible_tags(data: Mapping[str, Any], telling: Collection[str]) -> list[Tags]:
    """The tags that a part of an edge may have: each choice of values for the `telling` keys."""
    choices = {"highway": ["road"], "oneway": ["no"]}
    for key, raw in data.items():
        is_tag = isinstance(key, str) and key not in NOT_TAGS and not key.startswith("oneway:")
        if is_tag and (values := _values(raw)):
            is_joined = key == "maxspeed" or key not in telling
            between = " / " if key in ("name", "ref") else ";"
            choices[key] = [between.join(values)] if is_joined else values
    return [dict(zip(choices, each, strict=True)) for each in product(*choices.values())]


def numeric_columns(data: list[Mapping[str, Any] | None]) -> dict[str, Floats]:
    """The attributes that are a number wherever they are given. NaN where they are not."""
    columns = {}
    for key in dict.fromkeys(key for edge in data if edge for key in edge):
        values = [edge.get(key) if edge else None for edge in data]
        with suppress(TypeError, ValueError, OverflowError):
            columns[str(key)] = np.array([np.nan if v is None else float(v) for v in values])
    return columns


def way_ids(data: Mapping[str, Any] | None) -> list[int]:
    """The ways that an edge was made from, lowest first, or 0."""
    numbers = map(as_number, _values((data or {}).get("osmid")))
    return sorted(int(n) for n in numbers if not isinstance(n, str) and abs(n) < 2**63) or [0]


def walked_back(data: Mapping[str, Any] | None) -> Mapping[str, Any]:
    """The attributes of an edge, for one who takes it against its direction."""
    back = dict(data or {})
    if not isinstance(grade := as_number(back.get("grade", "")), str):
        back["grade"] = -grade
    return back
