"""Arrays as short text for a page. assets/base.js unpacks them."""

import base64
import zlib
from typing import Any, NamedTuple

import numpy as np

from routing.support.arrays import Array, Floats, Ints
from routing.support.sphere import EARTH_RADIUS

_WORLD = 256  # Leaflet's pixels round the equator at zoom 0.
_FINEST_METRES, _MOST_UNITS = 0.5, 2**18
_MERCATOR_LIMIT = 85.0511


def pack(values: Array) -> str:
    """Whole numbers as zigzag differences, a byte plane at a time, deflated: small ones vanish."""
    differences: Ints = np.diff(values.astype(np.int32), prepend=np.int32(0))
    zigzag = ((differences << 1) ^ (differences >> 31)).astype("<i4")
    planes = zigzag.view(np.uint8).reshape(-1, 4).T.tobytes()
    return base64.b64encode(zlib.compress(planes, 4)).decode()


def pack_reals(values: Floats) -> dict[str, Any]:
    """To five or six significant digits of the largest."""
    finite = np.where(np.isfinite(values), values, 0)
    unit = 10.0 ** (np.floor(np.log10(np.abs(finite).max(initial=0) or 1)) - 4)
    return {"unit": unit, "values": pack(np.rint(finite / unit))}


def _mercator(lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
    north = np.arcsinh(np.tan(np.radians(np.clip(lat, -_MERCATOR_LIMIT, _MERCATOR_LIMIT))))
    return _WORLD * (lon / 360 + 0.5), _WORLD * (0.5 - north / (2 * np.pi))


class PageUnits(NamedTuple):
    """Whole-number coordinates in Web Mercator, fine enough for the region that a page shows."""

    left: float
    top: float
    unit: float  # In pixels at zoom 0.
    metres: float  # Per unit, on the ground.

    @classmethod
    def over(cls, lat: Floats, lon: Floats) -> "PageUnits":
        x, y = _mercator(np.array([lat.min(), lat.max()]), np.array([lon.min(), lon.max()]))
        metres_per_pixel = 2 * np.pi * EARTH_RADIUS * np.cos(np.radians(lat.mean())) / _WORLD
        unit = max(_FINEST_METRES / metres_per_pixel, max(np.ptp(x), np.ptp(y)) / _MOST_UNITS)
        return cls(float(x[0]), float(y[1]), float(unit), float(unit * metres_per_pixel))

    def place(self, lat: Floats, lon: Floats) -> tuple[Ints, Ints]:
        x, y = _mercator(lat, lon)
        across, down = np.rint((x - self.left) / self.unit), np.rint((y - self.top) / self.unit)
        return across.astype(np.int64), down.astype(np.int64)
