"""The index against SciPy, and the verbs against one another, on real streets.

It runs over each OSM file in each mode, as it is and under random scenarios. The files that have
heights are also run with them.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csgraph

import routing
from routing.profiles import MODES

from .harness import check_equal, heading, row
from .inputs import Inputs
from .legality import Restriction, breaks_any, read_restrictions
from .random_scenarios import near_junctions, scenarios

SOURCES, TARGETS, SEARCHES = 25, 160, 5
POINTS, ROUTES, NEAREST = 20, 6, 3
EXACT = ("ucs", "astar", "bidirectional", "alt")
HILLY = {"monaco": ["N43E007"], "north-bayreuth": ["N49E011", "N50E011"]}
SLACK = 1e-6  # Seconds or metres.


def run(inputs: Inputs) -> None:
    counts = Counter[str]()
    for path, heights in _sources(inputs):
        for mode in MODES:
            check_source(path, heights, mode, counts)
    heading("The differential run", "Checked, with no disagreement", "Count")
    for what, count in sorted(counts.items(), key=lambda item: "Networks" not in item[0]):
        row(what, f"{count:,}")


def _sources(inputs: Inputs) -> Iterator[tuple[Path, list[Path] | None]]:
    for path in sorted((inputs.data / "osm").iterdir()):
        yield path, None
    folder = inputs.data / "elevation"
    for name, tiles in HILLY.items():
        yield folder / f"{name}.osm.gz", [folder / f"{tile}.hgt.zip" for tile in tiles]


def check_source(path: Path, heights: list[Path] | None, mode: str, counts: Counter[str]) -> None:
    """It is seeded by its arguments, so a disagreement can be had again by this call alone."""
    random = np.random.default_rng(list(f"{path.name} {mode}".encode()))
    plain = routing.prepare(routing.load(path, mode=mode, elevation=heights))
    for kind, net in scenarios(plain, random):
        counts[f"Networks {kind}" + (", on hills" if heights else "")] += 1
        weight = str(random.choice(["time", "length", "preferred"]))
        # The raw restrictions are those for cars at any hour, between the file's own streets.
        is_ruled = mode == "drive" and "moment" not in kind and "added" not in kind
        rules = read_restrictions(path) if is_ruled else []
        with _noting(f"{path.name}, {mode}, {kind}, by {weight}"):
            _check_graph(net.graph(weight), random, counts)
            origins, destinations = _ends(net, random)
            for approach in (True, False):
                with _noting(f"approach={approach}"):
                    options = {"weight": weight, "approach": approach}
                    _check_verbs(net, origins, destinations, options, rules, counts)


@contextmanager
def _noting(where: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        error.add_note(where)
        raise


def _check_graph(graph: routing.Graph, random: np.random.Generator, counts: Counter[str]) -> None:
    sources = random.integers(graph.vertices, size=SOURCES)
    targets = random.integers(graph.vertices, size=(SOURCES, TARGETS))
    expected = np.take_along_axis(csgraph.dijkstra(graph.csr, indices=sources), targets, 1)
    found = routing.Index(graph).distance(sources.repeat(TARGETS), targets.ravel())
    check_equal(found, expected.ravel())
    counts["Pairs on which the index and SciPy agree"] += expected.size
    counts["... of which have a path"] += np.isfinite(expected).sum()
    for source, target, cost in zip(
        sources[:SEARCHES], targets[:, 0], expected[:, 0], strict=False
    ):
        costs = [routing.find_path(graph, source, target, algorithm=name).cost for name in EXACT]
        check_equal(costs, cost)
        counts["... on which the four exact searches agree too"] += 1


def _ends(net: routing.Network, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """One trip goes nowhere, one a few metres, and one to the newest junction."""
    origins, destinations = (near_junctions(net, POINTS, random) for _ in range(2))
    destinations[0] = origins[0]
    destinations[1] = origins[1] + random.normal(0, 0.0001, 2)
    destinations[2] = net.nodes[["lat", "lon"]].iloc[-1]
    return origins, destinations


def _check_verbs(
    net: routing.Network,
    origins: np.ndarray,
    destinations: np.ndarray,
    options: dict[str, Any],
    rules: list[Restriction],
    counts: Counter[str],
) -> None:
    """Each is held to the matrix, and through A*, which uses no index, so is the matrix."""
    costs = routing.matrix(net, origins, destinations, **options).to_numpy()
    trips = routing.routes(net, origins, destinations, **options)
    check_equal(trips["cost"], costs.diagonal(), slack=SLACK)
    counts["Trips on which routes and matrix agree"] += len(trips)
    for number, trip in enumerate(trips[:ROUTES].itertuples()):
        ends = origins[number], destinations[number]
        counts["... and route too, which is connected, open and legal"] += _check_route(
            net, ends, trip.cost, options, rules
        )
    for direction, places, others, table in (
        ("to", origins, destinations, costs),
        ("from", destinations, origins, costs.T),
    ):
        directed = options | {"direction": direction}
        _check_nearest(net, places, others, table, directed)
        counts["Points on which nearest and matrix agree"] += len(places)
        if options["weight"] != "preferred":  # That has no unit for a limit to be in.
            _check_accessibility(net, places, others, table, directed)
            counts["Points on which accessibility and matrix agree"] += len(places)


def _check_route(
    net: routing.Network,
    ends: tuple[np.ndarray, np.ndarray],
    cost: float,
    options: dict[str, Any],
    rules: list[Restriction],
) -> bool:
    """Whether there is a route. If so, it must be whole and legal."""
    for algorithm in ("astar", "index"):
        try:
            found = routing.route(net, *ends, algorithm=algorithm, **options)
        except routing.NoRoute:
            assert cost == np.inf
            continue
        except routing.OffNetwork:
            assert np.isnan(cost)
            continue
        edges = found.edges
        check_equal(found.cost, cost, slack=SLACK)
        if not options["approach"]:
            check_equal(edges["cost"].sum(), cost, slack=SLACK)
        assert (edges["v"].to_numpy()[:-1] == edges["u"].to_numpy()[1:]).all()
        assert not net.edges["closed"][edges.index].any()
        assert not (rules and breaks_any(found, rules))
    return bool(np.isfinite(cost))


def _check_nearest(
    net: routing.Network, places: Any, facilities: Any, costs: np.ndarray, options: dict[str, Any]
) -> None:
    table = routing.nearest(net, places, facilities, k=NEAREST, **options)
    found = table[options["weight"]].to_numpy()
    expected = np.sort(np.where(np.isnan(costs), np.inf, costs))[:, :NEAREST]
    expected[np.isnan(costs).all(axis=1)] = np.nan
    check_equal(found, expected.ravel(), slack=SLACK)
    reached = table[np.isfinite(found)]
    named = costs[reached.index, reached["facility"].to_numpy(int)]
    check_equal(named, reached[options["weight"]], slack=SLACK)


def _check_accessibility(
    net: routing.Network, places: Any, chances: Any, costs: np.ndarray, options: dict[str, Any]
) -> None:
    """Each is worth another power of two, so a sum tells which were counted."""
    limit = np.median(costs[np.isfinite(costs)]) + 0.01  # Clear of any cost.
    within = {"minutes": limit / 60} if options["weight"] == "time" else {"metres": limit}
    values = 2.0 ** np.arange(len(chances))
    found = routing.accessibility(net, places, chances, value=values, **within, **options)
    check_equal(found, np.where(np.isnan(costs).all(axis=1), np.nan, (costs <= limit) @ values))
