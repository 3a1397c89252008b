"""A matched trace as OSRM's matchings, which are routes with a leg from fix to fix."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from routing.server.osrm.asking import Asked, Refusal, whole
from routing.streets.network import Network
from routing.support.arrays import Floats, Ints, offsets, ranges
from routing.support.sphere import haversine
from routing.traces.lenient_graph import lenient_graph
from routing.traces.matched import Matched
from routing.trips.legs import Stretches

_EASY_PACE = 10.0  # Metres a second.
_PAUSE = 10  # Times the usual seconds between fixes, and at least a minute.
_LATEST = 2**32  # Of timestamps.


def timed_fixes(asked: Asked) -> tuple[pd.DataFrame, float | None, Ints]:
    """With the `max_gap` to match them by, and for each the number of pauses before it."""
    fixes, times = pd.DataFrame(asked.points, columns=["lat", "lon"]), asked.each("timestamps")
    splits, none = asked.choice("gaps", "split", "ignore") == "split", np.zeros(len(fixes), int)
    if times:
        silences = np.diff([0, *(whole(time, "timestamps", _LATEST) for time in times)])
        if silences.min() < 0:
            raise Refusal("InvalidValue", "timestamps must not fall.")
    elif splits:
        return fixes, None, none
    else:  # Times at which no leap is too fast.
        lat, lon = np.transpose(asked.points)
        silences = np.append(0, haversine(lat[:-1], lon[:-1], lat[1:], lon[1:]) / _EASY_PACE)
    fixes["time"] = pd.to_datetime(np.cumsum(silences), unit="s", utc=True)
    pauses = np.cumsum(silences > max(_PAUSE * np.median(silences[1:]), 60))
    return (fixes, None, pauses) if splits else (fixes, _LATEST, none)


def legal_runs(matched: Matched, pauses: Ints) -> Iterator[Ints]:
    """The fixes of each matching. One ends at a gap, and where the trace goes the wrong way.

    `pauses` counts, for each fix, the gaps in time before it.
    """
    travelled = matched.travelled
    is_legal = lenient_graph(matched.network.costing("time"))[0].is_legal[travelled.course]
    run = np.cumsum(travelled.opens | ~is_legal)
    fixes = np.flatnonzero((matched.stretch >= 0) & is_legal[matched.stretch])
    breaks_before = run[matched.stretch[fixes]] + pauses[fixes]
    for own in np.split(fixes, np.flatnonzero(np.diff(breaks_before)) + 1):
        if len(own) > 1:
            yield own


def legs_between(matched: Matched, fixes: Ints) -> Stretches:
    net, travelled = matched.network, matched.travelled
    at = np.maximum.accumulate(matched.stretch[fixes])
    sizes = np.diff(at) + 1
    stretch, first = ranges(at[:-1], sizes)[1], offsets(sizes)
    begin, end, edge = travelled.begin[stretch], travelled.end[stretch], matched.edge[stretch]
    begin[first[:-1]], end[first[1:] - 1] = matched.metres[fixes[:-1]], matched.metres[fixes[1:]]
    metres = net.layout.street_metres[travelled.course[stretch] >> 1].clip(1e-9)
    begin, end = (begin / metres).clip(0, 1), (np.maximum(begin, end) / metres).clip(0, 1)
    delay = _delays(net, edge)
    delay[first[:-1]] = 0
    return Stretches(first, edge, begin, end, delay)


def _delays(net: Network, edge: Ints) -> Floats:
    """Of the turn onto each edge from the one before."""
    moves, first = net.moves, net.topology.first_move
    state = moves.after_start[edge[:-1]]
    turn, move = ranges(first[state], np.where(state < 0, 0, first[state + 1] - first[state]))
    delay, is_taken = np.zeros(len(edge)), moves.edge[move] == edge[turn + 1]
    delay[turn[is_taken] + 1] = moves.delay[move[is_taken]]
    return delay
