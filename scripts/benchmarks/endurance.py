"""Ten minutes of good and bad requests to the server."""

import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import psutil
import requests

import routing

from .harness import heading, row
from .inputs import Inputs
from .serving import listening

MINUTES, CLIENTS = 10, 3
_TELLING = ["steps=true", "annotations=true", "geometries=geojson", "overview=full"]
_OPTIONS = {
    "route": [*_TELLING, "alternatives=2", "continue_straight=false"],
    "table": ["annotations=distance,duration", "sources=0", "destinations=1;1"],
    "nearest": ["number=7"],
    "trip": [*_TELLING, "roundtrip=false", "source=first", "destination=last"],
    "match": [*_TELLING, "gaps=ignore"],
}
_STATES = ["view=directions", "view=reach", "right=greedy", "left=bfs", "weight=length"]
_DEBRIS = [*"0919;;,,.-=&e%/(", "", "nan", "1e999", "%00", "%ff", "é"]


def _addresses(points: list[list[float]], chance: random.Random) -> Iterator[str]:
    while True:
        service = chance.choice([*_OPTIONS, "route", "route", "explorer"])
        count = 1 if service == "nearest" else chance.choice([2, 2, 3, 9])
        lat, lon = chance.choice(points)
        close = [(lat + at * 4e-4 * chance.randrange(2), lon) for at in range(count)]
        some = chance.choice([chance.sample(points, count), close])
        if service == "explorer":
            ends = "from={},{}&to={},{}".format(*some[0], *some[1])
            closed = f"&close={lat},{lon}" * (chance.random() < 0.05)
            address = f"explorer/view?{ends}&{chance.choice(_STATES)}{closed}"
        else:
            query = [option for option in _OPTIONS[service] if chance.random() < 0.4]
            if chance.random() < 0.2:
                query.append("bearings=" + ";".join(f"{chance.randrange(360)},60" for _ in some))
            coordinates = ";".join(f"{lon:.6f},{lat:.6f}" for lat, lon in some)
            address = f"{service}/v1/car/{coordinates}?{'&'.join(query)}"
        while chance.random() < 0.4:
            at = chance.randrange(len(address))
            address = address[:at] + chance.choice(_DEBRIS) + address[at + chance.randrange(3) :]
        yield address


def run(inputs: Inputs) -> None:
    routing.prepare(inputs.network("porto")).save(saved := inputs.scratch / "porto.routing")
    points, statuses = inputs.residential_points("porto", 5000).tolist(), Counter[int]()
    with listening(sys.executable, "-m", "routing", "serve", saved) as port:
        server, end = psutil.Process().children()[-1], time.monotonic() + 60 * MINUTES

        def client(seed: int) -> None:
            with requests.Session() as session:
                for address in _addresses(points, random.Random(seed)):
                    if time.monotonic() > end:
                        return
                    status = session.get(f"http://127.0.0.1:{port}/{address}").status_code
                    statuses[status] += 1
                    if status >= 500:
                        print(address, flush=True)
                    time.sleep(0.02)

        heading("The server under mixed requests", "Minute", "Memory", "Replies by status")
        with ThreadPoolExecutor() as pool:
            clients = [pool.submit(client, seed) for seed in range(CLIENTS)]
            for minute in range(1, MINUTES + 1):
                time.sleep(60)
                row(minute, f"{server.memory_info().rss / 1e6:.0f} MB", dict(statuses))
            for each in clients:
                each.result()
