import numpy as np
import pytest

import routing

# Between S and T: straight on, a little longer by the north, and far longer by the south.
THREE_WAYS = """
    C               D
S A       M             B T
          X





    E               F
"""


def test_what_a_person_would_consider(town):
    drawn = town(
        THREE_WAYS,
        {
            "SA": {},
            "BT": {},
            "AMB": {"name": "Main"},
            "ACDB": {"name": "North"},
            "AEFB": {},
            "MX": {},
        },
    )
    found = routing.alternatives(drawn.load(), drawn["S"], drawn["T"])
    assert [(route.label, drawn.letters(route)) for route in found] == [
        ("Main", "SAMBT"),
        ("North", "SACDBT"),
    ]
    assert len(routing.alternatives(drawn.load(), drawn["S"], drawn["T"], count=1)) == 1
    assert len(routing.alternatives(drawn.load(), drawn["S"], drawn["S"])) == 1
    assert "2. Via North" in routing.draw(found).get_root().render()
    with pytest.raises(routing.NoRoute):
        routing.alternatives(
            routing.scenario(drawn.load(), close=["Main", "North", "way/5"]),
            drawn["S"],
            drawn["T"],
            snap_to="nearest",
        )


@pytest.mark.parametrize("mode", ["drive", "walk"])
def test_alternatives_keep_their_promises(mode):
    net, counts = routing.load("la-serena", mode=mode), []
    for ends in net.nodes.sample(60, random_state=0)[["lat", "lon"]].to_numpy().reshape(-1, 2, 2):
        try:
            found = routing.alternatives(net, *ends, approach=False)
        except routing.NoRoute:
            continue
        counts.append(len(found))
        assert found[0].time == pytest.approx(routing.route(net, *ends, approach=False).time)
        taken = set(found[0].edges.index)
        for route in found[1:]:
            edges = route.edges
            assert found[0].time - 1e-6 <= route.time <= 1.25 * found[0].time
            assert edges["length"][edges.index.isin(taken)].sum() <= 0.8 * route.length
            assert np.array_equal(edges["v"][:-1], edges["u"][1:])
            assert edges["v"][:-1].duplicated().sum() <= found[0].edges["v"].duplicated().sum()
            taken |= set(edges.index)
    assert np.mean(counts) > 2
