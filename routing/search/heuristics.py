"""Estimates of the cost still to go, in the form that the kernel reads."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from routing.search.engine import BY_COST
from routing.search.graph import Graph
from routing.search.kernels import Ends
from routing.search.priority import GIVEN, NOTHING, STRAIGHT_LINE, Priority, fill_estimates
from routing.support.arrays import Floats, Ints, as_floats
from routing.support.errors import BadInput
from routing.support.labels import in_order

Heuristic: TypeAlias = ArrayLike | Mapping[Any, float] | Callable[[Any], float]

# Estimates are kept this far below the bound, so that rounding cannot lift one above it.
SAFETY = 1 - 1e-6


def estimates(priority: Priority, vertices: Ints) -> Floats:
    """What the heuristic adds to the priority of each of these vertices."""
    values = np.zeros(len(vertices))
    if priority.kind != NOTHING:
        fill_estimates(priority, vertices.astype(np.int64, copy=False), values)
    return values


def straight_line(graph: Graph, goal: Floats) -> Priority:
    """The haversine to the unit vector `goal`, at the lowest price that any arc asks for it."""
    factor = SAFETY * graph.cost_per_radian
    return Priority(1.0, factor, STRAIGHT_LINE, graph.positions, goal, 0.0, BY_COST.reopen_below)


def given(values: Floats) -> Priority:
    """A value per vertex. Keys cannot be negative, and lifting all alike changes no order."""
    lifted = values - values.min(initial=0.0) + 0.0
    return BY_COST._replace(estimate_factor=1.0, kind=GIVEN, table=lifted.reshape(-1, 1))


def overshoot(priority: Priority, targets: Ends) -> float:
    """How far the estimate at a target exceeds the cost of finishing from there."""
    excess = estimates(priority, targets.vertex) - targets.cost
    return float(excess.max(initial=0.0, where=excess < np.inf))


def per_vertex(graph: Graph, heuristic: Heuristic) -> Floats:
    return estimates_for(heuristic, graph.labels or range(graph.vertices), "vertex")


def estimates_for(heuristic: Heuristic, labels: Sequence[Any], noun: str) -> Floats:
    """A user's heuristic as a value for each of `labels`."""
    if callable(heuristic):
        heuristic = [heuristic(label) for label in labels]
    values = as_floats(in_order(heuristic, labels, "heuristic", noun), "heuristic")
    if values.shape != (len(labels),):
        raise BadInput(
            f"heuristic must have a value per {noun} ({len(labels):,}), not shape {values.shape}"
        )
    if not (values > -np.inf).all():
        raise BadInput("heuristic cannot be NaN or -inf")
    return values
