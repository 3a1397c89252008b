"""Arrays as short text for a page. assets/packing.js unpacks them."""

import base64
import json
import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from routing.support.arrays import Array, Floats, Ints
from routing.support.sphere import EARTH_RADIUS

_WORLD = 256  # Leaflet's pixels round the equator at zoom 0.
_FINEST_METRES, _MOST_UNITS = 0.5, 2**18
_MERCATOR_LIMIT = 85.0511
_LARGEST_SINGLE = 1e38


def pack(values: Array) -> str:
    """Whole numbers as zigzag differences, a byte plane at a time, deflated: small ones vanish."""
    differences: Ints = np.diff(values.astype(np.int32), prepend=np.int32(0))
    zigzag = ((differences << 1) ^ (differences >> 31)).astype("<i4")
    planes = zigzag.view(np.uint8).reshape(-1, 4).T.tobytes()
    return _deflated(planes, zlib.Z_RLE)  # On these it is both smaller and quicker.


def pack_reals(values: Floats) -> dict[str, str]:
    """Each to more than five significant digits of its own."""
    singles = values.clip(-_LARGEST_SINGLE, _LARGEST_SINGLE).astype(np.float32)
    return {"reals": pack((singles.view(np.int32) + 4) >> 3)}


def pack_texts(texts: Iterable[str]) -> dict[str, str]:
    return {"texts": _deflated(json.dumps(list(texts), separators=(",", ":")).encode())}


def _deflated(content: bytes, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> str:
    deflater = zlib.compressobj(4, strategy=strategy)
    return base64.b64encode(deflater.compress(content) + deflater.flush()).decode()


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
