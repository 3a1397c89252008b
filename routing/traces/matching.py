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
    """One trace on the streets. `time` is seconds; `length`, `off_streets` and `noise` metres."""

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
    from routing.traces.matched import Matched

    noise = np.nan if noise is None else checks.number(noise, "noise", "metres", 0.5, 200)
    if traces.times is None:
        checks.unused("is seconds, and the fixes have no times", max_gap=max_gap)
    max_gap = np.nan if max_gap is None else checks.number(max_gap, "max_gap", "seconds")
    matched = Matched(checked_network(net), traces, noise, max_gap, threads, client)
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
    seconds without a fix the line is split. `time` names a column, and `time_format` its form.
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
    """`match` for many traces, which the column `by` tells apart, or for a table of lines.

    It has a row for each of the "traces", "fixes" or "edges". A trace that cannot be matched keeps
    its row, with the `problem`.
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
