"""A graph and the ends of a path, as kernels take them."""

from typing import NamedTuple

from routing.support.arrays import Floats, Ints

LOOK_AHEAD = 3  # Prefetching reads this many arcs on, so arc arrays carry as many spare items.


class Arcs(NamedTuple):
    first: Ints
    head: Ints
    weight: Floats
    slots_per_cost: float  # How finely the frontier's ring divides priorities.


class Ends(NamedTuple):
    """Vertices at which a path may start or stop, and what doing so adds to its cost."""

    vertex: Ints
    cost: Floats
