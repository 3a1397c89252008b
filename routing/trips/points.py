"""The many ways in which users give a point, reduced to coordinates or a name."""

import re
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import shapely

from routing.arrays import Array, Floats
from routing.errors import BadInput

_DEGREES = r"\s*([-+\u2212]?\d+(?:\.\d*)?)°?\s*"
_COORDINATES = re.compile(rf"\s*[(\[]?{_DEGREES}[,; ]{_DEGREES}[)\]]?\s*")
_LAT_NAMES, _LON_NAMES = ("lat", "latitude", "y"), ("lon", "lng", "long", "longitude", "x")


class Points(NamedTuple):
    """Coordinates are NaN where a point is missing or is given by name."""

    lat: Floats
    lon: Floats
    names: dict[int, str]
    labels: Any = None  # The caller's index, if there was one.


def as_points(points: Any, argument: str) -> Points:
    """One point or many: pairs, names, Shapely geometries, or a pandas or GeoPandas table."""
    if hasattr(points, "to_crs"):
        return _from_geopandas(points, argument)
    if hasattr(points, "columns"):
        lat, lon = (_column(points, names, argument) for names in (_LAT_NAMES, _LON_NAMES))
        return Points(lat, lon, {}, points.index)
    if is_one_point(points):
        return from_each([points], [argument])
    if not np.iterable(points):
        raise _not_a_point(points, argument)
    labels = getattr(points, "index", None) if hasattr(points, "iloc") else None
    if isinstance(points, dict):
        labels, points = list(points), list(points.values())
    items = points if isinstance(points, np.ndarray | list | tuple) else list(points)
    if (table := _as_table(items)) is not None:
        return Points(table[:, 0].copy(), table[:, 1].copy(), {}, labels)
    return from_each(items, [argument] * len(items))._replace(labels=labels)


def _as_table(items: Any) -> Floats | None:
    """The quick way, for pairs of numbers."""
    if len(items) and not _is_pair(items[0]):
        return None
    try:
        return np.array(items, float).reshape(len(items), 2)
    except (TypeError, ValueError):
        return None


def from_each(items: Sequence[Any] | Array, arguments: Sequence[str]) -> Points:
    lat, lon, names = np.empty(len(items)), np.empty(len(items)), {}
    for position, item in enumerate(items):
        point = _one_point(item, arguments[position])
        if isinstance(point, str):
            names[position], point = point, (np.nan, np.nan)
        lat[position], lon[position] = point
    return Points(lat, lon, names)


def _is_pair(item: Any) -> bool:
    if not isinstance(item, tuple | list | np.ndarray) or getattr(item, "ndim", 1) != 1:
        return False
    return (
        len(item) == 2 and isinstance(item[0], float | Real) and isinstance(item[1], float | Real)
    )


def is_one_point(item: Any) -> bool:
    is_row = hasattr(item, "iloc") and "geometry" in item.index
    return _is_pair(item) or isinstance(item, str | shapely.Geometry) or is_row


def typed_coordinates(text: str) -> tuple[float, float] | None:
    if typed := _COORDINATES.fullmatch(text):
        lat, lon = (float(number.replace("\u2212", "-")) for number in typed.groups())
        return lat, lon
    return None


def _one_point(item: Any, argument: str) -> tuple[float, float] | str:
    if _is_pair(item):
        return item[0], item[1]
    if isinstance(item, str):
        return typed_coordinates(item) or item
    if item is None or (isinstance(item, float) and np.isnan(item)):
        return np.nan, np.nan
    if isinstance(item, shapely.Geometry):
        inside = shapely.point_on_surface(item)
        return (np.nan, np.nan) if inside.is_empty else (inside.y, inside.x)
    if hasattr(item, "to_crs") or hasattr(item, "columns"):
        if len(item) != 1:
            raise BadInput(f"{argument} must be one point, but has {len(item):,} rows")
        table = as_points(item, argument)
        return table.lat[0], table.lon[0]
    if is_one_point(item):
        return _one_point(item["geometry"], argument)
    raise _not_a_point(item, argument)


def _not_a_point(item: Any, argument: str) -> BadInput:
    return BadInput(f"{argument} must be (lat, lon), a geometry or a street name, not {item!r:.80}")


def _from_geopandas(table: Any, argument: str) -> Points:
    geometry = table.geometry
    if not (shapely.get_type_id(geometry.array) <= 0).all():
        geometry = geometry.representative_point()
    if geometry.crs is not None:
        geometry = geometry.to_crs(4326)
    lat, lon = np.full(len(geometry), np.nan), np.full(len(geometry), np.nan)
    xy, row = shapely.get_coordinates(geometry.array, return_index=True)
    lon[row], lat[row] = xy.T
    if geometry.crs is None and len(xy) and (np.abs(xy) > 360).any(axis=1).all():
        raise BadInput(f"{argument} has no CRS and is not in degrees; use set_crs")
    return Points(lat, lon, {}, table.index)


def _column(table: Any, names: tuple[str, ...], argument: str) -> Floats:
    import pandas as pd

    columns = {str(column).strip().lower(): column for column in table.columns}
    for name in names:
        if name in columns:
            numbers = pd.to_numeric(table[columns[name]], errors="coerce")
            return np.array(numbers.to_numpy(float, na_value=np.nan))
    raise BadInput(f"{argument} needs a geometry, or a column named {' or '.join(names)}")
