"""Reads GIS files, through GeoPandas."""

from pathlib import Path
from typing import Any

from routing.support.errors import BadFile, BadInput

SUFFIXES = (".geojson", ".json", ".gpkg", ".shp", ".zip", ".fgb", ".parquet", ".geoparquet")
CHOOSE_LAYER = "choose one with layer=, or in a command as FILE:LAYER"


def read_layer(path: Path, layer: str | None, crs: Any) -> Any:
    """A GeoDataFrame, or a DataFrame if the file has no geometry. `crs` serves if it names none."""
    import geopandas as gpd
    import pandas as pd
    import pyarrow
    import pyarrow.parquet
    import pyogrio.errors
    import shapely.errors

    try:
        if path.suffix.lower() in (".parquet", ".geoparquet"):
            has_geometry = b"geo" in (pyarrow.parquet.read_schema(path).metadata or {})
            table = (gpd if has_geometry else pd).read_parquet(path)
        else:
            layers = gpd.list_layers(path.absolute()).dropna()["name"].tolist()
            if layer is None and len(layers) > 1:
                raise BadInput(f"{path} has the layers {layers}; {CHOOSE_LAYER}")
            _check_shapefile_is_whole(path)
            chosen = layer if len(layers) > 1 else next(iter(layers), None)
            table = gpd.read_file(path.absolute(), layer=chosen)
    except BadInput:
        raise
    except (
        pyogrio.errors.DataSourceError,
        pyogrio.errors.DataLayerError,
        pyarrow.ArrowException,
        shapely.errors.ShapelyError,
        OSError,
        ValueError,
    ) as error:
        cause = "it is damaged or cut off" if "malformed" in str(error) else error
        raise BadFile(f"cannot read {path}: {cause}") from None
    return with_crs(table, crs, str(path)) if isinstance(table, gpd.GeoDataFrame) else table


def _check_shapefile_is_whole(path: Path) -> None:
    """GDAL would leave out the shapes that are cut off, or all attributes, and give no error."""
    if path.suffix.lower() == ".shp":
        if not any(path.with_suffix(suffix).is_file() for suffix in (".dbf", ".DBF")):
            raise ValueError("its .dbf file is missing")
        with path.open("rb") as file:
            words = int.from_bytes(file.read(28)[24:], "big")
        if path.stat().st_size < 2 * words:
            raise ValueError("it is cut off")


def with_crs(table: Any, crs: Any, where: str) -> Any:
    """Coordinates with no CRS are taken for degrees, unless they cannot be."""
    import numpy as np
    import pyproj
    import shapely

    xy = shapely.bounds(table.geometry.array)
    xy = xy[np.isfinite(xy).all(axis=1)]
    is_projected = len(xy) > 0 and (np.abs(xy) > 360).any(axis=1).mean() > 0.5
    # GeoJSON is in degrees by definition, whatever it really holds.
    if table.crs is not None and not (table.crs.is_geographic and is_projected):
        return table
    if crs is None and is_projected:
        raise BadInput(
            f"{where} is not in degrees and names no CRS; give one, such as crs=EPSG:3067"
        )
    try:
        return table.set_crs(crs or 4326, allow_override=True)
    except pyproj.exceptions.CRSError:
        raise BadInput(f"crs {crs!r} is not a coordinate reference system") from None
