"""Cuts streets at new junctions, and joins more streets on. Old rows keep their numbers."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from routing.streets.edge_values import EdgeValues
from routing.streets.heights import Heights
from routing.streets.layout import Edges, Junctions, Layout, Streets
from routing.streets.pacing import shares_between
from routing.streets.restrictions import Restrictions
from routing.streets.shapes import Shapes
from routing.streets.tags import TagTable
from routing.support.arrays import Array, Floats, Ints, offsets, ranges, run_starts


class Cut(NamedTuple):
    layout: Layout
    values: EdgeValues
    former_edge: Ints  # Per edge: the one that it was part of.


def cut_streets(layout: Layout, values: EdgeValues, street: Ints, fraction: Floats) -> Cut:
    """A new junction at each of these distinct spots, which are in order.

    A street's first part keeps its number, and so do that part's edges.
    """
    old, count = layout.streets, len(layout.streets.start)
    lat, lon = layout.shapes.point_at(street, fraction * layout.street_metres[street])
    unnamed = np.zeros(len(street), layout.junctions.osmid.dtype)
    junctions = Junctions(*map(np.append, layout.junctions, (unnamed, lat, lon)))
    new = (len(layout.junctions.lat) + np.arange(len(street))).astype(np.int32)

    former = np.append(np.arange(count), street)
    before = np.where(run_starts(street), street, count + np.arange(len(street)) - 1)  # Each cut.
    begin, end = np.append(np.zeros(count), fraction), np.ones(len(former))
    streets = _rows(old, former)
    streets.start[count:], streets.end[before], end[before] = new, new, fraction
    shapes, points = _parts_of(layout.shapes, former, begin, end, junctions, streets)
    from_start, from_end = shapes.headings(np.ones(len(former), bool))
    streets.start_heading[count:] = from_start[count:]
    streets.end_heading[before] = from_end[before]
    merged, part = np.nonzero(old.merged_street[:, None] == street)
    streets = replace(
        streets,
        merged_street=np.append(old.merged_street, count + part).astype(np.int32),
        merged_osmid=np.append(old.merged_osmid, old.merged_osmid[merged]),
    )

    part, against = np.nonzero(layout.street_edges[street] >= 0)
    former_edge = np.append(np.arange(len(layout.tail)), layout.street_edges[street[part], against])
    edges = _rows(layout.edges, former_edge)
    edges.street[len(layout.tail) :] = count + part
    edges.wait[np.where(edges.reversed, begin[edges.street] > 0, end[edges.street] < 1)] = 0
    share = (end - begin)[edges.street]
    values = _rows(values, former_edge)
    values.length[:] *= share
    ends = np.array([begin[edges.street], end[edges.street]])
    of_time = shares_between(
        layout.pacing, former_edge, *np.where(edges.reversed, 1 - ends[::-1], ends)
    )
    for seconds in (values.time, values.preferred, values.ruled_time, values.given_time):
        seconds *= of_time
    # Whether a user's number is to be shared out or repeated, only the user knows.
    extra = {
        name: _blanked(column, share < 1) if column.dtype.kind in "iuf" else column
        for name, column in values.extra.items()
    }

    source = layout.source
    if source is not None:
        point_osmid = np.where(points < 0, 0, source.point_osmid[points])
        source = source._replace(way=source.way[former], point_osmid=point_osmid)
    heights = None
    if (whole := layout.heights) is not None:
        heights = Heights.sampled(
            shapes.metres, lambda s, along: whole.at(former[s], begin[s] + along * (end - begin)[s])
        )
        heights = replace(heights, factors=whole.factors)
    parts = Layout(junctions, shapes, streets, edges, source, heights)
    return Cut(parts, replace(values, extra=extra), former_edge)


def _rows(table: Any, rows: Ints) -> Any:
    def taken(column: Any) -> Any:
        return {k: v[rows] for k, v in column.items()} if isinstance(column, dict) else column[rows]

    columns = {
        name: column for name, column in vars(table).items() if not name.startswith("merged")
    }
    return replace(table, **{name: taken(column) for name, column in columns.items()})


def _blanked(column: Array, rows: Any) -> Array:
    return np.where(rows, np.nan, column) if rows.any() else column


def _parts_of(
    shapes: Shapes, former: Ints, begin: Floats, end: Floats, junctions: Junctions, streets: Streets
) -> tuple[Shapes, Ints]:
    """Their shapes, and the old point that each point is, or -1."""
    first, last, metres = shapes.first[former], shapes.first[former + 1] - 1, shapes.metres[former]
    behind = np.searchsorted(shapes.along, shapes.along[first] + begin * metres, side="right") - 1
    ahead = np.searchsorted(shapes.along, shapes.along[first] + end * metres)
    low = np.where(begin > 0, behind.clip(first, last - 1), first)
    sizes = np.where(end < 1, ahead.clip(low + 1, last), last) - low + 1
    points, starts = ranges(low, sizes)[1], offsets(sizes)
    lat, lon = shapes.lat[points], shapes.lon[points]
    for is_cut, at, junction in (
        (begin > 0, starts[:-1], streets.start),
        (end < 1, starts[1:] - 1, streets.end),
    ):
        at, junction = at[is_cut], junction[is_cut]
        lat[at], lon[at], points[at] = junctions.lat[junction], junctions.lon[junction], -1
    return Shapes.measure(starts, lat, lon), points


def along_the_parts(restrictions: Restrictions, cut: Cut) -> Restrictions:
    """The same restrictions, each from the last part of its first edge to the first of its last."""
    parts: dict[int, list[int]] = {}
    for edge in np.flatnonzero(cut.former_edge != np.arange(len(cut.former_edge))).tolist():
        former = int(cut.former_edge[edge])
        parts.setdefault(former, [former]).append(edge)

    def driven(edge: int) -> list[int]:
        return parts.get(edge, [edge])[:: -1 if cut.layout.edges.reversed[edge] else 1]

    def followed(run: tuple[int, ...]) -> tuple[int, ...]:
        between = (part for edge in run[1:-1] for part in driven(edge))
        return driven(run[0])[-1], *between, driven(run[-1])[0]

    return Restrictions.of([one._replace(edges=followed(one.edges)) for one in restrictions.each()])


def joined(
    layout: Layout, values: EdgeValues, more: Layout, more_values: EdgeValues, junction: Ints
) -> tuple[Layout, EdgeValues]:
    """Two sets of streets as one. `junction` is the old one that each new one is, or -1."""
    is_new, count = junction < 0, len(layout.streets.start)
    next_free = len(layout.junctions.lat) + np.cumsum(is_new) - 1
    number = np.where(is_new, next_free, junction).astype(np.int32)
    turns = 360 * np.round((more.shapes.lon[0] - layout.shapes.lon[0]) / 360)
    fresh = (
        np.zeros(is_new.sum(), layout.junctions.osmid.dtype),
        more.junctions.lat[is_new],
        more.junctions.lon[is_new] - turns,
    )
    shapes = Shapes.measure(
        np.append(layout.shapes.first[:-1], len(layout.shapes.lat) + more.shapes.first),
        np.append(layout.shapes.lat, more.shapes.lat),
        np.append(layout.shapes.lon, more.shapes.lon - turns),
    )
    streets = replace(
        more.streets,
        start=number[more.streets.start],
        end=number[more.streets.end],
    )
    edges = replace(more.edges, street=more.edges.street + np.int32(count))
    source = layout.source
    if source is not None and more.source is not None:
        source = source._replace(
            way_tags=TagTable.joined([source.way_tags, more.source.way_tags]),
            way=np.append(source.way, more.source.way + np.int32(source.way_tags.rows)),
            point_osmid=np.append(source.point_osmid, more.source.point_osmid * 0),
            way_is_whole=np.append(source.way_is_whole, more.source.way_is_whole),
        )
    heights = layout.heights
    if heights is not None and more.heights is not None:
        first = np.append(heights.first[:-1], len(heights.metres) + more.heights.first)
        heights = Heights(first, np.append(heights.metres, more.heights.metres), heights.factors)
    no_text, no_numbers = np.full(len(edges.street), None), np.full(len(edges.street), np.nan)
    extra = {
        name: np.append(
            column, no_text if column.dtype == object else more_values.extra.get(name, no_numbers)
        )
        for name, column in values.extra.items()
    }
    whole = Layout(
        Junctions(*map(np.append, layout.junctions, fresh)),
        shapes,
        Streets(**_appended(layout.streets, streets)),
        Edges(**_appended(layout.edges, edges)),
        source,
        heights,
    )
    return whole, EdgeValues(**_appended(values, more_values), extra=extra)


def _appended(table: Any, more: Any) -> dict[str, Array]:
    columns = vars(table).items()
    return {
        name: np.append(column, getattr(more, name)) for name, column in columns if name != "extra"
    }
