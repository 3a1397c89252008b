"""Write docs/reference.md from the docstrings."""

import inspect
from pathlib import Path
from typing import Any

import routing
from routing.comparisons.graph_comparison import GraphComparison
from routing.maps.page import Page
from routing.search.admissibility import HeuristicCheck
from routing.search.state_space import Solution
from routing.search.tree import ShortestPathTree
from routing.trips.directions import Step

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
SECTIONS = {
    "Networks": "load download from_networkx from_lines to_networkx Network prepare Weight "
    "profile Profile scenario",
    "Trips": "route alternatives Route Step routes matrix write_matrix snap",
    "Searches": "compare Comparison GraphComparison study Study Graph find_path Path dijkstra "
    "ShortestPathTree trace check_heuristic HeuristicCheck best_first Solution Index",
    "Analysis": "isochrones nearest accessibility flows betweenness tour Tour catchments site",
    "GPS traces": "match Match matches learn_speeds",
    "Files and pages": "places read_points write_table draw Page",
    "Errors": "RoutingError BadInput BadFile DownloadError OffNetwork NoRoute StepLimit",
}
# The other members of these classes are for the package's own use.
MEMBERS = {
    "Network": "nodes edges tags node_tags info save profile graph vertex_junction arc_edge",
    "Profile": "changed",
    "Route": "time length cost approach timing geometry edges nodes steps stops snap_distances "
    "label ascent descent heights summary save",
    "Comparison": "table verdict timing summary",
    "GraphComparison": "table verdict",
    "Study": "summary",
    "Graph": "from_arcs from_edges csr reverse reweighted",
    "Path": "arcs expanded",
    "ShortestPathTree": "path expanded",
    "Index": "distance path matrix one_to_all reweighted",
    "Tour": "timetable save",
    "Match": "geometry edges fixes",
    "Page": "save",
}
_RETURNED = GraphComparison, HeuristicCheck, Page, ShortestPathTree, Solution, Step
_MADE_BY_USERS = ("Index", "Weight")
_INTRODUCTION = """# Reference

Every public name, from its docstring; `scripts/make_reference.py` writes this page.
Many functions share these options:

| Option | Is |
|---|---|
| Origins, destinations, stops and the like | [Points](routes.md#points) in any form |
| `weight` | [What to minimise](networks.md#tables-and-weights) |
| `approach` | Whether [the way to the street](routes.md#the-way-to-the-street) counts |
| `snap_to`, `max_distance` | [Which streets](routes.md#snapping) a point may go to, and how far |
| `direction` | Whether trips go `"to"` the facility or come `"from"` it |
| `threads`, `client` | The cores to use, by default all; or [Dask](many-trips.md#on-a-cluster) |
"""


def _call(name: str, function: Any) -> str:
    given = inspect.signature(function).parameters.values()
    public = (each for each in given if each.name != "self" and not each.name.startswith("_"))
    bare = [each.replace(annotation=each.empty) for each in public]
    return f"{name}{inspect.Signature(bare)}".replace("=Ellipsis", "=...")


def _told(thing: Any) -> str:
    assert thing.__doc__, f"{thing} has no docstring"
    return inspect.cleandoc(thing.__doc__)


def _entry(name: str) -> str:
    thing = {kind.__name__: kind for kind in _RETURNED}.get(name) or getattr(routing, name)
    parts = [f"### {name}"]
    if inspect.isfunction(thing) or name in _MADE_BY_USERS:
        parts.append(f"`{_call(name, thing)}`")
    parts.append(_told(thing))
    rows = []
    for member in MEMBERS.get(name, "").split():
        found = getattr(thing, member)
        shown = _call(member, found) if callable(found) else member
        rows.append(f"- `{shown}`: {' '.join(_told(found).split())}")
    return "\n\n".join(filter(None, [*parts, "\n".join(rows)]))


def reference() -> str:
    parts = [_INTRODUCTION.rstrip()]
    for title, names in SECTIONS.items():
        parts += [f"## {title}", *map(_entry, names.split())]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
