"""Porto's pages in Chromium, which must be on PATH: their size, first drawing and panning."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

import routing

from .harness import heading, row, timed
from .inputs import Inputs

TRIP = (41.14957, -8.61123), (41.23506, -8.66836)
RECORD_FRAMES = """window.frames_ = [];
(function next(now) { frames_.push(now); requestAnimationFrame(next); })(performance.now());"""


def pages(net: routing.Network) -> dict[str, Any]:
    stations, works = net.nodes.sample(30, random_state=0), routing.scenario(net, close="motorway")
    after, before = (routing.nearest(each, "junctions", stations) for each in (works, net))
    return {
        "A route": partial(routing.draw, routing.route(net, *TRIP)),
        "UCS and A*": partial(routing.draw, routing.compare(net, *TRIP)),
        "Betweenness": partial(routing.draw, routing.betweenness(net, samples=200)),
        "Every junction, before and after": partial(routing.draw, after, before=before),
    }


def frames_of_a_drag(tab: Any) -> Any:
    """Milliseconds between frames, in a drag across the first map two zoom levels in."""
    tab.evaluate("void routingPage.maps[0].zoomIn(2, {animate: false})")
    tab.wait_for_timeout(500)
    x, y, width, height = tab.locator(".map").first.bounding_box().values()
    tab.mouse.move(x + 0.1 * width, y + height / 2)
    tab.mouse.down()
    tab.evaluate(RECORD_FRAMES)
    tab.mouse.move(x + 0.9 * width, y + height / 2, steps=60)
    return np.diff(tab.evaluate("frames_"))


def run(inputs: Inputs) -> None:
    heading("Pages", "Page", "Size", "Made in", "Drawn in", "Median frame", "Longest frame")
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        path = Path(folder, "page.html")
        for name, draw in pages(routing.load(inputs.osm("porto"))).items():
            made = min(timed(lambda draw=draw: draw().save(path))[0] for _ in range(2))
            tab = browser.new_page(viewport={"width": 1366, "height": 768})
            tab.goto(path.as_uri())
            tab.wait_for_selector("body[data-ready]")
            tab.evaluate("new Promise(requestAnimationFrame)")
            drawn, frames = tab.evaluate("performance.now()") / 1000, frames_of_a_drag(tab)
            times = f"{made:.2f} s", f"{drawn:.2f} s", f"{np.median(frames):.0f} ms"
            row(name, f"{path.stat().st_size / 1e6:.1f} MB", *times, f"{frames.max():.0f} ms")
            tab.close()
