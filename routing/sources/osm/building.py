"""Builds a network from raw OpenStreetMap data, whether it came from a file or a download."""

import numpy as np

from routing.profiles.node_rules import node_rule
from routing.profiles.profile import Profile
from routing.profiles.way_rules import WayRule, way_rules
from routing.sources.assembly import Recipe, both_ways, edges_of, seconds, streets_of
from routing.sources.osm.extract import Extract
from routing.sources.osm.restrictions import banned_sequences
from routing.sources.osm.squares import Square, ways_across, with_outlines
from routing.sources.splitting import Nodes, Pieces, split
from routing.streets.layout import Layout
from routing.streets.network import About, Network
from routing.support.arrays import Bools, Floats, Ints, offsets, positions_in, ranges, run_starts

_FASTEST_FERRY = 90.0  # km/h. A duration that implies more is a slip, such as 0:02 for two hours.


def osm_network(extract: Extract, recipe: Recipe, name: str) -> Network:
    profile = recipe.profile
    order = np.argsort(extract.node_id, kind="stable")
    nodes = Nodes(extract.node_id[order], extract.node_lat[order], extract.node_lon[order])
    if len(order) == 0:
        swapped = "; check the order of latitude and longitude (a bbox has longitude first)"
        hint = ", or lacks their nodes" if extract.area is None else swapped
        raise recipe.no_streets(name, hint)
    given = len(extract.way_id)
    extract, squares = with_outlines(extract)
    first, every_node = offsets(extract.way_size), positions_in(nodes.osmid, extract.way_nodes)
    a_node = np.maximum.reduceat(np.append(every_node, -1), first[:-1])
    rule = way_rules(profile, extract.way_tags, nodes.lat[a_node], nodes.lon[a_node])
    is_open = np.maximum(rule.forward_speed, rule.backward_speed) > 0
    ways = _in_order(extract.way_id, is_open, given)

    chain, point = ranges(first[ways], extract.way_size[ways])
    node = every_node[point]
    is_segment = (
        (chain[1:] == chain[:-1]) & (node[1:] != node[:-1]) & (np.minimum(node[1:], node[:-1]) >= 0)
    )
    if not is_segment.any():
        raise recipe.no_streets(name)
    incomplete = np.bincount(ways[chain[node < 0]], minlength=len(extract.way_id)) > 0
    squares = [square for square in squares if is_open[square.way]]
    across, ends = _across(squares, first, every_node, nodes, chain, node)
    chain = np.append(chain, len(ways) + np.arange(len(across)).repeat(2))
    node, way_of_chain = np.append(node, ends), np.append(ways, across)

    wait, gated = _node_rules(profile, extract, nodes)
    blocks = np.isinf(wait[:, 0])
    wait[blocks | (not recipe.has_turn_rules)] = 0
    pieces = split(chain, node, nodes, wait.any(axis=1) | gated, blocks)

    way = way_of_chain[pieces.chain]
    speed = both_ways(rule.forward_speed, rule.backward_speed, way)
    local = both_ways(rule.forward_local, rule.backward_local, way)
    edges = edges_of(
        pieces.end_junctions,
        speed > 0,
        length=pieces.shapes.metres,
        time=_times(way, pieces.shapes.metres, speed, rule, incomplete),
        dislike=np.asarray(rule.dislike)[way],
        wait=wait[pieces.end_nodes[:, ::-1], [0, 1]],
        destination_only=local | _behind_gates(pieces, gated)[:, None],
        speed_guessed=both_ways(rule.forward_guessed, rule.backward_guessed, way),
        extra={name: values[way] for name, values in extract.way_columns.items()},
    )
    streets = streets_of(pieces.end_junctions, extract.way_id, extract.way_tags, way, rule)
    layout = Layout(pieces.junctions, pieces.shapes, streets, edges)

    counts = {
        "invalid_speed_limits": int(np.asarray(rule.invalid_limit)[ways].sum()),
        "ways_clipped" if extract.area else "ways_with_missing_nodes": int(incomplete.sum()),
    }
    bans: list[tuple[int, ...]] = []
    if recipe.turns and profile.is_vehicle:
        bans, restriction_counts = banned_sequences(extract, layout, profile)
        counts |= restriction_counts
    return recipe.network(
        layout, About(name, recipe.traveller, counts=counts, area=extract.area), bans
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


def _node_rules(profile: Profile, extract: Extract, nodes: Nodes) -> tuple[Floats, Bools]:
    """Per node: the wait in each direction, and whether only local traffic may pass."""
    wait, gated = np.zeros((len(nodes.lat), 2)), np.zeros(len(nodes.lat), bool)
    found = positions_in(nodes.osmid, np.fromiter(extract.node_tags, np.int64))
    for node, tags in zip(found.tolist(), extract.node_tags.values(), strict=True):
        if node >= 0 and (rule := node_rule(profile, tags)):
            wait[node] = (rule.forward_wait, rule.backward_wait)
            gated[node] = rule.local
    return wait, gated


def _behind_gates(pieces: Pieces, gated: Bools) -> Bools:
    """The streets that end at a private gate. Barring them to through traffic bars the gate."""
    return np.asarray(gated[pieces.end_nodes].any(axis=1))


def _times(way: Ints, metres: Floats, speed: Floats, rule: WayRule, incomplete: Bools) -> Floats:
    """Seconds per street and direction. A whole way's duration or delay is shared out by length."""
    whole = np.maximum(np.bincount(way, metres)[way], 1e-9)
    duration, delay = np.asarray(rule.duration)[way], np.asarray(rule.delay)[way]
    stated = (duration * _FASTEST_FERRY >= 3.6 * whole) & ~incomplete[way]
    share = (metres / whole)[:, None]
    moving = np.where(stated[:, None], share * duration[:, None], seconds(metres[:, None], speed))
    return np.asarray(moving + share * delay[:, None])
