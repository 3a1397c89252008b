"""Builds a network from an OSMnx graph, in memory or saved as GraphML."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

import networkx as nx
import numpy as np
import pyproj
import shapely

from routing.profiles import MODES
from routing.profiles.node_rules import node_rules
from routing.profiles.profile import Profile, chosen_profile
from routing.profiles.way_rules import WayRule, way_keys, way_rules
from routing.search.graph import checked_weights
from routing.sources import area as areas
from routing.sources.assembly import BuildOptions, edges_of, seconds, streets_of
from routing.sources.graphs.attributes import (
    NOT_TAGS,
    OWN_NUMBERS,
    all_tags,
    numeric_columns,
    parsed,
    possible_tags,
    walked_back,
    way_ids,
)
from routing.sources.hills.gradients import on_hills
from routing.sources.hills.levelling import from_junctions
from routing.sources.splitting import number_junctions
from routing.streets.about import About
from routing.streets.heights import HIGHEST, LOWEST
from routing.streets.layout import Layout, Source
from routing.streets.network import Network
from routing.streets.shapes import Shapes
from routing.streets.tags import Tags, TagTable
from routing.support import checks
from routing.support.arrays import Array, Floats, offsets
from routing.support.errors import BadFile, BadInput
from routing.support.labels import as_number
from routing.support.sphere import unwrap

_NOT_WEIGHTS = (
    *NOT_TAGS,
    "length",
    "name",
    "ref",
    "id",
    "key",
    "u",
    "v",
    "from",
    "to",
    "edge",
    "closed",
)


class _Street(NamedTuple):
    ends: tuple[int, int]
    points: Floats  # x, y
    data: list[Mapping[str, Any] | None]  # Of the edge along the points, and of its twin.


def read_graphml(path: Path) -> nx.MultiDiGraph:
    """As OSMnx saves it, where every value is text."""
    try:
        graph = nx.read_graphml(path, force_multigraph=True)
    except (ParseError, nx.NetworkXError, ValueError, KeyError, OSError, EOFError) as error:
        raise BadFile(f"cannot read {path} as GraphML: {error}") from None
    with suppress(ValueError):
        return nx.relabel_nodes(graph, {node: int(node) for node in graph})
    return graph


def exported_network(
    graph: Any, building: BuildOptions, is_default_mode: bool, name: str, area: Any = None
) -> Network:
    """As `graph_network`, but one from `to_networkx` keeps its own mode and times."""
    mode = graph.graph.get("mode") if isinstance(graph, nx.Graph) else None
    if mode in MODES and is_default_mode:
        building = replace(building, profile=chosen_profile(mode, None, building.profile.avoid))
    is_own = mode == building.profile.mode and not (building.profile.avoid or building.rasters)
    is_own = is_own and (mode not in MODES or building.profile == chosen_profile(mode, None, ()))
    is_own = is_own and all(
        checks.is_number(as_number(data.get(key)))
        for *_, data in graph.edges(data=True)
        for key in OWN_NUMBERS
    )
    return graph_network(graph, building, name, area, is_own)


def graph_network(
    graph: Any, building: BuildOptions, name: str, area: Any = None, is_own: bool = False
) -> Network:
    """The graph's own edges and directions stand; the profile says which serve, and how fast.

    If it `is_own`, made of `net.edges` for this mode, the profile has had its say already.
    """
    if not isinstance(graph, nx.Graph):
        raise BadInput(f"expected a NetworkX graph, not {type(graph).__name__}")
    profile = building.profile
    xy = _node_coordinates(graph, name)
    to_degrees = _to_degrees(graph, xy, name)
    lon, lat = to_degrees(*xy.T)
    inside = np.ones(len(xy), bool) if area is None else areas.covers(area, lat, lon)
    streets = [
        street for street in _paired_edges(graph, xy, is_own) if inside[list(street.ends)].all()
    ]
    if not streets:
        raise building.no_streets(name)
    data = [
        edge if edge is not None or profile.is_vehicle or is_own else walked_back(street.data[0])
        for street in streets
        for edge in street.data
    ]
    starts = np.repeat([street.ends[0] for street in streets], 2).astype(int)
    tags, rule = _rules(profile, data, lat[starts], lon[starts])
    is_open = np.asarray(rule.forward_speed).reshape(-1, 2) > 0
    if is_own:
        is_open = np.array([edge is not None for edge in data], bool).reshape(-1, 2)
    kept = np.flatnonzero(is_open.any(axis=1))
    if len(kept) == 0:
        raise building.no_streets(name)

    def per_street(values: Any) -> Array:
        return np.asarray(values).reshape(-1, 2)[kept]

    lon, lat = to_degrees(*np.concatenate([streets[street].points for street in kept]).T)
    sizes = np.array([len(streets[street].points) for street in kept])
    shapes = Shapes.measure(offsets(sizes), lat, unwrap(lon))
    end_nodes = np.array([streets[street].ends for street in kept])
    wait, gated = _node_rules(graph, building)
    own_side = len(xy) + np.arange(end_nodes.size).reshape(-1, 2)
    keys = np.where(np.isinf(wait[end_nodes]), own_side, end_nodes)
    ends, junctions = number_junctions(keys, _node_ids(graph)[end_nodes], shapes)

    numbers = {column: per_street(values) for column, values in numeric_columns(data).items()}
    length = _filled(numbers.get("length"), shapes.metres[:, None], "length")
    time = seconds(length, per_street(rule.forward_speed))
    if profile.is_motorised:  # The speeds that OSMnx adds are a car's, whatever the network is for.
        time = _osmnx_times(numbers, length, time)
    dislike, local = per_street(rule.dislike), per_street(rule.forward_local)
    guessed = per_street(rule.forward_guessed)
    if is_own:
        time, dislike = _own_times(numbers, dislike)
        local, guessed = numbers["destination_only"] > 0, numbers["speed_guessed"] > 0
    edges, values = edges_of(
        ends,
        is_open[kept],
        length=length,
        time=time,
        dislike=dislike,
        wait=np.nan_to_num(wait, posinf=0)[end_nodes[:, ::-1]],
        destination_only=local | gated[end_nodes].any(axis=1)[:, None],
        speed_guessed=guessed,
        extra={column: values for column, values in numbers.items() if column not in _NOT_WEIGHTS},
    )
    if is_own:
        values = replace(values, ruled_time=np.nan_to_num(values.time, posinf=0)).with_edits()
    ways = [way_ids(edge) for edge in data]
    osmid = np.array([ids[0] for ids in ways], np.int64)
    merged = [(street, way) for street, edge in enumerate(2 * kept) for way in ways[edge][1:]]
    merged_street, merged_osmid = np.array(merged, np.int64).reshape(-1, 2).T.copy()
    headings = shapes.headings(np.ones(len(kept), bool))
    table = streets_of(ends, headings, osmid, TagTable.of(tags), 2 * kept, rule)
    table = replace(table, merged_street=merged_street.astype(np.int32), merged_osmid=merged_osmid)
    about = About(name, profile, bool(osmid.any()), area=area)
    source = _source([all_tags(data[2 * street]) for street in kept], shapes, junctions.osmid[ends])
    heights = np.zeros(len(junctions.lat))
    heights[ends] = _node_heights(graph)[end_nodes]
    layout = Layout(junctions, shapes, table, edges, source)
    if is_own and not np.isnan(heights).all() and building.elevation is None:
        # Its times have felt the hills already.
        layout = on_hills(layout, values, from_junctions(layout, heights), profile)[0]
        return building.network(layout, values, about)
    return building.network(layout, values, about, (), None if np.isnan(heights).all() else heights)


def _osmnx_times(numbers: dict[str, Floats], length: Floats, otherwise: Floats) -> Floats:
    speed = numbers.get("speed_kph", np.zeros_like(otherwise))
    time = np.where(speed > 0, seconds(length, speed), otherwise)
    return _filled(numbers.get("travel_time"), time, "travel_time")


def _own_times(numbers: dict[str, Floats], dislike: Floats) -> tuple[Floats, Floats]:
    """With the dislikes that they show."""
    time, preferred = (
        np.nan_to_num(numbers[key], nan=np.inf, posinf=np.inf) for key in ("time", "preferred")
    )
    time = np.where(numbers.get("closed", 0) > 0, np.inf, time)
    dislike = np.divide(preferred, time, out=dislike, where=(time > 0) & (time < np.inf))
    return _filled(numbers.get("travel_time"), time, "travel_time"), dislike


def _source(tags: list[Tags], shapes: Shapes, end_ids: Array) -> Source:
    """Each street is a way of its own, and only its ends have ids."""
    point_osmid = np.zeros(len(shapes.lat), np.int64)
    if end_ids.dtype == np.int64:
        point_osmid[shapes.first[:-1]], point_osmid[shapes.first[1:] - 1] = end_ids.T
    way, no_nodes = np.arange(len(tags), dtype=np.int32), (TagTable.of([]), np.zeros(0, np.int64))
    return Source(TagTable.of(tags), way, point_osmid, *no_nodes, np.ones(len(tags), bool))


def _rules(
    profile: Profile, data: list[Any], lat: Floats, lon: Floats
) -> tuple[list[Tags], WayRule]:
    """Each edge's tags and rule. A merged edge is as slow and as closed as any of its parts."""
    keys = way_keys(profile)
    parts: list[list[Tags]] = [[{}] if edge is None else possible_tags(edge, keys) for edge in data]
    sizes = np.array(list(map(len, parts)), np.int64)
    tags, first = list(chain.from_iterable(parts)), offsets(sizes)[:-1]
    rule = way_rules(profile, TagTable.of(tags), lat.repeat(sizes), lon.repeat(sizes))
    edge = np.arange(len(sizes)).repeat(sizes)
    slowest = np.lexsort((np.asarray(rule.forward_speed), edge))[first]
    of_any = WayRule(*(np.maximum.reduceat(column, first) for column in rule))  # type: ignore[arg-type]
    speed = np.asarray(rule.forward_speed)[slowest]
    return [tags[part] for part in slowest], of_any._replace(forward_speed=speed)  # type: ignore[arg-type]


def _node_coordinates(graph: Any, name: str) -> Floats:
    try:
        xy = np.array([(data["x"], data["y"]) for _, data in graph.nodes(data=True)], float)
    except (KeyError, TypeError, ValueError):
        xy = np.full((1, 2), np.nan)
    if not np.isfinite(xy).all():
        raise BadInput(f"every node of {name} needs the numbers x and y, as OSMnx gives them")
    return xy.reshape(-1, 2)


def _to_degrees(graph: Any, xy: Floats, name: str) -> Any:
    crs = parsed(graph.graph.get("crs", 4326))
    try:
        if isinstance(crs, str) and "init" in crs:  # The spelling of OSMnx 0.x.
            crs = crs.removeprefix("+init=").split()[0]
        crs = crs.get("init", crs) if isinstance(crs, dict) else crs
        transform = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform
    except pyproj.exceptions.ProjError:
        raise BadInput(f"{name} has an unknown crs: {crs!r}") from None
    if not (np.abs(np.column_stack(transform(*xy.T))) <= (180, 90)).all():
        raise BadInput(f"x and y of {name} do not fit its crs ({crs}); set graph.graph['crs']")
    return transform


def _paired_edges(graph: Any, xy: Floats, by_way: bool) -> list[_Street]:
    """Two edges that run along one line in opposite directions are one street."""
    number = {node: position for position, node in enumerate(graph)}
    streets: list[_Street] = []
    unpaired: dict[tuple[int, int, bytes, Any], list[_Street]] = defaultdict(list)
    for u, v, data in graph.edges(data=True):
        one_way = str(data.get("oneway")) == "True"
        if not graph.is_directed() and one_way:
            # OSMnx notes the direction when it makes a graph undirected.
            if {data.get("from"), data.get("to")} != {u, v}:
                raise BadInput("the graph is undirected, so its one-way edges have no direction")
            u, v = data["from"], data["to"]
        tail, head = number[u], number[v]
        points = _points(data.get("geometry"), xy[tail], xy[head])
        way = by_way and data.get("osmid")
        if waiting := unpaired.get((head, tail, points[::-1].tobytes(), way)):
            waiting.pop(0).data[1] = data
        else:
            streets.append(_Street((tail, head), points, [data, None]))
            if graph.is_directed():
                unpaired[tail, head, points.tobytes(), way].append(streets[-1])
            elif not one_way:
                streets[-1].data[1] = data
    return streets


def _points(geometry: Any, start: Floats, end: Floats) -> Floats:
    """An edge's shape from its tail to its head, whichever way round it is stored."""
    if isinstance(geometry, str):
        geometry = shapely.from_wkt(geometry, on_invalid="ignore")
    if not isinstance(geometry, shapely.LineString) or geometry.is_empty:
        return np.array([start, end])
    points: Floats = shapely.get_coordinates(geometry)
    if np.abs(points[0] - end).sum() < np.abs(points[0] - start).sum():
        points = points[::-1]
    points[0], points[-1] = start, end
    return points


def _filled(given: Floats | None, fallback: Floats, name: str) -> Floats:
    values = fallback if given is None else np.where(np.isnan(given), fallback, given)
    checked_weights(values.ravel(), values.size, f"the edge attribute {name!r}")
    return values


def _node_rules(graph: Any, building: BuildOptions) -> tuple[Floats, Array]:
    tags = [
        {str(key): text for key, text in data.items() if isinstance(text, str) and text != "nan"}
        for _, data in graph.nodes(data=True)
    ]
    rule = node_rules(building.profile, TagTable.of(tags))
    wait = np.where(rule.blocks, np.inf, np.maximum(rule.forward_wait, rule.backward_wait))
    return wait, np.asarray(rule.local)


def _node_heights(graph: Any) -> Floats:
    """NaN where there is none, or only a raster's mark for a void."""
    given = [as_number(height) for _, height in graph.nodes(data="elevation", default=np.nan)]
    heights = np.array([height if checks.is_number(height) else np.nan for height in given], float)
    return np.where((heights >= LOWEST) & (heights <= HIGHEST), heights, np.nan)


def _node_ids(nodes: Iterable[Any]) -> Array:
    ids = list(nodes)
    whole = all(isinstance(node, Integral) and abs(int(node)) < 2**63 for node in ids)
    return np.array(ids, np.int64) if whole else np.fromiter(map(str, ids), object)
