"""A matrix cut into tiles, each of which can be worked out by itself, here or on a cluster.

Under a limit, a tile is a few places that lie close together and only what they can reach. One
search from all of them at once finds that, so the work follows the reach and not the matrix's size.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from routing.index.lanes import WIDTH
from routing.matrices.costs import MatrixJob, cost_matrix
from routing.search.arcs import Ends
from routing.search.engine import BY_COST, expansions, searched
from routing.streets.connectors import Connectors
from routing.streets.same_street import Neighbours
from routing.streets.snapping import Snaps
from routing.support.arrays import Floats, Ints
from routing.support.pickling import Travels
from routing.support.sphere import curve_order

_CELLS_PER_TILE = 2**23
_FEWEST, _MOST = WIDTH, 256  # Places along a tile's short side.


class Tile(NamedTuple):
    origins: Ints  # Positions, rising.
    destinations: Ints
    values: Floats  # [origin, destination]


class Tiling(Travels):
    """Pairs that are in no tile are beyond the limit, or have a point without a place."""

    stays_behind = ("_lookup",)

    def __init__(self, job: MatrixJob, by_destination: bool = False) -> None:
        costing, _, origins, destinations, limit = self.job = job
        self.costing, self.limit, self._backward = costing, limit, by_destination
        self._cut, self._whole = (
            (destinations, origins) if by_destination else (origins, destinations)
        )
        self.order = np.arange(len(self._cut.street))
        if limit < np.inf:
            placed = np.flatnonzero(self._cut.street >= 0)
            self.order = placed[curve_order(self._cut.lat[placed], self._cut.lon[placed])]
        fitting = _CELLS_PER_TILE // max(len(self._whole.street), 1)
        # Without a limit, nothing is gained by tiles so small that their handling is the work.
        most = _MOST if limit < np.inf else max(_MOST, fitting // 64 // _FEWEST * _FEWEST)
        self.size = int(np.clip(fitting // _FEWEST * _FEWEST, _FEWEST, most))
        if costing.topology.index_pays(min(len(self.order), len(self._whole.street))):
            costing.metric.finish()

    def __len__(self) -> int:
        return -(-len(self.order) // self.size)

    def tile(self, number: int) -> Tile:
        few = np.sort(self.order[number * self.size : (number + 1) * self.size])
        many = (
            self._within_reach(few) if self.limit < np.inf else np.arange(len(self._whole.street))
        )
        rows, columns = (many, few) if self._backward else (few, many)
        origins = self.job.origins.take(rows)
        destinations = self.job.destinations.take(columns)
        part = self.job._replace(origins=origins, destinations=destinations)
        return Tile(rows, columns, cost_matrix(part, threads=1))

    def _connectors(self, snaps: Snaps, is_cut: bool) -> Connectors:
        arriving = is_cut == self._backward
        return self.costing.arrivals(snaps) if arriving else self.costing.departures(snaps)

    @cached_property
    def _lookup(self) -> tuple[Ints, Ints, Neighbours]:
        """For the side that is not cut: each connector's point and vertex, and the neighbours."""
        connectors = self._connectors(self._whole, is_cut=False)
        snap = np.repeat(np.arange(len(connectors.first) - 1), np.diff(connectors.first))
        vertex = np.where(connectors.cost < np.inf, connectors.vertex, self.costing.moves.vertices)
        return snap, vertex, Neighbours(self.costing.topology.layout, self._whole)

    def _within_reach(self, few: Ints) -> Ints:
        """The places of the other side that some of these may reach, and perhaps a few more."""
        snap, vertex, neighbours = self._lookup
        connectors = self._connectors(self._cut.take(few), is_cut=True)
        graph = self.costing.graph
        reached, near = np.zeros(graph.vertices + 1, bool), np.zeros(len(self._whole.street), bool)
        graph = graph.reverse if self._backward else graph
        ends = Ends(connectors.vertex, connectors.cost)
        with searched(graph, BY_COST, ends, limit=self.limit * (1 + 1e-9) + 1e-9) as (space, _):
            reached[expansions(space)] = True
        near[snap[reached[vertex]]] = True
        for _, beside in neighbours.of(connectors.snaps):
            near[beside] = True
        return np.flatnonzero(near)
