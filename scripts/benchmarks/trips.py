"""Indexed trips between coordinates beside OSRM, and how the index scales."""

import lzma
import pickle
from typing import Any

import numpy as np
import osrm

import routing

from .engines import osrm_contracted, osrm_engine
from .harness import check_equal, heading, in_turns, ratio_row, row, span, timed
from .inputs import Inputs
from .loading import BUILD, in_new_process, megabytes

ROUTES, SIDE = 1000, 1000


def run(inputs: Inputs) -> None:
    heading("Trips between coordinates, on Porto")
    build_seconds, engine = osrm_contracted(inputs, "porto")[0], osrm_engine(inputs, "porto")
    saved = inputs.scratch / "porto.routing"
    build = f"source, saved = {str(inputs.osm('porto'))!r}, {str(saved)!r}{BUILD}"
    ours = np.median([in_new_process(build)[0] for _ in range(4)][1:])
    ratio_row("File to a saved, indexed network", "OSRM", build_seconds, float(ours))

    net = routing.load(saved)
    points = inputs.residential_points("porto", 5 * 2 * SIDE).reshape(5, 2, SIDE, 2).tolist()
    rounds = [[[tuple(point) for point in side] for side in ends] for ends in points]

    def their_route(origin: Any, destination: Any) -> float:
        coordinates = [origin[::-1], destination[::-1]]
        request = osrm.RouteParameters(
            coordinates=coordinates, overview="full", generate_hints=False
        )
        found = engine.Route(request)["routes"][0]
        return found["duration"] if found["geometry"] else np.nan

    def our_route(origin: Any, destination: Any) -> float:
        try:
            found = routing.route(net, origin, destination, approach=False)
        except routing.NoRoute:
            return np.inf
        return found.time if found.geometry is not None else np.nan

    def their_table(ends: Any) -> Any:
        request = osrm.TableParameters(
            coordinates=[point[::-1] for point in ends[0] + ends[1]],
            sources=list(range(SIDE)),
            destinations=list(range(SIDE, 2 * SIDE)),
            generate_hints=False,
        )
        return engine.Table(request)["durations"]

    contenders = {
        "their routes": lambda ends: list(map(their_route, *ends)),
        "routes": lambda ends: list(map(our_route, *ends)),
        "their table": their_table,
        "table": lambda ends: routing.matrix(net, *ends, approach=False, threads=1),
    }
    seconds, answers = in_turns(contenders, rounds)
    check_equal([np.diag(table) for table in answers["table"]], answers["routes"])
    # The two engines' times differ by design, so they are only held to be alike.
    assert np.mean(np.abs(np.divide(answers["routes"], answers["their routes"]) - 1) < 0.25) > 0.85
    ratio_row(
        "A route with its geometry",
        "OSRM",
        seconds["their routes"] / ROUTES,
        seconds["routes"] / ROUTES,
    )
    ratio_row("A 1,000 x 1,000 matrix", "OSRM", seconds["their table"], seconds["table"])
    _scale(inputs, net, saved)


def _scale(inputs: Inputs, net: routing.Network, saved: Any) -> None:
    heading("Scale", "Work", "Measured")
    many = inputs.points_near_streets("porto", 200_000).reshape(2, -1, 2)
    index = routing.Index(net.graph())
    random = np.random.default_rng(0)
    pairs = random.integers(index.graph.vertices, size=(2, 200_000))
    for name, work in {
        "200,000 distances": lambda threads: index.distance(*pairs, threads=threads),
        "100,000 routes, no geometry": lambda threads: routing.routes(
            net, *many, geometry=False, threads=threads
        ),
        "a 5,000 x 5,000 matrix": lambda threads: (
            routing.matrix(net, *many[:, :5000], threads=threads).shape
        ),
        "a 10,000 x 10,000 matrix": lambda threads: (
            routing.matrix(net, *many[:, :10_000], threads=threads).shape
        ),
    }.items():
        seconds, _ = in_turns({str(n): lambda _, n=n, work=work: work(n) for n in (1, 2)}, range(5))
        row(
            f"Two threads against one, {name}",
            f"{seconds['1'] / seconds['2']:.2f}x ({span(seconds['2'])})",
        )

    trip = many[:, 0].tolist()
    building = min(
        timed(lambda: routing.prepare(routing.load(inputs.osm("porto"))))[0] for _ in range(3)
    )
    opening = min(timed(lambda: routing.load(saved))[0] for _ in range(3))
    answering = min(timed(lambda: routing.route(routing.load(saved), *trip))[0] for _ in range(3))
    row("Opening a saved Porto", f"{span(opening)}, 1/{building / opening:.0f} of building it")
    row("Opening it and a first route", f"{span(answering)}, 1/{building / answering:.0f}")
    way = f"way/{routing.route(net, *trip).edges['osmid'].iloc[10]}"
    closing = min(
        timed(lambda: routing.route(routing.scenario(net, close=way), *trip, algorithm="index"))[0]
        for _ in range(3)
    )
    row("A closure and its first indexed route", f"{span(closing)}, 1/{building / closing:.1f}")

    (points := inputs.scratch / "points.pickle").write_bytes(pickle.dumps(many[:, :10_000]))
    grown = in_new_process(f"saved, points = {str(saved)!r}, {str(points)!r}{LARGE_MATRIX}")[2]
    row("Memory taken by 10,000 x 10,000 lengths", f"{grown:.2f}x the result")

    with lzma.open(inputs.data / "large" / "pace-NE.topology-only.gr.xz", "rt") as lines:
        np.save(
            edges := inputs.scratch / "pace.npy",
            np.loadtxt(lines, np.int32, comments=["p", "c"]) - 1,
        )
    seconds, peak, _ = in_new_process(f"path = {str(edges)!r}{PACE}")
    row("Indexing pace-NE, 1.5M vertices", f"{megabytes(peak)}, {span(seconds)}")


LARGE_MATRIX = """
import pickle, routing
def kilobytes(what):
    return int(next(line for line in open("/proc/self/status") if what in line).split()[1])
net, ends = routing.load(saved), pickle.load(open(points, "rb"))
routing.matrix(net, *ends[:, :40], report="length")
before = kilobytes("VmRSS")
table = routing.matrix(net, *ends, report="length")
print(1024 * (kilobytes("VmHWM") - before) / (8 * table.size))
"""
PACE = """
import numpy as np, routing
from scipy.sparse import csgraph
edges, random = np.load(path), np.random.default_rng(0)
weights = random.integers(1, 1000, edges.size)
graph = routing.Graph.from_arcs(edges.ravel(), edges[:, ::-1].ravel(), weights)
index, targets = routing.Index(graph), random.integers(graph.vertices, size=1000)
assert (index.distance(7, targets) == csgraph.dijkstra(graph.csr, indices=7)[targets]).all()
print(index.path(7, targets[0]).cost)
"""
