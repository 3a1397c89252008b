"""The arrays that a network is made of.

A *street* is the part of one way from junction to junction, and has the shape. An *edge* is a
street in one direction, and has the costs.
"""

import copy
import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from routing.streets.heights import Heights
from routing.streets.pacing import EVEN_PACE, Pacing
from routing.streets.shapes import Shapes
from routing.streets.tags import TagTable
from routing.support.arrays import Array, Bools, Floats, Ints, offsets
from routing.support.errors import BadInput
from routing.support.groups import Groups
from routing.support.sphere import wrap


class Junctions(NamedTuple):
    osmid: Array  # The source's own id. The two sides of a barrier share one.
    lat: Floats
    lon: Floats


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
        share_of_edge = slowness / np.bincount(edge, slowness)[edge]
        return offsets(np.bincount(edge)), np.append(0, np.cumsum(share_of_edge))

    @cached_property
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
