"""A network's scenery as shapes to draw under its streets."""

from typing import Any, NamedTuple

import numpy as np
import shapely

from routing.maps import shores
from routing.maps.shapes import beside_streets
from routing.streets.network import Network
from routing.streets.scenery import KINDS, SETTLEMENTS
from routing.support.arrays import Array, Bools, Floats, Ints, ranges

MAX_FEATURES = 20_000  # Of one kind. The largest are kept.
AREAS, LINES = ("park", "water"), ("stream", "river", "railway")
_MOST_AFLOAT = 0.2  # The share of junctions that may be on piers and bridges.
_MARGIN = 0.25  # Of the streets' extent, on each side.


class Features(NamedTuple):
    shapes: Array
    names: Array


class Ground:
    def __init__(self, net: Network, streets_box: Floats) -> None:
        self._scenery, self._junctions = net.about.scenery, net.layout.junctions
        points = np.column_stack([self._scenery.lat, self._scenery.lon])
        self._xy = beside_streets(net, points)[:, ::-1]
        self._streets_box = streets_box
        margin = _MARGIN * (streets_box[2:] - streets_box[:2]).max() + 0.01
        self._box = streets_box + margin * np.array([-1, -1, 1, 1])

    def features(self) -> dict[str, Features]:
        found = {kind: self._areas(kind) for kind in AREAS}
        found |= {kind: self._named(*self._lines(kind)) for kind in LINES}
        found |= {kind: self._points(kind) for kind in SETTLEMENTS}
        sea = self._sea()
        names = np.full(len(sea), "", object)
        found["water"] = Features(*map(np.append, found["water"], (sea, names)))
        return found

    def _chains(self, kind: str) -> Bools:
        return np.asarray(self._scenery.kind[self._scenery.feature] == KINDS.index(kind))

    def _lines(self, kind: str) -> tuple[Array, Ints]:
        """And the feature of each."""
        first, sizes = self._scenery.first[:-1], np.diff(self._scenery.first)
        chains = np.flatnonzero(self._chains(kind) & (sizes > 1))
        line, point = ranges(first[chains], sizes[chains])
        lines = np.empty(len(chains), object)
        if len(chains):
            lines[:] = shapely.linestrings(self._xy[point], indices=line)
        return lines, self._scenery.feature[chains]

    def _points(self, kind: str) -> Features:
        chains = np.flatnonzero(self._chains(kind))
        points = shapely.points(self._xy[self._scenery.first[chains]])
        return self._named(points, self._scenery.feature[chains])

    def _areas(self, kind: str) -> Features:
        lines, owner = self._lines(kind)
        feature, start, count = np.unique(owner, return_index=True, return_counts=True)
        areas = np.full(len(feature), None, object)
        is_ring = (count == 1) & shapely.is_closed(lines[start])
        is_ring &= shapely.get_num_coordinates(lines[start]) > 3
        if is_ring.any():
            xy, ring = shapely.get_coordinates(lines[start[is_ring]], return_index=True)
            areas[is_ring] = shapely.polygons(shapely.linearrings(xy, indices=ring))
        for at in np.flatnonzero(~is_ring).tolist():
            area, is_cut = shores.enclosed(lines[start[at] : start[at] + count[at]])
            if not (is_cut and kind == "water" and self._is_built_up(area)):
                areas[at] = area
        return self._named(areas, feature)

    def _is_built_up(self, area: Any, least_share: float = 0) -> bool:
        """One bank of a river, joined end to end, may go round a town."""
        _, lat, lon = self._junctions
        town = shapely.box(*self._streets_box).buffer(1e-6)
        share_of_area = area.intersection(town).area / town.area
        shapely.prepare([area, town])
        in_town = shapely.contains_xy(town, lon, lat)  # The streets may be a part of the network.
        afloat = np.count_nonzero(shapely.contains_xy(area, lon[in_town], lat[in_town]))
        return bool(afloat > max(share_of_area / 2, least_share) * np.count_nonzero(in_town))

    def _sea(self) -> Array:
        """As far as there are streets or coast, or all round an island."""
        coasts: Array = shapely.get_parts(self._named(*self._lines("coast")).shapes)
        if len(coasts) == 0:
            return coasts
        frame = shapely.GeometryCollection([*coasts, shapely.box(*self._streets_box)]).envelope
        if shapely.multilinestrings(coasts).boundary.is_empty:
            frame = shapely.box(*self._box)
        faces = shores.sea(coasts, frame)  # An islet says nothing of where the mainland is.
        return np.asarray(faces[[not self._is_built_up(face, _MOST_AFLOAT) for face in faces]])

    def _named(self, shapes: Array, feature: Ints) -> Features:
        """Those near the streets, cut to there."""
        west, south, east, north = shapely.bounds(shapes).T
        box = self._box
        near = (west < box[2]) & (east > box[0]) & (south < box[3]) & (north > box[1])
        kept = np.flatnonzero(near)
        kept = kept[np.argsort((west + south - east - north)[kept], kind="stable")[:MAX_FEATURES]]
        shapes = shapes[kept]
        sticks_out = ~shapely.contains(shapely.box(*box), shapely.envelope(shapes))
        cut = shapely.make_valid(shapes[sticks_out], method="structure", keep_collapsed=False)
        shapes[sticks_out] = shapely.clip_by_rect(cut, *box)
        is_left = ~shapely.is_empty(shapes)
        return Features(shapes[is_left], self._scenery.name[feature[kept[is_left]]])
