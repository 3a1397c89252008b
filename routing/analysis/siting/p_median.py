"""Chooses some sites so that the homes' least costs add up to the least.

Branch and bound on Lagrange's relaxation, in which a home may be served any number of times at a
price. Its bounds are as good as the linear programme's, and far quicker to find.
"""

import heapq
from itertools import count as counter
from typing import Any

import numpy as np

from routing.support.arrays import Floats, Ints
from routing.support.compiled import kernel

PROVEN = 1e-7  # A gap that is only rounding, as a share of the total.
_MOST_WORK = 2e10  # Cells read. A count, unlike a time, gives the same answer on every machine.
_STEPS_AT_FIRST, _STEPS_LATER = 600, 80


def choose(cost: Floats, otherwise: Floats, count: int) -> tuple[Ints, float]:
    """`cost` is [site, home], and at most `otherwise`. Gives the sites, and a lower bound."""
    best = _improved(cost, otherwise, np.zeros(0, np.int64), count)
    least, work, ticket = _total(cost, otherwise, best), 0, counter()
    prices = np.minimum(cost[best].min(axis=0), otherwise)
    waiting: list[Any] = [
        (0.0, next(ticket), best[:0], np.arange(len(cost)), prices, _STEPS_AT_FIRST)
    ]
    while waiting and waiting[0][0] < least * (1 - PROVEN) and work < _MOST_WORK:
        _, _, opened, free, prices, steps = heapq.heappop(waiting)
        wanted, rest = count - len(opened), np.vstack([otherwise, cost[opened]]).min(axis=0)
        if wanted in (0, len(free)):
            bound, trial = np.inf, np.append(opened, free[:wanted])
        else:
            bound, prices, savings = _relaxed(cost, free, rest, wanted, prices, least, steps)
            order = np.argsort(savings)
            free, savings = free[order], savings[order]
            trial = np.append(opened, free[:wanted])
            work += (steps + 50) * (len(free) + 10) * cost.shape[1] + 2e5
        if _total(cost, otherwise, trial) < least * 1.02:
            trial, work = _improved(cost, otherwise, trial, count), work + 10 * cost.size
        if (total := _total(cost, otherwise, trial)) < least:
            best, least = trial, total
        slack = least * (1 - PROVEN) - bound
        if slack > 0:
            # Swapping a site in or out of the relaxation's choice costs at least their difference.
            is_needed = savings[wanted] - savings[:wanted] > slack
            is_useful = np.append(~is_needed, savings[wanted:] - savings[wanted - 1] <= slack)
            opened, free = np.append(opened, free[:wanted][is_needed]), free[is_useful]
            for also in (free[:1], free[:0]) if len(opened) < count else ():
                if len(opened) + len(also) + len(free) - 1 >= count:
                    node = np.append(opened, also), free[1:], prices, _STEPS_LATER
                    heapq.heappush(waiting, (bound, next(ticket), *node))
    return np.sort(best), min(waiting[0][0], least) if waiting else least


def _total(cost: Floats, otherwise: Floats, sites: Ints) -> float:
    return float(np.minimum(cost[sites].min(axis=0), otherwise).sum())


@kernel
def _relaxed(
    cost: Floats,
    free: Ints,
    otherwise: Floats,
    count: int,
    start: Floats,
    target: float,
    steps: int,
) -> tuple[float, Floats, Floats]:
    """The best bound that subgradient steps find, with its prices and each site's savings."""
    prices, savings, way = np.minimum(start, otherwise), np.empty(len(free)), np.zeros(len(start))
    best, pace, stalled = (-np.inf, prices, savings), 1.0, 0
    for _ in range(steps):
        savings = np.array([_saving(cost[site], prices) for site in free])
        chosen = np.argsort(savings)[:count]
        bound = prices.sum() + savings[chosen].sum()
        stalled += 1
        if bound > best[0]:
            best, stalled = (bound, prices, savings), 0
        if stalled > 3 + steps // 50:
            pace, stalled = pace / 2, 0
        slope = np.ones(len(prices))
        for site in free[chosen]:
            slope -= cost[site] < prices
        way = 0.3 * np.where((prices >= otherwise) & (slope > 0), 0.0, slope) + 0.7 * way
        if bound >= target * (1 - PROVEN) or not way.any():
            break
        prices = np.minimum(
            prices + pace * (target - bound) / (way * way).sum() * way * 0.3, otherwise
        )
    return best


@kernel
def _saving(cost: Floats, prices: Floats) -> float:
    a = b = c = d = 0.0  # Four sums, as one would wait for itself.
    for home in range(0, len(cost) - 3, 4):
        a = a + min(cost[home] - prices[home], 0.0)
        b = b + min(cost[home + 1] - prices[home + 1], 0.0)
        c = c + min(cost[home + 2] - prices[home + 2], 0.0)
        d = d + min(cost[home + 3] - prices[home + 3], 0.0)
    for home in range(len(cost) // 4 * 4, len(cost)):
        a += min(cost[home] - prices[home], 0.0)
    return a + b + c + d


@kernel
def _improved(cost: Floats, otherwise: Floats, start: Ints, count: int) -> Ints:
    """Add the best site while there are too few, and then swap one while that gains."""
    sites, homes = list(start), len(otherwise)
    while True:
        first, second, whose = otherwise.copy(), otherwise.copy(), np.full(homes, count)
        for place, site in enumerate(sites):
            for home in range(homes):
                second[home] = min(second[home], max(first[home], cost[site, home]))
                if cost[site, home] < first[home]:
                    first[home], whose[home] = cost[site, home], place
        is_short = len(sites) < count
        change, swap = np.inf if is_short else -1e-12 * first.sum(), (-1, 0)
        for site in range(len(cost)):
            if site in sites:
                continue
            loss = np.zeros(count + 1)
            for home in range(homes * (not is_short)):
                loss[whose[home]] += max(min(cost[site, home], second[home]) - first[home], 0.0)
            place = int(np.argmin(loss[:count]))
            if _saving(cost[site], first) + loss[place] < change:
                change, swap = _saving(cost[site], first) + loss[place], (site, place)
        if swap[0] < 0:
            return np.array(sites)
        if is_short:
            sites.append(swap[0])
        else:
            sites[swap[1]] = swap[0]
