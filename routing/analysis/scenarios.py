"""What if streets were closed, faster or slower, or new."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from routing.analysis.selection import kind_of_numbers, select_edges
from routing.sources.lines.additions import with_lines
from routing.streets.layout import EdgeValues
from routing.streets.network import Network, checked_network
from routing.support import checks
from routing.support.arrays import Floats, as_floats
from routing.support.errors import BadInput


def scenario(net: Network, *, close: Any = None, speeds: Any = None, add: Any = None) -> Network:
    """A new network, which answers as one built from the edited data would. The old is unchanged.

    `close` is a street's name, a highway class, an OSM way ("way/123"), a polygon, rows or a mask
    of `net.edges`, or a list of such. `speeds` maps such things to km/h, or has a value per edge.
    `add` has lines for new streets. Junctions and edges keep their numbers.
    """
    values = checked_network(net).values()
    closed = values.closed | np.isinf(values.time) | np.isinf(values.length)
    if close is not None:
        closed |= select_edges(net, close, "close")
    if speeds is not None:
        speed = _speed_per_edge(net, speeds)
        values, closed = _at_speeds(values, speed), closed | (speed == 0)
    time, preferred = (np.where(closed, np.inf, each) for each in (values.time, values.preferred))
    values = replace(values, time=time, preferred=preferred, closed=closed)
    changed = Network(net.about, net.topology.closing(closed), values)
    if add is None:
        return changed
    return with_lines(changed, add)


def _at_speeds(values: EdgeValues, speed: Floats) -> EdgeValues:
    moving = speed > 0
    time = np.where(moving, 3.6 * values.length / np.where(moving, speed, 1), values.time)
    known = (values.time > 0) & (values.time < np.inf)
    dislike = np.divide(values.preferred, values.time, out=np.ones(len(time)), where=known)
    preferred = np.where(moving, time * dislike, values.preferred)
    guessed = values.speed_guessed & np.isnan(speed)
    factor = values.speed_factor * np.divide(
        values.time, time, out=np.ones(len(time)), where=known & (time > 0)
    )
    return replace(
        values,
        time=time,
        preferred=preferred,
        speed_guessed=guessed,
        speed_factor=factor.astype(np.float32),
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
