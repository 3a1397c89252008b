"""How much slower than its profile says each edge is at each hour.

The logarithm of that is a sum of effects: of the hour, the street's class, its neighbourhood, its
way and itself. Each is drawn towards 0, so a street with few traces borrows from those like it.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import optimize

from routing.streets.network import Network
from routing.support.arrays import Bools, Floats, Ints
from routing.support.sphere import METRES_PER_DEGREE

_TRACE_SPREAD = 0.15  # Some drivers are quicker than others throughout.
_LEAST_DISPERSION = 0.3  # Seconds.
_QUICKEST_SHARE, _ENOUGH_EDGES = 0.1, 50


class Passages(NamedTuple):
    """Stretches of a few edges whose time was seen. The first three have a row for each edge."""

    passage: Ints
    edge: Ints
    empty_time: Floats  # What the network gives for the part travelled.
    seen: Floats  # Seconds.
    delay: Floats  # What the network adds at their junctions, which is so not learned again.
    slot: Ints  # The hour, and 24 more at a weekend.
    trace: Ints

    def take(self, kept: Bools) -> "Passages":
        rows = kept[self.passage]
        own = (np.cumsum(kept) - 1)[self.passage[rows]], self.edge[rows], self.empty_time[rows]
        return Passages(*own, *(column[kept] for column in self[3:]))


class _Effect(NamedTuple):
    of_edge: Ints  # Edges and slots that share both numbers share the effect.
    of_slot: Ints
    spread: float  # How large such effects usually are.

    def keys(self, edge: Ints, slot: Ints | int) -> Ints:
        return np.asarray(self.of_edge[edge] * 64 + self.of_slot[slot])


def _likeness(net: Network) -> Ints:
    """A number that edges share if they are of one class and about one speed."""
    kind = pd.factorize(net.layout.streets.highway)[0][net.layout.edges.street]
    speed = 3.6 * net.column("length") / net.column("time").clip(1e-9)
    return np.asarray(kind * 64 + (speed // 8).clip(0, 63).astype(np.int64))


def _least_slowness(net: Network, passages: Passages) -> Floats:
    """Per edge: that of the quickest passages on streets like it, or 1 if that is less.

    Effects multiply, so without a bound a quick street at a quick hour would outrun every trace.
    """
    moving = (passages.seen - passages.delay).clip(0)
    empty = np.bincount(passages.passage, passages.empty_time).clip(1e-9)
    seen, like = pd.Series((moving / empty)[passages.passage]), _likeness(net)
    alike = seen.groupby(like[passages.edge])
    least = alike.quantile(_QUICKEST_SHARE)[alike.size() >= _ENOUGH_EDGES].reindex(like)
    return np.asarray(least.fillna(seen.quantile(_QUICKEST_SHARE)).clip(upper=1))


def _effects(net: Network) -> list[_Effect]:
    layout, street = net.layout, net.layout.edges.street
    edge, every = np.arange(len(street)), np.zeros(len(street), np.int64)
    like = _likeness(net)
    kind = like // 64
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
    """Call it with edges and slots."""

    def __init__(self, net: Network, passages: Passages) -> None:
        self._effects, self._least = _effects(net), _least_slowness(net, passages)
        row_pair, pairs = pd.factorize(passages.edge * 64 + passages.slot[passages.passage])
        found = [pd.factorize(effect.keys(*np.divmod(pairs, 64))) for effect in self._effects]
        self._keys = [pd.Index(keys) for _, keys in found]
        driver, drivers = pd.factorize(passages.trace)
        sizes = [*map(len, self._keys), len(drivers)]
        *self._starts, first_driver, _ = np.cumsum([0, *sizes])
        of_pair = np.array([code for code, _ in found]) + np.array(self._starts)[:, None]
        of_row = first_driver + driver[passages.passage]
        spreads = np.repeat([*(effect.spread for effect in self._effects), _TRACE_SPREAD], sizes)
        self._values = _Regression(passages, row_pair, of_pair, of_row, spreads).solved()

    def __call__(self, edge: Ints, slot: Ints | int) -> Floats:
        logs = np.zeros(len(edge))
        for effect, keys, start in zip(self._effects, self._keys, self._starts, strict=True):
            at = keys.get_indexer(effect.keys(edge, slot))
            logs += np.where(at < 0, 0, self._values[start + at])
        return np.asarray(np.maximum(np.exp(logs), self._least[edge]))

    def logs_by_slot(self, edge: Ints, slots: Ints) -> Floats:
        """The same as logarithms, [slot, edge]. Each effect is looked up once for its hours."""
        logs = np.zeros((len(slots), len(edge)))
        for effect, keys, start in zip(self._effects, self._keys, self._starts, strict=True):
            group, hours = np.divmod(keys.to_numpy(), 64)
            for shared in np.intersect1d(effect.of_slot[slots], hours):
                seen, of_group = np.flatnonzero(hours == shared), np.zeros(effect.of_edge.max() + 1)
                of_group[group[seen]] = self._values[start + seen]
                of_edge = of_group[effect.of_edge[edge]]
                for row in np.flatnonzero(effect.of_slot[slots] == shared):
                    logs[row] += of_edge
        return np.asarray(np.maximum(logs, np.log(self._least[edge].clip(1e-300)), out=logs))


class _Regression(NamedTuple):
    """By Poisson's quasi-likelihood, under which predicted times add up to those seen."""

    passages: Passages
    row_pair: Ints  # Each row's pair of an edge and a slot.
    of_pair: Ints  # [effect, pair]: which of the values applies.
    of_row: Ints  # The value for each row's driver.
    spreads: Floats  # Per value.

    def solved(self) -> Floats:
        values = np.zeros(len(self.spreads))
        for _ in range(3):  # The less that times scatter round the fit, the more is read from each.
            time = self._predicted(values)[1]
            dispersion = float(np.mean((self.passages.seen - time) ** 2 / time))
            values = self._fitted(values, max(dispersion, _LEAST_DISPERSION))
        return values

    def _predicted(self, values: Floats) -> tuple[Floats, Floats]:
        """Seconds per row, and per passage."""
        logs = values[self.of_pair].sum(axis=0)[self.row_pair] + values[self.of_row]
        moving = self.passages.empty_time * np.exp(logs.clip(-5, 5))
        return moving, np.bincount(self.passages.passage, moving) + self.passages.delay + 1e-6

    def _per_value(self, per_row: Floats) -> Floats:
        per_pair = np.tile(np.bincount(self.row_pair, per_row), len(self.of_pair))
        totals = np.bincount(self.of_pair.ravel(), per_pair, len(self.spreads))
        return totals + np.bincount(self.of_row, per_row, len(self.spreads))

    def _fitted(self, start: Floats, dispersion: float) -> Floats:
        seen, passage, spreads = self.passages.seen, self.passages.passage, self.spreads
        scale = (spreads**-2 + self._per_value(self._predicted(start)[0]) / dispersion) ** -0.5

        def loss_and_slope(scaled: Floats) -> tuple[float, Floats]:
            values = scaled * scale
            moving, time = self._predicted(values)
            misfit = (time - seen * np.log(time)).sum() / dispersion
            slope = self._per_value(moving * (1 - seen / time)[passage]) / dispersion
            loss = misfit + ((values / spreads) ** 2).sum() / 2
            return loss, (slope + values / spreads**2) * scale

        options = {"maxiter": 60, "maxcor": 6}
        best = optimize.minimize(
            loss_and_slope, start / scale, jac=True, method="L-BFGS-B", options=options
        )
        return np.asarray(best.x * scale)
