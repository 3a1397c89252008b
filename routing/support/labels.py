"""Matches a caller's values with what they are for, by label and never by position."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from routing.support.arrays import Ints
from routing.support.errors import BadInput

_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?")


def as_number(label: Any) -> Any:
    """Text such as "7" as the number, since a file's ids may have been read either way."""
    if not (isinstance(label, str) and (number := _NUMBER.fullmatch(label.strip()))):
        return label
    return float(label) if number[1] else int(label)


def is_labelled(values: Any) -> bool:
    return isinstance(values, Mapping) or (hasattr(values, "iloc") and values.ndim == 1)


def in_order(values: Any, labels: Any, argument: str, noun: str) -> Any:
    """A Series or mapping as a Series with a value for each label. Anything else stays as it is.

    `labels` is a number for so many things that have none.
    """
    if not is_labelled(values):
        return values
    import pandas as pd

    if isinstance(values, Mapping):
        values = pd.Series(list(values.values()), _index(values))
    return values.iloc[positions(values.index, labels, argument, noun)]


def positions(given: Any, labels: Any, argument: str, noun: str) -> Ints:
    """Where each of `labels` stands in the index `given`, which may hold others too."""
    if isinstance(labels, int):
        if not given.equals(_index(range(labels))):
            raise BadInput(
                f"{argument} has labels, but no {noun} has one to match; "
                f"label them too, or give {argument} as a plain list in their order"
            )
        return np.arange(labels)
    labels = _index(labels)
    if given.equals(labels):
        return np.arange(len(labels))
    if not given.is_unique:
        raise BadInput(f"{argument} has the label {_first(given[given.duplicated()])!r} twice")
    found: Ints = _index(given).get_indexer(labels)
    if (missing := found < 0).any():
        found[missing] = _across_types(given, labels[missing].tolist())
    if (found < 0).any():
        raise BadInput(
            f"{argument} has no value for the {noun} {_first(labels[found < 0])!r}; "
            f"its labels begin {given[:3].tolist()}. To go by position, give a plain list"
        )
    if len(np.unique(found)) < labels.nunique(dropna=False):
        raise BadInput(f"{argument} has one label for several, as 7 is for both '7' and '07'")
    return found


def _across_types(given: Any, wanted: list[Any]) -> list[int]:
    """Text finds a number and a number finds text, but "07" does not find "7"."""
    found: dict[tuple[bool, Any], int] = {}
    for position, label in enumerate(given.tolist()):
        key = (isinstance(label, str), as_number(label))
        found[key] = -1 if key in found else position
    return [found.get((not isinstance(label, str), as_number(label)), -1) for label in wanted]


def _index(labels: Any) -> Any:
    import pandas as pd

    if isinstance(labels, pd.Index):
        return labels.to_flat_index()
    return pd.Index(labels if isinstance(labels, range) else list(labels), tupleize_cols=False)


def _first(labels: Any) -> Any:
    return labels[:1].tolist()[0]
