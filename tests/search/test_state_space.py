import math

import pytest
from hypothesis import given

import routing
from tests.graphs import graphs, some_pairs

SOLVED = (0, 1, 2, 3, 4, 5, 6, 7, 8)


def slides(board):
    gap = board.index(0)
    for tile in range(9):
        if abs(tile // 3 - gap // 3) + abs(tile % 3 - gap % 3) == 1:
            moved = list(board)
            moved[gap], moved[tile] = moved[tile], 0
            yield tuple(moved), 1


def manhattan(board):
    return sum(abs(t // 3 - at // 3) + abs(t % 3 - at % 3) for at, t in enumerate(board) if t)


def following(arcs):
    return lambda state: [(arc[1], int(arc[2:])) for arc in arcs.split() if arc[0] == state]


def test_the_eight_puzzle():
    start = (7, 2, 4, 5, 0, 6, 8, 3, 1)
    best = routing.best_first(start, slides, SOLVED.__eq__, evaluate=lambda s, g: g + manhattan(s))
    assert (best.cost, len(best.path), best.path[-1]) == (26, 27, SOLVED)


@given(graphs)
def test_it_agrees_with_the_compiled_search(graph):
    def successors(vertex):
        return [(graph.head[a], graph.weight[a]) for a in graph.kept if graph.tail[a] == vertex]

    for source, target in some_pairs(graph, 3):
        found = routing.best_first(source, successors, lambda v, t=target: v == t)
        assert found.cost == pytest.approx(routing.find_path(graph, source, target).cost)


def test_a_better_path_reparents_a_closed_node():
    value = {"S": 9, "B": 1, "A": 2, "C": 3, "T": 0}
    successors = following("SB9 SA1 AB1 BC1 CT1")
    found = routing.best_first("S", successors, "T".__eq__, evaluate=lambda s, _: value[s])
    assert (found.expanded, found.path, found.cost) == (list("SBACT"), list("SABCT"), 4)


def test_without_a_closed_set_it_loops_until_the_limit():
    problem = ("S", following("SA1 AS1 SB1 BT1"), "T".__eq__)
    options = {"evaluate": lambda state, _: state == "B", "max_steps": 50}
    assert routing.best_first(*problem, **options).path == list("SBT")
    assert routing.best_first(*problem, form="open").cost == 2
    with pytest.raises(routing.StepLimit, match="circles"):
        routing.best_first(*problem, form="open", **options)


def test_the_eager_form_takes_the_first_better_successor_and_comes_back():
    value = {"S": 5, "A": 4, "B": 1, "T": 0}
    problem = ("S", following("SA1 SB1 BT1"), "T".__eq__)
    assert routing.best_first(*problem, evaluate=lambda s, _: value[s]).expanded == list("SBT")
    eager = routing.best_first(*problem, evaluate=lambda s, _: value[s], form="eager")
    assert (eager.expanded, eager.path) == (list("SABT"), list("SBT"))


@pytest.mark.parametrize("form", ["closed", "open", "eager"])
def test_an_empty_frontier_is_a_reported_failure(form):
    assert routing.best_first("S", following("SA1"), "T".__eq__, form=form)[:2] == (math.inf, [])


@pytest.mark.parametrize("steps", [["A"], [("A", -1)], [("A", math.nan)], [(["A"], 1)]])
def test_bad_successors_are_refused(steps):
    with pytest.raises(routing.BadInput):
        routing.best_first("S", lambda _: steps, "T".__eq__)
