"""What the frontier is ordered by."""

from typing import Any, NamedTuple

import numpy as np

from routing.support.arrays import Floats
from routing.support.compiled import inlined

NOTHING, STRAIGHT_LINE, LANDMARKS, GIVEN = range(4)  # Kinds of estimate.
LANDMARK_COUNT = 16  # The frontier bounds ALT, so more of them, or narrower floats, gain little.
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
    unpaid: float = 0.0  # Radians of the straight line that may cost nothing,
    free_circle: Floats = np.zeros(0)  # and where: centre, radius and the angle on to the goal.


@inlined
def landmark_bound(priority: Priority, vertex: Any) -> Any:
    """The most that the triangle inequality proves, with any landmark."""
    table, goal = priority.table, priority.goal
    # Positive floats are in the same order as their bits, and a maximum of integers is vectorized.
    best = np.int64(0)
    for column in range(len(goal)):
        best = max(best, np.float64(goal[column] - table[vertex, column]).view(np.int64))
    bound = np.int64(best).view(np.float64)
    return bound if bound < UNREACHABLE / 2 else np.inf
