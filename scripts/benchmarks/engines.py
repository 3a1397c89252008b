"""OSRM and Valhalla, built from the same files that we read."""

import json
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import osmium
import osrm
import valhalla

from .harness import timed
from .inputs import Inputs

OSRM_PROFILES = {"drive": "car", "bike": "bicycle", "walk": "foot"}
VALHALLA_COSTINGS = {"drive": "auto", "bike": "bicycle", "walk": "pedestrian", "truck": "truck"}


def _run(*command: Any) -> None:
    subprocess.run([str(word) for word in command], check=True, capture_output=True)


def _tidy_copy(inputs: Inputs, city: str, engine: str) -> Path:
    """Sorted and without negative ids, as both engines need."""
    path = inputs.scratch / engine / f"{city}.osm.pbf"
    path.parent.mkdir(exist_ok=True, parents=True)
    objects = osmium.MergeInputReader()
    objects.add_file(str(inputs.osm(city)))
    negative = any(item.id < 0 for item in osmium.FileProcessor(inputs.osm(city)))
    with osmium.SimpleWriter(path, overwrite=True) as writer:
        objects.apply(_Positive(writer) if negative else writer)
    return path


class _Positive:
    def __init__(self, writer: osmium.SimpleWriter) -> None:
        self.writer = writer

    def node(self, node: Any) -> None:
        if node.id > 0:
            self.writer.add(node)

    def way(self, way: Any) -> None:
        if way.id > 0:
            self.writer.add(way.replace(nodes=[node.ref for node in way.nodes if node.ref > 0]))

    def relation(self, relation: Any) -> None:
        if relation.id > 0 and all(member.ref > 0 for member in relation.members):
            self.writer.add(relation)


@cache
def osrm_engine(inputs: Inputs, city: str, mode: str = "drive") -> tuple[float, Any]:
    """The seconds that extracting and contracting took, and the engine."""
    home = Path(osrm.__file__).parent
    path = _tidy_copy(inputs, city, f"osrm-{mode}")
    prepared = path.with_name(f"{city}.osrm")

    def build() -> None:
        _run(
            home / "bin/osrm-extract",
            "-p",
            home / f"share/profiles/{OSRM_PROFILES[mode]}.lua",
            path,
        )
        _run(home / "bin/osrm-contract", prepared)

    return timed(build)[0], osrm.OSRM(storage_config=str(prepared), use_shared_memory=False)


def osrm_customizer(inputs: Inputs, city: str) -> Callable[[Path], None]:
    """Gives OSRM's partitioned car graph the speeds of a file."""
    home, path = Path(osrm.__file__).parent, _tidy_copy(inputs, city, "osrm-partitioned")
    prepared = path.with_name(f"{city}.osrm")
    _run(home / "bin/osrm-extract", "-p", home / "share/profiles/car.lua", path)
    _run(home / "bin/osrm-partition", prepared)
    return lambda file: _run(home / "bin/osrm-customize", prepared, "--segment-speed-file", file)


def osrm_trip(engine: Any, origin: Any, destination: Any) -> tuple[float, float] | None:
    """Seconds and metres."""
    request = osrm.RouteParameters(coordinates=[tuple(origin[::-1]), tuple(destination[::-1])])
    try:
        found = engine.Route(request)["routes"][0]
    except RuntimeError:
        return None
    return found["duration"], found["distance"]


@cache
def valhalla_engine(inputs: Inputs, city: str) -> Any:
    path = _tidy_copy(inputs, city, f"valhalla-{city}")
    (tiles := path.with_name("tiles")).mkdir(exist_ok=True)
    settings = valhalla.get_config(tile_extract="", tile_dir=tiles)
    (settings_path := path.with_name("valhalla.json")).write_text(json.dumps(settings))
    _run(valhalla.PYVALHALLA_DIR / "bin/valhalla_build_tiles", "-c", settings_path, path)
    return valhalla.Actor(settings_path)


def valhalla_trip(
    engine: Any, mode: str, origin: Any, destination: Any
) -> tuple[float, float] | None:
    locations = [{"lat": lat, "lon": lon} for lat, lon in (origin, destination)]
    try:
        trip = engine.route({"locations": locations, "costing": VALHALLA_COSTINGS[mode]})["trip"]
    except (RuntimeError, valhalla.ValhallaError):
        return None
    return trip["summary"]["time"], 1000 * trip["summary"]["length"]
