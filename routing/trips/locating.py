"""Puts users' points on the network, and says why where that fails."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from routing.sources.area import covers
from routing.streets.network import Network, checked_network
from routing.streets.snapping import MAX_DISTANCE, SAME_SPOT_METRES, Snaps
from routing.support import checks, wording
from routing.support.arrays import Bools, Floats
from routing.support.errors import BadInput, OffNetwork
from routing.support.notices import warn
from routing.support.sphere import wrap
from routing.tables.marks import Marks, name_column
from routing.tables.points import Point, Points, as_points
from routing.tables.provenance import provenance, tagged

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

_EXAMPLES = 3
_SUGGESTIONS = 5  # Only so many misses in a batch get a list of similar names.
JUNCTIONS = "junctions"  # Given for many points, it stands for every junction.
_ON_THE_STREET = 1.0  # Metres. A street may bulge out of the area that it was clipped to.
_HEIGHT_ERROR = 2.0  # Metres between two streets side by side.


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
    located = _find(checked_network(net), points, snapping)
    if checks.flag(snapping.approach, "approach"):
        return located
    return located._replace(snaps=located.snaps.on_street())


def _snap(net: Network, lat: Floats, lon: Floats, snapping: Snapping) -> Snaps:
    if snapping.threads is not None:
        checks.whole_number(snapping.threads, "threads", 1)
    snaps = net.snapper.snap(lat, lon, *snapping[:3])
    if net.profile.steepest and net.layout.heights:
        _keep_off_slopes(net, snaps, lat, lon, snapping.threads)
    if net.about.area is not None:  # Beyond it, the nearest street is most likely missing.
        snaps.lose(_is_outside(net, lat, lon) & (snaps.distance > _ON_THE_STREET))
    return snaps


def _keep_off_slopes(
    net: Network, snaps: Snaps, lat: Floats, lon: Floats, threads: int | None
) -> None:
    """Who cannot take a steep street cannot cross the hillside to a better one either."""
    assert net.layout.heights is not None
    height, ground = net.layout.heights.at, net.snapper.on_the_ground(lat, lon, threads)
    placed = np.flatnonzero(snaps.street >= 0)
    rise = height(*snaps.take(placed)[:2]) - height(*ground.take(placed)[:2])
    most = net.profile.steepest / 100 * snaps.distance[placed] + _HEIGHT_ERROR
    stuck = placed[(np.abs(rise) > most) & (ground.distance < snaps.distance)[placed]]
    snaps.put(stuck, ground.take(stuck))


def _is_outside(net: Network, lat: Floats, lon: Floats) -> Bools:
    area = net.about.area
    return (
        np.zeros(len(lat), bool) if area is None else ~covers(area, lat, wrap(lon.clip(-360, 360)))
    )


def _find(net: Network, points: Points, snapping: Snapping) -> Located:
    lat, lon = points.lat, points.lon
    snaps = _snap(net, lat, lon, snapping)
    problems: dict[int, str] = {}
    if len(lat) == 0 or snaps.street.min() >= 0:
        return Located(snaps, problems, points)

    found: dict[str, Snaps | OffNetwork] = {}
    for position, name in points.names.items():
        if name not in found:
            found[name] = _place_by_name(net, name, snapping, suggest=len(problems) < _SUGGESTIONS)
        if isinstance(snap := found[name], OffNetwork):
            problems[position] = str(snap)
        else:
            snaps.put(np.array([position]), snap)

    lost = np.flatnonzero(snaps.street < 0)
    fits_swapped = _snap(net, lon[lost], lat[lost], snapping).street >= 0
    is_outside = _is_outside(net, lat[lost], lon[lost])
    for position, swapped, outside in zip(lost.tolist(), fits_swapped, is_outside, strict=True):
        metres = snaps.distance[position]
        problem = _problem(lat[position], lon[position], metres, outside, snapping)
        problems.setdefault(
            position, f"{problem}; swap latitude and longitude" if swapped else problem
        )
    return Located(snaps, dict(sorted(problems.items())), points)


def _place_by_name(
    net: Network, name: str, snapping: Snapping, suggest: bool
) -> Snaps | OffNetwork:
    try:
        lat, lon = net.topology.lookups.gazetteer.find(name, net.topology.stranded, suggest)
    except OffNetwork as miss:
        return miss
    at = np.array([lat]), np.array([lon])
    exact = net.snapper.snap(*at, "nearest", SAME_SPOT_METRES)
    if exact.street[0] >= 0:
        return exact.on_street()
    beside = _snap(net, *at, snapping)
    return beside if beside.street[0] >= 0 else OffNetwork(f"{name!r} is closed, like all near it")


def _problem(lat: float, lon: float, metres: float, outside: bool, snapping: Snapping) -> str:
    if np.isnan(lat) or np.isnan(lon):
        return "the coordinates are missing"
    if np.isnan(metres):
        return f"({lat:.10g}, {lon:.10g}) is not a latitude and longitude in degrees"
    if metres == np.inf:
        return "every street is closed"
    if outside:
        return f"({lat:.10g}, {lon:.10g}) is outside the area that the network was clipped to"
    return (
        f"({lat:.10g}, {lon:.10g}) is {wording.distance(metres)} from the nearest street, "
        f"beyond max_distance ({wording.distance(snapping.max_distance)})"
    )


def locate_stops(
    net: Network, stops: Sequence[Point], roles: Sequence[str], snapping: Snapping
) -> Snaps:
    """Points that must all be on the network."""
    located = _place(net, Points.of(stops), snapping)
    for position, problem in located.problems.items():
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
    first_few = _snap(net, given.lat[:100], given.lon[:100], snapping)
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
    import pandas as pd
    from geopandas import GeoDataFrame

    from routing.streets.frames import point_geometry, text_column

    located = locate(net, points, "points", Snapping(snap_to, max_distance))
    snaps, problems, _ = located
    layout, lost = net.layout, snaps.street < 0
    forward, backward = layout.street_edges[snaps.street].T
    reason = np.full(len(lost), -1)
    reason[list(problems)] = np.arange(len(problems))
    columns = {
        "lat": snaps.lat,
        "lon": wrap(snaps.lon),
        "distance": snaps.distance,
        "edge": pd.arrays.IntegerArray(
            np.where(forward >= 0, forward, backward).astype(np.int64), lost
        ),
        "fraction": np.where(forward >= 0, snaps.fraction, 1 - snaps.fraction),
        "osmid": pd.arrays.IntegerArray(layout.streets.osmid[snaps.street], lost),
        "name": text_column(layout.streets.name, snaps.street),
        "highway": text_column(layout.streets.highway, snaps.street),
        "problem": text_column(np.array(list(problems.values()), object), reason),
    }
    table = GeoDataFrame(
        columns, index=located.labels, geometry=point_geometry(snaps.lat, snaps.lon)
    )
    return tagged(
        table,
        "snap",
        net,
        title="Points on the network",
        column="distance",
        legend="metres to the street",
    )
