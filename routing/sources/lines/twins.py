"""Makes one street of lines that differ only in name, as TIGER lists a road once for each name."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from routing.support.arrays import Array, Bools, Ints, run_starts

_FLOW = {"yes": 1, "-1": -1, "no": 0}


class LineWays(NamedTuple):
    id: Ints  # Its line's number, for the first way of each line.
    line: Ints
    size: Ints
    nodes: Ints  # Of all, end to end.
    aliases: Array


def ways_without_twins(
    line: Ints, node: Ints, tags: pd.DataFrame, numbers: list[Array]
) -> LineWays:
    """`line` and `node` have an item per point, and `tags` and each of `numbers` one per line."""
    point = np.flatnonzero((line[1:] == line[:-1]) & (node[1:] != node[:-1]))
    owner, start, end = line[point], node[point], node[point + 1]
    segments = tags.iloc[owner].reset_index(drop=True)
    segments["oneway"] = segments["oneway"].map(_FLOW) * np.sign(end - start)
    segments["low"], segments["high"] = np.minimum(start, end), np.maximum(start, end)
    for column, values in enumerate(numbers):
        segments[f"number {column}"] = values[owner]
    kept, aliases = _one_of_each(segments)

    owner, start, end, aliases = owner[kept], start[kept], end[kept], aliases[kept]
    begins = run_starts(owner) | run_starts(aliases) | (start != np.roll(end, 1))
    first = np.flatnonzero(begins)
    sizes = np.diff(first, append=len(owner)) + 1
    ids = np.where(run_starts(owner[first]), owner[first], len(tags) + np.arange(len(first)))
    return LineWays(ids, owner[first], sizes, np.insert(end, first, start[first]), aliases[first])


def _one_of_each(segments: pd.DataFrame) -> tuple[Bools, Array]:
    """Which segments stay, and the names that each takes over from its twins."""
    alike = segments.groupby(segments.columns.drop("name").tolist(), dropna=False)
    twins = segments.assign(group=alike.ngroup())[alike["name"].transform("nunique") > 1]
    # A street's own name goes before a route's number, such as State Hwy 1.
    twins = twins.iloc[np.argsort(twins["name"].str.contains(r"\d$|^$"), kind="stable")]
    members: dict[int, list[int]] = defaultdict(list)
    for segment, group in twins["group"].items():
        members[group].append(segment)
    kept, aliases = np.ones(len(segments), bool), np.full(len(segments), "", object)
    names = segments["name"].tolist()
    for first, *others in members.values():
        kept[others] = False
        aliases[first] = ";".join(sorted({names[other] for other in others} - {""}))
    return kept, aliases
