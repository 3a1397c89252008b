"""Plain searches beside Edsger's and SciPy's Dijkstra, on the same arcs."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from edsger.path import Dijkstra
from scipy.sparse import csgraph

import routing

from .harness import check_equal, heading, in_turns, ratio_row
from .inputs import Inputs

ROUNDS, PAIRS, SOURCES = 10, 30, 10
ALGORITHMS = {"ucs": "UCS", "astar": "A*", "alt": "ALT", "bidirectional": "Bidirectional"}


def run(inputs: Inputs) -> None:
    heading("Searches")
    for name, graph in {
        "Porto": inputs.network("porto").graph("time"),
        "Porto, no turns": inputs.network("porto", turns=False).graph("time"),
        "New York": inputs.new_york(),
    }.items():
        edsger = _edsger(graph)
        _to_a_target(name, graph, edsger)
        _to_all(name, graph, edsger)


def _edsger(graph: routing.Graph) -> Dijkstra:
    """Its defaults are its quickest: no checks, no renumbering, no path and no Series."""
    arcs, last = graph.csr.tocoo(), graph.vertices - 1
    table = pd.DataFrame({"tail": arcs.row, "head": arcs.col, "weight": arcs.data})
    # It counts the vertices by the arcs, and the last may have none.
    loop = pd.DataFrame({"tail": [last], "head": [last], "weight": [1.0]})
    return Dijkstra(pd.concat([table, loop], ignore_index=True))


def _to_all(name: str, graph: routing.Graph, edsger: Dijkstra) -> None:
    """Beside the quicker of the two peers."""
    searches = {
        "ours": lambda source: routing.dijkstra(graph, source).cost,
        "SciPy": lambda source: csgraph.dijkstra(graph.csr, indices=source),
        "Edsger": edsger.run,
    }

    def check(ours: list[np.ndarray], *peers: list[np.ndarray]) -> None:
        for theirs in peers:
            check_equal(ours, theirs)

    rounds = np.random.default_rng(0).integers(graph.vertices, size=(ROUNDS, SOURCES)).tolist()
    contenders = {who: partial(_each, search) for who, search in searches.items()}
    seconds = in_turns(contenders, rounds, check)[0]
    peer = min(("SciPy", "Edsger"), key=seconds.__getitem__)
    ratio_row(f"One-to-all, {name}", peer, seconds[peer] / SOURCES, seconds["ours"] / SOURCES)


def _each(search: Callable[[int], np.ndarray], sources: list[int]) -> list[np.ndarray]:
    return list(map(search, sources))


def _to_a_target(name: str, graph: routing.Graph, edsger: Dijkstra) -> None:
    """Edsger gives only the cost, and we the path too."""
    rounds = np.random.default_rng(0).integers(graph.vertices, size=(ROUNDS, PAIRS, 2)).tolist()

    def theirs(pairs: list[list[int]]) -> list[float]:
        return [edsger.run(s, termination_nodes=[t])[0] for s, t in pairs]

    def ours(algorithm: str, pairs: list[list[int]]) -> list[float]:
        return [routing.find_path(graph, s, t, algorithm=algorithm).cost for s, t in pairs]

    contenders = {algorithm: partial(ours, algorithm) for algorithm in ALGORITHMS}
    seconds, answers = in_turns(contenders | {"Edsger": theirs}, rounds)
    for algorithm, label in ALGORITHMS.items():
        check_equal(answers[algorithm], answers["Edsger"])
        ratio_row(
            f"{label}, {name}", "Edsger", seconds["Edsger"] / PAIRS, seconds[algorithm] / PAIRS
        )

    def expanded(algorithm: str) -> float:
        paths = (routing.find_path(graph, s, t, algorithm=algorithm) for r in rounds for s, t in r)
        return float(np.mean([len(path.expanded) for path in paths]))

    counts = (expanded("ucs"), expanded("alt"))
    ratio_row(f"ALT's expansions, {name}", "our UCS", *counts, say="{:,.0f}".format)
