import pytest

import routing

DRAWING = """
    ....E.....................G...H
    A...B...C......................
    ....F...D......................
"""
WAYS = {
    "ABC": {"name": "Main Street"},
    "EBF": {"name": "Avenida São João", "ref": "N 14"},
    "CD": {"name": "Mill Lane"},
    "GH": {"name": "Mill Lane"},
    "CG": {"name": "Fish and Chips Straße"},
}


@pytest.mark.parametrize(
    "text", ["Main Street & Avenida São João", "av. sao joao and MAIN ST", "Main St / N-14"]
)
def test_a_crossing_is_found_whatever_the_case_or_accents(town, text):
    t = town(DRAWING, WAYS)
    assert t.letters(routing.route(t.load(), text, t["C"])) == "BC"


def test_a_street_stands_for_a_point_on_it(town):
    net = town(DRAWING, WAYS).load()
    snapped = routing.snap(net, ["main street", "fish and chips strasse"])
    assert snapped["name"].tolist() == ["Main Street", "Fish and Chips Straße"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Mane Street", "closest are 'Main Street'"),
        ("João", "closest are 'Avenida São João'"),
        ("Main St & Mil Lane", "'Mil Lane'; the closest are 'Mill Lane'"),
        ("Mill Lane", r"2 streets are called 'Mill Lane'.*50\.00000,7\.0.*meets"),
        ("Mill Lane & Av São João", "do not meet; 'Mill Lane' meets 'Fish"),
        ("", "no street is called"),
    ],
)
def test_a_miss_or_an_ambiguous_name_lists_the_choices(town, text, message):
    t = town(DRAWING, WAYS)
    with pytest.raises(routing.OffNetwork, match=message):
        routing.route(t.load(), t["A"], text)


def test_streets_meet_at_a_roundabout(town):
    ways = {"BCDB": {"junction": "roundabout"}, "AB": {"name": "West"}, "CE": {"name": "East"}}
    t = town("A..B.C..E\n....D", ways)
    assert routing.route(t.load(), "West & East", t["A"]).stops[0] == t["B"]


def test_only_the_first_misses_of_a_batch_get_suggestions(helsinki):
    problems = routing.snap(helsinki, [f"Kaivokatu {number}" for number in range(50)])["problem"]
    assert problems.str.contains("no street is called").all()
    assert problems.str.contains("closest are 'Kaivokatu'").tolist() == [True] * 5 + [False] * 45
