"""How an edge's time is spread along it, which on a hill is not evenly."""

from typing import Any, TypeAlias

import numpy as np

from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, kernel

# Edge e has the even steps from first[e] to first[e + 1]. The second array counts on from edge to
# edge, by the share of its edge's time that each step takes.
Pacing: TypeAlias = tuple[Ints, Floats]
EVEN_PACE: Pacing = np.zeros(0, np.int64), np.zeros(0)


@inlined
def share_between(pacing: Pacing, edge: Any, begin: float, end: float) -> Any:
    """Of an edge's time, from one fraction of its length to another."""
    if len(pacing[0]) == 0 or (begin == 0 and end == 1):
        return end - begin
    return _count_at(pacing, edge, end) - _count_at(pacing, edge, begin)


@inlined
def _count_at(pacing: Pacing, edge: Any, fraction: float) -> Any:
    first, count = pacing
    steps = first[edge + 1] - first[edge]
    step = min(int(fraction * steps), steps - 1)
    before, after = count[first[edge] + step], count[first[edge] + step + 1]
    return before + (fraction * steps - step) * (after - before)


@kernel
def shares_between(pacing: Pacing, edge: Ints, begin: Floats, end: Floats) -> Floats:
    return np.array(
        [share_between(pacing, edge[at], begin[at], end[at]) for at in range(len(edge))]
    )
