"""A network's own streets and scenery as the base map of a page."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely

from routing.maps.ground import AREAS, LINES, Ground
from routing.maps.packing import PageUnits, pack, pack_texts
from routing.maps.shapes import beside_streets, by_dimension, thinned
from routing.streets.layout import Junctions, Layout
from routing.streets.network import Network
from routing.streets.scenery import SETTLEMENTS
from routing.support.arrays import Array, Floats, Ints, ranges
from routing.support.sphere import METRES_PER_DEGREE

MAX_STREETS, MAX_POINTS = 120_000, 600_000
# Of a network with more streets, a page has those within so many windows, or the nearest so many.
_MOST_WINDOWS_AWAY, _LEAST_STREETS = 5, 20_000
_MOST_GROUND_POINTS = 80_000  # Of one kind.

# How strongly each class is drawn: an index into the widths in assets/base_map.js.
_FERRY, _PATH, _MINOR = 0, 1, 2
_RANKS = {
    **dict.fromkeys(("ferry", "shuttle_train"), _FERRY),
    **dict.fromkeys(("pedestrian", "pier", "platform"), _PATH),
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

    def __init__(self, net: Network | None, window: Window | None = None) -> None:
        self.network, self.is_partial = net, False
        self.streets = self._rank = self._street = np.zeros(0, np.int64)
        self._lat = self._lon = np.zeros(0)
        if net is not None:
            window = window or Window.round(net.layout.shapes.lat, net.layout.shapes.lon)
            self._take_streets(net.layout, window)
        assert window is not None
        self.window = window
        self.grid = PageUnits.over(
            np.append(self._lat, window[::2]), np.append(self._lon, window[1::2])
        )

    def _take_streets(self, layout: Layout, window: Window) -> None:
        self.streets = _chosen(layout, window)
        self.is_partial = len(self.streets) < len(layout.street_metres)
        self._rank = _ranks(layout, self.streets)
        first = layout.shapes.first[self.streets]
        sizes = layout.shapes.first[self.streets + 1] - first
        street, point = ranges(first, sizes)
        into = point - first[street]
        stride = -(-len(point) // MAX_POINTS)
        kept = (into % stride == 0) | (into == sizes[street] - 1)
        self._street = street[kept]
        self._lat = layout.shapes.lat[point[kept]]
        self._lon = layout.shapes.lon[point[kept]]

    def chains(self, shapes: Array, feature: Ints | None = None) -> dict[str, str]:
        """Points, lines or rings, packed for the class Chains in assets/chains.js."""
        lat_lon = beside_streets(self.network, shapely.get_coordinates(shapes)[:, ::-1])
        x, y = self.grid.place(*lat_lon.T)
        end = np.cumsum(shapely.get_num_coordinates(shapes))
        feature = np.arange(len(shapes)) if feature is None else feature
        return {"end": pack(end), "x": pack(x), "y": pack(y), "feature": pack(feature)}

    def data(self) -> dict[str, Any]:
        packed = {"streets": self._streets_data(), **self._ground_data()}
        return {"grid": self.grid._asdict(), "window": self.window.corners(), "base": packed}

    def _streets_data(self) -> dict[str, Any]:
        """A street's feature is the number of its name."""
        x, y = self.grid.place(self._lat, self._lon)
        net = self.network
        each = street_names(net.layout, self.streets) if net else np.zeros(0, object)
        feature, names = pd.factorize(each)
        return {
            "end": pack(np.cumsum(np.bincount(self._street))),
            "rank": pack(self._rank),
            "x": pack(x),
            "y": pack(y),
            "feature": pack(feature),
            "names": pack_texts(names),
        }

    def _ground_data(self) -> dict[str, Any]:
        if self.network is None:
            return {"ground": {}, "spots": {}}
        south, west, north, east = Window.round(self._lat, self._lon)
        found = Ground(self.network, np.array([west, south, east, north])).features()
        ground, spots = {}, {}
        for kind in (*AREAS, *LINES):
            shapes = thinned(found[kind].shapes, _MOST_GROUND_POINTS, self.grid.metres)[0]
            chains = self.chains(*by_dimension(shapes)["areas" if kind in AREAS else "lines"])
            ground[kind] = chains | {"names": pack_texts(found[kind].names)}
        for kind in (*SETTLEMENTS, *AREAS):
            shapes, names = (column[found[kind].names != ""] for column in found[kind])
            metres = np.sqrt(shapely.area(shapes)) * METRES_PER_DEGREE
            spots[kind] = self.chains(shapely.point_on_surface(shapes)) | {
                "names": pack_texts(names),
                "metres": pack(metres),
            }
        return {"ground": ground, "spots": spots}


def street_names(layout: Layout, streets: Ints) -> Array:
    """A road without a name goes by its number."""
    name = layout.streets.name[streets]
    return np.where(name == "", layout.streets.ref[streets], name)


def _ranks(layout: Layout, streets: Ints) -> Ints:
    which, classes = pd.factorize(layout.streets.highway[streets])
    return np.array([_RANKS.get(name, _MINOR) for name in classes])[which]  # type: ignore[no-any-return]


def _chosen(layout: Layout, window: Window) -> Ints:
    if len(layout.street_metres) <= MAX_STREETS:
        return np.arange(len(layout.street_metres))
    away = _windows_away(layout.junctions, window)
    away = np.minimum(away[layout.streets.start], away[layout.streets.end])
    least = min(_LEAST_STREETS, MAX_STREETS)
    near = np.flatnonzero(away <= max(_MOST_WINDOWS_AWAY, np.partition(away, least)[least]))
    worth = (_ranks(layout, near) + 1.0) ** 2 * (layout.street_metres[near] + 200)
    worth /= np.maximum(away[near], 1.2) ** 3
    # So that like streets thin evenly.
    worth *= np.random.default_rng(0).uniform(0.8, 1, len(worth))
    return np.sort(near[np.argsort(-worth)[:MAX_STREETS]])


def _windows_away(junctions: Junctions, window: Window) -> Floats:
    """1 at the edge of a square round the window, since a screen shows more than a narrow one."""
    south, west, north, east = window
    squeeze = np.cos(np.radians((south + north) / 2))
    side = max(north - south, (east - west) * squeeze) + 0.01
    up, across = 2 * junctions.lat - (south + north), 2 * junctions.lon - (west + east)
    return np.asarray(np.maximum(np.abs(up), np.abs(across) * squeeze) / side)
