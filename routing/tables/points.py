"""The many ways in which users give points, reduced to coordinates or names."""

from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import shapely

from routing.support.arrays import Floats
from routing.support.errors import BadInput
from routing.tables.columns import coordinate_columns, point_columns
from routing.tables.coordinates import typed_angle, typed_point
from routing.tables.file_names import is_point_file

Point = tuple[float, float] | str  # A latitude and longitude, or a name.

_NUMBER = (float, Real)
_MISSING = (np.nan, np.nan)


class Points(NamedTuple):
    """Coordinates are NaN where a point is missing or is given by name."""

    lat: Floats
    lon: Floats
    names: dict[int, str]
    labels: Any = None  # The caller's index, if there was one.
    shapes: Any = None  # The caller's geometries in degrees, if there were any.
    table: Any = None  # The caller's table, whose columns other arguments may name.

    @classmethod
    def of(cls, points: Sequence[Point]) -> "Points":
        names = {at: point for at, point in enumerate(points) if isinstance(point, str)}
        pairs = [_MISSING if at in names else point for at, point in enumerate(points)]
        lat, lon = np.array(pairs, float).reshape(-1, 2).T.copy()
        return cls(lat, lon, names)

    def each(self) -> list[Point]:
        pairs = zip(self.lat.tolist(), self.lon.tolist(), strict=True)
        return [self.names.get(at, pair) for at, pair in enumerate(pairs)]


def as_points(points: Any, argument: str) -> Points:
    """One point or many: pairs, names, Shapely geometries, a table, or a file of one."""
    if is_point_file(points):
        from routing.tables.point_files import read_points

        points = read_points(points)
    if _is_table(points):
        return _from_table(points, argument)
    if _is_one(points):
        points = [points]
    if isinstance(points, AbstractSet):
        raise BadInput(f"{argument} is a set, which has no order; give a list")
    if not np.iterable(points):
        raise _not_a_point(points, argument)
    labels = getattr(points, "index", None) if hasattr(points, "iloc") else None
    if isinstance(points, Mapping):
        labels, points = list(points), points.values()
    items = points if isinstance(points, np.ndarray | list | tuple) else list(points)
    if (pairs := _plain_pairs(items)) is not None:
        return Points(pairs[:, 0].copy(), pairs[:, 1].copy(), {}, labels)
    each = Points.of([one_point(item, argument) for item in items])
    return each._replace(labels=labels, shapes=_shapes(items))


def one_point(item: Any, argument: str) -> Point:
    if _is_pair(item):
        return item[0], item[1]
    if item is None or (isinstance(item, float) and np.isnan(item)):
        return _MISSING
    if isinstance(item, shapely.Geometry):
        _refuse_several_in_one([item], argument)
        inside = shapely.point_on_surface(item)
        return _MISSING if inside.is_empty else (inside.y, inside.x)
    if (point := _point_of_row(item, argument)) is not None:
        return point
    if isinstance(item, str) and not is_point_file(item):
        return typed_point(item) or item
    if not (_is_table(item) or is_point_file(item) or isinstance(item, list | Mapping)):
        raise _not_a_point(item, argument)
    several = as_points(item, argument).each()
    if len(several) != 1:
        raise BadInput(f"{argument} must be one point, but has {len(several):,}")
    return several[0]


def _not_a_point(item: Any, argument: str) -> BadInput:
    return BadInput(f"{argument} must be (lat, lon), a geometry or a street name, not {item!r:.80}")


def _is_table(item: Any) -> bool:
    return hasattr(type(item), "to_crs") or hasattr(type(item), "columns")


def _is_one(item: Any) -> bool:
    is_plain = _is_pair(item) or isinstance(item, str | shapely.Geometry)
    return is_plain or _point_of_row(item, "a point") is not None


def _is_pair(item: Any) -> bool:
    if not isinstance(item, tuple | list | np.ndarray) or getattr(item, "ndim", 1) != 1:
        return False
    if len(item) != 2 or (hasattr(item, "_fields") and coordinate_columns(list(item._fields))):
        return False
    return isinstance(item[0], _NUMBER) and isinstance(item[1], _NUMBER)


def _point_of_row(item: Any, argument: str) -> Point | None:
    """A Series, mapping or named tuple whose headings say where it is. None for anything else."""
    if _is_table(item) or not any(hasattr(item, name) for name in ("items", "_asdict")):
        return None
    row = item._asdict() if hasattr(item, "_asdict") else item
    headings = [heading for heading in row.keys() if isinstance(heading, str)]  # noqa: SIM118
    if "geometry" in headings and isinstance(row["geometry"], shapely.Geometry | None):
        return one_point(row["geometry"], argument)
    # Points may themselves be labelled "x" and "y", or "lat".
    cells = {name: row[name] for found in coordinate_columns(headings) for name in found}
    if not cells or not all(map(_may_be_a_coordinate, cells.values())):
        return None
    values = [cells[heading] for heading in point_columns(cells, argument)]
    if len(values) == 1:
        return one_point(values[0], argument)
    lat, lon = (typed_angle(value)[0] if isinstance(value, str) else value for value in values)  # type: ignore[index]
    return lat, lon


def _may_be_a_coordinate(value: Any) -> bool:
    return isinstance(value, _NUMBER) or (isinstance(value, str) and typed_angle(value) is not None)


def _plain_pairs(items: Any) -> Floats | None:
    """The quick way, for pairs of numbers."""
    if isinstance(items, list | tuple) and not set(map(type, items)) <= {tuple, list, np.ndarray}:
        return None
    if len(items) and not _is_pair(items[0]):
        return None
    try:
        return np.array(items, float).reshape(len(items), 2)
    except (TypeError, ValueError):
        return None


def _shapes(items: Any) -> Any:
    """The items as geometries, if that is what they are."""
    if not all(isinstance(item, shapely.Geometry | None) for item in items):
        return None
    from geopandas.array import from_shapely

    return from_shapely(list(items), crs=4326)


def _refuse_several_in_one(shapes: Any, argument: str) -> None:
    is_many = shapely.get_type_id(shapes) == shapely.GeometryType.MULTIPOINT
    if (is_many & (shapely.get_num_geometries(shapes) > 1)).any():
        raise BadInput(f"{argument} has a MultiPoint, which is no one place; give its points")


def _plain_degrees(table: Any, argument: str) -> Floats | None:
    """The quick way, for columns of numbers that can be nothing else."""
    if hasattr(table, "to_crs") or len(columns := point_columns(table.columns, argument)) != 2:
        return None
    if any(table[column].dtype != np.float64 for column in columns):
        return None
    degrees = np.array([table[column] for column in columns])
    return degrees if (np.abs(degrees) <= [[90], [180]]).all() else None


def _from_table(table: Any, argument: str) -> Points:
    from routing.tables.layers import with_crs
    from routing.tables.point_files import with_geometry

    if not hasattr(table, "index"):  # A column's bare array, which has a CRS and no labels.
        from geopandas import GeoSeries

        return _from_table(GeoSeries(table), argument)._replace(labels=None, table=None)
    if (plain := _plain_degrees(table, argument)) is not None:
        return Points(plain[0], plain[1], {}, table.index, None, table)
    located = table
    if not hasattr(table, "to_crs"):
        located = with_geometry(table[point_columns(table.columns, argument)], None, argument)
    geometry = shapes = with_crs(located.geometry, None, argument).to_crs(4326)
    if not (shapely.get_type_id(shapes.array) <= 0).all():
        _refuse_several_in_one(shapes.array, argument)
        geometry = shapes.representative_point()
    lat, lon = np.full(len(geometry), np.nan), np.full(len(geometry), np.nan)
    xy, row = shapely.get_coordinates(geometry.array, return_index=True)
    lon[row], lat[row] = xy.T
    return Points(lat, lon, {}, table.index, shapes.array, table)
