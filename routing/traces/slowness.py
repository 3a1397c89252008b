"""How much slower than its profile says each edge is at each hour.

The logarithm of that is a sum of effects: of the hour, the street's class, its neighbourhood, its
way and itself. Each is drawn towards 0, so a street with few traces borrows from those like it.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import optimize

from routing.streets.network import Network
from routing.support.arrays import Floats, Ints
from routing.support.sphere import METRES_PER_DEGREE

_TRACE_SPREAD = 0.15  # Some drivers are quicker than others throughout.
_LEAST_DISPERSION = 0.3  # Seconds.


class Passages(NamedTuple):
    """Stretches of a few edges whose time was seen. The first three have a row for each edge."""

    passage: Ints
    edge: Ints
    empty_time: Floats  # What the network gives for the part travelled.
    seen: Floats  # Seconds.
    delay: Floats  # What the network adds at their junctions, which is so not learned again.
    slot: Ints  # The hour, and 24 more at a weekend.
    trace: Ints

    def take(self, kept: Ints) -> "Passages":
        """`kept` is a mask."""
        rows = kept[self.passage]
        own = (np.cumsum(kept) - 1)[self.passage[rows]], self.edge[rows], self.empty_time[rows]
        return Passages(*own, *(column[kept] for column in self[3:]))


class _Effect(NamedTuple):
    of_edge: Ints  # Edges and slots that share both numbers share the effect.
    of_slot: Ints
    spread: float  # How large such effects usually are.

    def keys(self, edge: Ints, slot: Ints | int) -> Ints:
        return np.asarray(self.of_edge[edge] * 64 + self.of_slot[slot])


def _effects(net: Network) -> list[_Effect]:
    layout, street = net.layout, net.layout.edges.street
    edge, every = np.arange(len(street)), np.zeros(len(street), np.int64)
    speed = 3.6 * net.column("length") / net.column("time").clip(1e-9)
    kind = pd.factorize(layout.streets.highway)[0][street]
    like = kind * 64 + (speed // 8).clip(0, 63).astype(np.int64)
    way = 2 * pd.factorize(layout.streets.osmid)[0][street] + layout.edges.reversed
    way = way if layout.streets.osmid.any() else edge
    lat, lon = (degrees[layout.head] for degrees in layout.junctions[1:])
    north, east = METRES_PER_DEGREE * lat, METRES_PER_DEGREE * lon * np.cos(np.radians(lat[0]))

    def cells(metres: float, shift: float) -> Ints:
        row, column = ((at / metres + shift).astype(np.int64) for at in (north, east))
        return np.asarray(pd.factorize(row * 2**24 + column)[0])

    slot = np.arange(48)

    def hours(width: int, shift: int = 0, by_day: bool = True) -> Ints:
        return np.asarray((slot + shift) % 24 // width + 24 * (slot // 24) * by_day)

    always = hours(24, by_day=False)
    return [
        _Effect(every, always, 1.0),
        *(_Effect(every, hours(6, shift, by_day=False), 0.1) for shift in (0, 2, 4)),
        *(_Effect(every, hours(2, shift), 0.1) for shift in (0, 1)),
        _Effect(every, hours(1), 0.1),
        _Effect(kind, always, 0.2),
        _Effect(like, always, 0.2),
        _Effect(kind, hours(3), 0.07),
        *(
            _Effect(cells(metres, shift), always, 0.1)
            for metres in (2000, 400)
            for shift in (0, 0.5)
        ),
        _Effect(cells(2000, 0.25), hours(3, 1), 0.08),
        _Effect(way, always, 0.2),
        *(_Effect(way, hours(2, shift), 0.15) for shift in (0, 1)),
        _Effect(way, hours(1), 0.1),
        _Effect(edge, always, 0.3),
        _Effect(edge, hours(1), 0.1),
    ]


class Slowness:
    """Fitted by Poisson's quasi-likelihood, under which predicted times add up to those seen."""

    def __init__(self, net: Network, passages: Passages) -> None:
        self._effects = _effects(net)
        row_pair, pairs = pd.factorize(passages.edge * 64 + passages.slot[passages.passage])
        found = [pd.factorize(effect.keys(*np.divmod(pairs, 64))) for effect in self._effects]
        self._keys = [pd.Index(keys) for _, keys in found]
        driver, drivers = pd.factorize(passages.trace)
        sizes = [*map(len, self._keys), len(drivers)]
        self._starts = np.cumsum([0, *sizes])
        columns = np.array(
            [code + start for (code, _), start in zip(found, self._starts, strict=False)]
        )
        driver = driver + self._starts[-2]
        spreads = np.repeat([*(effect.spread for effect in self._effects), _TRACE_SPREAD], sizes)

        def predicted(values: Floats) -> tuple[Floats, Floats]:
            """Per row, and per passage."""
            logs = values[columns].sum(axis=0)[row_pair] + values[driver][passages.passage]
            moving = passages.empty_time * np.exp(logs.clip(-5, 5))
            return moving, np.bincount(passages.passage, moving) + passages.delay + 1e-6

        def by_effect(per_row: Floats) -> Floats:
            per_pair = np.bincount(row_pair, per_row)
            totals = np.bincount(columns.ravel(), np.tile(per_pair, len(columns)), len(spreads))
            return totals + np.bincount(driver[passages.passage], per_row, len(spreads))

        def fitted(values: Floats, dispersion: float) -> Floats:
            scale = (spreads**-2 + by_effect(predicted(values)[0]) / dispersion) ** -0.5

            def loss(scaled: Floats) -> tuple[float, Floats]:
                values = scaled * scale
                moving, time = predicted(values)
                misfit = (time - passages.seen * np.log(time)).sum() / dispersion
                slope = (
                    by_effect(moving * (1 - passages.seen / time)[passages.passage]) / dispersion
                )
                return misfit + ((values / spreads) ** 2).sum() / 2, (
                    slope + values / spreads**2
                ) * scale

            options = {"maxiter": 60, "maxcor": 6}
            return np.asarray(
                optimize.minimize(
                    loss, values / scale, jac=True, method="L-BFGS-B", options=options
                ).x
                * scale
            )

        # The less that times scatter round the fit, the more is read from each.
        self._values = np.zeros(len(spreads))
        for _ in range(3):
            time = predicted(self._values)[1]
            dispersion = max(float(np.mean((passages.seen - time) ** 2 / time)), _LEAST_DISPERSION)
            self._values = fitted(self._values, dispersion)

    def __call__(self, edge: Ints, slot: Ints | int) -> Floats:
        logs = np.zeros(len(edge))
        for effect, keys, start in zip(self._effects, self._keys, self._starts, strict=False):
            at = keys.get_indexer(effect.keys(edge, slot))
            logs += np.where(at < 0, 0, self._values[start + at])
        return np.exp(logs)
