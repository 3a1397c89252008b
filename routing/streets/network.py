"""The street network that every source becomes."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias

from numpy.typing import ArrayLike

from routing.search.graph import Graph, checked_weights
from routing.streets.costing import Costing
from routing.streets.layout import OWN_WEIGHTS, Layout
from routing.streets.moves import Moves
from routing.streets.snapping import Snapper
from routing.streets.topology import Topology
from routing.support.arrays import Floats
from routing.support.errors import BadInput

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

    from routing.streets.edge_table import EdgeTable

Weight: TypeAlias = str | ArrayLike


@dataclass(frozen=True)
class About:
    """Where a network came from, and what was met on the way."""

    name: str
    mode: str
    from_osm: bool = True
    counts: dict[str, int] = field(default_factory=dict)


class Network:
    """Streets for one way of travelling. Get one from `load`, `download` or `from_networkx`."""

    def __init__(self, layout: Layout, about: About, topology: Topology) -> None:
        self.layout, self.about, self.topology = layout, about, topology
        self._costings: dict[str | None, Costing] = {}
        self._edge_table: EdgeTable | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.edited_layout(), self.about, self.topology)

    def __repr__(self) -> str:
        size = f"{len(self.layout.junctions.lat):,} junctions, {len(self.layout.tail):,} edges"
        return f"<Network {self.name!r}, {self.mode}: {size}>"

    @property
    def name(self) -> str:
        return self.about.name

    @property
    def mode(self) -> str:
        return self.about.mode

    @cached_property
    def nodes(self) -> GeoDataFrame:
        """A row per junction."""
        from routing.streets.frames import junction_frame

        return junction_frame(self.layout, self.topology.junction_points)

    @property
    def edges(self) -> GeoDataFrame:
        """A row per street and direction. Numeric columns that you add or edit serve as weights."""
        return self._editable_edges().frame

    def _editable_edges(self) -> EdgeTable:
        if self._edge_table is None:
            from routing.streets.edge_table import EdgeTable

            self._edge_table = EdgeTable(self.layout)
        return self._edge_table

    def graph(self, weight: Weight = "time") -> Graph:
        """The graph that searches run on. Its vertices are states; see `vertex_junction`."""
        return self.costing(weight).graph

    @property
    def vertex_junction(self) -> Any:
        """For each vertex of `graph`, the row of `nodes` at which it lies."""
        return self.moves.junction.copy()

    @property
    def arc_edge(self) -> Any:
        """For each arc of `graph` as given (`tail`, `head`, `weight`), its row of `edges`."""
        return self.moves.edge.copy()

    def info(self) -> dict[str, Any]:
        """The network in figures, with what was skipped or guessed in reading it."""
        layout, metres, rules = self.layout, self.layout.street_metres, self.topology.rules
        length, lat, lon = layout.edges.length, layout.shapes.lat, layout.shapes.lon
        guessed = length[layout.edges.speed_guessed].sum() / max(length.sum(), 1e-9)
        return {
            "name": self.name,
            "mode": self.mode,
            "junctions": len(layout.junctions.lat),
            "edges": len(length),
            "vertices": self.moves.vertices,
            "street_km": round(float(metres.sum()) / 1000, 1),
            "stranded_km": round(float(metres[self.topology.stranded].sum()) / 1000, 1),
            "bbox": [float(side) for side in (lon.min(), lat.min(), lon.max(), lat.max())],
            "turn_rules": rules is not None,
            **({"traffic_side": "left" if rules.left_hand_traffic else "right"} if rules else {}),
            "indexed": self.topology.is_indexed,
            "speeds_guessed": round(float(guessed), 3),
            **self.about.counts,
        }

    def save(self, path: str | PathLike[str]) -> None:
        """Write the network, and its index if it has one, as a file that `routing.load` opens."""
        from routing.streets.saved import save

        save(self, path)

    @property
    def moves(self) -> Moves:
        return self.topology.moves

    @property
    def snapper(self) -> Snapper:
        return self.topology.snapper

    def edited_layout(self) -> Layout:
        """The layout with the columns that the user has added to `edges`, or changed there."""
        return self.layout if self._edge_table is None else self._edge_table.edited(self.layout)

    def column(self, name: str) -> Floats:
        """A numeric edge column as it stands now, with the user's edits to `edges`."""
        if self._edge_table is None and name in OWN_WEIGHTS:
            return getattr(self.layout.edges, name)  # type: ignore[no-any-return]
        return self._editable_edges().weights(name)

    def costing(self, weight: Weight) -> Costing:
        """The network under a weight. It is kept for as long as the weights stay the same."""
        if isinstance(weight, str):
            key, values = weight, self.column(weight)
        else:
            key, values = None, self._aligned(weight)
        costing = self._costings.get(key)
        if costing is None or not costing.weighs(values):
            costing = Costing(self.topology, key, values, self.layout.edges.closed)
            self._costings[key] = costing
        return costing

    def _aligned(self, weight: Any) -> Floats:
        """A value per edge. A Series is matched by its index, since sorting one is so easy."""
        count = len(self.layout.tail)
        if hasattr(weight, "reindex") and len(weight) == count and weight.index.is_unique:
            by_edge = weight.index.isin(range(count)).all()
            weight = weight.reindex(range(count)) if by_edge else weight
        if weight is None or callable(weight):
            raise BadInput("weight must be the name of an edge column, or a value per edge")
        return checked_weights(weight, count, "weight")


def checked_network(net: Any) -> Network:
    if not isinstance(net, Network):
        raise BadInput(f"expected a Network, such as routing.load gives, not {type(net).__name__}")
    return net


def prepare(net: Network, *, weight: Weight = "time") -> Network:
    """Build the index now. It stays with the network, and serves its other weights too."""
    checked_network(net).costing(weight).metric.finish()
    return net
