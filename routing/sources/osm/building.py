"""Builds a network from raw OpenStreetMap data, whether it came from a file or a download."""

import numpy as np

from routing.profiles.node_rules import node_rules
from routing.profiles.way_classes import CLASS_KEYS, is_a_road
from routing.profiles.way_rules import way_rules
from routing.sources.assembly import BuildOptions, both_ways, edges_of, street_times, streets_of
from routing.sources.osm.barriers import with_barriers
from routing.sources.osm.extract import Extract
from routing.sources.osm.restrictions import restricted_runs
from routing.sources.osm.squares import Square, ways_across, with_outlines
from routing.sources.splitting import Nodes, Split, split
from routing.streets.about import About
from routing.streets.layout import Layout, Source
from routing.streets.network import Network
from routing.streets.restrictions import Restriction
from routing.support.arrays import Bools, Ints, positions_in, ranges, run_starts
from routing.support.memory import give_back
from routing.support.notices import notify

_MANY_NODES = 1_000_000


def osm_network(extract: Extract, building: BuildOptions, name: str) -> Network:
    profile, nodes = building.profile, extract.nodes
    if len(nodes.osmid) == 0:
        swapped = "; check the order of latitude and longitude (a bbox has longitude first)"
        raise building.no_streets(name, swapped if extract.area else ", or lacks their nodes")
    if len(nodes.osmid) > _MANY_NODES:
        notify(f"Making streets of {len(extract.ways.osmid):,} ways.")
        give_back()
    ways, squares = with_outlines(extract.ways, extract.squares)
    every_node = positions_in(nodes.osmid, ways.nodes).astype(np.int32)
    a_node = np.maximum.reduceat(np.append(every_node, -1), ways.first[:-1])
    rule = way_rules(profile, ways.tags, nodes.lat[a_node], nodes.lon[a_node])
    is_open = np.asarray(rule.forward_ever) | np.asarray(rule.backward_ever)
    used = _in_order(ways.osmid, is_open, len(extract.ways.osmid))

    chain, point = ranges(ways.first[used], np.diff(ways.first)[used])
    chain, node = chain.astype(np.int32), every_node[point]
    del point
    if not _has_a_segment(chain, node):
        raise building.no_streets(name)
    incomplete = np.bincount(used[chain[node < 0]], minlength=len(ways.osmid)) > 0
    squares = [square for square in squares if is_open[square.way]]
    across, ends = _across(squares, ways.first, every_node, nodes, chain, node)
    chain = np.append(
        chain, np.arange(len(used), len(used) + len(across), dtype=np.int32).repeat(2)
    )
    node, way_of_chain = np.append(node, ends.astype(np.int32)), np.append(used, across)

    at_nodes = node_rules(profile, extract.marked.tags)
    marked = np.searchsorted(nodes.osmid, extract.marked.osmid)
    roads = np.zeros(len(ways.osmid), bool)
    if np.any(at_nodes.blocks_crossing):
        roads = ways.tags.mapped(is_a_road, CLASS_KEYS).astype(bool)
    chains = with_barriers(chain, node, nodes, marked, at_nodes, roads[way_of_chain])
    wait = chains.wait * building.has_turn_rules
    stops = wait.any(axis=1) | chains.is_private | chains.is_an_end
    parts = split(chains.chain, chains.node, chains.nodes, stops, chains.blocks)
    is_shut, is_private = (
        flags[parts.end_nodes].max(axis=1, keepdims=True)
        for flags in (chains.is_shut, chains.is_private)
    )
    point_osmid = chains.nodes.osmid[parts.point_nodes]
    del chain, node, every_node, chains
    way, metres = way_of_chain[parts.chain], parts.shapes.metres
    local = both_ways(rule.forward_local, rule.backward_local, way)
    edges, values = edges_of(
        parts.end_junctions,
        both_ways(rule.forward_ever, rule.backward_ever, way),
        length=metres,
        time=np.where(is_shut, np.inf, street_times(way, metres, rule, ~incomplete)),
        dislike=np.asarray(rule.dislike)[way],
        wait=wait[parts.end_nodes[:, ::-1], [0, 1]],
        destination_only=local | is_private,  # Barring the streets at a gate bars the gate.
        speed_guessed=both_ways(rule.forward_guessed, rule.backward_guessed, way),
        extra={name: values[way] for name, values in extract.way_columns.items()},
    )
    has_a_gap = parts.end_nodes[:, 0] != np.roll(parts.end_nodes[:, 1], 1)
    headings = parts.shapes.headings(run_starts(parts.chain) | has_a_gap)
    streets = streets_of(parts.end_junctions, headings, ways.osmid, ways.tags, way, rule)
    kept = _on_streets(extract, parts)
    on_streets = extract.marked.tags.take(kept), extract.marked.osmid[kept]
    source = Source(ways.tags, way.astype(np.int32), point_osmid, *on_streets, ~incomplete)
    layout = Layout(parts.junctions, parts.shapes, streets, edges, source)

    def count(on_ways: object, on_nodes: object) -> int:
        return int(np.asarray(on_ways)[used].sum() + np.asarray(on_nodes)[kept].sum())

    counts = {
        "invalid_speed_limits": int(np.asarray(rule.invalid_limit)[used].sum()),
        "invalid_size_limits": count(rule.invalid_size, at_nodes.invalid_size),
        "unreadable_conditions": count(rule.unreadable_conditions, at_nodes.unreadable_conditions),
        "ways_clipped" if extract.area else "ways_with_missing_nodes": int(incomplete.sum()),
    }
    restrictions: list[Restriction] = []
    if building.turns and profile.is_vehicle:
        restrictions, outcomes = restricted_runs(extract, layout, profile)
        counts |= {name: counts.get(name, 0) + some for name, some in outcomes.items()}
    about = About(
        name,
        profile,
        counts=counts,
        area=extract.area,
        scenery=extract.scenery,
        follows_the_clock=True,
    )
    return building.network(layout, values, about, restrictions)


def _has_a_segment(chain: Ints, node: Ints) -> bool:
    is_a_step = (chain[1:] == chain[:-1]) & (node[1:] != node[:-1])
    return bool((is_a_step & (node[1:] >= 0) & (node[:-1] >= 0)).any())


def _on_streets(extract: Extract, parts: Split) -> Ints:
    """Those of the marked nodes, by id."""
    is_used = np.zeros(max(len(extract.nodes.osmid), parts.point_nodes.max() + 1), bool)
    is_used[parts.point_nodes] = True
    marked = extract.marked.osmid
    kept = np.flatnonzero(is_used[np.searchsorted(extract.nodes.osmid, marked)])
    return kept[np.argsort(marked[kept])]


def _in_order(ids: Ints, is_open: Bools, given: int) -> Ints:
    """The open ways by id, so that a source's own order leaves no trace.

    Those after the `given` are outlines of squares, and needed only if nothing else runs there.
    """
    ways = np.flatnonzero(is_open)
    ways = ways[np.argsort(ids[ways], kind="stable")]
    return ways[(ways < given) | run_starts(ids[ways])]


def _across(
    squares: list[Square], first: Ints, every_node: Ints, nodes: Nodes, chain: Ints, node: Ints
) -> tuple[Ints, Ints]:
    """For each way across a square: the way whose tags it has, and its two nodes."""
    if not squares:
        return chain[:0], node[:0]
    # A node of several ways has a visit that is not by the last of them.
    last = np.zeros(len(nodes.lat) + 1, np.int64)
    last[node] = chain
    is_entrance = np.bincount(node[(last[node] != chain) & (node >= 0)], minlength=len(last)) > 0
    whole = sorted(
        (s for s in squares if min(s.outline) >= 0), key=lambda s: every_node[first[s.way]]
    )
    found = [
        ways_across([every_node[first[w] : first[w + 1]] for w in s.outline], nodes, is_entrance)
        for s in whole
    ]
    ways = np.array([square.way for square in whole], np.int64).repeat(list(map(len, found)))
    return ways, np.concatenate([node[:0], *(pairs.ravel() for pairs in found)])
