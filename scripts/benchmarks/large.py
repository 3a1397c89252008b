"""Ten and a hundred Portos, beside Valhalla and osmium."""

import shutil
import subprocess
from pathlib import Path

import routing

from .engines import valhalla_build
from .harness import heading, ratio_row, row, span, timed
from .inputs import Inputs
from .loading import BUILD, in_new_process, megabytes
from .tiling import tiled

TRIP = (41.15, -8.61), (41.2, -12.55)
ONE_PORTO = (-59, 40, -58, 42)

COMMAND = """
import resource, subprocess
subprocess.run(command, check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
AGAINST_SCIPY = """
import numpy as np, routing
from scipy.sparse import csgraph
from routing.search.terminals import Terminals
net, random = routing.load(saved), np.random.default_rng(0)
graph, metric = net.graph(), net.costing("time").metric
sources, targets = (random.integers(graph.vertices, size=count) for count in (3, 1000))
for source, right in zip(sources, csgraph.dijkstra(graph.csr, indices=sources)[:, targets]):
    paths = metric.paths(Terminals.at(np.full(len(targets), source)), Terminals.at(targets))
    np.testing.assert_allclose(paths[0], right, rtol=1e-10)
    sums = [graph.weight[arcs].sum() for arcs in np.split(paths[3], paths[2][1:-1])]
    np.testing.assert_allclose(sums, np.nan_to_num(right, posinf=0), rtol=1e-10)
print(len(sources) * len(targets))
"""


def _build(source: Path, saved: Path) -> tuple[float, float, float]:
    return in_new_process(f"source, saved = {str(source)!r}, {str(saved)!r}{BUILD}")


def _valhalla(source: Path, folder: Path) -> tuple[float, float]:
    command = valhalla_build(source, folder / "valhalla-large.json")
    seconds, _, peak = in_new_process(f"command = {command!r}{COMMAND}")
    return seconds, peak


def run(inputs: Inputs) -> None:
    porto, saved = inputs.osm("porto"), inputs.scratch / "large.routing"
    ten, hundred = (tiled(porto, copies, inputs.scratch) for copies in (10, 100))
    heading("Large extracts")
    seconds, peak, _ = min(_build(ten, saved) for _ in range(2))
    theirs = _valhalla(ten, inputs.scratch)
    ratio_row("Ten Portos: build", "Valhalla", theirs[0], seconds)
    ratio_row("Ten Portos: peak memory", "Valhalla", theirs[1], peak, say=megabytes)
    opening = min(timed(lambda: routing.route(routing.load(saved), *TRIP))[0] for _ in range(4))
    ratio_row("Ten Portos: opening and a first route", "our build", seconds, opening)

    if shutil.which("osmium"):
        box, cut = ",".join(map(str, ONE_PORTO)), inputs.scratch / "cut.osm.pbf"
        command = ["osmium", "extract", f"--bbox={box}", hundred, "-o", cut]
        extracting = timed(lambda: subprocess.run(command, check=True, capture_output=True))[0]
        routing.load(porto, bbox=(-9, 40, -8, 42))  # Clipping has kernels of its own to compile.
        whole = min(timed(lambda: routing.load(porto))[0] for _ in range(2))
        clipped, net = timed(lambda: routing.load(hundred, bbox=ONE_PORTO))
        assert net.info()["street_km"] == routing.load(porto).info()["street_km"]
        ratio_row(
            "Cutting one Porto out of a hundred", "osmium extract", extracting, clipped - whole
        )

    heading("A hundred Portos", "Work", "Measured")
    seconds, peak, _ = _build(hundred, saved)
    row("Build", f"{span(seconds)}, {megabytes(peak)}")
    agreeing = in_new_process(f"saved = {str(saved)!r}{AGAINST_SCIPY}")[2]
    row("Paths that agree with SciPy's costs", f"all {agreeing:,.0f}")
