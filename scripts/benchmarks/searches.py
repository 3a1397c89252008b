"""Plain searches beside SciPy's Dijkstra, on the same arcs."""

from functools import partial

import numpy as np
from scipy.sparse import csgraph

import routing

from .harness import check_equal, heading, in_turns, ratio_row
from .inputs import Inputs

ROUNDS, PAIRS = 10, 30


def run(inputs: Inputs) -> None:
    heading("Searches")
    _race("Porto", inputs.network("porto").graph("time"), astar_floor=8)
    _race("Porto, no turns", inputs.network("porto", turns=False).graph("time"), astar_floor=8)
    _race("New York", inputs.new_york(), astar_floor=10)


def _race(name: str, graph: routing.Graph, astar_floor: float) -> None:
    csr = graph.csr
    algorithms = ("ucs", "astar", "alt", "bidirectional")
    rounds = np.random.default_rng(0).integers(graph.vertices, size=(ROUNDS, PAIRS, 2)).tolist()

    def ours(algorithm: str, pairs: list[list[int]]) -> list[float]:
        return [routing.find_path(graph, s, t, algorithm=algorithm).cost for s, t in pairs]

    contenders = {algorithm: partial(ours, algorithm) for algorithm in algorithms} | {
        "scipy": lambda pairs: [csgraph.dijkstra(csr, indices=s)[t] for s, t in pairs],
        "all": lambda pairs: [routing.dijkstra(graph, s).cost[t] for s, t in pairs],
    }
    seconds, answers = in_turns(contenders, rounds)
    for costs in answers.values():
        check_equal(costs, answers["scipy"])
    each = {contender: total / PAIRS for contender, total in seconds.items()}
    ratio_row(f"UCS, {name}", "SciPy", each["scipy"], each["ucs"], 4, 8)
    ratio_row(f"A*, {name}", "SciPy", each["scipy"], each["astar"], astar_floor, 25)
    ratio_row(f"ALT, {name}", "SciPy", each["scipy"], each["alt"], 25)
    ratio_row(f"One-to-all, {name}", "SciPy", each["scipy"], each["all"], 2)
    ratio_row(f"Bidirectional, {name}", "our UCS", each["ucs"], each["bidirectional"], 1)

    def expanded(algorithm: str) -> float:
        paths = (routing.find_path(graph, s, t, algorithm=algorithm) for r in rounds for s, t in r)
        return float(np.mean([len(path.expanded) for path in paths]))

    counts = (expanded("ucs"), expanded("alt"))
    ratio_row(f"ALT's expansions, {name}", "our UCS", *counts, 10, say="{:,.0f}".format)
