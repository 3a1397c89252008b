"""Picks the streets out of OSM data, whether it came from a file or a download."""

from collections.abc import Sequence

import numpy as np
from shapely.geometry.base import BaseGeometry

from routing.profiles.node_rules import node_marks
from routing.profiles.profile import Profile
from routing.profiles.tag_values import Tags
from routing.profiles.way_classes import OTHER_WAYS, way_class
from routing.sources.area import covers
from routing.sources.osm.extract import Extract, Relation
from routing.sources.osm.opl import Text
from routing.support.arrays import Floats, Ints, positions_in

_WAY_MARKS = ("highway=", *(f"{key}={value}" for key, value in OTHER_WAYS))
_NO_IDS: Ints = np.zeros(0, np.int64)


def read_streets(text: Text, area: BaseGeometry | None, profile: Profile) -> Extract:
    """We match ways with their nodes ourselves, so that negative ids and unsorted files work."""
    restrictions = list(read_relations(text, ["type=restriction"]).values())
    squares = [
        relation
        for relation in read_relations(text, _WAY_MARKS).values()
        if relation.tags.get("type") == "multipolygon" and way_class(relation.tags)
    ]
    outlines = [m.ref for square in squares for m in square.members if m.kind == "w"]
    nodes = read_nodes(text, area, node_marks(profile))
    ways = read_ways(text, _WAY_MARKS, outlines, None if area is None else np.sort(nodes[0]))
    return Extract(*nodes, *ways, restrictions, squares, area)


def read_relations(text: Text, marks: Sequence[str]) -> dict[int, Relation]:
    found: dict[int, Relation] = {}
    for relations in text.objects("r"):
        wanted = relations.take(relations.are_tagged(marks))
        found.update(zip(wanted.ids().tolist(), wanted.relations(), strict=True))
    return dict(sorted(found.items()))


def read_nodes(
    text: Text, area: BaseGeometry | None, marks: Sequence[str]
) -> tuple[Ints, Floats, Floats, dict[int, Tags]]:
    """The ids and locations of all in the area, and the tags of those that have a mark."""
    ids, lats, lons = [_NO_IDS], [np.zeros(0)], [np.zeros(0)]
    tags: dict[int, Tags] = {}
    for nodes in text.objects("n"):
        lat, lon = nodes.locations()
        keep = (abs(lat) <= 90) & (abs(lon) <= 180) if area is None else covers(area, lat, lon)
        ids.append(nodes.ids()[keep])
        lats.append(lat[keep])
        lons.append(lon[keep])
        marked = nodes.take(keep & nodes.are_tagged(marks))
        tags.update(zip(marked.ids().tolist(), marked.tags(), strict=True))
    return np.concatenate(ids), np.concatenate(lats), np.concatenate(lons), tags


def read_ways(
    text: Text, marks: Sequence[str], also: Sequence[int], touching: Ints | None
) -> tuple[Ints, Ints, Ints, list[Tags]]:
    """Those with a mark or an id in `also`. `touching` has sorted nodes, of which they need one."""
    ids, sizes, nodes = [_NO_IDS], [_NO_IDS], [_NO_IDS]
    tags: list[Tags] = []
    wanted = np.unique(np.array(also, np.int64))
    for ways in text.objects("w"):
        ways = ways.take(ways.are_tagged(marks) | (positions_in(wanted, ways.ids()) >= 0))
        size, node = ways.way_nodes()
        if touching is not None:
            way = np.arange(len(size)).repeat(size)
            ways = ways.take(np.unique(way[positions_in(touching, node) >= 0]))
            size, node = ways.way_nodes()
        ids.append(ways.ids())
        sizes.append(size)
        nodes.append(node)
        tags += ways.tags()
    return np.concatenate(ids), np.concatenate(sizes), np.concatenate(nodes), tags
