"""OSRM and Valhalla, built from the same files that we read. Each build is made once a run."""

import json
import shutil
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

OSRM_HOME = Path(osrm.__file__).parent
OSRM_PROFILES = {"drive": "car", "bike": "bicycle", "walk": "foot"}
VALHALLA_COSTINGS = {"drive": "auto", "bike": "bicycle", "walk": "pedestrian", "truck": "truck"}


def _run(*command: Any) -> None:
    subprocess.run([str(word) for word in command], check=True, capture_output=True)


@cache
def _tidy_copy(inputs: Inputs, city: str) -> Path:
    """Sorted and without negative ids, as both engines need."""
    path = inputs.scratch / f"{city}.osm.pbf"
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
def _extracted(inputs: Inputs, city: str, mode: str) -> tuple[float, Path]:
    """The seconds that osrm-extract took, and the folder that it filled."""
    (folder := inputs.scratch / f"osrm-{city}-{mode}").mkdir()
    source = shutil.copy(_tidy_copy(inputs, city), folder)
    profile = OSRM_HOME / f"share/profiles/{OSRM_PROFILES[mode]}.lua"
    return timed(lambda: _run(OSRM_HOME / "bin/osrm-extract", "-p", profile, source))[0], folder


def _copy_of_extracted(inputs: Inputs, city: str, mode: str, purpose: str) -> Path:
    """OSRM's later steps change their files in place."""
    folder = _extracted(inputs, city, mode)[1]
    return shutil.copytree(folder, folder.with_name(f"{folder.name}-{purpose}")) / f"{city}.osrm"


@cache
def osrm_contracted(inputs: Inputs, city: str) -> tuple[float, Path]:
    """The seconds that extracting and contracting for cars took, and the result."""
    path = _copy_of_extracted(inputs, city, "drive", "contracted")
    contracting = timed(lambda: _run(OSRM_HOME / "bin/osrm-contract", path))[0]
    return _extracted(inputs, city, "drive")[0] + contracting, path


@cache
def osrm_engine(inputs: Inputs, city: str) -> Any:
    """For cars, on a contraction hierarchy, which is OSRM at its quickest."""
    return osrm.OSRM(storage_config=str(osrm_contracted(inputs, city)[1]), use_shared_memory=False)


def untimed_osrm_engine(inputs: Inputs, city: str, mode: str) -> Any:
    """On a partition, which finds the same routes more slowly, and is built far sooner."""
    path = _copy_of_extracted(inputs, city, mode, "partitioned")
    _run(OSRM_HOME / "bin/osrm-partition", path)
    _run(OSRM_HOME / "bin/osrm-customize", path)
    return osrm.OSRM(storage_config=str(path), algorithm="MLD", use_shared_memory=False)


def osrm_customizer(inputs: Inputs, city: str) -> Callable[[Path], None]:
    """Gives OSRM's partitioned car graph the speeds of a file."""
    path = _copy_of_extracted(inputs, city, "drive", "customized")
    _run(OSRM_HOME / "bin/osrm-partition", path)
    return lambda file: _run(OSRM_HOME / "bin/osrm-customize", path, "--segment-speed-file", file)


def osrm_trip(engine: Any, origin: Any, destination: Any) -> tuple[float, float] | None:
    """Seconds and metres."""
    request = osrm.RouteParameters(coordinates=[tuple(origin[::-1]), tuple(destination[::-1])])
    try:
        found = engine.Route(request)["routes"][0]
    except RuntimeError:
        return None
    return found["duration"], found["distance"]


def valhalla_build(source: Path, settings: Path) -> list[str]:
    """Write the settings, and give the command that builds tiles beside them."""
    (tiles := settings.with_suffix(".tiles")).mkdir()
    settings.write_text(json.dumps(valhalla.get_config(tile_extract="", tile_dir=tiles)))
    program = valhalla.PYVALHALLA_DIR / "bin/valhalla_build_tiles"
    return [str(program), "-c", str(settings), str(source)]


@cache
def valhalla_engine(inputs: Inputs, city: str) -> Any:
    settings = inputs.scratch / f"valhalla-{city}.json"
    _run(*valhalla_build(_tidy_copy(inputs, city), settings))
    return valhalla.Actor(settings)


def valhalla_trip(
    engine: Any, mode: str, origin: Any, destination: Any
) -> tuple[float, float] | None:
    locations = [{"lat": lat, "lon": lon} for lat, lon in (origin, destination)]
    try:
        trip = engine.route({"locations": locations, "costing": VALHALLA_COSTINGS[mode]})["trip"]
    except (RuntimeError, valhalla.ValhallaError):
        return None
    return trip["summary"]["time"], 1000 * trip["summary"]["length"]
