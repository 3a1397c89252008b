"""The file that a network is saved in: named arrays behind a JSON header, under a checksum.

8 bytes   "ROUTING\\n"
4 bytes   the format version, little-endian like all numbers here
4 bytes   a checksum of the version and of all that follows
8 bytes   the length of the header
header    JSON, padded to 8 bytes. Its "arrays" lists the name, type and length of each.
arrays    one after another, each padded to 8 bytes
"""

import json
import mmap
import os
import struct
import zlib
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from routing.support.arrays import Array
from routing.support.errors import BadFile
from routing.support.files import replacing

MAGIC = b"ROUTING\n"
VERSION = 2
_PREAMBLE = struct.Struct("<8sIIQ")
# Bytes. Smaller files are read, so that they can be overwritten. Windows locks what is mapped.
_MAPPED_FROM = 2**28 if os.name == "nt" else 2**24


def is_container(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _checksum(version: int, header_size: int, parts: list[Any]) -> int:
    parts = [struct.pack("<IQ", version, header_size), *parts]
    if version == 1:
        return reduce(lambda checksum, part: zlib.crc32(part, checksum), parts, 0)
    digest = xxhash.xxh3_64()  # Several times quicker.
    for part in parts:
        digest.update(part)
    return digest.intdigest() % 2**32


def _content(path: Path) -> Array:
    if path.stat().st_size < _MAPPED_FROM:
        return np.fromfile(path, np.uint8)
    # Copy on write: processes share the pages, and kernels need no read-only versions.
    with path.open("rb") as file:
        return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY), np.uint8)


def write(path: str | PathLike[str], header: dict[str, Any], arrays: dict[str, Array]) -> None:
    stored = {
        name: np.ascontiguousarray(a, a.dtype.newbyteorder("<")) for name, a in arrays.items()
    }
    listing = [(name, array.dtype.str, len(array)) for name, array in stored.items()]
    text = json.dumps(header | {"arrays": listing}).encode()
    parts: list[Any] = [text + b" " * (-len(text) % 8)]
    for array in stored.values():
        parts += [array.view(np.uint8), bytes(-array.nbytes % 8)]
    size = len(parts[0])
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(
            [_PREAMBLE.pack(MAGIC, VERSION, _checksum(VERSION, size, parts), size), *parts]
        )
        file.flush()
        os.fsync(file.fileno())


def read(path: Path) -> tuple[dict[str, Any], dict[str, Array]]:
    """A ValueError, KeyError or TypeError means a header that no release wrote."""
    content = _content(path)
    if content[: len(MAGIC)].tobytes() != MAGIC or len(content) < _PREAMBLE.size:
        raise BadFile(f"{path} is not a saved network, or is cut off")
    _, version, checksum, size = _PREAMBLE.unpack_from(content.data)
    if version > VERSION:
        raise BadFile(
            f"{path} has format version {version}, which is newer than this release's {VERSION}; "
            "upgrade road-routing"
        )
    body = content[_PREAMBLE.size :]
    if _checksum(version, size, [body]) != checksum:
        raise BadFile(f"{path} is damaged or cut off: its checksum does not match")
    header, arrays = json.loads(body[:size].tobytes()), {}
    for name, kind, length in header["arrays"]:
        if np.dtype(kind).kind not in "biufc" or length < 0:
            raise ValueError(f"{name} is no array of numbers")
        arrays[name] = np.frombuffer(body.data, kind, length, size)
        size += -(-arrays[name].nbytes // 8) * 8
    return header | {"version": version}, arrays
