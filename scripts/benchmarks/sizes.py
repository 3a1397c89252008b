"""Every function, command and service at several sizes, on a small and a large network."""

import gc
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import requests

import routing

from .harness import heading, row, span
from .inputs import Inputs
from .loading import BUILD, in_new_process, megabytes
from .serving import coordinates, listening
from .tiling import tiled
from .workloads import COMMANDS, ONCE, PER_ITEM, SERVICES, WHOLE, City

COUNTS = (1, 1000, 100_000)
_LEAST = """
import numba, scipy.sparse, shapely, numpy
from routing.support.groups import Groups
print(Groups(numpy.zeros(1, int), 1).members[0])
"""
Figures = Iterator[tuple[str, str]]


def _least(work: Callable[[], Any]) -> str:
    """Of two runs or, if they are quick, five. The first may prepare what the others use."""
    timer = timeit.Timer(work, "gc.enable()", globals={"gc": gc})
    times = timer.repeat(2, 1)
    return span(min(times + timer.repeat(3 if times[1] < 0.05 else 0, 1)))


def _city(folder: Path) -> City:
    net, random = routing.load(folder / "city.routing"), np.random.default_rng(0)
    streets = net.layout.streets
    corners = np.column_stack(net.layout.junctions[1:])[streets.start[~net.topology.stranded]]

    def scattered(among: np.ndarray, count: int) -> np.ndarray:
        return random.choice(among, count) + random.normal(0, 0.0002, (count, 2))

    away = np.hypot(*(corners - corners[len(corners) // 3]).T)
    near = scattered(corners[np.argsort(away)[:6000]], 1500)
    there_and_back = routing.matrix(net, near[:1], near).T.values + routing.matrix(
        net, near, near[:1]
    )
    near = near[np.isfinite(there_and_back[0])][:1000]
    lines = routing.routes(net, near, np.roll(near, 1, 0)).geometry.set_crs(
        None, allow_override=True
    )
    fixes = lines.segmentize(0.0004).get_coordinates().set_axis(["lon", "lat"], axis=1)
    fixes["time"] = pd.Timestamp("2027-01-04 08:00") + pd.to_timedelta(
        5 * fixes.groupby(level=0).cumcount().to_numpy(), "s"
    )
    fixes = fixes.reset_index(names="trip")[: COUNTS[-1]]
    assert len(fixes) == COUNTS[-1]
    return City(net, scattered(corners, COUNTS[-1]), scattered(corners, 1000), near, fixes, folder)


def _functions(city: City) -> Figures:
    for name, work in (ONCE | WHOLE).items():
        yield name, _least(partial(work, city))


def _batches(city: City) -> Figures:
    for name, work in PER_ITEM.items():
        yield name, " / ".join(_least(partial(work, city, count)) for count in COUNTS)


def _commands(city: City) -> Figures:
    files = {"50": city.near[:50], "near": city.near, "1000": city.others}
    for name, rows in (files | {"100000": city.points, "100000-back": city.points[::-1]}).items():
        pd.DataFrame(rows, columns=["lat", "lon"]).to_csv(city.folder / f"{name}.csv", index=False)
    city.traces(1000).to_csv(city.folder / "fixes.csv", index=False)
    start, goal = (f"{lat},{lon}" for lat, lon in city.near[:2])
    for command in COMMANDS:
        typed = command.replace("TRIP", f"START --to={goal}").replace("START", f"--from={start}")
        name, *arguments = typed.split()
        line = [sys.executable, "-m", "routing", name, "city.routing", *arguments]
        run = partial(subprocess.run, line, cwd=city.folder, check=True, capture_output=True)
        yield f"`{command}`", _least(run)


def _services(city: City) -> Figures:
    command = sys.executable, "-m", "routing", "serve", city.folder / "city.routing"
    with listening(*command) as port, requests.Session() as session:

        def ask(service: str, count: int) -> None:
            points = city.fixes[["lat", "lon"]].to_numpy() if service == "match" else city.near
            path = f"{service}/v1/car/{coordinates(points[:count])}"
            reply = session.get(f"http://127.0.0.1:{port}/{path}")
            assert reply.ok, reply.text

        for service, counts in SERVICES.items():
            times = (_least(partial(ask, service, count)) for count in counts)
            yield f"`{service}`, {' / '.join(f'{n:,}' for n in counts)}", " / ".join(times)


def _measure(source: Path, folder: Path) -> dict[str, dict[str, str]]:
    build = f"source, saved = {str(source)!r}, {str(folder / 'city.routing')!r}{BUILD}"
    seconds, peak, _ = min(in_new_process(build) for _ in range(2))
    city = _city(folder)
    return {
        "One call": {"Junctions": f"{len(city.net.nodes):,}", **dict(_functions(city))},
        "1 / 1,000 / 100,000 items": dict(_batches(city)),
        "Command": {"`build`": f"{span(seconds)}, {megabytes(peak)}", **dict(_commands(city))},
        "HTTP service, coordinates": dict(_services(city)),
    }


def run(inputs: Inputs) -> None:
    small = inputs.data / "osm" / "campo-grande.osm.gz"
    sources = {"Campo Grande": small, "Ten Portos": tiled(inputs.osm("porto"), 10, inputs.scratch)}
    cities = {name: _measure(source, inputs.scratch) for name, source in sources.items()}
    for title, figures in cities["Campo Grande"].items():
        heading("Sizes", title, *cities)
        for work in figures:
            row(work, *(tables[title][work] for tables in cities.values()))
    least = span(min(in_new_process(_LEAST)[0] for _ in range(4)))
    print(f"\nImporting Numba, SciPy and Shapely and calling one cached kernel takes {least}.")
