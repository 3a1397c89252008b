"""A matrix cut into tiles, each of which can be worked out by itself, here or on a cluster.

Under a limit, a tile is a few places that lie close together and only what they can reach. One
search from all of them at once finds that, so the work follows the reach and not the matrix's size.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from routing.index.lanes import WIDTH
from routing.matrices.costs import MatrixJob, cost_matrix
from routing.search.engine import BY_COST, expansions, searched
from routing.search.kernels import Ends
from routing.streets.links import Links
from routing.streets.same_street import Neighbours
from routing.streets.snapping import Places
from routing.streets.topology import without
from routing.support.arrays import Floats, Ints
from routing.support.sphere import curve_order

_CELLS_PER_TILE = 2**23
_FEWEST, _MOST = WIDTH, 256  # Places along a tile's short side.


class Tile(NamedTuple):
    origins: Ints  # Positions, rising.
    destinations: Ints
    values: Floats  # [origin, destination]


class Tiling:
    """Pairs that are in no tile are beyond the limit, or have a point without a place."""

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
        self.size = int(np.clip(fitting // _FEWEST * _FEWEST, _FEWEST, _MOST))
        if costing.topology.index_pays(min(len(self.order), len(self._whole.street))):
            costing.metric.finish()

    def __getstate__(self) -> dict[str, Any]:
        return without(vars(self), "_lookup")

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

    def _links(self, places: Places, is_cut: bool) -> Links:
        arriving = is_cut == self._backward
        return self.costing.arrivals(places) if arriving else self.costing.departures(places)

    @cached_property
    def _lookup(self) -> tuple[Ints, Ints, Neighbours]:
        """For the side that is not cut: each link's place and vertex, and the places by street."""
        links = self._links(self._whole, is_cut=False)
        place = np.repeat(np.arange(len(links.first) - 1), np.diff(links.first))
        vertex = np.where(links.cost < np.inf, links.vertex, self.costing.moves.vertices)
        return place, vertex, Neighbours(self.costing.topology.layout, self._whole)

    def _within_reach(self, few: Ints) -> Ints:
        """The places of the other side that some of these may reach, and perhaps a few more."""
        place, vertex, neighbours = self._lookup
        links = self._links(self._cut.take(few), is_cut=True)
        graph = self.costing.graph
        reached, near = np.zeros(graph.vertices + 1, bool), np.zeros(len(self._whole.street), bool)
        graph = graph.reverse if self._backward else graph
        ends = Ends(links.vertex, links.cost)
        with searched(graph, BY_COST, ends, limit=self.limit * (1 + 1e-9) + 1e-9) as (space, _):
            reached[expansions(space)] = True
        near[place[reached[vertex]]] = True
        for _, beside in neighbours.of(links.places):
            near[beside] = True
        return np.flatnonzero(near)
