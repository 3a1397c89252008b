"""The index against SciPy on a million pairs, and every exact search on a sample of them.

It runs over each OSM file in each mode, as it is and under a random scenario.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csgraph

import routing

from .harness import check_equal, heading, row
from .inputs import Inputs
from .legality import Restriction, breaks_any, read_restrictions

SOURCES, TARGETS, SAMPLE = 100, 140, 25
EXACT = ("ucs", "astar", "bidirectional", "alt")


def _networks(path: Path, random: np.random.Generator) -> Iterator[routing.Network]:
    for mode in ("drive", "bike", "walk"):
        net = routing.prepare(routing.load(path, mode=mode))
        count = len(net.edges)
        speeds = np.where(random.random(count) < 0.2, random.uniform(3, 120, count), np.nan)
        yield from (
            net,
            routing.scenario(
                net, close={"edge": random.choice(count, count // 100 + 1)}, speeds=speeds
            ),
        )


def _check_pairs(graph: routing.Graph, random: np.random.Generator, counts: Counter[str]) -> None:
    sources = random.integers(graph.vertices, size=SOURCES)
    targets = random.integers(graph.vertices, size=(SOURCES, TARGETS))
    expected = np.take_along_axis(csgraph.dijkstra(graph.csr, indices=sources), targets, 1)
    check_equal(
        routing.Index(graph).distance(sources.repeat(TARGETS), targets.ravel()), expected.ravel()
    )
    counts["Pairs on which the index and SciPy agree"] += expected.size
    counts["... of which have a path"] += np.isfinite(expected).sum()
    for source, target, cost in zip(sources[:SAMPLE], targets[:, 0], expected[:, 0], strict=False):
        check_equal(
            [routing.find_path(graph, source, target, algorithm=a).cost for a in EXACT], cost
        )
        counts["... on which the four exact searches agree too"] += 1


def _check_route(
    net: routing.Network, weight: str, trip: np.ndarray, rules: list[Restriction]
) -> bool:
    """Whether there is a route. If so, it must be whole and legal."""
    cost = routing.matrix(net, trip[:1], trip[1:], weight=weight).iloc[0, 0]
    if cost == np.inf:
        return False
    for algorithm in ("astar", "index"):
        found = routing.route(net, *trip, weight=weight, algorithm=algorithm)
        edges = found.edges
        check_equal([found.cost, edges["cost"].sum()], cost, slack=1e-9)
        assert (edges["v"].to_numpy()[:-1] == edges["u"].to_numpy()[1:]).all()
        assert not net.edges["closed"][edges.index].any()
        assert not (net.mode == "drive" and breaks_any(found, rules))
    return True


def run(inputs: Inputs) -> None:
    random = np.random.default_rng(0)
    counts = Counter[str]()
    for path in sorted((inputs.data / "osm").iterdir()):
        rules = list(read_restrictions(path))
        for net in _networks(path, random):
            weight = str(random.choice(["time", "length", "preferred"]))
            counts["Networks and scenarios"] += 1
            _check_pairs(net.graph(weight), random, counts)
            corners = net.nodes[["lat", "lon"]].to_numpy()
            trips = random.choice(corners, (SAMPLE, 2)) + random.normal(0, 0.0002, (SAMPLE, 2, 2))
            found = sum(_check_route(net, weight, trip, rules) for trip in trips)
            counts["Routes that are connected, legal and add up"] += found
    heading("The differential run", "Checked, with no disagreement", "Count")
    for what, count in counts.items():
        row(what, f"{count:,}")
