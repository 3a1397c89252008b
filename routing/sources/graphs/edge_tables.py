"""Layers whose rows are a graph's edges, as `net.edges` and OSMnx's are, and not whole streets."""

from collections import defaultdict
from math import isclose
from typing import Any

import networkx as nx
import pandas as pd
import shapely

from routing.sources.graphs.attributes import OWN_NUMBERS
from routing.support.errors import BadInput

_OWN_COLUMNS = {"mode", *OWN_NUMBERS}


def is_edge_table(layer: Any) -> bool:
    columns = {*layer.columns, *layer.index.names}
    return {"u", "v", "osmid"} <= columns and bool((layer.geom_type == "LineString").all())


def own_mode(layer: Any) -> str | None:
    """The mode of the network whose `edges` these are, if they are."""
    if not (is_edge_table(layer) and set(layer.columns) >= _OWN_COLUMNS):
        return None
    if len(modes := layer["mode"].unique()) != 1:
        raise BadInput(f"the edges are those of several modes: {list(modes)}")
    return str(modes[0])


def as_graph(layer: Any) -> nx.MultiDiGraph:
    """Each row leads along its line. OSMnx may have saved a two-way street as one row."""
    layer = layer.reset_index(drop="u" in layer.columns)
    is_undirected = {"from", "to"} <= set(layer.columns)
    tail, head = (layer[end].tolist() for end in (("from", "to") if is_undirected else ("u", "v")))
    lines = shapely.force_2d(layer.geometry.array)
    rows = pd.DataFrame(layer).drop(columns=layer.geometry.name).to_dict("records")
    graph = nx.MultiDiGraph(crs=layer.crs)
    for nodes, end in ((tail, 0), (head, -1)):
        spots = shapely.get_coordinates(shapely.get_point(lines, end)).tolist()
        for node, (x, y) in zip(nodes, spots, strict=True):
            if graph.nodes.get(node, {"x": x, "y": y}) != {"x": x, "y": y}:
                raise BadInput(
                    f"the lines do not all run from u to v: node {node} is in two places"
                )
            graph.add_node(node, x=x, y=y)
    # Another street may join the same two nodes, but hardly one of the same length.
    lengths = defaultdict[Any, list[float]](list)
    for u, v, line in zip(tail, head, lines, strict=True):
        lengths[u, v].append(line.length)

    def has_twin(u: Any, v: Any, line: Any) -> bool:
        alike = sum(isclose(other, line.length, rel_tol=1e-4) for other in lengths[v, u])
        return alike > int(u == v)

    for u, v, line, row in zip(tail, head, lines, rows, strict=True):
        graph.add_edges_from([(u, v, row | {"geometry": line})])
        is_two_way = str(row.get("oneway")).lower() in ("false", "0", "no")
        if is_two_way and (is_undirected or not has_twin(u, v, line)):
            graph.add_edges_from([(v, u, row | {"geometry": line.reverse()})])
    return graph
