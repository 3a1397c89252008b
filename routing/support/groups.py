"""The positions at which each key occurs."""

import numpy as np

from routing.support.arrays import Ints, ranges
from routing.support.compiled import kernel


class Groups:
    """Keys run from 0 to `count` - 1. `members` lists their positions, key by key and in order."""

    def __init__(self, keys: Ints, count: int) -> None:
        self.first, self.members = counting_sort(keys.astype(np.int32, copy=False), count)

    @property
    def sizes(self) -> Ints:
        return np.diff(self.first)

    def __getitem__(self, key: int) -> Ints:
        return self.members[self.first[key] : self.first[key + 1]]

    def join(self, keys: Ints) -> tuple[Ints, Ints]:
        """Every pair of a position in `keys` and a member of that key's group."""
        owner, item = ranges(self.first[keys], self.first[keys + 1] - self.first[keys])
        return owner, self.members[item]


@kernel
def counting_sort(keys: Ints, count: int) -> tuple[Ints, Ints]:
    first, members = np.zeros(count + 2, np.int32), np.empty(len(keys), np.int32)
    for key in keys:
        first[key + 2] += 1
    for key in range(count):
        first[key + 2] += first[key + 1]
    for position, key in enumerate(keys):
        members[first[key + 1]] = position
        first[key + 1] += 1
    return first[:-1], members
