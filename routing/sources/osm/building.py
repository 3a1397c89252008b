"""Builds a network from raw OpenStreetMap data, whether it came from a file or a download."""

import numpy as np

from routing.profiles.node_rules import node_keys, node_rule
from routing.profiles.profile import Profile
from routing.profiles.way_rules import WayRule, way_rules
from routing.sources.assembly import BuildOptions, both_ways, edges_of, seconds, streets_of
from routing.sources.osm.extract import Extract, MarkedNodes, Ways
from routing.sources.osm.restrictions import restricted_runs
from routing.sources.osm.squares import Square, ways_across, with_outlines
from routing.sources.splitting import Nodes, Split, split
from routing.streets.about import About
from routing.streets.layout import Layout, Source
from routing.streets.network import Network
from routing.support.arrays import Bools, Floats, Ints, positions_in, ranges, run_starts
from routing.support.memory import give_back
from routing.support.notices import notify

_MANY_NODES = 1_000_000
_FASTEST_FERRY = 90.0  # km/h. A duration that implies more is a slip, such as 0:02 for two hours.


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
    is_open = np.maximum(rule.forward_speed, rule.backward_speed) > 0
    used = _in_order(ways.osmid, is_open, len(extract.ways.osmid))

    chain, point = ranges(ways.first[used], np.diff(ways.first)[used])
    chain, node = chain.astype(np.int32), every_node[point]
    del point
    if not (
        (chain[1:] == chain[:-1]) & (node[1:] != node[:-1]) & (np.minimum(node[1:], node[:-1]) >= 0)
    ).any():
        raise building.no_streets(name)
    incomplete = np.bincount(used[chain[node < 0]], minlength=len(ways.osmid)) > 0
    squares = [square for square in squares if is_open[square.way]]
    across, ends = _across(squares, ways.first, every_node, nodes, chain, node)
    chain = np.append(
        chain, np.arange(len(used), len(used) + len(across), dtype=np.int32).repeat(2)
    )
    node, way_of_chain = np.append(node, ends.astype(np.int32)), np.append(used, across)

    wait, gated = _node_rules(profile, extract.marked, nodes)
    blocks = np.isinf(wait[:, 0])
    wait[blocks | (not building.has_turn_rules)] = 0
    parts = split(chain, node, nodes, wait.any(axis=1) | gated, blocks)
    del chain, node, every_node
    way, metres = way_of_chain[parts.chain], parts.shapes.metres
    speed = both_ways(rule.forward_speed, rule.backward_speed, way)
    local = both_ways(rule.forward_local, rule.backward_local, way)
    edges, values = edges_of(
        parts.end_junctions,
        speed > 0,
        length=metres,
        time=_times(way, metres, speed, rule, incomplete),
        dislike=np.asarray(rule.dislike)[way],
        wait=wait[parts.end_nodes[:, ::-1], [0, 1]],
        destination_only=local | _behind_gates(parts, gated)[:, None],
        speed_guessed=both_ways(rule.forward_guessed, rule.backward_guessed, way),
        extra={name: values[way] for name, values in extract.way_columns.items()},
    )
    has_a_gap = parts.end_nodes[:, 0] != np.roll(parts.end_nodes[:, 1], 1)
    headings = parts.shapes.headings(run_starts(parts.chain) | has_a_gap)
    streets = streets_of(parts.end_junctions, headings, ways.osmid, ways.tags, way, rule)
    layout = Layout(
        parts.junctions, parts.shapes, streets, edges, _source(extract, ways, way, parts)
    )

    counts = {
        "invalid_speed_limits": int(np.asarray(rule.invalid_limit)[used].sum()),
        "ways_clipped" if extract.area else "ways_with_missing_nodes": int(incomplete.sum()),
    }
    restrictions: list[tuple[tuple[int, ...], bool]] = []
    if building.turns and profile.is_vehicle:
        restrictions, outcomes = restricted_runs(extract, layout, profile)
        counts |= outcomes
    about = About(name, profile, counts=counts, area=extract.area, scenery=extract.scenery)
    return building.network(layout, values, about, restrictions)


def _source(extract: Extract, ways: Ways, way: Ints, parts: Split) -> Source:
    is_used = np.zeros(len(extract.nodes.osmid), bool)
    is_used[parts.point_nodes] = True
    marked = extract.marked
    kept = np.flatnonzero(is_used[np.searchsorted(extract.nodes.osmid, marked.osmid)])
    kept = kept[np.argsort(marked.osmid[kept])]
    point_osmid = extract.nodes.osmid[parts.point_nodes]
    return Source(
        ways.tags, way.astype(np.int32), point_osmid, marked.tags.take(kept), marked.osmid[kept]
    )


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


def _node_rules(profile: Profile, marked: MarkedNodes, nodes: Nodes) -> tuple[Floats, Bools]:
    """Per node: the wait in each direction, and whether only local traffic may pass."""
    distinct, kind = marked.tags.kinds(node_keys(profile))
    rules = np.array([node_rule(profile, tags) or (0, 0, False) for tags in distinct]).reshape(
        -1, 3
    )
    wait, gated = np.zeros((len(nodes.lat), 2)), np.zeros(len(nodes.lat), bool)
    node = np.searchsorted(nodes.osmid, marked.osmid)
    wait[node], gated[node] = rules[kind, :2], rules[kind, 2]
    return wait, gated


def _behind_gates(parts: Split, gated: Bools) -> Bools:
    """The streets that end at a private gate. Barring them to through traffic bars the gate."""
    return np.asarray(gated[parts.end_nodes].any(axis=1))


def _times(way: Ints, metres: Floats, speed: Floats, rule: WayRule, incomplete: Bools) -> Floats:
    """Seconds per street and direction. A whole way's duration or delay is shared out by length."""
    whole = np.maximum(np.bincount(way, metres)[way], 1e-9)
    duration, delay = np.asarray(rule.duration)[way], np.asarray(rule.delay)[way]
    stated = (duration * _FASTEST_FERRY >= 3.6 * whole) & ~incomplete[way]
    share = (metres / whole)[:, None]
    moving = np.where(stated[:, None], share * duration[:, None], seconds(metres[:, None], speed))
    return np.asarray(moving + share * delay[:, None])
