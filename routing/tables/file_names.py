"""Tells the names of files from those of streets and places."""

import os
import re
from os import PathLike
from typing import Any

TEXT_TABLES = (".csv", ".tsv", ".txt", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".geojson", ".json")
PARQUET = (".parquet", ".geoparquet")
WITH_LAYERS = (".gpkg", ".zip", ".kml", ".kmz", ".gpx", ".gml", ".sqlite")
GIS_FILES = (*JSON, *PARQUET, *WITH_LAYERS, ".shp", ".fgb", ".geojsonl", ".geojsons", ".geojsonseq")
_COMPRESSED = (".gz", ".bz2", ".xz")
_WITH_LAYERS = "|".join(map(re.escape, (*WITH_LAYERS, *WORKBOOKS)))


def kind_of(path: str | PathLike[str]) -> str:
    """The suffix that tells what a file holds, under that of any compression."""
    name, suffix = os.path.splitext(os.fspath(path).lower())
    return os.path.splitext(name)[1] if suffix in _COMPRESSED else suffix


def is_point_file(value: Any) -> bool:
    """As against a street's name."""
    kinds = TEXT_TABLES + WORKBOOKS + GIS_FILES
    return isinstance(value, PathLike) or (
        isinstance(value, str) and "." in value and kind_of(value) in kinds
    )


def file_and_layer(text: str) -> tuple[str, str | None]:
    """Takes FILE:LAYER apart. Any other text has no layer."""
    parts = re.fullmatch(f"(.+(?:{_WITH_LAYERS})):(.+)", text, re.IGNORECASE)
    return (parts[1], parts[2]) if parts and not os.path.exists(text) else (text, None)


def looks_like_path(text: str) -> bool:
    """Whether a name was meant as a file, so that a slip in it is never sent to a geocoder."""
    has_suffix = re.search(r"\.([A-Za-z][A-Za-z0-9]{1,9}|7z)$", text.strip())
    # "Biel/Bienne, Switzerland" is a place.
    has_folder = re.search(r"[/\\]", text) and ", " not in text
    return bool(has_suffix or has_folder or text.startswith(("~", ".", "/")))
