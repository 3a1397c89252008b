"""Finding files, and writing them without ever leaving one half-written."""

import bz2
import glob
import gzip
import lzma
import os
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import IO, Any

from routing.support.errors import BadFile, BadInput

_FORMATS = (
    "bz2 csv fgb geojson gpkg gpx graphml gz html jpeg jpg json osm parquet pbf pdf png "
    "routing shp svg tif tiff webp xlsx xml zip"
)


def as_path(name: Any) -> Path:
    if not isinstance(name, str | PathLike):
        raise BadInput(f"expected the name of a file, not {type(name).__name__}")
    return Path(name).expanduser()


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` only if all goes well."""
    target = as_path(path)
    try:
        if target.exists() and not target.is_file():  # A device or pipe must not be replaced.
            yield target
            return
        target = target.resolve()
        _remove_drafts_of_the_dead(target)
        draft = target.with_name(f".draft-{os.getpid()}-{secrets.token_hex(4)}-{target.name}")
        try:
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise BadFile(f"cannot write {path}: {error.strerror or error}") from None


def _remove_drafts_of_the_dead(target: Path) -> None:
    """A process that is killed cannot remove its own."""
    for draft in target.parent.glob(f".draft-*-{glob.escape(target.name)}*"):
        import psutil

        writer = draft.name.split("-")[1]
        if writer.isdigit() and not psutil.pid_exists(int(writer)):
            draft.unlink(missing_ok=True)


def check_suffix(path: str | PathLike[str], *own: str) -> None:
    """Any name will do but one that promises another format, and may be a file of that format."""
    suffix = as_path(path).suffix.lower()
    if suffix not in own and suffix[1:] in _FORMATS.split():
        raise BadInput(f"{path} would not hold {suffix} data; end its name in {' or '.join(own)}")


def write_text(path: str | PathLike[str], text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def existing_file(source: str | PathLike[str]) -> Path:
    path = as_path(source)
    if path.is_dir():
        raise BadFile(f"{path} is a folder, not a file")
    if not path.is_file():
        raise BadFile(f"no such file: {path}")
    if not os.access(path, os.R_OK):
        raise BadFile(f"cannot read {path}: permission denied")
    if path.stat().st_size == 0:
        raise BadFile(f"{path} is empty")
    return path


def opened(path: Path) -> IO[bytes]:
    """The file's content, unpacked if its name says that it is compressed."""
    openers: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
    return openers.get(path.suffix.lower(), open)(path, "rb")  # type: ignore[no-any-return]


@contextmanager
def unpacking(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise BadFile(f"cannot read {path}: it is damaged or cut off ({error})") from None


def content_of(path: Path) -> bytes:
    with unpacking(path), opened(path) as file:
        return file.read()
