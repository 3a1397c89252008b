"""How far our times and lengths agree with OSRM's, and how far Valhalla's do."""

from typing import Any

import numpy as np

import routing

from .engines import osrm_trip, untimed_osrm_engine, valhalla_engine, valhalla_trip
from .harness import heading, row
from .inputs import Inputs

CITIES = ("heidelberg", "portland", "liechtenstein", "porto")
TRIPS = 300


def our_trip(net: routing.Network, origin: Any, destination: Any) -> tuple[float, float] | None:
    try:
        found = routing.route(net, origin, destination, approach=False)
    except (routing.NoRoute, routing.OffNetwork):
        return None
    return found.time, found.length


def measure(inputs: Inputs, city: str, mode: str) -> np.ndarray:
    """For the first trips that OSRM can route: [trip, (OSRM, ours, Valhalla), (time, length)]."""
    net = inputs.network(city, mode)
    osrm = untimed_osrm_engine(inputs, city, mode)
    valhalla = valhalla_engine(inputs, city)
    results = []
    for trip in inputs.residential_points(city, 4 * TRIPS).reshape(-1, 2, 2).tolist():
        if len(results) < TRIPS and (reference := osrm_trip(osrm, *trip)) and reference[0] > 0:
            others = (our_trip(net, *trip), valhalla_trip(valhalla, mode, *trip))
            results.append([reference, *(other or (np.inf, np.inf) for other in others)])
    return np.array(results)


def run(inputs: Inputs) -> None:
    heading(
        "Agreement with OSRM",
        *("City", "Mode", "Our time within 25%", "Our median time", "Our length within 10%"),
        *("Valhalla's length within 10%", "No route"),
    )
    for mode in ("drive", "bike", "walk"):
        for city in CITIES:
            results = measure(inputs, city, mode)
            ours, valhalla = (results[:, engine] / results[:, 0] for engine in (1, 2))
            row(
                city.title(),
                mode,
                f"{np.mean(abs(ours[:, 0] - 1) <= 0.25):.0%}",
                f"{np.median(ours[:, 0]):.2f}x",
                *(f"{np.mean(abs(engine[:, 1] - 1) <= 0.1):.0%}" for engine in (ours, valhalla)),
                np.isinf(ours[:, 0]).sum(),
            )
