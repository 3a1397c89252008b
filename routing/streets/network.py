"""The street network that every source becomes."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from numpy.typing import ArrayLike

from routing.arrays import Floats
from routing.errors import BadInput
from routing.search.graph import Graph, checked_weights
from routing.streets.costing import Costing
from routing.streets.gazetteer import Gazetteer
from routing.streets.links import Linker, build_linker
from routing.streets.moves import Moves, plain_moves
from routing.streets.snapping import Snapper
from routing.streets.tables import Layout, TurnRules
from routing.streets.through_traffic import without_through_traffic
from routing.streets.turns import turning_moves

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

    from routing.streets.frames import EdgeTable

Weight: TypeAlias = str | ArrayLike

_ARRAY_WEIGHT = "weight"  # The name under which the last array given as a weight is kept.


@dataclass(frozen=True)
class About:
    """Where a network came from, and what was met on the way."""

    name: str
    mode: str
    from_osm: bool = True
    counts: dict[str, int] = field(default_factory=dict)


class Network:
    """Streets for one way of travelling. Get one from `load`, `download` or `from_networkx`."""

    def __init__(self, layout: Layout, about: About, rules: TurnRules | None, plain: bool) -> None:
        self.layout, self.about, self.rules, self.plain = layout, about, rules, plain
        self._costings: dict[str | None, Costing] = {}
        self._edge_table: EdgeTable | None = None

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

        return junction_frame(self.layout)

    @property
    def edges(self) -> GeoDataFrame:
        """A row per street and direction. Numeric columns that you add or edit serve as weights."""
        if self._edge_table is None:
            from routing.streets.frames import EdgeTable

            self._edge_table = EdgeTable(self.layout)
        return self._edge_table.frame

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
        layout, metres = self.layout, self.layout.shapes.metres
        length, lat, lon = layout.edges.length, layout.shapes.lat, layout.shapes.lon
        guessed = length[layout.edges.speed_guessed].sum() / max(length.sum(), 1e-9)
        return {
            "name": self.name,
            "mode": self.mode,
            "junctions": len(layout.junctions.lat),
            "edges": len(length),
            "vertices": self.moves.vertices,
            "street_km": round(float(metres.sum()) / 1000, 1),
            "stranded_km": round(float(metres[self.snapper.stranded].sum()) / 1000, 1),
            "bbox": [float(side) for side in (lon.min(), lat.min(), lon.max(), lat.max())],
            "turn_rules": self.rules is not None,
            **(
                {"traffic_side": "left" if self.rules.left_hand_traffic else "right"}
                if self.rules
                else {}
            ),
            "speeds_guessed": round(float(guessed), 3),
            **self.about.counts,
        }

    @cached_property
    def moves(self) -> Moves:
        layout = self.layout
        moves = plain_moves(layout) if self.rules is None else turning_moves(layout, self.rules)
        return (moves if self.plain else without_through_traffic(moves, layout)).sorted()

    @cached_property
    def linker(self) -> Linker:
        return build_linker(self.layout, self.moves)

    @cached_property
    def snapper(self) -> Snapper:
        return Snapper(self.layout, self.moves)

    @cached_property
    def gazetteer(self) -> Gazetteer:
        return Gazetteer(self.layout, self.snapper.stranded)

    def column(self, name: str) -> Floats:
        """A numeric edge column as it stands now, with the user's edits to `edges`."""
        if self._edge_table is not None:
            return self._edge_table.weights(name)
        edges = self.layout.edges
        columns = {"time": edges.time, "length": edges.length, "preferred": edges.preferred}
        if name in columns:
            return columns[name]
        self.edges  # noqa: B018 - The table knows the other columns, and checks them.
        return self.column(name)

    def costing(self, weight: Weight) -> Costing:
        """The network under a weight. It is kept for as long as the weights stay the same."""
        if isinstance(weight, str):
            key, values = weight, self.column(weight)
        else:
            key, values = None, self._aligned(weight)
        costing = self._costings.get(key)
        if costing is None or not costing.weighs(values):
            costing = Costing(self.layout, self.linker, key or _ARRAY_WEIGHT, values)
            self._costings[key] = costing
        costing.edge_weight = values  # Next time, identity settles it.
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
