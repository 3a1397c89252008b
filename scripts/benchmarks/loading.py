"""From a file to the first route, each in a new process, imports included."""

import subprocess
import sys

import numpy as np

from .harness import check_equal, heading, ratio_row, timed
from .inputs import Inputs

TRIP = "a, b = (41.14957, -8.61123), (41.23506, -8.66836)"
OURS = """
import routing
print(routing.route(routing.load(path), a, b, weight="length").length)
"""
OSMNX = """
import osmnx as ox
graph = ox.graph.graph_from_pbf(path, network_type="drive_service")
def nearest(lat, lon):
    at = graph.nodes
    return min(at, key=lambda n: (at[n]["y"] - lat) ** 2 + ((at[n]["x"] - lon) * 0.75) ** 2)
nodes = ox.shortest_path(graph, nearest(*a), nearest(*b), weight="length")
print(ox.routing.route_to_gdf(graph, nodes)["length"].sum())
"""
BUILD = """
import routing
routing.prepare(routing.load(source)).save(saved)
print(0)
"""
# Not getrusage, whose peak a child inherits from the process that started it.
PEAK = "print(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"


def in_new_process(code: str) -> tuple[float, float, float]:
    """Seconds, peak megabytes, and the number that the code prints."""
    command = [sys.executable, "-c", f"{code}\n{PEAK}"]
    seconds, output = timed(lambda: subprocess.check_output(command, text=True))
    answer, kilobytes = map(float, output.split())
    return seconds, kilobytes / 1024, answer


def megabytes(size: float) -> str:
    return f"{size:,.0f} MB"


def run(inputs: Inputs) -> None:
    heading("Loading")
    setup = f"path = {str(inputs.osm('porto'))!r}\n{TRIP}"
    in_new_process(setup + OURS)
    before = [in_new_process(setup + OURS) for _ in range(2)]
    theirs = in_new_process(setup + OSMNX)
    ours = np.median([*before, *(in_new_process(setup + OURS) for _ in range(2))], axis=0)
    check_equal(ours[2], theirs[2], tolerance=0.05)  # OSMnx obeys fewer rules.
    ratio_row("Porto's file to the first route", "OSMnx", theirs[0], ours[0])
    ratio_row("Peak memory of that", "OSMnx", theirs[1], ours[1], say=megabytes)
