"""A network as a graph that OSMnx takes."""

from os import PathLike
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from routing.streets.frames import edge_lines
from routing.streets.layout import Layout
from routing.streets.network import Network, checked_network
from routing.support.files import replacing
from routing.support.notices import warn
from routing.support.sphere import wrap

# OSMnx gives these a meaning of its own, or we do.
_NOT_TAGS = {
    "geometry",
    "key",
    "u",
    "v",
    "x",
    "y",
    "length",
    "osmid",
    "elevation",
    "grade",
    "bearing",
}


def to_networkx(net: Network) -> nx.MultiDiGraph:
    """A graph for OSMnx of the open edges, with tags, `length`, `travel_time` and your columns.

    Nodes are OSM's ids. A graph has no turn restrictions and no delays at junctions.
    """
    layout, values = checked_network(net).layout, net.values()
    is_open = ~net.costing("time").closed
    edges = np.flatnonzero(is_open)
    if net.topology.rules and net.topology.rules.restrictions.in_force.any():
        warn("A NetworkX graph cannot hold turn restrictions, so its routes may break them.")
    graph = nx.MultiDiGraph(
        name=net.name, crs="epsg:4326", simplified=True, created_with="road-routing", mode=net.mode
    )
    ids, (osmid, lat, lon) = _node_ids(layout), layout.junctions
    nodes = pd.DataFrame(
        {
            "y": lat,
            "x": wrap(lon),
            "street_count": layout.degree,
            "elevation": layout.junction_heights,
        }
    )
    used = np.union1d(layout.tail[edges], layout.head[edges])
    source, on_nodes = layout.source, {}
    if source:
        on_nodes = dict(zip(source.node_osmid.tolist(), source.node_tags.dicts(), strict=True))
    for junction, row in zip(used.tolist(), nodes.iloc[used].to_dict("records"), strict=True):
        graph.add_node(ids[junction], **_attributes(on_nodes.get(osmid[junction], {}), row))

    table = pd.DataFrame(net.edges.drop(columns=["geometry", "u", "v", "closed", "mode"]))
    table = table.reindex(edges)
    street, time = layout.edges.street[edges], values.time[edges]
    table = table.astype({"destination_only": int, "speed_guessed": int}).assign(
        oneway=~np.append(is_open, False)[layout.street_edges[street]].all(axis=1),
        travel_time=time,
        speed_kph=3.6 * values.length[edges] / time.clip(1e-9),
        geometry=edge_lines(layout, edges),
    )
    on_ways = source.way_tags.dicts() if source else [{}]
    ways = (source.way[street] if source else street * 0).tolist()
    rows = zip(ways, table.to_dict("records"), strict=True)
    attributes = (_attributes(on_ways[way], row) for way, row in rows)
    tails, heads = ids[layout.tail[edges]], ids[layout.head[edges]]
    graph.add_edges_from(zip(tails, heads, attributes, strict=True))
    return graph


def _attributes(tags: dict[str, str], own: dict[Any, Any]) -> dict[str, Any]:
    kept = {key: text for key, text in tags.items() if key not in _NOT_TAGS}
    return kept | {key: value for key, value in own.items() if value is not None and value == value}


def _node_ids(layout: Layout) -> Any:
    """A junction with no id of its own, such as a barrier's second side, gets a negative one."""
    ids = pd.Series(layout.junctions.osmid)
    lacks = (ids.duplicated() | (ids == 0)).to_numpy()
    lowest = min(pd.to_numeric(ids, "coerce").min(), 0) if ids.dtype.kind == "i" else 0
    ids = ids.to_numpy(object, copy=True)
    ids[lacks] = range(lowest - 1, lowest - 1 - lacks.sum(), -1)
    return ids


def write_graphml(net: Network, path: str | PathLike[str]) -> None:
    import osmnx

    with replacing(path) as draft:
        osmnx.save_graphml(to_networkx(net), draft)
