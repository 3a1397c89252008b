"""The height of every street, along its length."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from routing.support.arrays import Bools, Floats, Ints, offsets, ranges

SAMPLE_METRES = 20.0
_SHORTEST_SLOPE = 3.0  # A shorter street is judged as this long, as no raster knows its gradient.
LOWEST, HIGHEST = -500, 9000  # Beyond these a value marks a void, declared or not.


@dataclass(frozen=True)
class Heights:
    """Street s has those from first[s] to first[s + 1], evenly spaced from end to end.

    They are NaN where nothing is known.
    """

    first: Ints
    metres: Floats
    # The traveller's speed over that on the flat: [(gradient in percent, factor), point]
    factors: Floats = field(default_factory=lambda: np.zeros((2, 0)))

    @classmethod
    def sampled(cls, street_metres: Floats, height: Callable[[Ints, Floats], Floats]) -> "Heights":
        """`height` is asked for streets and fractions of the way along them."""
        sizes = np.ceil(street_metres / SAMPLE_METRES).clip(1).astype(np.int64) + 1
        street, step = ranges(np.zeros_like(sizes), sizes)
        return cls(offsets(sizes), height(street, step / (sizes[street] - 1)))

    @classmethod
    def straight(cls, street_metres: Floats, start: Floats, end: Floats) -> "Heights":
        return cls.sampled(street_metres, lambda s, along: start[s] + along * (end[s] - start[s]))

    @property
    def ends(self) -> Floats:
        """[street, (start, end)]"""
        return self.metres.take(np.column_stack([self.first[:-1], self.first[1:] - 1]))

    def at(self, street: Ints, fraction: Floats) -> Floats:
        return self._between(self.metres, street, fraction)

    def _between(self, values: Floats, street: Ints, fraction: Floats) -> Floats:
        steps = self.first[street + 1] - self.first[street] - 1
        step = np.minimum(fraction * steps, steps - 1).astype(np.int64)
        before, after = (values[..., self.first[street] + step + ahead] for ahead in (0, 1))
        return np.asarray(before + (fraction * steps - step) * (after - before))

    def slopes(self, street: Ints, against: Bools, metres: Floats) -> tuple[Ints, Floats, Floats]:
        """From sample to sample, as travelled: the street's position here, metres and percent."""
        steps = self.first[street + 1] - self.first[street] - 1
        which, step = ranges(np.zeros_like(steps), steps)
        sample = self.first[street][which] + np.where(against[which], steps[which] - 1 - step, step)
        run = (metres / steps)[which]
        rise = np.nan_to_num(self.metres[sample + 1] - self.metres[sample])
        return which, run, np.where(against[which], -100, 100) * rise / run.clip(_SHORTEST_SLOPE)

    def slowness(self, percent: Floats) -> Floats:
        return np.asarray(1 / np.interp(percent, *self.factors))

    @cached_property
    def _totals(self) -> Floats:
        """The metres up, the metres down and the unknown steps before each sample."""
        rise = np.diff(self.metres, prepend=0)
        rise[self.first[:-1]] = 0
        return np.cumsum([np.fmax(rise, 0), np.fmax(-rise, 0), np.isnan(rise)], axis=1)

    def climbs(self, street: Ints, begin: Floats, end: Floats) -> tuple[Floats, Floats]:
        """The ascent and descent from one fraction of a street to another, in either direction."""
        up, down, unknown = np.abs(
            self._between(self._totals, street, end) - self._between(self._totals, street, begin)
        )
        up, down = np.where(unknown > 0, np.nan, np.where(begin <= end, (up, down), (down, up)))
        return up, down
