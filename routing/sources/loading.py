"""The public ways of getting a network. Each imports only the reader that it needs."""

import os
import re
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from routing.errors import BadFile, BadInput
from routing.sources import area as areas
from routing.sources.assembly import Recipe
from routing.sources.osm_file import osm_input, read_osm
from routing.sources.osm_network import osm_network
from routing.sources.profile import ProfileLike, chosen_profile
from routing.sources.samples import SAMPLES, sample_path
from routing.streets.container import is_container
from routing.streets.network import Network
from routing.streets.saved import open_saved

_GRAPHML = (".graphml", ".graphml.gz", ".graphml.bz2")
_KINDS = ".osm.pbf, .osm, .osm.gz, .osm.bz2, .graphml or .routing"


def load(
    source: str | PathLike[str],
    *,
    mode: str | None = None,
    profile: ProfileLike | None = None,
    avoid: Iterable[str] = (),
    turns: bool = True,
    traffic_side: str | None = None,
    bbox: Sequence[float] | None = None,
    polygon: Any = None,
) -> Network:
    """Read a network from a file, or a sample: "la-serena" or "helsinki".

    `mode` is "drive" (the default), "bike" or "walk". `turns=False` gives the plain junction graph.
    `bbox` (west, south, east, north) or `polygon` clips the file as it is read.
    """
    path = existing_file(source)
    if path.suffix.lower() == ".routing" or is_container(path):
        others = {
            "profile": profile,
            "traffic_side": traffic_side,
            "bbox": bbox,
            "polygon": polygon,
        }
        return _saved_network(path, mode, turns, others | {"avoid": list(avoid) or None})
    recipe = Recipe(chosen_profile(mode, profile, avoid), turns, traffic_side)
    area = areas.from_options(bbox, polygon)
    is_sample = path == sample_path(str(source))
    name = SAMPLES[str(source).lower()] if is_sample else path.name
    name += "" if area is None else " (clipped)"
    if osm_input(path) is not None:
        return osm_network(read_osm(path, area), recipe, name)
    if path.name.lower().endswith(_GRAPHML):
        from routing.sources.graphs import graph_network, read_graphml

        return graph_network(read_graphml(path), recipe, name, area)
    raise BadFile(f"cannot tell what {path} holds from its name; expected {_KINDS}")


def _saved_network(path: Path, mode: str | None, turns: bool, others: dict[str, Any]) -> Network:
    net = open_saved(path)
    clashes = [name for name, value in others.items() if value is not None]
    clashes += ["mode"] * (mode not in (None, net.mode)) + ["turns"] * (
        not turns and not net.topology.plain
    )
    if clashes:
        raise BadInput(
            f"{path} was built for mode {net.mode!r}; to change {clashes[0]}, build it again"
        )
    return net


def existing_file(source: str | PathLike[str]) -> Path:
    if not isinstance(source, str | PathLike):
        raise BadInput(f"expected a file or the name of a sample, not {type(source).__name__}")
    path = Path(source).expanduser()
    if path.is_file():
        if not os.access(path, os.R_OK):
            raise BadFile(f"cannot read {path}: permission denied")
        if path.stat().st_size == 0:
            raise BadFile(f"{path} is empty")
        return path
    if isinstance(source, str) and (sample := sample_path(source)):
        return sample
    if path.is_dir():
        raise BadFile(f"{path} is a folder, not a file")
    hint = f"; the samples are {' and '.join(SAMPLES)}, and routing.download fetches a place"
    raise BadFile(f"no such file: {path}{'' if looks_like_path(str(source)) else hint}")


def looks_like_path(text: str) -> bool:
    """Whether a name was meant as a file, so that a slip in it is never sent to a geocoder."""
    has_suffix = re.search(r"\.([A-Za-z][A-Za-z0-9]{1,9}|7z)$", text.strip())
    # "Biel/Bienne, Switzerland" is a place.
    has_folder = re.search(r"[/\\]", text) and ", " not in text
    return bool(has_suffix or has_folder or text.startswith(("~", ".", "/")))


def is_local(source: str | PathLike[str]) -> bool:
    """Whether something is to be loaded, as against downloaded."""
    if not isinstance(source, str):
        return True
    return looks_like_path(source) or Path(source).is_file() or sample_path(source) is not None


def download(
    place: str | None = None,
    *,
    point: Sequence[float] | None = None,
    radius: float | None = None,
    bbox: Sequence[float] | None = None,
    polygon: Any = None,
    mode: str | None = None,
    profile: ProfileLike | None = None,
    avoid: Iterable[str] = (),
    turns: bool = True,
    traffic_side: str | None = None,
) -> Network:
    """Download streets from OpenStreetMap, through OSMnx and under its `settings`.

    Give a place, a place or `point` (lat, lon) with a `radius` in metres, a `bbox` (west, south,
    east, north) or a `polygon`. The other options are those of `load`.
    """
    from routing.sources.osmnx_session import osmnx_session
    from routing.sources.overpass import download_extract, find_place

    recipe = Recipe(chosen_profile(mode, profile, avoid), turns, traffic_side)
    if sum(where is not None for where in (place, point, bbox, polygon)) != 1:
        raise BadInput("give exactly one of place, point, bbox and polygon")
    if place is not None and not (isinstance(place, str) and place.strip()):
        raise BadInput(f"place must be a name, not {place!r}; for coordinates use point=")
    if place is None and (point is None) != (radius is None):
        raise BadInput("point needs a radius in metres, and radius needs a point or a place")
    area, name = areas.from_options(bbox, polygon), "the downloaded area"
    if point is not None and radius is not None:
        area = areas.around(point, radius)
    with osmnx_session() as session:
        if area is None:
            area, name = find_place(session, str(place), radius)
        extract = download_extract(session, area, recipe)
    return osm_network(extract, recipe, name)


def from_networkx(
    graph: Any,
    *,
    mode: str | None = None,
    profile: ProfileLike | None = None,
    avoid: Iterable[str] = (),
    turns: bool = True,
    traffic_side: str | None = None,
) -> Network:
    """Make a network of an OSMnx graph, projected or not. The options are those of `load`."""
    from routing.sources.graphs import graph_network

    recipe = Recipe(chosen_profile(mode, profile, avoid), turns, traffic_side)
    return graph_network(graph, recipe, getattr(graph, "name", "") or "the graph")
