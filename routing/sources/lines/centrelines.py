"""Builds a network from a layer of street centrelines, by giving each line the tags it implies."""

import re
from dataclasses import replace
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely

from routing.profiles.profile import MODES, profile
from routing.profiles.tag_values import speed_limit
from routing.sources import area as areas
from routing.sources.assembly import Recipe
from routing.sources.lines.noding import node_lines
from routing.sources.lines.twins import ways_without_twins
from routing.sources.osm.building import osm_network
from routing.sources.osm.extract import Extract
from routing.streets.network import Network
from routing.support import checks
from routing.support.errors import BadInput
from routing.support.notices import notify
from routing.tables import cells
from routing.tables.columns import column_named
from routing.tables.layers import with_crs

# What a column is called when the user does not say.
_USUAL_NAMES = {
    "direction": "direction|one_?way|dir_?of_?travel|trafdir",
    "speed": "(max_?|posted_?)?(speed|spd)(_?lim(it)?)?(_?(kph|kmh|mph))?|kph|kmh|mph",
    "name": "name|full_?name|st(reet)?_?name|street",
    "highway": "highway|fclass|mtfcc",
}
# Columns that describe a row and not the street: twin lines may differ in these.
_OF_A_ROW = re.compile(r"(id|len|leng|length)$", re.IGNORECASE)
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
# West, south, east, north of the United States and Britain, where a bare speed may be in mph.
_MPH_REGIONS = ((-170, 17, -64, 72), (-8.3, 49.8, 1.8, 61))


def line_network(
    layer: Any,
    recipe: Recipe,
    name: str,
    area: Any,
    /,
    speed_unit: str | None = None,
    tolerance: float = 0.5,
    **columns: Any,
) -> Network:
    """`columns` has the user's choices for `_USUAL_NAMES`: a name, None to look, or False."""
    if not isinstance(layer, gpd.GeoDataFrame | gpd.GeoSeries):
        raise BadInput(f"{name} must be a GeoDataFrame or GeoSeries of lines")
    checks.number(tolerance, "tolerance", "metres", 0, 50)
    layer = with_crs(gpd.GeoDataFrame(geometry=layer) if layer.ndim == 1 else layer, None, name)
    lines, row = shapely.get_parts(layer.geometry.to_crs(4326).array, return_index=True)
    usable = shapely.get_type_id(lines) == shapely.GeometryType.LINESTRING
    usable &= ~shapely.is_empty(lines)
    points, owner = shapely.get_coordinates(lines, return_index=True)
    usable[owner[~np.isfinite(points).all(axis=1)]] = False
    lines, row = lines[usable], row[usable]
    if len(lines) == 0:
        raise BadInput(f"{name} has no lines")
    if skipped := len(layer) - len(np.unique(row)):
        notify(f"{skipped:,} of the {len(layer):,} rows of {name} are not lines, and are left out.")

    lon, lat = shapely.get_coordinates(lines[0])[0]
    to_metres = pyproj.Transformer.from_crs(
        4326, f"+proj=aeqd +lat_0={lat} +lon_0={lon}", always_xy=True
    )
    line, node, xy = node_lines(
        shapely.transform(lines, to_metres.transform, interleaved=False), tolerance
    )
    node_lon, node_lat = (
        np.round(degrees, 9)
        for degrees in to_metres.transform(xy[:, 0], xy[:, 1], direction="INVERSE")
    )
    inside = np.ones(len(xy), bool) if area is None else areas.covers(area, node_lat, node_lon)

    chosen = {role: _column(layer, role, columns.get(role), name) for role in _USUAL_NAMES}
    in_mph_region = any(w <= lon <= e and s <= lat <= n for w, s, e, n in _MPH_REGIONS)
    tags = _tags(chosen, len(layer), speed_unit, in_mph_region).iloc[row]
    numeric = layer.select_dtypes("number").iloc[row]
    numbers = {
        str(heading): numeric[heading].to_numpy(float, na_value=np.nan) for heading in numeric
    }
    telling = [values for heading, values in numbers.items() if not _OF_A_ROW.search(heading)]
    ways = ways_without_twins(line, node, tags, telling)
    extract = Extract(
        node_id=np.flatnonzero(inside),
        node_lat=node_lat[inside],
        node_lon=node_lon[inside],
        node_tags={},
        way_id=ways.id,
        way_size=ways.size,
        way_nodes=ways.nodes,
        way_tags=tags.iloc[ways.line].assign(alt_name=ways.aliases).to_dict("records"),
        clipped=area is not None,
        way_columns={key: values[ways.line] for key, values in ({"row": row} | numbers).items()},
    )
    # A layer's speeds are those of travel, not limits to take a share of.
    unscaled = replace(recipe.profile, share_of_limit=float(recipe.profile.share_of_limit > 0))
    net = osm_network(extract, replace(recipe, profile=unscaled), name)
    net.about = replace(net.about, from_osm=False, counts={"rows_without_a_line": skipped})
    return net


def _column(layer: Any, role: str, given: Any, name: str) -> Any:
    if given is False:
        return None
    if given is not None:
        return layer[column_named(layer, given, name)]
    usual = [
        c for c in layer.columns if re.fullmatch(_USUAL_NAMES[role], str(c).strip(), re.IGNORECASE)
    ]
    if usual and role in ("direction", "speed"):
        if len(usual) > 1:
            raise BadInput(f"{name} has the columns {usual}; say which is the {role}")
        notify(f"Taking the {role} from the column {usual[0]!r}.")
    if role == "name":  # One column may hold the name without its "Street" or "Avenue".
        usual.sort(key=lambda heading: -_text(layer[heading]).str.len().sum())
    return layer[usual[0]] if usual else None


def _text(column: pd.Series) -> pd.Series:
    return column.astype("str").fillna("").str.strip().reset_index(drop=True)


def _tags(
    chosen: dict[str, Any], count: int, speed_unit: str | None, in_mph_region: bool
) -> pd.DataFrame:
    tags = pd.DataFrame({"highway": "road", "oneway": "no", "name": ""}, index=range(count))
    if chosen["name"] is not None:
        tags["name"] = _text(chosen["name"])
    if chosen["highway"] is not None:
        tags["highway"] = _classes(_text(chosen["highway"]).str.lower())
    if chosen["direction"] is not None:
        tags["oneway"] = _oneways(chosen["direction"])
    if chosen["speed"] is not None:
        tags["maxspeed"] = _speeds(chosen["speed"], speed_unit, in_mph_region)
    return tags


def _classes(words: pd.Series) -> pd.Series:
    """Classes that no profile knows are plain roads."""
    known = {
        kind: kind
        for mode in MODES
        for kind in (*profile(mode).speeds, *profile(mode).speeds_if_permitted)
    }
    return words.map(known | _TIGER).fillna("road")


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


def _speeds(column: pd.Series, unit: str | None, in_mph_region: bool) -> pd.Series:
    text, heading = _text(column), str(column.name).lower()
    if unit is not None:
        checks.one_of(unit, "speed_unit", ("km/h", "mph"))
    elif "mph" in heading:
        unit = "mph"
    elif re.search("kph|kmh|^maxspeed$", heading):
        unit = "km/h"
    bare = cells.degrees(text) > 0
    if unit is None and in_mph_region and bare.any():
        raise BadInput(f"the column {column.name!r} may be in km/h or mph; set speed_unit")
    text = text.mask(bare, text + f" {unit or 'km/h'}")
    if unread := sum(speed_limit(value) is None for value in text[text != ""]):
        notify(f"{unread:,} values of {column.name!r} are no speed; those streets get the default.")
    return text
