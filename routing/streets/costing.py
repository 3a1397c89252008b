"""A network under one weight."""

from functools import cached_property

import numpy as np

from routing.arrays import Floats
from routing.search.graph import Graph
from routing.streets.links import Linker, Links, links
from routing.streets.snapping import Places
from routing.streets.tables import Layout

# Weights in seconds, to which the delays at junctions are added.
TIMED = ("time", "preferred")


class Costing:
    def __init__(self, layout: Layout, linker: Linker, name: str, edge_weight: Floats) -> None:
        self.name, self.edge_weight = name, edge_weight
        self.delay_factor = float(name in TIMED)
        self.moves, self.street_edges = linker.moves, linker.street_edges
        self._layout, self._linker = layout, linker

    @cached_property
    def graph(self) -> Graph:
        """An arc per move, in the same order."""
        moves, junctions = self.moves, self._layout.junctions
        weight = self.edge_weight[moves.edge] + self.delay_factor * moves.delay
        lat, lon = junctions.lat[moves.junction], junctions.lon[moves.junction]
        return Graph(moves.vertices, moves.tail, moves.head, weight, lat=lat, lon=lon)

    def departures(self, places: Places) -> Links:
        return self._links(places, arriving=False)

    def arrivals(self, places: Places) -> Links:
        return self._links(places, arriving=True)

    def _links(self, places: Places, arriving: bool) -> Links:
        where = (places.street, places.fraction, places.junction)
        return Links(*links(self._linker, self.edge_weight, self.delay_factor, *where, arriving))

    def weighs(self, edge_weight: Floats) -> bool:
        return edge_weight is self.edge_weight or np.array_equal(edge_weight, self.edge_weight)
