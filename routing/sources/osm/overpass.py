"""Finds a place and downloads its streets, through OSMnx."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import osmnx as ox
import shapely
from shapely.geometry.base import BaseGeometry

from routing.profiles.profile import Profile
from routing.profiles.way_classes import OTHER_WAYS
from routing.sources import area as areas
from routing.sources.assembly import BuildOptions
from routing.sources.osm import scenery
from routing.sources.osm.elements import as_data
from routing.sources.osm.extract import Extract
from routing.sources.osm.objects import NONE, OsmData
from routing.sources.osm.osmnx_session import Session, osmnx_session
from routing.sources.osm.reading import read_streets
from routing.streets.scenery import Scenery
from routing.streets.signs import CARRIERS
from routing.support.errors import BadInput, DownloadError
from routing.support.notices import warn
from routing.tables.json_files import MALFORMED

MAX_SQUARE_KM = 25_000
_OUTLINE_DEGREES = 0.002  # A query's outline is this coarse, and larger by as much.
_LONGEST_SIDE_DEGREES = 0.1


@contextmanager
def requested_area(
    place: Any, point: Any, radius: float | None, bbox: Any, polygon: Any
) -> Iterator[tuple[Session, BaseGeometry, str]]:
    """A session in which to download, the area that the options describe, and its name."""
    if sum(where is not None for where in (place, point, bbox, polygon)) != 1:
        raise BadInput("give exactly one of place, point, bbox and polygon")
    if place is not None and not (isinstance(place, str) and place.strip()):
        raise BadInput(f"place must be a name, not {place!r}; for coordinates use point=")
    if place is None and (point is None) != (radius is None):
        raise BadInput("point needs a radius in metres, and radius needs a point or a place")
    area = areas.from_options(bbox, polygon)
    name = "the downloaded area"
    if point is not None and radius is not None:
        area = areas.around(point, radius)
    with osmnx_session() as session:
        if area is None:
            area, name = _find_place(session, str(place), radius)
        if (size := areas.square_km(area)) > MAX_SQUARE_KM:
            raise BadInput(
                f"the area is {size:,.0f} km2, and downloads are limited to {MAX_SQUARE_KM:,}; "
                "load an .osm.pbf extract instead"
            )
        yield session, area, name


def _find_place(session: Session, place: str, radius: float | None) -> tuple[BaseGeometry, str]:
    """The outline of a place, or a circle round it, and the full name that the geocoder matched."""
    matches = session.geocode(place)
    if not matches:
        raise BadInput(f"found no place, file or sample called {place!r}")
    try:
        matches.sort(key=lambda match: -(match.get("importance") or 0))
        outlined = [m for m in matches if "Polygon" in m.get("geojson", {}).get("type", "")]
        match = outlined[0] if outlined and radius is None else matches[0]
        name = str(match.get("display_name", place))
        point = (float(match["lat"]), float(match["lon"]))
        outline = shapely.geometry.shape(outlined[0]["geojson"]) if outlined else None
    except MALFORMED as error:
        raise DownloadError(f"the geocoder's reply is malformed ({error!r})") from None
    if radius is None and outline is None:
        raise BadInput(
            f"{place!r} matched {name!r}, which has no outline; "
            "give a radius in metres (radius=2000, or --radius 2000)"
        )
    warn(f"Matched {place!r} to {name}.")
    return areas.from_polygon(outline) if radius is None else areas.around(point, radius), name


def _tiles(area: BaseGeometry) -> list[str]:
    """Overpass filters that cover an area, each no larger than OSMnx's settings allow."""
    # Parts that lie far apart, such as a city's remote islands, are asked for one by one.
    parts = shapely.get_parts(area)
    parts = parts[shapely.area(parts) > 0]
    clusters = shapely.get_parts(shapely.union_all(shapely.buffer(shapely.envelope(parts), 0.2)))
    outlines = []
    for cluster in clusters:
        near = shapely.union_all(parts[shapely.intersects(parts, cluster)])
        outline = near.buffer(2 * _OUTLINE_DEGREES, quad_segs=2).simplify(_OUTLINE_DEGREES)
        on_the_map = outline.intersection(shapely.box(-179.999999, -90, 179.999999, 90))
        outlines += _cut_up(on_the_map)
    # Overpass may take a side for a great circle, from which a long one would bow away.
    rings = (outline.exterior.segmentize(_LONGEST_SIDE_DEGREES).coords for outline in outlines)
    corners = (" ".join(f"{lat:.6f} {lon:.6f}" for lon, lat in ring) for ring in rings)
    return [f"(poly:'{each}')" for each in corners]


def _cut_up(outline: BaseGeometry) -> list[Any]:
    """In degrees. OSMnx would cut in a projection, and lose what lies along a long side."""
    hull = outline if outline.geom_type == "Polygon" else outline.convex_hull
    if areas.square_km(hull) * 1e6 <= ox.settings.max_query_area_size:
        return [hull] if hull.area else []
    west, south, east, north = outline.bounds
    if (east - west) * np.cos(np.radians(south + north) / 2) > north - south:
        halves = (west, south, (west + east) / 2, north), ((west + east) / 2, south, east, north)
    else:
        halves = (west, south, east, (south + north) / 2), (west, (south + north) / 2, east, north)
    return [tile for half in halves for tile in _cut_up(outline.intersection(shapely.box(*half)))]


def _selectors(profile: Profile) -> list[str]:
    """Overpass filters for all the ways that a profile may use."""
    values = {"highway": sorted(c for c in profile.classes if c.replace("_", "").isalnum())}
    for (key, value), kind in OTHER_WAYS.items():
        if kind in CARRIERS or kind in profile.classes:
            values.setdefault(key, []).append(value)
    return [_any_of(key, words) for key, words in values.items()]


def _any_of(key: str, values: Iterable[str]) -> str:
    return f'["{key}"~"^({"|".join(values)})$"]'


def download_extract(session: Session, area: BaseGeometry, building: BuildOptions) -> Extract:
    """Raw replies, because OSMnx's graphs drop relations and rewrite one-way tags."""
    profile, elements = building.profile, list[Any]()
    for tile in _tiles(area):
        ways = [f"way{selector}{tile};" for selector in _selectors(profile)]
        squares = [
            f'rel["type"="multipolygon"]{selector}{tile};' for selector in _selectors(profile)
        ]
        elements += session.overpass(f"({'>;'.join(ways + squares)}>;);out;", "streets")
        if building.turns and profile.is_vehicle:
            query = f'({"".join(ways)});rel(bw)["type"~"^restriction"];out;'
            elements += session.overpass(query, "turn restrictions")
    extract = read_streets(_as_data(elements), area, profile)
    try:
        if len(extract.nodes.osmid):
            extract.scenery = _download_scenery(session, area)
    except DownloadError as error:
        warn(f"Pages will show no water, parks or districts: {error}")
    return extract


def _download_scenery(session: Session, area: BaseGeometry) -> Scenery:
    kinds = {"node": scenery.POINTS, "way": scenery.WAYS, "rel": scenery.AREAS}
    elements = list[Any]()
    for tile in _tiles(area):
        asked = "".join(
            f"{kind}{_any_of(key, values)}{tile};"
            for kind, tags in kinds.items()
            for key, values in tags.items()
        )
        elements += session.overpass(f"({asked});(._;>;);out;", "water, parks and districts")
    return scenery.read_scenery(_as_data(elements), None, NONE)


def download_tagged(session: Session, area: BaseGeometry, wanted: dict[str, Any]) -> OsmData:
    """What has any of the tags, with the nodes and ways that give it a shape."""
    tags = [
        f"[{_quoted(key)}]" if value is None else f"[{_quoted(key)}={_quoted(value)}]"
        for key, values in wanted.items()
        for value in ([None] if values is True else values)
    ]
    elements = list[Any]()
    for tile in _tiles(area):
        kinds = ("node", "way", "relation")
        asked = "".join(f"({kind}{tag}{tile};(._;>;););" for tag in tags for kind in kinds)
        elements += session.overpass(f"({asked});out;", "places")
    return _as_data(elements)


def _as_data(elements: list[Any]) -> OsmData:
    try:
        return as_data(elements)
    except MALFORMED as error:
        raise DownloadError(f"the Overpass reply is malformed ({error!r})") from None


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
