"""What if streets were closed, or faster or slower."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from routing.analysis.selection import kind_of_numbers, select_edges
from routing.streets.network import Network, checked_network
from routing.support import checks
from routing.support.arrays import Floats, as_floats
from routing.support.errors import BadInput


def scenario(net: Network, *, close: Any = None, speeds: Any = None) -> Network:
    """A new network, which shares the old one's junctions, edges and index. The old is unchanged.

    `close` is a street's name, a highway class, an OSM way ("way/123"), a polygon, rows or a mask
    of `net.edges`, or a list of such. `speeds` maps such things to km/h, or has a value per edge.
    """
    layout = checked_network(net).edited_layout()
    edges, closed = layout.edges, layout.edges.closed
    if close is not None:
        closed = closed | select_edges(net, close, "close")
    time, preferred, guessed = edges.time, edges.preferred, edges.speed_guessed
    if speeds is not None:
        speed = _speed_per_edge(net, speeds)
        closed = closed | (speed == 0)
        guessed = guessed & np.isnan(speed)
        moving = speed > 0
        time = np.where(moving, 3.6 * edges.length / np.where(moving, speed, 1), time)
        known = (edges.time > 0) & (edges.time < np.inf)
        dislike = np.divide(preferred, edges.time, out=np.ones(len(time)), where=known)
        preferred = np.where(moving, time * dislike, preferred)
    time, preferred = np.where(closed, np.inf, time), np.where(closed, np.inf, preferred)
    edges = replace(edges, time=time, preferred=preferred, speed_guessed=guessed, closed=closed)
    return Network(replace(layout, edges=edges), net.about, net.topology)


def _speed_per_edge(net: Network, speeds: Any) -> Floats:
    """NaN where the speed stays as it is. Of overlapping entries, the later wins."""
    speed = np.full(len(net.layout.tail), np.nan)
    if isinstance(speeds, Mapping) and speeds and all(map(checks.is_whole, speeds)):
        speeds = pd.Series(speeds)
    if isinstance(speeds, pd.Series) and _kind_of_labels(net, speeds.index) == "edge":
        select_edges(net, speeds.index.rename("edge"), "speeds")
        speed[speeds.index] = as_floats(speeds, "speeds")
    elif isinstance(speeds, Mapping | pd.Series):
        kind = _kind_of_labels(net, speeds.index) if isinstance(speeds, pd.Series) else None
        for what, value in speeds.items():
            if not checks.is_number(value) or np.isnan(value):
                raise BadInput(f"speeds must map streets to km/h, not {what!r} to {value!r}")
            speed[select_edges(net, {kind: what} if kind else what, "speeds")] = value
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
    return "edge" if is_every_edge else kind_of_numbers(net.layout, labels.to_numpy(), "speeds")
