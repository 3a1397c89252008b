"""What a network is built from, in the one form that files, downloads and centrelines share."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from routing.sources.splitting import Nodes
from routing.streets.scenery import Scenery
from routing.streets.tags import Tags, TagTable
from routing.support.arrays import Floats, Ints


class Member(NamedTuple):
    kind: str  # "n", "w" or "r"
    ref: int
    role: str


class Relation(NamedTuple):
    tags: Tags
    members: list[Member]


class Ways(NamedTuple):
    """Way w has the node ids from first[w] to first[w + 1]."""

    osmid: Ints
    first: Ints
    nodes: Ints
    tags: TagTable


class MarkedNodes(NamedTuple):
    """Those whose tags may matter."""

    osmid: Ints
    tags: TagTable


@dataclass
class Extract:
    nodes: Nodes  # In the order of their ids.
    marked: MarkedNodes
    ways: Ways
    restrictions: list[Relation] = field(default_factory=list)
    squares: list[Relation] = field(default_factory=list)  # Multipolygons that are ways.
    area: Any = None  # Nodes outside it were left out on purpose.
    way_columns: dict[str, Floats] = field(default_factory=dict)  # To become columns of the edges.
    scenery: Scenery = field(default_factory=Scenery.none)
