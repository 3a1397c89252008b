"""Saves a network and opens it again.

Of the index, the order of contraction is stored. Finding it is nearly all the work, any order is
safe to trust, and it will suit any later version of the kernels.
"""

from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from routing.search.graph import checked_weights
from routing.streets import container
from routing.streets.layout import Edges, Junctions, Layout, Shapes, Streets, TurnRules
from routing.streets.migrations import migrated
from routing.streets.moves import Moves
from routing.streets.network import About, Network, Traveller
from routing.streets.topology import Topology
from routing.support import checks
from routing.support.arrays import Array
from routing.support.errors import BadFile
from routing.support.files import check_suffix

_STREET_TEXTS = ("name", "ref", "aliases", "highway")
_STREET_FLAGS = ("roundabout", "secluded")
_EDGE_WEIGHTS = ("length", "time", "preferred", "wait")
_EDGE_FLAGS = ("reversed", "destination_only", "speed_guessed", "closed")


def save(net: Network, path: str | PathLike[str]) -> None:
    check_suffix(path, ".routing")
    layout, topology, about = net.edited_layout(), net.topology, net.about
    edges = dict(vars(layout.edges))
    tables = {
        "extra": edges.pop("extra"),
        "junctions": layout.junctions._asdict(),
        "shapes": layout.shapes._asdict(),
        "streets": vars(layout.streets) | {"stranded": topology.stranded},
        "edges": edges,
        "moves": topology.moves._asdict(),
        "index": {} if topology.order is None else {"order": topology.order},
    }
    header: dict[str, Any] = {
        "about": asdict(replace(about, area=about.area and about.area.wkb_hex)),
        "plain": topology.plain,
        "rules": None,
        "texts": {},
    }
    if topology.rules is not None:
        header["rules"] = topology.rules[:4]
        tables["bans"] = {"first": topology.rules.ban_first, "edges": topology.rules.ban_edges}
    arrays = {
        f"{table}.{name}": array
        for table, columns in tables.items()
        for name, array in columns.items()
    }
    for name, array in arrays.items():
        if array.dtype == object:  # Each distinct text is stored once.
            codes: dict[Any, int] = {}
            arrays[name] = np.array(
                [codes.setdefault(text, len(codes)) for text in array.tolist()], np.int32
            )
            header["texts"][name] = list(codes)
    container.write(path, header, arrays)


def open_saved(path: Path) -> Network:
    try:
        return _network(_Contents(*migrated(*container.read(path))))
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
        return self.within(name, length, 0, of - 1, np.int64)

    def degrees(self, table: str, length: int) -> tuple[Array, Array]:
        lat = self.within(f"{table}.lat", length, -90, 90)
        return lat, self.within(f"{table}.lon", length, -360, 360)

    def flags(self, name: str, length: int) -> Array:
        return np.asarray(self.any(name, length, bool).view(np.uint8) != 0)

    def weights(self, name: str, length: int) -> Array:
        return checked_weights(self.any(name, length, float), length, name)


def _network(saved: _Contents) -> Network:
    layout, rules = _layout(saved), None
    if saved.header["rules"] is not None:
        bans = saved.any("bans.first", None), saved.any("bans.edges", None)
        rules = TurnRules(*saved.header["rules"], *bans)  # type: ignore[call-arg]
    topology = Topology(layout, rules, bool(saved.header["plain"]))
    topology.moves = moves = _moves(saved, len(layout.junctions.lat), len(layout.edges.street))
    topology.stranded = saved.flags("streets.stranded", len(layout.streets.start))
    if "index.order" in saved.arrays:
        topology.order = saved.within(
            "index.order", moves.vertices, 0, moves.vertices - 1, np.int32
        )
        if np.bincount(topology.order).max() > 1:
            raise ValueError("index.order repeats a vertex")
    return Network(layout, _about(**saved.header["about"]), topology)


def _about(name: str, traveller: dict[str, Any], from_osm: bool, counts: Any, area: Any) -> About:
    mode, is_vehicle = str(traveller["mode"]), bool(traveller["is_vehicle"])
    sizes = (
        checks.above_zero(traveller[k], k, "a number")
        for k in ("approach_speed", "isochrone_margin")
    )
    area = area and shapely.from_wkb(area)
    return About(str(name), Traveller(mode, is_vehicle, *sizes), bool(from_osm), dict(counts), area)


def _layout(saved: _Contents) -> Layout:
    junctions, points, streets, edges = (
        len(saved.arrays[name])
        for name in ("junctions.lat", "shapes.lat", "streets.start", "edges.street")
    )
    first = saved.rows("shapes.first", streets + 1, points + 1)
    along = saved.within("shapes.along", points, 0, 1e15)
    if first[0] != 0 or first[-1] != points or np.diff(first).min() < 2 or np.diff(along).min() < 0:
        raise ValueError("the shapes are out of order")
    street = saved.rows("edges.street", edges, streets)
    if np.bincount(street, minlength=streets).min() == 0:
        raise ValueError("a street has no edge")

    merged = len(saved.arrays["streets.merged_street"])
    extra = [name for name in saved.arrays if name.startswith("extra.")]
    return Layout(
        Junctions(saved.any("junctions.osmid", junctions), *saved.degrees("junctions", junctions)),
        Shapes(first, *saved.degrees("shapes", points), along),
        Streets(
            start=saved.rows("streets.start", streets, junctions),
            end=saved.rows("streets.end", streets, junctions),
            osmid=saved.any("streets.osmid", streets, np.int64),
            merged_street=saved.rows("streets.merged_street", merged, streets),
            merged_osmid=saved.any("streets.merged_osmid", merged, np.int64),
            **{name: saved.text(f"streets.{name}", streets) for name in _STREET_TEXTS},
            **{name: saved.flags(f"streets.{name}", streets) for name in _STREET_FLAGS},
        ),
        Edges(
            street=street,
            **{name: saved.weights(f"edges.{name}", edges) for name in _EDGE_WEIGHTS},
            **{name: saved.flags(f"edges.{name}", edges) for name in _EDGE_FLAGS},
            extra={name.removeprefix("extra."): saved.any(name, edges) for name in extra},
        ),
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
