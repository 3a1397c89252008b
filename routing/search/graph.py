"""A weighted digraph in compressed sparse rows."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from routing.search.arcs import LOOK_AHEAD, Arcs
from routing.search.frontier import RING_SLOTS, Workspace
from routing.support import checks
from routing.support.arrays import Array, Floats, Ints, as_floats, offsets, read_only, run_starts
from routing.support.errors import BadInput
from routing.support.labels import in_order, is_labelled
from routing.support.sphere import unit_vectors

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_VERTICES = 200_000_000
MAX_WEIGHT = 1e290  # Sums along any path stay finite.

# Six typical arcs span the ring: fewer would send long arcs to the heap, and more crowd it.
_ARCS_PER_RING = 6


class Graph:
    """A weighted digraph that never changes. Make one with `from_arcs` or `from_edges`.

    `tail`, `head` and `weight` hold the arcs as given. Searches and `csr` see the cheapest of
    parallel arcs, and no arc of infinite weight.
    """

    def __init__(
        self,
        vertices: int,
        tail: Ints,
        head: Ints,
        weight: Floats,
        *,
        lat: Floats | None = None,
        lon: Floats | None = None,
        labels: Sequence[Hashable] | None = None,
    ) -> None:
        self.vertices = vertices
        self.tail = read_only(_checked_vertices(tail, "tail", vertices))
        self.head = read_only(_checked_vertices(head, "head", vertices))
        self.weight = read_only(checked_weights(weight, len(self.tail), "weight"))
        if len(self.head) != len(self.tail):
            raise BadInput(f"tail has {len(self.tail):,} items but head has {len(self.head):,}")
        self.lat, self.lon, self.labels = lat, lon, labels
        self.idle_workspaces: list[Workspace] = []
        self.derived: dict[str, Any] = {}  # What other modules work out once for this graph.

    @classmethod
    def from_arcs(
        cls,
        tail: ArrayLike,
        head: ArrayLike,
        weight: ArrayLike,
        *,
        lat: ArrayLike | None = None,
        lon: ArrayLike | None = None,
        vertices: int | None = None,
    ) -> Graph:
        """A graph on vertices 0 to n - 1. Coordinates, in degrees, give A* its heuristic.

        n is `vertices`, else the number of coordinates, else one more than the highest vertex.
        """
        _check_rows_match(tail=tail, head=head, weight=weight)
        tails = _checked_vertices(tail, "tail", MAX_VERTICES)
        heads = _checked_vertices(head, "head", MAX_VERTICES)
        if vertices is None:
            highest = max(tails.max(initial=-1), heads.max(initial=-1))
            vertices = int(highest) + 1 if lat is None else np.size(lat)
        vertices = checks.whole_number(vertices, "vertices", 0, MAX_VERTICES)
        coordinates = _coordinates(lat, lon, range(vertices))
        return cls(vertices, tails, heads, as_floats(weight, "weight"), **coordinates)

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[tuple[Hashable, Hashable, float]],
        *,
        directed: bool = True,
        lat: Mapping[Any, float] | None = None,
        lon: Mapping[Any, float] | None = None,
    ) -> Graph:
        """A graph with labelled vertices, from (tail, head, weight) triples.

        Each is one-way. If not `directed`, each is followed by the arc that leads back. `lat` and
        `lon` map the labels to degrees.
        """
        if isinstance(edges, Mapping) or hasattr(edges, "columns"):
            raise BadInput("edges must be triples, such as a table's itertuples(index=False)")
        number: dict[Hashable, int] = {}
        try:
            arcs = [
                (number.setdefault(tail, len(number)), number.setdefault(head, len(number)), weight)
                for tail, head, weight in edges
            ]
        except (TypeError, ValueError):
            raise BadInput("edges must be (tail, head, weight) triples") from None
        tails, heads = (np.array([arc[end] for arc in arcs], np.int64) for end in (0, 1))
        weights = as_floats([arc[2] for arc in arcs], "weight")
        if not checks.flag(directed, "directed"):
            pairs = np.column_stack([tails, heads])
            tails, heads, weights = pairs.ravel(), pairs[:, ::-1].ravel(), weights.repeat(2, axis=0)
        if not all(degrees is None or is_labelled(degrees) for degrees in (lat, lon)):
            raise BadInput("lat and lon must map the labels of vertices to degrees")
        labels = list(number)
        return cls(
            len(labels), tails, heads, weights, labels=labels, **_coordinates(lat, lon, labels)
        )

    def __repr__(self) -> str:
        return f"<Graph: {self.vertices:,} vertices, {len(self.kept):,} arcs>"

    def __reduce__(self) -> tuple[Any, ...]:
        given = (self.vertices, self.tail, self.head, self.weight)
        return Graph, given, {"lat": self.lat, "lon": self.lon, "labels": self.labels}

    def reweighted(self, weight: Floats) -> Graph:
        """The same vertices and arcs, with a new weight for each arc as given."""
        return Graph(
            self.vertices,
            self.tail,
            self.head,
            in_order(weight, len(self.weight), "weights", "arc"),
            lat=self.lat,
            lon=self.lon,
            labels=self.labels,
        )

    @cached_property
    def kept(self) -> Ints:
        """For each arc of the sparse rows, its position among the arcs as given."""
        usable = np.flatnonzero(self.weight < np.inf)
        pair = self.tail[usable].astype(np.int64) * self.vertices + self.head[usable]
        order = np.argsort(pair, kind="stable")
        usable, first = usable[order], run_starts(pair[order])
        if first.all():
            return usable
        weight = self.weight[usable]
        group = np.cumsum(first) - 1
        cheapest = weight == np.minimum.reduceat(weight, np.flatnonzero(first))[group]
        return np.extract(run_starts(group[cheapest]), usable[cheapest])

    @cached_property
    def arc_tail(self) -> Ints:
        return self.tail[self.kept]

    @cached_property
    def arcs(self) -> Arcs:
        weight = self.weight[self.kept]
        spare = (0, LOOK_AHEAD)
        sample = weight[:: len(weight) // 1000 + 1]
        typical = 1.5 * float(np.median(sample)) if len(sample) else 0.0
        return Arcs(
            first=offsets(np.bincount(self.arc_tail, minlength=self.vertices)).astype(np.uint32),
            head=np.pad(self.head[self.kept].astype(np.uint32), spare),
            weight=np.pad(weight, spare),
            slots_per_cost=RING_SLOTS / _ARCS_PER_RING / max(typical, 1e-9),
        )

    @cached_property
    def csr(self) -> csr_array:
        """The graph as a canonical, read-only SciPy array. A stored zero is a free arc."""
        from scipy.sparse import csr_array

        arcs, count = self.arcs, len(self.kept)
        parts = (arcs.weight[:count], arcs.head[:count].view(np.int32), arcs.first.view(np.int32))
        array = csr_array(parts, shape=(self.vertices, self.vertices), copy=True)
        for part in (array.data, array.indices, array.indptr):
            part.flags.writeable = False
        array.has_canonical_format = True
        return array

    @cached_property
    def reverse(self) -> Graph:
        """The graph with every arc turned round. Arcs keep their positions as given."""
        return Graph(self.vertices, self.head, self.tail, self.weight, labels=self.labels)

    @cached_property
    def positions(self) -> Floats:
        """A unit vector per vertex."""
        if self.lat is None or self.lon is None:
            raise BadInput("the graph has no lat and lon")
        return unit_vectors(self.lat, self.lon)

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        return {label: number for number, label in enumerate(self.labels or ())}

    def number(self, vertex: Any, name: str) -> int:
        """The number of a vertex that the caller gave as the argument `name`."""
        if self.labels is not None:
            if isinstance(vertex, Hashable) and vertex in self._numbers:
                return self._numbers[vertex]
            raise BadInput(f"{name} {vertex!r} is not a vertex of the graph")
        if checks.is_whole(vertex) and 0 <= vertex < self.vertices:
            return int(vertex)
        raise BadInput(f"{name} must be a vertex from 0 to {self.vertices - 1}, not {vertex!r}")

    def is_one_vertex(self, vertices: Any) -> bool:
        if isinstance(vertices, checks.WHOLE):
            return True
        if isinstance(vertices, Hashable) and vertices in self._numbers:
            return True
        return isinstance(vertices, str) or not np.iterable(vertices)

    def numbers(self, vertices: Any, name: str) -> Ints:
        """As `number`, for one vertex or many."""
        if self.is_one_vertex(vertices):
            return np.array([self.number(vertices, name)])
        if isinstance(vertices, Mapping):
            raise BadInput(f"{name} must be vertices, not a mapping, whose values would be lost")
        if self.labels is not None or not hasattr(vertices, "__getitem__"):
            return np.array([self.number(vertex, name) for vertex in vertices], np.int64)
        return _checked_vertices(vertices, name, self.vertices).astype(np.int64)

    def named(self, numbers: Array) -> list[Any]:
        """Vertices as the caller knows them."""
        vertices: list[Any] = numbers.tolist()
        return vertices if self.labels is None else [self.labels[number] for number in vertices]


def checked_graph(graph: Any) -> Graph:
    if not isinstance(graph, Graph):
        hint = "Graph.from_arcs, Graph.from_edges or net.graph()"
        raise BadInput(f"expected a Graph, from {hint}, not {type(graph).__name__}")
    return graph


def checked_weights(weights: ArrayLike, count: int, name: str) -> Floats:
    values = as_floats(weights, name)
    if values.shape != (count,):
        raise BadInput(f"{name} must have {count:,} values in one row, not shape {values.shape}")
    valid = (values >= 0) & ((values <= MAX_WEIGHT) | (values == np.inf))
    if not valid.all():
        at = int(valid.argmin())
        raise BadInput(
            f"{name} is {values[at]} at position {at}: it cannot be negative, NaN (missing) or "
            f"above {MAX_WEIGHT:g}; use inf to close an arc"
        )
    values += 0.0  # The sign of -0.0 would sort it last on the frontier.
    return values


def _check_rows_match(**columns: Any) -> None:
    indexes = {name: column.index for name, column in columns.items() if hasattr(column, "iloc")}
    for (name, index), (other, other_index) in pairwise(indexes.items()):
        if not index.equals(other_index):
            raise BadInput(f"{name} and {other} are Series with different labels")


def _checked_vertices(vertices: ArrayLike, name: str, count: int) -> Ints:
    values = np.asarray(vertices)
    if values.dtype.kind == "b":
        raise BadInput(f"{name} must hold vertex numbers; for a mask, use numpy.flatnonzero")
    if values.dtype.kind not in "iu":
        values = as_floats(values, name)
        if (values != np.floor(values)).any():
            raise BadInput(f"{name} must hold whole vertex numbers")
    if values.ndim != 1:
        raise BadInput(f"{name} must be one row of vertices, not shape {values.shape}")
    if len(values) and not 0 <= values.min() <= values.max() < count:
        outside = values[(values < 0) | (values >= count)][0]
        raise BadInput(f"{name} holds {outside}, but vertices run from 0 to {count - 1:,}")
    return values.astype(np.int32)


def _coordinates(lat: Any, lon: Any, labels: Sequence[Hashable]) -> dict[str, Any]:
    if (lat is None) != (lon is None):
        raise BadInput("give both lat and lon, or neither")
    given = {"lat": (lat, 90), "lon": (lon, 360)} if lat is not None else {}
    return {name: _checked_degrees(of, name, labels, limit) for name, (of, limit) in given.items()}


def _checked_degrees(degrees: Any, name: str, labels: Sequence[Hashable], limit: int) -> Floats:
    values = as_floats(in_order(degrees, labels, name, "vertex"), name)
    if values.shape != (len(labels),):
        raise BadInput(f"{name} must have a value for each of {len(labels):,} vertices")
    if not (np.abs(values) <= limit).all():
        raise BadInput(f"{name} must be degrees from -{limit} to {limit}")
    return read_only(values)
