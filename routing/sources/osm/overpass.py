"""Finds a place and downloads its streets, through OSMnx."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import osmnx as ox
import shapely
from osmnx import _nominatim, _overpass
from osmnx._errors import InsufficientResponseError
from shapely.geometry.base import BaseGeometry

from routing.sources import area as areas
from routing.sources.assembly import Recipe
from routing.sources.osm.extract import Extract, Member, Relation
from routing.sources.osm.osmnx_session import Session, osmnx_session
from routing.support.errors import BadInput, DownloadError
from routing.support.notices import notify

MAX_SQUARE_KM = 25_000
_OUTLINE_DEGREES = 0.002  # A query's outline is this coarse, and larger by as much.

# What comes of reading a reply of the wrong shape.
_MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError)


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

    def request() -> Any:
        return _nominatim._download_nominatim_element(place, limit=50)

    matches = session.ask(request, repr(place), ox.settings.nominatim_url)
    if not matches:
        raise BadInput(f"found no place, file or sample called {place!r}")
    try:
        matches.sort(key=lambda match: -(match.get("importance") or 0))
        outlined = [m for m in matches if "Polygon" in m.get("geojson", {}).get("type", "")]
        match = outlined[0] if outlined and radius is None else matches[0]
        name = str(match.get("display_name", place))
        point = (float(match["lat"]), float(match["lon"]))
        outline = shapely.geometry.shape(outlined[0]["geojson"]) if outlined else None
    except _MALFORMED as error:
        raise DownloadError(f"the geocoder's reply is malformed ({error!r})") from None
    if radius is None and outline is None:
        raise BadInput(
            f"{place!r} matched {name!r}, which has no outline; "
            "give a radius in metres (radius=2000, or --radius 2000)"
        )
    notify(f"Matched {place!r} to {name}.")
    return areas.from_polygon(outline) if radius is None else areas.around(point, radius), name


def query_outlines(area: BaseGeometry) -> list[str]:
    """Overpass `poly` filters that cover an area, each no larger than OSMnx's settings allow."""
    # Parts that lie far apart, such as a city's remote islands, are asked for one by one.
    parts = shapely.get_parts(area)
    parts = parts[shapely.area(parts) > 0]
    clusters = shapely.get_parts(shapely.union_all(shapely.buffer(shapely.envelope(parts), 0.2)))
    outlines = []
    for cluster in clusters:
        near = shapely.union_all(parts[shapely.intersects(parts, cluster)])
        outline = near.buffer(2 * _OUTLINE_DEGREES, quad_segs=2).simplify(_OUTLINE_DEGREES)
        on_the_map = outline.intersection(shapely.box(-179.999999, -90, 179.999999, 90))
        outlines += _overpass._make_overpass_polygon_coord_strs(on_the_map)
    return [f"(poly:'{outline}')" for outline in outlines]


def download_extract(session: Session, area: BaseGeometry, recipe: Recipe) -> Extract:
    """Raw replies, because OSMnx's graphs drop relations and rewrite one-way tags."""
    profile = recipe.profile
    classes = {*profile.speeds, *profile.speeds_if_permitted, *profile.push_on}
    words = "|".join(sorted(name for name in classes if name.replace("_", "").isalnum()))
    elements: list[dict[str, Any]] = []
    for outline in query_outlines(area):
        roads, ferries = f'way["highway"~"^({words})$"]{outline}', f'way["route"="ferry"]{outline}'
        elements += session.overpass(f"({roads};>;{ferries};>;);out;", "streets")
        if recipe.turns and profile.is_vehicle:
            query = f'({roads};{ferries};);rel(bw)["type"~"^restriction"];out;'
            elements += session.overpass(query, "turn restrictions")
    try:
        return _extract(elements, area)
    except _MALFORMED as error:
        raise DownloadError(f"the Overpass reply is malformed ({error!r})") from None


def download_features(session: Session, area: BaseGeometry, tags: dict[str, Any]) -> Any:
    """A GeoDataFrame, with an index like "node/123"."""
    from geopandas import GeoDataFrame

    def request() -> Any:
        return ox.features_from_polygon(area, tags)

    try:
        found = session.ask(request, "places", ox.settings.overpass_url)
    except InsufficientResponseError:  # Nothing has those tags.
        return GeoDataFrame(geometry=[], crs=4326)
    except _MALFORMED as error:
        raise DownloadError(f"the Overpass reply is malformed ({error!r})") from None
    return found.set_axis([f"{kind}/{osmid}" for kind, osmid in found.index])


def _extract(elements: list[dict[str, Any]], area: BaseGeometry) -> Extract:
    nodes, ways, relations = (
        [element for element in elements if element["type"] == kind]
        for kind in ("node", "way", "relation")
    )
    node_id = np.array([node["id"] for node in nodes], np.int64)
    lat, lon = (np.array([node[key] for node in nodes], float) for key in ("lat", "lon"))
    inside = areas.covers(area, lat, lon)
    kept = set(node_id[inside].tolist())
    ways = [way for way in ways if not kept.isdisjoint(way["nodes"])]
    return Extract(
        node_id=node_id[inside],
        node_lat=lat[inside],
        node_lon=lon[inside],
        node_tags={node["id"]: node["tags"] for node in nodes if node.get("tags")},
        way_id=np.array([way["id"] for way in ways], np.int64),
        way_size=np.array([len(way["nodes"]) for way in ways], np.int64),
        way_nodes=np.array([node for way in ways for node in way["nodes"]], np.int64),
        way_tags=[way.get("tags", {}) for way in ways],
        relations={
            relation["id"]: Relation(
                relation["tags"],
                [Member(m["type"][0], m["ref"], m["role"]) for m in relation.get("members", [])],
            )
            for relation in relations
            if relation.get("tags", {}).get("type", "").startswith("restriction")
        },
        clipped=True,
    )
