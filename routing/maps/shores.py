"""Makes areas of the outlines that OpenStreetMap has, which an extract may have cut."""

from itertools import combinations
from typing import Any

import numpy as np
import shapely

from routing.support.arrays import Array, Floats

_HAIR = 1e-8  # Degrees.
_MOST_ENDS = 400  # Pairing them takes their square.


def enclosed(lines: Array) -> tuple[Any, bool]:
    """What the lines go round once their loose ends are joined, and whether there were any."""
    merged = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines)))
    ends = _loose_ends(merged).reshape(-1, 2)
    joins = _joins(ends, list(combinations(range(len(ends)), 2))) if len(ends) < _MOST_ENDS else []
    outline = [*merged, *(shapely.linestrings(ends[list(pair)]) for pair in joins)]
    return shapely.build_area(shapely.union_all(outline)), len(ends) > 0


def sea(coasts: Array, frame: Any) -> Array:
    """The water in a rectangle. A coastline has the land on its left and the sea on its right."""
    merged = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(coasts), directed=True))
    ends = _loose_ends(merged).reshape(-1, 2)
    ends_to_frame = shapely.shortest_line(shapely.points(ends), frame.exterior)
    is_inside = shapely.contains_xy(frame, *ends.T)
    reach = np.where(is_inside, shapely.length(ends_to_frame), 0)
    # A gap is bridged where that is shorter than leading both its ends out of the frame.
    inner = np.flatnonzero(is_inside)[:_MOST_ENDS].tolist()
    gaps = [
        (a, b)
        for a, b in combinations(inner, 2)
        if (a + b) % 2 and np.hypot(*(ends[a] - ends[b])) < min(reach[a], reach[b])
    ]
    joins = _joins(ends, gaps)
    is_inside[[end for pair in joins for end in pair]] = False
    bridges = [shapely.linestrings(ends[list(pair)]) for pair in joins]
    inner_frame = frame.buffer(-_HAIR, join_style="mitre")  # So that lines cross it for certain.
    lines = shapely.union_all([*merged, *bridges, *ends_to_frame[is_inside], inner_frame.exterior])
    faces = shapely.get_parts(shapely.polygonize([lines]))
    faces = faces[shapely.contains(inner_frame, shapely.point_on_surface(faces))]
    wet, dry = (_shore_beside(faces, merged, side) for side in (1, -1))
    return np.asarray(faces[wet > 9 * dry])  # Where the shores disagree, the coast has a leak.


def _loose_ends(lines: Array) -> Floats:
    """[line, (start, end), (lon, lat)]"""
    open_lines = lines[~shapely.is_closed(lines)]
    ends = [shapely.get_coordinates(shapely.get_point(open_lines, end)) for end in (0, -1)]
    return np.stack(ends, axis=1)


def _joins(ends: Floats, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The shortest pairs that use no end twice."""
    joins, used = [], set[int]()
    for pair in sorted(pairs, key=lambda pair: np.hypot(*(ends[pair[0]] - ends[pair[1]]))):
        if used.isdisjoint(pair):
            used.update(pair)
            joins.append(pair)
    return joins


def _shore_beside(faces: Array, lines: Array, side: int) -> Floats:
    """For each face, the length of the lines that have it on their right (1) or left (-1)."""
    points, line = shapely.get_coordinates(lines, return_index=True)
    step = np.diff(points, axis=0)
    length = np.hypot(*step.T)
    real = np.flatnonzero((line[1:] == line[:-1]) & (length > 0))
    to_the_right = step[real, ::-1] * (1, -1) / length[real, None]
    probes = shapely.points(points[real] + step[real] / 2 + side * _HAIR * to_the_right)
    face, probe = shapely.STRtree(probes).query(faces, predicate="contains")
    return np.bincount(face, length[real][probe], len(faces))
