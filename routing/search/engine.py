"""Runs the kernels: lends them a workspace and reads the outcome from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from routing.search import steps
from routing.search.arcs import Ends
from routing.search.best_first import best_first
from routing.search.bidirectional import BACKWARD, bidirectional
from routing.search.frontier import Workspace, new_workspace
from routing.search.graph import Graph
from routing.search.priority import NOTHING, Priority
from routing.support.arrays import Bools, Floats, Ints

NO_ENDS = Ends(np.zeros(0, np.int64), np.zeros(0))
NO_STEP_LIMIT = 2**62
REOPEN = 1 - 1e-14  # A gain smaller than this is rounding, not a better path.
BY_COST = Priority(1.0, 0.0, NOTHING, np.zeros((0, 0)), np.zeros(0), 0.0, REOPEN)


class Found(NamedTuple):
    """The outcome of a search. Without a path, `source` and `target` are negative."""

    source: int
    target: int
    arcs: Ints  # Positions among the graph's arcs as given.
    expanded: Ints
    backward: Bools | None = None  # Which expansions went from the target.
    cost_so_far: Floats | None = None  # g of each expansion, when asked for.


NO_PATH = Found(-1, -1, NO_ENDS.vertex, NO_ENDS.vertex)


def one_end(vertex: int) -> Ends:
    return Ends(np.array([vertex]), np.zeros(1))


@contextmanager
def _workspace(graph: Graph, room: int) -> Iterator[Workspace]:
    """Lend a workspace. Popping and appending are atomic, so threads never share one."""
    try:
        space = graph.idle_workspaces.pop()
    except IndexError:
        space = None
    if space is None or len(space.queued) < room:
        space = new_workspace(graph.vertices, room)
    yield space
    graph.idle_workspaces.append(space)


def _rooms(graph: Graph, sources: int) -> Iterator[int]:
    """Ever larger workspaces. Only a search that reopens many vertices outgrows the first."""
    room = len(graph.kept) + max(sources, 64)
    while True:
        yield room
        room *= 4


@contextmanager
def searched(
    graph: Graph,
    priority: Priority,
    sources: Ends,
    targets: Ends = NO_ENDS,
    limit: float = np.inf,
    max_steps: int = NO_STEP_LIMIT,
) -> Iterator[tuple[Workspace, int]]:
    """Search, and show the workspace as the search left it, with the target that it reached."""
    for room in _rooms(graph, len(sources.vertex)):
        with _workspace(graph, room) as space:
            last = best_first(graph.arcs, priority, space, sources, targets, limit, max_steps)
            if last != steps.OUT_OF_ROOM:
                yield space, last
                return


def expansions(space: Workspace) -> Ints:
    return space.expanded[: space.tally["expanded"][0]]


def _way_to(graph: Graph, space: Workspace, vertex: int) -> tuple[int, Ints]:
    """The source from which a vertex was reached, and the arcs between them."""
    if vertex < 0:
        return vertex, NO_ENDS.vertex
    arcs = graph.kept[steps.arcs_to(vertex, space.parent, graph.arc_tail)]
    return (int(graph.tail[arcs[0]]) if len(arcs) else vertex), arcs


def search_forward(
    graph: Graph, priority: Priority, sources: Ends, targets: Ends, limit: float, detailed: bool
) -> Found:
    with searched(graph, priority, sources, targets, limit) as (space, target):
        source, arcs = _way_to(graph, space, target)
        expanded = expansions(space).copy()
        cost_so_far = space.cost[expanded] if detailed else None
    return Found(source, target, arcs, expanded, None, cost_so_far)


def search_both_ways(
    graph: Graph, sources: Ends, targets: Ends, limit: float, detailed: bool
) -> Found:
    reverse = graph.reverse
    rooms = _rooms(graph, len(sources.vertex) + len(targets.vertex))
    while True:
        room = next(rooms)
        with _workspace(graph, room) as ahead, _workspace(reverse, room) as behind:
            meeting = bidirectional(
                (graph.arcs, reverse.arcs), BY_COST, (ahead, behind), (sources, targets), limit
            )
            if meeting == steps.OUT_OF_ROOM:
                continue
            source, first_half = _way_to(graph, ahead, meeting)
            target, second_half = _way_to(reverse, behind, meeting)
            log = expansions(ahead)
            expanded = log & (BACKWARD - 1)
            backward = log >= BACKWARD
            cost_so_far = None
            if detailed:
                cost_so_far = np.where(backward, behind.cost[expanded], ahead.cost[expanded])
            arcs = np.concatenate([first_half, second_half[::-1]])
            return Found(source, target, arcs, expanded, backward, cost_so_far)


def costs_from(graph: Graph, sources: Ints) -> Floats:
    """The cost from the nearest source to every vertex."""
    with searched(graph, BY_COST, Ends(sources.astype(np.int64), np.zeros(len(sources)))) as run:
        return run[0].cost.copy()
