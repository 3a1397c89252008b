"""The arrays that a network is made of.

A *street* is a stretch of one way from junction to junction, and has the shape. An *edge* is a
street in one direction, and has the costs.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from routing.support.arrays import Array, Bools, Floats, Groups, Ints, offsets
from routing.support.sphere import bearing, haversine, wrap

# A street's heading is taken this far from its end, past the kinks that mappers leave there.
_HEADING_METRES = 10.0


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
        steps = np.append(0.0, haversine(lat[:-1], lon[:-1], lat[1:], lon[1:]))
        steps[first[:-1]] = 0
        return cls(first, lat, lon, np.cumsum(steps))

    @property
    def metres(self) -> Floats:
        return np.asarray(self.along[self.first[1:] - 1] - self.along[self.first[:-1]])

    def point_at(self, street: Ints, metres: Floats) -> tuple[Floats, Floats]:
        """The latitude and longitude so many metres into each of these streets."""
        start = self.first[street]
        last = self.first[street + 1] - 1
        along = self.along[start] + metres
        after = np.clip(np.searchsorted(self.along, along), start + 1, last)
        span = np.maximum(self.along[after] - self.along[after - 1], 1e-12)
        back = np.clip((self.along[after] - along) / span, 0, 1)
        lat, lon = (x[after] + back * (x[after - 1] - x[after]) for x in (self.lat, self.lon))
        return lat, lon


@dataclass(frozen=True)
class Streets:
    start: Ints  # The junctions at the first and last point of the shape.
    end: Ints
    osmid: Ints
    name: Array  # Text is empty where the source has none.
    ref: Array
    aliases: Array  # Other names, with ";" between.
    highway: Array
    roundabout: Bools
    secluded: Bools  # A motorway, tunnel or ferry: no place to start or stop.
    # A row for each further way that a street was merged from, as OSMnx merges them.
    merged_street: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    merged_osmid: Ints = field(default_factory=lambda: np.zeros(0, np.int64))


@dataclass(frozen=True)
class Edges:
    street: Ints
    reversed: Bools  # Runs against the street's shape.
    length: Floats
    time: Floats
    preferred: Floats
    wait: Floats  # Seconds lost in passing the signal or gate at the edge's end.
    destination_only: Bools
    speed_guessed: Bools
    closed: Bools  # In a scenario.
    extra: dict[str, Array] = field(default_factory=dict)  # The source's or the user's own columns.


@dataclass(frozen=True)
class Layout:
    """What joins what, and the lookups that follow from it."""

    junctions: Junctions
    shapes: Shapes
    streets: Streets
    edges: Edges

    @cached_property
    def tail(self) -> Ints:
        street = self.edges.street
        return np.where(self.edges.reversed, self.streets.end[street], self.streets.start[street])

    @cached_property
    def head(self) -> Ints:
        street = self.edges.street
        return np.where(self.edges.reversed, self.streets.start[street], self.streets.end[street])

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
        edges = np.full((len(self.streets.start), 2), -1)
        edges[self.edges.street, self.edges.reversed.astype(int)] = np.arange(len(self.tail))
        return edges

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
        ends = np.concatenate([self.streets.start, self.streets.end])
        return np.bincount(ends, minlength=len(self.junctions.lat))

    @cached_property
    def headings(self) -> tuple[Floats, Floats]:
        """Each edge's bearing as it leaves its tail, and as it reaches its head."""
        shapes, metres = self.shapes, self.street_metres
        every = np.arange(len(metres))
        near = np.minimum(metres, _HEADING_METRES)
        first, last = shapes.first[:-1], shapes.first[1:] - 1
        from_start = bearing(shapes.lat[first], shapes.lon[first], *shapes.point_at(every, near))
        from_end = bearing(
            shapes.lat[last], shapes.lon[last], *shapes.point_at(every, metres - near)
        )
        street, against = self.edges.street, self.edges.reversed
        leaves = np.where(against, from_end[street], from_start[street])
        return leaves, np.where(against, from_start[street], from_end[street]) + 180

    def turn_angle(self, before: Ints, after: Ints) -> Floats:
        """Degrees to the right in going from one edge on to the next; left is negative."""
        leaves, reaches = self.headings
        return wrap(leaves[after] - reaches[before])

    def is_u_turn(self, before: Ints, after: Ints) -> Bools:
        street = self.edges.street
        return np.asarray((street[before] == street[after]) & (before != after))


class TurnRules(NamedTuple):
    """What turning costs, in seconds, and the sequences of edges that nobody may drive."""

    near_side: float
    across_traffic: float
    u_turn: float
    left_hand_traffic: bool
    ban_first: Ints = offsets(np.zeros(0))
    ban_edges: Ints = np.zeros(0, np.int64)
