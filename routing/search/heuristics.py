"""Estimates of the cost still to go, in the form that the kernel reads."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from routing.search.arcs import Ends
from routing.search.best_first import fill_estimates
from routing.search.engine import BY_COST
from routing.search.graph import MAX_WEIGHT, Graph
from routing.search.priority import GIVEN, NOTHING, STRAIGHT_LINE, Priority
from routing.support.arrays import Floats, Ints, as_floats
from routing.support.errors import BadInput
from routing.support.labels import in_order
from routing.support.sphere import EARTH_RADIUS, haversine

Heuristic: TypeAlias = ArrayLike | Mapping[Any, float] | Callable[[Any], float]

# Estimates are kept this far below the bound, so that rounding cannot lift one above it.
SAFETY = 1 - 1e-6
_MOST_UNPAID = 2000  # Arcs.


def estimates(priority: Priority, vertices: Ints) -> Floats:
    """What the heuristic adds to the priority of each of these vertices."""
    values = np.zeros(len(vertices))
    if priority.kind != NOTHING:
        fill_estimates(priority, vertices.astype(np.int64, copy=False), values)
    return values


def straight_line(graph: Graph, goal: Floats) -> Priority:
    """The haversine to the unit vector `goal`, at the lowest price that any arc asks for it."""
    if "price" not in graph.derived:
        graph.derived["price"] = _price(graph)
    per_metre, unpaid, free_arcs = graph.derived["price"]
    factor = SAFETY * min(per_metre * EARTH_RADIUS, MAX_WEIGHT)
    priority = Priority(
        1.0, factor, STRAIGHT_LINE, graph.positions, goal, 0.0, BY_COST.reopen_below
    )
    if not unpaid:
        return priority
    ends = graph.positions[np.append(graph.tail[free_arcs], graph.head[free_arcs])]
    centre = ends[np.linalg.norm(ends - ends.mean(axis=0), axis=1).argmin()]
    half_chords = np.linalg.norm(np.vstack([ends, goal]) - centre, axis=1) / 2
    angles = 2 * np.arcsin(np.minimum(half_chords, 1))
    radius = angles[:-1].max()
    circle = np.array([*centre, radius, max(angles[-1] - radius, 0)])
    return priority._replace(unpaid=unpaid / EARTH_RADIUS, free_circle=circle)


def _price(graph: Graph) -> tuple[float, float, Ints]:
    """No path costs less than so much a metre between its ends, but for so many on these arcs.

    A few arcs that are nearly free would bring the price down to nothing. They are taken as unpaid
    instead, since a path gains from each only once.
    """
    lat, lon = cast(tuple[Floats, Floats], (graph.lat, graph.lon))
    metres = haversine(lat[graph.tail], lon[graph.tail], lat[graph.head], lon[graph.head])
    arcs = np.flatnonzero((metres > 0) & (graph.weight < np.inf))
    if len(arcs) == 0:
        return 0.0, 0.0, arcs
    prices = graph.weight[arcs] / metres[arcs]
    few = np.argpartition(prices, min(_MOST_UNPAID, len(arcs) - 1))[: _MOST_UNPAID + 1]
    few = few[np.argsort(prices[few], kind="stable")]
    spots = [lat[ends[arcs[few]]] + 1j * lon[ends[arcs[few]]] for ends in (graph.tail, graph.head)]
    pairs = np.sort(np.column_stack(spots)).view(float)
    few = few[np.sort(np.unique(pairs, axis=0, return_index=True)[1])]
    price, length = prices[few], metres[arcs[few]]

    # The price that proves most of a trip across a third of the graph.
    saved = price * np.cumsum(length) - np.cumsum(price * length)
    across = float(haversine(lat.min(), lon.min(), lat.max(), lon.max()))
    proved = price * across / 3 - saved
    best = int((proved >= 0.99 * proved.max()).argmax())
    if not proved[best] > 2 * proved[0]:  # Else h stays consistent, and nothing is reopened.
        return float(price[0]), 0.0, arcs[:0]
    return float(price[best]), float(saved[best] / price[best]), arcs[few[:best]]


def given(values: Floats) -> Priority:
    """A value per vertex. Keys cannot be negative, and lifting all alike changes no order."""
    lifted = values - values.min(initial=0.0) + 0.0
    return BY_COST._replace(estimate_factor=1.0, kind=GIVEN, table=lifted.reshape(-1, 1))


def overshoot(priority: Priority, targets: Ends) -> float:
    """How far the estimate at a target exceeds the cost of finishing from there."""
    excess = estimates(priority._replace(unpaid=0.0), targets.vertex) - targets.cost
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
