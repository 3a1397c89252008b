"""What a traveller sees of each street and junction, as tables for directions."""

from typing import NamedTuple

import numpy as np

from routing.streets.layout import Layout
from routing.streets.tags import Tags
from routing.support.arrays import Array, Bools, Floats, Ints

FAST, LOCAL, SERVICE = 0, 4, 6  # Ranks of roads, from the most important.
_RANKS = {
    "motorway": FAST,
    "trunk": FAST,
    "primary": 1,
    "secondary": 2,
    "tertiary": 3,
    "service": SERVICE,
    "track": SERVICE,
}
CARRIERS = ("ferry", "shuttle_train")  # Boats and trains that carry the traveller.
_SPANS = {"bridge": ["yes", "viaduct", "movable"], "tunnel": ["yes"]}


class Roads(NamedTuple):
    """Per edge. Names and refs are numbers of texts, and 0 for none."""

    street: Ints
    tail: Ints
    first_bearing: Floats
    last_bearing: Floats
    name: Ints
    ref: Ints
    rank: Ints
    is_link: Bools
    is_carrier: Bools
    is_ring: Bools  # Of a roundabout.
    is_span: Bools  # A bridge or tunnel.
    is_one_way: Bools


class Crossings(NamedTuple):
    """Per junction. The edges that leave junction j are leaving[first[j] : first[j + 1]]."""

    first: Ints
    leaving: Ints
    degree: Ints
    is_mini_roundabout: Bools


class Signs:
    def __init__(self, layout: Layout) -> None:
        streets, street, source = layout.streets, layout.edges.street, layout.source
        self.names: list[str] = street_names(layout, street)  # Per edge.
        self.destinations = _destinations(layout)  # Per edge.
        self.exit_numbers: dict[int, str] = {}  # By junction.
        is_mini, is_span = np.zeros(len(layout.degree), bool), np.zeros(len(street), bool)
        if source is not None:
            ids, tags = layout.junctions.osmid, source.node_tags
            is_mini = np.isin(ids, source.node_osmid[tags.marked({"highway": ["mini_roundabout"]})])
            exits = tags.marked({"highway": ["motorway_junction"]})
            refs = dict(
                zip(source.node_osmid[exits].tolist(), tags.column("ref")[exits], strict=True)
            )
            numbered = np.flatnonzero(np.isin(ids, source.node_osmid[exits])).tolist()
            self.exit_numbers = {junction: refs[ids[junction]] for junction in numbered}
            is_span = source.way_tags.marked(_SPANS)[source.way[street]]
        classes, kind = _numbered(streets.highway)
        kind = kind[street]
        self.roads = Roads(
            street,
            layout.tail,
            *layout.headings(),
            _numbered(streets.name)[1][street],
            _numbered(streets.ref)[1][street],
            np.array([_RANKS.get(name.removesuffix("_link"), LOCAL) for name in classes])[kind],
            np.array([name.endswith("_link") for name in classes])[kind],
            np.isin(classes, CARRIERS)[kind],
            streets.roundabout[street],
            is_span,
            layout.street_edges[street].min(axis=1) < 0,
        )
        crossings = Crossings(layout.leaving.first, layout.leaving.members, layout.degree, is_mini)
        self.tables = tuple(self.roads), tuple(crossings)  # Numba takes plain tuples faster.

    def is_on_ramp(self, before: int, after: int) -> bool:
        rank, is_link = self.roads.rank, self.roads.is_link
        return bool(is_link[after] and rank[after] == FAST < rank[before])


def street_names(layout: Layout, street: Ints) -> list[str]:
    names = zip(
        layout.streets.name[street].tolist(), layout.streets.ref[street].tolist(), strict=True
    )
    return [_listed(name or ref) for name, ref in names]


def _listed(text: str) -> str:
    return text.replace("; ", ";").replace(";", " / ")


def _numbered(texts: Array) -> tuple[list[str], Ints]:
    number = {"": 0}
    numbers = [number.setdefault(text, len(number)) for text in texts.tolist()]
    return list(number), np.array(numbers, np.int32)


def _destinations(layout: Layout) -> Array:
    """As signed at the start of each edge, such as "A 1: Lisboa / Gaia"."""
    if layout.source is None:
        return np.full(len(layout.tail), "", object)

    def signed(direction: str, plain: bool) -> Array:
        def read(tags: Tags) -> str:
            parts = (tags.get(f"{key}:{direction}", tags.get(key, "") * plain) for key in keys)
            return _listed(": ".join(filter(None, parts)))

        assert layout.source is not None
        keys = ("destination:ref", "destination")
        return layout.source.way_tags.mapped(read, [*keys, *(f"{key}:{direction}" for key in keys)])

    way = layout.source.way[layout.edges.street]
    return np.where(
        layout.edges.reversed, signed("backward", False)[way], signed("forward", True)[way]
    )
