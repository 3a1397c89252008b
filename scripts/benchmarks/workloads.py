"""A job for every public function, command and service. Each takes a `City`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely

import routing


class City(NamedTuple):
    net: routing.Network
    points: np.ndarray  # 100,000, all over it.
    others: np.ndarray  # 1,000 more.
    near: np.ndarray  # 1,000 in one neighbourhood.
    fixes: pd.DataFrame  # 100,000, of trips there.
    folder: Path

    def route(self, **options: Any) -> routing.Route:
        return routing.route(self.net, *self.near[:2], **options)

    def ways(self, count: int) -> list[str]:
        return [f"way/{osmid}" for osmid in self.net.layout.streets.osmid[:count].tolist()]

    def table(self, count: int) -> pd.DataFrame:
        return pd.DataFrame(self.points[:count], columns=["lat", "lon"])

    def traces(self, count: int) -> pd.DataFrame:
        return self.fixes[: max(count, 2)]

    def pairs(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        return self.points[:count], self.points[::-1][:count]


def _page(result: Any) -> str:
    return routing.draw(result).get_root().render()


def _attributes(route: routing.Route) -> list[Any]:
    return [route.time, route.length, route.geometry, route.steps, route.timing, route.label]


def _paths(city: City) -> Any:
    graph = city.net.graph()
    return routing.find_path(graph, 0, 50), routing.dijkstra(graph, 0, limit=60)


# One small question in one neighbourhood.
ONCE: dict[str, Callable[[City], Any]] = {
    "`route`": City.route,
    "... and its time, line, steps and label": lambda c: _attributes(c.route()),
    "... and its `edges`": lambda c: c.route().edges,
    "... and its `nodes`": lambda c: c.route().nodes,
    "... as GPX": lambda c: c.route().save(c.folder / "route.gpx"),
    "... as a page": lambda c: _page(c.route()),
    "... by A*": lambda c: c.route(algorithm="astar"),
    "`alternatives`": lambda c: routing.alternatives(c.net, *c.near[:2]),
    "`compare` and its page": lambda c: _page(routing.compare(c.net, *c.near[:2])),
    "`find_path`, and `dijkstra` for a minute": _paths,
    "`isochrones`, 3 minutes": lambda c: routing.isochrones(c.net, c.near[0], minutes=3),
    "`catchments` of 2, 3 minutes": lambda c: routing.catchments(c.net, c.near[:2], minutes=3),
    "`tour`, 50 stops": lambda c: routing.tour(c.net, c.near[:50]),
    "`site`, 2 of 50 for 950": lambda c: routing.site(c.net, c.near[50:], c.near[:50], count=2),
}
# Work whose size is the network's.
WHOLE: dict[str, Callable[[City], Any]] = {
    "`load`, saved": lambda c: routing.load(c.folder / "city.routing"),
    "`save`": lambda c: c.net.save(c.folder / "copy.routing"),
    "`info`": lambda c: c.net.info(),
    "`tags`, one key": lambda c: c.net.tags(["lit"]),
    "A scenario's `edges`": lambda c: routing.scenario(c.net).edges,
    "A closure and a route": lambda c: routing.route(
        routing.scenario(c.net, close=c.ways(1)), *c.near[:2]
    ),
    "New speeds and a route": lambda c: routing.route(
        routing.scenario(c.net, speeds={"primary": 30}), *c.near[:2]
    ),
    "`scenario(at=)`": lambda c: routing.scenario(c.net, at="2027-01-04 08:00"),
    "`scenario(add=)`": lambda c: routing.scenario(
        c.net, add=shapely.LineString([stop[::-1] for stop in c.route().stops])
    ),
    "`betweenness`, 20 samples": lambda c: routing.betweenness(c.net, samples=20),
    "`study`, 5 trips": lambda c: routing.study(c.net, trips=5),
    "`learn_speeds`, 1,000 fixes": lambda c: routing.learn_speeds(c.net, c.traces(1000)),
}
# These take a number of items too.
PER_ITEM: dict[str, Callable[[City, int], Any]] = {
    "`snap`": lambda c, n: routing.snap(c.net, c.table(n)),
    "`routes`, no geometry": lambda c, n: routing.routes(c.net, *c.pairs(n), geometry=False),
    "`matrix` to 1,000": lambda c, n: routing.matrix(c.net, c.points[:n], c.others),
    "`write_matrix` to 10": lambda c, n: routing.write_matrix(
        c.net, c.points[:n], c.others[:10], output=c.folder / "times.parquet"
    ),
    "`isochrones`": lambda c, n: routing.isochrones(c.net, c.points[:n]),
    "`nearest` 3 of 1,000": lambda c, n: routing.nearest(c.net, c.points[:n], c.others, k=3),
    "`accessibility` to 1,000": lambda c, n: routing.accessibility(
        c.net, c.points[:n], c.others, minutes=10
    ),
    "`flows`": lambda c, n: routing.flows(c.net, *c.pairs(n)),
    "`scenario(close=)`, ways": lambda c, n: routing.scenario(c.net, close=c.ways(n)),
    "`matches`, fixes": lambda c, n: routing.matches(c.net, c.traces(n)),
    "`write_table`, `read_points`": lambda c, n: (
        routing.write_table(c.table(n), c.folder / "points.csv"),
        routing.read_points(c.folder / "points.csv"),
    ),
}
COMMANDS = (
    "info",
    "route TRIP",
    "compare TRIP -o page.html",
    "isochrones START -o page.html",
    "tour 50.csv -o page.html",
    "catchments 50.csv --minutes 3 -o out.gpkg",
    "site near.csv 50.csv --count 2 -o out.csv",
    "match fixes.csv -o out.gpkg",
    "matrix 1000.csv -o times.parquet",
    "snap 100000.csv -o out.csv",
    "routes 100000.csv 100000-back.csv --no-geometry -o out.csv",
    "nearest 100000.csv 1000.csv -k 3 -o out.csv",
    "accessibility 100000.csv 1000.csv --minutes 10 -o page.html",
    "flows 100000.csv 100000-back.csv -o page.html",
)
# The least and the most coordinates that are tried.
SERVICES = {
    "nearest": (1,),
    "route": (2, 500),
    "table": (2, 1000),
    "trip": (2, 100),
    "match": (2, 1000),
}
