"""Every verb gives the oracle's answer for the same two points, however awkward they are."""

import random

import numpy as np
import pandas as pd
import pytest
import shapely

import routing
from tests.drawn import at_the_limit
from tests.trips.oracle import Oracle, metres

DRAWING = """
    a.b...........c
    ..A...B...C....
    .....d.e.......
    f.H...X...D.g.h
    ............i..
    ..G...F...E....
    j.k...l........
"""
RING = ["AB", "BC", "CD", "DE", "EF", "FG", "GH", "HA", "Cc"]
# Loops, dead ends, and ways side by side. Each is left out, or is one-way or private, by chance.
LOOPS, DEAD_ENDS = ["AabA", "GkjG", "DgiD"], ["Hf", "Fl"]
CROSSINGS = ["HXD", "BdF", "BeF"]
TRAVELLERS = {
    "walk": {"mode": "walk"},
    "drive": {"profile": at_the_limit()},
    "plain": {"profile": at_the_limit(), "turns": False},
}


def awkward_town(town, chance):
    def tags(*choices):
        return chance.choice(choices) | {"maxspeed": chance.choice(["20", "30", "50"])}

    one_way, private = {"oneway": "yes"}, {"access": "private"}
    ways = {way: tags({}) for way in RING}
    for way in LOOPS + CROSSINGS + DEAD_ENDS:
        if chance.random() < 0.85:
            kinds = ({}, private) if way in DEAD_ENDS else ({}, one_way, private, one_way | private)
            ways[way[:: chance.choice([1, -1])]] = tags(*kinds)
    return town(DRAWING, ways)


def awkward_points(t, chance):
    """On junctions, several on one street and on a loop, beside streets and far off, and twice."""
    loop = next((way for way in t.ways if way[0] == way[-1]), "Cc")
    points = [t[loop[0]], t[chance.choice("ABCDEFGHc")]]
    for way in [loop, loop, *2 * [chance.choice(list(t.ways))], *chance.sample(list(t.ways), 3)]:
        at, share = chance.randrange(len(way) - 1), chance.uniform(0.1, 0.9)
        points.append(tuple(np.add(t[way[at]], share * np.subtract(t[way[at + 1]], t[way[at]]))))
    points += [t.point(chance.uniform(-60, 760), chance.uniform(-360, 60)) for _ in range(4)]
    points += [t.point(chance.uniform(120, 280), chance.uniform(150, 400)) for _ in range(2)]
    points += [t.point(chance.uniform(720, 800), chance.uniform(20, 90)) for _ in range(2)]
    return [*points, points[3], points[-3]]


def case(town, seed, traveller):
    chance = random.Random(seed)
    t = awkward_town(town, chance)
    points = awkward_points(t, chance)
    oracle = Oracle(
        t,
        points,
        speed=lambda tags: 5 if traveller == "walk" else float(tags["maxspeed"]),
        approach_speed=5 if traveller == "walk" else 10,
        one_ways=traveller != "walk",
        private_streets=traveller != "plain",
        turn_rules=traveller == "drive",
    )
    net = t.load(**TRAVELLERS[traveller])
    return routing.prepare(net) if seed % 2 else net, points, oracle


def assert_near(found, expected):
    np.testing.assert_allclose(np.asarray(found, float), expected, atol=0.06)


@pytest.mark.parametrize("traveller", TRAVELLERS)
@pytest.mark.parametrize("seed", range(8))
def test_verbs_agree_with_the_oracle(town, tmp_path, seed, traveller):
    net, points, oracle = case(town, seed, traveller)
    weight, approach = ("time", "length")[seed // 2 % 2], seed < 6
    options, count = {"weight": weight, "approach": approach}, len(points)
    expected = np.array(oracle.costs(weight, approach))
    origins, goals = ([points[at] for at in side.ravel()] for side in np.indices(expected.shape))
    sizes = np.unique(expected[expected < np.inf].round(1))
    widest = np.argmax(np.diff(sizes)[: len(sizes) // 2])
    limit = sizes[widest : widest + 2].mean()
    within = {"minutes": limit / 60} if weight == "time" else {"metres": limit}

    for origin in range(seed % 3, count, 3):
        for goal in range(count):
            found = routing.route(net, points[origin], points[goal], **options)
            assert_near(
                [found.cost, sum(getattr(s, weight) for s in found.steps)], expected[origin, goal]
            )
    assert_near(routing.matrix(net, points, **options), expected)
    assert_near(routing.matrix(net, points, points[:5], **options), expected[:, :5])
    trips = routing.routes(net, origins, goals, **options)
    assert_near(trips["cost"], expected.ravel())
    lines = [[point[::-1] for point in line.coords] for line in trips.geometry]
    assert_near([sum(map(metres, line, line[1:])) for line in lines], trips["length"])
    if approach:
        assert (trips["length"] > np.array(list(map(metres, origins, goals))) - 0.001).all()
    if weight == "length":
        assert_near(routing.matrix(net, points, report="length", **options), expected)

    routing.write_matrix(net, points, output=tmp_path / "m.csv", cutoff=limit, **options)
    rows = pd.read_csv(tmp_path / "m.csv").sort_values(["origin", "destination"])
    assert rows.iloc[:, :2].to_numpy().tolist() == np.argwhere(expected < limit).tolist()
    assert_near(rows[weight], expected[expected < limit])

    for k in (3, count):
        near = routing.nearest(net, points, points, k=k, **options)
        assert_near(near[weight], np.sort(expected)[:, :k].ravel())
        assert_near(near[weight], expected[near.index, near["facility"].to_numpy(int)])
    for some in (slice(None), slice(2, 7)):
        worth = 2.0 ** np.arange(count)[some]
        found = routing.accessibility(net, points, points[some], value=worth, **within, **options)
        assert found.tolist() == ((expected[:, some] < limit) @ worth).tolist()

    loaded = routing.flows(net, origins, goals, **options)
    off_streets = [
        routing.route(net, *trip, **options).approach for trip in zip(origins, goals, strict=True)
    ]
    assert_near(loaded["mean_flow"] @ loaded["length"], trips["length"].sum() - sum(off_streets))

    on_street = [at for at in range(count) if metres(points[at], oracle.feet[at]) < 0.001]
    spots = shapely.points(np.array(points)[on_street, ::-1])
    for direction, costs in (("from", expected), ("to", expected.T)):
        for at in range(seed % 4, count, 4):
            lines = routing.isochrones(
                net, points[at], direction=direction, shape="streets", **within, **options
            ).geometry[0]
            inside = shapely.dwithin(lines, spots, 1e-8)
            assert inside.tolist() == (costs[at, on_street] < limit).tolist()


@pytest.mark.parametrize("seed", range(4))
def test_the_parts_of_a_route_add_up_with_delays_and_via_points(town, seed):
    chance = random.Random(seed)
    t = awkward_town(town, chance)
    points = awkward_points(t, chance)
    for mode in ("drive", "walk"):
        net = t.load(mode=mode)
        times = routing.matrix(net, points).to_numpy()
        lengths = routing.matrix(net, points, report="length").to_numpy()
        for _ in range(25):
            stops = chance.choices(range(len(points)), k=chance.choice([2, 3, 5]))
            origin, *via, goal = (points[stop] for stop in stops)
            found = routing.route(net, origin, goal, via=via)
            legs = times[stops[:-1], stops[1:]].sum()
            assert found.time >= legs - 1e-6
            if mode == "walk" or not via:
                assert_near(
                    [found.time, found.length], [legs, lengths[stops[:-1], stops[1:]].sum()]
                )
            line = [point[::-1] for point in found.geometry.coords]
            assert max(metres(line[0], origin), metres(line[-1], goal)) < 0.03
            assert sum(map(metres, line, line[1:])) == pytest.approx(found.length, abs=0.2)
            for parts in (found.edges, pd.DataFrame(found.steps)):
                assert_near(parts[["time", "length"]].sum(), [found.time, found.length])
