"""Builds a network from raw OpenStreetMap data, whether it came from a file or a download."""

import numpy as np

from routing.profiles.node_rules import node_rule
from routing.profiles.profile import Profile
from routing.profiles.way_rules import WayRule, way_rules
from routing.sources.assembly import Recipe, both_ways, edges_of, seconds, streets_of
from routing.sources.osm.extract import Extract
from routing.sources.osm.restrictions import banned_sequences
from routing.sources.splitting import Nodes, Pieces, split
from routing.streets.layout import Layout
from routing.streets.network import About, Network
from routing.support.arrays import Bools, Floats, Ints, offsets, positions_in, ranges, run_starts

_FASTEST_FERRY = 90.0  # km/h. A duration that implies more is a slip, such as 0:02 for two hours.


def osm_network(extract: Extract, recipe: Recipe, name: str) -> Network:
    profile = recipe.profile
    rule = way_rules(profile, extract.way_tags)
    ways = _once_each(extract.way_id)
    ways = ways[np.maximum(rule.forward_speed, rule.backward_speed)[ways] > 0]
    order = _once_each(extract.node_id)
    nodes = Nodes(extract.node_id[order], extract.node_lat[order], extract.node_lon[order])

    chain, point = ranges(offsets(extract.way_size)[ways], extract.way_size[ways])
    way = ways[chain]
    node = positions_in(nodes.osmid, extract.way_nodes[point])
    is_segment = (
        (way[1:] == way[:-1]) & (node[1:] != node[:-1]) & (node[1:] >= 0) & (node[:-1] >= 0)
    )
    if not is_segment.any():
        missed = extract.clipped and len(order) == 0
        hint = (
            "; check the order of latitude and longitude (a bbox has longitude first)"
            if missed
            else ""
        )
        raise recipe.no_streets(name, hint)
    incomplete = np.bincount(way[node < 0], minlength=len(extract.way_id)) > 0

    wait, gated = _node_rules(profile, extract, nodes)
    blocks = np.isinf(wait[:, 0])
    wait[blocks | (not recipe.has_turn_rules)] = 0
    pieces = split(way, node, nodes, wait.any(axis=1) | gated, blocks)

    way = pieces.chain
    speed = both_ways(rule.forward_speed, rule.backward_speed, way)
    local = both_ways(rule.forward_local, rule.backward_local, way)
    edges = edges_of(
        pieces.end_junctions,
        speed > 0,
        length=pieces.shapes.metres,
        time=_times(pieces, speed, rule, incomplete),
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
        "ways_clipped" if extract.clipped else "ways_with_missing_nodes": int(incomplete.sum()),
    }
    bans: list[tuple[int, ...]] = []
    if recipe.turns and profile.is_vehicle:
        bans, restriction_counts = banned_sequences(extract, layout, profile)
        counts |= restriction_counts
    return recipe.network(layout, About(name, profile.mode, counts=counts), bans)


def _once_each(ids: Ints) -> Ints:
    """The position of each id, in their order, so that a source's own order leaves no trace."""
    order = np.argsort(ids, kind="stable")
    return order[run_starts(ids[order])]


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


def _times(pieces: Pieces, speed: Floats, rule: WayRule, incomplete: Bools) -> Floats:
    """Seconds per street and direction. A whole way's duration or delay is shared out by length."""
    way, metres = pieces.chain, pieces.shapes.metres
    whole = np.maximum(np.bincount(way, metres)[way], 1e-9)
    duration, delay = np.asarray(rule.duration)[way], np.asarray(rule.delay)[way]
    stated = (duration * _FASTEST_FERRY >= 3.6 * whole) & ~incomplete[way]
    share = (metres / whole)[:, None]
    moving = np.where(stated[:, None], share * duration[:, None], seconds(metres[:, None], speed))
    return np.asarray(moving + share * delay[:, None])
