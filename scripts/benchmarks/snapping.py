"""Snapping beside OSRM's Nearest."""

import numpy as np
import osrm

import routing

from .engines import osrm_engine
from .harness import heading, in_turns, ratio_row
from .inputs import Inputs

POINTS, OSRM_POINTS = 100_000, 5_000


def run(inputs: Inputs) -> None:
    heading("Snapping")
    net = inputs.network("porto")
    engine = osrm_engine(inputs, "porto")

    def theirs(points: np.ndarray) -> list[float]:
        requests = (
            osrm.NearestParameters(coordinates=[(lon, lat)], generate_hints=False)
            for lat, lon in points[:OSRM_POINTS].tolist()
        )
        return [engine.Nearest(request)["waypoints"][0]["distance"] for request in requests]

    rounds = [inputs.points_near_streets("porto", POINTS, seed) for seed in range(5)]
    seconds, answers = in_turns({"ours": lambda p: routing.snap(net, p), "osrm": theirs}, rounds)
    ours = np.array([snapped["distance"][:OSRM_POINTS] for snapped in answers["ours"]])
    # The rest are beside streets that only one of us shuns.
    agreeing = np.mean(np.abs(ours - answers["osrm"]) < 0.5)
    assert agreeing > 0.95, agreeing
    work = f"A point, of {POINTS:,} on Porto ({agreeing:.1%} within 0.5 m of OSRM's distance)"
    ratio_row(work, "OSRM", seconds["osrm"] / OSRM_POINTS, seconds["ours"] / POINTS)
