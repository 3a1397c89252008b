"""The many ways in which users give a point, reduced to coordinates or a name."""

import re
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import shapely

from routing.support.arrays import Array, Floats
from routing.support.errors import BadInput
from routing.tables.file_names import is_point_file

_DEGREES = r"\s*([-+\u2212]?\d+(?:\.\d*)?)°?\s*"
_COORDINATES = re.compile(rf"\s*[(\[]?{_DEGREES}[,; ]{_DEGREES}[)\]]?\s*")
_NUMBER, _SEQUENCE = (float, Real), (tuple, list, np.ndarray)


class Points(NamedTuple):
    """Coordinates are NaN where a point is missing or is given by name."""

    lat: Floats
    lon: Floats
    names: dict[int, str]
    labels: Any = None  # The caller's index, if there was one.
    shapes: Any = None  # The caller's geometries in degrees, if there were any.


def as_points(points: Any, argument: str) -> Points:
    """One point or many: pairs, names, Shapely geometries, a table, or a file of one."""
    points = as_table_if_file(points)
    if hasattr(points, "to_crs") or hasattr(points, "columns"):
        return _from_table(points, argument)
    if is_one_point(points):
        points = [points]
    if not np.iterable(points):
        raise _not_a_point(points, argument)
    labels = getattr(points, "index", None) if hasattr(points, "iloc") else None
    if isinstance(points, dict):
        labels, points = list(points), list(points.values())
    items = points if isinstance(points, np.ndarray | list | tuple) else list(points)
    if (table := _as_table(items)) is not None:
        return Points(table[:, 0].copy(), table[:, 1].copy(), {}, labels)
    return from_each(items, [argument] * len(items))._replace(labels=labels, shapes=_shapes(items))


def _shapes(items: Any) -> Any:
    """The items as geometries, if that is what they are."""
    if not all(isinstance(item, shapely.Geometry | None) for item in items):
        return None
    from geopandas.array import from_shapely

    return from_shapely(list(items), crs=4326)


def _as_table(items: Any) -> Floats | None:
    """The quick way, for pairs of numbers."""
    if len(items) and not _is_pair(items[0]):
        return None
    try:
        return np.array(items, float).reshape(len(items), 2)
    except (TypeError, ValueError):
        return None


def from_each(items: Sequence[Any] | Array, arguments: Sequence[str]) -> Points:
    lat = np.empty(len(items))
    lon = np.empty(len(items))
    names = {}
    for position, item in enumerate(items):
        point = _one_point(item, arguments[position])
        if isinstance(point, str):
            names[position], point = point, (np.nan, np.nan)
        lat[position], lon[position] = point
    return Points(lat, lon, names)


def _is_pair(item: Any) -> bool:
    if not isinstance(item, _SEQUENCE) or getattr(item, "ndim", 1) != 1:
        return False
    return len(item) == 2 and isinstance(item[0], _NUMBER) and isinstance(item[1], _NUMBER)


def is_one_point(item: Any) -> bool:
    return _is_pair(item) or isinstance(item, str | shapely.Geometry) or _is_row(item)


def _is_row(item: Any) -> bool:
    """Of a table of points."""
    if not hasattr(item, "iloc") or item.ndim != 1:
        return False
    from routing.tables.columns import coordinate_columns

    numeric = [heading for heading, value in item.items() if isinstance(value, _NUMBER)]
    return "geometry" in item.index or len(coordinate_columns(numeric)) == 2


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
    if _is_row(item):
        return _one_point(
            item["geometry"] if "geometry" in item.index else item.to_frame().T, argument
        )
    raise _not_a_point(item, argument)


def _not_a_point(item: Any, argument: str) -> BadInput:
    return BadInput(f"{argument} must be (lat, lon), a geometry or a street name, not {item!r:.80}")


def as_table_if_file(points: Any) -> Any:
    if not is_point_file(points):
        return points
    from routing.tables.point_files import read_points

    return read_points(points)


def _from_table(table: Any, argument: str) -> Points:
    from routing.tables.columns import point_columns
    from routing.tables.layers import with_crs
    from routing.tables.point_files import with_geometry

    if not hasattr(table, "to_crs"):
        table = with_geometry(table[point_columns(table.columns, argument)], None, argument)
    geometry = shapes = with_crs(table.geometry, None, argument).to_crs(4326)
    if not (shapely.get_type_id(shapes.array) <= 0).all():
        geometry = shapes.representative_point()
    lat, lon = np.full(len(geometry), np.nan), np.full(len(geometry), np.nan)
    xy, row = shapely.get_coordinates(geometry.array, return_index=True)
    lon[row], lat[row] = xy.T
    return Points(lat, lon, {}, table.index, shapes.array)
