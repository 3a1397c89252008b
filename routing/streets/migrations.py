"""Brings what earlier releases saved up to the present format."""

from typing import Any

import numpy as np

from routing.streets.moves import Moves
from routing.streets.shapes import Shapes
from routing.streets.topology import spot_ranks
from routing.support.arrays import Array

Contents = tuple[dict[str, Any], dict[str, Array]]

_RENAMED = {
    **{
        f"edges.{name}": f"values.{name}"
        for name in ("length", "time", "preferred", "speed_guessed", "closed")
    },
    "streets.secluded": "streets.no_stopping",
    "bans.first": "restrictions.first",
    "bans.edges": "restrictions.edges",
}
_NARROWED = (
    "streets.start",
    "streets.end",
    "edges.street",
    "restrictions.edges",
    *(f"moves.{name}" for name in Moves._fields),
)


def migrated(header: dict[str, Any], arrays: dict[str, Array]) -> Contents:
    return _from_format_1(header, arrays) if header["version"] == 1 else (header, arrays)


def _from_format_1(header: dict[str, Any], old: dict[str, Array]) -> Contents:
    """It has no tags, and of its profile only the mode's name. Its moves stay as they are."""
    arrays = {_RENAMED.get(name, name): array for name, array in old.items()}
    for name in arrays.keys() & set(_NARROWED) - {"moves.delay"}:
        arrays[name] = arrays[name].clip(-1, 2**31 - 1).astype(np.int32)
    shapes = Shapes(*(old[f"shapes.{name}"] for name in Shapes._fields))
    headings = shapes.headings(np.ones(len(shapes.first) - 1, bool))
    arrays["streets.start_heading"], arrays["streets.end_heading"] = headings
    arrays["streets.merged_street"] = np.zeros(0, np.int32)
    arrays["streets.merged_osmid"] = np.zeros(0, np.int64)
    edges = len(old["edges.street"])
    arrays["edges.removed"] = arrays["values.added"] = np.zeros(edges, bool)
    arrays["values.ruled_share"], arrays["values.given_time"] = np.ones(edges), np.zeros(edges)
    arrays["values.ruled_time"] = np.nan_to_num(old["edges.time"], posinf=0)
    texts = dict(header["texts"])
    if header["rules"] is not None:
        count = len(old["bans.first"]) - 1
        arrays["restrictions.is_only"] = np.zeros(count, bool)
        arrays["restrictions.in_force"] = np.ones(count, bool)
        arrays["restrictions.timing"], texts["restrictions.timing"] = np.zeros(count, int), [""]
    if "index.order" in old:
        moves = Moves(*(arrays[f"moves.{name}"] for name in Moves._fields))
        arrays["index.rank"] = spot_ranks(moves, np.argsort(arrays.pop("index.order")))
    about = header["about"] | {"profile": {"mode": header["about"]["mode"]}, "area": None}
    about |= {"moment": None, "follows_the_clock": False, "has_hourly_speeds": False}
    rules = header["rules"] and [*header["rules"], True]
    return header | {"about": about, "rules": rules, "texts": texts}, arrays
