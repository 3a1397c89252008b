"""The points that a verb was given, on the network, with their labels and failures."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from routing.streets.network import Network, checked_network
from routing.streets.snapping import MAX_DISTANCE, Snaps
from routing.support import checks
from routing.support.errors import BadInput, OffNetwork
from routing.support.notices import warn
from routing.tables.marks import Marks, name_column
from routing.tables.points import Point, Points, as_points
from routing.tables.provenance import provenance, tagged
from routing.trips.placing import Placer

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

_EXAMPLES = 3
JUNCTIONS = "junctions"  # Given for many points, it stands for every junction.


class Snapping(NamedTuple):
    snap_to: str = "street"
    max_distance: float = MAX_DISTANCE
    threads: int | None = 1
    approach: bool = True


class Located(NamedTuple):
    snaps: Snaps
    problems: dict[int, str]  # By position, for each point that has no place.
    given: Points

    @property
    def labels(self) -> Any:
        """The index of a result."""
        import pandas as pd

        labels = self.given.labels
        if labels is None:
            return pd.RangeIndex(len(self.given.lat))
        return labels if isinstance(labels, pd.Index) else pd.Index(labels)

    @property
    def own_labels(self) -> Any:
        """For `support.labels`: the caller's, or else only how many points there are."""
        return len(self.given.lat) if self.given.labels is None else self.labels

    def marks(self, noun: str) -> Marks:
        """For a page. `noun` serves unless the points are what `places` found."""
        table, note = self.given.table, provenance(self.given.table)
        if note and note.noun and table.index.isin(note.figures.index).all():
            noun = note.noun
        return Marks(self.snaps, self.labels, name_column(table), noun)

    def geometry(self) -> Any:
        """For results: what the caller gave, and for a name its place."""
        from routing.streets.frames import point_geometry

        lat, lon, named = self.given.lat.copy(), self.given.lon.copy(), list(self.given.names)
        lat[named], lon[named] = self.snaps.lat[named], self.snaps.lon[named]
        if self.given.shapes is None:
            return point_geometry(lat, lon)
        shapes = self.given.shapes.copy()
        off_the_map = (np.abs(lat) > 90) | (np.abs(lon) > 180)  # GeoJSON could not hold these.
        shapes[off_the_map] = point_geometry(lat[off_the_map], lon[off_the_map])
        return shapes


def _place(net: Network, points: Points, snapping: Snapping) -> Located:
    snaps, problems = _placer(net, snapping).place(points)
    counts = checks.flag(snapping.approach, "approach")
    return Located(snaps if counts else snaps.on_street(), problems, points)


def _placer(net: Network, snapping: Snapping) -> Placer:
    return Placer(checked_network(net), snapping.snap_to, snapping.max_distance, snapping.threads)


def locate_stops(
    net: Network, stops: Sequence[Point], roles: Sequence[str], snapping: Snapping
) -> Snaps:
    """Points that must all be on the network."""
    located = _place(net, Points.of(stops), snapping)
    if located.problems:
        position, problem = next(iter(located.problems.items()))
        raise OffNetwork(f"{roles[position]}: {problem}")
    return located.snaps


def locate(
    net: Network, points: Any, argument: str, snapping: Snapping, needs_one: bool = False
) -> Located:
    """Many points, of which one that fails must not sink the rest. Failures are summed up."""
    if is_every_junction(points):
        return _every_junction(checked_network(net), snapping)
    if points is None:
        raise BadInput(f"{argument} is None; give points, or {JUNCTIONS!r} for every junction")
    located = _place(net, as_points(points, argument), snapping)
    count, labels = len(located.snaps.street), located.labels
    if needs_one:
        _require_one(located, argument)
    if problems := located.problems:
        first = list(problems)[:_EXAMPLES]
        examples = "".join(f"\n  {labels[row]}: {problems[row]}" for row in first)
        rest = len(problems) - len(first)
        more = f"\n  and {rest:,} more; `snap` gives every reason" if rest else ""
        plural = argument.removesuffix("s") + "s"
        warn(f"{len(problems):,} of {count:,} {plural} could not be placed:{examples}{more}")
    return located


def locate_origins(net: Network, origins: Any, snapping: Snapping) -> Located:
    """Origins of None are every junction too."""
    return locate(net, JUNCTIONS if origins is None else origins, "origins", snapping)


def is_every_junction(points: Any) -> bool:
    return isinstance(points, str) and points.lower() == JUNCTIONS


def require_one_on_network(net: Network, points: Any, argument: str, snapping: Snapping) -> None:
    """Refuse points of which none is on the network."""
    if is_every_junction(points):
        return
    given = as_points(points, argument)
    first_few = _placer(net, snapping).snap(given.lat[:100], given.lon[:100])
    if not (first_few.street >= 0).any():
        _require_one(_place(net, given, snapping), argument)


def _require_one(located: Located, argument: str) -> None:
    if len(located.problems) == (count := len(located.snaps.street)):
        none = f"none of the {count:,} points is on the network; first, " if count > 1 else ""
        raise OffNetwork(f"{argument}: {none}{located.problems.get(0, 'there is no point')}")


def junction_snaps(net: Network) -> Snaps:
    """Each exactly where it is, which snapping would not promise."""
    streets, (_, lat, lon) = net.layout.streets, net.layout.junctions
    street, fraction = np.full(len(lat), -1), np.zeros(len(lat))
    is_open = np.flatnonzero(~net.topology.closed_streets)
    for end, junction in enumerate((streets.start[is_open], streets.end[is_open])):
        street[junction], fraction[junction] = is_open, end
    none = np.zeros(len(lat))
    reals = np.array([lat, lon, none, none, lat, lon])
    return Snaps(street, fraction, np.arange(len(lat)), *reals)


def _every_junction(net: Network, snapping: Snapping) -> Located:
    import pandas as pd

    _, lat, lon = net.layout.junctions
    labels = pd.RangeIndex(len(lat), name="junction")
    given = Points(lat, lon, {}, labels, net.topology.lookups.junction_points, net.own_nodes)
    snaps = junction_snaps(net)
    # One whose streets are all closed is a point like any other.
    cut_off = np.flatnonzero(snaps.street < 0)
    moved = _place(net, Points(lat[cut_off], lon[cut_off], {}), snapping)
    snaps.put(cut_off, moved.snaps)
    return Located(snaps, {int(cut_off[at]): why for at, why in moved.problems.items()}, given)


def snap(
    net: Network, points: Any, *, snap_to: str = "street", max_distance: float = MAX_DISTANCE
) -> GeoDataFrame:
    """Where on the network each point lies: a row per point, under the points' own index.

    `distance` is metres to the street, and `fraction` how far along `edge` the place is. A point
    that cannot be placed keeps its row, with no geometry and the reason in `problem`.
    """
    from routing.trips.snap_table import snap_table

    located = locate(net, points, "points", Snapping(snap_to, max_distance))
    table = snap_table(net.layout, located.snaps, located.problems, located.labels)
    return tagged(
        table,
        "snap",
        net,
        title="Points on the network",
        column="distance",
        legend="metres to the street",
    )
