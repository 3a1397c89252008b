"""A search as the table in a textbook."""

from typing import Any

import numpy as np
import pandas as pd

from routing.search import steps
from routing.search.engine import one_end, searched
from routing.search.graph import Graph
from routing.search.heuristics import Heuristic, estimates
from routing.search.paths import find_path, method_for
from routing.support import checks
from routing.support.errors import BadInput, StepLimit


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
    sources = one_end(graph.number(source, "source"))
    targets = one_end(graph.number(target, "target"))
    priority = method.priority(graph, targets)
    graph_searched = method.graph_searched(graph)
    rows = []
    for done, vertex in enumerate(found.expanded):
        # The compiled search itself is stopped after each step, so the table cannot differ from it.
        with searched(graph_searched, priority, sources, targets, max_steps=done) as (space, _):
            reached = np.unique(space.queued[: space.tally["queued"][0]])
            frontier = reached[space.status[reached] & steps.OPEN > 0]
            value = priority.cost_factor * space.cost[frontier] + estimates(priority, frontier)
        order = np.argsort(value, kind="stable")
        entries = dict(zip(graph.named(frontier[order]), value[order], strict=True))
        entries = {vertex: entries[vertex]} | entries
        explored = (name for name in dict.fromkeys(found.expanded[:done]) if name not in entries)
        frontier_text = ", ".join(f"{name} {cost:.10g}" for name, cost in entries.items())
        rows.append((done + 1, frontier_text, vertex, ", ".join(map(str, explored))))
    table = pd.DataFrame(rows, columns=["step", "frontier", "expands", "explored"])
    table.attrs.update(path=found.path, cost=found.cost)
    return table
