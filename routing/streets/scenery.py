"""What lies between the streets. It is for base maps alone, and no route depends on it."""

from typing import NamedTuple

import numpy as np

from routing.support.arrays import Array, Floats, Ints

SETTLEMENTS = ("city", "town", "district", "village", "neighbourhood")  # The largest first.
KINDS = ("coast", "water", "park", "river", "stream", "railway", *SETTLEMENTS)


class Scenery(NamedTuple):
    """Features as their source has them: in unbroken chains of points, not yet joined up."""

    kind: Ints  # Per feature: its place in KINDS.
    name: Array
    feature: Ints  # Per chain, never falling.
    first: Ints  # Chain c has the points from first[c] to first[c + 1].
    lat: Floats
    lon: Floats

    @classmethod
    def none(cls) -> "Scenery":
        rows, degrees = np.zeros(0, np.int32), np.zeros(0)
        return cls(rows, np.zeros(0, object), rows, np.zeros(1, np.int64), degrees, degrees)
