"""Stretches as OSRM's route object."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

import numpy as np

from routing.server.osrm.asking import Asked
from routing.server.osrm.geometries import FORMS, geometries, simplified
from routing.server.osrm.steps import steps
from routing.server.osrm.waypoints import Json
from routing.streets.costing import Costing
from routing.streets.layout import Layout
from routing.streets.network import Network
from routing.support.arrays import Floats, Ints, ranges
from routing.support.sphere import haversine
from routing.trips.legs import Stretches
from routing.trips.lines import street_lines

_ANNOTATIONS = ("duration", "distance", "weight", "speed", "nodes", "datasources")


class Telling:
    """How a request wants its routes told."""

    def __init__(self, net: Network, asked: Asked) -> None:
        self._net, self._has_steps = net, asked.flag("steps")
        self._form = asked.choice("geometries", *FORMS)
        self._overview = asked.choice("overview", "simplified", "full", "false")
        self._annotations = asked.some_of("annotations", _ANNOTATIONS, "false")

    def route(self, costing: Costing, stretches: Stretches) -> Json:
        """Every leg must have a stretch."""
        net = self._net
        length, time = stretches.amounts(costing.length), stretches.amounts(costing.time)
        first_point, points, _, spans = street_lines(net.layout, stretches)
        legs = []
        for start, end in pairwise(stretches.first.tolist()):
            edge, own = stretches.edge[start:end], slice(start, end)
            seconds, metres = round(float(time[own].sum()), 1), round(float(length[own].sum()), 1)
            leg: Json = {
                "steps": [],
                "summary": "",
                "weight": seconds,
                "duration": seconds,
                "distance": metres,
            }
            if self._has_steps:
                leg["steps"] = steps(
                    net, self._form, points, edge, length[own], time[own], spans[own]
                )
                leg["summary"] = _summary(leg["steps"])
            if self._annotations:
                moving = time[own] - stretches.delay[own]
                leg["annotation"] = self._annotation(
                    points, edge, stretches.begin[own], moving, spans[own]
                )
            legs.append(leg)
        seconds, metres = (
            round(sum(leg[name] for leg in legs), 1) for name in ("duration", "distance")
        )
        route = {
            "legs": legs,
            "weight_name": "duration",
            "weight": seconds,
            "duration": seconds,
            "distance": metres,
        }
        if self._overview != "false":
            line = np.delete(points, first_point[1:-1], axis=0) if len(legs) > 1 else points
            line = simplified(line) if self._overview == "simplified" else line
            (route["geometry"],) = geometries(line, np.array([[0, len(line) - 1]]), self._form)
        return route

    def _annotation(
        self, points: Floats, edge: Ints, begin: Floats, time: Floats, spans: Ints
    ) -> Json:
        """For each segment. As in OSRM, turns are no part of it."""
        line, counts = points[spans[0, 0] : spans[-1, 1] + 1], spans[:, 1] - spans[:, 0]
        metres = haversine(line[:-1, 1], line[:-1, 0], line[1:, 1], line[1:, 0])
        whole = np.add.reduceat(metres, spans[:, 0] - spans[0, 0])
        seconds = metres * (time / whole.clip(1e-9)).repeat(counts)
        columns = {
            "duration": seconds.round(1),
            "weight": seconds.round(1),
            "distance": metres,
            "speed": (metres / seconds.clip(1e-9)).round(1),
            "datasources": np.zeros(len(metres), np.int64),
            "nodes": _nodes(self._net.layout, edge, begin, counts),
        }
        metadata = {"metadata": {"datasource_names": ["profile"]}}
        told: Json = {name: columns[name] for name in self._annotations}
        return told | metadata if "datasources" in told else told


def _summary(found: list[Json]) -> str:
    """The two roads on which a leg runs furthest, in their order."""
    metres = defaultdict[str, float](float)
    for step in found:
        if name := step["name"] or step.get("ref"):
            metres[name] += step["distance"]
    longest = sorted(metres, key=metres.__getitem__)[-2:]
    return ", ".join(name for name in metres if name in longest)


def _nodes(layout: Layout, edge: Ints, begin: Floats, counts: Ints) -> Ints:
    """The OSM ids at the ends of the segments that are travelled, wholly or in part."""
    street, fraction = layout.along_shapes(edge, begin)
    against = layout.edges.reversed[edge]
    start = segment_at(layout, street, fraction, against) + against
    stretch, into = ranges(np.ones(len(edge), np.int64), counts)
    points = np.append(start[0], start[stretch] + np.where(against[stretch], -into, into))
    return point_ids(layout, points)


def segment_at(layout: Layout, street: Ints, fraction: Floats, against: Any = False) -> Ints:
    """The segment that a traveller there is about to use, by its first point in the shape."""
    first, along = layout.shapes.first, layout.shapes.along
    metres = (
        along[first[street]]
        + fraction * layout.street_metres[street]
        + np.where(against, -1e-6, 1e-6)
    )
    return np.asarray(
        (np.searchsorted(along, metres) - 1).clip(first[street], first[street + 1] - 2)
    )


def point_ids(layout: Layout, points: Ints) -> Ints:
    """0 where the source had none."""
    return (
        points * 0 if layout.source is None else layout.source.point_osmid.take(points, mode="clip")
    )
