"""Straight ways across squares, piers and platforms, which OpenStreetMap maps as outlines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from routing.profiles.way_classes import CLASS_KEYS, is_area
from routing.sources.osm.extract import Relation, Ways
from routing.sources.splitting import Nodes
from routing.streets.tags import Tags, TagTable
from routing.support.arrays import Array, Bools, Floats, Ints, offsets, positions_in, ranges
from routing.support.compiled import kernel
from routing.support.sphere import METRES_PER_DEGREE, unwrap

# A way across is left out unless it saves this share and these metres. All of them would be the
# square of the entrances in number.
_DETOUR, _LEAST_SAVING = 1.02, 0.5 / METRES_PER_DEGREE


class Square(NamedTuple):
    way: int  # The one whose tags and id the ways across it get.
    outline: list[int]  # Ways, or [-1] if one is missing.


def with_outlines(ways: Ways, multipolygons: list[Relation]) -> tuple[Ways, list[Square]]:
    """Each way of a multipolygon is there a second time, under the multipolygon's tags."""
    by_id = np.argsort(ways.osmid)
    ids, squares, copied, tags = ways.osmid[by_id], [], list[int](), list[Tags]()
    for relation in multipolygons:
        members = sorted(relation.members, key=lambda member: member.role == "inner")
        found = positions_in(ids, np.array([m.ref for m in members if m.kind == "w"], np.int64))
        if present := by_id[found[found >= 0]].tolist():
            squares.append(Square(len(ids) + len(tags), present if found.min() >= 0 else [-1]))
            copied += present
            tags += [{**relation.tags, "area": "yes"}] * len(present)
    sizes = np.diff(ways.first)
    long = np.flatnonzero(sizes > 3)
    closed = long[ways.nodes[ways.first[long]] == ways.nodes[ways.first[long + 1] - 1]]
    closed = closed[ways.tags.take(closed).mapped(is_area, ("area", *CLASS_KEYS)).astype(bool)]
    # The rim of a multipolygon may have holes that it does not show.
    rims = {copied[square.way - len(ids)] for square in squares}
    squares += [Square(way, [way]) for way in closed.tolist() if way not in rims]
    if not copied:
        return ways, squares
    again = np.array(copied)
    more = Ways(
        osmid=np.append(ways.osmid, ways.osmid[again]),
        first=offsets(np.append(sizes, sizes[again])),
        nodes=np.append(ways.nodes, ways.nodes[ranges(ways.first[again], sizes[again])[1]]),
        tags=TagTable.joined([ways.tags, TagTable.of(tags)]),
    )
    return more, squares


def ways_across(rings: Sequence[Ints], nodes: Nodes, is_entrance: Bools) -> Ints:
    """Pairs of nodes, which join the entrances by the shortest ways round any holes and corners."""
    on_outline = np.unique(np.concatenate(rings))
    if on_outline[0] < 0 or is_entrance[on_outline].sum() < 2 or min(map(len, rings)) < 2:
        return np.zeros((0, 2), np.int64)
    lat, lon = nodes.lat[on_outline], unwrap(nodes.lon[on_outline])
    spots = (lon - lon[0]) * np.cos(np.radians(lat[0])) + 1j * (lat - lat[0])
    lines = [shapely.linestrings(_xy(spots[np.searchsorted(on_outline, ring)])) for ring in rings]
    area = shapely.orient_polygons(shapely.build_area(shapely.multilinestrings(lines)))
    if area.is_empty or not area.is_valid:
        return np.zeros((0, 2), np.int64)

    # The corners of each ring, with the area on their left.
    xy, ring = shapely.get_coordinates(
        shapely.get_rings(shapely.get_parts(area)), return_index=True
    )
    first = offsets(np.bincount(ring) - 1)
    corner = (xy @ [1, 1j])[np.append(ring[1:] == ring[:-1], False)]
    after = np.arange(len(corner)) + 1
    after[first[1:] - 1] = first[:-1]
    ahead, behind = corner[after] - corner, corner[np.argsort(after)] - corner
    by_spot = np.argsort(spots)
    node = on_outline[by_spot[np.searchsorted(spots[by_spot], corner).clip(max=len(spots) - 1)]]

    juts = (ahead * np.conj(behind)).imag > 0
    useful = np.flatnonzero(is_entrance[node] | juts)
    chords = useful[np.column_stack(np.triu_indices(len(useful), 1))]
    for end in range(2):
        here, there = chords[:, end], chords[:, 1 - end]
        # A shortest way only grazes a corner.
        heading = np.conj(corner[there] - corner[here])
        grazes = (ahead[here] * heading).imag * (behind[here] * heading).imag >= 0
        chords = chords[(is_entrance[node[here]] | grazes) & (node[here] != node[there])]
    shapely.prepare(area)
    if len(chords):
        chords = chords[shapely.covers(area, shapely.linestrings(_xy(corner[chords])))]
    chords = chords[np.argsort(np.abs(np.diff(corner[chords])).ravel(), kind="stable")]
    is_needed = _needed(corner, after, chords, np.flatnonzero(is_entrance[node]))
    return np.asarray(node[chords[is_needed]])


def _xy(spots: Array) -> Floats:
    return np.stack([spots.real, spots.imag], axis=-1)


@kernel
def _needed(corner: Array, after: Ints, chords: Ints, entrances: Ints) -> Bools:
    """A greedy spanner: which chords, taken shortest first, save more than a little."""
    apart = np.full((len(corner), len(corner)), np.inf)
    for a in range(len(corner)):
        apart[a, a] = 0

    def join(a: int, b: int) -> None:
        length = abs(corner[a] - corner[b])
        for near, far in ((a, b), (b, a)):
            for start in range(len(corner)):
                through = apart[start, near] + length
                for end in range(len(corner) if through < apart[start, far] else 0):
                    apart[start, end] = min(apart[start, end], through + apart[far, end])

    for a in range(len(corner)):
        join(a, after[a])
    needed = np.zeros(len(chords), np.bool_)
    for chord in range(len(chords)):
        a, b = chords[chord, 0], chords[chord, 1]
        needed[chord] = apart[a, b] > _DETOUR * abs(corner[a] - corner[b]) + _LEAST_SAVING
        if needed[chord]:
            join(a, b)

    def serves_a_trip(a: int, b: int) -> bool:
        length = abs(corner[a] - corner[b])
        for start in entrances:
            for end in entrances:
                if apart[start, a] + length + apart[b, end] < apart[start, end] * (1 + 1e-9):
                    return True
        return False

    for chord in range(len(chords)):
        needed[chord] = needed[chord] and serves_a_trip(chords[chord, 0], chords[chord, 1])
    return needed
