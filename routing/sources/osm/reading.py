"""Picks what is wanted out of OSM data, whether it came from a file or a download."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from routing.profiles.node_rules import node_marks
from routing.profiles.profile import Profile
from routing.profiles.way_classes import WAY_MARKS, way_class
from routing.profiles.way_rules import way_rules
from routing.sources.area import covers
from routing.sources.osm.extract import Extract, MarkedNodes, Relation, Ways
from routing.sources.osm.objects import NODE, NONE, RELATION, WAY, Block, Objects, OsmData, Part
from routing.sources.splitting import Nodes
from routing.streets.tags import TagTable
from routing.support.arrays import Bools, Ints, offsets, positions_in, run_starts

WantedTags: TypeAlias = Mapping[str, Collection[str] | None]  # As for `TagTable.marked`.

_BLOCKS_IN_A_SAMPLE = 400
_PER_POINT, _PER_OPEN_POINT = 70, 140  # Bytes for each node of a way, and more if it is open.


def read_streets(data: OsmData, area: Any, profile: Profile) -> Extract:
    """We match ways with their nodes ourselves, so that negative ids and unsorted files work."""
    kinds = ["restriction", *(f"restriction:{key}" for key in (*profile.access, "hgv", "bus"))]
    relations = read_relations(data, {"type": kinds, **WAY_MARKS}).values()
    restrictions = [r for r in relations if r.tags.get("type", "").startswith("restriction")]
    squares = [r for r in relations if r.tags.get("type") == "multipolygon" and way_class(r.tags)]
    outlines = [m.ref for square in squares for m in square.members if m.kind == "w"]
    if area is None:
        ways = read_ways(data, WAY_MARKS, outlines, None)
        nodes, marked = read_nodes(data, node_marks(profile), wanted=sorted_ids(ways.nodes))
    else:
        nodes, marked = read_nodes(data, node_marks(profile), area=area)
        ways = read_ways(data, WAY_MARKS, outlines, nodes.osmid)
    return Extract(nodes, marked, ways, restrictions, squares, area)


def memory_needed(blocks: Sequence[Block], profile: Profile) -> float:
    """Bytes to build and index the streets, judged by a sample of the blocks."""
    sample = blocks[:: len(blocks) // _BLOCKS_IN_A_SAMPLE + 1]
    needed = 0
    for ways in (objects for block in sample for objects in block() if objects.kind == WAY):
        ways = ways.take(np.flatnonzero(ways.tags.marked(WAY_MARKS)))
        rule = way_rules(profile, ways.tags, *np.zeros((2, len(ways.osmid))))
        is_open = np.logical_or(rule.forward_ever, rule.backward_ever)
        needed += _PER_POINT * len(ways.refs) + _PER_OPEN_POINT * np.diff(ways.first)[is_open].sum()
    return needed * len(blocks) / max(len(sample), 1)


def sorted_ids(ids: Any) -> Ints:
    ids = np.sort(np.asarray(ids, np.int64))
    return np.asarray(ids[run_starts(ids)])


def read_relations(data: OsmData, marks: WantedTags) -> dict[int, Relation]:
    found = data.each(
        RELATION, lambda some: some.take(np.flatnonzero(some.tags.marked(marks))).relations()
    )
    return dict(sorted((pair for some in found for pair in some.items()), key=lambda pair: pair[0]))


def read_nodes(
    data: OsmData,
    marks: WantedTags,
    *,
    area: Any = None,
    wanted: Ints = NONE,
    any_marked: bool = False,
) -> tuple[Nodes, MarkedNodes]:
    """Those in the area or else with the sorted ids `wanted`, and which of them have a mark."""
    west, south, east, north = (-180, -90, 180, 90) if area is None else area.bounds

    def is_worth(part: Part) -> bool:
        box = part.box
        return not (box[0] > east or box[2] < west or box[1] > north or box[3] < south)

    def pick(nodes: Objects) -> tuple[Nodes, Objects]:
        is_marked = nodes.tags.marked(marks)
        if area is None:
            kept = _among(wanted, nodes.osmid) | (is_marked & any_marked)
            kept &= (np.abs(nodes.lat) <= 90) & (np.abs(nodes.lon) <= 180)
        else:
            kept = covers(area, nodes.lat, nodes.lon)
        located = Nodes(nodes.osmid[kept], nodes.lat[kept], nodes.lon[kept])
        return located, nodes.take(np.flatnonzero(kept & is_marked))

    located, ids = [Nodes(NONE, np.zeros(0), np.zeros(0))], [NONE]

    def tags() -> Iterator[TagTable]:  # Each block is let go as soon as its texts are taken.
        for some, marked in data.each(NODE, pick, is_worth):
            located.append(some)
            ids.append(marked.osmid)
            yield marked.tags

    table = TagTable.joined(tags())
    nodes = Nodes(*map(np.concatenate, zip(*located, strict=True)))
    if (nodes.osmid[1:] < nodes.osmid[:-1]).any():
        order = np.argsort(nodes.osmid)
        nodes = Nodes(*(column[order] for column in nodes))
    return nodes, MarkedNodes(np.concatenate(ids), table)


def read_ways(data: OsmData, marks: WantedTags, also: Sequence[int], touching: Ints | None) -> Ways:
    """Those with a mark or an id in `also`. `touching` has sorted nodes, of which they need one."""
    wanted = sorted_ids(also)

    def pick(ways: Objects) -> Objects:
        if touching is not None:
            hits = np.flatnonzero(_among(touching, ways.refs))
            ways = ways.take(np.unique(np.searchsorted(ways.first, hits, side="right") - 1))
        return ways.take(np.flatnonzero(ways.tags.marked(marks) | _among(wanted, ways.osmid)))

    columns = [(NONE, NONE, NONE)]

    def tags() -> Iterator[TagTable]:
        for ways in data.each(WAY, pick):
            columns.append((ways.osmid, np.diff(ways.first), ways.refs))
            yield ways.tags

    table = TagTable.joined(tags())
    osmid, sizes, nodes = map(np.concatenate, zip(*columns, strict=True))
    return Ways(osmid, offsets(sizes), nodes, table)


def _among(ordered: Ints, ids: Ints) -> Bools:
    """Only the stretch that the ids span is searched, which mostly fits the processor's cache."""
    start = np.searchsorted(ordered, ids.min(initial=2**62))
    end = np.searchsorted(ordered, ids.max(initial=-(2**62)), side="right")
    return np.asarray(positions_in(ordered[start:end], ids) >= 0)
