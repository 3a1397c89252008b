"""Tells a layer of a graph's edges from one of streets, and builds the network of either."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import geopandas as gpd

from routing.profiles import MODES
from routing.profiles.profile import chosen_profile
from routing.sources.assembly import BuildOptions
from routing.sources.graphs import edge_tables
from routing.sources.graphs.building import graph_network
from routing.sources.lines.centrelines import line_network
from routing.streets.network import Network
from routing.support import checks
from routing.support.errors import BadInput
from routing.support.notices import warn
from routing.tables import layers
from routing.tables.file_names import WITH_LAYERS, kind_of


def read_lines(path: Path, layer: str | None, crs: Any) -> gpd.GeoDataFrame:
    if kind_of(path) not in WITH_LAYERS and layer != path.stem:
        checks.unused("is for files that have layers; leave it out", layer=layer)
    lines = layers.read_layer(path, layer, prefer="LineString")
    if not isinstance(lines, gpd.GeoDataFrame):
        raise BadInput(f"{path} has no lines")
    lines = layers.with_crs(lines, crs, str(path))
    if crs is not None and not layers.is_in(lines, crs):
        raise BadInput(f"crs is for coordinates that name none, and {path} is in {lines.crs.name}")
    return lines


def layer_network(
    layer: Any,
    building: BuildOptions,
    is_default_mode: bool,
    name: str,
    area: Any,
    options: dict[str, Any],
) -> Network:
    if not isinstance(layer, gpd.GeoDataFrame | gpd.GeoSeries):
        raise BadInput(f"{name} must be a GeoDataFrame or GeoSeries of lines")
    layer = gpd.GeoDataFrame(geometry=layer) if layer.ndim == 1 else layer
    layer = layers.with_crs(layer, None, name)
    options = {key: value for key, value in options.items() if value is not None}
    if not edge_tables.is_edge_table(layer):
        return line_network(layer, building, name, area, options)
    checks.unused(f"is for centrelines, and {name} has a graph's edges, from u to v", **options)
    mode = edge_tables.own_mode(layer)
    if mode is not None:
        usual = chosen_profile(mode, None if mode in MODES else building.profile, ())
        if (
            building.profile.avoid
            or building.rasters
            or not (is_default_mode or building.profile == usual)
        ):
            raise BadInput(
                f"{name} has the edges and times of mode {mode!r}, and no other rules fit"
            )
        building = replace(building, profile=usual)
        warn(f"{name} lacks turn restrictions, signals and levels; a .routing file keeps them.")
    return graph_network(edge_tables.as_graph(layer), building, name, area, is_own=mode is not None)
