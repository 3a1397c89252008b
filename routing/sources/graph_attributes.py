"""Reads the attributes of an OSMnx graph's edges, which may be lists, or any value as text."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from routing.profiles.tag_values import Tags
from routing.support.arrays import Floats

# OSMnx has already applied these to the direction of its edges, or they are no tags at all.
NOT_TAGS = ("oneway", "reversed", "geometry", "osmid")
# A merged edge is only as open as its strictest part.
_STRICTEST = ("no", "private", "destination", "steps", "motorway", "footway", "pedestrian", "path")


def parsed(value: Any) -> Any:
    """GraphML holds lists and dicts as their Python spelling."""
    if isinstance(value, str) and value[:1] in ("[", "{"):
        with suppress(SyntaxError, ValueError):
            return ast.literal_eval(value)
    return value


def edge_tags(data: Mapping[str, Any]) -> Tags:
    """An edge that OSMnx merged from several ways has lists, in no order."""
    tags = {"highway": "road", "oneway": "no"}
    for key, raw in data.items():
        if not isinstance(key, str) or key in NOT_TAGS or key.startswith("oneway:"):
            continue
        value = parsed(raw)
        words = sorted(map(str, value)) if isinstance(value, list | tuple | set) else [str(value)]
        if words and words != ["nan"] and value is not None:
            tags[key] = _one_of(key, words)
    return tags


def _one_of(key: str, words: list[str]) -> str:
    if key in ("name", "ref"):
        return " / ".join(words)
    if key == "maxspeed":
        return ";".join(words)
    return next((word for word in _STRICTEST if word in words), words[0])


def numeric_columns(data: list[Mapping[str, Any] | None]) -> dict[str, Floats]:
    """The attributes that are a number wherever they are given. NaN where they are not."""
    columns = {}
    for key in dict.fromkeys(key for edge in data if edge for key in edge):
        values = [edge.get(key) if edge else None for edge in data]
        with suppress(TypeError, ValueError):
            columns[str(key)] = np.array([np.nan if v is None else float(v) for v in values])
    return columns


def way_id(data: Mapping[str, Any] | None) -> int:
    """The lowest of the ways that an edge was made from, or 0."""
    osmid = parsed((data or {}).get("osmid", 0))
    with suppress(TypeError, ValueError):
        return min(map(int, osmid if isinstance(osmid, list) else [osmid]))
    return 0
