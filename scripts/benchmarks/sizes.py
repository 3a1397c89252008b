"""Every function and command at several sizes, to show that time grows no faster than the job."""

import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import routing

from .harness import heading, row, span, timed
from .inputs import Inputs
from .loading import BUILD, in_new_process, megabytes
from .tiling import tiled

COUNTS = (1, 1000, 100_000)

# Each takes a network, so many points, and 1,000 others.
PER_POINT: dict[str, Callable[[Any, Any, Any], Any]] = {
    "snap": lambda net, points, _: routing.snap(net, points),
    "routes, no geometry": lambda net, points, _: routing.routes(
        net, points, np.roll(points, 1, 0), geometry=False
    ),
    "matrix to 1,000": lambda net, points, others: routing.matrix(net, points, others),
    "isochrones": lambda net, points, _: routing.isochrones(net, points),
    "nearest 3 of 1,000": lambda net, points, others: routing.nearest(net, points, others, k=3),
    "accessibility to 1,000": lambda net, points, others: routing.accessibility(
        net, points, others, minutes=10
    ),
    "flows": lambda net, points, _: routing.flows(net, points, np.roll(points, 1, 0)),
}
ONCE: dict[str, Callable[[Any, Any], Any]] = {
    "route by A*": lambda net, trip: routing.route(net, *trip, algorithm="astar").steps,
    "route by the index": lambda net, trip: routing.route(net, *trip).steps,
    "compare and its page": lambda net, trip: (
        routing.draw(routing.compare(net, *trip)).get_root().render()
    ),
    "scenario and a route": lambda net, trip: routing.route(
        routing.scenario(net, speeds={"primary": 30}), *trip
    ),
    "betweenness, 100 samples": lambda net, _: routing.betweenness(net, samples=100),
    "study, 20 trips": lambda net, _: routing.study(net, trips=20),
}
COMMANDS = {
    "route": "--from={start} --to={goal}",
    "compare": "--from={start} --to={goal} -o page.html",
    "info": "",
    "matrix": "1000.csv -o times.parquet",
    "routes": "100000.csv 100000-back.csv --no-geometry -o out.csv",
    "snap": "100000.csv -o out.csv",
    "isochrones": "--from={start} -o page.html",
    "nearest": "100000.csv 1000.csv -k 3 -o out.csv",
    "accessibility": "100000.csv 1000.csv --minutes 10 -o page.html",
    "flows": "100000.csv 100000-back.csv -o page.html",
}
LEAST = """
import numba, scipy.sparse, shapely, numpy
from routing.support.groups import Groups
print(Groups(numpy.zeros(1, int), 1).members[0])
"""


def _least(work: Callable[[], Any]) -> float:
    first = timed(work)[0]
    return min([first, *(timed(work)[0] for _ in range(2 if first < 3 else 1))])


def _measure(source: Any, folder: Path) -> dict[str, str]:
    saved = folder / "city.routing"
    random = np.random.default_rng(0)
    build = f"source, saved = {str(source)!r}, {str(saved)!r}{BUILD}"
    seconds, peak, _ = min(in_new_process(build) for _ in range(2))
    net = routing.load(saved)
    figures = {
        "Junctions": f"{len(net.nodes):,}",
        "`routing build`": f"{span(seconds)}, {megabytes(peak)}",
    }
    points = random.choice(net.nodes[["lat", "lon"]].to_numpy(), COUNTS[-1]) + random.normal(
        0, 0.0002, (COUNTS[-1], 2)
    )
    trip, others = points[:2], points[-1000:]
    for name, once in ONCE.items():
        figures[name] = span(_least(lambda once=once: once(net, trip)))
    for name, work in PER_POINT.items():
        times = (
            _least(lambda work=work, count=count: work(net, points[:count], others))
            for count in COUNTS
        )
        figures[name] = " / ".join(map(span, times))

    for name, rows in (("1000", others), ("100000", points), ("100000-back", points[::-1])):
        pd.DataFrame(rows, columns=["lat", "lon"]).to_csv(folder / f"{name}.csv", index_label="id")
    start, goal = (",".join(map(str, point)) for point in trip)
    for name, arguments in COMMANDS.items():
        line = [
            sys.executable,
            "-m",
            "routing",
            name,
            saved,
            *arguments.format(start=start, goal=goal).split(),
        ]
        seconds = _least(
            lambda line=line: subprocess.run(line, cwd=folder, check=True, capture_output=True)
        )
        shown = f"{name} {re.sub('--(from|to)=.[a-z]+. ?', '', arguments)}".strip()
        figures[f"`routing {shown}`"] = span(seconds)
    return figures


def run(inputs: Inputs) -> None:
    porto = inputs.osm("porto")
    sources = {
        "La Serena": "la-serena",
        "Porto": porto,
        "Porto x 10": tiled(porto, 10, inputs.scratch),
    }
    table = {name: _measure(source, inputs.scratch) for name, source in sources.items()}
    heading("Sizes", "With an index; 1 / 1,000 / 100,000 points", *table)
    for work in table["Porto"]:
        row(work, *(figures[work] for figures in table.values()))
    least = min(in_new_process(LEAST)[0] for _ in range(4))
    print(
        f"\nImporting Numba, SciPy and Shapely and calling one cached kernel takes {span(least)}."
    )
