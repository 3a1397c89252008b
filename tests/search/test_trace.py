import numpy as np
import pytest

import routing

ARCS = "AD3 AB5 DE2 DF2 BC1 EB4 FG3 CG8"


def graph_of(arcs):
    return routing.Graph.from_edges((a[0], a[1], int(a[2:])) for a in arcs.split())


def test_the_standard_example():
    table = routing.trace(graph_of(ARCS), "A", "G")
    assert list(table.columns) == ["step", "frontier", "expands", "explored"]
    assert table.to_numpy().tolist() == [
        [1, "A 0", "A", ""],
        [2, "D 3, B 5", "D", "A"],
        [3, "B 5, E 5, F 5", "B", "A, D"],
        [4, "E 5, F 5, C 6", "E", "A, D, B"],
        [5, "F 5, C 6", "F", "A, D, B, E"],
        [6, "C 6, G 8", "C", "A, D, B, E, F"],
        [7, "G 8", "G", "A, D, B, E, F, C"],
    ]
    assert table.attrs == {"path": list("ADFG"), "cost": 8}


def test_a_replaced_entry_shows_once_at_its_new_cost():
    table = routing.trace(graph_of("SB5 SA1 AB1 BT1"), "S", "T")
    assert table["frontier"].tolist() == ["S 0", "A 1, B 5", "B 2", "T 3"]


def test_astar_shows_f_and_takes_a_reopened_vertex_out_of_the_explored():
    options = {"algorithm": "astar", "heuristic": lambda vertex: 4 * (vertex == "A")}
    table = routing.trace(graph_of("SA1 AB1 SB3 BT3"), "S", "T", **options)
    assert table.iloc[3].tolist() == [4, "B 2, T 6", "B", "S, A"]


def test_failure_and_size_are_reported():
    assert routing.trace(graph_of(ARCS), "F", "A").attrs == {"path": [], "cost": np.inf}
    with pytest.raises(routing.StepLimit, match="max_steps"):
        routing.trace(graph_of(ARCS), "A", "G", max_steps=3)
