"""The street network that every source becomes."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from routing.search.graph import Graph, checked_weights
from routing.streets.costing import Columns, Costing
from routing.streets.layout import Layout
from routing.streets.moves import Moves
from routing.streets.snapping import Snapper
from routing.streets.topology import Topology
from routing.streets.weights import OWN_UNITS, Weight, WeightLike
from routing.support.arrays import Array
from routing.support.errors import BadInput
from routing.support.labels import in_order, is_labelled

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

    from routing.streets.edge_table import EdgeTable


@dataclass(frozen=True)
class Traveller:
    """What a network still needs of its profile once it is built."""

    mode: str
    is_vehicle: bool
    approach_speed: float  # km/h
    isochrone_margin: float  # Metres.


@dataclass(frozen=True)
class About:
    """Where a network came from, and what was met on the way."""

    name: str
    traveller: Traveller
    from_osm: bool = True
    counts: dict[str, int] = field(default_factory=dict)
    area: Any = None  # The polygon that the streets were clipped to.


class Network:
    """Streets for one way of travelling. Get one from `load`, `download` or `from_networkx`."""

    def __init__(self, layout: Layout, about: About, topology: Topology) -> None:
        self.layout, self.about, self.topology = layout, about, topology
        self._costings: dict[tuple[Any, ...], Costing] = {}
        self._costings_of_values = WeakKeyDictionary[Weight, Costing]()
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
        return self.about.traveller.mode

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

            self._edge_table = EdgeTable(self.layout, self.mode)
        return self._edge_table

    def graph(self, weight: WeightLike = "time") -> Graph:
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

    def column(self, name: str) -> Array:
        """An edge column as it stands now, with the user's edits to `edges`."""
        if self._edge_table is None and (name in OWN_UNITS or name == "closed"):
            return getattr(self.layout.edges, name)  # type: ignore[no-any-return]
        return self._editable_edges().weights(name)

    def per_edge(self, values: Any, argument: str) -> Any:
        """A user's value for each edge, in the order of the edges' numbers."""
        if is_labelled(values):
            if getattr(getattr(values, "index", None), "name", None) == "junction":
                raise BadInput(f"{argument} has a value per junction, not per edge")
            return in_order(values, range(len(self.layout.tail)), argument, "edge")
        if self._edge_table is not None:
            self._edge_table.check_order(argument)
        return values

    def costing(self, weight: WeightLike) -> Costing:
        """The network under a weight. It is kept for as long as the weights stay the same."""
        is_bare = not isinstance(weight, Weight | str)
        weight = weight if isinstance(weight, Weight) else Weight(weight)
        own = {name: self.column(name) for name in ("time", "length", "closed")}
        kept: Any = self._costings
        key: Any = (weight.column, weight.unit, weight.name)
        if weight.column is None and not is_bare:
            kept, key = self._costings_of_values, weight
        costing: Costing | None = kept.get(key)
        if weight.column is not None:
            values = own[weight.column] if weight.column in own else self.column(weight.column)
        elif costing is not None and not is_bare:
            values = costing.columns.weight
        else:
            in_edges = self.per_edge(weight.values, "weight")
            values = checked_weights(in_edges, len(self.layout.tail), "weight")
        columns = Columns(values, **own)
        if costing is None or not costing.is_of(columns):
            speed = self.about.traveller.approach_speed
            costing = kept[key] = Costing(self.topology, weight, columns, speed)
            costing.is_kept = not is_bare
        return costing


def checked_network(net: Any) -> Network:
    if not isinstance(net, Network):
        raise BadInput(f"expected a Network, such as routing.load gives, not {type(net).__name__}")
    return net


def prepare(net: Network, *, weight: WeightLike = "time") -> Network:
    """Build the index now. It stays with the network, and serves its other weights too."""
    checked_network(net).costing(weight).metric.finish()
    return net
