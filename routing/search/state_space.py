"""Best-first search on any state space, in plain Python."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from math import inf
from numbers import Real
from typing import Any, NamedTuple

from routing.support import checks
from routing.support.errors import BadInput, StepLimit

FORMS = ("closed", "open", "eager")
_NUMBERS: Any = (int, float, Real)


class Solution(NamedTuple):
    """A `path` of states, its `cost`, and the states `expanded`. Without a path, `cost` is inf."""

    cost: float
    path: list[Any]
    expanded: list[Any]

    def __repr__(self) -> str:
        return f"<Solution: cost {self.cost:g}, {len(self.expanded):,} states expanded>"


@dataclass(slots=True)
class _Node:
    state: Any
    parent: _Node | None
    step_cost: float
    cost: float
    value: Any
    untried: Iterator[tuple[Any, float]] | None = None  # None until it is expanded.


def best_first(
    start: Any,
    successors: Callable[[Any], Iterable[tuple[Any, float]]],
    is_goal: Callable[[Any], bool],
    *,
    evaluate: Callable[[Any, float], Any] | None = None,
    form: str = "closed",
    max_steps: int = 1_000_000,
) -> Solution:
    """Always expand the state for which `evaluate(state, cost)` is least; the oldest wins a tie.

    `successors(state)` gives (next state, step cost) pairs. Without `evaluate` this is UCS.

    - "closed" remembers every state. A cheaper path re-parents one, and queues it again if that
      lowers its value.
    - "open" remembers none, so it can go round in circles until `max_steps` raises `StepLimit`.
    - "eager" is as "closed", but moves on to the first successor that looks better than its
      parent, and keeps the parent queued for the others.
    """
    checks.one_of(form, "form", FORMS)
    checks.number(max_steps, "max_steps", "a number of expansions")
    value_of = evaluate or (lambda _, cost: cost)
    frontier: list[tuple[Any, int, _Node]] = []
    reached: dict[Any, _Node] = {}
    expanded: list[Any] = []
    arrival = count()

    def reach(state: Any, parent: _Node | None, step_cost: float) -> _Node | None:
        """The node to queue, if this path is worth following."""
        cost = step_cost + (parent.cost if parent else 0)
        known = None if form == "open" else _recall(reached, state)
        if known is not None and cost >= known.cost:
            return None
        value = value_of(state, cost)
        if value != value:
            raise BadInput(f"evaluate gave NaN for {state!r}")
        node = known or _Node(state, parent, step_cost, cost, value)
        node.parent, node.step_cost, node.cost = parent, step_cost, cost
        if known is not None and not value < known.value:
            return None
        node.value, node.untried = value, None
        if form != "open":
            reached[state] = node
        heapq.heappush(frontier, (value, next(arrival), node))
        return node

    reach(start, None, 0)
    while frontier:
        value, turn, node = heapq.heappop(frontier)
        if node.value < value:
            continue  # An outdated entry.
        if node.untried is None:
            if len(expanded) >= max_steps:
                hint = "it may be going round in circles" if form == "open" else "raise it to go on"
                raise StepLimit(f"no goal within max_steps ({max_steps:,}) expansions; {hint}")
            expanded.append(node.state)
            if is_goal(node.state):
                return _solution(node, expanded)
            node.untried = map(_checked_step, successors(node.state))
        for state, step_cost in node.untried:
            child = reach(state, node, step_cost)
            if form == "eager" and child is not None and child.value < value:
                heapq.heappush(frontier, (value, turn, node))
                break
    return Solution(inf, [], expanded)


def _recall(reached: dict[Any, _Node], state: Any) -> _Node | None:
    try:
        return reached.get(state)
    except TypeError:
        raise BadInput(f"states must be hashable, such as tuples, not {state!r:.80}") from None


def _checked_step(step: Any) -> tuple[Any, float]:
    is_pair = isinstance(step, tuple | list) and len(step) == 2
    if not (is_pair and isinstance(step[1], _NUMBERS) and step[1] >= 0):
        raise BadInput(f"successors must give (state, cost of 0 or more) pairs, not {step!r:.80}")
    return step[0], step[1]


def _solution(goal: _Node, expanded: list[Any]) -> Solution:
    nodes = [goal]
    while nodes[-1].parent is not None:
        nodes.append(nodes[-1].parent)
    nodes.reverse()
    # Summed afresh, since an ancestor may have been re-parented since the goal was reached.
    return Solution(sum(node.step_cost for node in nodes), [node.state for node in nodes], expanded)
