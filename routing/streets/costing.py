"""A network under one weight."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from routing.index.metric import Metric
from routing.search.graph import Graph
from routing.search.terminals import Terminals
from routing.streets.connectors import Connectors, connector_costs, connectors
from routing.streets.pacing import EVEN_PACE
from routing.streets.snapping import Snaps
from routing.streets.topology import Topology
from routing.streets.weights import OWN_UNITS, Rates, Weight
from routing.support.arrays import Array, Floats, read_only
from routing.support.pickling import Travels


class Columns(NamedTuple):
    """All that a costing reads of the edges."""

    weight: Floats
    time: Floats
    length: Floats
    closed: Array


class Costing(Travels):
    """`rates` are those of the weight, and `time` and `length` those that trips report."""

    stays_behind = ("graph", "ready_metric", "columns")
    ready_metric: Metric | None = None

    def __init__(
        self, topology: Topology, weight: Weight, columns: Columns, approach_speed: float
    ) -> None:
        self.topology, self.moves, self.columns = topology, topology.moves, columns
        self.name, self.unit, self.is_travel_time = weight.name, weight.unit, weight.is_travel_time
        self.is_kept = True  # As against being for one call.
        self.closed = (columns.closed > 0) | np.isinf(columns.time) | np.isinf(columns.length)
        per_edge = (
            np.where(self.closed, np.inf, columns.weight) if self.closed.any() else columns.weight
        )
        pacing = topology.layout.pacing
        own_pacing = pacing if weight.column in OWN_UNITS else EVEN_PACE
        self.rates = Rates.of(per_edge, weight.unit, approach_speed, own_pacing)
        usual_time = Rates.of(columns.time, "seconds", approach_speed, pacing)
        self.time = self.rates if weight.is_travel_time else usual_time
        self.length = Rates.of(columns.length, "metres", approach_speed)

    @property
    def quantity(self) -> str:
        """What its costs count, for a caption."""
        return str(self.unit if self.is_travel_time or self.unit == "metres" else self.name)

    def is_of(self, columns: Columns) -> bool:
        pairs = zip(columns, self.columns, strict=True)
        if not all(new is old or np.array_equal(new, old) for new, old in pairs):
            return False
        self.columns = columns  # Next time, identity settles it.
        return True

    def move_weights(self) -> Floats:
        per_edge, per_delay, *_ = self.rates
        weights = per_edge[self.moves.edge]
        return np.add(weights, self.moves.delay, out=weights) if per_delay else weights

    @cached_property
    def graph(self) -> Graph:
        """An arc per move, in the same order."""
        moves, junctions = self.moves, self.topology.layout.junctions
        lat, lon = junctions.lat[moves.junction], junctions.lon[moves.junction]
        return Graph(moves.vertices, moves.tail, moves.head, self.move_weights(), lat=lat, lon=lon)

    @property
    def metric(self) -> Metric:
        if self.ready_metric is None:
            self.ready_metric = Metric.of(self.topology.hierarchy, read_only(self.move_weights()))
        return self.ready_metric

    @property
    def has_index(self) -> bool:
        """For a weight that may serve one trip only, a search is the quicker."""
        return self.ready_metric is not None or (self.topology.is_indexed and self.is_kept)

    def departures(self, snaps: Snaps) -> Connectors:
        return self._connectors(snaps, arriving=False)

    def arrivals(self, snaps: Snaps) -> Connectors:
        return self._connectors(snaps, arriving=True)

    def _connectors(self, snaps: Snaps, arriving: bool) -> Connectors:
        columns = connectors(
            self.topology.connector_tables, tuple(self.rates), *snaps[:3], arriving
        )
        return Connectors(*columns, snaps, arriving)

    def whole_costs(self, connectors: Connectors) -> Floats:
        """Per connector, from the point itself. They may have been made under another weight."""
        on_street = connector_costs(connectors.detail, tuple(self.rates), connectors.arriving)
        on_street[connectors.cost == np.inf] = np.inf
        return on_street + (connectors.snaps.approach * self.rates.per_approach).repeat(
            np.diff(connectors.first)
        )

    def terminals(self, connectors: Connectors) -> Terminals:
        """The connectors as a graph sees them, from the points themselves."""
        return Terminals(connectors.first, connectors.vertex, self.whole_costs(connectors))
