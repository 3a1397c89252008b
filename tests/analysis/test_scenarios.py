import numpy as np
import pytest
import shapely

import routing

DRAWING = """
    S.A...B.T
    .........
    ..C...D..
"""
WAYS = {"SA": {}, "AB": {"name": "Main Street", "highway": "primary"}, "BT": {}, "ACDB": {}}


@pytest.mark.parametrize("indexed", [False, True])
def test_every_way_of_closing_a_street(town, indexed):
    t = town(DRAWING, WAYS)
    net = routing.prepare(t.load()) if indexed else t.load()
    main = net.edges["name"] == "Main Street"
    around = shapely.Point(t["AB"][::-1]).buffer(1e-4)
    closures = [
        "main st",
        "primary",
        "way/2",
        {"osmid": [2]},
        main,
        main.to_numpy(),
        net.edges[main],
    ]
    closures += [net.edges.index[main], around, ["Main Street", around]]
    for close in closures:
        changed = routing.scenario(net, close=close)
        assert changed.topology is net.topology
        assert changed.edges["closed"].tolist() == main.tolist()
        for weight in ("time", "length", np.ones(len(main))):
            assert t.way("S", "T", changed, weight=weight) == "SACDBT"
    assert t.way("S", "T", net) == "SABT"


def test_closing_makes_a_trip_impossible_never_cheaper(town):
    t = town("A.B.C", {"AB": {"name": "First"}, "BC": {}})
    for changed in (
        routing.scenario(t.load(), close="First"),
        routing.scenario(t.load(), speeds={"First": 0}),
    ):
        assert (t.way("A", "C", changed), t.way("B", "C", changed)) == (None, "BC")
        assert routing.matrix(changed, [t["AB"], t.point(60, 0)]).to_numpy().tolist() == [
            [0, np.inf],
            [np.inf, 0],
        ]


def test_speeds_and_scenarios_of_scenarios(town):
    t = town(DRAWING, WAYS)
    net = t.load(turns=False)
    for speeds in (36, np.full(len(net.edges), 36), {"residential": 36, "Main Street": 36}):
        assert routing.route(
            routing.scenario(net, speeds=speeds), t["S"], t["T"]
        ).time == pytest.approx(40, abs=0.01)
    assert t.way("S", "T", routing.scenario(net, speeds={"primary": 5})) == "SACDBT"
    assert (
        t.way("S", "T", routing.scenario(routing.scenario(net, close="primary"), speeds=90))
        == "SACDBT"
    )
    assert t.way("S", "T", routing.scenario(net, speeds={"way/4": 900})) == "SACDBT"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"close": "Mane Street"}, "closest are 'Main Street'"),
        ({"close": "way/99"}, "no OSM way 99"),
        ({"close": [2]}, "'edge/2' or 'way/2'"),
        ({"close": 99}, "neither"),
        ({"close": shapely.box(0, 0, 1, 1)}, "touches no street"),
        ({"speeds": {"primary": -5}}, "above 0"),
        ({"speeds": [1, 2]}, "one for each"),
    ],
)
def test_what_matches_nothing_or_is_unclear_is_an_error(town, options, message):
    with pytest.raises(routing.RoutingError, match=message):
        routing.scenario(town(DRAWING, WAYS).load(), **options)
