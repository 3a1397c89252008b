"""What if streets were closed, faster or slower, or new; or it were another time."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from routing.analysis.selection import kind_of_numbers, select_edges
from routing.analysis.table_speeds import times_from
from routing.sources.assembly import seconds
from routing.sources.moments import at_moment, city_time
from routing.streets.about import About
from routing.streets.network import Network, checked_network
from routing.support import checks, wording
from routing.support.arrays import Floats, as_floats
from routing.support.errors import BadInput
from routing.support.notices import warn
from routing.tables.speed_tables import SpeedTable, is_speed_table, read_speeds


def scenario(
    net: Network, *, close: Any = None, speeds: Any = None, add: Any = None, at: Any = None
) -> Network:
    """A new network, which answers as one built from the edited data would. The old is unchanged.

    `close` is a street's name, a highway class, an OSM way ("way/123"), a polygon, rows or a mask
    of `net.edges`, or a list of such. `speeds` maps such things to km/h, has a value per edge, or
    is a table or file of speeds. `add` has lines for new streets. `at` is a date and time, on the
    city's own clock unless it names a zone. Junctions and edges keep their numbers.
    """
    parent = checked_network(net)
    net = net if at is None else _at(net, at)
    about, values = net.about, net.values().with_edits()
    given, share = values.given_time, values.ruled_share
    if speeds is not None:
        about, time, of_old = _given_times(net, speeds)
        given, share = time + np.where(np.isinf(given), 1, of_old) * given, of_old * share
        values = replace(values, speed_guessed=values.speed_guessed & (of_old == 1))
    if close is not None:
        given = given.copy()
        given[select_edges(net, close, "close")] = np.inf
    values = values.retimed(given_time=given, ruled_share=share)
    changed = Network(about, net.topology.changed(values.closed), values)
    if add is None:
        changed.take_indexes_of(parent)
        return changed
    from routing.sources.lines.additions import with_lines  # It loads NetworkX.

    changed = with_lines(changed, add)
    return changed if about.moment is None else at_moment(changed, about.moment)


def _at(net: Network, at: Any) -> Network:
    moment = city_time(net, at)
    if net.about.has_hourly_speeds and moment != net.about.moment:
        raise BadInput(
            f"this network has the speeds of {net.timing().partition(',')[0]}; "
            "for another moment, start from the one without them"
        )
    if count := net.about.counts.get("unreadable_conditions"):
        warn(f"{wording.counted(count, 'condition')} in the tags cannot be read, nor so obeyed.")
    return at_moment(net, moment)


def _given_times(net: Network, speeds: Any) -> tuple[About, Floats, Floats]:
    """Per edge: seconds, and the share of the old time that comes on top."""
    about, length = net.about, net.column("length")
    if not is_speed_table(speeds):
        speed = _speed_per_edge(net, speeds)
        return about, np.where(np.isnan(speed), 0, seconds(length, speed)), 1.0 * np.isnan(speed)
    table = read_speeds(speeds)
    if table.by == "edge":
        _check_edges_are_ours(net, speeds, table)
    time, of_old, unmatched = times_from(net, table, about.moment)
    counts = about.counts | {"speed_rows": len(table.value), "speed_rows_unmatched": unmatched}
    is_hourly = about.has_hourly_speeds or table.is_hourly
    return replace(about, counts=counts, has_hourly_speeds=is_hourly), time, of_old


def _check_edges_are_ours(net: Network, speeds: Any, table: SpeedTable) -> None:
    layout, edge = net.layout, table.ids[:, 0]
    if getattr(speeds, "attrs", {}).get("edges", layout.fingerprint) != layout.fingerprint:
        raise BadInput("speeds was made from another network's edges")
    if table.ways is not None:
        known = (edge >= 0) & (edge < len(layout.tail))
        if (layout.streets.osmid[layout.edges.street[edge[known]]] != table.ways[known]).any():
            raise BadInput(
                f"the edges in {table.name} are another network's; "
                "to go by OSM way, drop the column edge"
            )


def _speed_per_edge(net: Network, speeds: Any) -> Floats:
    """NaN where the speed stays as it is. Of overlapping entries, the later wins."""
    speed = np.full(len(net.layout.tail), np.nan)
    if isinstance(speeds, Mapping) and speeds and all(map(checks.is_whole, speeds)):
        speeds = pd.Series(list(speeds.values()), np.array(list(speeds)))
    if isinstance(speeds, pd.Series) and _kind_of_labels(net, speeds.index) == "edge":
        net.layout.check_made(speeds, "speeds")
        select_edges(net, speeds.index.rename("edge"), "speeds")
        speed[speeds.index] = as_floats(speeds, "speeds")
    elif isinstance(speeds, Mapping | pd.Series):
        kind = _kind_of_labels(net, speeds.index) if isinstance(speeds, pd.Series) else None
        entries, entry = list(speeds.items()), np.full(len(speed), -1)
        for number, (what, value) in enumerate(entries):
            if not checks.is_number(value) or np.isnan(value):
                raise BadInput(f"speeds must map streets to km/h, not {what!r} to {value!r}")
            chosen = select_edges(net, {kind: what} if kind else what, "speeds")
            speed[chosen], entry[chosen] = value, number
        for number in np.setdiff1d(range(len(entries)), entry).tolist():
            what, value = entries[number]
            if (speed[select_edges(net, {kind: what} if kind else what, "speeds")] != value).all():
                raise BadInput(f"later entries of speeds leave nothing of {what!r}; put it last")
    elif (values := as_floats(speeds, "speeds")).shape == speed.shape:
        speed[:] = net.per_edge(values, "speeds")
    elif checks.is_number(speeds) and not np.isnan(speeds):
        speed[:] = speeds
    else:
        raise BadInput(
            f"speeds must be a mapping, one number, or one for each of {len(speed):,} edges"
        )
    if ((speed < 0) | (speed == np.inf) | ((speed > 0) & (speed < 1e-6))).any():
        raise BadInput("speeds must be km/h above 0, or 0 to close a street")
    return speed


def _kind_of_labels(net: Network, labels: pd.Index) -> Any:
    if not labels.is_unique:
        raise BadInput(f"speeds has {labels[labels.duplicated()].tolist()[0]!r} twice")
    if labels.name in ("junction", "u", "v"):
        raise BadInput("speeds has a value per junction, not per street")
    if labels.name in ("edge", "osmid", "name", "highway"):
        return labels.name
    if not pd.api.types.is_integer_dtype(labels):
        return None
    is_every_edge = labels.equals(pd.RangeIndex(len(net.layout.tail)))
    if isinstance(labels, pd.RangeIndex) and labels.start == 0 and not is_every_edge:
        raise BadInput("the rows of speeds only count from 0; index them by edge or osmid")
    return "edge" if is_every_edge else kind_of_numbers(net.layout, labels.to_numpy(), "speeds")
