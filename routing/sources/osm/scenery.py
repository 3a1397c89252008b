"""Picks water, parks, railways and the names of districts out of OSM data."""

from typing import Any

import numpy as np

from routing.sources.area import covers
from routing.sources.osm.extract import Relation, Ways
from routing.sources.osm.objects import OsmData
from routing.sources.osm.reading import read_nodes, read_relations, read_ways, sorted_ids
from routing.streets.scenery import KINDS, Scenery
from routing.streets.tags import Tags
from routing.support.arrays import Ints, positions_in, ranges

AREAS = {
    "natural": {"water": "water"},
    "waterway": {"riverbank": "water", "dock": "water"},
    "landuse": {
        "reservoir": "water",
        **dict.fromkeys(("cemetery", "recreation_ground", "village_green"), "park"),
    },
    "leisure": dict.fromkeys(("park", "golf_course"), "park"),
}
LINES = {
    "natural": {"coastline": "coast"},
    "waterway": {"river": "river", "canal": "river", "stream": "stream"},
    "railway": dict.fromkeys(("rail", "light_rail", "narrow_gauge", "subway"), "railway"),
}
POINTS = {
    "place": {
        **{kind: kind for kind in ("city", "town", "village", "neighbourhood")},
        **dict.fromkeys(("borough", "suburb"), "district"),
        **dict.fromkeys(("quarter", "hamlet"), "neighbourhood"),
    }
}
WAYS = {key: AREAS.get(key, {}) | LINES.get(key, {}) for key in AREAS | LINES}

_KEYS = (*WAYS, *POINTS, "tunnel", "location")


def _kind(tags: Tags, kinds: dict[str, dict[str, str]]) -> int:
    """-1 for what is not drawn."""
    if tags.get("tunnel", "no") != "no" or tags.get("location") == "underground":
        return -1
    found = (kinds[key].get(tags.get(key, "")) for key in kinds)
    return next((KINDS.index(kind) for kind in found if kind), -1)


def read_scenery(data: OsmData, area: Any, inside: Ints) -> Scenery:
    """With an area, what has one of the sorted nodes `inside`, but whole, so that lakes close."""
    relations = [
        relation
        for relation in read_relations(data, AREAS).values()
        if relation.tags.get("type") == "multipolygon"
    ]
    ways = read_ways(data, WAYS, _outlines(relations)[1].tolist(), None if area is None else inside)
    if area is not None:
        near = set(ways.osmid.tolist())
        relations = [r for r in relations if any(m.ref in near for m in r.members if m.kind == "w")]
        if missing := set(_outlines(relations)[1].tolist()) - near:
            ways = read_ways(data, {}, [*near, *missing], None)
    nodes, spots = read_nodes(data, POINTS, wanted=sorted_ids(ways.nodes), any_marked=True)

    # Features are the ways, then the relations, then the nodes. Each is made of runs of nodes.
    kind = np.concatenate(
        [
            ways.tags.mapped(lambda tags: _kind(tags, WAYS), _KEYS),
            [_kind(relation.tags, AREAS) for relation in relations],
            spots.tags.mapped(lambda tags: _kind(tags, POINTS), _KEYS),
        ]
    ).astype(np.int32)
    names = [relation.tags.get("name", "") for relation in relations]
    name = np.concatenate(
        [ways.tags.column("name"), np.array(names, object), spots.tags.column("name")]
    )
    spot, first_spot = positions_in(nodes.osmid, spots.osmid), len(kind) - len(spots.osmid)
    if area is not None:
        spot[~covers(area, nodes.lat[spot], nodes.lon[spot])] = -1
    feature, way = _ways_of_features(ways, relations, kind)
    run, point = ranges(ways.first[way], np.diff(ways.first)[way])
    node = np.append(positions_in(nodes.osmid, ways.nodes[point]), spot)
    feature = np.append(feature[run], first_spot + np.arange(len(spot)))
    run = np.append(run, len(way) + np.arange(len(spot)))

    kept = np.flatnonzero((node >= 0) & (kind[feature] >= 0))
    starts = np.flatnonzero(np.diff(kept + run[kept], prepend=-2) != 1)  # After a gap too.
    used, feature = np.unique(feature[kept[starts]], return_inverse=True)
    first, lat, lon = np.append(starts, len(kept)), nodes.lat[node[kept]], nodes.lon[node[kept]]
    return Scenery(kind[used], name[used], feature.astype(np.int32), first, lat, lon)


def _outlines(relations: list[Relation]) -> Ints:
    """In two rows: the number of a relation, and the id of a way in it."""
    pairs = {(at, m.ref) for at, r in enumerate(relations) for m in r.members if m.kind == "w"}
    return np.array(sorted(pairs), np.int64).reshape(-1, 2).T


def _ways_of_features(ways: Ways, relations: list[Relation], kind: Ints) -> tuple[Ints, Ints]:
    relation, member = _outlines(relations)
    order = np.argsort(ways.osmid)
    found = positions_in(ways.osmid[order], member)
    owner, part = len(order) + relation[found >= 0], order[found[found >= 0]]
    # A way that repeats its relation's tags would fill the islands in it.
    own = np.setdiff1d(np.arange(len(order)), part[kind[part] == kind[owner]])
    return np.append(own, owner), np.append(own, part)
