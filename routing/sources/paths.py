"""Tells files, samples and places apart."""

import os
import re
from os import PathLike
from pathlib import Path
from typing import Any

from routing.errors import BadFile, BadInput
from routing.sources import layers
from routing.sources.samples import SAMPLES, sample_path

TEXT_TABLES = (".csv", ".tsv", ".txt", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_WITH_LAYERS = "|".join(map(re.escape, (".gpkg", ".zip", *WORKBOOKS)))


def is_point_file(value: Any) -> bool:
    """As against a street's name."""
    suffixes = TEXT_TABLES + WORKBOOKS + layers.SUFFIXES
    return isinstance(value, PathLike) or (
        isinstance(value, str) and value.lower().endswith(suffixes)
    )


def file_and_layer(text: str) -> tuple[str, str | None]:
    """Takes FILE:LAYER apart. Any other text has no layer."""
    parts = re.fullmatch(f"(.+(?:{_WITH_LAYERS})):(.+)", text, re.IGNORECASE)
    return (parts[1], parts[2]) if parts and not os.path.exists(text) else (text, None)


def existing_file(source: str | PathLike[str]) -> Path:
    if not isinstance(source, str | PathLike):
        raise BadInput(f"expected a file or the name of a sample, not {type(source).__name__}")
    path = Path(source).expanduser()
    if path.is_file():
        if not os.access(path, os.R_OK):
            raise BadFile(f"cannot read {path}: permission denied")
        if path.stat().st_size == 0:
            raise BadFile(f"{path} is empty")
        return path
    if isinstance(source, str) and (sample := sample_path(source)):
        return sample
    if path.is_dir():
        raise BadFile(f"{path} is a folder, not a file")
    hint = f"; the samples are {' and '.join(SAMPLES)}, and routing.download fetches a place"
    raise BadFile(f"no such file: {path}{'' if looks_like_path(str(source)) else hint}")


def looks_like_path(text: str) -> bool:
    """Whether a name was meant as a file, so that a slip in it is never sent to a geocoder."""
    has_suffix = re.search(r"\.([A-Za-z][A-Za-z0-9]{1,9}|7z)$", text.strip())
    # "Biel/Bienne, Switzerland" is a place.
    has_folder = re.search(r"[/\\]", text) and ", " not in text
    return bool(has_suffix or has_folder or text.startswith(("~", ".", "/")))


def is_local(source: str | PathLike[str]) -> bool:
    """Whether something is to be loaded, as against downloaded."""
    if not isinstance(source, str):
        return True
    return looks_like_path(source) or Path(source).is_file() or sample_path(source) is not None
