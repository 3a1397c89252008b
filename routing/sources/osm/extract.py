"""Raw OpenStreetMap data, in the one form that files and downloads share."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from routing.profiles.tag_values import Tags
from routing.support.arrays import Floats, Ints


class Member(NamedTuple):
    kind: str  # "n", "w" or "r"
    ref: int
    role: str


class Relation(NamedTuple):
    tags: Tags
    members: list[Member]


@dataclass
class Extract:
    """Objects come in any order."""

    node_id: Ints
    node_lat: Floats
    node_lon: Floats
    node_tags: dict[int, Tags]  # Only of the nodes whose tags may matter.
    way_id: Ints
    way_size: Ints
    way_nodes: Ints  # The node ids of all ways, end to end.
    way_tags: list[Tags]
    restrictions: list[Relation] = field(default_factory=list)
    squares: list[Relation] = field(default_factory=list)  # Multipolygons that are ways.
    area: Any = None  # Nodes outside it were left out on purpose.
    way_columns: dict[str, Floats] = field(default_factory=dict)  # To become columns of the edges.
