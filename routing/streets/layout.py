"""The arrays that a network is made of.

A *street* is a stretch of one way from junction to junction, and has the shape. An *edge* is a
street in one direction, and has the costs.
"""

import copy
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from routing.streets.heights import Heights
from routing.streets.pacing import EVEN_PACE, Pacing
from routing.streets.tags import TagTable
from routing.support.arrays import Array, Bools, Floats, Ints, offsets
from routing.support.errors import BadInput
from routing.support.groups import Groups
from routing.support.parallel import blocks
from routing.support.sphere import bearing, haversine, wrap

# A heading is taken this far from a street's end, past the kinks that mappers leave there.
_HEADING_METRES = 10.0
_POINTS_AT_A_TIME = 2**14


class Junctions(NamedTuple):
    osmid: Array  # The source's own id. The two sides of a barrier share one.
    lat: Floats
    lon: Floats


class Shapes(NamedTuple):
    """Every street's points, end to end. Longitudes run on past 180 across the antimeridian."""

    first: Ints
    lat: Floats
    lon: Floats
    along: Floats  # Metres from the first point of all, with no gap between streets.

    @classmethod
    def measure(cls, first: Ints, lat: Floats, lon: Floats) -> "Shapes":
        steps = np.zeros(len(lat))
        for at in blocks(len(lat) - 1, _POINTS_AT_A_TIME):
            steps[1:][at] = haversine(lat[at], lon[at], lat[1:][at], lon[1:][at])
        steps[first[:-1]] = 0
        return cls(first, lat, lon, np.cumsum(steps, out=steps))

    @property
    def metres(self) -> Floats:
        return np.asarray(self.along[self.first[1:] - 1] - self.along[self.first[:-1]])

    def point_at(self, street: Ints, metres: Floats) -> tuple[Floats, Floats]:
        """The latitude and longitude so many metres into each of these streets."""
        start = self.first[street]
        return self._point(self.along[start] + metres, start, self.first[street + 1] - 1)

    def _point(self, along: Floats, first: Ints, last: Ints) -> tuple[Floats, Floats]:
        after = np.clip(np.searchsorted(self.along, along), first + 1, last)
        span = np.maximum(self.along[after] - self.along[after - 1], 1e-12)
        back = np.clip((self.along[after] - along) / span, 0, 1)
        lat, lon = (x[after] + back * (x[after - 1] - x[after]) for x in (self.lat, self.lon))
        return lat, lon

    def headings(self, way_begins: Bools) -> tuple[Floats, Floats]:
        """The bearing into each street from its start, and from its end.

        They are taken along the whole way, so that a side street changes nothing.
        """
        starts = np.flatnonzero(way_begins)
        way = np.cumsum(way_begins) - 1
        first = self.first[starts][way]
        last = np.append(self.first[starts[1:]], len(self.lat))[way] - 1
        from_start, from_end = (
            bearing(self.lat[at], self.lon[at], *self._point(self.along[at] + ahead, first, last))
            for at, ahead in (
                (self.first[:-1], _HEADING_METRES),
                (self.first[1:] - 1, -_HEADING_METRES),
            )
        )
        return from_start, from_end


@dataclass(frozen=True)
class Streets:
    start: Ints  # The junctions at the first and last point of the shape.
    end: Ints
    osmid: Ints
    name: Array  # Text is empty where the source has none.
    ref: Array
    aliases: Array  # Other names, with ";" between.
    highway: Array
    start_heading: Floats
    end_heading: Floats
    roundabout: Bools
    no_stopping: Bools  # A motorway, tunnel or ferry: no place to start or stop.
    # A row for each further way that a street was merged from, as OSMnx merges them.
    merged_street: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    merged_osmid: Ints = field(default_factory=lambda: np.zeros(0, np.int64))


@dataclass(frozen=True)
class Edges:
    street: Ints
    reversed: Bools  # Runs against the street's shape.
    wait: Floats  # Seconds lost in passing the signal or gate at the edge's end.
    destination_only: Bools


@dataclass(frozen=True)
class EdgeValues:
    """All that a user or a scenario may change about the edges."""

    length: Floats
    time: Floats
    preferred: Floats
    # `time` is given_time + ruled_share * ruled_time, so that a moment can change the last alone.
    ruled_time: Floats  # What the profile makes of the tags and hills; inf where they bar the edge.
    ruled_share: Floats  # From the user's factors. It is 0 where the user has set the speed,
    given_time: Floats  # which is then here. inf where the user has closed the edge.
    speed_guessed: Bools
    closed: Bools
    added: Bools  # By a scenario.
    extra: dict[str, Array] = field(default_factory=dict)  # The source's or the user's own columns.

    @property
    def dislike(self) -> Floats:
        """`preferred` over `time`, or 1 where that cannot be told."""
        is_known = (self.time > 0) & (self.time < np.inf)
        return np.divide(self.preferred, self.time, out=np.ones(len(self.time)), where=is_known)

    def with_edits(self) -> "EdgeValues":
        """With what was written straight into `time`, `length` or `closed` as the user's say."""
        time = np.where(self.closed | np.isinf(self.length), np.inf, self.time)
        is_edited = ~np.isclose(time, self._time(), 1e-9, 0) & (self.ruled_time < np.inf)
        share = np.where(is_edited, 0, self.ruled_share)
        given = np.where(is_edited, time, self.given_time)
        return replace(self, ruled_share=share, given_time=given)

    def _time(self) -> Floats:
        is_barred = np.isinf(self.ruled_time)
        time = self.given_time + self.ruled_share * np.where(is_barred, 0, self.ruled_time)
        return np.where(is_barred, np.inf, time)

    def retimed(self, dislike: Floats | None = None, **parts: Any) -> "EdgeValues":
        """With new parts of `time`, and all that follows from them."""
        new = replace(self, **parts)
        time = new._time()
        is_same = np.isclose(time, self.time, 1e-9, 0)
        liking = (self.dislike if dislike is None else dislike).clip(1e-12)
        preferred = np.where(is_same, self.preferred, time * liking)
        return replace(
            new, time=np.where(is_same, self.time, time), preferred=preferred, closed=np.isinf(time)
        )


class Source(NamedTuple):
    """What the data said, for the rules that are applied after a network is built."""

    way_tags: TagTable
    way: Ints  # Per street: its row of those.
    point_osmid: Ints  # Per point of the shapes, or 0.
    node_tags: TagTable  # Of barriers, signals and other nodes that rules look at.
    node_osmid: Ints
    way_is_whole: Bools  # Per row of the ways' tags: none of its nodes is missing.


@dataclass(frozen=True)
class Layout:
    """What joins what, and the lookups that follow from it. Scenarios share it."""

    junctions: Junctions
    shapes: Shapes
    streets: Streets
    edges: Edges
    source: Source | None  # None if it was saved in format 1.
    heights: Heights | None = None

    def with_destination_only(self, edges: Bools) -> "Layout":
        layout = copy.copy(self)  # No lookup depends on it, so all are kept.
        vars(layout)["edges"] = replace(self.edges, destination_only=edges)
        return layout

    @cached_property
    def tail(self) -> Ints:
        street = self.edges.street
        return np.where(self.edges.reversed, self.streets.end[street], self.streets.start[street])

    @cached_property
    def head(self) -> Ints:
        street = self.edges.street
        return np.where(self.edges.reversed, self.streets.start[street], self.streets.end[street])

    @cached_property
    def fingerprint(self) -> int:
        """Tables of edges carry it, since the numbers mean other streets in another network."""
        return zlib.crc32(np.array([self.tail, self.head], np.int32).data)

    def check_made(self, table: Any, argument: str) -> None:
        """Refuse what stems from another network's edges, or has lost their numbers."""
        if (fingerprint := getattr(table, "attrs", {}).get("edges")) is None:
            return
        if fingerprint != self.fingerprint:
            raise BadInput(f"{argument} was made from another network's edges")
        if table.index.name is None and np.array_equal(table.index, range(len(table))):
            raise BadInput(f"the rows of {argument} were numbered afresh; keep net.edges' index")

    @cached_property
    def leaving(self) -> Groups:
        """The edges that leave each junction."""
        return Groups(self.tail, len(self.junctions.lat))

    @cached_property
    def streets_at(self) -> Groups:
        """The street ends at each junction, each as twice the street's number, or one more."""
        ends = np.column_stack([self.streets.start, self.streets.end])
        return Groups(ends.ravel(), len(self.junctions.lat))

    @cached_property
    def street_edges(self) -> Ints:
        """Each street's edge along its shape and against it, or -1 where there is none."""
        edges = np.full((len(self.streets.start), 2), -1, np.int32)
        cells = 2 * self.edges.street + self.edges.reversed
        edges.ravel()[cells] = np.arange(len(cells), dtype=np.int32)
        return edges

    def edges_of(self, streets: Ints) -> Ints:
        edges = self.street_edges[streets]
        return np.asarray(edges[edges >= 0])

    @cached_property
    def ways(self) -> tuple[Ints, Ints]:
        """OSM ids in rising order, and for each a street that is part of that way."""
        osmid = np.append(self.streets.osmid, self.streets.merged_osmid)
        street = np.append(np.arange(len(self.streets.osmid)), self.streets.merged_street)
        order = np.argsort(osmid, kind="stable")
        return osmid[order], street[order]

    @cached_property
    def highways(self) -> frozenset[str]:
        return frozenset(self.streets.highway.tolist())

    @cached_property
    def street_metres(self) -> Floats:
        return self.shapes.metres

    @cached_property
    def street_boxes(self) -> Floats:
        """West, south, east and north of each street."""
        shapes, first = self.shapes, self.shapes.first[:-1]
        extremes = (np.minimum, np.maximum)
        return np.column_stack(
            [of.reduceat(x, first) for of in extremes for x in (shapes.lon, shapes.lat)]
        )

    @cached_property
    def degree(self) -> Ints:
        """How many street ends meet at each junction."""
        return self.streets_at.sizes

    def along_shapes(self, edges: Ints, *fractions: Floats) -> tuple[Array, ...]:
        """The streets of these edges, and each fraction of an edge as one of its street's shape."""
        against = self.edges.reversed[edges]
        return self.edges.street[edges], *(np.where(against, 1 - at, at) for at in fractions)

    @cached_property
    def pacing(self) -> Pacing:
        if self.heights is None or self.heights.factors.size == 0:
            return EVEN_PACE
        street = self.edges.street
        edge, _, percent = self.heights.slopes(
            street, self.edges.reversed, self.street_metres[street]
        )
        slowness = self.heights.slowness(percent)
        return offsets(np.bincount(edge)), np.append(
            0, np.cumsum(slowness / np.bincount(edge, slowness)[edge])
        )

    def junction_heights(self) -> Floats:
        heights = np.full(len(self.junctions.lat), np.nan)
        if self.heights is not None:
            heights[np.column_stack([self.streets.start, self.streets.end])] = self.heights.ends
        return heights

    def headings(self, edges: Ints | slice = slice(None)) -> tuple[Floats, Floats]:
        """The bearing of each of these edges as it leaves its tail, and as it reaches its head."""
        street, against = self.edges.street[edges], self.edges.reversed[edges]
        at_start, at_end = self.streets.start_heading[street], self.streets.end_heading[street]
        return np.where(against, at_end, at_start), np.where(against, at_start, at_end) + 180

    def turn_angle(self, before: Ints, after: Ints) -> Floats:
        """Degrees to the right in going from one edge on to the next; left is negative."""
        return wrap(self.headings(after)[0] - self.headings(before)[1])

    def is_u_turn(self, before: Ints, after: Ints) -> Bools:
        street = self.edges.street
        return np.asarray((street[before] == street[after]) & (before != after))


class Restriction(NamedTuple):
    """Nobody may drive this run of edges or, if it `is_only`, begin it and then leave it."""

    edges: tuple[int, ...]
    is_only: bool
    timing: str = ""  # If the clock matters: its relation's value and tags, as JSON.
    in_force: bool = True


class Restrictions(NamedTuple):
    """Many, as arrays."""

    first: Ints
    edges: Ints
    is_only: Bools
    timing: Array
    in_force: Bools

    @classmethod
    def of(cls, some: Sequence[Restriction]) -> "Restrictions":
        return cls(
            offsets(np.array([len(one.edges) for one in some], np.int64)),
            np.array([edge for one in some for edge in one.edges], np.int32),
            np.array([one.is_only for one in some], bool),
            np.array([one.timing for one in some], object),
            np.array([one.in_force for one in some], bool),
        )

    def each(self) -> Iterator[Restriction]:
        edges = self.edges.tolist()
        runs = (tuple(edges[start:end]) for start, end in pairwise(self.first.tolist()))
        return map(Restriction, runs, *(column.tolist() for column in self[2:]))


class TurnRules(NamedTuple):
    """What turning costs, in seconds, and where it is restricted."""

    near_side: float
    across_traffic: float
    u_turn: float
    left_hand_traffic: bool
    by_angle_alone: bool  # As in format 1, which knew nothing of hairpins and roundabouts.
    restrictions: Restrictions
