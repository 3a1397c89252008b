"""The part of the world that the user asked for."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from routing.support import checks
from routing.support.arrays import Bools, Floats
from routing.support.errors import BadInput
from routing.support.sphere import METRES_PER_DEGREE
from routing.tables.points import one_point

_one_at_a_time = threading.Lock()  # Threads cannot share a prepared geometry.


def from_options(bbox: Sequence[float] | None, polygon: Any) -> BaseGeometry | None:
    if bbox is not None and polygon is not None:
        raise BadInput("give bbox or polygon, not both")
    if bbox is not None:
        return from_bbox(bbox)
    return None if polygon is None else from_polygon(polygon)


def from_bbox(bbox: Sequence[float]) -> BaseGeometry:
    """West above east means across the antimeridian."""
    order = "bbox must be (west, south, east, north) in degrees"
    if hasattr(bbox, "keys"):
        raise BadInput(f"{order}, as four plain numbers")
    try:
        west, south, east, north = map(float, () if isinstance(bbox, str | set) else bbox)
    except (TypeError, ValueError):
        raise BadInput(f"{order}, not {bbox!r}") from None
    if west > 90 and east < -90:
        east += 360
    if not (-90 <= south < north <= 90 and -180 <= west < east <= west + 360):
        raise BadInput(f"{order}, not {bbox!r}")
    return _on_the_map(shapely.box(west, south, east, north))


def from_polygon(polygon: Any, name: str = "polygon") -> BaseGeometry:
    """A Shapely polygon in longitude and latitude, or a GeoPandas object in any CRS."""
    if hasattr(polygon, "to_crs"):
        polygon = (polygon.to_crs(4326) if polygon.crs else polygon).make_valid().union_all()
    if not isinstance(polygon, BaseGeometry) or not (area := shapely.make_valid(polygon)).area:
        raise BadInput(f"{name} must be a Shapely or GeoPandas polygon that has an area")
    west, south, east, north = area.bounds
    if max(abs(south), abs(north)) > 90 or max(abs(west), abs(east)) > 360:
        raise BadInput(
            f"{name} must be in longitude and latitude, or a GeoPandas object with a CRS"
        )
    return _on_the_map(area)


def around(point: Any, radius: float) -> BaseGeometry:
    centre = one_point(point, "point")
    if isinstance(centre, str) or not (abs(centre[0]) < 90 and abs(centre[1]) <= 180):
        raise BadInput(f"point must be (lat, lon) in degrees, not {point!r}")
    lat, lon = centre
    checks.above_zero(radius, "radius", "metres")
    angle = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    reach = radius / METRES_PER_DEGREE / np.cos(angle[1] / 2)  # The sides touch the circle.
    east, north = reach * np.sin(angle) / np.cos(np.radians(lat)), reach * np.cos(angle)
    return _on_the_map(shapely.Polygon(np.column_stack([lon + east, lat + north])))


def _on_the_map(area: BaseGeometry) -> BaseGeometry:
    """Cut an area at the antimeridian, and bring what lies beyond round to the other side."""
    west, _, east, _ = area.bounds
    if west >= -180 and east <= 180:
        return area
    laps = [
        shapely.transform(area, lambda xy, by=by: xy + np.array([by, 0])) for by in (-360, 0, 360)
    ]
    return shapely.union_all(shapely.intersection(laps, shapely.box(-180, -90, 180, 90)))


def square_km(area: BaseGeometry) -> float:
    narrowing = np.cos(np.radians(area.centroid.y))
    return float(area.area * narrowing * (METRES_PER_DEGREE / 1000) ** 2)


def covers(area: BaseGeometry, lat: Floats, lon: Floats) -> Bools:
    west, south, east, north = area.bounds
    inside: Bools = (west <= lon) & (lon <= east) & (south <= lat) & (lat <= north)
    with _one_at_a_time:
        shapely.prepare(area)
        inside[inside] = shapely.intersects_xy(area, lon[inside], lat[inside])
    return inside
