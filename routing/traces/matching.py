"""Puts GPS traces on the streets."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from routing.streets.network import Network, checked_network
from routing.support import checks, wording
from routing.support.errors import BadInput, OffNetwork
from routing.support.notices import warn
from routing.tables.provenance import tagged

if TYPE_CHECKING:  # Pages need only `Match`, and not what it takes to make one.
    from geopandas import GeoDataFrame

    from routing.tables.traces import Traces
    from routing.traces.matched import Matched


class Match:
    """One trace on the streets, as `match` gives it. `draw` shows it.

    `length` is its metres, of which `off_streets` are where the network has no street. `time` is
    its seconds less any gaps, or NaN if the fixes have no times. `noise` is the fixes' standard
    error in metres, as given or estimated.
    """

    def __init__(self, matched: Matched) -> None:
        self.matched, self.network, parts = matched, matched.network, matched.parts
        self.off_streets, self.time = float(parts.off_streets.sum()), float(parts.time.sum())
        self.length = float(parts.on_streets.sum()) + self.off_streets
        self.noise = float(matched.noise[0])

    def __repr__(self) -> str:
        return f"<Match: {self.length:,.0f} m, {len(self.matched.stretch):,} fixes>"

    @property
    def geometry(self) -> Any:
        """A LineString, or a MultiLineString if the trace has gaps."""
        return self.matched.lines[0]

    @cached_property
    def edges(self) -> GeoDataFrame:
        """The edges travelled, cut to the part used, with `entry_time` and `speed` in km/h."""
        return self.matched.edge_table()

    @cached_property
    def fixes(self) -> GeoDataFrame:
        """The trace's rows, each with its `edge` and `distance`, and its place as geometry."""
        return self.matched.fix_table()


def matched_traces(
    net: Network,
    traces: Traces,
    noise: float | None,
    max_gap: float | None,
    threads: int | None = 1,
    client: Any = None,
) -> Matched:
    """Refuses traces of which none is on the network."""
    from routing.sources.moments import city_zone
    from routing.traces.matched import Matched
    from routing.traces.summer_time import on_the_citys_clock

    checked_network(net)
    noise = np.nan if noise is None else checks.number(noise, "noise", "metres", 0.5, 200)
    if traces.times is None:
        checks.unused("is seconds, and the fixes have no times", max_gap=max_gap)
    max_gap = np.nan if max_gap is None else checks.number(max_gap, "max_gap", "seconds")
    if traces.times and traces.times.kind == "local":
        times = on_the_citys_clock(traces.times, traces.trace, city_zone(net))
        traces = traces._replace(times=times)
    matched = Matched(net, traces, noise, max_gap, threads, client)
    if len(matched.rows) == 0:
        which = "the" if len(traces.labels) == 1 else "the first"
        raise BadInput(f"{which} trace cannot be matched: {matched.problems[0]}")
    if len(matched.travelled.trace) == 0:
        swapped = net.snapper.snap(traces.lon[:100].copy(), traces.lat[:100].copy(), "nearest", 100)
        hint = "; swap latitude and longitude" * bool((swapped.street >= 0).any())
        raise OffNetwork(f"no fix is near a street of {net.name}{hint}")
    return matched


def match(
    net: Network,
    trace: Any,
    *,
    noise: float | None = None,
    max_gap: float | None = None,
    time: str | None = None,
    time_format: str | None = None,
) -> Match:
    """The likeliest way along the streets for a GPX file, a table of fixes, a line or a list.

    `noise` is the fixes' standard error in metres; by default it is estimated. After `max_gap`
    seconds without a fix the line is split; by default four intervals, and at least 90. `time`
    names the column of times. `time_format`, such as "%d/%m/%Y %H:%M:%S", is needed only where
    they have two readings. Times that name no zone are on the city's clock.
    """
    from routing.tables.traces import read_traces

    return Match(matched_traces(net, read_traces(trace, False, time, time_format), noise, max_gap))


def matches(
    net: Network,
    traces: Any,
    *,
    by: Any = None,
    rows: str = "traces",
    noise: float | None = None,
    max_gap: float | None = None,
    time: str | None = None,
    time_format: str | None = None,
    threads: int | None = None,
    client: Any = None,
) -> GeoDataFrame:
    """`match` for many traces: a table of fixes or of lines, or a folder or list of files.

    `by` is the column or columns that tell traces apart; by default one such as `trip`. The result
    has a row for each of the "traces", "fixes" or "edges", as `rows` says. A trace that cannot be
    matched keeps its row, with the `problem`. The work is shared among `threads` (by default all
    cores) or a Dask `client`. The other options are those of `match`.
    """
    from routing.tables.traces import read_traces

    checks.one_of(rows, "rows", ("traces", "fixes", "edges"))
    read = read_traces(traces, by, time, time_format)
    return table_of(matched_traces(net, read, noise, max_gap, threads, client), rows)


def table_of(matched: Matched, rows: str) -> GeoDataFrame:
    labels = matched.traces.labels
    if lost := len(labels) - len(np.unique(matched.travelled.trace)):
        warn(f"{lost:,} of {wording.counted(len(labels), 'trace')} could not be matched.")
    if rows == "fixes":
        return matched.fix_table()
    if rows == "edges":
        table, names = matched.edge_table(), labels[matched.travelled.trace].to_frame(index=False)
        for name in reversed(names.columns):
            table.insert(0, f"{name}_given" if name in table else name, names[name].array)
        return table
    title = wording.counted(len(labels), "trace")
    return tagged(
        matched.trace_table(),
        "matches",
        matched.network,
        title=title,
        column="length",
        legend="metres",
        subject=matched,
    )
