"""All that follows from what joins what. No weight changes it, so scenarios share it."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from routing.search.components import free_graph, islands
from routing.streets.gazetteer import Gazetteer
from routing.streets.layout import Layout, TurnRules
from routing.streets.links import Linker, build_linker
from routing.streets.moves import Moves, plain_moves
from routing.streets.snapping import Snapper
from routing.streets.stranded import stranded_streets
from routing.streets.through_traffic import without_through_traffic
from routing.streets.turns import turning_moves
from routing.support.arrays import Bools, Ints, offsets

if TYPE_CHECKING:
    from routing.index.hierarchy import Hierarchy

# Building the index takes about as long as this many searches of the whole network.
_SEARCHES_PER_INDEX = 120


def without(attributes: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in dict(attributes).items() if name not in names}


class Topology:
    def __init__(self, layout: Layout, rules: TurnRules | None, plain: bool) -> None:
        self.layout, self.rules, self.plain = layout, rules, plain
        self.order: Ints | None = None  # Of contraction. The rest of an index soon follows from it.
        self._searches = 0.0

    def __getstate__(self) -> dict[str, Any]:
        """What is soon worked out again is not sent along."""
        return without(vars(self), "linker", "snapper", "gazetteer", "hierarchy", "junction_points")

    @cached_property
    def moves(self) -> Moves:
        layout = self.layout
        moves = plain_moves(layout) if self.rules is None else turning_moves(layout, self.rules)
        return (moves if self.plain else without_through_traffic(moves, layout)).sorted()

    @cached_property
    def first_move(self) -> Ints:
        """Of each vertex."""
        return offsets(np.bincount(self.moves.tail, minlength=self.moves.vertices))

    @cached_property
    def stranded(self) -> Bools:
        return stranded_streets(self.layout, self.moves)

    @cached_property
    def street_island(self) -> Ints:
        """A number per street, shared by those that hang together."""
        streets, junctions = self.layout.streets, len(self.layout.junctions.lat)
        return islands(free_graph(junctions, streets.start, streets.end))[streets.start]

    @cached_property
    def linker(self) -> Linker:
        return build_linker(self.layout, self.moves)

    @cached_property
    def snapper(self) -> Snapper:
        return Snapper(self.layout, self.stranded)

    @cached_property
    def junction_points(self) -> Any:
        from routing.streets.frames import point_geometry

        return point_geometry(self.layout.junctions.lat, self.layout.junctions.lon)

    @cached_property
    def gazetteer(self) -> Gazetteer:
        return Gazetteer(self.layout, self.stranded)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        from routing.index.hierarchy import contract

        hierarchy = contract(self.moves.vertices, self.moves.tail, self.moves.head, self.order)
        self.order = hierarchy.order
        return hierarchy

    @property
    def is_indexed(self) -> bool:
        return self.order is not None

    def index_pays(self, searches: float) -> bool:
        """Whether to use the index for work that would take so many searches.

        Small jobs add up, so a loop of them never costs more than twice the best choice.
        """
        self._searches += searches
        return self.is_indexed or self._searches >= _SEARCHES_PER_INDEX
