import numpy as np
import pytest

import routing
from routing.index.hierarchy import contract


def grid(side, start=0):
    cells = start + np.arange(side * side).reshape(side, side)
    return np.hstack(
        [[cells[:-1].ravel(), cells[1:].ravel()], [cells[:, :-1].ravel(), cells[:, 1:].ravel()]]
    )


def tree_of(edges):
    tail, head = np.hstack([edges, edges[::-1]])
    return contract(int(tail.max()) + 1, tail, head).tree


def test_a_grid_is_cut_across():
    assert tree_of(grid(100)).height < 330  # Straight cuts give 300.


def test_the_only_bridge_is_cut_first():
    bridge = [[1250], [2500 + 1250]]
    assert tree_of(np.hstack([grid(50), grid(50, 2500), bridge])).order[-1] in (1250, 3750)


@pytest.mark.parametrize("head", [np.arange(1, 50_000), np.zeros(49_999, int)])
def test_a_chain_and_a_star_stay_low(head):
    assert tree_of(np.array([np.arange(49_999), head])).height < 40


def test_turns_cost_about_twice_the_junctions(la_serena):
    layout = la_serena.layout
    plain = contract(len(layout.junctions.lat), layout.tail, layout.head).tree
    assert la_serena.topology.hierarchy.tree.depth.mean() < 2.3 * plain.depth.mean()


def test_a_graph_without_small_cuts_is_refused():
    ends = np.random.default_rng(0).integers(0, 100_000, (2, 500_000))
    with pytest.raises(routing.BadInput, match="too densely"):
        tree_of(ends)
