"""Puts users' points on the network, and says why where that fails."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from routing.streets.network import Network, checked_network
from routing.streets.snapping import MAX_DISTANCE, Places
from routing.support import wording
from routing.support.errors import OffNetwork
from routing.support.notices import notify
from routing.support.sphere import wrap
from routing.tables.points import Points, as_points, from_each
from routing.tables.provenance import tagged

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

_EXAMPLES = 3
_SUGGESTIONS = 5  # Only so many misses in a batch get a list of similar names.
JUNCTIONS = object()  # Given for many points, it stands for every junction.


class Snapping(NamedTuple):
    snap_to: str = "street"
    max_distance: float = MAX_DISTANCE
    threads: int | None = 1


class Located(NamedTuple):
    places: Places
    problems: dict[int, str]  # By position, for each point that has no place.
    given: Points

    @property
    def labels(self) -> Any:
        return self.given.labels

    def geometry(self) -> Any:
        """For results: what the caller gave, and for a name its place."""
        from routing.streets.frames import point_geometry

        lat, lon, named = self.given.lat.copy(), self.given.lon.copy(), list(self.given.names)
        lat[named], lon[named] = self.places.lat[named], self.places.lon[named]
        if self.given.shapes is None:
            return point_geometry(lat, lon)
        shapes = self.given.shapes.copy()
        off_the_map = (np.abs(lat) > 90) | (np.abs(lon) > 180)  # GeoJSON could not hold these.
        shapes[off_the_map] = point_geometry(lat[off_the_map], lon[off_the_map])
        return shapes


def _place(net: Network, points: Points, snapping: Snapping) -> Located:
    snapper, lat, lon = checked_network(net).snapper, points.lat, points.lon
    places = snapper.snap(lat, lon, *snapping)
    problems: dict[int, str] = {}
    if len(lat) == 0 or places.street.min() >= 0:
        return Located(places, problems, points)

    found: dict[str, Places | OffNetwork] = {}
    for position, name in points.names.items():
        if name not in found:
            found[name] = _place_by_name(net, name, suggest=len(problems) < _SUGGESTIONS)
        if isinstance(place := found[name], OffNetwork):
            problems[position] = str(place)
        else:
            for column, value in zip(places, place, strict=True):
                column[position] = value[0]

    lost = np.flatnonzero(places.street < 0)
    fits_swapped = snapper.snap(lon[lost], lat[lost], *snapping).street >= 0
    for position, swapped in zip(lost.tolist(), fits_swapped, strict=True):
        problem = _problem(lat[position], lon[position], places.distance[position], snapping)
        problems.setdefault(
            position, f"{problem}; swap latitude and longitude" if swapped else problem
        )
    return Located(places, dict(sorted(problems.items())), points)


def _place_by_name(net: Network, name: str, suggest: bool) -> Places | OffNetwork:
    try:
        lat, lon = net.topology.gazetteer.find(name, suggest)
    except OffNetwork as miss:
        return miss
    return net.snapper.snap(np.array([lat]), np.array([lon]), "nearest", MAX_DISTANCE)


def _problem(lat: float, lon: float, metres: float, snapping: Snapping) -> str:
    if np.isnan(lat) or np.isnan(lon):
        return "the coordinates are missing"
    if np.isnan(metres):
        return f"({lat:.10g}, {lon:.10g}) is not a latitude and longitude in degrees"
    return (
        f"({lat:.10g}, {lon:.10g}) is {wording.distance(metres)} from the nearest street, "
        f"beyond max_distance ({wording.distance(snapping.max_distance)})"
    )


def locate_stops(
    net: Network, stops: Sequence[Any], roles: Sequence[str], snapping: Snapping
) -> Places:
    """Points that must all be on the network."""
    located = _place(net, from_each(stops, roles), snapping)
    for position, problem in located.problems.items():
        raise OffNetwork(f"{roles[position]}: {problem}")
    return located.places


def locate(
    net: Network, points: Any, argument: str, snapping: Snapping, needs_one: bool = False
) -> Located:
    """Many points, of which one that fails must not sink the rest. Failures are summed up."""
    import pandas as pd

    if points is JUNCTIONS:
        return _every_junction(checked_network(net))
    located = _place(net, as_points(points, argument), snapping)
    count = len(located.places.street)
    labels = located.labels
    labels = pd.RangeIndex(count) if labels is None else labels
    labels = labels if isinstance(labels, pd.Index) else pd.Index(labels)
    if needs_one:
        _require_one(located, argument)
    if problems := located.problems:
        first = list(problems)[:_EXAMPLES]
        examples = "".join(f"\n  {labels[row]}: {problems[row]}" for row in first)
        rest = len(problems) - len(first)
        more = f"\n  and {rest:,} more; `snap` gives every reason" if rest else ""
        plural = argument.removesuffix("s") + "s"
        notify(f"{len(problems):,} of {count:,} {plural} could not be placed:{examples}{more}")
    return located._replace(given=located.given._replace(labels=labels))


def require_a_place(net: Network, points: Any, argument: str, snapping: Snapping) -> None:
    """Refuse points of which none is on the network."""
    given = as_points(points, argument)
    first_few = net.snapper.snap(given.lat[:100], given.lon[:100], *snapping)
    if not (first_few.street >= 0).any():
        _require_one(_place(net, given, snapping), argument)


def _require_one(located: Located, argument: str) -> None:
    if len(located.problems) == (count := len(located.places.street)):
        none = f"none of the {count:,} points is on the network; first, " if count > 1 else ""
        raise OffNetwork(f"{argument}: {none}{located.problems.get(0, 'there is no point')}")


def junction_places(net: Network) -> Places:
    """Each exactly where it is, which snapping would not promise."""
    streets, (_, lat, lon) = net.layout.streets, net.layout.junctions
    street, fraction = np.empty(len(lat), np.int64), np.empty(len(lat))
    for end, junction in enumerate((streets.start, streets.end)):
        street[junction] = np.arange(len(junction))
        fraction[junction] = end
    return Places(street, fraction, np.arange(len(lat)), lat, lon, np.zeros(len(lat)))


def _every_junction(net: Network) -> Located:
    import pandas as pd

    _, lat, lon = net.layout.junctions
    labels = pd.RangeIndex(len(lat), name="junction")
    given = Points(lat, lon, {}, labels, net.topology.junction_points)
    return Located(junction_places(net), {}, given)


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

    places, problems, given = locate(net, points, "points", Snapping(snap_to, max_distance))
    layout, lost = net.layout, places.street < 0
    forward, backward = layout.street_edges[places.street].T
    reason = np.full(len(lost), -1)
    reason[list(problems)] = np.arange(len(problems))
    columns = {
        "lat": places.lat,
        "lon": wrap(places.lon),
        "distance": places.distance,
        "edge": pd.arrays.IntegerArray(np.where(forward >= 0, forward, backward), lost),
        "fraction": np.where(forward >= 0, places.fraction, 1 - places.fraction),
        "osmid": pd.arrays.IntegerArray(layout.streets.osmid[places.street], lost),
        "name": text_column(layout.streets.name, places.street),
        "highway": text_column(layout.streets.highway, places.street),
        "problem": text_column(np.array(list(problems.values()), object), reason),
    }
    table = GeoDataFrame(
        columns, index=given.labels, geometry=point_geometry(places.lat, places.lon)
    )
    return tagged(
        table,
        "snap",
        net,
        title="Points on the network",
        column="distance",
        legend="metres to the street",
    )
