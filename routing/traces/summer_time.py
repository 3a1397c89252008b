"""Times on a city's clock, which goes forward in spring and back in autumn."""

from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from routing.support.arrays import Floats, Ints
from routing.tables.times import DAY, Times

_STEP_BACK = -600.0  # Seconds. A smaller one is only fixes out of order.
_UNBROKEN = 1800.0  # Fixes that are nearer in time have no change of the clocks between them.


def on_the_citys_clock(times: Times, trace: Ints, zone: ZoneInfo) -> Times:
    """Local times as true seconds; or as they are, if they show that their clock never changes."""
    clock = times.seconds
    earlier, later = (_in_utc(clock, zone, is_summer) for is_summer in (True, False))
    if (np.isnan(earlier) != np.isnan(clock)).any():  # Some are in the hour that spring skips.
        return times
    twice = np.flatnonzero(earlier < later)  # In the hour that autumn repeats.
    if len(twice):
        by_trace = pd.Series(clock).groupby(trace)
        before, after = (by_trace.diff(side).abs().fillna(np.inf).to_numpy() for side in (1, -1))
        for _, night in pd.Series(twice).groupby([trace[twice], clock[twice] // DAY]):
            rows = night.to_numpy()
            gaps = before[rows[0]], after[rows[-1]]
            if len(rows) > 2 and np.median(np.diff(clock[rows])) < 0:  # The newest comes first.
                rows, gaps = rows[::-1], gaps[::-1]
            steps_back = np.flatnonzero(np.diff(clock[rows]) < _STEP_BACK)
            if len(steps_back):
                second_time = rows[steps_back[0] + 1 :]
            elif max(gaps) < _UNBROKEN:
                return times
            else:
                second_time = rows if gaps[1] < gaps[0] else rows[:0]
            earlier[second_time] = later[second_time]
    return Times(earlier, "local", zone)


def _in_utc(clock: Floats, zone: ZoneInfo, is_summer: bool) -> Floats:
    """`is_summer` settles the hour that comes twice."""
    whole = pd.to_datetime(np.floor(clock), unit="s")
    there = whole.tz_localize(zone, ambiguous=np.full(len(clock), is_summer), nonexistent="NaT")
    return np.asarray(clock + (there.tz_convert(None) - whole).total_seconds().to_numpy())
