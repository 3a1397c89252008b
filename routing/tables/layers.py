"""Reads GIS files, through GeoPandas."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely

from routing.support.errors import BadFile, BadInput
from routing.support.files import content_of
from routing.support.notices import warn
from routing.tables import json_files
from routing.tables.archives import zipped
from routing.tables.file_names import GIS_FILES, JSON, PARQUET, kind_of

CHOOSE_LAYER = "choose one with layer=, or in a command as FILE:LAYER"


def read_layer(path: Path, layer: str | None, prefer: str = "") -> Any:
    """A GeoDataFrame, or a DataFrame if the file has no geometry.

    Of several layers that are not empty, the only one of the geometry type `prefer` will do.
    """
    import pyarrow
    import pyogrio.errors

    try:
        with _warnings_as_notices(path):
            return _read(path, layer, prefer)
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
        is_damaged = any(words in str(error) for words in ("malformed", "not recognized as"))
        cause = f"it is damaged or cut off, or is no {kind_of(path)} file" if is_damaged else error
        raise BadFile(f"cannot read {path}: {cause}") from None


@contextmanager
def _warnings_as_notices(path: Path) -> Iterator[None]:
    """GDAL tells of the flaws in a file by Python's warnings, once for each look at it."""
    with warnings.catch_warnings(record=True, action="always", category=RuntimeWarning) as caught:
        yield
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        warn(f"{path}: {message}")


def _read(path: Path, layer: str | None, prefer: str) -> Any:
    if kind_of(path) in PARQUET:
        import pyarrow.parquet

        has_geometry = b"geo" in (pyarrow.parquet.read_schema(path).metadata or {})
        return (gpd if has_geometry else pd).read_parquet(path)
    if kind_of(path) in JSON:
        return _read_json(path)
    source, name = _chosen(_layers(path), path, layer, prefer)
    _check_shapefile_is_whole(path)
    return gpd.read_file(source, layer=name)


def _read_json(path: Path) -> Any:
    content = json_files.read_json(path)
    if (records := json_files.records_in(content, path)) is not None:
        if any(
            isinstance(shape := record.get("geometry"), dict) and "type" in shape
            for record in records
        ):
            features = [
                {"geometry": record.pop("geometry", None), "properties": record}
                for record in records
            ]
            return gpd.GeoDataFrame.from_features(features, 4326)
        if any(isinstance(record.get("coordinates"), list) for record in records):
            raise BadInput(
                f"coordinates in {path} may be latitude or longitude first; give lat and lon"
            )
        return pd.json_normalize(records)
    mended = json_files.whole_geojson(content, path)
    is_plain = mended is None and path.suffix.lower() in JSON
    return gpd.read_file(path.absolute() if is_plain else BytesIO(mended or content_of(path)))


class _Layer(NamedTuple):
    source: str
    name: str
    geometry_type: str


def _layers(path: Path) -> list[_Layer]:
    sources = [str(path.absolute())]
    if path.suffix.lower() == ".zip":
        sources = [f"/vsizip/{path.absolute()}/{name}" for name in zipped(path, GIS_FILES)]
        if not sources:
            raise BadFile(f"{path} holds no Shapefile, other GIS file or table")
    elif path.suffix.lower() == ".gz":
        sources = [f"/vsigzip/{path.absolute()}"]
    return [
        _Layer(source, name, kind if isinstance(kind, str) else "")
        for source in sources
        for name, kind in gpd.list_layers(source).itertuples(index=False)
    ]


def _chosen(layers: list[_Layer], path: Path, name: str | None, prefer: str) -> tuple[str, str]:
    import pyogrio

    names = [layer.name for layer in layers]
    if name is not None:
        layers = [layer for layer in layers if layer.name.casefold() == str(name).casefold()]
        if not layers:
            raise BadInput(f"{path} has no layer {name!r}; it has {names}")
    narrowings: tuple[Callable[[_Layer], Any], ...] = (
        lambda layer: layer.geometry_type,
        # GPX lists each point of a track once more.
        lambda layer: kind_of(path) != ".gpx" or not layer.name.endswith("_points"),
        lambda layer: pyogrio.read_info(*layer[:2], force_feature_count=True)["features"],
        lambda layer: (
            (prefer or ("Point" if kind_of(path) == ".gpx" else "")) in layer.geometry_type
        ),
    )
    for keeps in narrowings:
        if len(layers) > 1:
            layers = list(filter(keeps, layers)) or layers
    if not layers:
        raise BadFile(f"{path} has no rows")
    if len(layers) > 1:
        raise BadInput(f"{path} has the layers {[layer.name for layer in layers]}; {CHOOSE_LAYER}")
    return layers[0][:2]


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
    """The table with a CRS: its own, else `crs` if that fits, else degrees if they can be that."""
    xy = shapely.bounds(table.geometry.array)
    xy = xy[np.isfinite(xy).all(axis=1)]
    is_projected = len(xy) > 0 and (np.abs(xy) > 360).any(axis=1).mean() > 0.5
    # GeoJSON is in degrees by definition, whatever it really holds.
    if table.crs is not None and not (table.crs.is_geographic and is_projected):
        return table
    if is_projected and (crs is None or as_crs(crs).is_geographic):
        raise BadInput(
            f"{where} is not in degrees and names no CRS; give one, such as crs=EPSG:3067"
        )
    return table.set_crs(4326 if crs is None else as_crs(crs), allow_override=True)


def as_crs(crs: Any) -> pyproj.CRS:
    try:
        return pyproj.CRS.from_user_input(crs)
    except pyproj.exceptions.CRSError:
        raise BadInput(f"crs {crs!r} is not a coordinate reference system") from None


def is_in(table: Any, crs: Any) -> bool:
    return bool(table.crs.to_2d().equals(as_crs(crs).to_2d(), ignore_axis_order=True))
