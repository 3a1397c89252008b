"""The junctions that a leg passes, with the ways that meet at each."""

from itertools import pairwise
from typing import Any

import numpy as np

from routing.server.osrm.waypoints import Json
from routing.streets.network import Network
from routing.support.arrays import Floats, Ints
from routing.support.compiled import kernel


def intersections(
    net: Network, edge: Ints, points: Floats, corner: Ints, at: Ints
) -> list[list[Json]]:
    """For each step, which begins before the stretch `at`. The first is where its maneuver is.

    `corner` is the point before each stretch, and the last of all.
    """
    layout, moves = net.layout, net.moves
    ends = layout.streets_at.first, layout.streets_at.members, layout.street_edges
    streets = (
        layout.tail,
        layout.edges.street,
        layout.edges.reversed,
        layout.streets.start_heading,
        layout.streets.end_heading,
    )
    legal = moves.after_start, net.topology.first_move, moves.edge
    rows, bearings, entry, first = _arms(ends, streets, legal, edge, points, corner, at)
    bearings = bearings.tolist()
    entry = entry.tolist()
    places = points[corner[rows[:, 0]]].round(6).tolist()
    each = [
        {"location": place, "bearings": bearings[a:b], "entry": entry[a:b], "in": come, "out": go}
        for place, (_, a, b, come, go) in zip(places, rows.tolist(), strict=True)
    ]
    del each[0]["in"], each[-1]["out"]
    return [each[start:end] for start, end in pairwise(first.tolist())]


@kernel
def _arms(
    ends: Any, streets: Any, legal: Any, edge: Ints, points: Floats, corner: Ints, at: Ints
) -> Any:
    """Rows of a stretch, the span of the arms before it, and the arms to come and go by."""
    first_end, street_ends, street_edges = ends
    tail, street, against, start_heading, end_heading = streets
    after, first_move, move_edge = legal
    room = (first_end[tail[edge] + 1] - first_end[tail[edge]]).sum() + 2
    rows, first = np.zeros((len(edge) + 1, 5), np.int64), np.empty(len(at), np.int64)
    bearings, entry = np.empty(room, np.int64), np.ones(room, np.bool_)
    headings = np.empty(room, np.int64)

    def heading(arm: int) -> int:
        return (round(end_heading[arm // 2] if arm % 2 else start_heading[arm // 2]) + 720) % 360  # type: ignore[no-any-return]

    count = size = step = 0
    for stretch in range(len(edge) + 1):
        opens_step = stretch == at[step]
        if opens_step:
            first[step], step = count, step + 1
        if stretch in (0, len(edge)):
            here = corner[stretch]
            there = min(here + 1, corner[-1]) if stretch == 0 else max(here - 1, corner[0])
            east = (points[there, 0] - points[here, 0]) * np.cos(np.radians(points[here, 1]))
            bearings[size] = (
                np.rint(np.degrees(np.arctan2(east, points[there, 1] - points[here, 1]))) % 360
            )
            rows[count, :3], count, size = (stretch, size, size + 1), count + 1, size + 1
            continue
        come, go = edge[stretch - 1], edge[stretch]
        first_arm, arms = first_end[tail[go]], first_end[tail[go] + 1] - first_end[tail[go]]
        if arms <= 2 and not opens_step:
            continue
        rows[count, 0], rows[count, 1], rows[count, 2] = stretch, size, size + arms
        for item in range(arms):
            headings[item] = heading(street_ends[first_arm + item])
        for item in range(arms):
            arm, place = street_ends[first_arm + item], 0  # Clockwise from north.
            for other in range(arms):
                place += (headings[other], other) < (headings[item], item)
            leaving = street_edges[arm // 2, arm % 2]
            is_allowed = leaving == go
            for move in range(first_move[after[come]], first_move[after[come] + 1]):
                is_allowed |= move_edge[move] == leaving
            bearings[size + place], entry[size + place] = headings[item], is_allowed
            if arm == 2 * street[come] + 1 - against[come]:
                rows[count, 3] = place
            if leaving == go:
                rows[count, 4] = place
        size += arms
        count += 1
    first[-1] = count
    return rows[:count], bearings[:size], entry[:size], first
