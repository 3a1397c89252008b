"""Rasters of made-up ground, by the metres east and north of a drawn town's corner."""

import numpy as np
import pyproj
import rasterio
from rasterio.transform import from_origin

from tests.drawn import METRES_PER_DEGREE


def write_raster(path, ground, box=(-600, -900, 2600, 600), cell=10, crs=32632, **options):
    """`box` is west, south, east and north in metres from (50, 7), and `cell` in the CRS's unit."""
    narrowing = np.cos(np.radians(50))
    to_crs = pyproj.Transformer.from_crs(4326, crs, always_xy=True)
    east, north = np.reshape(box, (2, 2)).T / METRES_PER_DEGREE
    left, bottom, right, top = to_crs.transform_bounds(
        *np.column_stack([7 + east / narrowing, 50 + north]).ravel()
    )
    x, y = np.meshgrid(
        np.arange(left + cell / 2, right, cell), np.arange(top - cell / 2, bottom, -cell)
    )
    lon, lat = to_crs.transform(x, y, direction="INVERSE")
    heights = ground((lon - 7) * narrowing * METRES_PER_DEGREE, (lat - 50) * METRES_PER_DEGREE)
    units = options.pop("units", None)
    shape = {"height": x.shape[0], "width": x.shape[1], "count": 1, "dtype": "float32"}
    placing = {"crs": f"EPSG:{crs}", "transform": from_origin(left, top, cell, cell)}
    with rasterio.open(path, "w", "GTiff", **shape, **placing, **options) as file:
        file.write(heights.astype("float32"), 1)
        if units:
            file.units = [units]
    return path


def slope(gradient):
    """Up towards the east."""
    return lambda east, _: 200 + gradient * east
