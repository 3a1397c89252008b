"""Opens an OSM file of any format as OPL text."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from xml.etree.ElementTree import ParseError

import osmium

from routing.sources.osm import elements, opl
from routing.support.errors import BadFile
from routing.support.files import opened, unpacking
from routing.tables import json_files
from routing.tables.file_names import JSON, kind_of

_FORMATS = {
    ".pbf": "pbf",
    ".osm": "osm",
    ".osh": "osm",
    ".xml": "osm",
    ".opl": "opl",
    ".o5m": "o5m",
}


def is_osm_file(path: Path) -> bool:
    if kind_of(path) not in JSON:
        return kind_of(path) in _FORMATS
    with unpacking(path), opened(path) as file:
        start = file.read(2000)
    return b'"elements"' in start and b'"features"' not in start


@contextmanager
def osm_text(path: Path) -> Iterator[opl.Text]:
    kind = _FORMATS.get(kind_of(path))
    if kind is None or (kind == "osm" and elements.needs_own_reading(path)):
        yield _from_elements(path)
        return
    kind += path.suffix.lower() if path.suffix.lower() != kind_of(path) else ""
    with TemporaryDirectory(prefix="routing-", ignore_cleanup_errors=True) as folder:
        copy = Path(folder) / "copy.opl"
        with copy.open("w+b") as file:
            # Paths and not text, which osmium cannot open on Windows unless it is ASCII. Absolute,
            # because it would fetch a name that starts with "http:".
            with _reading(path), _writing(copy) as writer:
                # With no name it vanishes however we end. Windows does not allow that.
                with suppress(OSError):
                    copy.unlink()
                    copy.parent.rmdir()
                with osmium.io.Reader(osmium.io.File(path.absolute(), kind)) as reader:
                    osmium.apply(reader, writer)
            yield opl.Text(file)


def _from_elements(path: Path) -> opl.Text:
    try:
        if kind_of(path) not in JSON:
            return elements.as_text(elements.xml_elements(path))
        reply = json_files.read_json(path)
        json_files.check_complete(reply.get("remark"), path)
        return elements.as_text(reply["elements"])
    except (ParseError, *elements.MALFORMED) as error:
        raise BadFile(f"cannot read {path} as OpenStreetMap data: {error!r}") from None


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as error:
        if "Write failed" in str(error):
            raise BadFile(f"no room in {gettempdir()} to unpack {path}: {error}") from None
        raise BadFile(f"cannot read {path} as OpenStreetMap data: {error}") from None


@contextmanager
def _writing(copy: Path) -> Iterator[osmium.SimpleWriter]:
    writer = osmium.SimpleWriter(osmium.io.File(copy, opl.FORMAT), overwrite=True)
    try:
        yield writer
        writer.close()
    except BaseException:
        try:
            writer.close()
        except RuntimeError:
            # A writer that cannot be closed, as on a full disk, aborts the process if it is freed.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(writer))
        raise
