"""The index, for any graph."""

from __future__ import annotations

from typing import Any

import numpy as np

from routing.index.hierarchy import Hierarchy, contract
from routing.index.metric import Metric
from routing.index.unpacking import path_between
from routing.search.engine import NOT_FOUND
from routing.search.graph import Graph, checked_graph
from routing.search.many_to_many import tabulate
from routing.search.paths import Path
from routing.search.terminals import Terminals
from routing.support.arrays import Floats
from routing.support.errors import BadInput
from routing.support.memory import check_room
from routing.support.parallel import thread_count


class Index:
    """Answers what Dijkstra's algorithm would, in microseconds. Threads may share it.

    Batches use all cores, unless `threads` says otherwise.
    """

    def __init__(self, graph: Graph, *, _hierarchy: Hierarchy | None = None) -> None:
        self.graph = checked_graph(graph)
        self._hierarchy = _hierarchy or contract(graph.vertices, graph.tail, graph.head)
        self._metric = Metric.of(self._hierarchy, graph.weight)
        if _hierarchy is None:
            self._metric.finish()  # So that the first query is as quick as any.

    def __repr__(self) -> str:
        return f"<Index of {self.graph}>"

    def distance(self, sources: Any, targets: Any, *, threads: int | None = None) -> Any:
        """The cost from each source to its target: a number for two vertices, else an array."""
        graph, threads = self.graph, threads if threads is None else thread_count(threads)
        alone = graph.is_one_vertex(sources), graph.is_one_vertex(targets)
        if all(alone) and self._metric.is_finished:
            return self.path(sources, targets).cost
        starts, ends = graph.numbers(sources, "sources"), graph.numbers(targets, "targets")
        if len(starts) != len(ends) and not any(alone):
            raise BadInput(
                f"{len(starts):,} sources do not pair up with {len(ends):,} targets; "
                "for all pairs, use matrix"
            )
        starts, ends = (np.array(vertices) for vertices in np.broadcast_arrays(starts, ends))
        costs = self._metric.costs(Terminals.at(starts), Terminals.at(ends), threads)
        return float(costs[0]) if all(alone) else costs

    def path(self, source: Any, target: Any) -> Path:
        """The cheapest path, as `find_path` gives it."""
        graph = self.graph
        source, target = graph.number(source, "source"), graph.number(target, "target")
        cost, arcs, vertices = path_between(
            self._metric.unpacker, graph.head, graph.weight, source, target
        )
        return Path(graph, cost, arcs, vertices, NOT_FOUND.expanded, 1.0)

    def matrix(self, sources: Any, targets: Any = None, *, threads: int | None = None) -> Floats:
        """The costs as [source, target]. Without `targets`, to every vertex."""
        graph = self.graph
        starts = Terminals.at(graph.numbers(sources, "sources"))
        if targets is None:
            ends = self._metric.everywhere
        else:
            ends = Terminals.at(graph.numbers(targets, "targets"))
        shape = f"a matrix of {starts.size:,} x {ends.size:,}"
        check_room(8 * starts.size * ends.size, shape, "ask for fewer sources at a time")
        return tabulate(self._metric, starts, ends, threads=threads)

    def one_to_all(self, sources: Any, *, threads: int | None = None) -> Floats:
        """The cost to every vertex: a row per source, or one row alone for one vertex."""
        costs = self.matrix(sources, threads=threads)
        return costs[0] if self.graph.is_one_vertex(sources) else costs

    def reweighted(self, weights: Any) -> Index:
        """A new index that shares this one's order and contraction. inf closes an arc.

        `weights` has a value for each arc as it was given, that is, in the order of `graph.weight`.
        """
        return Index(self.graph.reweighted(weights), _hierarchy=self._hierarchy)
