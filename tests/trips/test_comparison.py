import pytest

import routing

TRIP = ((-29.9027, -71.2519), (-29.9673, -71.3376))


def test_astar_does_less_work_for_the_same_cost(la_serena):
    comparison = routing.compare(la_serena, *TRIP, weight="length")
    table = comparison.table
    assert table.index.tolist() == ["ucs", "astar"]
    assert table["cost"]["astar"] == pytest.approx(table["cost"]["ucs"])
    assert (table["junctions"] < table["expanded"]).all()
    ratio = table["junctions"]["ucs"] / table["junctions"]["astar"]
    assert ratio > 4
    assert (
        comparison.verdict
        == f"A* expanded {ratio:.1f} times fewer nodes than UCS for the same cost."
    )


def test_excess_is_against_the_optimum_even_if_none_found_it(la_serena):
    comparison = routing.compare(la_serena, *TRIP, algorithms=["greedy", "bfs"])
    best = routing.route(la_serena, *TRIP).cost
    assert comparison.table["excess"].tolist() == pytest.approx(comparison.table["cost"] / best - 1)
    assert "slower than the best" in comparison.verdict


def test_a_chain_expands_each_junction_once(town):
    t = town("A.B.C.D.E", "AB BC CD DE")
    table = routing.compare(t.load(turns=False), t["A"], t["E"]).table
    assert table[["expanded", "junctions"]].to_numpy().tolist() == [[5, 5], [5, 5]]


def test_a_study_is_repeatable_and_ranks_the_family(la_serena):
    study = routing.study(la_serena, trips=25)
    summary = study.summary
    assert len(study.table) == 25 * 7
    assert (summary["optimal"][["ucs", "astar", "bidirectional", "alt"]] == 1).all()
    assert summary["worst_excess"]["weighted-astar"] <= 0.5 < summary["worst_excess"]["greedy"]
    assert summary["expanded"][["alt", "astar", "ucs"]].is_monotonic_increasing
    again = routing.study(la_serena, trips=25, algorithms=["ucs"]).table
    assert (
        again["expanded"].tolist() == study.table.query("algorithm == 'ucs'")["expanded"].tolist()
    )
