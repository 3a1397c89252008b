"""Opens a saved network, and checks all that it holds."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from routing.index import storing
from routing.streets import container
from routing.streets.about import About
from routing.streets.edge_values import EdgeValues
from routing.streets.heights import Heights
from routing.streets.layout import Edges, Junctions, Layout, Source, Streets
from routing.streets.migrations import migrated
from routing.streets.moves import Moves
from routing.streets.restrictions import Restrictions, TurnRules
from routing.streets.saving import FACTS, HEIGHTS, Saved
from routing.streets.scenery import KINDS, Scenery
from routing.streets.segment_tree import FANOUT, SegmentTree, tree_of
from routing.streets.shapes import Shapes
from routing.streets.tags import TagTable, Texts
from routing.streets.topology import Topology
from routing.support import checks
from routing.support.arrays import Array
from routing.support.errors import BadFile

_STREET_TEXTS = ("name", "ref", "aliases", "highway")
_STREET_FLAGS = ("roundabout", "no_stopping")
_EDGE_WEIGHTS = ("length", "time", "preferred")
_PARTS_OF_TIME = ("ruled_time", "ruled_share", "given_time")
_EDGE_FLAGS = ("speed_guessed", "closed", "added")


def open_saved(path: Path, as_profile: Callable[[dict[str, Any]], Any]) -> Saved:
    try:
        return _network(_Contents(*migrated(*container.read(path))), as_profile)
    except (
        ValueError,
        KeyError,
        TypeError,
        IndexError,
        AttributeError,
        OverflowError,
        shapely.errors.ShapelyError,
    ) as error:
        raise BadFile(f"{path} is damaged: {error!r}") from None


class _Contents:
    """Hands out checked arrays, since kernels trust what they are given."""

    def __init__(self, header: dict[str, Any], arrays: dict[str, Array]) -> None:
        self.header, self.arrays = header, arrays

    def any(self, name: str, length: int | None, kind: Any = None) -> Array:
        array = self.arrays[name]
        if length not in (None, len(array)) or (kind and array.dtype != kind):
            raise ValueError(f"{name} has the wrong length or type")
        texts = self.header["texts"].get(name)
        return array if texts is None or kind else np.fromiter(texts, object)[array]

    def of_table(self, table: str, name: str, length: int | None, kind: Any) -> Array:
        return self.any(f"{table}.{name}", length, kind)

    def text(self, name: str, length: int) -> Array:
        if not all(isinstance(text, str) for text in self.header["texts"][name]):
            raise ValueError(f"{name} is not text")
        return self.any(name, length)

    def within(
        self, name: str, length: int | None, low: float, high: float, kind: Any = float
    ) -> Array:
        array = self.any(name, length, kind)
        if len(array) and not low <= array.min() <= array.max() <= high:
            raise ValueError(f"{name} is out of range")
        return array

    def rows(self, name: str, length: int | None, of: int) -> Array:
        return self.within(name, length, 0, of - 1, np.int32)

    def offsets(self, name: str, count: int | None, total: int, least: int) -> Array:
        """Of so many runs of at least `least` items."""
        first = self.within(name, None if count is None else count + 1, 0, total, np.int64)
        if first[0] != 0 or first[-1] != total or np.diff(first).min(initial=least) < least:
            raise ValueError(f"{name} is out of order")
        return first

    def size(self, name: str) -> int:
        return len(self.arrays[name])

    def degrees(self, table: str, length: int) -> tuple[Array, Array]:
        lat = self.within(f"{table}.lat", length, -90, 90)
        return lat, self.within(f"{table}.lon", length, -360, 360)

    def flags(self, name: str, length: int) -> Array:
        return np.asarray(self.any(name, length, bool).view(np.uint8) != 0)

    def weights(self, name: str, length: int) -> Array:
        return self.within(name, length, 0, np.inf)


def _network(saved: _Contents, as_profile: Callable[[dict[str, Any]], Any]) -> Saved:
    layout, header, rules = _layout(saved), saved.header, None
    edges = len(layout.edges.street)
    if header["rules"] is not None:
        runs = saved.rows("restrictions.edges", None, edges)
        first = saved.offsets("restrictions.first", None, len(runs), 2)
        restrictions = Restrictions(
            first,
            runs,
            saved.flags("restrictions.is_only", len(first) - 1),
            saved.text("restrictions.timing", len(first) - 1),
            saved.flags("restrictions.in_force", len(first) - 1),
        )
        near_side, across, u_turn = (
            checks.number(delay, "a delay", "seconds") for delay in header["rules"][:3]
        )
        left, by_angle = map(bool, header["rules"][3:])
        rules = TurnRules(near_side, across, u_turn, left, by_angle, restrictions)
    topology = Topology(layout, rules, bool(header["plain"]), saved.flags("edges.removed", edges))
    topology.moves = moves = _moves(saved, len(layout.junctions.lat), edges)
    if moves.remembers_direction != (rules is not None) or _falls(moves.tail):
        raise ValueError("the moves do not fit the rules")
    topology.stranded = saved.flags("streets.stranded", len(layout.streets.start))
    if "index.rank" in saved.arrays:
        spots = len(moves.standing) or edges
        topology.rank = saved.rows("index.rank", spots, 4 * max(moves.vertices, spots))
    extra = [name for name in saved.arrays if name.startswith("extra.")]
    values = EdgeValues(
        **{
            name: saved.weights(f"values.{name}", edges)
            for name in (*_EDGE_WEIGHTS, *_PARTS_OF_TIME)
        },
        **{name: saved.flags(f"values.{name}", edges) for name in _EDGE_FLAGS},
        extra={name.removeprefix("extra."): saved.any(name, edges) for name in extra},
    )
    told = header["about"]
    area = told["area"] and shapely.from_wkb(told["area"])
    profile = as_profile(told["profile"])
    about = About(
        str(told["name"]),
        profile,
        counts=dict(told["counts"]),
        area=area,
        scenery=_scenery(saved),
        moment=told["moment"] and datetime.fromisoformat(told["moment"]),
        **{name: bool(told[name]) for name in FACTS},
    )
    if "segments.names" in saved.arrays:
        topology.lookups.segments = _segments(saved, layout)
    metrics = {
        name: storing.from_arrays(
            partial(saved.of_table, f"index.{name}"), moves.vertices, len(moves.tail)
        )
        for name in _EDGE_WEIGHTS
        if f"index.{name}.rank" in saved.arrays
    }
    return about, topology, values, metrics


def _scenery(saved: _Contents) -> Scenery:
    if "scenery.kind" not in saved.arrays:
        return Scenery.none()
    features, chains, points = map(saved.size, ("scenery.kind", "scenery.feature", "scenery.lat"))
    return Scenery(
        saved.rows("scenery.kind", features, len(KINDS)),
        saved.text("scenery.name", features),
        saved.rows("scenery.feature", chains, features),
        saved.offsets("scenery.first", chains, points, 1),
        *saved.degrees("scenery", points),
    )


def _segments(saved: _Contents, layout: Layout) -> SegmentTree:
    names = saved.rows("segments.names", None, len(layout.shapes.lat) - 1).reshape(-1, 2, FANOUT)
    if names[:, 0].max() >= len(layout.streets.start):
        raise ValueError("a segment is of no street")
    return tree_of(
        layout.shapes, names, saved.any("segments.boxes", None, float).reshape(-1, 4, FANOUT)
    )


def _falls(values: Array) -> bool:
    return bool((values[1:] < values[:-1]).any())


def _layout(saved: _Contents) -> Layout:
    junctions, points, streets, edges, merged = map(
        saved.size,
        ("junctions.lat", "shapes.lat", "streets.start", "edges.street", "streets.merged_street"),
    )
    first = saved.offsets("shapes.first", streets, points, 2)
    along = saved.within("shapes.along", points, 0, 1e15)
    street = saved.rows("edges.street", edges, streets)
    has_an_edge = np.zeros(streets, bool)
    has_an_edge[street] = True
    if _falls(along) or not has_an_edge.all():
        raise ValueError("the shapes are out of order, or a street has no edge")
    return Layout(
        Junctions(saved.any("junctions.osmid", junctions), *saved.degrees("junctions", junctions)),
        Shapes(first, *saved.degrees("shapes", points), along),
        Streets(
            start=saved.rows("streets.start", streets, junctions),
            end=saved.rows("streets.end", streets, junctions),
            osmid=saved.any("streets.osmid", streets, np.int64),
            start_heading=saved.within("streets.start_heading", streets, -180, 180),
            end_heading=saved.within("streets.end_heading", streets, -180, 180),
            merged_street=saved.rows("streets.merged_street", merged, streets),
            merged_osmid=saved.any("streets.merged_osmid", merged, np.int64),
            **{name: saved.text(f"streets.{name}", streets) for name in _STREET_TEXTS},
            **{name: saved.flags(f"streets.{name}", streets) for name in _STREET_FLAGS},
        ),
        Edges(
            street=street,
            wait=saved.weights("edges.wait", edges),
            **{
                name: saved.flags(f"edges.{name}", edges)
                for name in ("reversed", "destination_only")
            },
        ),
        _source(saved, streets, points) if "source.way" in saved.arrays else None,
        _heights(saved, streets) if "heights.first" in saved.arrays else None,
    )


def _heights(saved: _Contents, streets: int) -> Heights:
    metres, factors = (saved.any(f"heights.{name}", None, float) for name in HEIGHTS[1:])
    factors = factors.reshape(2, -1)
    return Heights(saved.offsets("heights.first", streets, len(metres), 2), metres, factors)


def _source(saved: _Contents, streets: int, points: int) -> Source:
    way_tags, node_tags = _tags(saved, "way_tags"), _tags(saved, "node_tags")
    way = saved.rows("source.way", streets, way_tags.rows)
    node_osmid = saved.any("source.node_osmid", node_tags.rows, np.int64)
    point_osmid = saved.any("source.point_osmid", points, np.int64)
    is_whole = saved.flags("source.way_is_whole", way_tags.rows)
    return Source(way_tags, way, point_osmid, node_tags, node_osmid, is_whole)


def _tags(saved: _Contents, table: str) -> TagTable:
    codes = saved.any(f"{table}.codes", None, np.uint8)
    count = saved.size(f"{table}.start")
    tags = saved.size(f"{table}.key")
    spans = (
        saved.within(f"{table}.{end}", count, 0, len(codes), np.int64) for end in ("start", "end")
    )
    key, value = (saved.rows(f"{table}.{name}", tags, count) for name in ("key", "value"))
    return TagTable(
        saved.offsets(f"{table}.first", None, tags, 0), key, value, Texts(codes, *spans)
    )


def _moves(saved: _Contents, junctions: int, edges: int) -> Moves:
    vertices, count = len(saved.arrays["moves.junction"]), len(saved.arrays["moves.tail"])
    standing = junctions if len(saved.arrays["moves.standing"]) else 0
    return Moves(
        tail=saved.rows("moves.tail", count, vertices),
        head=saved.rows("moves.head", count, vertices),
        edge=saved.rows("moves.edge", count, edges),
        delay=saved.weights("moves.delay", count),
        junction=saved.rows("moves.junction", vertices, junctions),
        resumed=saved.rows("moves.resumed", vertices, vertices),
        after_start=saved.rows("moves.after_start", edges, vertices),
        standing=saved.rows("moves.standing", standing, vertices),
    )
