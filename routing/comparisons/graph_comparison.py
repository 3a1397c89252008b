"""Several searches between two vertices of a graph."""

from __future__ import annotations

from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from routing.comparisons.runs import excess
from routing.comparisons.verdicts import verdict
from routing.search.algorithms import Method, check_options
from routing.search.engine import one_end
from routing.search.graph import Graph
from routing.search.heuristics import Heuristic, per_vertex
from routing.search.paths import Path, find_path
from routing.support.errors import BadInput

if TYPE_CHECKING:
    from pandas import DataFrame


class GraphComparison:
    """`table` has the figures and `paths` the paths. `routing.draw` makes the page."""

    def __init__(
        self,
        graph: Graph,
        source: Any,
        target: Any,
        algorithms: list[str],
        heuristic: Heuristic | None,
        inflation: float | None,
    ) -> None:
        self.graph, self.source, self.target = graph, source, target
        ends = one_end(graph.number(source, "origin")), one_end(graph.number(target, "destination"))
        estimates = None if heuristic is None else per_vertex(graph, heuristic)
        if len(set(algorithms)) < len(algorithms):
            raise BadInput("algorithms must name each algorithm once")
        self.methods = {name: Method.of(name, estimates, inflation) for name in algorithms}
        check_options(algorithms, heuristic, inflation)
        self.paths = {
            name: Path.of(graph, method.search(graph, *ends), method.bound)
            for name, method in self.methods.items()
        }
        self._least = find_path(graph, source, target, algorithm="ucs").cost
        self.figures = {
            name: {
                "cost": path.cost,
                "expanded": len(path.expanded),
                "excess": excess(path.cost, self._least),
            }
            for name, path in self.paths.items()
        }

    def __repr__(self) -> str:
        return f"<GraphComparison: {self.verdict}>"

    @cached_property
    def table(self) -> DataFrame:
        """`expanded` counts a vertex again if a better path reopened it."""
        import pandas as pd

        table = pd.DataFrame.from_dict(self.figures, orient="index").rename_axis("algorithm")
        return table.assign(path=[path.path for path in self.paths.values()])

    @property
    def verdict(self) -> str:
        """What the comparison comes to, in one sentence."""
        if self._least == inf:
            return f"No path leads from {self.source} to {self.target}."
        work = {name: len(path.expanded) for name, path in self.paths.items()}
        return verdict(work, {name: row["excess"] for name, row in self.figures.items()}, "cost")
