"""Puts fixes in order, and sets aside the traces that cannot be one traveller's."""

import numpy as np

from routing.support.arrays import Array, Bools, Floats, Ints, offsets, run_starts
from routing.support.sphere import haversine
from routing.tables.times import Times
from routing.tables.traces import Traces
from routing.traces.following import Fixes

_FASTEST, _SLOWEST = 100.0, 0.03  # Metres a second.
_LEAP_METRES, _MOST_LEAPS = 200.0, 0.25


def in_order(traces: Traces, centre_lon: float) -> tuple[Ints, Fixes, Array]:
    """The rows to match, by trace and time; and per trace, the reason if it should get no line."""
    rows = np.flatnonzero((np.abs(traces.lat) <= 90) & (np.abs(traces.lon) <= 360))
    rows = rows[np.argsort(traces.trace[rows], kind="stable")]
    trace, seconds = traces.trace[rows], np.full(len(rows), np.nan)
    if traces.times is not None:
        rows, seconds = _by_time(rows, trace, traces.times)
    lat, lon = traces.lat[rows], traces.lon[rows]
    lon = lon - 360 * np.rint((lon - centre_lon) / 360)
    faults = _faults(traces, trace, lat, lon, seconds)
    problems = np.select(list(faults.values()), list(faults), "no street is near its fixes")
    kept = ~np.any(list(faults.values()), axis=0)[trace]
    first = offsets(np.bincount(trace[kept], minlength=len(traces.labels)))
    return rows[kept], Fixes(first, lat[kept], lon[kept], seconds[kept]), problems.astype(object)


def _by_time(rows: Ints, trace: Ints, times: Times) -> tuple[Ints, Floats]:
    """The rows of each trace in the order of their times, and those seconds."""
    seconds = times.seconds[rows]
    if times.period:
        known = np.flatnonzero(~np.isnan(seconds))
        laps = np.cumsum(np.diff(seconds[known], prepend=0) < -times.period / 2)
        own_first = np.searchsorted(trace[known], trace[known])
        seconds[known] += times.period * (laps - laps[own_first])
    seconds = _filled(trace, seconds)
    if ((np.diff(seconds) < 0) & (np.diff(trace) == 0)).any():
        order = np.lexsort((seconds, trace))
        rows, seconds = rows[order], seconds[order]
    is_new = run_starts(seconds) | run_starts(trace)
    return rows, _filled(trace, np.where(is_new, seconds, np.nan))


def _faults(
    traces: Traces, trace: Ints, lat: Floats, lon: Floats, seconds: Floats
) -> dict[str, Bools]:
    """Which traces have each."""
    count, is_step = len(traces.labels), np.diff(trace) == 0
    metres = haversine(lat[:-1], lon[:-1], lat[1:], lon[1:])[is_step]
    time = np.diff(seconds)[is_step]

    def total(per_step: Array) -> Floats:
        return np.bincount(trace[1:][is_step], per_step, count)

    length, duration, steps = total(metres), total(time), total(metres >= 0)
    leaps = total(metres > np.maximum(_LEAP_METRES, _FASTEST * time))
    is_elapsed = traces.times is not None and traces.times.kind == "elapsed"
    is_slow = is_elapsed & (length > _LEAP_METRES) & (length < _SLOWEST * duration)
    is_fast = (duration > 0) & (length > 10 * _FASTEST * duration) & (leaps == 0)
    is_mixed = leaps > np.maximum(_MOST_LEAPS * steps, 4)
    return {
        "it has no coordinates": np.bincount(trace, minlength=count) == 0,
        "its times are no seconds: it would be too slow": is_slow,
        "its times are no seconds: it would be too fast": is_fast,
        "its fixes leap to and fro, as if several traces were mixed": is_mixed,
    }


def _filled(trace: Ints, seconds: Floats) -> Floats:
    """A time that is missing, or only repeats the last, is put between its neighbours."""
    known = np.flatnonzero(~np.isnan(seconds))
    if len(known) in (0, len(seconds)):
        return seconds
    row = np.arange(len(seconds))
    before = known[(np.searchsorted(known, row, side="right") - 1).clip(0)]
    after = known[np.searchsorted(known, row).clip(max=len(known) - 1)]
    before, after = (
        np.where(trace[a] == trace, a, b) for a, b in ((before, after), (after, before))
    )
    share = (row - before) / np.maximum(after - before, 1)
    between = seconds[before] + share * (seconds[after] - seconds[before])
    return np.where(trace[before] == trace, between, np.nan)
