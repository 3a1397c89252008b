"""OpenStreetMap's nodes, ways and relations as columns, a block at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from routing.sources.osm.extract import Member, Relation
from routing.streets.tags import TagTable
from routing.support.arrays import Bools, Floats, Ints, offsets, ranges, run_starts
from routing.support.parallel import in_blocks

Result = TypeVar("Result")

NODE, WAY, RELATION = range(3)
NONE: Ints = np.zeros(0, np.int64)


class Objects(NamedTuple):
    """Of one kind. Columns that it has no use for are empty."""

    kind: int
    osmid: Ints
    version: Ints
    is_deleted: Bools
    tags: TagTable
    lat: Floats = NONE
    lon: Floats = NONE
    first: Ints = NONE  # Of each one's `refs`: a way's nodes, or a relation's members.
    refs: Ints = NONE
    ref_kinds: Ints = NONE
    roles: Ints = NONE  # Among the texts of `tags`.

    def take(self, rows: Ints) -> "Objects":
        own = (self.kind, *(column[rows] for column in self[1:4]), self.tags.take(rows))
        if self.kind == NODE:
            return Objects(*own, self.lat[rows], self.lon[rows])  # type: ignore[arg-type, call-arg]
        sizes = self.first[rows + 1] - self.first[rows]
        items = ranges(self.first[rows], sizes)[1]
        members = (column[items] if len(column) else NONE for column in self[-3:])
        return Objects(*own, NONE, NONE, offsets(sizes), *members)  # type: ignore[arg-type, call-arg]

    def relations(self) -> dict[int, Relation]:
        kinds = ("nwr"[kind] for kind in self.ref_kinds.tolist())
        members = list(map(Member, kinds, self.refs.tolist(), self.tags.texts.decoded(self.roles)))
        tags = TagTable.joined([self.tags]).dicts()
        return {
            osmid: Relation(tags[row], members[self.first[row] : self.first[row + 1]])
            for row, osmid in enumerate(self.osmid.tolist())
        }


Block: TypeAlias = Callable[[], list[Objects]]


class Part(NamedTuple):
    """Where some objects are, and enough about them to tell whether they are worth reading."""

    block: int
    position: int
    kind: int
    lowest: int
    highest: int
    is_tidy: bool  # Its ids rise, and nothing in it is deleted.
    box: tuple[float, ...]  # West, south, east and north of nodes.


class OsmData:
    """A whole file. Only the newest version of an object counts, and none if that is deleted."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        surveys = in_blocks(lambda one: self._survey(one.start), len(blocks), 1, "Reading", None)
        self._parts = [part for parts in surveys for part in parts]
        self._current: dict[Part, Ints] = {}
        for kind in (NODE, WAY, RELATION):
            parts = sorted(
                (part for part in self._parts if part.kind == kind), key=lambda part: part.lowest
            )
            overlap = any(a.highest >= b.lowest for a, b in pairwise(parts))
            if overlap or not all(part.is_tidy for part in parts):
                self._current |= self._find_current(kind)

    def each(
        self, kind: int, work: Callable[[Objects], Result], is_worth: Callable[[Part], bool] = bool
    ) -> Iterator[Result]:
        """What `work` makes of the objects of one kind, a part at a time and on all cores."""
        parts = [part for part in self._parts if part.kind == kind and is_worth(part)]

        def read(one: slice) -> Result:
            part = parts[one.start]
            objects = self._blocks[part.block]()[part.position]
            return work(objects.take(self._current[part]) if part in self._current else objects)

        return in_blocks(
            read, len(parts), 1, f"Reading {('nodes', 'ways', 'relations')[kind]}", None
        )

    def _survey(self, block: int) -> list[Part]:
        return [
            Part(
                *(block, position, o.kind, int(o.osmid.min()), int(o.osmid.max())),
                is_tidy=bool((o.osmid[1:] > o.osmid[:-1]).all() and not o.is_deleted.any()),
                box=(o.lon.min(), o.lat.min(), o.lon.max(), o.lat.max()) if o.kind == NODE else (),
            )
            for position, o in enumerate(self._blocks[block]())
            if len(o.osmid)
        ]

    def _find_current(self, kind: int) -> dict[Part, Ints]:
        """Of equal versions the one with the most tags stays, as Overpass repeats objects bare."""
        found = list(
            self.each(kind, lambda o: (np.diff(o.tags.first), o.is_deleted, o.version, o.osmid))
        )
        *_, deleted, _, osmid = keys = [
            np.concatenate(column) for column in zip(*found, strict=True)
        ]
        newest_first = np.lexsort(keys)[::-1]
        is_current = np.zeros(len(osmid), bool)
        is_current[newest_first[run_starts(osmid[newest_first])]] = True
        rows = np.split(is_current & ~deleted, np.cumsum([len(each[0]) for each in found]))
        parts = (part for part in self._parts if part.kind == kind)
        return dict(zip(parts, map(np.flatnonzero, rows), strict=False))
