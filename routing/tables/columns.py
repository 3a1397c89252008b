"""Finds the columns of a table by what people call them."""

import re
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

from routing.support import checks
from routing.support.errors import BadInput

# The surer names, then the less sure.
_LAT = ("lat latitude latitud breite breitengrad intptlat", "y northing ycoord")
_LON = (
    "lon lng long longitude longitud laenge länge längengrad intptlon intptlong",
    "x easting xcoord",
)
_ENDS = {
    "from": {"from", "origin", "orig", "o", "start", "pickup", "home"},
    "to": {"to", "destination", "dest", "d", "end", "dropoff", "work"},
}
_WHOLE_POINT = "geometry geom wkt thegeom coordinates coords latlon latlng latlong"


def _words(heading: Any) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", str(heading)).lower())


def called(headings: list[Any], names: str, in_part: bool) -> list[Any]:
    """The headings that are one of the names or, `in_part`, have one among their words."""
    wanted = set(names.split())
    if in_part:
        return [heading for heading in headings if not wanted.isdisjoint(_words(heading))]
    return [heading for heading in headings if "".join(_words(heading)) in wanted]


def is_latitude(heading: Any) -> bool:
    return bool(called([heading], _LAT[0], in_part=True))


def coordinate_columns(headings: list[Any]) -> list[list[Any]]:
    """The candidates for latitude and for longitude (y and x), or for a whole point, or none."""
    for in_part in (False, True):
        for kinds in zip(_LAT, _LON, strict=True):
            lat, lon = (called(headings, names, in_part) for names in kinds)
            if lat and lon and not set(lat) & set(lon):
                return [lat, lon]
    return [[heading] for heading in called(headings, _WHOLE_POINT, in_part=False)[:1]]


def point_columns(headings: Iterable[Any], where: str) -> list[Any]:
    """The headings for latitude and longitude, or one for the whole point, or none."""
    found = coordinate_columns(list(headings))
    if any(len(candidates) > 1 for candidates in found):
        raise BadInput(
            f"{where} has several columns for a point ({[*found[0], *found[1]]}); keep one pair, "
            "or if its rows are trips choose with end='from' or end='to'"
        )
    return [candidates[0] for candidates in found]


def one_end(trips: Any, end: str, where: str) -> Any:
    """A table of trips without the coordinates of their other end."""
    checks.one_of(end, "end", _ENDS)
    columns = [column for found in coordinate_columns(list(trips.columns)) for column in found]
    others = [column for column in columns if _ENDS[end].isdisjoint(_words(column))]
    if len(columns) - len(others) != 2:
        raise BadInput(
            f"{where} needs columns such as {end}_lat and {end}_lon to be a table of trips"
        )
    if hasattr(trips, "to_crs"):  # The columns say where this end is, whatever the geometry does.
        others.append(trips.geometry.name)
    return trips.drop(columns=others)


def with_index_as_columns(table: Any) -> Any:
    """Those of its levels that have a name of their own."""
    levels = [name for name in table.index.names if name and name not in table.columns]
    return table.reset_index(levels) if levels else table


def columns_like(columns: Iterable[Any], name: str) -> list[Any]:
    return [c for c in columns if str(c).strip().casefold() == str(name).strip().casefold()]


def columns_matching(columns: Iterable[Any], pattern: str) -> list[Any]:
    return [c for c in columns if re.fullmatch(pattern, str(c).strip(), re.IGNORECASE)]


def column_named(table: Any, name: str, where: str) -> Any:
    """The column that a user means, in whatever case."""
    columns = list(getattr(table, "columns", []))
    alike = columns_like(columns, name)
    if name in columns or len(alike) == 1:
        return name if name in columns else alike[0]
    raise BadInput(
        f"{where} has no column {name!r}; it has {', '.join(map(str, columns)) or 'none'}"
    )


def distinct(names: list[str], key: Callable[[str], str] = str) -> list[str]:
    """The names, with a number after each that repeats an earlier one."""
    given, taken, found = set(map(key, names)), set[str](), []
    for name in names:
        if key(name) in taken:
            spellings = (f"{name}.{repeat}" for repeat in count(1))
            name = next(new for new in spellings if key(new) not in given and key(new) not in taken)
        taken.add(key(name))
        found.append(name)
    return found
