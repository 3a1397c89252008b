"""Opens an OSM file of any format."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from xml.parsers.expat import ExpatError

from routing.profiles.profile import Profile
from routing.sources.osm import elements
from routing.sources.osm.objects import OsmData
from routing.sources.osm.pbf import DAMAGE, pbf_blocks
from routing.sources.osm.reading import memory_needed
from routing.support.errors import BadFile, BadInput
from routing.support.files import opened, unpacking
from routing.support.memory import check_room, free_memory
from routing.tables import json_files
from routing.tables.archives import open_only, zipped
from routing.tables.file_names import JSON, kind_of

_MOST_PER_BYTE = 100  # Of memory for a PBF file, even one of nothing but streets.
_FORMATS = {
    ".pbf": "pbf",
    ".osm": "osm",
    ".osh": "osm",
    ".xml": "osm",
    ".opl": "opl",
    ".o5m": "o5m",
}


def _format(path: Path) -> str | None:
    return "osm" if path.name.lower().endswith(".osm.zip") else _FORMATS.get(kind_of(path))


def is_osm_file(path: Path) -> bool:
    if kind_of(path) not in JSON:
        return _format(path) is not None
    with unpacking(path), opened(path) as file:
        start = file.read(2000)
    return b'"elements"' in start and b'"features"' not in start


def open_osm(path: Path, whole_for: Profile | None = None) -> OsmData:
    """Every block is read here, so damage shows now. `whole_for` will need all its streets."""
    kind = _format(path)
    compression = "" if path.suffix.lower() == kind_of(path) else path.suffix.lower()
    with _reading(path):
        if kind == "pbf":
            blocks = list(pbf_blocks(path))
            if whole_for and _MOST_PER_BYTE * path.stat().st_size > free_memory():
                advice = "cut out an area with bbox or polygon"
                check_room(memory_needed(blocks, whole_for), f"all of {path.name}", advice)
            return OsmData(blocks)
        if kind is None:
            reply = json_files.read_json(path)
            json_files.check_complete(reply.get("remark"), path)
            return elements.as_data(reply["elements"])
        if kind == "osm":
            with unpacking(path), _xml_file(path) as file:
                return elements.as_data(elements.xml_elements(file, path))
        found = elements.osmium_elements(path, kind + compression)
        return elements.as_data(found, has_inner_shapes=False)


def _xml_file(path: Path) -> IO[bytes]:
    if kind_of(path) == ".zip":
        return open_only(path, zipped(path, (".osm",)), "one .osm file")
    return opened(path)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except (RuntimeError, ExpatError, *DAMAGE, *json_files.MALFORMED) as error:
        cause = f"an element lacks {error}" if isinstance(error, KeyError) else error
        raise BadFile(f"cannot read {path} as OpenStreetMap data: {cause}") from None
