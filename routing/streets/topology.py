"""All that follows from what joins what, and which edges are open. No weight changes it."""

import copy
from functools import cached_property
from typing import Any

import numpy as np

from routing.index.hierarchy import Hierarchy, contract
from routing.search.components import islands
from routing.streets.connectors import ConnectorTables, connector_tables
from routing.streets.gazetteer import Gazetteer
from routing.streets.layout import Layout
from routing.streets.moves import Moves, plain_moves
from routing.streets.restrictions import TurnRules
from routing.streets.segment_tree import SegmentTree, build_tree
from routing.streets.signs import Signs
from routing.streets.snapping import Snapper
from routing.streets.stranded import stranded_streets
from routing.streets.through_traffic import without_through_traffic
from routing.streets.turns import turning_moves
from routing.support.arrays import Bools, Ints
from routing.support.groups import Groups
from routing.support.memory import give_back
from routing.support.notices import notify
from routing.support.pickling import Travels

# Building the index takes about as long as this many searches of the whole network.
_SEARCHES_PER_INDEX = 120
_LARGE = 500_000  # Vertices.


class _Lookups(Travels):
    """What takes time to make and depends on the layout alone."""

    stays_behind = ("segments", "gazetteer", "signs", "junction_points", "edge_frames")

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    @cached_property
    def segments(self) -> SegmentTree:
        return build_tree(self._layout.shapes)

    @cached_property
    def gazetteer(self) -> Gazetteer:
        return Gazetteer(self._layout)

    @cached_property
    def signs(self) -> Signs:
        return Signs(self._layout)

    @cached_property
    def junction_points(self) -> Any:
        from routing.streets.frames import point_geometry

        return point_geometry(self._layout.junctions.lat, self._layout.junctions.lon)

    @cached_property
    def edge_frames(self) -> Any:
        from routing.streets.frames import EdgeFrames

        return EdgeFrames(self._layout)


class Topology(Travels):
    stays_behind = ("connector_tables", "snapper", "_hierarchy")
    _hierarchy: Hierarchy | None = None

    def __init__(self, layout: Layout, rules: TurnRules | None, plain: bool, closed: Bools) -> None:
        self.layout, self.rules, self.plain, self.closed = layout, rules, plain, closed
        self.lookups = _Lookups(layout)
        # When the index contracts the vertices at each of `Moves.spot`. The rest soon follows.
        self.rank: Ints | None = None
        self._searches = 0.0

    def changed(
        self, closed: Bools, destination_only: Bools | None = None, in_force: Bools | None = None
    ) -> "Topology":
        """As if built so. Nothing that it works out later reaches this one."""
        layout, rules = self.layout, self.rules
        if _differs(destination_only, layout.edges.destination_only):
            layout = layout.with_destination_only(np.asarray(destination_only))
        if rules and _differs(in_force, rules.restrictions.in_force):
            restrictions = rules.restrictions._replace(in_force=np.asarray(in_force))
            rules = rules._replace(restrictions=restrictions)
        if layout is self.layout and rules is self.rules and not _differs(closed, self.closed):
            _ = self.snapper  # Once for all such copies.
            return copy.copy(self)
        topology = Topology(layout, rules, self.plain, closed)
        topology.lookups, topology.rank = self.lookups, self.rank
        return topology

    @cached_property
    def closed_streets(self) -> Bools:
        if not self.closed.any():
            return np.zeros(len(self.layout.streets.start), bool)
        is_closed = np.append(self.closed, True)[self.layout.street_edges]
        return np.asarray(is_closed[:, 0] & is_closed[:, 1])

    @cached_property
    def island(self) -> Ints:
        """A number per junction, shared by those that hang together."""
        streets, is_open = self.layout.streets, ~self.closed_streets
        return islands(len(self.layout.junctions.lat), streets.start[is_open], streets.end[is_open])

    @cached_property
    def moves(self) -> Moves:
        layout, rules, is_open = self.layout, self.rules, ~self.closed
        moves = turning_moves(layout, rules, is_open) if rules else plain_moves(layout, is_open)
        return moves if self.plain else without_through_traffic(moves, layout, self.island, is_open)

    @cached_property
    def first_move(self) -> Ints:
        return self.moves.first

    @cached_property
    def stranded(self) -> Bools:
        return stranded_streets(self.layout, self.moves, self.island)

    @cached_property
    def connector_tables(self) -> ConnectorTables:
        return connector_tables(self.layout, self.moves)

    @cached_property
    def snapper(self) -> Snapper:
        return Snapper(self.layout, self.lookups.segments, self.stranded, self.closed_streets)

    @property
    def hierarchy(self) -> Hierarchy:
        """A large one is not kept, since it is soon made again from its order."""
        if self._hierarchy is not None:
            return self._hierarchy
        moves, spot = self.moves, self.moves.spot
        if self.is_large:
            notify(f"Indexing {moves.vertices:,} vertices.")
            _ = self.stranded  # Now, so that its scratch does not come on top of the index.
        order = (
            None if self.rank is None else Groups(self.rank[spot], int(self.rank.max()) + 1).members
        )
        hierarchy = contract(moves.vertices, moves.tail, moves.head, order)
        if self.rank is None:
            self.rank = spot_ranks(moves, hierarchy.tree.rank)
        if self.is_large:
            del spot, order
            give_back()
        else:
            self._hierarchy = hierarchy
        return hierarchy

    @property
    def is_large(self) -> bool:
        return self.moves.vertices > _LARGE

    @property
    def is_indexed(self) -> bool:
        return self.rank is not None

    def index_pays(self, searches: float) -> bool:
        """Whether to use the index for work that would take so many searches.

        Small jobs add up, so a loop of them never costs more than twice the best choice.
        """
        self._searches += searches
        return self.is_indexed or self._searches >= _SEARCHES_PER_INDEX


def _differs(new: Bools | None, old: Bools) -> bool:
    return new is not None and not np.array_equal(new, old)


def spot_ranks(moves: Moves, vertex_rank: Ints) -> Ints:
    rank = np.zeros(len(moves.standing) or len(moves.after_start), np.int32)
    np.maximum.at(rank, moves.spot, vertex_rank.astype(np.int32))
    return rank
