"""The street that sets a route apart from its alternatives."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from routing.streets.layout import Layout
from routing.streets.signs import street_names
from routing.support.arrays import Ints
from routing.trips.legs import Stretches

# What a metre counts for where a rival runs too, and under a name with no letter, as a platform's.
_SHARED, _BARE_NUMBER = 1e-6, 1e-3


def distinct_street(
    layout: Layout, stretches: Stretches, rivals: Sequence[Ints], taken: Sequence[str]
) -> str:
    """`rivals` are the others' edges, and `taken` the names of those that come before."""
    _, edge, begin, end, _ = stretches
    street = layout.edges.street[edge]
    is_shared = np.isin(edge, np.concatenate([edge[:0], *rivals]))
    lengths = layout.street_metres[street] * (end - begin) * np.where(is_shared, _SHARED, 1)
    metres = Counter[str]()
    for name, length in zip(street_names(layout, street), lengths.tolist(), strict=True):
        metres[name] += length if re.search(r"[^\W\d]", name) else length * _BARE_NUMBER
    free = (name for name in metres if name and name not in taken)
    unnamed = f"unnamed streets ({len(taken) + 1})" if taken else "unnamed streets"
    return max(free, key=metres.__getitem__, default=unnamed)
