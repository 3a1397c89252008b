"""Geometry on the sphere that OSMnx measures on."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from routing.support.arrays import Floats, Ints

EARTH_RADIUS = 6_371_009.0
METRES_PER_DEGREE = EARTH_RADIUS * np.pi / 180


def haversine(lat1: Any, lon1: Any, lat2: Any, lon2: Any) -> Any:
    """Great-circle metres between points in degrees. Snapping compiles this too."""
    north = np.sin(np.radians(lat2 - lat1) / 2)
    east = np.sin(np.radians(lon2 - lon1) / 2)
    squared = north * north + np.cos(np.radians(lat1)) * np.cos(np.radians(lat2)) * east * east
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.minimum(squared, 1.0)))


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> Floats:
    lat, lon = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


def bearing(lat1: Floats, lon1: Floats, lat2: Floats, lon2: Floats) -> Floats:
    """Degrees clockwise from north, between points that are close together."""
    return np.asarray(np.degrees(np.arctan2((lon2 - lon1) * np.cos(np.radians(lat1)), lat2 - lat1)))


def wrap(degrees: Floats | float) -> Floats:
    """The same angle between -180 and 180. Angles already there keep every digit."""
    return np.asarray(degrees - 360 * np.round(np.divide(degrees, 360)))


def wrap_one(degrees: float) -> float:
    """The same for one number, in a tenth of the time."""
    return degrees if -180 <= degrees <= 180 else (degrees + 180) % 360 - 180


def unwrap(lon: Floats) -> Floats:
    """Let the longitudes of a region across the antimeridian run on past 180."""
    if len(lon) == 0 or np.ptp(lon) <= 180:
        return lon
    eastward = np.where(lon < 0, lon + 360, lon)
    return eastward if np.ptp(eastward) < 180 else lon


def curve_order(lat: Floats, lon: Floats) -> Ints:
    """The order of points along Hilbert's curve, of which any stretch covers a compact area."""
    if len(lat) == 0:
        return np.zeros(0, np.int64)
    scale = 0xFFFF / max(float(np.ptp(lat)), float(np.ptp(lon)), 1e-9)
    x, y = (((degrees - degrees.min()) * scale).astype(np.uint16) for degrees in (lon, lat))
    code = np.zeros(len(lat), np.uint32)
    for bit in reversed(range(16)):
        east, north = x >> bit & 1, y >> bit & 1
        code <<= 2
        code |= 3 * east ^ north
        # The southern quarters are mirrored, each about its own diagonal.
        mirror = (x ^ y ^ -east) & north - 1
        x, y = x ^ mirror, y ^ mirror
    # Sorting the positions along with the codes is quicker than argsort, and stable.
    packed = code.astype(np.uint64) << 32 | np.arange(len(code), dtype=np.uint64)
    return (np.sort(packed) & 0xFFFFFFFF).astype(np.int64)
