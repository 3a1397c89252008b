"""A network under one weight."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from routing.search.ends import Terminals
from routing.search.graph import Graph
from routing.streets.links import Links, link_costs, links
from routing.streets.snapping import Places
from routing.streets.topology import Topology, without
from routing.streets.weights import Rates, Weight
from routing.support.arrays import Array, Floats, read_only

if TYPE_CHECKING:
    from routing.index.metric import Metric


class Columns(NamedTuple):
    """All that a costing reads of the edges."""

    weight: Floats
    time: Floats
    length: Floats
    closed: Array


class Costing:
    """`rates` are those of the weight, and `time` and `length` those that trips report."""

    def __init__(
        self, topology: Topology, weight: Weight, columns: Columns, approach_speed: float
    ) -> None:
        self.topology, self.moves, self.columns = topology, topology.moves, columns
        self.name, self.unit, self.is_travel_time = weight.name, weight.unit, weight.is_travel_time
        self.is_kept = True  # As against being for one call.
        self.closed = (columns.closed > 0) | np.isinf(columns.time) | np.isinf(columns.length)
        per_edge = np.where(self.closed, np.inf, columns.weight)
        self.rates = Rates.of(per_edge, weight.unit, approach_speed)
        usual_time = Rates.of(columns.time, "seconds", approach_speed)
        self.time = self.rates if weight.is_travel_time else usual_time
        self.length = Rates.of(columns.length, "metres", approach_speed)

    def __getstate__(self) -> dict[str, Any]:
        return without(vars(self), "move_weight", "graph", "metric", "columns")

    def is_of(self, columns: Columns) -> bool:
        pairs = zip(columns, self.columns, strict=True)
        if not all(new is old or np.array_equal(new, old) for new, old in pairs):
            return False
        self.columns = columns  # Next time, identity settles it.
        return True

    @cached_property
    def move_weight(self) -> Floats:
        per_edge, per_delay, _ = self.rates
        return np.asarray(per_edge[self.moves.edge] + per_delay * self.moves.delay)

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
        """For a weight that may serve one trip only, a search is the quicker."""
        return "metric" in vars(self) or (self.topology.is_indexed and self.is_kept)

    def departures(self, places: Places) -> Links:
        return self._links(places, arriving=False)

    def arrivals(self, places: Places) -> Links:
        return self._links(places, arriving=True)

    def _links(self, places: Places, arriving: bool) -> Links:
        per_edge, per_delay, _ = self.rates
        columns = links(self.topology.linker, per_edge, per_delay, *places[:3], arriving)
        return Links(*columns, places, arriving)

    def whole_costs(self, links: Links) -> Floats:
        """Per link, from the point itself. They may have been made under another weight."""
        per_edge, per_delay, per_approach = self.rates
        on_street = link_costs(links.detail, per_edge, per_delay, links.arriving)
        on_street[links.cost == np.inf] = np.inf
        return on_street + (links.places.approach * per_approach).repeat(np.diff(links.first))

    def terminals(self, links: Links) -> Terminals:
        """The links as a graph sees them, from the points themselves."""
        return Terminals(links.first, links.vertex, self.whole_costs(links))
