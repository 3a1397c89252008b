"""A search as the table in a textbook."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from routing.search import steps
from routing.search.algorithms import Method
from routing.search.engine import one_end, searched
from routing.search.graph import Graph
from routing.search.heuristics import Heuristic, estimates
from routing.search.paths import find_path, method_for
from routing.search.priority import LANDMARKS, STRAIGHT_LINE
from routing.support import checks, wording
from routing.support.errors import BadInput, StepLimit


class Snapshot(NamedTuple):
    """A search just before an expansion."""

    frontier: dict[Any, float]  # Each vertex's priority. The first is about to be expanded.
    explored: list[Any]
    g: dict[Any, float]  # Of all that have been reached.
    parent: dict[Any, Any]

    def row(self, between: str = " ") -> tuple[str, Any, str]:
        frontier = ", ".join(
            f"{name}{between}{value:.10g}" for name, value in self.frontier.items()
        )
        return frontier, next(iter(self.frontier)), ", ".join(map(str, self.explored))


def snapshots(
    graph: Graph, method: Method, source: Any, target: Any, expanded: list[Any]
) -> Iterator[Snapshot]:
    """The compiled search itself is stopped after each step, so these cannot differ from it."""
    sources = one_end(graph.number(source, "source"))
    targets = one_end(graph.number(target, "target"))
    priority = method.priority(graph, targets)
    graph_searched = method.graph_searched(graph)
    for done, vertex in enumerate(expanded):
        with searched(graph_searched, priority, sources, targets, max_steps=done) as (space, _):
            reached = np.unique(space.queued[: space.tally["queued"][0]])
            frontier = reached[space.status[reached] & steps.OPEN > 0]
            value = priority.cost_factor * space.cost[frontier] + estimates(priority, frontier)
            g = dict(zip(graph.named(reached), space.cost[reached].tolist(), strict=True))
            children = reached[space.parent[reached] != steps.NO_ARC]
            parents = graph_searched.arc_tail[space.parent[children]]
        order = np.argsort(value, kind="stable")
        values = value[order].tolist()
        if priority.kind in (STRAIGHT_LINE, LANDMARKS):  # Those fall short by a hair, to be safe.
            values = [float(wording.figure(each).replace(",", "")) for each in values]
        entries = dict(zip(graph.named(frontier[order]), values, strict=True))
        entries = {vertex: entries[vertex]} | entries
        explored = [name for name in dict.fromkeys(expanded[:done]) if name not in entries]
        parent = dict(zip(graph.named(children), graph.named(parents), strict=True))
        yield Snapshot(entries, explored, g, parent)


def trace(
    graph: Graph,
    source: Any,
    target: Any,
    *,
    algorithm: str | None = None,
    heuristic: Heuristic | None = None,
    inflation: float | None = None,
    max_steps: int = 2000,
) -> pd.DataFrame:
    """A row per step: the frontier in order with each priority, the vertex expanded, the explored.

    Without `algorithm` it is UCS or, given a heuristic, A*. The table's `attrs` hold the `path`
    and its `cost`, which is inf if the frontier ran empty.
    """
    checks.whole_number(max_steps, "max_steps", 1)
    if algorithm is None:
        algorithm = "ucs" if heuristic is None else "astar"
    if algorithm == "bidirectional":
        raise BadInput("trace shows one frontier, so algorithm cannot be 'bidirectional'")
    found = find_path(
        graph, source, target, algorithm=algorithm, heuristic=heuristic, inflation=inflation
    )
    if len(found.expanded) > max_steps:
        raise StepLimit(
            f"the search takes {len(found.expanded):,} steps, and the table grows with their "
            f"square; raise max_steps ({max_steps:,}) or use find_path"
        )
    method = method_for(graph, algorithm, heuristic, inflation)
    each = snapshots(graph, method, source, target, found.expanded)
    rows = [(step, *snapshot.row()) for step, snapshot in enumerate(each, 1)]
    table = pd.DataFrame(rows, columns=["step", "frontier", "expands", "explored"])
    table.attrs.update(path=found.path, cost=found.cost)
    return table
