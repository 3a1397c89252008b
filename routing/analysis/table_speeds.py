"""Puts the rows of a table of speeds on the streets."""

from datetime import datetime
from typing import NamedTuple

import numpy as np
import pandas as pd

from routing.streets.network import Network
from routing.support import wording
from routing.support.arrays import Floats, Ints, ranges
from routing.support.errors import BadInput
from routing.support.notices import warn
from routing.tables.speed_tables import SpeedTable

_MIXER = np.uint64(0x9E3779B97F4A7C15)


class _Parts(NamedTuple):
    """Parts of edges, each under the key by which a row may name it."""

    key: Ints
    edge: Ints
    share: Floats


def times_from(net: Network, table: SpeedTable, at: datetime | None) -> tuple[Floats, Floats, int]:
    """Each edge's seconds and the share of its old time on top; and the rows that match nothing."""
    row_key, keys = pd.factorize(_key(*table.ids.T))
    layers = _parts(net, table.by)
    found = [pd.Index(keys).get_indexer(parts.key) for parts in layers]
    if table.by == "nodes":  # Two nodes that are neighbours do not also mean a longer way round.
        found[0][np.isin(found[0], found[1], kind="table")] = -1
    is_matched = np.zeros(len(keys) + 1, bool)
    is_matched[np.concatenate(found)] = True
    unmatched = _reported(net, table, ~is_matched[row_key])

    winner = _winners(table, row_key, at)
    if not is_matched[winner >= 0].any():
        when = " at that moment" if table.is_hourly else ""
        warn(f"No row of {table.name} gives a street a speed{when}.")
    length = net.column("length")
    seconds, of_old = np.zeros(len(length)), np.ones(len(length))
    for parts, key in zip(layers, found, strict=True):
        row = winner[key]
        some = np.flatnonzero((row >= 0) & (parts.share > 0))
        row, edge, share = row[some], parts.edge[some], parts.share[some]
        value, is_factor = table.value[row], table.is_factor[row]
        slowness = share / np.where(value > 0, value, 1)
        own = np.where(value == 0, np.inf, np.where(is_factor, 0, 3.6 * length[edge] * slowness))
        rest = (1 - np.bincount(edge, share, len(length))).round(9).clip(0)
        seconds = np.where(rest > 0, seconds, 0) * rest + np.bincount(edge, own, len(length))
        of_old = of_old * rest + np.bincount(edge, slowness * is_factor, len(length))
    return seconds, of_old, unmatched


def _key(first: Ints, second: Ints | int) -> Ints:
    mixed = np.asarray(first, np.int64).view(np.uint64) * _MIXER
    return np.asarray((mixed ^ mixed >> 29).view(np.int64) + second)


def _parts(net: Network, by: str) -> list[_Parts]:
    """Those of a later item are the more exact, and win."""
    layout = net.layout
    edges = np.arange(len(layout.tail))
    street = layout.edges.street
    whole = np.ones(len(layout.tail))
    against = layout.edges.reversed
    if by == "edge":
        return [_Parts(_key(edges, 0), edges, whole)]
    if by == "way":
        # Of an edge that OSMnx merged, each way is taken to be an equal part.
        merged = layout.street_edges[layout.streets.merged_street]
        edge = np.append(edges, merged[merged >= 0])
        way = np.append(
            layout.streets.osmid[street],
            layout.streets.merged_osmid.repeat((merged >= 0).sum(axis=1)),
        )
        share = 1 / np.bincount(edge)[edge]
        sides = [0, np.where(against[edge], -1, 1)] if net.about.follows_the_clock else [0]
        return [_Parts(_key(way, side), edge, share) for side in sides]  # type: ignore[arg-type]
    osmid, first, along = net.source.point_osmid, layout.shapes.first, layout.shapes.along
    edge, point = ranges(first[street], np.diff(first)[street] - 1)
    tail = np.where(against, first[street + 1] - 1, first[street])
    head = np.where(against, first[street], first[street + 1] - 1)
    behind, ahead = point + against[edge], point + ~against[edge]
    share = (along[point + 1] - along[point]) / layout.street_metres[street[edge]].clip(1e-9)
    return [
        _Parts(_key(osmid[tail], osmid[head]), edges, whole),
        _Parts(_key(osmid[behind], osmid[ahead]), edge, share),
    ]


def _reported(net: Network, table: SpeedTable, is_unmatched: np.ndarray) -> int:
    count, (first, second) = int(is_unmatched.sum()), table.ids[is_unmatched.argmax()]
    example = f"node {first} to node {second}" if table.by == "nodes" else f"{table.by} {first}"
    if count == len(is_unmatched):
        raise BadInput(
            f"no row of {table.name} matches a street of {net.name}; the first is {example}"
        )
    if count:
        rows = wording.counted(len(is_unmatched), "row")
        matches = f"No street for {net.mode} matches {count:,}"
        warn(f"{matches} of the {rows} of {table.name}, such as {example}.")
    return count


def _winners(table: SpeedTable, row_key: Ints, at: datetime | None) -> Ints:
    """For each key its row, or -1: the one for the shortest time and, of those, the last."""
    rows, share = table.rows_at(at)
    winner = np.full(row_key.max() + 2, -1)
    winner[row_key[rows]] = rows
    rivals = winner[row_key[rows]]
    clash = (share[rows] == share[rivals]) & (table.value[rows] != table.value[rivals])
    if clash.any():
        losers, winners = (
            table.rest.iloc[some[clash]].astype("str").fillna("") for some in (rows, rivals)
        )
        for column in losers.columns.difference(["hour", "weekday"]):
            if (losers[column].to_numpy() != winners[column].to_numpy()).all():
                raise BadInput(
                    f"{table.name} has several speeds for one street, which differ in {column!r}; "
                    "keep the rows that you mean, or call the columns of time hour and weekday"
                )
        warn(f"In {table.name}, later rows for the same street replace {clash.sum():,} earlier.")
    return winner
