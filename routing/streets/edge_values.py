"""What the edges cost, as the rules and the user have it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from routing.support.arrays import Array, Bools, Floats


@dataclass(frozen=True)
class EdgeValues:
    """All that a user or a scenario may change about the edges."""

    length: Floats
    time: Floats
    preferred: Floats
    # `time` is given_time + ruled_share * ruled_time, so that a moment can change the last alone.
    ruled_time: Floats  # What the profile makes of the tags and hills; inf where they bar the edge.
    ruled_share: Floats  # From the user's factors. It is 0 where the user has set the speed,
    given_time: Floats  # which is then here. inf where the user has closed the edge.
    speed_guessed: Bools
    closed: Bools
    added: Bools  # By a scenario.
    extra: dict[str, Array] = field(default_factory=dict)  # The source's or the user's own columns.

    @property
    def dislike(self) -> Floats:
        """`preferred` over `time`, or 1 where that cannot be told."""
        is_known = (self.time > 0) & (self.time < np.inf)
        return np.divide(self.preferred, self.time, out=np.ones(len(self.time)), where=is_known)

    def with_edits(self) -> "EdgeValues":
        """With what was written straight into `time`, `length` or `closed` as the user's say."""
        time = np.where(self.closed | np.isinf(self.length), np.inf, self.time)
        is_edited = ~np.isclose(time, self._time(), 1e-9, 0) & (self.ruled_time < np.inf)
        share = np.where(is_edited, 0, self.ruled_share)
        given = np.where(is_edited, time, self.given_time)
        return replace(self, ruled_share=share, given_time=given)

    def _time(self) -> Floats:
        is_barred = np.isinf(self.ruled_time)
        time = self.given_time + self.ruled_share * np.where(is_barred, 0, self.ruled_time)
        return np.where(is_barred, np.inf, time)

    def retimed(self, dislike: Floats | None = None, **parts: Any) -> "EdgeValues":
        """With new parts of `time`, and all that follows from them."""
        new = replace(self, **parts)
        time = new._time()
        is_same = np.isclose(time, self.time, 1e-9, 0)
        liking = (self.dislike if dislike is None else dislike).clip(1e-12)
        preferred = np.where(is_same, self.preferred, time * liking)
        return replace(
            new, time=np.where(is_same, self.time, time), preferred=preferred, closed=np.isinf(time)
        )
