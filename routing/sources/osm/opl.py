"""Turns OPL, osmium's line-per-object text format, into arrays.

A Python object per node would take ten times as long as having osmium write this text and cutting
it up with NumPy. Spaces, commas and equals signs within values are escaped, so they always delimit:

    n1 v3 dV Tbarrier=gate x-8.61 y41.15
    w2 v1 dV Thighway=primary,name=Rua%20%Nova Nn1,n3
    r4 v2 dD Ttype=restriction Mw2@from,n3@via,w5@to
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import IO, NamedTuple

import numpy as np

from routing.profiles.tag_values import Tags
from routing.sources.osm.extract import Member, Relation
from routing.support.arrays import Bools, Floats, Ints, offsets, ranges, run_starts
from routing.support.compiled import kernel

FORMAT = "opl,add_metadata=version"

_VERSION, _VISIBLE, _TAGS, _LAST = range(4)  # The fields after the id.
_BLOCK_BYTES = 2**21
_DECIMALS = 7
_NO_NUMBER = -(2**63)
_MEMBER = re.compile(r"([nwr])(-?\d+)@([^,]*)")


class Objects(NamedTuple):
    """Some lines of a text."""

    text: bytes
    start: Ints  # Of each line,
    fields: Ints  # and [line, field] of each value. One more is past the end of the line.

    @classmethod
    def of(cls, text: bytes) -> "Objects":
        return cls(text, *_cut(np.frombuffer(text, np.uint8)))

    @property
    def _codes(self) -> Ints:
        return np.frombuffer(self.text, np.uint8)

    def take(self, which: Ints | Bools) -> "Objects":
        return Objects(self.text, self.start[which], self.fields[which])

    def kinds(self) -> Ints:
        return self._codes[self.start]

    def ids(self) -> Ints:
        return _numbers(self._codes, self.start + 1, 0)

    def versions(self) -> Ints:
        return self._numbers(_VERSION, 0)

    def are_deleted(self) -> Bools:
        return np.asarray(self._codes[self.fields[:, _VISIBLE]] == ord("D"))

    def locations(self) -> tuple[Floats, Floats]:
        """Latitudes and longitudes. A node without a location gets one far off the globe."""
        lat, lon = (self._numbers(field, _DECIMALS) / 10**_DECIMALS for field in (_LAST + 1, _LAST))
        return lat, lon

    def _numbers(self, field: int, decimals: int) -> Ints:
        return _numbers(self._codes, self.fields[:, field].copy(), decimals)

    def _values(self, field: int) -> Iterator[bytes]:
        spans = self.fields[:, field : field + 2].tolist()
        return (self.text[start : after - 2] for start, after in spans)

    def tags(self) -> list[Tags]:
        return list(map(_tags, self._values(_TAGS)))

    def are_tagged(self, beginnings: Sequence[str]) -> Bools:
        """Whether each has a tag that begins in one of these ways, such as "highway="."""
        words = ["=".join(map(escaped, word.split("=", 1))).encode() for word in beginnings]
        first, codes = offsets(np.array(list(map(len, words)))), b"".join(words)
        return _are_tagged(self._codes, self.fields, np.frombuffer(codes, np.uint8), first)

    def way_nodes(self) -> tuple[Ints, Ints]:
        """How many nodes each way has, and their ids."""
        marks = np.flatnonzero(self._codes == ord("n"))
        first = np.searchsorted(marks, self.fields[:, _LAST])
        sizes = np.searchsorted(marks, self.fields[:, _LAST + 1] - 2) - first
        return sizes, _numbers(self._codes, marks[ranges(first, sizes)[1]] + 1, 0)

    def relations(self) -> list[Relation]:
        members = (_MEMBER.findall(text.decode()) for text in self._values(_LAST))
        return [
            Relation(tags, [Member(kind, int(ref), role) for kind, ref, role in found])
            for tags, found in zip(self.tags(), members, strict=True)
        ]


class Text:
    """A whole file. Only the newest version of an object counts, and none if that is deleted."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._blocks: list[tuple[int, int, bytes]] = []  # Offset, size and kinds of object.
        file.seek(0)
        last, is_tidy = np.full(128, _NO_NUMBER), True
        while text := file.read(_BLOCK_BYTES) + file.readline():
            objects = Objects.of(text)
            kinds, ids = objects.kinds(), objects.ids()
            present = bytes(kind for kind in b"nwr" if kind in kinds)
            self._blocks.append((file.tell() - len(text), len(text), present))
            for kind in present:
                rising = np.append(last[kind], ids[kinds == kind])
                is_tidy, last[kind] = is_tidy and bool((rising[1:] > rising[:-1]).all()), rising[-1]
            is_tidy = is_tidy and not objects.are_deleted().any()
        self._outdated = np.zeros(0, np.int64) if is_tidy else self._find_outdated()

    def objects(self, kind: str) -> Iterator[Objects]:
        """Those of one kind, "n", "w" or "r", a block at a time."""
        for offset, objects in self._read(kind.encode()):
            is_current = ~np.isin(objects.start + offset, self._outdated)
            yield objects.take((objects.kinds() == ord(kind)) & is_current)

    def _read(self, kind: bytes) -> Iterator[tuple[int, Objects]]:
        for offset, size, kinds in self._blocks:
            if kind in kinds:
                self._file.seek(offset)
                yield offset, Objects.of(self._file.read(size))

    def _find_outdated(self) -> Ints:
        """Their offsets. Of equal versions the longest stays, as Overpass repeats them bare."""
        parts = [
            (
                o.fields[:, -1] - o.start,
                o.versions(),
                o.ids(),
                o.kinds(),
                o.are_deleted(),
                o.start + at,
            )
            for at, o in self._read(b"")
        ]
        size, version, osmid, kind, deleted, offset = map(np.concatenate, zip(*parts, strict=True))
        order = np.lexsort((size, deleted, version, osmid, kind))[::-1]
        is_newest = run_starts(osmid[order]) | run_starts(kind[order])
        return np.sort(offset[order[~is_newest | deleted[order]]])


def escaped(text: str) -> str:
    return re.sub(r"[\x00-\x20,=@%\ud800-\udfff]", lambda found: f"%{ord(found[0]):x}%", text)


@lru_cache(maxsize=4096)
def _tags(text: bytes) -> Tags:
    return dict(map(_tag, text.split(b","))) if text else {}


@lru_cache(maxsize=2**14)
def _tag(text: bytes) -> tuple[str, str]:
    key, _, value = text.decode(errors="replace").partition("=")
    return _unescaped(key), _unescaped(value)


def _unescaped(text: str) -> str:
    parts = text.split("%")
    parts[1::2] = [chr(int(code, 16)) for code in parts[1::2]]
    return "".join(parts)


@kernel
def _cut(codes: Ints) -> tuple[Ints, Ints]:
    count = 0
    for code in codes:
        count += code == 10  # A newline.
    start, fields = np.zeros(count + 1, np.int64), np.empty((count, _LAST + 2), np.int64)
    line = field = 0
    for at in range(len(codes)):
        if codes[at] <= 32:
            if field < _LAST + 2:
                fields[line, field] = at + 2
            field += 1
            if codes[at] == 10:
                line, field = line + 1, 0
                start[line] = at + 1
    return start[:count], fields


@kernel
def _are_tagged(codes: Ints, fields: Ints, words: Ints, first: Ints) -> Bools:
    found = np.zeros(len(fields), np.bool_)
    for line in range(len(fields)):
        start = fields[line, _TAGS]
        for at in range(start, fields[line, _TAGS + 1] - 2):
            for word in range(len(first) - 1 if at == start or codes[at - 1] == 44 else 0):  # ","
                letter = first[word]
                while (
                    letter < first[word + 1] and words[letter] == codes[at + letter - first[word]]
                ):
                    letter += 1
                found[line] |= letter == first[word + 1]
    return found


@kernel
def _numbers(codes: Ints, starts: Ints, decimals: int) -> Ints:
    """The numbers that begin at `starts`, as whole multiples of 10 ** -decimals."""
    numbers = np.empty(len(starts), np.int64)
    for item in range(len(starts)):
        negative = codes[starts[item]] == 45  # "-"
        at = first = starts[item] + negative
        value, point = 0, -1
        while 48 <= codes[at] <= 57 or codes[at] == 46:  # A digit or "."
            if codes[at] == 46:
                point = at + 1
            else:
                value = value * 10 + codes[at] - 48
            at += 1
        for _ in range(decimals - (at - point if point >= 0 else 0)):
            value *= 10
        numbers[item] = _NO_NUMBER if at == first else -value if negative else value
    return numbers
