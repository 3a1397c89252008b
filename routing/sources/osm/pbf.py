"""Reads .osm.pbf block by block, so that nothing but what is wanted need be held.

The numbers of the fields are those of the format's osmformat.proto and fileformat.proto.
"""

import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from routing.sources.osm.objects import NODE, NONE, RELATION, WAY, Block, Objects
from routing.sources.osm.protobuf import Messages
from routing.streets.tags import TagTable, Texts
from routing.support.arrays import Array, Ints
from routing.support.compiled import kernel

DAMAGE = (ValueError, IndexError, zlib.error)

_LARGEST_HEADER, _LARGEST_BLOCK = 2**16, 2**25
_FEATURES = {b"OsmSchema-V0.6", b"DenseNodes", b"HistoricalInformation"}


def pbf_blocks(path: Path) -> Iterator[Block]:
    with path.open("rb") as file:
        while start := file.read(4):
            if (header_size := int.from_bytes(start)) > _LARGEST_HEADER:
                raise ValueError("it is no PBF file, or is damaged")
            header = Messages.of(file.read(header_size))
            offset, size = file.tell(), int(header.one(3)[0])
            if not 0 < size <= _LARGEST_BLOCK or file.seek(size, 1) > path.stat().st_size:
                raise ValueError("it is cut off")
            if header.content(1) == [b"OSMData"]:
                yield partial(_objects, path, offset, size)
            elif header.content(1) != [b"OSMHeader"]:
                raise ValueError("it has a block of an unknown type")
            elif needed := set(_unpacked(path, offset, size).content(4)) - _FEATURES:
                raise ValueError(f"it needs the feature {needed.pop()!r}")


def _unpacked(path: Path, offset: int, size: int) -> Messages:
    with path.open("rb") as file:
        file.seek(offset)
        blob = Messages.of(file.read(size))
    if (whole := int(blob.one(2)[0])) > _LARGEST_BLOCK:
        raise ValueError("a block is too large")
    for field, codec in ((1, None), (3, "zlib"), (6, "lz4_raw"), (7, "zstd")):
        for content in blob.content(field):
            return Messages.of(_decompressed(content, codec, whole))
    raise ValueError("a block is compressed in an unknown way")


def _decompressed(content: bytes, codec: str | None, size: int) -> bytes:
    if codec is None:
        return content
    if codec == "zlib":
        stream = zlib.decompressobj()
        content = stream.decompress(content, size + 1)
        if not stream.eof:
            raise ValueError("a block is cut off")
        return content
    import pyarrow

    try:
        return bytes(pyarrow.decompress(content, size, codec, asbytes=True))
    except OSError as error:
        raise ValueError(str(error)) from None


def _objects(path: Path, offset: int, size: int) -> list[Objects]:
    block = _unpacked(path, offset, size)
    texts = Texts(block.codes, *block.part(1).spans(1)[:, 2:].T)
    step, corner = block.one(17, default=100)[0], (block.one(19)[0], block.one(20)[0])

    def degrees(steps: list[Ints]) -> list[Array]:
        return [(start + step * count) / 1e9 for start, count in zip(corner, steps, strict=True)]

    found = []
    for group in block.each(2):
        fields = set(group.fields[:, 1].tolist())
        if 1 in fields:
            nodes = group.inner(1)
            lat, lon = degrees([nodes.one(field, signed=True) for field in (8, 9)])
            found.append(Objects(NODE, nodes.one(1, signed=True), *_common(nodes, texts), lat, lon))
        for nodes in group.each(2):
            osmid, *steps = (nodes.lists(field, differences=True)[1] for field in (1, 8, 9))
            found.append(Objects(NODE, osmid, *_dense(nodes, len(osmid), texts), *degrees(steps)))
        if 3 in fields:
            ways = group.inner(3)
            refs = ways.lists(8, differences=True)
            found.append(Objects(WAY, ways.one(1), *_common(ways, texts), NONE, NONE, *refs))
            steps = [ways.lists(field, differences=True)[1] for field in (9, 10)]
            if len(steps[0]):  # The feature LocationsOnWays. Any real node is a later version.
                none = np.zeros(len(refs[1]) + 1, np.int64)
                bare = (none[1:] - 1, none[1:] != 0, TagTable(none, NONE, NONE, texts))
                found.append(Objects(NODE, refs[1], *bare, *degrees(steps)))
        if 4 in fields:
            rels = group.inner(4)
            members = (*rels.lists(9, differences=True), rels.lists(10)[1], rels.lists(8)[1])
            found.append(
                Objects(RELATION, rels.one(1), *_common(rels, texts), NONE, NONE, *members)
            )
    return [_checked(objects) for objects in found]


def _common(objects: Messages, texts: Texts) -> tuple[Ints, Ints, TagTable]:
    """Their versions, whether they are deleted, and their tags."""
    info, (first, keys) = objects.part(4), objects.lists(2)
    return (
        info.one(1),
        info.one(6, default=1) == 0,
        TagTable(first, keys, objects.lists(3)[1], texts),
    )


def _dense(nodes: Messages, count: int, texts: Texts) -> tuple[Ints, Ints, TagTable]:
    version, visible = (nodes.part(5).lists(field)[1] for field in (1, 6))
    first, keys, values = _dense_tags(nodes.lists(10)[1], count)
    return (
        version if len(version) else np.zeros(count, np.int64),
        visible == 0 if len(visible) else np.zeros(count, bool),
        TagTable(first, keys, values, texts),
    )


@kernel
def _dense_tags(numbers: Ints, count: int) -> Any:
    """Keys and values take turns, and a key of 0 ends each node's."""
    first, tags = np.zeros(count + 1, np.int64), np.empty((2, len(numbers) // 2), np.int64)
    at = size = 0
    for node in range(count):
        while at + 1 < len(numbers) and numbers[at]:
            tags[0, size], tags[1, size] = numbers[at], numbers[at + 1]
            at, size = at + 2, size + 1
        at, first[node + 1] = at + 1, size
    return first, tags[0, :size], tags[1, :size]


def _checked(objects: Objects) -> Objects:
    tags, each = objects.tags, [objects.osmid, objects.version, objects.is_deleted]
    each += [objects.lat, objects.lon] if objects.kind == NODE else []
    members = [objects.refs, objects.ref_kinds, objects.roles] if objects.kind == RELATION else []
    texts = len(tags.texts.start)
    ranges = (
        (tags.key, texts),
        (tags.value, texts),
        (objects.roles, texts),
        (objects.ref_kinds, 3),
    )
    if any(len(set(map(len, columns))) > 1 for columns in (each, members, [tags.key, tags.value])):
        raise ValueError("the columns of a block differ in length")
    if any(
        len(numbers) and not 0 <= numbers.min() <= numbers.max() < end for numbers, end in ranges
    ):
        raise ValueError("a block refers to what it does not have")
    return objects
