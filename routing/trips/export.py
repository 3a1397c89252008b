"""A route in the formats that other programs read."""

import re
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from routing.support.arrays import Floats
from routing.support.sphere import wrap
from routing.trips.directions import Step

OSM_LICENCE = "https://opendatacommons.org/licenses/odbl/"
OSM_CREDIT = f"© OpenStreetMap contributors, under the Open Database License ({OSM_LICENCE})"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def geojson_feature(line: Floats, summary: dict[str, Any], from_osm: bool) -> dict[str, Any]:
    credit = {"attribution": OSM_CREDIT} if from_osm else {}
    geometry = _cut_at_antimeridian(line)
    return {"type": "Feature", "properties": summary | credit, "geometry": geometry}


def _cut_at_antimeridian(line: Any) -> dict[str, Any]:
    """GeoJSON has no longitudes past 180, so a line that crosses becomes several."""
    parts, beyond = [], line[:, 0] > 180
    if not beyond.any():
        return {"type": "LineString", "coordinates": line.round(7).tolist()}
    start, lead = 0, np.zeros((0, 2))
    for end in (*(np.flatnonzero(np.diff(beyond)) + 1), len(line)):
        pair = line[end - 1 : end + 1]
        pair = pair[np.argsort(pair[:, 0])]
        crossing = np.array([[180, np.interp(180, *pair.T)]])[: len(pair) - 1]
        part = np.vstack([lead, line[start:end], crossing]) - (360 * beyond[start], 0)
        parts.append(part.round(7).tolist())
        start, lead = end, crossing
    return {"type": "MultiLineString", "coordinates": parts}


class Track(NamedTuple):
    line: Floats
    heights: Floats
    steps: list[Step]


def gpx(tracks: list[Track], from_osm: bool) -> str:
    """GPX 1.1: the stops as waypoints, the steps as routes, and the lines as tracks."""
    add = ElementTree.SubElement
    namespace = "http://www.topografix.com/GPX/1/1"
    root = ElementTree.Element("gpx", version="1.1", creator="road-routing", xmlns=namespace)
    if from_osm:
        notice = add(add(root, "metadata"), "copyright", author="OpenStreetMap contributors")
        add(notice, "license").text = OSM_LICENCE
    stops = (s for track in tracks for s in track.steps if s.maneuver in ("via", "arrive"))
    for stop in stops:
        point = add(root, "wpt", lat=f"{stop.lat:.7f}", lon=f"{stop.lon:.7f}")
        add(point, "name").text = _NOT_XML.sub("", stop.instruction.removeprefix("Arrive at "))
    for track in tracks:
        listed = add(root, "rte")
        for step in track.steps:
            point = add(listed, "rtept", lat=f"{step.lat:.7f}", lon=f"{step.lon:.7f}")
            add(point, "name").text = _NOT_XML.sub("", step.instruction)
    for line, heights, _ in tracks:
        segment = add(add(root, "trk"), "trkseg")
        for (lon, lat), height in zip(line.tolist(), heights.tolist(), strict=True):
            point = add(segment, "trkpt", lat=f"{lat:.7f}", lon=f"{wrap(lon):.7f}")
            if not np.isnan(height):
                add(point, "ele").text = f"{height:.1f}"
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
