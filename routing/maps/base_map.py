"""A network's own streets as the base map of a page."""

from typing import Any, NamedTuple

import numpy as np

from routing.arrays import Array, Floats, Ints, ranges
from routing.maps.packing import Grid, pack
from routing.streets.network import Network
from routing.streets.tables import Layout

MAX_STREETS, MAX_POINTS = 120_000, 600_000

# How strongly each class is drawn: an index into the styles of assets/base.js.
_FERRY, _PATH, _MINOR = 0, 1, 2
_RANKS = {
    "ferry": _FERRY,
    **dict.fromkeys(("footway", "path", "steps", "track", "cycleway", "service"), _PATH),
    **dict.fromkeys(("tertiary", "secondary", "secondary_link", "primary_link"), 3),
    **dict.fromkeys(("primary", "trunk", "trunk_link", "motorway", "motorway_link"), 4),
}


class Window(NamedTuple):
    south: float
    west: float
    north: float
    east: float

    @classmethod
    def round(cls, lat: Floats, lon: Floats) -> "Window":
        return cls(float(lat.min()), float(lon.min()), float(lat.max()), float(lon.max()))

    def corners(self) -> list[list[float]]:
        return [[self.south, self.west], [self.north, self.east]]


class BaseMap:
    """All the streets, or of a very large network those that matter most to the window."""

    def __init__(self, net: Network, window: Window | None = None) -> None:
        self.network, layout = net, net.layout
        self.window = window or Window.round(layout.shapes.lat, layout.shapes.lon)
        rank = np.array([_RANKS.get(kind, _MINOR) for kind in layout.streets.highway.tolist()])
        self.streets = _chosen(layout, rank, self.window)
        self.is_partial = len(self.streets) < len(rank)
        self._rank = rank[self.streets]

        shapes = layout.shapes
        sizes = np.diff(shapes.first)[self.streets]
        self._street, self._point = ranges(shapes.first[self.streets], sizes)
        if (stride := -(-len(self._point) // MAX_POINTS)) > 1:
            into = self._point - shapes.first[self.streets][self._street]
            kept = (into % stride == 0) | (into == sizes[self._street] - 1)
            self._street, self._point = self._street[kept], self._point[kept]
        self.grid = Grid.over(shapes.lat[self._point], shapes.lon[self._point])

    def data(self) -> dict[str, Any]:
        shapes = self.network.layout.shapes
        x, y = self.grid.place(shapes.lat[self._point], shapes.lon[self._point])
        return {
            "grid": self.grid._asdict(),
            "window": self.window.corners(),
            "streets": {
                "end": pack(np.cumsum(np.bincount(self._street))),
                "rank": pack(self._rank),
                "x": pack(x),
                "y": pack(y),
            },
        }


def beside_streets(net: Network, points: Floats) -> Floats:
    """(lat, lon) rows, moved to the same side of the antimeridian as the streets are drawn on."""
    lat, lon = points.T
    return np.column_stack([lat, lon - 360 * np.round((lon - net.layout.junctions.lon[0]) / 360)])


def _chosen(layout: Layout, rank: Array, window: Window) -> Ints:
    if len(rank) <= MAX_STREETS:
        return np.arange(len(rank))
    lat, lon = (degrees[layout.streets.start] for degrees in layout.junctions[1:])
    north = np.abs(2 * lat - window.south - window.north) / (window.north - window.south + 0.01)
    east = np.abs(2 * lon - window.west - window.east) / (window.east - window.west + 0.01)
    windows_away = np.maximum(np.maximum(north, east), 1.2)
    worth = (rank + 1.0) ** 2 * (layout.shapes.metres + 200) / windows_away**3
    worth *= np.random.default_rng(0).uniform(
        0.8, 1, len(worth)
    )  # So that like streets thin evenly.
    return np.sort(np.argsort(-worth, kind="stable")[:MAX_STREETS])
