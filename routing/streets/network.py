"""The street network that every source becomes."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from routing.search.graph import Graph, checked_weights
from routing.streets.about import About
from routing.streets.costing import Columns, Costing
from routing.streets.edge_values import EdgeValues
from routing.streets.layout import Source
from routing.streets.moves import Moves
from routing.streets.saving import save
from routing.streets.snapping import Snapper
from routing.streets.topology import Topology
from routing.streets.weights import OWN_UNITS, Weight, WeightLike
from routing.support import wording
from routing.support.arrays import Array
from routing.support.errors import BadInput
from routing.support.labels import in_order, is_labelled
from routing.support.memory import give_back
from routing.support.notices import notify

if TYPE_CHECKING:
    from geopandas import GeoDataFrame
    from pandas import DataFrame

    from routing.streets.edge_table import EdgeTable


class Network:
    """Streets for one way of travelling. Get one from `load`, `download` or `from_networkx`."""

    def __init__(self, about: About, topology: Topology, values: EdgeValues) -> None:
        self.about, self.topology, self.layout = about, topology, topology.layout
        self._values = values
        self._costings: dict[tuple[Any, ...], Costing] = {}
        self._costings_of_values = WeakKeyDictionary[Weight, Costing]()
        self._edge_table: EdgeTable | None = None
        self._speeds_in_words: tuple[Array | None, str] = None, ""  # For the times last asked of.
        self.own_nodes: GeoDataFrame | None = None  # Once the user may have added columns.

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.about, self.topology, self.values())

    def __repr__(self) -> str:
        size = f"{len(self.layout.junctions.lat):,} junctions, {len(self.layout.tail):,} edges"
        return f"<Network {self.name!r}, {self.mode}: {size}>"

    @property
    def name(self) -> str:
        return self.about.name

    @property
    def mode(self) -> str:
        return str(self.profile.mode)

    @property
    def profile(self) -> Any:
        """The `Profile` that it was built with."""
        return self.about.profile

    @property
    def nodes(self) -> GeoDataFrame:
        """A row per junction."""
        if self.own_nodes is None:
            from routing.streets.frames import every_junction

            self.own_nodes = every_junction(self.layout, self.topology.lookups.junction_points)
        return self.own_nodes

    @property
    def edges(self) -> GeoDataFrame:
        """A row per street and direction. Numeric columns that you add or edit serve as weights."""
        return self._editable_edges().frame

    def _editable_edges(self) -> EdgeTable:
        if self._edge_table is None:
            from routing.streets.edge_table import EdgeTable

            self._edge_table = EdgeTable(self.topology, self._values, self.mode)
        return self._edge_table

    def tags(self, keys: str | Iterable[str] | None = None) -> DataFrame:
        """The source's tags with these keys, or with any, as text: a row for each of `edges`."""
        from routing.streets.frames import by_edge, tag_frame

        source = self.source
        rows = source.way[self.layout.edges.street]
        return by_edge(self.layout, tag_frame(source.way_tags, rows, keys))

    def node_tags(self, keys: str | Iterable[str] | None = None) -> DataFrame:
        """The same for the barriers and signals on the streets, by their OSM ids."""
        from routing.streets.frames import tag_frame

        source = self.source
        frame = tag_frame(source.node_tags, np.arange(len(source.node_osmid)), keys)
        return frame.set_axis(source.node_osmid).rename_axis("osmid")

    @property
    def source(self) -> Source:
        if self.layout.source is None:
            raise BadInput(f"{self.name} was saved by a release that kept no tags; build it again")
        return self.layout.source

    def graph(self, weight: WeightLike = "time") -> Graph:
        """The graph that searches run on. Its vertices are states; see `vertex_junction`."""
        return self.costing(weight).graph

    @property
    def vertex_junction(self) -> Any:
        """For each vertex of `graph`, the row of `nodes` at which it lies."""
        return self.moves.junction.astype(np.int64)

    @property
    def arc_edge(self) -> Any:
        """For each arc of `graph` as given (`tail`, `head`, `weight`), its row of `edges`."""
        return self.moves.edge.astype(np.int64)

    def info(self) -> dict[str, Any]:
        """The network in figures, with what was skipped or guessed in reading it."""
        layout, metres, rules = self.layout, self.layout.street_metres, self.topology.rules
        length, lat, lon = self._values.length, layout.shapes.lat, layout.shapes.lon
        closed = self.topology.closed_streets
        guessed = length[self._values.speed_guessed].sum() / max(length.sum(), 1e-9)
        return {
            "name": self.name,
            "mode": self.mode,
            "junctions": len(layout.junctions.lat),
            "edges": len(length),
            "vertices": self.moves.vertices,
            "street_km": round(float(metres.sum()) / 1000, 1),
            "closed_km": round(float(metres[closed].sum()) / 1000, 1),
            "stranded_km": round(float(metres[self.topology.stranded & ~closed].sum()) / 1000, 1),
            "bbox": [float(side) for side in (lon.min(), lat.min(), lon.max(), lat.max())],
            "turn_rules": rules is not None,
            **({"traffic_side": "left" if rules.left_hand_traffic else "right"} if rules else {}),
            "indexed": self.topology.is_indexed,
            "speeds_guessed": round(float(guessed), 3),
            "times": self.timing(),
            **self.about.counts,
        }

    def timing(self, costing: Costing | None = None) -> str:
        """What times are for, such as "on empty roads". By default those of the column `time`."""
        time = self.column("time") if costing is None else costing.time.per_edge
        timed, speeds = self._speeds_in_words
        if timed is not time:
            is_open = time < np.inf
            given = np.count_nonzero(~np.isclose(time, self._values.ruled_time, 1e-9, 0) & is_open)
            if given > np.count_nonzero(is_open) / 2:
                speeds = "at the speeds given"
            else:
                speeds = "on empty roads but for the speeds given" if given else "on empty roads"
            self._speeds_in_words = time, speeds
        moment = self.about.moment
        return f"{wording.moment(moment)}, {speeds}" if moment else speeds

    def timing_of_costs(self, costing: Costing) -> str:
        """Nothing for costs that are no times, unless they depend on a moment's rules."""
        if costing.unit == "seconds":
            return self.timing(costing)
        return wording.moment(self.about.moment) if self.about.moment else ""

    def save(self, path: str | PathLike[str]) -> None:
        """Write the network, and its index if it has one, as a file that `routing.load` opens."""
        # Asking afresh leaves out an index whose weights have since been edited.
        used = {name for name, *_ in self._costings if name in OWN_UNITS}
        ready = {name: self.costing(name).ready_metric for name in sorted(used)}
        metrics = {name: metric for name, metric in ready.items() if metric and metric.is_finished}
        save(path, (self.about, self.topology, self.values(), metrics))

    @property
    def moves(self) -> Moves:
        return self.topology.moves

    @property
    def snapper(self) -> Snapper:
        return self.topology.snapper

    def take_indexes_of(self, other: Network) -> None:
        """Those that fit this network as they are."""
        for key, theirs in other._costings.items():
            is_ready = theirs.ready_metric and key[0] in OWN_UNITS
            if is_ready and theirs.moves is vars(self.topology).get("moves"):
                ours = self.costing(key[0])
                if ours.is_of(theirs.columns):
                    ours.ready_metric = theirs.ready_metric

    def values(self) -> EdgeValues:
        """With the columns that the user has added to `edges`, or changed there."""
        return self._values if self._edge_table is None else self._edge_table.edited(self._values)

    def column(self, name: str) -> Array:
        """An edge column as it stands now, with the user's edits to `edges`."""
        if self._edge_table is None and (name in OWN_UNITS or name == "closed"):
            return getattr(self._values, name)  # type: ignore[no-any-return]
        return self._editable_edges().weights(name)

    def per_edge(self, values: Any, argument: str) -> Any:
        """A user's value for each edge, in the order of the edges' numbers."""
        if is_labelled(values):
            self.layout.check_made(values, argument)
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
            speed = self.profile.approach_speed
            costing = kept[key] = Costing(self.topology, weight, columns, speed)
            costing.is_kept = not is_bare
        return costing


def checked_network(net: Any) -> Network:
    if not isinstance(net, Network):
        raise BadInput(f"expected a Network, such as routing.load gives, not {type(net).__name__}")
    return net


def prepare(net: Network, *, weight: WeightLike = "time") -> Network:
    """Build the index now. It stays with the network, and serves its other weights too."""
    metric = checked_network(net).costing(weight).metric
    if net.topology.is_large and not metric.is_finished:
        notify("Giving the index its weights.")
    metric.finish()
    if net.topology.is_large:
        give_back()
    return net
