"""Speeds by street and time of day, from traces."""

from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from routing.sources.moments import city_zone
from routing.streets.network import Network
from routing.support import checks, wording
from routing.support.arrays import Bools, Floats, Ints, run_starts
from routing.support.errors import BadInput
from routing.support.notices import notify
from routing.tables.provenance import tagged
from routing.tables.times import Times
from routing.tables.traces import read_traces
from routing.traces.lenient_graph import lenient_graph
from routing.traces.matched import Matched
from routing.traces.matching import matched_traces
from routing.traces.slowness import Passages, Slowness

_PASSAGE_METRES = 200.0
_PARKED_SECONDS, _PARKED_METRES = 240.0, 60.0  # So long in so short a stretch is a stop.
_LONG_DELAY, _QUEUE_METRES = 15.0, 50.0
_FASTEST = 50.0  # Metres a second.
_HELD_BACK = 5  # One trace in so many.
_ALIKE = 0.08  # Neighbouring hours share a row while their speeds differ by no more.


def learn_speeds(
    net: Network,
    traces: Any,
    *,
    by: Any = None,
    noise: float | None = None,
    max_gap: float | None = None,
    time: str | None = None,
    time_format: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    client: Any = None,
) -> pd.DataFrame:
    """A table of speeds for every edge and hour, as `scenario(speeds=, at=)` takes it.

    The traces, which need times, and the options are as for `matches`. The columns are `edge`,
    `osmid`, `hour`, `speed` in km/h, `congestion` (the time over that on empty roads), `traces`
    (how many were there then), and `weekday` if there are traces of both working days and weekends.

    `attrs["error"]` is the median error of the time of the traces that `seed` chose to hold back,
    and `attrs["error_without"]` that of the network's own times. The table is learned from all.
    """
    checks.whole_number(seed, "seed", 0)
    read = read_traces(traces, by, time, time_format)
    return speeds_of(matched_traces(net, read, noise, max_gap, threads, client), seed)


def speeds_of(matched: Matched, seed: int) -> pd.DataFrame:
    net, times = matched.network, matched.traces.times
    if times is None:
        raise BadInput("the traces have no times, and so no speeds; name their column with time=")
    passages = _passages(matched, times)
    if len(passages.seen) == 0:
        raise BadInput("no trace both moves along the streets and has times that fit")
    errors = _errors(net, passages, seed)
    slots = np.arange(24 if times.has_dates or times.kind == "of day" else 1)
    has_weekends = 0 < np.count_nonzero(passages.slot >= 24) < len(passages.slot)
    passages = passages if has_weekends else passages._replace(slot=passages.slot % 24)
    slowness, tables = Slowness(net, passages), []
    for weekday, start in (("Mo-Fr", 0), ("Sa-Su", 24))[: 1 + has_weekends]:
        table = _table(net, passages, slowness, start + slots)
        tables.append(table.assign(weekday=weekday) if has_weekends else table)
    table = pd.concat(tables, ignore_index=True)
    table.attrs = {"edges": net.layout.fingerprint, **errors}
    remark = ""
    if errors["held_back"]:
        wrong, without = (wording.percent(errors[key]) for key in ("error", "error_without"))
        held = wording.counted(errors["held_back"], "trace")
        remark = f"times of {held} held back are {wrong} out, against {without} without"
        notify(f"The median {remark}.")
    title = f"Speeds from {wording.counted(len(np.unique(passages.trace)), 'trace')}"
    return tagged(table, "speeds", net, title=title, column="congestion", legend="", remark=remark)


def _slots(times: Times, seconds: Floats, zone: ZoneInfo) -> Ints:
    if not times.has_dates:
        return np.asarray(seconds // 3600 % 24 * (times.kind == "of day"), np.int64)
    dates = times.as_given(seconds)
    dates = dates.tz_convert(zone) if times.kind == "absolute" else dates
    return np.asarray(dates.hour + 24 * (dates.day_of_week >= 5), np.int64)


def _passages(matched: Matched, times: Times) -> Passages:
    net, travelled = matched.network, matched.travelled
    graph, _ = lenient_graph(net.costing("time"))
    length = travelled.end - travelled.begin
    start, delays = np.cumsum(length) - length, graph.delays(travelled.course) * ~travelled.opens
    # A wait that is seen on one side of a gate must be in one passage with the gate.
    gates = start[delays > _LONG_DELAY]
    behind, ahead = (np.searchsorted(gates, start + side * _QUEUE_METRES) for side in (-1, 1))
    is_clear = behind == ahead
    opens = travelled.opens | (run_starts(start // _PASSAGE_METRES) & is_clear)
    passage, is_legal = np.cumsum(opens) - 1, graph.is_legal[travelled.course]
    whole = np.where(is_legal, net.column("time")[matched.edge], 0)
    empty_time = whole * length / graph.metres[travelled.course].clip(1e-9)
    metres, seen, delay, unfit = (
        np.bincount(passage, values)
        for values in (
            length,
            travelled.left - travelled.entered,
            delays,
            ~is_legal | _has_a_stop(matched, start),
        )
    )
    is_sound = (unfit == 0) & (metres > 0) & (seen * _FASTEST > metres)
    slot = _slots(times, np.nan_to_num(travelled.entered[opens] + seen / 2), city_zone(net))
    rows = passage, matched.edge, empty_time
    return Passages(*rows, seen, delay, slot, travelled.trace[opens]).take(is_sound)


def _has_a_stop(matched: Matched, start: Floats) -> Bools:
    """Per stretch. `start` is the metres of all that come before each."""
    travelled, placed = matched.travelled, np.flatnonzero(matched.stretch[matched.rows] >= 0)
    stretch, seconds = matched.stretch[matched.rows[placed]], matched.fixes.seconds[placed]
    position = start[stretch] + matched.metres[matched.rows[placed]] - travelled.begin[stretch]
    ends = np.searchsorted(stretch, travelled.run_starts)[np.cumsum(travelled.opens)[stretch]]
    last = np.minimum(np.searchsorted(position, position + _PARKED_METRES), ends) - 1
    stops = np.flatnonzero(seconds[last] - seconds > _PARKED_SECONDS)
    opened, closed = (
        np.bincount(at, minlength=len(start) + 1)
        for at in (stretch[stops], stretch[last[stops]] + 1)
    )
    return np.asarray(np.cumsum(opened - closed)[:-1] > 0)


def _errors(net: Network, passages: Passages, seed: int) -> dict[str, Any]:
    traces = np.random.default_rng(seed).permutation(np.unique(passages.trace))
    is_held = np.isin(passages.trace, traces[: len(traces) // _HELD_BACK])
    if not is_held.any():
        return {"error": None, "error_without": None, "held_back": 0}
    held, slowness = passages.take(is_held), Slowness(net, passages.take(~is_held))
    trace = np.unique(held.trace, return_inverse=True)[1]

    def error(factors: Floats | float) -> float:
        time = np.bincount(held.passage, held.empty_time * factors) + held.delay
        ratio = np.bincount(trace, time) / np.bincount(trace, held.seen)
        return float(np.median(np.abs(ratio - 1)))

    learned = error(slowness(held.edge, held.slot[held.passage]))
    return {"error": learned, "error_without": error(1.0), "held_back": int(trace.max()) + 1}


def _table(net: Network, passages: Passages, slowness: Slowness, slots: Ints) -> pd.DataFrame:
    """For one day."""
    time, length = net.column("time"), net.column("length")
    edges = np.flatnonzero((time > 0) & (time < np.inf) & (length > 0))
    logs = slowness.logs_by_slot(edges, slots)
    opens, low, high = np.ones(logs.shape, bool), logs[0], logs[0]
    for hour in range(1, len(slots)):
        low, high = np.minimum(low, logs[hour]), np.maximum(high, logs[hour])
        opens[hour] = high - low > _ALIKE
        low, high = (np.where(opens[hour], logs[hour], bound) for bound in (low, high))
    first = np.flatnonzero(opens.T)
    hours = np.diff(first, append=opens.size)
    edge, start = edges[first // len(slots)], first % len(slots)
    congestion = np.exp(np.add.reduceat(logs.T.ravel(), first) / hours)

    slot = passages.slot[passages.passage] - slots[0]
    seen = np.flatnonzero((slot >= 0) & (slot < 24) & np.isin(passages.edge, edges))
    row = np.searchsorted(edge * 24 + start, passages.edge[seen] * 24 + slot[seen], "right") - 1
    visits = np.unique(passages.trace[passages.passage[seen]] * len(edge) + row) % len(edge)
    spans = [f"{a:02}:00-{b:02}:00" for a in range(24) for b in range(25)]
    hour = pd.Categorical.from_codes(25 * start + start + hours, spans)
    speed = 3.6 * length[edge] / time[edge] / congestion
    columns = {
        "edge": edge,
        "osmid": net.layout.streets.osmid[net.layout.edges.street[edge]],
        "hour": hour.remove_unused_categories(),
        "speed": speed.round(2).clip(0.1, 3.6 * _FASTEST),
        "congestion": congestion.round(2),
        "traces": np.bincount(visits, minlength=len(edge)),
    }
    return pd.DataFrame(columns).drop(columns=["hour"] * (len(slots) == 1))
