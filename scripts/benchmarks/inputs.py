"""The networks that are measured on. docs/benchmarks.md says where each comes from."""

import gzip
from functools import cache
from pathlib import Path

import numpy as np
import osmium

import routing


class Inputs:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch = data, scratch
        self.new_york = cache(self.new_york)

    def osm(self, city: str) -> Path:
        return self.data / "osm" / f"{city}.osm.pbf"

    def network(self, city: str, mode: str = "drive", turns: bool = True) -> routing.Network:
        return _loaded(self.osm(city), mode, turns)

    def new_york(self) -> routing.Graph:
        def table(name: str, mark: str) -> np.ndarray:
            with gzip.open(self.data / "large" / name, "rt") as lines:
                return np.loadtxt((line[2:] for line in lines if line[0] == mark), np.int64).T

        tail, head, weight = table("ny-rebuilt.gr.gz", "a")
        _, lon, lat = table("ny-rebuilt.co.gz", "v") / 1e6
        return routing.Graph.from_arcs(tail - 1, head - 1, weight, lat=lat, lon=lon)

    def residential_points(self, city: str, count: int, seed: int = 0) -> np.ndarray:
        """(lat, lon) half-way along random residential streets, from the raw file."""
        return np.random.default_rng(seed).choice(_residential_middles(self.osm(city)), count)

    def points_near_streets(self, city: str, count: int, seed: int = 0) -> np.ndarray:
        """Residential points, each moved by some 30 m, as addresses are."""
        moved = np.random.default_rng(seed).normal(0, 0.0003, (count, 2))
        return self.residential_points(city, count, seed) + moved


@cache
def _loaded(path: Path, mode: str, turns: bool) -> routing.Network:
    return routing.load(path, mode=mode, turns=turns)


@cache
def _residential_middles(path: Path) -> np.ndarray:
    ways = osmium.FileProcessor(path).with_locations()
    middles = []
    for way in ways.with_filter(osmium.filter.TagFilter(("highway", "residential"))):
        if way.is_way() and len(way.nodes) > 1:
            a, b = (way.nodes[len(way.nodes) // 2 + step].location for step in (-1, 0))
            if a.valid() and b.valid():
                middles.append(((a.lat + b.lat) / 2, (a.lon + b.lon) / 2))
    return np.array(middles)
