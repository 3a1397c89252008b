"""The tags of many things, with each distinct text kept once."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from routing.support.arrays import Array, Bools, Ints, offsets, ranges

Tags: TypeAlias = Mapping[str, str]

_ODD_FACTORS = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9], np.uint64)


class Texts:
    """UTF-8 spans, decoded only once they are needed."""

    def __init__(self, codes: Ints, start: Ints, end: Ints) -> None:
        self.codes, self.start, self.end = codes, start, end

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Texts":
        encoded = [string.encode(errors="replace") for string in strings]
        first = offsets(np.fromiter(map(len, encoded), np.int64))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), first[:-1], first[1:])

    def decoded(self, numbers: Ints) -> list[str]:
        data = self.codes.data
        spans = zip(self.start[numbers].tolist(), self.end[numbers].tolist(), strict=True)
        return [str(data[start:end], "utf-8", "replace") for start, end in spans]

    @cached_property
    def strings(self) -> Array:
        return np.fromiter(self.decoded(np.arange(len(self.start))), object)


class TagTable(NamedTuple):
    """Row r has the tags from first[r] to first[r + 1]. Keys and values are numbers of texts."""

    first: Ints
    key: Ints
    value: Ints
    texts: Texts

    @classmethod
    def of(cls, rows: Sequence[Tags]) -> "TagTable":
        number: dict[str, int] = {}
        words = (word for tags in rows for tag in tags.items() for word in tag)
        pairs = np.fromiter((number.setdefault(word, len(number)) for word in words), np.int32)
        first = offsets(np.fromiter(map(len, rows), np.int64))
        return cls(first, pairs[::2].copy(), pairs[1::2].copy(), Texts.of(number))

    @classmethod
    def joined(cls, tables: Iterable["TagTable"]) -> "TagTable":
        number: dict[str, int] = {}
        none = np.zeros(0, np.int32)
        sizes, keys, values = [none], [none], [none]
        for table in tables:
            new = np.zeros(len(table.texts.start), np.int32)
            new[table.key] = new[table.value] = 1
            used = np.flatnonzero(new)
            new[used] = [number.setdefault(word, len(number)) for word in table.texts.decoded(used)]
            sizes.append(np.diff(table.first))
            keys.append(new[table.key])
            values.append(new[table.value])
        first = offsets(np.concatenate(sizes))
        return cls(first, np.concatenate(keys), np.concatenate(values), Texts.of(number))

    @property
    def rows(self) -> int:
        return len(self.first) - 1

    def take(self, rows: Ints) -> "TagTable":
        sizes = self.first[rows + 1] - self.first[rows]
        items = ranges(self.first[rows], sizes)[1]
        return TagTable(offsets(sizes), self.key[items], self.value[items], self.texts)

    def dicts(self) -> list[dict[str, str]]:
        keys, values = (self.texts.strings[codes].tolist() for codes in (self.key, self.value))
        spans = zip(self.first[:-1].tolist(), self.first[1:].tolist(), strict=True)
        return [dict(zip(keys[a:b], values[a:b], strict=True)) for a, b in spans]

    def key_names(self) -> dict[int, str]:
        used = np.flatnonzero(np.bincount(self.key))
        return dict(zip(used.tolist(), self.texts.decoded(used), strict=True))

    def _with_keys(self, keys: Collection[str]) -> tuple[Ints, Ints]:
        """The tags that have these keys, and their rows."""
        is_wanted = np.zeros(len(self.texts.start), bool)
        is_wanted[[code for code, name in self.key_names().items() if name in keys]] = True
        items = np.flatnonzero(is_wanted[self.key])
        return items, np.searchsorted(self.first, items, side="right") - 1

    def column(self, key: str, missing: Any = "") -> Array:
        items, rows = self._with_keys([key])
        values = np.full(self.rows, missing, object)
        values[rows] = self.texts.strings[self.value[items]]
        return values

    def kinds(self, keys: Collection[str]) -> tuple[list[dict[str, str]], Ints]:
        """The distinct sets of tags with these keys, and which of them each row has."""
        items, rows = self._with_keys(keys)
        mixed = (self.key[items].astype(np.uint64) << 32 | self.value[items].astype(np.uint64)) + 1
        for factor in _ODD_FACTORS:
            mixed = (mixed ^ mixed >> 29) * factor
        first = np.searchsorted(rows, np.arange(self.rows + 1))
        sums = np.append(np.uint64(0), np.cumsum(mixed ^ mixed >> 32))
        _, examples, kind = np.unique(np.diff(sums[first]), return_index=True, return_inverse=True)
        few = TagTable(first, self.key[items], self.value[items], self.texts).take(examples)
        return TagTable.joined([few]).dicts(), kind

    def mapped(self, function: Callable[[Tags], Any], keys: Collection[str]) -> Array:
        """What a function makes of each row's tags with these keys. Like rows are read once."""
        distinct, kind = self.kinds(keys)
        return np.fromiter(map(function, distinct), object)[kind]

    def marked(self, marks: Mapping[str, Collection[str] | None]) -> Bools:
        """Whether each row has one of these keys, with one of its values or, for None, any."""
        found = np.zeros(self.rows, bool)
        for code, name in self.key_names().items():
            if name in marks:
                items = np.flatnonzero(self.key == code)
                if (wanted := marks[name]) is not None:
                    used = np.unique(self.value[items])
                    fits = [word in wanted for word in self.texts.decoded(used)]
                    items = items[np.isin(self.value[items], used[fits])]
                found[np.searchsorted(self.first, items, side="right") - 1] = True
        return found
