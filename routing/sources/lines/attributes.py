"""The tags that the columns of a city's own lines imply."""

import re
from typing import Any

import numpy as np
import pandas as pd

from routing.profiles import MODES
from routing.profiles.countries import country_at
from routing.profiles.profile import profile
from routing.profiles.tag_values import speed_limit
from routing.profiles.way_rules import way_keys
from routing.streets.signs import CARRIERS
from routing.support import checks
from routing.support.arrays import Floats
from routing.support.errors import BadInput
from routing.support.notices import warn
from routing.tables import cells
from routing.tables.columns import column_named, columns_matching

# What a column is called when the user does not say.
_USUAL_NAMES = {
    "direction": "direction|one_?way|dir_?of_?travel|trafdir",
    "speed": "(max_?|posted_?)?(speed|spd)(_?lim(it)?)?(_?(kph|kmh|mph))?|kph|kmh|mph",
    "name": "name|full_?name|st(reet)?_?name|street",
    "highway": "highway|fclass|mtfcc",
}
# Pairs of columns for the levels at a line's start and end.
_END_LEVEL = (
    r"{}_?(z_?)?(lev(el)?|lvl(_co(de)?)?|elev(ation)?|layer|grade_?sep\w*)"
    r"|(z_?|node_?)?(lev(el)?|lvl|elev)_?{}"
)
_START, _END = "(f|fr|frm|from|start)", "(t|to|end)"
_NOT_SET = ("", "0", "no", "n", "false", "f", "none", "nan")
_DIRECTIONS = {
    "yes": "1 yes y true ft forward with along",
    "-1": "-1 tf reverse backward against",
    "no": "0 no false b both two-way twoway tw none nan",
}
_ONEWAY = {word: oneway for oneway, words in _DIRECTIONS.items() for word in words.split()}

# The feature classes of the US Census Bureau's TIGER/Line files.
_TIGER = {
    "s1100": "motorway",
    "s1200": "primary",
    "s1400": "residential",
    "s1500": "track",
    "s1630": "motorway_link",
    "s1710": "footway",
    "s1720": "steps",
    "s1820": "cycleway",
    "s1830": "bridleway",
    **dict.fromkeys(("s1640", "s1730", "s1740", "s1750", "s1780"), "service"),
}
NO_ROADS = (  # noqa: SIM905
    "abandoned construction disused planned proposed raceway via_ferrata razed rest_area services "
    "bus_guideway canal ditch drain river stream fence wall rail railway light_rail subway tram"
).split()
_MPH_COUNTRIES = ["AS", "GB", "GG", "GU", "IM", "JE", "MP", "PR", "US", "VI"]


def tags_from_columns(
    layer: Any, given: dict[str, Any], where: tuple[float, float], name: str, looks: bool
) -> pd.DataFrame:
    """`given` has the user's choices: a column, False for none, or None to look if `looks`."""
    chosen = {
        role: _column(layer, role, given.get(role), name)
        for role in _USUAL_NAMES
        if looks or given.get(role) is not None
    }
    tags = pd.DataFrame(index=range(len(layer)))
    for role, column in chosen.items():
        if role == "name":
            tags["name"] = "" if column is None else _text(column)
        elif role == "highway":
            tags["highway"] = "road" if column is None else _classes(_text(column).str.lower())
        elif role == "direction":
            tags["oneway"] = "no" if column is None else _oneways(column)
        else:
            tags["maxspeed"] = (
                "" if column is None else _speeds(column, given.get("speed_unit"), where)
            )
    if chosen.get("speed") is None:
        checks.unused(
            f"needs a column of speeds in {name}; set speed", speed_unit=given.get("speed_unit")
        )
    if looks and chosen["direction"] is None and given.get("direction") is None:
        warn(f"{name} has no column of directions that we know, so every street is two-way.")
    return tags


def cells_as_tags(layer: Any) -> list[dict[str, str]]:
    """Every column, to be kept. One that is called like a tag that rules read gets "source:"."""
    read = {key for mode in MODES for key in way_keys(profile(mode))} | {"area", "name", "ref"}
    table = pd.DataFrame(layer).drop(columns=layer.geometry.name).convert_dtypes().astype("str")
    table.columns = [f"source:{key}" if key in read else str(key) for key in table.columns]
    rows = table.to_dict("records") or [{}] * len(layer)
    return [{key: cell for key, cell in row.items() if isinstance(cell, str)} for row in rows]


def has_directions(layer: Any) -> bool:
    return bool(columns_matching(layer.columns, _USUAL_NAMES["direction"]))


def travel_columns(layer: Any) -> list[Any]:
    return columns_matching(layer.columns, _USUAL_NAMES["direction"]) + columns_matching(
        layer.columns, _USUAL_NAMES["speed"]
    )


def is_tiger(layer: Any) -> bool:
    return bool(columns_matching(layer.columns, "mtfcc"))


def end_levels(layer: Any, given: Any, name: str) -> Floats:
    """[row, (start, end)]: 0 on the ground, more on bridges and less in tunnels."""
    if given is False:
        return np.zeros((len(layer), 2))
    if given is not None:
        headings = given.split(",") if isinstance(given, str) else given
        if not isinstance(headings, list | tuple) or len(headings) not in (1, 2):
            raise BadInput(
                f"level must be a column, or two for a line's start and end, not {given!r}"
            )
        levels = [_levels(layer[column_named(layer, heading, name)]) for heading in headings]
        if any(level is None for level in levels):
            raise BadInput(f"level must hold numbers, and {given!r} does not")
        return np.column_stack([levels[0], levels[-1]])  # type: ignore[list-item]
    ends = [columns_matching(layer.columns, _END_LEVEL.format(end, end)) for end in (_START, _END)]
    if all(ends) and all(_levels(layer[found[0]]) is not None for found in ends):
        return end_levels(layer, [found[0] for found in ends], name)
    level = np.zeros(len(layer))
    for heading in columns_matching(layer.columns, "layer|level|z_?lev(el)?|niveau"):
        values = _levels(layer[heading])
        # A level may be a road's rank too, but ranks do not start from 0.
        if values is not None and (values == 0).any() and np.abs(values).max() < 10:
            level = np.where(level == 0, values, level)
    for heading in columns_matching(layer.columns, "brunnel"):
        sides = _text(layer[heading]).map({"bridge": 1, "tunnel": -1}).fillna(0)
        level = np.where(level == 0, sides, level)
    for pattern, sign in (
        ("(is_?)?(bridge|overpass|viaduct|elevated)", 1),
        ("(is_?)?(tunnel|underpass)", -1),
    ):
        for heading in columns_matching(layer.columns, pattern):
            is_set = ~_text(layer[heading]).str.lower().str.removesuffix(".0").isin(_NOT_SET)
            level = np.where((level == 0) & is_set, sign, level)
    return np.column_stack([level, level])


def _levels(column: pd.Series) -> Floats | None:
    text = _text(column).replace("", "0")
    levels = pd.to_numeric(text, errors="coerce").to_numpy(float, na_value=np.nan)
    return levels if np.isfinite(levels).all() else None


def _column(layer: Any, role: str, given: Any, name: str) -> Any:
    if given is False:
        return None
    if given is not None and not isinstance(given, str):
        raise BadInput(f"{role} must be the name of a column, not a {type(given).__name__}")
    if given is not None:
        return layer[column_named(layer, given, name)]
    usual = columns_matching(layer.columns, _USUAL_NAMES[role])
    if usual and role in ("direction", "speed"):
        if len(usual) > 1:
            raise BadInput(f"{name} has the columns {usual}; say which is the {role}")
        warn(f"Taking the {role} from the column {usual[0]!r}.")
    if role == "name":  # One column may hold the name without its "Street" or "Avenue".
        usual.sort(key=lambda heading: -_text(layer[heading]).str.len().sum())
    return layer[usual[0]] if usual else None


def _text(column: pd.Series) -> pd.Series:
    return column.astype("str").fillna("").str.strip().reset_index(drop=True)


def _classes(words: pd.Series) -> pd.Series:
    """Classes that we do not know are plain roads."""
    known = [*NO_ROADS, *CARRIERS, *(kind for mode in MODES for kind in profile(mode).classes)]
    # TIGER's other letters are for water, rails and boundaries.
    others = words.where(words.str.fullmatch(r"[c-r]\d{4}"), "road")
    return words.map({kind: kind for kind in known} | _TIGER).fillna(others)


def _oneways(column: pd.Series) -> pd.Series:
    words = _text(column).str.lower().str.removesuffix(".0")
    meanings = _ONEWAY | {"": "no"}
    if (words == "b").any():  # Only beside "both" are F and T sure to be "from" and "to".
        meanings |= {"f": "yes", "t": "-1"}
    if not words.isin(["ft", "tf", "s", "e", "w"]).any():  # There N is "closed", or north.
        meanings["n"] = "no"
    if len(unknown := words[~words.isin(meanings)].unique()):
        raise BadInput(
            f"cannot tell what {list(unknown[:5])} in {column.name!r} mean as directions; use "
            "1 (along the line), -1 and 0 (both ways), or set direction to another column or False"
        )
    return words.map(meanings)


def _speeds(column: pd.Series, unit: str | None, where: tuple[float, float]) -> pd.Series:
    text, heading = _text(column), str(column.name).lower()
    if unit is not None:
        checks.one_of(unit, "speed_unit", ("km/h", "mph"))
    elif "mph" in heading:
        unit = "mph"
    elif re.search("kph|kmh|^maxspeed$", heading):
        unit = "km/h"
    bare = cells.degrees(text) > 0
    if unit is None and bare.any() and country_at(*where) in _MPH_COUNTRIES:
        raise BadInput(f"the column {column.name!r} may be in km/h or mph; set speed_unit")
    text = text.mask(bare, text + f" {unit or 'km/h'}")
    if unread := sum(speed_limit(value) is None for value in text[text != ""]):
        warn(f"{unread:,} values of {column.name!r} are no speed; those streets get the default.")
    return text
