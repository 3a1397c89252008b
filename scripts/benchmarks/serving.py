"""Directions, and the server beside osrm-routed, on Porto."""

import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np
import osrm
import requests
from playwright.sync_api import sync_playwright

import routing

from .engines import OSRM_HOME, osrm_contracted, osrm_engine
from .harness import heading, in_turns, ratio_row, row
from .inputs import Inputs

_EXPLORED = (
    ("41.15,-8.61", "41.18,-8.60"),
    ("41.152,-8.615", "41.22,-8.544"),
    ("41.1,-8.6", "41.35,-8.55"),
)
_NUDGE = """async (key) => {
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  await wait(900);
  const { shown } = document.body.dataset, start = performance.now();
  document.querySelector(".pin.goal").dispatchEvent(new KeyboardEvent("keydown", { key }));
  while (document.body.dataset.shown === shown) await wait(1);
  await new Promise(requestAnimationFrame);
  await wait(0);
  return performance.now() - start;
}"""


@contextmanager
def listening(*command: Any) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    quiet: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*map(str, command), "--port", str(port)], **quiet) as process:
        try:
            while process.poll() is None:
                try:
                    requests.get(f"http://127.0.0.1:{port}/nearest/v1/car/-8.6,41.15", timeout=300)
                    break
                except requests.ConnectionError:
                    time.sleep(0.2)
            yield port
        finally:
            process.terminate()


def _fetch_all(port: int, paths: list[str]) -> None:
    """Over eight connections, by a client that does little."""
    headers = "Host: localhost\r\nConnection: keep-alive\r\n"
    with ExitStack() as stack:
        lines = [
            stack.enter_context(socket.create_connection(("127.0.0.1", port))) for _ in paths[:8]
        ]
        for at in range(len(paths) + len(lines)):
            line = lines[at % len(lines)]
            if at >= len(lines):
                head, _, body = line.recv(2**17).partition(b"\r\n\r\n")
                left = int(re.findall(rb"(?i)content-length: (\d+)", head)[0]) - len(body)
                assert head[9:12] == b"200", body
                while left:
                    left -= len(line.recv(2**17))
            if at < len(paths):
                line.sendall(f"GET {paths[at]} HTTP/1.1\r\n{headers}\r\n".encode())


def coordinates(points: Any) -> str:
    return ";".join(f"{lon:.6f},{lat:.6f}" for lat, lon in points)


def explorer(port: int) -> None:
    heading("The explorer, from a key to the new picture", "Trip", "UCS's nodes", "Median")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for start, goal in _EXPLORED:
            tab = browser.new_page(viewport={"width": 1366, "height": 768})
            tab.goto(f"http://127.0.0.1:{port}/?from={start}&to={goal}")
            tab.wait_for_selector("body[data-ready]")
            times = [tab.evaluate(_NUDGE, key) for key in ["ArrowUp", "ArrowDown"] * 5]
            row(
                *(tab.locator(part).first.inner_text() for part in ("dd", ".count")),
                f"{np.median(times):.0f} ms",
            )
            tab.close()


def run(inputs: Inputs) -> None:
    net, engine = routing.prepare(inputs.network("porto")), osrm_engine(inputs, "porto")
    ends = inputs.residential_points("porto", 6000).reshape(2, -1, 2)
    trips = ends[:, np.isfinite(routing.routes(net, *ends, geometry=False)["time"])].swapaxes(0, 1)
    rounds = [part.tolist() for part in np.split(trips[:2500], 5)]

    def by_osrm(some: Any) -> None:
        for trip in some:
            engine.Route(
                osrm.RouteParameters(coordinates=[tuple(end[::-1]) for end in trip], steps=True)
            )

    heading("Directions and the server")
    seconds, _ = in_turns(
        {
            "theirs": by_osrm,
            "ours": lambda some: [routing.route(net, *trip).steps[0] for trip in some],
        },
        rounds,
    )
    ratio_row(
        "A route with its steps, in the library",
        "OSRM",
        seconds["theirs"] / 500,
        seconds["ours"] / 500,
    )

    net.save(saved := inputs.scratch / "porto.routing")
    routed = OSRM_HOME / "bin/osrm-routed", osrm_contracted(inputs, "porto")[1]
    with (
        listening(*routed, "--ip", "127.0.0.1", "--threads", 1, "--verbosity", "NONE") as theirs,
        listening(sys.executable, "-m", "routing", "serve", saved) as ours,
    ):
        servers: Any = {"theirs": partial(_fetch_all, theirs), "ours": partial(_fetch_all, ours)}
        for work, query in (("", ""), (", with steps", "?steps=true")):
            paths = [
                [f"/route/v1/car/{coordinates(trip)}{query}" for trip in some] for some in rounds
            ]
            seconds, _ = in_turns(servers, paths)
            ratio_row(
                f"A route over HTTP{work}",
                "osrm-routed",
                seconds["theirs"] / 500,
                seconds["ours"] / 500,
            )
        tables = [[f"/table/v1/car/{coordinates(some)}"] for some in np.split(trips[:2000, 0], 20)]
        seconds, _ = in_turns(servers, tables)
        ratio_row("A 100 x 100 table over HTTP", "osrm-routed", seconds["theirs"], seconds["ours"])
        explorer(ours)
