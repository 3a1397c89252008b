"""The index, for any graph."""

from __future__ import annotations

from typing import Any

import numpy as np

from routing.index.hierarchy import Hierarchy, contract
from routing.index.metric import Metric
from routing.index.unpacking import cost_between, path_between
from routing.search.engine import NO_PATH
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

    `graph` is a `Graph` with the small cuts that roads have; a denser one raises `BadInput`.
    Vertices are that graph's own labels, or else its numbers. A number does not show which graph
    it came from, and with turn rules those of `net.graph()` are not the network's junctions. For
    points, use `prepare` and `route` or `matrix`.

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
        """The least cost from each source to the target in the same position, or inf if none.

        Either side may be one vertex, which then pairs with all of the other. Two vertices give a
        number, and anything else an array. For all pairs, use `matrix`.
        """
        graph = self.graph
        if threads is not None:
            threads = thread_count(threads)
        alone = graph.is_one_vertex(sources), graph.is_one_vertex(targets)
        if all(alone) and self._metric.is_finished:
            source, target = graph.number(sources, "sources"), graph.number(targets, "targets")
            return cost_between(self._metric.unpacker, source, target)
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
        """The cheapest path from one vertex to another: a `Path` with `cost`, `path` and `arcs`.

        Where there is none, `cost` is inf and `path` is empty. `expanded` is always empty.
        """
        graph = self.graph
        source, target = graph.number(source, "source"), graph.number(target, "target")
        cost, arcs, vertices = path_between(
            self._metric.unpacker, graph.head, graph.weight, source, target
        )
        return Path(graph, cost, arcs, vertices, NO_PATH.expanded, 1.0)

    def matrix(self, sources: Any, targets: Any = None, *, threads: int | None = None) -> Floats:
        """The least cost from every source (row) to every target (column), or inf if none.

        Without `targets`, the columns are all the vertices, in the graph's order. A result that
        would not fit in memory raises `BadInput`.
        """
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
        """The least cost to every vertex, in the graph's order, or inf if there is no path.

        Several sources give a row each, and one vertex gives a flat array.
        """
        costs = self.matrix(sources, threads=threads)
        return costs[0] if self.graph.is_one_vertex(sources) else costs

    def reweighted(self, weights: Any) -> Index:
        """A new index that shares this one's order and contraction. inf closes an arc.

        `weights` has a value for each arc as it was given, that is, in the order of `graph.weight`.
        This is far quicker than building again, and leaves this index as it is.
        """
        return Index(self.graph.reweighted(weights), _hierarchy=self._hierarchy)
