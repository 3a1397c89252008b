"""Road-network routing that shows its work.

Names are imported on first use, so that a program pays only for the parts that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from routing.errors import (
    BadFile,
    BadInput,
    DownloadError,
    NoRoute,
    OffNetwork,
    RoutingError,
    StepLimit,
)

if TYPE_CHECKING:
    from routing.analysis.scenarios import scenario
    from routing.index.index import Index
    from routing.maps.drawing import draw
    from routing.search.graph import Graph
    from routing.search.paths import Path, find_path
    from routing.search.state_space import best_first
    from routing.search.trace import trace
    from routing.search.tree import check_heuristic, dijkstra
    from routing.sources.loading import download, from_networkx, load
    from routing.sources.profile import Profile, profile
    from routing.streets.network import Network, prepare
    from routing.trips.batches import routes
    from routing.trips.comparison import Comparison, compare
    from routing.trips.locating import snap
    from routing.trips.matrices import matrix
    from routing.trips.route import Route, route
    from routing.trips.study import Study, study

_MODULES = {
    "analysis.scenarios": "scenario",
    "index.index": "Index",
    "maps.drawing": "draw",
    "search.graph": "Graph",
    "search.paths": "Path find_path",
    "search.state_space": "best_first",
    "search.trace": "trace",
    "search.tree": "check_heuristic dijkstra",
    "sources.loading": "download from_networkx load",
    "sources.profile": "Profile profile",
    "streets.network": "Network prepare",
    "trips.batches": "routes",
    "trips.comparison": "Comparison compare",
    "trips.locating": "snap",
    "trips.matrices": "matrix",
    "trips.route": "Route route",
    "trips.study": "Study study",
}
_HOME = {name: module for module, names in _MODULES.items() for name in names.split()}

__all__ = [
    "BadFile",
    "BadInput",
    "Comparison",
    "DownloadError",
    "Graph",
    "Index",
    "Network",
    "NoRoute",
    "OffNetwork",
    "Path",
    "Profile",
    "Route",
    "RoutingError",
    "StepLimit",
    "Study",
    "best_first",
    "check_heuristic",
    "compare",
    "dijkstra",
    "download",
    "draw",
    "find_path",
    "from_networkx",
    "load",
    "matrix",
    "prepare",
    "profile",
    "route",
    "routes",
    "scenario",
    "snap",
    "study",
    "trace",
]


def __dir__() -> list[str]:
    return list(__all__)


if not TYPE_CHECKING:  # Type checkers would take any misspelt name for granted.

    def __getattr__(name: str) -> Any:
        if name not in _HOME:
            raise AttributeError(f"module 'routing' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"routing.{_HOME[name]}"), name)
        return globals()[name]
