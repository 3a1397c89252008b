"""A morning's deliveries for three vans, to made-up customers."""

import argparse

import numpy as np

import routing

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("city", nargs="?", default="la-serena", help="an OSM file or a sample")
net = routing.load(parser.parse_args().city)

random = np.random.default_rng(0)
places = net.nodes[["lat", "lon"]].sample(61, random_state=0)
depot, stops = places.iloc[0], places.iloc[1:]
stops["parcels"] = random.integers(1, 5, len(stops))
stops["slot"] = random.choice(["", "08:00-10:00", "10:00-12:00", "before 9"], len(stops))

plan = routing.tour(
    net,
    stops,
    start=depot,
    end=depot,
    vehicles=3,
    capacity=60,
    demand="parcels",
    service_minutes=3,
    window="slot",
    depart="08:00",
    finish="13:00",
)
print(plan.headline)
print(plan.vehicles[["stops", "load", "leaves", "arrives"]])
for stop, reason in plan.unserved["reason"].items():
    print(f"Not served: {stop}, as {reason}")

plan.save("drivers")
routing.draw(plan).save("delivery-round.html")
print("Wrote delivery-round.html and the folder drivers")
