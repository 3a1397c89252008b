import numpy as np
import pytest

import routing

TRIP = (-29.9027, -71.2519), (-29.9673, -71.3376)


def test_a_free_edge_does_not_turn_astar_into_ucs(la_serena):
    def expanded(weight):
        return routing.compare(la_serena, *TRIP, weight=weight).table["expanded"]

    length = la_serena.edges["length"]
    usual, with_one_free = expanded(length), expanded(length.mask(length.index == 500, 0))
    assert with_one_free["astar"] < 1.3 * usual["astar"] < usual["ucs"] / 4


@pytest.mark.parametrize("free", [1, 8, 60])
def test_astar_stays_exact_where_free_edges_make_short_cuts(helsinki, free):
    random, edges = np.random.default_rng(free), helsinki.edges
    chosen = edges.nlargest(80, "length").sample(free, random_state=0).index
    weight = routing.Weight(edges["length"].mask(edges.index.isin(chosen), 0), unit="metres")
    points = helsinki.nodes[["lat", "lon"]].sample(24, random_state=0).to_numpy()
    points = points + random.normal(0, 1e-4, points.shape)
    least = routing.matrix(helsinki, points, weight=weight).to_numpy()
    for start, goal in zip(*np.nonzero(least < np.inf), strict=True):
        for algorithm in ("astar", "weighted-astar"):
            found = routing.route(
                helsinki, points[start], points[goal], weight=weight, algorithm=algorithm
            )
            assert least[start, goal] - 1e-6 < found.cost < found.bound * least[start, goal] + 1e-6
