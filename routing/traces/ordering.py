"""Puts fixes in order, and sets aside the traces that cannot be one traveller's."""

import numpy as np

from routing.support.arrays import Array, Floats, Ints, offsets, run_starts
from routing.support.sphere import haversine
from routing.tables.traces import Traces
from routing.traces.following import Fixes

_DAY = 86_400
_FASTEST, _SLOWEST = 100.0, 0.03  # Metres a second.
_LEAP_METRES, _MOST_LEAPS = 200.0, 0.25


def in_order(traces: Traces, centre_lon: float) -> tuple[Ints, Fixes, Array]:
    """The rows to match, by trace and time; and per trace, the reason if it should get no line."""
    rows = np.flatnonzero((np.abs(traces.lat) <= 90) & (np.abs(traces.lon) <= 360))
    rows = rows[np.argsort(traces.trace[rows], kind="stable")]
    trace, seconds = traces.trace[rows], np.full(len(rows), np.nan)
    if traces.times is not None:
        seconds = _filled(trace, traces.times.seconds[rows])
        if traces.times.kind == "of day":
            past_midnight = np.cumsum(np.diff(seconds, prepend=0) < -_DAY / 2)
            seconds += _DAY * (past_midnight - past_midnight[np.searchsorted(trace, trace)])
        if ((np.diff(seconds) < 0) & (np.diff(trace) == 0)).any():
            order = np.lexsort((seconds, trace))
            rows, seconds = rows[order], seconds[order]
        seconds = _filled(trace, np.where(run_starts(seconds) | run_starts(trace), seconds, np.nan))
    lat, lon = (
        traces.lat[rows],
        traces.lon[rows] - 360 * np.rint((traces.lon[rows] - centre_lon) / 360),
    )
    count, is_step = len(traces.labels), np.diff(trace) == 0
    metres, time = (
        haversine(lat[:-1], lon[:-1], lat[1:], lon[1:])[is_step],
        np.diff(seconds)[is_step],
    )
    steps, leaps, length, duration = (
        np.bincount(trace[1:][is_step], values, count)
        for values in (
            metres >= 0,
            metres > np.maximum(_LEAP_METRES, _FASTEST * time),
            metres,
            time,
        )
    )
    is_elapsed = traces.times is not None and traces.times.kind == "elapsed"
    faults = {
        "it has no coordinates": np.bincount(trace, minlength=count) == 0,
        "its times are no seconds: it would be too slow": is_elapsed
        & (length > _LEAP_METRES)
        & (length < _SLOWEST * duration),
        "its times are no seconds: it would be too fast": (duration > 0)
        & (length > 10 * _FASTEST * duration)
        & (leaps == 0),
        "its fixes leap to and fro, as if several traces were mixed": leaps
        > np.maximum(_MOST_LEAPS * steps, 4),
    }
    problems = np.select(list(faults.values()), list(faults), "no street is near its fixes").astype(
        object
    )
    kept = ~np.any(list(faults.values()), axis=0)[trace]
    first = offsets(np.bincount(trace[kept], minlength=count))
    return rows[kept], Fixes(first, lat[kept], lon[kept], seconds[kept]), problems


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
