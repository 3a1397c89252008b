"""Finds files in zip files."""

import zipfile
from pathlib import Path
from typing import IO

from routing.support.errors import BadFile
from routing.support.files import unpacking
from routing.tables.file_names import kind_of


def zipped(path: Path, kinds: tuple[str, ...]) -> list[str]:
    """The files of these kinds, less the shadows that a Mac adds."""
    with unpacking(path), zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not Path(name).name.startswith("._")]
    shapefiles = (name.lower() for name in names if kind_of(name) == ".shp")
    if {f"{name[:-4]}.dbf" for name in shapefiles} - set(map(str.lower, names)):
        raise BadFile(f"cannot read {path}: a Shapefile's .dbf file is missing")
    found = [name for name in names if kind_of(name) in kinds]
    if ".shp" in kinds:  # Esri's other format is a folder.
        found += sorted({name.partition(".gdb/")[0] + ".gdb" for name in names if ".gdb/" in name})
    return found


def open_only(path: Path, names: list[str], wanted: str) -> IO[bytes]:
    """The content of the one file that `names` must have."""
    if len(names) != 1:
        raise BadFile(f"{path} must hold {wanted}, but holds {names or 'none'}")
    with zipfile.ZipFile(path) as archive:
        try:
            return archive.open(names[0])
        except RuntimeError as error:  # It has a password, or an unknown compression.
            raise BadFile(f"cannot read {path}: {error}") from None
