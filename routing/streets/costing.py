"""A network under one weight."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from routing.search.graph import Graph
from routing.streets.links import Links, links
from routing.streets.snapping import Places
from routing.streets.topology import Topology, without
from routing.support.arrays import Bools, Floats, read_only

if TYPE_CHECKING:
    from routing.index.metric import Metric

# Weights in seconds, to which the delays at junctions are added.
TIMED = ("time", "preferred")


class Costing:
    def __init__(
        self, topology: Topology, column: str | None, values: Floats, closed: Bools
    ) -> None:
        self.topology, self.moves, self.column = topology, topology.moves, column
        self.name = column or "weight"
        self.delay_factor = float(column in TIMED)
        self.edge_weight = np.where(closed, np.inf, values)
        self._given = values

    def __getstate__(self) -> dict[str, Any]:
        return without(vars(self), "move_weight", "graph", "metric")

    @cached_property
    def move_weight(self) -> Floats:
        return np.asarray(self.edge_weight[self.moves.edge] + self.delay_factor * self.moves.delay)

    @cached_property
    def graph(self) -> Graph:
        """An arc per move, in the same order."""
        moves, junctions = self.moves, self.topology.layout.junctions
        lat, lon = junctions.lat[moves.junction], junctions.lon[moves.junction]
        return Graph(moves.vertices, moves.tail, moves.head, self.move_weight, lat=lat, lon=lon)

    @cached_property
    def metric(self) -> Metric:
        from routing.index.metric import Metric

        return Metric(self.topology.hierarchy, read_only(self.move_weight))

    @property
    def has_index(self) -> bool:
        """An array may be a weight for one trip only, and then a search is the quicker."""
        return "metric" in vars(self) or (self.topology.is_indexed and self.column is not None)

    def departures(self, places: Places) -> Links:
        return self._links(places, arriving=False)

    def arrivals(self, places: Places) -> Links:
        return self._links(places, arriving=True)

    def _links(self, places: Places, arriving: bool) -> Links:
        linker, where = self.topology.linker, places[:3]
        return Links(*links(linker, self.edge_weight, self.delay_factor, *where, arriving))

    def weighs(self, values: Floats) -> bool:
        if values is not self._given and np.array_equal(values, self._given):
            self._given = values  # Next time, identity settles it.
        return values is self._given
