"""What a traveller sees of each street and junction, as tables for directions."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from routing.streets.layout import Layout
from routing.streets.tags import Tags
from routing.support.arrays import Array, Bools, Ints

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


# Per edge, and side by side in memory. Names and refs are numbers of texts, and 0 for none.
# A ring is a roundabout's, and a span a bridge or tunnel.
_ROAD = np.dtype(
    [(name, "f8") for name in ("first_bearing", "last_bearing")]
    + [(name, "i4") for name in ("street", "tail", "head", "name", "ref")]
    + [("rank", "i1")]
    + [(f"is_{kind}", "?") for kind in ("link", "carrier", "ring", "span", "one_way")],
    align=True,
)
Roads: TypeAlias = Any  # An array of these.


class Crossings(NamedTuple):
    """Per junction. The edges that leave junction j are leaving[first[j] : first[j + 1]]."""

    first: Ints
    leaving: Ints
    degree: Ints
    is_mini_roundabout: Bools


class Signs:
    keeps_left: bool | None = None  # Until directions need it, if no turn rules say.

    def __init__(self, layout: Layout) -> None:
        streets, street, source = layout.streets, layout.edges.street, layout.source
        (names, name), (refs, ref) = _numbered(streets.name), _numbered(streets.ref)
        shown = np.array([_listed(text) for text in names + refs], object)
        self.names = shown[np.where(name > 0, name, len(names) + ref)[street]]  # Per edge.
        self.destinations = _destinations(layout)  # Per edge.
        self.exit_numbers: dict[int, str] = {}  # By junction.
        is_mini, is_span = np.zeros(len(layout.degree), bool), np.zeros(len(street), bool)
        if source is not None:
            ids, tags = layout.junctions.osmid, source.node_tags
            is_mini = np.isin(ids, source.node_osmid[tags.marked({"highway": ["mini_roundabout"]})])
            exits = tags.marked({"highway": ["motorway_junction"]})
            signed = dict(
                zip(source.node_osmid[exits].tolist(), tags.column("ref")[exits], strict=True)
            )
            numbered = np.flatnonzero(np.isin(ids, source.node_osmid[exits])).tolist()
            self.exit_numbers = {junction: signed[ids[junction]] for junction in numbered}
            is_span = source.way_tags.marked(_SPANS)[source.way[street]]
        classes, kind = _numbered(streets.highway)
        kind = kind[street]
        columns = (
            *layout.headings(),
            street,
            layout.tail,
            layout.head,
            name[street],
            ref[street],
            np.array([_RANKS.get(name.removesuffix("_link"), LOCAL) for name in classes])[kind],
            np.array([name.endswith("_link") for name in classes])[kind],
            np.isin(classes, CARRIERS)[kind],
            streets.roundabout[street],
            is_span,
            np.minimum(*layout.street_edges.T)[street] < 0,
        )
        self.roads = np.asarray(np.rec.fromarrays(columns, _ROAD)).view(_ROAD)
        self.is_link, self.name, self._rank = (
            self.roads[key] for key in ("is_link", "name", "rank")
        )
        crossings = Crossings(layout.leaving.first, layout.leaving.members, layout.degree, is_mini)
        self.tables = self.roads, tuple(crossings)  # Numba takes plain tuples faster.

    def is_on_ramp(self, before: int, after: int) -> bool:
        return bool(self.is_link[after] and self._rank[after] == FAST < self._rank[before])


def street_names(layout: Layout, street: Ints) -> list[str]:
    names = zip(
        layout.streets.name[street].tolist(), layout.streets.ref[street].tolist(), strict=True
    )
    return [_listed(name or ref) for name, ref in names]


def _listed(text: str) -> str:
    return text.replace("; ", ";").replace(";", " / ")


def _numbered(texts: Array) -> tuple[list[str], Ints]:
    each = texts.tolist()
    number = {text: at for at, text in enumerate({"": None} | dict.fromkeys(each))}
    return list(number), np.fromiter(map(number.__getitem__, each), np.int32, len(each))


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
