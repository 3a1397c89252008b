"""Take the screenshots in docs/images. Needs the test dependencies, and chromium on PATH."""

import io
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image
from playwright.sync_api import sync_playwright

import routing

IMAGES = Path(__file__).parents[1] / "docs" / "images"
TRIP = ((-29.9027, -71.2519), (-29.9673, -71.3376))


def shoot(
    browser: Any, name: str, result: Any, height: int = 860, step: int = 0, **options: Any
) -> None:
    with TemporaryDirectory() as folder:
        routing.draw(result, **options).save(path := Path(folder) / "page.html")
        shoot_address(browser, name, path.as_uri(), height, step)


def shoot_address(browser: Any, name: str, address: str, height: int = 860, step: int = 0) -> None:
    tab = browser.new_page(viewport={"width": 1360, "height": height})
    tab.goto(address)
    tab.wait_for_selector("body[data-ready]")
    if step:
        tab.get_by_label("Order").check()
        tab.fill("#step", str(step))
    tab.wait_for_timeout(400)
    Image.open(io.BytesIO(tab.screenshot())).save(IMAGES / f"{name}.webp", quality=88)


def shoot_explorer(browser: Any) -> None:
    command = [sys.executable, "-m", "routing", "serve", "la-serena", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(word for line in server.stderr for word in line.split() if "://" in word)
            state = "from={},{}&to={},{}&weight=length&right=weighted-astar&inflation=1.25"
            shoot_address(browser, "explorer", f"{address}?{state.format(*TRIP[0], *TRIP[1])}")
        finally:
            server.terminate()


def textbook_searches() -> Any:
    arcs = [("A", "D", 3), ("A", "B", 5), ("D", "E", 2), ("D", "F", 2)]
    arcs += [("B", "C", 1), ("E", "B", 4), ("F", "G", 3), ("C", "G", 8)]
    h = {"A": 8, "B": 0, "C": 8, "D": 5, "E": 0, "F": 3, "G": 0}
    graph, algorithms = routing.Graph.from_edges(arcs), ["ucs", "greedy", "astar"]
    return routing.compare(graph, "A", "G", algorithms=algorithms, heuristic=h)


def pictures() -> dict[str, dict[str, Any]]:
    net = routing.load("la-serena")
    by_length = routing.compare(net, *TRIP, weight="length")
    uninformed, hasty = ["ucs", "bfs", "bidirectional"], ["astar", "weighted-astar", "greedy"]
    walk = routing.load("helsinki", mode="walk")
    cafes = routing.places("helsinki", tags="amenity=cafe")
    pharmacies = routing.places("helsinki", tags="amenity=pharmacy")
    ends = [net.nodes.sample(5000, random_state=seed) for seed in (0, 1)]

    def loaded(network: routing.Network) -> Any:
        return routing.flows(network, *ends)

    return {
        "compare": {"result": by_length},
        "playback": {"result": by_length, "step": 4000},
        "uninformed": {"result": routing.compare(net, *TRIP, algorithms=uninformed), "height": 760},
        "hasty": {
            "result": routing.compare(net, *TRIP, algorithms=hasty, weight="length"),
            "height": 760,
        },
        "landmarks": {"result": routing.compare(net, *TRIP, algorithms=["astar", "alt"])},
        "study": {"result": routing.study(net), "height": 1260},
        "isochrones": {"result": routing.isochrones(net, TRIP[0], minutes=[4, 8, 12])},
        "accessibility": {
            "result": routing.accessibility(walk, None, cafes, minutes=4, decay="linear")
        },
        "closure": {
            "result": loaded(routing.scenario(net, close="Ruta 5 Norte")),
            "before": loaded(net),
        },
        "nearest": {
            "result": routing.nearest(walk, "junctions", pharmacies),
            "title": "To the chemist's",
            "theme": "light",
            "breaks": [3, 6, 9],
        },
        "textbook": {"result": textbook_searches(), "height": 760, "theme": "light"},
        "route": {"result": routing.route(net, *TRIP), "height": 700},
    }


if __name__ == "__main__":
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        for name, options in pictures().items():
            shoot(chromium, name, **options)
        shoot_explorer(chromium)
