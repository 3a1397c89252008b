"""The page for a small graph, or for searches on it: vertices and arcs beside the trace."""

from typing import Any

import numpy as np

from routing.comparisons.graph_comparison import GraphComparison
from routing.maps.base_map import BaseMap, Window
from routing.maps.graph_layout import given_positions, laid_out
from routing.maps.page import Look, Page
from routing.search.algorithms import ALGORITHMS
from routing.search.engine import one_end
from routing.search.graph import Graph
from routing.search.heuristics import estimates
from routing.search.priority import GIVEN, NOTHING
from routing.search.trace import Snapshot, snapshots
from routing.support import wording
from routing.support.errors import BadInput
from routing.support.sphere import unwrap

MAX_VERTICES, MAX_ARCS, MAX_STEPS = 200, 2000, 400
_SIDE = 0.1  # Degrees. A graph that lies nowhere is drawn in such a square on the equator.


def diagram_page(result: Graph | GraphComparison, positions: Any, look: Look) -> Page:
    comparison = result if isinstance(result, GraphComparison) else None
    graph = result.graph if isinstance(result, GraphComparison) else result
    if not 0 < graph.vertices <= MAX_VERTICES or len(graph.kept) > MAX_ARCS:
        raise BadInput(
            f"a diagram takes 1 to {MAX_VERTICES} vertices and up to {MAX_ARCS:,} arcs, "
            f"not {graph.vertices:,} and {len(graph.kept):,}; for streets, draw their network"
        )
    source = graph.number(comparison.source, "origin") if comparison else 0
    if positions is None and graph.lat is not None and graph.lon is not None:
        lat, lon = graph.lat, unwrap(graph.lon)
    else:
        xy = laid_out(graph, source) if positions is None else given_positions(graph, positions)
        lon, lat = ((xy - xy.min(axis=0)) * _SIDE / (np.ptp(xy, axis=0).max() or 1)).T
    searches = [_search(comparison, name) for name in comparison.methods] if comparison else []
    data = {
        "fromOsm": False,
        "names": list(map(str, graph.named(np.arange(graph.vertices)))),
        "places": np.column_stack([lat, lon]).tolist(),
        "stretches": positions is not None or graph.lat is None,
        "arcs": _arcs(graph),
        "ends": [source, graph.number(comparison.target, "destination")] if comparison else [],
        "searches": [search for _, search in searches],
    }
    size = f"{graph.vertices:,} {'vertex' if graph.vertices == 1 else 'vertices'}"
    size += f" and {wording.counted(len(graph.kept), 'arc')}"
    context = {"comparison": comparison, "size": size, "cards": [card for card, _ in searches]}
    heading = comparison.verdict if comparison else f"A graph of {size}"
    base = BaseMap(None, Window.round(lat, lon))
    scripts = ("playback", "graph_view")
    return Page("diagram", heading, base, look, data=data, context=context, scripts=scripts)


def _arcs(graph: Graph) -> list[dict[str, Any]]:
    """Two that differ only in direction are one line. A loop is on no best path, and left out."""
    ends = zip(graph.tail[graph.kept].tolist(), graph.head[graph.kept].tolist(), strict=True)
    cost = dict(zip(ends, graph.weight[graph.kept].tolist(), strict=True))
    return [
        {
            "tail": tail,
            "head": head,
            "cost": wording.figure(weight),
            "twoWay": cost.get((head, tail)) == weight,
            "bends": cost.get((head, tail), weight) != weight,
        }
        for (tail, head), weight in cost.items()
        if tail < head or cost.get((head, tail)) != weight
    ]


def _row(snapshot: Snapshot, between: str) -> list[list[Any]]:
    """The entries of each cell, so that a line need not break inside one."""
    alone = (
        snapshot._replace(frontier={name: f}, explored=[]) for name, f in snapshot.frontier.items()
    )
    return [
        [each.row(between)[0] for each in alone],
        list(snapshot.frontier)[:1],
        snapshot.explored,
    ]


def _search(comparison: GraphComparison, name: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its card and its data."""
    graph, method, path = comparison.graph, comparison.methods[name], comparison.paths[name]
    if name == "bidirectional":
        raise BadInput("a diagram shows one frontier, so leave 'bidirectional' out of algorithms")
    if len(path.expanded) > MAX_STEPS:
        raise BadInput(f"{name} takes {len(path.expanded):,} steps; a diagram shows {MAX_STEPS}")
    priority = method.priority(graph, one_end(graph.number(comparison.target, "destination")))
    h = estimates(priority, np.arange(graph.vertices))
    if priority.kind == GIVEN and method.heuristic is not None:
        h = method.heuristic
    elif name == "weighted-astar":
        h /= method.inflation
    each = list(snapshots(graph, method, comparison.source, comparison.target, path.expanded))

    def numbered(values: dict[Any, float]) -> list[tuple[int, str]]:
        return [(graph.number(at, "vertex"), wording.figure(value)) for at, value in values.items()]

    between = ": " if str(comparison.source)[-1:].isdigit() else " "
    is_blind = priority.kind == NOTHING and ALGORITHMS[name].h_factor != 0
    card = comparison.figures[name] | {
        "title": ALGORITHMS[name].title,
        "order": "g alone, for want of a heuristic" if is_blind else method.order(),
        "path": path.path,
        "rows": [_row(snapshot, between) for snapshot in each],
    }
    return card, {
        "h": None if priority.kind == NOTHING else list(map(wording.figure, h)),
        "path": graph.numbers(list(path.path), "path").tolist(),
        "snapshots": [
            {
                "frontier": numbered(snapshot.frontier),
                "g": numbered(snapshot.g),
                "tree": [
                    graph.numbers(list(arc)[::-1], "arc").tolist()
                    for arc in snapshot.parent.items()
                ],
            }
            for snapshot in each
        ],
    }
