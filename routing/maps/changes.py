"""What a scenario changed, in words and as streets to mark."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely

from routing.maps.base_map import BaseMap
from routing.maps.packing import pack_texts
from routing.sources.moments import closed_for_now
from routing.streets.frames import edge_lines
from routing.streets.layout import EdgeValues, Layout
from routing.streets.network import Network
from routing.support import wording
from routing.support.arrays import Array, Ints

_MOST_NAMED = 3
_MOST_MARKED = 1 / 3  # Of all streets. Marks on more would only hide the result.


class Change(NamedTuple):
    kind: str  # closed, slower, faster or new
    words: str
    lines: Array
    names: list[str]  # Of the longest streets,
    middles: Array  # and a point on each.

    def data(self, base: BaseMap) -> dict[str, Any]:
        spots = base.chains(self.middles) | {"names": pack_texts(self.names)}
        return {"kind": self.kind, "packed": {"lines": base.chains(self.lines), "spots": spots}}


def changes_of(net: Network | None) -> list[Change]:
    if net is None:
        return []
    values, closed = net.values(), net.column("closed") > 0
    is_news = closed & ((values.ruled_time < np.inf) | np.isinf(values.given_time))
    is_news[closed_for_now(net)] = True
    kinds = {
        "closed": is_news,
        "slower": (values.time > values.ruled_time * (1 + 1e-6)) & ~closed,
        "faster": (values.time < values.ruled_time * (1 - 1e-6)) & ~closed,
        "new": values.added & ~closed,
    }
    return [
        _change(net.layout, values, kind, np.flatnonzero(edges))
        for kind, edges in kinds.items()
        if edges.any()
    ]


def _change(layout: Layout, values: EdgeValues, kind: str, edges: Ints) -> Change:
    streets, once = np.unique(layout.edges.street[edges], return_index=True)
    name, ref = layout.streets.name[streets], layout.streets.ref[streets]
    metres = pd.Series(layout.street_metres[streets], streets)
    by_name = metres.groupby(np.where(name == "", ref, name))
    longest = by_name.sum().drop("", errors="ignore").sort_values(ascending=False, kind="stable")
    names = longest.index[:_MOST_NAMED].tolist()
    rest = [wording.counted(len(longest) - len(names), "other street")] * (
        len(longest) > len(names)
    )
    if by_name.ngroups > len(longest):
        rest.append("unnamed streets" if names or len(streets) > 1 else "an unnamed street")

    details = []
    if np.count_nonzero(layout.street_edges[streets] >= 0) == 2 * len(edges):
        details.append("one direction")
    if kind in ("slower", "faster"):
        speed = 3.6 * values.length[edges] / values.time[edges].clip(1e-9)
        span = dict.fromkeys(wording.number(end) for end in (speed.min(), speed.max()))
        details.append(f"now {' to '.join(span)} km/h")
    words = f"{kind.capitalize()}: {wording.listing([*names, *rest])}"
    words += f" ({', '.join(details)})" if details else ""

    if kind != "closed" and len(streets) > _MOST_MARKED * len(layout.street_metres):
        return Change(kind, words, np.zeros(0, object), [], np.zeros(0, object))
    names = names or [""]
    main = by_name.idxmax()[names].to_numpy()
    lat, lon = layout.shapes.point_at(main, layout.street_metres[main] / 2)
    return Change(kind, words, edge_lines(layout, edges[once]), names, shapely.points(lon, lat))
