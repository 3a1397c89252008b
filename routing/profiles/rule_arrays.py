"""Rules are worked out once for each kind of way or node, and then given to all of that kind."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from routing.support.arrays import Ints

Rule = TypeVar("Rule", bound=tuple[Any, ...])


def as_arrays(rule_type: type[Rule], rules: Sequence[Rule], kinds: Ints) -> Rule:
    """One rule whose fields are arrays, with an item for each of `kinds`."""
    types = rule_type.__annotations__.values()
    columns = np.array(rules, float).reshape(-1, len(types)).T
    return rule_type(*(column.astype(of)[kinds] for column, of in zip(columns, types, strict=True)))
