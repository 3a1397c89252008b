"""Reads the streets of an OSM file, with pyosmium."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import numpy as np
import osmium
from shapely.geometry.base import BaseGeometry

from routing.profiles.node_rules import NODE_MARKS
from routing.profiles.tag_values import Tags
from routing.sources.area import covers
from routing.sources.osm import opl
from routing.sources.osm.extract import Extract, Relation
from routing.support.arrays import Floats, Ints, positions_in
from routing.support.errors import BadFile

FORMATS = {
    ".pbf": "pbf",
    ".osm": "osm",
    ".xml": "osm",
    ".osm.gz": "osm.gz",
    ".xml.gz": "osm.gz",
    ".osm.bz2": "osm.bz2",
    ".xml.bz2": "osm.bz2",
    ".opl": "opl",
}
_NO_IDS: Ints = np.zeros(0, np.int64)


def osm_input(path: Path) -> osmium.io.File | None:
    """None for a file whose name is not that of an OSM file."""
    kinds = (kind for suffix, kind in FORMATS.items() if path.name.lower().endswith(suffix))
    # An absolute path, because osmium would fetch a name that starts with "http:".
    return next((osmium.io.File(str(path.absolute()), kind) for kind in kinds), None)


def read_osm(path: Path, area: BaseGeometry | None) -> Extract:
    """We match ways with their nodes ourselves, so that negative ids and unsorted files work."""
    with _as_text(path) as text:
        nodes = _read_nodes(text, area)
        ways = _read_ways(text, None if area is None else np.sort(nodes[0]))
        relations: dict[int, Relation] = {}
        for block in opl.blocks(text, "r"):
            relations |= block.relations(block.mentioning(block.lines("r"), ("type=restriction",)))
    return Extract(*nodes, *ways, relations, clipped=area is not None)


def read_locations(path: Path) -> tuple[Ints, Floats]:
    """Every node's id, in order, and its longitude and latitude."""
    with _as_text(path) as text:
        ids, lat, lon, _ = _read_nodes(text, None)
    order = np.argsort(ids, kind="stable")
    return ids[order], np.column_stack([lon, lat])[order]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as error:
        if "Write failed" in str(error):
            raise BadFile(f"no room in {gettempdir()} to unpack {path}: {error}") from None
        raise BadFile(f"cannot read {path} as OpenStreetMap data: {error}") from None


@contextmanager
def _as_text(path: Path) -> Iterator[Path]:
    """A temporary copy in OPL, less the ways that are no streets."""
    streets = osmium.filter.KeyFilter("highway", "route")
    streets.enable_for(osmium.osm.WAY)
    with TemporaryDirectory(prefix="routing-", ignore_cleanup_errors=True) as folder:
        text = Path(folder) / "streets.opl"
        with (
            reading(path),
            osmium.io.Reader(osm_input(path)) as reader,  # type: ignore[arg-type]
            _writing(text) as writer,
        ):
            osmium.apply(reader, streets, writer)
        yield text


@contextmanager
def _writing(text: Path) -> Iterator[osmium.SimpleWriter]:
    writer = osmium.SimpleWriter(osmium.io.File(str(text), opl.FORMAT))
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


def _read_nodes(
    text: Path, area: BaseGeometry | None
) -> tuple[Ints, Floats, Floats, dict[int, Tags]]:
    ids, lats, lons = [_NO_IDS], [np.zeros(0)], [np.zeros(0)]
    tags: dict[int, Tags] = {}
    for block in opl.blocks(text, "n"):
        nodes = block.lines("n")
        lat, lon = block.locations(nodes)
        keep = (abs(lat) <= 90) & (abs(lon) <= 180) if area is None else covers(area, lat, lon)
        ids.append(block.ids(nodes[keep]))
        lats.append(lat[keep])
        lons.append(lon[keep])
        marked = block.mentioning(nodes[keep], NODE_MARKS)
        tags.update(zip(block.ids(marked).tolist(), block.tags(marked), strict=True))
    return np.concatenate(ids), np.concatenate(lats), np.concatenate(lons), tags


def _read_ways(text: Path, touching: Ints | None) -> tuple[Ints, Ints, Ints, list[Tags]]:
    """All ways, or those that have one of the sorted node ids `touching`."""
    ids, sizes, nodes = [_NO_IDS], [_NO_IDS], [_NO_IDS]
    tags: list[Tags] = []
    for block in opl.blocks(text, "w"):
        ways = block.lines("w")
        size, node = block.way_nodes(ways)
        if touching is not None:
            ways = np.unique(np.repeat(ways, size)[positions_in(touching, node) >= 0])
            size, node = block.way_nodes(ways)
        ids.append(block.ids(ways))
        sizes.append(size)
        nodes.append(node)
        tags += block.tags(ways)
    return np.concatenate(ids), np.concatenate(sizes), np.concatenate(nodes), tags
