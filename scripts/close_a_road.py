"""What does closing a main road do?"""

import argparse
from pathlib import Path

import numpy as np

import routing

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("city", nargs="?", default="la-serena", help="an OSM file, a sample or a place")
parser.add_argument("street", nargs="?", help="by default, the one with the most traffic")
given = parser.parse_args()

city = given.city
get = routing.load if city in ("la-serena", "helsinki") or Path(city).suffix else routing.download
net = get(city)
origins, destinations = (net.nodes.sample(5000, replace=True, random_state=seed) for seed in (0, 1))

before = routing.flows(net, origins, destinations)
traffic = (before["mean_flow"] * before["length"]).groupby(before["name"]).sum()
road = given.street or traffic.idxmax()
closed = routing.scenario(net, close=road)
after = routing.flows(closed, origins, destinations)

was, now = (
    routing.routes(n, origins, destinations, geometry=False)["time"].to_numpy()
    for n in (net, closed)
)
delay = now[np.isfinite(was)] - was[np.isfinite(was)]
slower = delay[np.isfinite(delay) & (delay > 1)]
minutes = slower.mean() / 60 if len(slower) else 0
print(f"Closing {road} slows {len(slower):,} of {len(delay):,} trips by {minutes:.1f} minutes each")
print(f"on average, and leaves {np.isinf(delay).sum():,} with no route.")

routing.draw(after, before=before).save("close-a-road.html")
print("Wrote close-a-road.html")
