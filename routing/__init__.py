"""Road-network routing that shows its work.

Names are imported on first use, so that a program pays only for the parts that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from routing.support.errors import (
    BadFile,
    BadInput,
    DownloadError,
    NoRoute,
    OffNetwork,
    RoutingError,
    StepLimit,
)

if TYPE_CHECKING:
    from routing.analysis.accessibility import accessibility
    from routing.analysis.betweenness import betweenness
    from routing.analysis.catchments.table import catchments
    from routing.analysis.flows import flows
    from routing.analysis.isochrones.bands import isochrones
    from routing.analysis.nearest import nearest
    from routing.analysis.scenarios import scenario
    from routing.analysis.siting.sites import site
    from routing.analysis.tours.planning import tour
    from routing.analysis.tours.plans import Tour
    from routing.comparisons.comparison import Comparison, compare
    from routing.comparisons.study import Study, study
    from routing.index.index import Index
    from routing.maps.drawing import draw
    from routing.matrices.matrix import matrix, write_matrix
    from routing.profiles.profile import Profile, profile
    from routing.search.admissibility import check_heuristic
    from routing.search.graph import Graph
    from routing.search.paths import Path, find_path
    from routing.search.state_space import best_first
    from routing.search.trace import trace
    from routing.search.tree import dijkstra
    from routing.sources.graphs.exporting import to_networkx
    from routing.sources.loading import download, from_lines, from_networkx, load
    from routing.sources.places import places
    from routing.streets.network import Network, prepare
    from routing.streets.weights import Weight
    from routing.tables.point_files import read_points
    from routing.tables.table_files import write_table
    from routing.traces.learning import learn_speeds
    from routing.traces.matching import Match, match, matches
    from routing.trips.alternatives import alternatives
    from routing.trips.batches import routes
    from routing.trips.locating import snap
    from routing.trips.route import Route, route

_MODULES = {
    "analysis.accessibility": "accessibility",
    "analysis.betweenness": "betweenness",
    "analysis.flows": "flows",
    "analysis.isochrones.bands": "isochrones",
    "analysis.nearest": "nearest",
    "analysis.scenarios": "scenario",
    "index.index": "Index",
    "maps.drawing": "draw",
    "search.admissibility": "check_heuristic",
    "search.graph": "Graph",
    "search.paths": "Path find_path",
    "search.state_space": "best_first",
    "search.trace": "trace",
    "search.tree": "dijkstra",
    "sources.loading": "download from_lines from_networkx load",
    "sources.places": "places",
    "tables.point_files": "read_points",
    "profiles.profile": "Profile profile",
    "streets.network": "Network prepare",
    "streets.weights": "Weight",
    "traces.learning": "learn_speeds",
    "traces.matching": "Match match matches",
    "analysis.catchments.table": "catchments",
    "analysis.siting.sites": "site",
    "analysis.tours.planning": "tour",
    "analysis.tours.plans": "Tour",
    "trips.alternatives": "alternatives",
    "sources.graphs.exporting": "to_networkx",
    "trips.batches": "routes",
    "comparisons.comparison": "Comparison compare",
    "trips.locating": "snap",
    "matrices.matrix": "matrix write_matrix",
    "trips.route": "Route route",
    "comparisons.study": "Study study",
    "tables.table_files": "write_table",
}
_HOME = {name: module for module, names in _MODULES.items() for name in names.split()}

__all__ = [
    "BadFile",
    "BadInput",
    "Comparison",
    "DownloadError",
    "Graph",
    "Index",
    "Match",
    "Network",
    "NoRoute",
    "OffNetwork",
    "Path",
    "Profile",
    "Route",
    "RoutingError",
    "StepLimit",
    "Study",
    "Tour",
    "Weight",
    "accessibility",
    "alternatives",
    "best_first",
    "betweenness",
    "catchments",
    "check_heuristic",
    "compare",
    "dijkstra",
    "download",
    "draw",
    "find_path",
    "flows",
    "from_lines",
    "from_networkx",
    "isochrones",
    "learn_speeds",
    "load",
    "match",
    "matches",
    "matrix",
    "nearest",
    "places",
    "prepare",
    "profile",
    "read_points",
    "route",
    "routes",
    "scenario",
    "site",
    "snap",
    "study",
    "to_networkx",
    "tour",
    "trace",
    "write_matrix",
    "write_table",
]


def __dir__() -> list[str]:
    return list(__all__)


if not TYPE_CHECKING:  # Type checkers would take any misspelt name for granted.

    def __getattr__(name: str) -> Any:
        if name not in _HOME:
            raise AttributeError(f"module 'routing' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"routing.{_HOME[name]}"), name)
        return globals()[name]
