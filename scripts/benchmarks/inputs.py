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
        self.network, self.new_york = cache(self.network), cache(self.new_york)

    def osm(self, city: str) -> Path:
        return self.data / "osm" / f"{city}.osm.pbf"

    def network(self, city: str, mode: str = "drive", turns: bool = True) -> routing.Network:
        return routing.load(self.osm(city), mode=mode, turns=turns)

    def new_york(self) -> routing.Graph:
        def table(name: str, mark: str) -> np.ndarray:
            with gzip.open(self.data / "large" / name, "rt") as lines:
                return np.loadtxt((line[2:] for line in lines if line[0] == mark), np.int64).T

        tail, head, weight = table("ny-rebuilt.gr.gz", "a")
        _, lon, lat = table("ny-rebuilt.co.gz", "v") / 1e6
        return routing.Graph.from_arcs(tail - 1, head - 1, weight, lat=lat, lon=lon)

    def residential_points(self, city: str, count: int, seed: int = 0) -> np.ndarray:
        """(lat, lon) half-way along random residential streets, from the raw file."""
        ways = osmium.FileProcessor(self.osm(city)).with_locations()
        middles = []
        for way in ways.with_filter(osmium.filter.TagFilter(("highway", "residential"))):
            if way.is_way() and len(way.nodes) > 1:
                a, b = (way.nodes[len(way.nodes) // 2 + step].location for step in (-1, 0))
                if a.valid() and b.valid():
                    middles.append(((a.lat + b.lat) / 2, (a.lon + b.lon) / 2))
        return np.random.default_rng(seed).choice(middles, count)

    def points_near_streets(self, city: str, count: int, seed: int = 0) -> np.ndarray:
        """Residential points, each moved by some 30 m, as addresses are."""
        moved = np.random.default_rng(seed).normal(0, 0.0003, (count, 2))
        return self.residential_points(city, count, seed) + moved
