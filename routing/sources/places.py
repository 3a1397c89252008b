"""Facilities from OpenStreetMap, by tag."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from os import PathLike
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from routing.sources import area as areas
from routing.sources.loading import load
from routing.sources.osm.elements import CENTRE_OF
from routing.sources.osm.files import is_osm_file, open_osm
from routing.sources.osm.objects import OsmData
from routing.sources.osm.reading import read_nodes, read_relations, read_ways, sorted_ids
from routing.sources.samples import file_or_sample, is_local
from routing.streets.network import Network
from routing.streets.tags import Tags
from routing.support.arrays import positions_in
from routing.support.errors import BadFile, BadInput, RoutingError
from routing.support.notices import warn
from routing.tables.provenance import tagged

Wanted = dict[str, bool | list[str]]

# The keys that make a closed way an area, but for some values; and those that do only with some.
_AREAS_UNLESS = {
    **dict.fromkeys(
        ("amenity", "area:highway", "boundary", "building", "building:part", "craft", "golf"), ()
    ),
    **dict.fromkeys(("healthcare", "historic", "indoor", "landuse", "leisure", "military"), ()),
    **dict.fromkeys(("office", "place", "public_transport", "ruins", "shop", "tourism"), ()),
    "aeroway": ("taxiway",),
    "man_made": ("cutline", "embankment", "pipeline"),
    "natural": ("arete", "cliff", "coastline", "ridge", "tree_row"),
}
_AREAS_ONLY_IF = {
    "barrier": ("city_wall", "ditch", "hedge", "retaining_wall", "spikes"),
    "highway": ("elevator", "escape", "rest_area", "services"),
    "power": ("generator", "plant", "substation", "transformer"),
    "railway": ("platform", "roundhouse", "station", "turntable"),
    "waterway": ("boatyard", "dam", "dock", "riverbank"),
}
_NAMING_KEYS = ("amenity", "healthcare", "highway", "leisure", "railway", "shop", "tourism")


def places(
    source: str | PathLike[str] | None = None,
    *,
    tags: Mapping[str, Any] | str | Sequence[str],
    point: Sequence[float] | None = None,
    radius: float | None = None,
    bbox: Sequence[float] | None = None,
    polygon: Any = None,
) -> gpd.GeoDataFrame:
    """A GeoDataFrame of what has any of these tags, with a column for each tag that it has.

    `source` is an OSM file or a sample, which `bbox` or `polygon` may clip. Otherwise the area is
    given as for `download`, and is fetched. `tags` maps a key to a value, a list of values or True;
    or is text such as "amenity=clinic". The index is like "node/123". Buildings and grounds are
    polygons, or points where the file has only their centres.
    """
    wanted = _wanted(tags)
    if source is not None and is_local(source):
        if point is not None or radius is not None:
            raise BadInput("point and radius are for downloads; clip a file with bbox or polygon")
        path, area = file_or_sample(source), areas.from_options(bbox, polygon)
        if not is_osm_file(path):
            raise BadFile(f"{path} is not an OSM file, so it has no tagged places")
        found = _tagged_in(open_osm(path), wanted)
        if area is None and (lost := found.geometry.isna().sum()):
            warn(f"{lost:,} places lie outside {path.name}, and have no geometry.")
    else:
        from routing.sources.osm.overpass import download_tagged, requested_area

        with requested_area(source, point, radius, bbox, polygon) as (session, area, _):
            found = _tagged_in(download_tagged(session, area, wanted), wanted)
    if area is not None:
        found = found[found.intersects(area)]
        found = found.loc[:, found.notna().any() | (found.columns == "geometry")]
    first = list(dict.fromkeys(["name", *wanted]))
    others = sorted(set(found.columns) - {*first, "geometry"})
    found = found.reindex(columns=[*first, *others, "geometry"]).rename_axis("id").sort_index()
    title = ", ".join(k if v is True else f"{k}={','.join(v)}" for k, v in wanted.items())  # type: ignore[arg-type]
    streets = cache(partial(_streets_to_draw, source, bbox, polygon))
    return tagged(found, "places", streets, title=title, column="", legend="", noun=_noun(wanted))


def _noun(wanted: Wanted) -> str:
    """What one of them is called, where the tag says so."""
    (key, values), *others = wanted.items()
    if others or key not in _NAMING_KEYS:
        return ""
    if not isinstance(values, list):
        return key if key in ("shop", "amenity") else ""
    words = " or ".join(value.replace("_", " ") for value in values)
    return f"{words} shop" if key == "shop" and words != "supermarket" else words


def _streets_to_draw(source: Any, bbox: Any, polygon: Any) -> Network | None:
    """Drawing never starts a download, and places can be shown without streets."""
    with suppress(RoutingError):
        if source is not None and is_local(source):
            return load(source, mode="walk", turns=False, bbox=bbox, polygon=polygon)
    return None


def _wanted(tags: Any) -> Wanted:
    wanted: dict[str, Any] = {}
    if isinstance(tags, Mapping):
        wanted = {key: [value] if isinstance(value, str) else value for key, value in tags.items()}
    elif np.iterable(tags):
        for text in [tags] if isinstance(tags, str) else tags:
            key, _, value = (part.strip() for part in str(text).partition("="))
            if wanted.get(key) is True or value in ("", "*"):
                wanted[key] = True
            else:
                wanted[key] = [*wanted.get(key, []), *map(str.strip, value.split(","))]
    if not wanted or not all(_is_tag(key, values) for key, values in wanted.items()):
        raise BadInput(
            f"tags must be like {{'amenity': 'clinic'}} or 'amenity=clinic', not {tags!r}"
        )
    return {key: values is True or list(values) for key, values in wanted.items()}


def _is_tag(key: Any, values: Any) -> bool:
    is_list = isinstance(values, Collection) and len(values) > 0
    are_words = is_list and all(isinstance(value, str) for value in values)
    return isinstance(key, str) and key != "" and (values is True or are_words)


def _tagged_in(data: OsmData, wanted: Wanted) -> gpd.GeoDataFrame:
    marks = {key: values if isinstance(values, list) else None for key, values in wanted.items()}
    relations = read_relations(data, marks)
    outlines = {
        osmid: sorted({member.ref for member in relation.members if member.kind == "w"})
        for osmid, relation in relations.items()
        if relation.tags.get("type") in ("multipolygon", "boundary")
    }
    ways = read_ways(data, marks, [*chain(*outlines.values())], None)
    nodes, marked = read_nodes(data, marks, wanted=sorted_ids(ways.nodes), any_marked=True)
    xy = np.column_stack([nodes.lon, nodes.lat])
    each_way = np.split(positions_in(nodes.osmid, ways.nodes), ways.first[1:-1])
    chains = dict(zip(ways.osmid.tolist(), each_way, strict=False))
    whole = {way for way, points in chains.items() if len(points) and points.min() >= 0}

    found: dict[str, tuple[Tags, Any]] = {}
    spots = shapely.points(xy[positions_in(nodes.osmid, marked.osmid)])
    for osmid, tags, spot in zip(marked.osmid.tolist(), marked.tags.dicts(), spots, strict=True):
        own_tags = {key: value for key, value in tags.items() if key != CENTRE_OF}
        found[tags.get(CENTRE_OF, f"node/{osmid}")] = own_tags, spot

    def add(name: str, tags: Tags, outline: list[int], encloses: bool) -> None:
        """Its centre, if that is known, is better than part of its outline."""
        if name not in found or (outline and whole.issuperset(outline)):
            present = [chains[way] for way in outline if way in chains]
            found[name] = tags, _shape(present, xy, encloses)

    own = np.flatnonzero(ways.tags.marked(marks))
    for osmid, tags in zip(ways.osmid[own].tolist(), ways.tags.take(own).dicts(), strict=True):
        add(f"way/{osmid}", tags, [osmid], _encloses(tags))
    for osmid, outline in outlines.items():
        add(f"relation/{osmid}", relations[osmid].tags, outline, encloses=True)
    table = pd.DataFrame([tags for tags, _ in found.values()], pd.Index(list(found), dtype="str"))
    shapes = [shape for _, shape in found.values()]
    return gpd.GeoDataFrame(
        table.drop(columns="geometry", errors="ignore"), geometry=shapes, crs=4326
    )


def _encloses(tags: Tags) -> bool:
    """Whether a closed way is an area. A roundabout or a fence is only a line that closes."""
    if "area" in tags:
        return tags["area"] != "no"
    return any(
        value in _AREAS_ONLY_IF.get(key, ()) or value not in _AREAS_UNLESS.get(key, [value])
        for key, value in tags.items()
    )


def _shape(chains: list[Any], xy: Any, encloses: bool) -> Any:
    """The area that the chains enclose, or else as much of them as the file has."""
    present = [xy[nodes[nodes >= 0]] for nodes in chains if (nodes >= 0).any()]
    lines = [shapely.LineString(points) for points in present if len(points) > 1]
    if not lines:
        return shapely.Point(present[0][0]) if present else None
    outline = shapely.MultiLineString(lines)
    if encloses and not (area := shapely.build_area(outline)).is_empty:
        return shapely.make_valid(area)
    return lines[0] if len(lines) == 1 else shapely.line_merge(outline)
