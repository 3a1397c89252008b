"""The public ways of getting a network. Each imports only the reader that it needs."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from routing.profiles.profile import ProfileLike, chosen_profile, saved_profile
from routing.sources import area as areas
from routing.sources.assembly import BuildOptions
from routing.sources.osm.building import osm_network
from routing.sources.osm.files import is_osm_file, open_osm
from routing.sources.osm.reading import read_streets
from routing.sources.osm.scenery import read_scenery
from routing.sources.samples import SAMPLES, file_or_sample, sample_path
from routing.streets.container import is_container
from routing.streets.network import Network
from routing.streets.opening import open_saved
from routing.support import checks
from routing.support.errors import BadFile, BadInput
from routing.tables.file_names import GIS_FILES, kind_of

_KINDS = ".osm.pbf, .osm, .osm.gz, .osm.bz2, Overpass's .json, .graphml, .routing or a GIS layer"
_LINE_OPTIONS = {"direction", "speed", "speed_unit", "name", "highway", "level", "tolerance"}


def load(
    source: str | PathLike[str],
    *,
    mode: str | None = None,
    profile: ProfileLike | None = None,
    avoid: Iterable[str] = (),
    turns: bool | None = None,
    traffic_side: str | None = None,
    elevation: Any = None,
    bbox: Sequence[float] | None = None,
    polygon: Any = None,
    **line_options: Any,
) -> Network:
    """Read a network from a file, or a sample: "la-serena" or "helsinki".

    The file is OpenStreetMap's (.osm.pbf, .osm, Overpass's .json), OSMnx's .graphml, a saved
    .routing network or a GIS layer of centrelines.

    `mode` is "drive" (the default), "truck", "bike", "walk" or "wheelchair". `profile` has other
    rules and speeds: a TOML file, or what `routing.profile` gives. `avoid` removes any of "tolls",
    "ferries", "motorways" and "steps". `turns=False` gives the plain junction graph, with no turn
    restrictions or delays. `traffic_side` is "left" or "right"; by default the map tells.
    `elevation` is a GeoTIFF, .hgt or .hgt.zip file, a list or a folder. `bbox` (west, south, east,
    north) or `polygon` clips the file as it is read. A layer of centrelines also takes `layer`,
    `crs` and the options of `from_lines`. A saved network keeps the options that it was built with.
    """
    path = file_or_sample(source)
    is_layer = kind_of(path) in GIS_FILES and not is_osm_file(path)
    known = {"layer", "crs", *_LINE_OPTIONS} if is_layer else set()
    if unknown := set(line_options) - known:
        raise BadInput(f"{unknown.pop()} is not an option for loading {path.name}")
    if path.suffix.lower() == ".routing" or is_container(path):
        fixed = {"profile": profile, "avoid": list(avoid) or None, "traffic_side": traffic_side}
        return _saved_network(
            path, mode, turns, fixed | {"bbox": bbox, "polygon": polygon, "elevation": elevation}
        )
    turns = True if turns is None else turns
    building = BuildOptions(chosen_profile(mode, profile, avoid), turns, traffic_side, elevation)
    area = areas.from_options(bbox, polygon)
    is_sample = path == sample_path(str(source))
    name = SAMPLES[str(source).lower()] if is_sample else path.name
    name += "" if area is None else " (clipped)"
    if is_osm_file(path):
        data = open_osm(path, building.profile if area is None else None)
        extract = read_streets(data, area, building.profile)
        extract.scenery = read_scenery(data, area, extract.nodes.osmid)
        del data
        return osm_network(extract, building, name)
    is_default = mode is None and profile is None
    if kind_of(path) == ".graphml":
        from routing.sources.graphs.building import exported_network, read_graphml

        return exported_network(read_graphml(path), building, is_default, name, area)
    if is_layer:
        from routing.sources.lines.layers import layer_network, read_lines

        lines = read_lines(path, line_options.pop("layer", None), line_options.pop("crs", None))
        return layer_network(lines, building, is_default, name, area, line_options)
    raise BadFile(f"cannot tell what {path} holds from its name; expected {_KINDS}")


def _saved_network(
    path: Path, mode: str | None, turns: bool | None, others: dict[str, Any]
) -> Network:
    about, topology, values, metrics = open_saved(path, saved_profile)
    net = Network(about, topology, values)
    for weight, metric in metrics.items():
        net.costing(weight).ready_metric = metric
    clashes = [name for name, value in others.items() if value is not None]
    if mode not in (None, net.mode):
        clashes.append("mode")
    if turns is not None and checks.flag(turns, "turns") == net.topology.plain:
        clashes.append("turns")
    if {"bbox", "polygon"} & set(clashes):
        raise BadInput(f"{path} is a saved network, which cannot be clipped; clip its OSM file")
    if clashes:
        raise BadInput(
            f"{path} was built for mode {net.mode!r}; to change {clashes[0]}, build it again"
        )
    return net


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
    elevation: Any = None,
) -> Network:
    """Download streets from OpenStreetMap, through OSMnx and under its `settings`.

    Give a place, a place or `point` (lat, lon) with a `radius` in metres, a `bbox` (west, south,
    east, north) or a `polygon`. The other options are those of `load`.
    """
    from routing.sources.osm.overpass import download_extract, requested_area

    building = BuildOptions(chosen_profile(mode, profile, avoid), turns, traffic_side, elevation)
    with requested_area(place, point, radius, bbox, polygon) as (session, area, name):
        extract = download_extract(session, area, building)
    return osm_network(extract, building, name)


def from_networkx(
    graph: Any,
    *,
    mode: str | None = None,
    profile: ProfileLike | None = None,
    avoid: Iterable[str] = (),
    turns: bool = True,
    traffic_side: str | None = None,
    elevation: Any = None,
) -> Network:
    """Make a network of an OSMnx graph, projected or not. The options are those of `load`.

    Its edges, their directions and `length` stand, and for cars `travel_time` or `speed_kph`. Other
    numeric attributes become edge columns. One from `to_networkx` keeps its mode and times.
    """
    from routing.sources.graphs.building import exported_network

    building = BuildOptions(chosen_profile(mode, profile, avoid), turns, traffic_side, elevation)
    return exported_network(
        graph, building, mode is None and profile is None, getattr(graph, "name", "") or "the graph"
    )


def from_lines(
    lines: Any,
    *,
    direction: str | bool | None = None,
    speed: str | bool | None = None,
    speed_unit: str | None = None,
    name: str | bool | None = None,
    highway: str | bool | None = None,
    level: str | Sequence[str] | bool | None = None,
    tolerance: float | None = None,
    mode: str | None = None,
    profile: ProfileLike | None = None,
    avoid: Iterable[str] = (),
    turns: bool = True,
    traffic_side: str | None = None,
    elevation: Any = None,
) -> Network:
    """Make a network of street centrelines, a GeoDataFrame in any CRS.

    `direction`, `speed`, `name`, `highway` and `level` name columns. By default the usual names are
    looked for; False means none. Lines on one level join where they share a point, or end within
    `tolerance` metres (0.5). `speed_unit` is "km/h" or "mph", and `level` may be two columns, for a
    line's start and end. The other options are those of `load`.
    """
    from routing.sources.lines.layers import layer_network

    building = BuildOptions(chosen_profile(mode, profile, avoid), turns, traffic_side, elevation)
    options = {
        "direction": direction,
        "speed": speed,
        "speed_unit": speed_unit,
        "name": name,
        "highway": highway,
        "level": level,
        "tolerance": tolerance,
    }
    is_default = mode is None and profile is None
    return layer_network(lines, building, is_default, "the lines", None, options)
