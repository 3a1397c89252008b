"""Reads the height of the ground from rasters, through rasterio."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, cos, radians, sqrt
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage

from routing.streets.heights import HIGHEST, LOWEST
from routing.support.arrays import Floats
from routing.support.errors import BadFile, BadInput
from routing.support.files import existing_file
from routing.support.groups import Groups
from routing.support.notices import warn
from routing.support.parallel import run_blocks
from routing.support.sphere import METRES_PER_DEGREE, haversine, wrap
from routing.tables.archives import zipped

try:
    import rasterio
    from rasterio import warp, windows
    from rasterio.errors import NotGeoreferencedWarning, RasterioError
    from rasterio.fill import fillnodata
    from rasterio.transform import Affine
except ImportError:
    raise BadInput(
        "elevation needs rasterio; install the extra: pip install '.[elevation]'"
    ) from None

_DRIVERS = {".tif": "GTiff", ".tiff": "GTiff", ".hgt": "SRTMHGT"}
_METRES_PER_UNIT = {
    "cm": 0.01,
    "dm": 0.1,
    "mm": 0.001,
    "ft": 0.3048,
    "foot": 0.3048,
    "feet": 0.3048,
    "us survey foot": 1200 / 3937,
}
# In cells of the grid that all rasters are brought onto.
_BLOCK, _MARGIN, _NARROW_GAP, _BLUR = 1024, 48, 15, 1.2


def raster_files(given: Any) -> list[Path]:
    """From a file, a folder or a list of such."""
    if not isinstance(given, str | PathLike):
        if not isinstance(given, list | tuple | Iterator) or not (given := list(given)):
            raise BadInput(f"elevation must be a raster, a folder or a list, not {given!r:.80}")
        return [file for each in given for file in raster_files(each)]
    kinds, folder = (*_DRIVERS, ".zip"), Path(given).expanduser()
    if not folder.is_dir():
        if existing_file(given).suffix.lower() not in kinds:
            raise BadFile(f"cannot tell what {given} holds; expected .tif, .hgt or .hgt.zip")
        return [folder]
    files = [
        file
        for file in sorted(folder.rglob("[!.]*"))
        if file.suffix.lower() in _DRIVERS or file.name.lower().endswith(".hgt.zip")
    ]
    if not files:
        raise BadFile(f"the folder {given} has no .tif, .hgt or .hgt.zip file")
    return files


class _Raster:
    def __init__(self, path: Path, member: str = "") -> None:
        self._path, self._driver = path, _DRIVERS[Path(member or path).suffix.lower()]
        self._source = f"/vsizip/{path.absolute()}/{member}" if member else path.absolute()
        quietly = warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning)
        with quietly, self._opened() as data:
            if data.crs is None or data.transform.is_identity:
                raise BadFile(f"{path} does not say where it lies: it has no CRS")
            if data.count >= 3 and data.dtypes[0] == "uint8":
                raise BadFile(f"{path} is a picture in colour, and not heights")
            self.box = warp.transform_bounds(data.crs, 4326, *_ordered(data.bounds))
            corners = np.array([0, 1, 0]) + data.width // 2, np.array([0, 0, 1]) + data.height // 2
            lon, lat = np.array(warp.transform(data.crs, 4326, *(data.transform @ corners)))
            self.cell_metres = float(haversine(lat[0], lon[0], lat[1:], lon[1:]).max())
            self._unit = (data.units[0] or data.crs.to_dict().get("vunits", "")).lower()
            self.is_unit_in_doubt = not self._unit and "f" in data.crs.linear_units.lower()

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        try:
            with rasterio.open(self._source, driver=self._driver) as data:
                yield data
        except RasterioError:
            naming = ", or not named such as N43E007.hgt" * (self._driver == "SRTMHGT")
            raise BadFile(f"cannot read {self._path}: it is damaged or cut off{naming}") from None

    def touches(self, west: float, south: float, east: float, north: float) -> bool:
        left, bottom, right, top = self.box
        reach = (right - left) % 360.001 + east - west
        return bool(south <= top and bottom <= north and (east - left) % 360 <= reach)

    def paint(self, grid: Floats, placing: Affine, step_metres: float) -> None:
        """Lay its heights over a grid in degrees."""
        box = rasterio.transform.array_bounds(*grid.shape, placing)
        with self._opened() as data:
            west, south, east, north = warp.transform_bounds(4326, data.crs, *box)
            xs, ys = np.array([[west, west, east, east], [south, north, south, north]])
            columns, rows = (
                (max(int(at.min()) - 2, 0), min(ceil(at.max()) + 2, size))
                for at, size in zip(~data.transform @ (xs, ys), data.shape[::-1], strict=True)
            )
            if columns[0] >= columns[1] or rows[0] >= rows[1]:
                return
            window = windows.Window.from_slices(rows, columns)
            thinning = max(step_metres / self.cell_metres // 3, 1)
            shape = ceil(window.height / thinning), ceil(window.width / thinning)
            values = data.read(1, window=window, out_shape=shape, masked=True, out_dtype="float32")
            unit = _METRES_PER_UNIT.get(self._unit.replace("us-", ""), 1)
            with np.errstate(over="ignore"):
                metres = (values.filled(np.nan) * data.scales[0] + data.offsets[0]) * unit
            metres[(metres < LOWEST) | (metres > HIGHEST)] = np.nan
            widening = Affine.scale(window.width / shape[1], window.height / shape[0])
            warp.reproject(
                metres,
                grid,
                src_transform=data.window_transform(window) @ widening,
                src_crs=data.crs,
                src_nodata=np.nan,
                dst_transform=placing,
                dst_crs=4326,
                dst_nodata=np.nan,
                init_dest_nodata=False,
                resampling=warp.Resampling.bilinear,
            )


def _ordered(box: Any) -> tuple[float, ...]:
    return (*np.minimum(box[:2], box[2:]), *np.maximum(box[:2], box[2:]))


def _rasters_in(path: Path) -> list[_Raster]:
    members = zipped(path, tuple(_DRIVERS)) if path.suffix.lower() == ".zip" else [""]
    if not members:
        raise BadFile(f"{path} holds no .tif or .hgt file")
    return [_Raster(path, member) for member in members]


def ground_heights(files: list[Path], lat: Floats, lon: Floats) -> Floats:
    """Smoothed, with voids filled, and NaN beyond the rasters. The finest lies on top."""
    box = lon.min(), lat.min(), lon.max(), lat.max()
    rasters = [each for path in files for each in _rasters_in(path) if each.touches(*box)]
    heights = np.full(len(lat), np.nan)
    if not rasters:
        return heights
    if any(raster.is_unit_in_doubt for raster in rasters):
        warn("The raster is in feet across, and names no unit for heights; taking metres.")
    rasters.sort(key=lambda raster: -raster.cell_metres)
    # With a blur that goes as the root of the cell, the same noise leaves the same false gradient.
    root = sqrt(max(rasters[-1].cell_metres, 3))
    step = 4.5 * root / METRES_PER_DEGREE
    across = step / max(cos(radians((box[1] + box[3]) / 2)), 0.05)
    row, column = (box[3] - lat) / step, (lon - box[0]) / across
    block = (row // _BLOCK * (column.max() // _BLOCK + 1) + column // _BLOCK).astype(np.int32)
    blocks = Groups(block, int(block.max()) + 1)
    used = np.flatnonzero(blocks.sizes).tolist()

    def fill(turn: slice) -> None:
        some = blocks[used[turn.start]]
        cells = np.array([row[some], column[some]])
        corner = np.floor(cells.min(axis=1)) - _MARGIN
        grid = np.full((cells.max(axis=1) - corner).astype(int) + _MARGIN, np.nan, np.float32)
        west, north = float(wrap(box[0] + corner[1] * across)), box[3] - corner[0] * step
        for shift in (0, 360)[: 1 + (west + grid.shape[1] * across > 180)]:
            placing = Affine(across, 0, west - shift, 0, -step, north)
            for raster in rasters:
                if raster.touches(*rasterio.transform.array_bounds(*grid.shape, placing)):
                    raster.paint(grid, placing, step * METRES_PER_DEGREE)
        heights[some] = _sampled(grid, cells - corner[:, None] - 0.5, noise=root)

    run_blocks(fill, len(used), 1, "Heights", None)
    return heights


def _sampled(grid: Floats, cells: Floats, noise: float) -> Floats:
    """Smoothing moves no height by more than `noise`, so that a cliff stays where it is."""
    is_known = np.isfinite(grid)
    if not is_known.any():
        return np.full(cells.shape[1], np.nan)
    is_covered = is_known
    if not is_known.all():
        bridged = ndimage.minimum_filter(ndimage.maximum_filter(is_known, _NARROW_GAP), _NARROW_GAP)
        is_covered = ndimage.binary_fill_holes(bridged)
        nearest = ndimage.distance_transform_edt(~is_known, None, False, True)
        grid = grid[tuple(nearest)]
        if (is_void := is_covered & ~is_known).any():
            grid = fillnodata(grid, ~is_void, _BLOCK)
    smooth = grid + (ndimage.gaussian_filter(grid, _BLUR) - grid).clip(-noise, noise)
    heights = ndimage.map_coordinates(smooth, cells, np.float64, order=1)
    is_near = ndimage.map_coordinates(is_covered, cells, np.float32, order=1) > 0
    return np.where(is_near, heights, np.nan)
