"""What a scenario changed, in words and as streets to mark."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely

from routing.maps.base_map import BaseMap, street_names
from routing.maps.packing import pack_texts
from routing.sources.moments import closed_for_now
from routing.streets.edge_values import EdgeValues
from routing.streets.frames import edge_lines
from routing.streets.layout import Layout
from routing.streets.network import Network
from routing.support import wording
from routing.support.arrays import Array, Bools, Ints

_MOST_NAMED = 3
# New speeds on both more streets and a greater share than this are not marked: it would hide all.
_FEW_STREETS, _SMALL_SHARE = 50, 0.1
_STATES = {"timed": "closed at this hour"}  # Of other kinds, the kind says it.
_PLAIN_CLASSES = ("footway", "path", "track", "cycleway", "bridleway", "pier", "ferry", "motorway")
_NOUNS = {
    **{name: name for name in _PLAIN_CLASSES},
    **{f"{name}_link": "slip road" for name in ("motorway", "trunk", "primary", "secondary")},
    **{name: f"{name} road" for name in ("trunk", "primary", "secondary", "tertiary", "service")},
    "pedestrian": "pedestrian street",
    "elevator": "lift",
    "steps": "flight of steps",
}
_NO_SHAPES = np.zeros(0, object)


class Change(NamedTuple):
    kind: str  # closed, timed, slower, faster, new or widespread
    words: str
    lines: Array = _NO_SHAPES
    names: Sequence[str] = ()  # Of the longest streets,
    middles: Array = _NO_SHAPES  # and a point on each.

    def data(self, base: BaseMap) -> dict[str, Any]:
        spots = base.chains(self.middles) | {"names": pack_texts(self.names)}
        packed = {"lines": base.chains(self.lines), "spots": spots}
        return {"kind": self.kind, "state": _STATES.get(self.kind, self.kind), "packed": packed}


def changes_of(net: Network | None) -> list[Change]:
    if net is None:
        return []
    values, closed = net.values(), net.column("closed") > 0
    by_user = closed & ((values.ruled_time < np.inf) | np.isinf(values.given_time))
    by_clock = np.zeros(len(closed), bool)
    by_clock[closed_for_now(net)] = True
    kinds = {
        "closed": by_user,
        "timed": by_clock & ~by_user,
        "slower": (values.time > values.ruled_time * (1 + 1e-6)) & ~closed,
        "faster": (values.time < values.ruled_time * (1 - 1e-6)) & ~closed,
        "new": values.added & ~closed,
    }
    widespread = []
    retimed = len(pd.unique(net.layout.edges.street[kinds["slower"] | kinds["faster"]]))
    if retimed > max(_FEW_STREETS, _SMALL_SHARE * len(net.layout.street_metres)):
        speeds = {kind: kinds.pop(kind) for kind in ("slower", "faster")}
        widespread = [_widespread(values, speeds, ~closed)]
    return widespread + [
        _change(net.layout, values, kind, np.flatnonzero(edges))
        for kind, edges in kinds.items()
        if edges.any()
    ]


def _widespread(values: EdgeValues, kinds: dict[str, Bools], is_open: Bools) -> Change:
    whole = values.length[is_open].sum()
    shares = [
        f"{kind} on {wording.percent(values.length[edges].sum() / whole)}"
        for kind, edges in kinds.items()
        if edges.any()
    ]
    speeds = _speeds(values, np.flatnonzero(kinds["slower"] | kinds["faster"]))
    words = f"{wording.listing(shares)} of the network's length ({speeds}; not marked)"
    return Change("widespread", wording.capitalised(words))


def _speeds(values: EdgeValues, edges: Ints) -> str:
    speed = 3.6 * values.length[edges] / values.time[edges].clip(1e-9)
    span = dict.fromkeys(wording.number(end) for end in (speed.min(), speed.max()))
    return f"now {' to '.join(span)} km/h"


def _unnamed(layout: Layout, streets: Ints) -> list[str]:
    """By their classes, if those are few."""
    ways = pd.Series(layout.streets.osmid[streets])
    nouns = [_NOUNS.get(name, "street") for name in layout.streets.highway[streets]]
    counts = ways.groupby(np.array(nouns, object)).nunique()
    if len(counts) > 2:
        return ["unnamed streets"]
    return [
        f"an unnamed {noun}" if count == 1 else f"unnamed {wording.plural(str(noun))}"
        for noun, count in counts.items()
    ]


def _change(layout: Layout, values: EdgeValues, kind: str, edges: Ints) -> Change:
    streets, once = np.unique(layout.edges.street[edges], return_index=True)
    name = street_names(layout, streets)
    by_name = pd.Series(layout.street_metres[streets], streets).groupby(name)
    longest = by_name.sum().drop("", errors="ignore").sort_values(ascending=False, kind="stable")
    names = longest.index[:_MOST_NAMED].tolist()
    others = len(longest) - len(names)
    rest = [wording.counted(others, "other street")] if others else []
    rest += _unnamed(layout, streets[name == ""])

    details = []
    if np.count_nonzero(layout.street_edges[streets] >= 0) == 2 * len(edges):
        details.append("one direction")
    if kind in ("slower", "faster"):
        details.append(_speeds(values, edges))
    words = f"{_STATES.get(kind, kind).capitalize()}: {wording.listing([*names, *rest])}"
    words += f" ({', '.join(details)})" if details else ""

    names = names or [""]
    main = by_name.idxmax()[names].to_numpy()
    lat, lon = layout.shapes.point_at(main, layout.street_metres[main] / 2)
    return Change(kind, words, edge_lines(layout, edges[once]), names, shapely.points(lon, lat))
