"""Array types and the few NumPy idioms that every layer uses."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from routing.support.errors import BadInput

# The names tell readers what an array holds. NumPy's stubs cannot follow that far enough.
Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = Array
Ints: TypeAlias = Array
Bools: TypeAlias = Array


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def as_floats(values: ArrayLike, name: str) -> Floats:
    """A float64 copy, so that the caller's later edits do not reach us."""
    # NumPy would count these in nanoseconds, or whatever unit they are kept in.
    if getattr(getattr(values, "dtype", None), "kind", "") in ("m", "M"):
        raise BadInput(f"{name} must hold numbers, not dates or durations")
    try:
        if isinstance(values, np.ma.MaskedArray):
            values = np.ma.filled(values.astype(np.float64), np.nan)
        return np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise BadInput(f"{name} must hold numbers: {error}") from None


def offsets(sizes: Array) -> Ints:
    """Where each of several runs starts when they are laid end to end, and where the last ends."""
    first = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=first[1:])
    return first


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Lay ranges end to end. Gives each item's range and the item."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (starts - offsets(sizes)[:-1])[owner]


def run_starts(values: Array) -> Bools:
    """True where a value differs from the one before it."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def positions_in(ordered: Ints, wanted: Ints) -> Ints:
    """Where each wanted value stands in a sorted array, or -1."""
    if len(ordered) == 0:
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, -1)


def group_maxima(values: Array, group: Ints) -> Floats:
    """For each item, the highest value in its group. No value may be negative."""
    highest = np.zeros(group.max(initial=0) + 1)
    np.maximum.at(highest, group, values.astype(float))
    return highest[group]
