"""Barriers and signals on the ways, as the splitting of ways needs them."""

from typing import NamedTuple

import numpy as np

from routing.profiles.node_rules import NodeRule
from routing.sources.splitting import Nodes
from routing.support.arrays import Bools, Floats, Ints


class Chains(NamedTuple):
    """`chain` and `node` have an item per point of the ways, and the rest one per node."""

    chain: Ints
    node: Ints
    nodes: Nodes
    wait: Floats  # [node, (along the way, against it)]
    blocks: Bools  # For good.
    is_shut: Bools  # For now.
    is_private: Bools
    is_an_end: Bools  # Of streets, for any other reason.


def with_barriers(
    chain: Ints, node: Ints, nodes: Nodes, marked: Ints, rule: NodeRule, is_a_road: Bools
) -> Chains:
    """`rule` is for the nodes `marked`, and `is_a_road` is per chain.

    A barrier that opens and shuts gets a street of no length on each side, to be closed with it.
    """

    def per_node(values: object) -> Floats:
        column = np.zeros(len(nodes.lat) + 1, np.asarray(values).dtype)  # The last for a gap.
        column[marked] = values
        return column

    is_timed = per_node(rule.follows_the_clock)
    kerbs = np.flatnonzero(per_node(rule.blocks_crossing)[node])
    kerbs = kerbs[~is_a_road[chain[kerbs]]]
    timed = np.flatnonzero(is_timed[node])
    padded = np.pad(chain, 1, constant_values=-1)
    before, after = (timed[padded[timed + 1 + step] == chain[timed]] for step in (-1, 1))
    copied = node[np.concatenate([kerbs, before, after])]
    if len(copied):
        copies = len(nodes.lat) + np.arange(len(copied))
        node = node.copy()
        node[kerbs] = copies[: len(kerbs)]
        # Of two that go in at one place, the one after a barrier comes before the next's.
        at, beside = np.append(after + 1, before), np.append(after, before)
        thresholds = np.roll(copies[len(kerbs) :], len(after))
        chain, node = np.insert(chain, at, chain[beside]), np.insert(node, at, thresholds)

    def with_copies(column: Floats, theirs: Bools | bool = False) -> Floats:
        return np.append(column[:-1], np.broadcast_to(theirs, len(copied)).astype(column.dtype))

    blocks, is_a_kerb = per_node(rule.blocks), np.arange(len(copied)) < len(kerbs)
    return Chains(
        chain,
        node,
        Nodes(*(np.append(column, column[copied]) for column in nodes)) if len(copied) else nodes,
        np.column_stack([with_copies(per_node(wait)) for wait in rule[:2]]),
        with_copies(blocks & ~is_timed, is_a_kerb),
        with_copies(blocks & is_timed),
        with_copies(per_node(rule.local)),
        with_copies(is_timed, True),
    )
