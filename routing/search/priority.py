"""What the frontier is ordered by."""

from typing import Any, NamedTuple

import numpy as np

from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, lean_kernel

NOTHING, STRAIGHT_LINE, LANDMARKS, GIVEN = range(4)  # Kinds of estimate.
LANDMARK_COUNT = 16
UNREACHABLE = 1e305  # In the landmarks' table, where inf - inf would be NaN.


class Priority(NamedTuple):
    """The frontier is ordered by cost_factor * g + estimate_factor * h."""

    cost_factor: float
    estimate_factor: float
    kind: int
    table: Floats  # A row per vertex: its unit vector, its landmark distances, or h itself.
    goal: Floats  # The goal's row.
    overshoot: float  # How far a target's priority may exceed the cost of finishing from it.
    reopen_below: float  # An expanded vertex is queued again at less than this share of its cost.


@inlined
def _estimate(priority: Priority, vertex: Any) -> Any:
    table, goal = priority.table, priority.goal
    if priority.kind == STRAIGHT_LINE:
        x, y, z = table[vertex, 0] - goal[0], table[vertex, 1] - goal[1], table[vertex, 2] - goal[2]
        squared = x * x + y * y + z * z
        # The haversine angle is 2 asin(chord / 2). Its series, cut short, stays below it.
        return np.sqrt(squared) * (1 + squared * (1 / 24))
    if priority.kind == GIVEN:
        return table[vertex, 0]
    # Positive floats are in the same order as their bits, and a maximum of integers is vectorized.
    best = np.int64(0)
    for column in range(len(goal)):
        best = max(best, np.float64(goal[column] - table[vertex, column]).view(np.int64))
    bound = np.int64(best).view(np.float64)
    return bound if bound < UNREACHABLE / 2 else np.inf


@inlined
def evaluate(priority: Priority, vertex: Any, cost: float) -> Any:
    if priority.kind == NOTHING:
        return cost
    return priority.cost_factor * cost + priority.estimate_factor * _estimate(priority, vertex)


@lean_kernel
def fill_estimates(priority: Priority, vertices: Ints, out: Floats) -> None:
    for item in range(len(vertices)):
        out[item] = priority.estimate_factor * _estimate(priority, vertices[item])
