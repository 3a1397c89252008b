"""The likeliest way along the streets for one trace, by a hidden Markov model.

A state is a spot on a course. Its score is the cost of the way there and of the fixes' distances
from it, less a reward for each fix that it explains; so an outlier is a reward forgone. Costs add
up, so one search from all the recent states serves all the candidates of the next fix.
"""

from typing import Any, NamedTuple

import numpy as np

from routing.search.arcs import Arcs, Ends
from routing.search.best_first import best_first
from routing.search.engine import NO_STEP_LIMIT, REOPEN
from routing.search.frontier import Workspace, new_workspace
from routing.search.priority import NOTHING, Priority
from routing.search.steps import NO_ARC
from routing.streets import segment_tree
from routing.streets.shapes import Shapes
from routing.support.arrays import Floats, Ints
from routing.support.compiled import kernel
from routing.traces import likelihood
from routing.traces.lenient_graph import TURNING_ROUND, LenientGraph
from routing.traces.likelihood import MOST_SKIPPED, Model, apart
from routing.traces.observations import MOST_CANDIDATES, candidates, reach_of

BY_STREETS, BY_A_HOP, AFTER_A_GAP = range(3)  # How a state follows the one before.

_BEAM = 7.0  # Times the scale. A state that is worse than the best by more is dropped.
_DETOUR = 2.5  # A way of so many times the straight line, and two breaches, is as bad as none.
_MOST_SOURCES = _MOST_SEGMENTS = 4096


class Way(NamedTuple):
    """How a state was come to."""

    before: int  # The state that it comes from.
    kind: int
    turned: bool  # It sets off by turning round.
    first: int  # Its courses, the last first, are from here in the list of all ways' courses,
    end: int  # to here. With none, it stays on one course.


class State(NamedTuple):
    course: int
    metres: float  # Into the course.
    score: float
    group: int
    way: Way


class Scratch(NamedTuple):
    space: Workspace
    tree: Any
    near: Floats
    sources: Ends
    origins: Ints  # Per source: twice its state's number, and one more if it has turned round.
    targets: Ends
    spots: Floats  # Per target: the metres into its course.


def new_scratch(graph: LenientGraph) -> Scratch:
    most = _MOST_SOURCES, 2 * MOST_CANDIDATES
    sources, targets = (Ends(np.empty(size, np.int64), np.empty(size)) for size in most)
    space = new_workspace(len(graph.metres), len(graph.head) + _MOST_SOURCES)
    near, origins = np.empty((_MOST_SEGMENTS, 3)), np.empty(_MOST_SOURCES, np.int64)
    return Scratch(
        space, segment_tree.new_scratch(), near, sources, origins, targets, np.empty(most[1])
    )


@kernel
def likeliest_states(
    graph: LenientGraph,
    tree: segment_tree.SegmentTree,
    shapes: Shapes,
    model: Model,
    scratch: Scratch,
) -> tuple[list[State], list[int]]:
    """In order, with the courses of the ways between them."""
    states, courses = [State(0, 0.0, 0.0, -1, Way(0, AFTER_A_GAP, False, 0, 0))], [0]
    firsts = [1]  # The first state of each group that has any, since the streets last broke off.
    best = 0
    for at, group in enumerate(model.groups):
        count = candidates(tree, shapes, group, reach_of(model.noise), scratch.tree, scratch.near)
        if count == 0:
            continue
        floor, since = states[best].score, states[-1].group
        is_excursion = since >= 0 and likelihood.is_an_excursion(model, since + 1, at - 1)
        is_gap = since < 0 or (not is_excursion and likelihood.is_a_gap(model, since, at))
        afresh = floor
        if is_gap or is_excursion:
            firsts = [len(states)]
        else:
            origin = max(states[best].group, 0)
            is_far = likelihood.is_a_jump(model, origin, at)
            afresh += 2 * model.breach + _DETOUR * apart(model.groups[origin], group) * (not is_far)
        is_hop = is_excursion or (not is_gap and _may_hop(graph, model, states[best], at, scratch))
        way = Way(best, BY_A_HOP if is_hop else AFTER_A_GAP, False, 0, 0)
        # What counts for less than a gap costs is left out, but not to be spared an unseen way.
        unseen = likelihood.unseen_way(model, at)
        if afresh >= unseen:
            afresh, way = unseen, states[0].way

        found = _beginning_afresh(graph, model, at, scratch, count, afresh, way)
        oldest = firsts[max(len(firsts) - 2 - MOST_SKIPPED, 0)]
        sources = _set_off(graph, model, scratch, states, oldest, floor, found)
        _search(graph, model, scratch, sources, floor, found, courses)

        reward, least = likelihood.reward(model, at), min([state.score for state in found])
        for course, metres, score, _, way in found:
            # The wrong way gets a while to earn back its breach.
            if score <= least + _BEAM * model.scale + model.breach * (not graph.is_legal[course]):
                states.append(State(course, metres, score - reward, at, way))
                best = len(states) - 1 if states[-1].score < states[best].score else best
        firsts.append(len(states))
    path = []
    while best > 0:
        path.append(states[best])
        best = states[best].way.before
    return path[::-1], courses


@kernel
def _may_hop(graph: LenientGraph, model: Model, state: State, at: int, scratch: Scratch) -> Any:
    """Whether the trace itself shows the way, across a spot where the map lacks a link."""
    is_next = 0 < at - state.group <= 1 + MOST_SKIPPED * (model.price == 0)
    is_joined = graph.island[state.course >> 1] == graph.island[int(scratch.near[0, 0])]
    return is_next and is_joined and likelihood.is_a_short_hop(model, state.group, at)


@kernel
def _beginning_afresh(
    graph: LenientGraph, model: Model, at: int, scratch: Scratch, count: int, score: float, way: Way
) -> list[State]:
    """A state on both courses of each street near a group. They are the search's targets too."""
    found = [State(0, 0.0, 0.0, 0, way)][:0]
    nearest = likelihood.cost_of_distance(model, at, scratch.near[0, 2])
    for street, along, distance in scratch.near[:count]:
        misfit = likelihood.cost_of_distance(model, at, distance)
        if misfit > nearest + _BEAM * model.scale:
            break
        for course in range(2 * int(street), 2 * int(street) + 2):
            metres, target = graph.metres[course] - along if course % 2 else along, len(found)
            scratch.targets.vertex[target], scratch.spots[target] = course, metres
            scratch.targets.cost[target] = metres * graph.rate[course] + misfit
            breach = model.breach * (not graph.is_legal[course])
            found.append(State(course, metres, score + misfit + breach, at, way))
    return found


@kernel
def _set_off(
    graph: LenientGraph,
    model: Model,
    scratch: Scratch,
    states: list[State],
    oldest: int,
    floor: float,
    found: list[State],
) -> int:
    """From recent states, as they face or turned round, to the targets on the same course.

    Where they leave it are the search's sources, whose number is given.
    """
    at, size, worth, weight = found[0].group, 0, np.inf, graph.weights[model.price]
    for number in range(len(states) - 1, oldest - 1, -1):
        state = states[number]
        outlook = state.score + apart(model.groups[state.group], model.groups[at])
        worth = min(worth, outlook) if state.group == states[-1].group else worth
        is_outdone = state.group < states[-1].group and outlook > worth + _BEAM * model.scale
        if is_outdone or likelihood.is_a_jump(model, state.group, at):
            continue
        for turned in range(2):
            course, rate = state.course ^ turned, graph.rate[state.course ^ turned]
            metres = graph.metres[course] - state.metres if turned else state.metres
            score = state.score + turned * model.breach * (
                TURNING_ROUND if graph.is_legal[course] else 1
            )
            for target, there in enumerate(found):
                if there.course == course:
                    # Nobody goes backwards, so a fix that lies behind is so much further off.
                    ahead, distance = scratch.spots[target] - metres, scratch.near[target // 2, 2]
                    gap = np.hypot(min(ahead, 0.0), distance)
                    total = (
                        score + max(ahead, 0.0) * rate + likelihood.cost_of_distance(model, at, gap)
                    )
                    if total < there.score and gap <= reach_of(model.noise):
                        way = Way(number, BY_STREETS, turned == 1, 0, 0)
                        found[target] = State(course, metres + max(ahead, 0.0), total, at, way)
            for arc in range(graph.first[course], graph.first[course + 1]):
                scratch.sources.vertex[size] = graph.head[arc]
                scratch.sources.cost[size] = max(score - floor + weight[arc] - metres * rate, 0.0)
                scratch.origins[size], size = 2 * number + turned, min(size + 1, _MOST_SOURCES - 1)
    return size


@kernel
def _search(
    graph: LenientGraph,
    model: Model,
    scratch: Scratch,
    size: int,
    floor: float,
    found: list[State],
    courses: list[int],
) -> None:
    """Better what has been `found` by ways through the graph. Its costs count from `floor`."""
    space, limit = scratch.space, min([state.score for state in found]) - floor
    sources = Ends(scratch.sources.vertex[:size], scratch.sources.cost[:size])
    targets = Ends(scratch.targets.vertex[: len(found)], scratch.targets.cost[: len(found)])
    arcs = Arcs(graph.first, graph.head, graph.weights[model.price], graph.slots_per_cost)
    none, beam = graph.metres[:0], _BEAM * model.scale
    by_cost = Priority(1.0, 0.0, NOTHING, scratch.near[:0], none, beam, REOPEN, 0.0, none)
    best_first(arcs, by_cost, space, sources, targets, limit, NO_STEP_LIMIT)
    for target, (course, _, score, at, _) in enumerate(found):
        through = floor + space.cost[course] + targets.cost[target]
        if through < score:
            first = len(courses)
            courses.append(course)
            while space.parent[courses[-1]] != NO_ARC:
                courses.append(graph.tail[space.parent[courses[-1]]])
            source, start = 0, (courses[-1], space.cost[courses[-1]])
            while (sources.vertex[source], sources.cost[source]) != start:
                source += 1
            before, turned = divmod(scratch.origins[source], 2)
            way = Way(before, BY_STREETS, turned == 1, first, len(courses))
            found[target] = State(course, scratch.spots[target], through, at, way)
