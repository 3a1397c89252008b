"""The index beside RoutingKit and SciPy, on the same arcs and one thread."""

import os
from typing import Any

import numpy as np
import routingkit_cch as rk
from scipy.sparse import csgraph

import routing

from .harness import heading, in_turns, ratio_row
from .inputs import Inputs

ROUNDS, PAIRS, PATHS, SIDE, SOURCES = 5, 20_000, 2_000, 1000, 64


def run(inputs: Inputs) -> None:
    heading("The index")
    _race("Porto", _in_milliseconds(inputs.network("porto").graph()))
    _race("Porto, no turns", _in_milliseconds(inputs.network("porto", turns=False).graph()))
    _race("New York", inputs.new_york())


def _in_milliseconds(graph: routing.Graph) -> routing.Graph:
    """RoutingKit takes whole numbers only."""
    return graph.reweighted(np.ceil(graph.weight * 1000))


def _same(theirs: Any, ours: Any) -> None:
    """RoutingKit gives None for no path."""
    expected = np.asarray(theirs, float)
    assert ((expected == ours) | (np.isnan(expected) & np.isinf(ours))).all()


def _race(name: str, graph: routing.Graph) -> None:
    random, count = np.random.default_rng(0), graph.vertices
    tail, head, lat, lon = (a.tolist() for a in (graph.tail, graph.head, graph.lat, graph.lon))
    weights = graph.weight.astype(int).tolist()

    def compare(
        work: str, peer: str, theirs: Any, ours: Any, rounds: Any, per: int = 1, **options: Any
    ) -> None:
        seconds, _ = in_turns({"theirs": theirs, "ours": ours}, rounds, _same, **options)
        ratio_row(f"{work}, {name}", peer, seconds["theirs"] / per, seconds["ours"] / per)

    built: dict[str, Any] = {}

    def their_build(_: Any) -> Any:
        built["cch"] = rk.CCH(
            rk.compute_order_inertial(count, tail, head, lat, lon), tail, head, False
        )
        built["metric"] = rk.CCHMetric(built["cch"], weights)
        return rk.CCHQuery(built["metric"]).run(0, count // 2).distance

    def our_build(_: Any) -> float:
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {min(cores)})  # Ordering would use them all.
        built["index"] = routing.Index(graph)
        os.sched_setaffinity(0, cores)
        return built["index"].path(0, count // 2).cost  # A path leaves nothing to be built later.

    compare("Build", "RoutingKit", their_build, our_build, [0], warm_up=["ours"])
    index = built["index"]
    metric = built["metric"]
    query = rk.CCHQuery(built["metric"])

    def draws(size: int) -> list[tuple[np.ndarray, list[list[int]]]]:
        return [(ends, ends.tolist()) for ends in random.integers(count, size=(ROUNDS, 2, size))]

    compare(
        "Distances in a batch",
        "RoutingKit",
        lambda ends: [query.run(s, t).distance for s, t in zip(*ends[1], strict=True)],
        lambda ends: index.distance(*ends[0], threads=1),
        draws(PAIRS),
        PAIRS,
    )

    def their_path(source: int, target: int) -> Any:
        found = query.run(source, target)
        return found.distance if found.node_path else None

    def our_path(source: int, target: int) -> float:
        found = index.path(source, target)
        return found.cost if found.path else np.inf

    compare(
        "One path",
        "RoutingKit",
        lambda ends: list(map(their_path, *ends[1])),
        lambda ends: list(map(our_path, *ends[1])),
        draws(PATHS),
        PATHS,
    )
    compare(
        "1,000 x 1,000",
        "RoutingKit",
        lambda ends: list(map(rk.CCHOneToMany(metric, ends[1][1]).distances_from, ends[1][0])),
        lambda ends: index.matrix(*ends[0], threads=1),
        draws(SIDE),
    )
    changed = [np.ceil(graph.weight * random.uniform(1, 2, len(weights))) for _ in range(ROUNDS)]
    compare(
        "New weights to an answer",
        "RoutingKit",
        lambda new: rk.CCHQuery(rk.CCHMetric(built["cch"], new[1])).run(0, count // 2).distance,
        lambda new: index.reweighted(new[0]).distance(0, count // 2),
        [(new, new.astype(int).tolist()) for new in changed],
    )
    compare(
        "One-to-all in a batch",
        "SciPy",
        lambda ends: csgraph.dijkstra(graph.csr, indices=ends[0][0]),
        lambda ends: index.one_to_all(ends[0][0], threads=1),
        draws(SOURCES),
        SOURCES,
    )
