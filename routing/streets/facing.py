"""Points that face one way along their street, as a vehicle with a compass does."""

from typing import Any, NamedTuple

import numpy as np

from routing.streets.connectors import Connectors
from routing.streets.costing import Costing
from routing.streets.network import Network
from routing.streets.segment_tree import SegmentTree, new_scratch, segments_near
from routing.streets.shapes import Shapes
from routing.streets.snapping import Snaps
from routing.support.arrays import Bools, Floats, Ints, offsets
from routing.support.compiled import kernel
from routing.support.sphere import bearing, wrap

FURTHEST = 5000.0  # Metres.
_INSIDE = 0.05  # Metres from a junction, which belongs to no one street.
_MOST_SEGMENTS = 200_000


class Heading(NamedTuple):
    degrees: float = 0
    tolerance: float = 180


class Nearby(NamedTuple):
    snaps: Snaps
    fits: Bools  # [street, (along its shape, against it)]: open, and within the heading.


def nearby(
    net: Network,
    point: tuple[float, float],
    count: int,
    within: float,
    heading: Heading,
    shunned: Bools,
) -> Nearby:
    """The nearest spots of up to `count` streets that can be travelled with that heading."""
    layout, (lat, lon), reach, within = net.layout, point, 10.0, min(within, FURTHEST)
    tables = tuple(net.topology.lookups.segments), tuple(layout.shapes)
    while True:
        reach = min(3 * reach, within)
        found = _segments(*tables, lat, lon, reach)
        found = found[np.argsort(found[:, 2], kind="stable")]
        street, length = found[:, 0].astype(np.int64), layout.street_metres[found[:, 0].astype(int)]
        along = found[:, 1].clip(
            np.minimum(_INSIDE, length / 2), np.maximum(length - _INSIDE, length / 2)
        )
        behind, ahead = (layout.shapes.point_at(street, along + step) for step in (-1, 1))
        off = np.abs(wrap(bearing(*behind, *ahead)[:, None] + [0, 180] - heading.degrees))
        edges = layout.street_edges[street]
        fits = (off <= heading.tolerance) & (edges >= 0) & ~net.topology.closed[edges]
        rows = np.flatnonzero(fits.any(axis=1) & ~shunned[street])
        rows = np.sort(rows[np.unique(street[rows], return_index=True)[1]])[:count]
        if len(rows) == count or reach == within:
            break
    spot = layout.shapes.point_at(street[rows], along[rows])
    fraction, none = along[rows] / length[rows].clip(1e-9), np.zeros(len(rows))
    snaps = Snaps(
        street[rows], fraction, np.full(len(rows), -1), *spot, found[rows, 2], none, *spot
    )
    return Nearby(snaps, fits[rows])


@kernel
def _segments(tree: Any, shapes: Any, lat: float, lon: float, metres: float) -> Floats:
    out = np.empty((_MOST_SEGMENTS, 3))
    count = segments_near(SegmentTree(*tree), Shapes(*shapes), lat, lon, metres, new_scratch(), out)
    return out[:count]


class Facing(Costing):
    """The same costing, where trips may not use a certain edge at a (street, fraction)."""

    def __init__(self, costing: Costing, barred: dict[tuple[int, float], int]) -> None:
        vars(self).update(vars(costing), ready_metric=costing.metric)
        self._barred = barred

    def _connectors(self, snaps: Snaps, arriving: bool) -> Connectors:
        first, *columns, _, _ = super()._connectors(snaps, arriving)
        spots = zip(snaps.street.tolist(), snaps.fraction.tolist(), strict=True)
        barred: Ints = np.array([self._barred.get(spot, -1) for spot in spots])
        owner = np.arange(len(barred)).repeat(np.diff(first))
        kept = (columns[2]["edge"] != barred[owner]) | (barred[owner] < 0)
        first = offsets(np.bincount(owner[kept], minlength=len(barred)))
        vertex, cost, detail = (column[kept] for column in columns)
        return Connectors(first, vertex, cost, detail, snaps, arriving)
