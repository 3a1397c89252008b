import pytest

import routing
from routing.profiles.built_in import built_in_text
from tests.drawn import restriction

# From A to C, straight through B or round by D and E.
LOOP = """
S A B C T
  D   E
"""


def goes_straight(town, way=None, node=None, **options):
    drawn = town(
        LOOP, {"SA": {}, "ABC": way or {}, "ADEC": {"maxspeed": "10"}, "CT": {}}, {"B": node or {}}
    )
    return drawn.way("S", "T", drawn.load(**options)) == "SABCT"


@pytest.mark.parametrize(
    ("key", "too_small", "enough"),
    [
        (
            "maxheight",
            "3.9|3,5|3.8 m|3.8m|390 cm|13'1\"|13 ft|12 ft 6 in|below_default|12\u20326\u2033",
            "4|13'2\"|default|none|14'",
        ),
        ("maxheight:physical", "3.5", "4.5"),
        ("maxwidth", "2.3|7'6\"|96 in", "2.5|9'"),
        ("maxlength", "10|33'|12 yd", "12|40 ft"),
        (
            "maxweight",
            "7.5|3500|7.5 t|17500 kg|19 st|17 lt|26,000 lbs|12;40",
            "18|20 st|40000 lbs|none",
        ),
        ("maxweight:hgv", "3.5", "40"),
        ("maxweightrating:hgv", "7.5", "26"),
        ("maxaxleload", "8", "11.5"),
    ],
)
def test_limits_bind_on_ways_and_barriers(town, key, too_small, enough):
    for values, fits in ((too_small, False), (enough, True)):
        for value in values.split("|"):
            assert goes_straight(town, way={key: value}, mode="truck") == fits, value
            assert goes_straight(town, node={key: value}, mode="truck") == fits, value


@pytest.mark.parametrize(
    ("tags", "passing"),
    [
        ({"maxheight": "1.5"}, "bike"),
        ({"maxweight": "3.5"}, "bike drive"),
        ({"maxweight": "3.5", "maxweight:hgv": "none"}, "bike drive truck"),
        ({"maxheight": "5", "maxheight:physical": "3"}, "bike drive"),
        ({"maxheight:backward": "3"}, "bike drive truck"),
        ({"maxheight:forward": "3"}, "bike drive"),
        ({"maxheight:lanes": "3|3"}, "bike drive"),
        ({"maxheight:lanes": "3|"}, "bike drive truck"),
        ({"maxweightrating:goods": "7.5"}, "bike drive"),
        ({"hgv": "no"}, "bike drive"),
        ({"hgv": "delivery"}, "bike drive"),
        ({"goods": "no"}, "bike drive"),
        ({"motorcar": "no"}, "bike"),
        ({"motorcar": "no", "hgv": "yes"}, "bike truck"),
        ({"motor_vehicle": "no", "motorcar": "yes"}, "bike drive"),
        ({"access:conditional": "no @ (weight>7.5)"}, "bike drive"),
        ({"maxspeed:hgv": "2"}, "bike drive"),
    ],
)
def test_who_passes(town, tags, passing):
    modes = [mode for mode in ("bike", "drive", "truck") if goes_straight(town, tags, mode=mode)]
    assert modes == passing.split()


def test_a_size_of_ones_own(town):
    low = routing.profile("truck", vehicle={"height": 3.2})
    assert goes_straight(town, {"maxheight": "3.2"}, profile=low)
    assert not goes_straight(town, node={"barrier": "height_restrictor"}, profile=low)
    cargo = routing.profile("bike", vehicle={"width": 1.1})
    assert not goes_straight(town, node={"barrier": "bollard", "maxwidth": "0.9"}, profile=cargo)
    for wrong in ({"weight": 7}, {"height": 380}, {"tonnes": "7"}):
        with pytest.raises(routing.BadInput, match=next(iter(wrong))):
            routing.profile("truck", vehicle=wrong)


@pytest.mark.parametrize(
    "exemption",
    [{"maxweight:conditional": "none @ destination"}, {"maxweight:destination": "none"}],
)
def test_a_limit_that_spares_deliveries(town, exemption):
    tags = {"maxweight": "3.5", **exemption}
    assert not goes_straight(town, tags, mode="truck")
    drawn = town(LOOP, {"SA": {}, "ABC": tags, "ADEC": {}, "CT": {}})
    assert drawn.way("S", "B", drawn.load(mode="truck")) == "SAB"


@pytest.mark.parametrize("height", ["low", "350", "9" * 400, "9" * 400 + "'6"], ids=range(4))
def test_a_limit_that_cannot_be_read_is_counted(town, height):
    drawn = town("A B", {"AB": {"maxheight": height}})
    assert drawn.load(mode="truck").info()["invalid_size_limits"] == 1


@pytest.mark.parametrize(
    ("tags", "bound"),
    [
        ({"restriction:hgv": "no_straight_on"}, "truck"),
        ({"restriction": "no_straight_on", "except": "hgv"}, "drive"),
        ({"restriction:conditional": "no_straight_on @ (length>10)"}, "truck"),
    ],
)
def test_restrictions_for_lorries(town, tags, bound):
    drawn = town(LOOP, "SA ABC ADEC CT", relations=[restriction(None, "SA", "A", "ABC", **tags)])
    assert [m for m in ("drive", "truck") if "D" in drawn.way("S", "T", drawn.load(mode=m))] == [
        bound
    ]


@pytest.mark.parametrize(
    ("way", "node", "passes"),
    [
        ({"highway": "steps"}, {}, False),
        ({"highway": "steps", "foot": "yes"}, {}, False),
        ({"surface": "sand"}, {}, False),
        ({"wheelchair": "no", "foot": "designated"}, {}, False),
        ({"wheelchair": "yes", "access": "no"}, {}, False),
        ({"incline": "-12%"}, {}, False),
        ({"incline": "1:8"}, {}, False),
        ({"width": "0.5"}, {}, False),
        ({}, {"barrier": "cycle_barrier", "opening": "0.5"}, False),
        ({"incline": "3°"}, {}, True),
        ({"incline": "9" * 400 + "°"}, {}, True),
        ({"incline": "12%", "wheelchair": "yes"}, {}, True),
        ({}, {"barrier": "kerb"}, False),
        ({}, {"kerb": "raised"}, False),
        ({}, {"barrier": "kerb", "kerb": "lowered", "foot": "yes"}, True),
        ({}, {"barrier": "kerb", "kerb:height": "2 cm"}, True),
        ({}, {"kerb:height": "0.12"}, False),
        ({}, {"barrier": "stile", "foot": "yes"}, False),
        ({}, {"barrier": "kissing_gate", "wheelchair": "yes"}, True),
        ({}, {"highway": "bus_stop", "wheelchair": "no"}, True),
        ({}, {"highway": "crossing", "kerb": "raised"}, True),
        ({"highway": "footway"}, {"highway": "crossing", "kerb": "raised"}, False),
    ],
)
def test_wheelchairs(town, way, node, passes):
    assert goes_straight(town, way, node, mode="wheelchair") == passes


def test_steps_with_a_ramp_take_a_wheelchair(town):
    drawn = town("A B", {"AB": {"highway": "steps", "ramp:wheelchair": "yes"}})
    assert drawn.way("A", "B", drawn.load(mode="wheelchair")) == "AB"


@pytest.mark.parametrize("mode", ["truck", "wheelchair"])
def test_a_copy_of_a_profile_and_a_saved_one_are_the_same(town, tmp_path, mode):
    (file := tmp_path / "mine.toml").write_text(built_in_text(mode))
    town("A B", "AB").load(profile=file).save(tmp_path / "town.routing")
    assert routing.load(tmp_path / "town.routing").profile == routing.profile(mode)
