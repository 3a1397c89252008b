"""Turns OPL, osmium's line-per-object text format, into arrays.

A Python object per node would take ten times as long as having osmium write this text and cutting
it up with NumPy. Spaces, commas and equals signs within values are escaped, so they always delimit:

    n1 Tbarrier=gate x-8.61 y41.15
    w2 Thighway=primary,name=Rua%20%Nova Nn1,n3
    r4 Ttype=restriction Mw2@from,n3@via,w5@to
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from routing.profiles.tag_values import Tags
from routing.sources.osm.extract import Member, Relation
from routing.support.arrays import Floats, Ints, ranges
from routing.support.compiled import kernel

FORMAT = "opl,add_metadata=false"
_BLOCK_BYTES = 2**21
_DECIMALS = 7
_NO_NUMBER = -(2**63)
_MEMBER = re.compile(r"([nwr])(-?\d+)@([^,]*)")


class Block:
    """Some whole lines."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self.codes = np.frombuffer(text, np.uint8)
        self.end = np.flatnonzero(self.codes == ord("\n"))
        self.start = np.append(0, self.end[:-1] + 1)
        self.kind = self.codes[self.start]
        self._spaces = np.flatnonzero(self.codes == ord(" "))
        self._first_space = np.searchsorted(self._spaces, self.start)

    def lines(self, kind: str) -> Ints:
        return np.flatnonzero(self.kind == ord(kind))

    def _field(self, lines: Ints, number: int) -> Ints:
        """Where the value starts in the given field after the id."""
        return self._spaces[self._first_space[lines] + number] + 2

    def ids(self, lines: Ints) -> Ints:
        return _numbers(self.codes, self.start[lines] + 1, 0)

    def locations(self, nodes: Ints) -> tuple[Floats, Floats]:
        """Latitudes and longitudes. A node without a location gets one far off the globe."""
        lat, lon = (_numbers(self.codes, self._field(nodes, field), _DECIMALS) for field in (2, 1))
        return lat / 10**_DECIMALS, lon / 10**_DECIMALS

    def tags(self, lines: Ints) -> list[Tags]:
        spans = zip(
            self._field(lines, 0).tolist(), (self._field(lines, 1) - 2).tolist(), strict=True
        )
        return [_tags(self.text[start:end]) for start, end in spans]

    def mentioning(self, lines: Ints, words: tuple[str, ...]) -> Ints:
        """Those of the lines that hold one of the words."""
        found = [match.start() for word in words for match in re.finditer(word.encode(), self.text)]
        return lines[np.isin(lines, np.searchsorted(self.end, found))]

    def way_nodes(self, ways: Ints) -> tuple[Ints, Ints]:
        """How many nodes each way has, and their ids."""
        marks = np.flatnonzero(self.codes == ord("n"))
        first = np.searchsorted(marks, self._field(ways, 1))
        sizes = np.searchsorted(marks, self.end[ways]) - first
        return sizes, _numbers(self.codes, marks[ranges(first, sizes)[1]] + 1, 0)

    def relations(self, lines: Ints) -> dict[int, Relation]:
        spans = zip(self._field(lines, 1), self.end[lines], strict=True)
        members = (_MEMBER.findall(self.text[start:end].decode()) for start, end in spans)
        return {
            osmid: Relation(tags, [Member(kind, int(ref), role) for kind, ref, role in found])
            for osmid, tags, found in zip(
                self.ids(lines).tolist(), self.tags(lines), members, strict=True
            )
        }


def blocks(path: Path, kind: str) -> Iterator[Block]:
    """The blocks that hold objects of one kind."""
    with path.open("rb") as file:
        while text := file.read(_BLOCK_BYTES):
            text += file.readline()
            if text.startswith(kind.encode()) or f"\n{kind}".encode() in text:
                yield Block(text)


@lru_cache(maxsize=4096)
def _tags(text: bytes) -> Tags:
    return dict(map(_tag, text.split(b","))) if text else {}


@lru_cache(maxsize=2**14)
def _tag(text: bytes) -> tuple[str, str]:
    key, _, value = text.decode(errors="replace").partition("=")
    if "%" in value:
        parts = value.split("%")
        parts[1::2] = [chr(int(code, 16)) for code in parts[1::2]]
        value = "".join(parts)
    return key, value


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
