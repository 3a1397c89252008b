"""Facilities from OpenStreetMap, by tag."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import osmium
import pandas as pd
import shapely

from routing.sources import area as areas
from routing.sources.loading import load
from routing.sources.osm.reading import osm_input, read_locations, reading
from routing.sources.samples import file_or_sample, is_local
from routing.streets.network import Network
from routing.support.arrays import positions_in
from routing.support.errors import BadFile, BadInput, RoutingError
from routing.support.notices import notify
from routing.tables.provenance import tagged

Wanted = dict[str, bool | list[str]]


def places(
    source: str | PathLike[str] | None = None,
    *,
    tags: Mapping[str, Any] | str | Sequence[str],
    point: Sequence[float] | None = None,
    radius: float | None = None,
    bbox: Sequence[float] | None = None,
    polygon: Any = None,
) -> gpd.GeoDataFrame:
    """What has any of these tags, in an OSM file, a sample, or an area as `download` takes it.

    `tags` maps a key to a value, a list of values or True; or is text such as "amenity=clinic".
    The index is like "node/123". Buildings and grounds are polygons.
    """
    wanted = _wanted(tags)
    if source is not None and is_local(source):
        if point is not None or radius is not None:
            raise BadInput("point and radius are for downloads; clip a file with bbox or polygon")
        found = _from_file(file_or_sample(source), wanted)
        area = areas.from_options(bbox, polygon)
        found = found if area is None else found[found.intersects(area)]
    else:
        from routing.sources.osm.overpass import download_features, requested_area

        with requested_area(source, point, radius, bbox, polygon) as (session, area, _):
            found = download_features(session, area, wanted)
    first = list(dict.fromkeys(["name", *wanted]))
    others = sorted(set(found.columns) - {*first, "geometry"})
    found = found.reindex(columns=[*first, *others, "geometry"]).rename_axis("id").sort_index()
    title = ", ".join(k if v is True else f"{k}={','.join(v)}" for k, v in wanted.items())  # type: ignore[arg-type]
    streets = cache(partial(_streets_to_draw, source, bbox, polygon))
    return tagged(found, "places", streets, title=title, column="", legend="")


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
            known = wanted.get(key, [])
            wanted[key] = known is True or value in ("", "*") or [*known, *value.split(",")]
    if not wanted or not all(_is_tag(key, values) for key, values in wanted.items()):
        raise BadInput(
            f"tags must be like {{'amenity': 'clinic'}} or 'amenity=clinic', not {tags!r}"
        )
    return {key: values is True or list(values) for key, values in wanted.items()}


def _is_tag(key: Any, values: Any) -> bool:
    is_list = isinstance(values, Collection) and len(values) > 0
    are_words = is_list and all(isinstance(value, str) for value in values)
    return isinstance(key, str) and key != "" and (values is True or are_words)


def _matching(path: Path, wanted: Wanted) -> Iterator[Any]:
    for item in osmium.FileProcessor(osm_input(path)).with_filter(osmium.filter.KeyFilter(*wanted)):  # type: ignore[arg-type]
        for key, values in wanted.items():
            if key in item.tags and (values is True or item.tags[key] in values):  # type: ignore[operator]
                yield item
                break


def _from_file(path: Path, wanted: Wanted) -> gpd.GeoDataFrame:
    if osm_input(path) is None:
        raise BadFile(f"{path} is not an OSM file, so it has no tagged places")
    rows: dict[str, dict[str, str]] = {}
    chains: dict[str, list[list[int]]] = {}  # Of node ids.
    outlines: dict[int, list[str]] = {}  # The relations that each way is part of.
    with reading(path):
        for item in _matching(path, wanted):
            if item.is_relation():
                if item.tags.get("type") not in ("multipolygon", "boundary"):
                    continue
                name = f"relation/{item.id}"
                chains[name] = []
                for way in {member.ref for member in item.members if member.type == "w"}:
                    outlines.setdefault(way, []).append(name)
            else:
                name = f"{'way' if item.is_way() else 'node'}/{item.id}"
                chains[name] = [[node.ref for node in item.nodes] if item.is_way() else [item.id]]
            rows[name] = dict(item.tags)
        for way in osmium.FileProcessor(osm_input(path), osmium.osm.WAY) if outlines else ():  # type: ignore[arg-type]
            for name in outlines.pop(way.id, ()):
                chains[name].append([node.ref for node in way.nodes])  # type: ignore[union-attr]
    ids, xy = read_locations(path)
    shapes = [
        _shape([positions_in(ids, np.array(chain, np.int64)) for chain in chains[name]], xy)
        for name in rows
    ]
    if lost := shapes.count(None):
        notify(f"{lost:,} places lie outside {path.name}, and have no geometry.")
    table = pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), dtype="str"))
    return gpd.GeoDataFrame(
        table.drop(columns="geometry", errors="ignore"), geometry=shapes, crs=4326
    )


def _shape(chains: list[Any], xy: Any) -> Any:
    """The area that the chains enclose, or else as much of them as the file has."""
    present = [xy[chain[chain >= 0]] for chain in chains if (chain >= 0).any()]
    lines = [shapely.LineString(points) for points in present if len(points) > 1]
    if not lines:
        return shapely.Point(present[0][0]) if present else None
    outline = shapely.MultiLineString(lines)
    area = shapely.build_area(outline)
    return shapely.line_merge(outline) if area.is_empty else shapely.make_valid(area)
