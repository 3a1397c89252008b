"""Refuses the slips in a user's profile that would otherwise change nothing, or far too much."""

import difflib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from math import inf
from typing import Any

from routing.profiles import MODES
from routing.profiles.built_in import built_in_keys
from routing.profiles.countries import country_codes
from routing.support.errors import BadInput

AVOIDABLE = ("tolls", "ferries", "motorways", "steps")
# Each size's unit, and the most that it can be. More would be in another unit.
SIZES = {
    "height": ("metres", 10),
    "width": ("metres", 10),
    "length": ("metres", 100),
    "tonnes": ("tonnes", 1000),
    "axle_tonnes": ("tonnes", 1000),
}

_SPEED, _SECONDS = ("km/h", 0.1, 300), ("seconds", 0, 86_400)
# The unit, the least and the most of the numbers under each key. Most may be 0 as well.
_RANGES: dict[str, tuple[str, float, float]] = {
    **dict.fromkeys(("speeds", "speeds_if_permitted", "top_speeds"), _SPEED),
    **dict.fromkeys(("ferry_speed", "pushing_speed", "approach_speed"), _SPEED),
    **dict.fromkeys(("delays", "barriers"), _SECONDS),
    **{f"vehicle.{size}": (unit, 0, most) for size, (unit, most) in SIZES.items()},
    "share_of_limit": ("a share such as 0.8", 0.05, 2),
    "isochrone_margin": ("metres", 1, 10_000),
    "steepest": ("percent", 1, 100),
    "dislikes": ("a factor", 0, 1_000_000),
    "gradient_factors": ("a factor", 0.001, 10),
}
_NEVER_0 = ("approach_speed", "isochrone_margin", "gradient_factors")

_TABLES_BY_TAG = ("top_speeds", "dislikes", "destination_only", "blocked_at", "passable")
# What the names under each other key are: the values of a tag, or else access keys.
_NAMES_OF = {
    **dict.fromkeys(("speeds", "speeds_if_permitted", "push_on"), "highway"),
    **dict.fromkeys(("open_in", "closed_in"), "highway"),
    **dict.fromkeys(("access", "also_barred_by"), "access key"),
    "barriers": "barrier",
}
# Usual in OpenStreetMap, though no built-in profile names them.
_ALSO_USUAL = {
    "access key": "motorcycle moped mofa psv bus taxi hov horse emergency agricultural motorhome",
    "key": "lit toll tunnel bridge bicycle foot sidewalk maxspeed junction lanes ford motorroad",
    "highway": "services raceway construction bus_guideway via_ferrata ferry shuttle_train",
    "barrier": "bollard block chain debris jersey_barrier motorcycle_barrier wicket_gate bus_trap",
    "surface": "asphalt concrete paved wood metal bricks brick",
    "smoothness": "excellent good",
    "service": "alley",
}
_ALIKE = 0.85


def refuse_unknown(given: Iterable[Any], known: Collection[str], what: str) -> None:
    for name in given:
        if name not in known:
            raise BadInput(f"{name!r} is not a known {what}; choose from {', '.join(known)}")


def refuse_misplaced(changes: Mapping[str, Any], keys: Collection[str]) -> None:
    """In TOML, whatever follows a table's header belongs to that table."""
    for table, entries in changes.items():
        tag_keys = ("access", "vehicle") if table in _TABLES_BY_TAG else ()
        for name in entries if isinstance(entries, Mapping) else ():
            if name in (*keys, "based_on") and name not in tag_keys:
                raise BadInput(f"{name} is no entry of {table}; put it above the first [table]")


def refuse_slips(changes: Mapping[str, Any]) -> None:
    """`changes` have the right types already."""
    refuse_unknown(changes.get("delays", ()), built_in_keys("drive")["delays"], "delay")
    refuse_unknown(changes.get("avoid", ()), AVOIDABLE, "thing to avoid")
    refuse_unknown(changes.get("vehicle", ()), SIZES, "size of a vehicle")
    if changes.get("access") == []:
        raise BadInput("access must name at least one key")
    if not all(re.fullmatch(r"-?\d{1,3}(\.\d+)?", p) for p in changes.get("gradient_factors", ())):
        raise BadInput("gradient_factors must map percentages to factors above 0")
    for code in chain(*changes.get("open_in", {}).values(), *changes.get("closed_in", {}).values()):
        if code not in country_codes():
            raise BadInput(f"a country must be an ISO code such as 'FR' or 'GB', not {code!r}")
    for key, number in _numbers(changes):
        _refuse_out_of_range(key, number)
    for key, kind, name in _names(changes):
        _refuse_misspelt(key, kind, name)


def _numbers(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    for name, value in table.items():
        if isinstance(value, Mapping):
            yield from _numbers(value, f"{prefix}{name}.")
        elif isinstance(value, float):
            yield prefix + name, value


def _refuse_out_of_range(key: str, number: float) -> None:
    table = key.partition(".")[0]
    unit, least, most = _RANGES.get(key) or _RANGES[table]
    is_special = (number == 0 and table not in _NEVER_0) or (number == inf and table == "barriers")
    if not (least <= number <= most or is_special):
        raise BadInput(f"{key} must be {unit}, from {least:,} to {most:,}, not {number:g}")


def _names(keys: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each word of OpenStreetMap's in a profile: where it stands, its kind, and the word."""
    for key, kind in _NAMES_OF.items():
        yield from ((key, kind, name) for name in keys.get(key, ()))
    for key in _TABLES_BY_TAG:
        for tag, values in keys.get(key, {}).items():
            yield key, "key", tag
            yield from ((f"{key}.{tag}", tag, value) for value in values)


@cache
def _usual_names() -> dict[str, set[str]]:
    usual = defaultdict(set, {kind: set(words.split()) for kind, words in _ALSO_USUAL.items()})
    for mode in MODES:
        for _, kind, name in _names(built_in_keys(mode)):
            usual[kind].add(name)
    return dict(usual)


def _refuse_misspelt(key: str, kind: str, name: str) -> None:
    """Mappers may use any word, so only one that is nearly a usual one is surely a slip."""
    usual = sorted(_usual_names().get(kind, ()))
    if name in usual:
        return
    meant = difflib.get_close_matches(name.lower(), usual, 1, _ALIKE)
    meant += [word for word in usual if sorted(word) == sorted(name)]
    if kind != "key" and name != name.lower():  # Tags' values are compared in lower case.
        meant.append(name.lower())
    if meant:
        raise BadInput(f"{key} has {name!r}; did you mean {meant[0]!r}?")
