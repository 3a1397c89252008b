"""A value's class is the one whose words in the legend hold it."""

import re

import geopandas as gpd
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import routing
from routing.maps.classes import classes_for
from routing.maps.differences import difference
from routing.maps.overlays import overlay_of


def table(values):
    return gpd.GeoDataFrame({"n": values}, geometry=[shapely.Point(7, 50)] * len(values), crs=4326)


def overlay(values):
    return overlay_of(table(values), None, "n")


def holds(name, value):
    """By a reader's lights. "2 to 4" may hold either end."""
    ends = [
        float(number.replace(",", "")) for number in re.findall(r"-?\d[\d,.]*(?:e[-+]\d+)?", name)
    ]
    if "up to" in name:
        return value <= ends[0]
    if "over" in name or "or more" in name:
        return value > ends[0] or (value == ends[0] and "more" in name)
    return (
        ends[0] <= value <= ends[1] if " to " in name else value == pytest.approx(ends[0], rel=1e-3)
    )


WHOLE = st.lists(st.integers(-3, 12) | st.integers(0, 10**8), min_size=1, max_size=60)
REAL = st.lists(st.floats(-1e3, 1e6).map(lambda x: round(x, 3)), min_size=1, max_size=60)
NARROW = st.lists(st.floats(2.89, 2.9).map(lambda x: round(x, 6)), min_size=8, max_size=60)


@given(WHOLE | REAL | NARROW, st.sampled_from([None, [0, 2, 5], [2.5]]))
def test_each_value_is_in_the_class_that_says_so(values, breaks):
    shown = overlay(values)
    classes = classes_for([shown], [np.arange(len(values))], breaks)
    assert len(set(classes.names)) == len(classes.names) == len(set(classes.colours))
    for value, rank in zip(values, classes.of(shown), strict=True):
        assert holds(classes.names[rank], value)
        if isinstance(value, int) and max(values) < 1000:
            assert sum(holds(name, value) for name in classes.names) == 1


@given(st.lists(st.tuples(st.integers(0, 90), st.integers(0, 90)), min_size=1, max_size=40))
def test_each_change_is_in_the_class_that_says_so(pairs):
    found = difference(*map(overlay, zip(*pairs, strict=True)))
    for (before, after), rank in zip(pairs, found.classes.of(found.overlay), strict=True):
        name = found.classes.names[rank]
        assert name.startswith(
            "rise" if after > before else "fall" if after < before else "the same"
        )
        assert after == before or holds(name, abs(after - before))


def test_nothing_has_a_colour_of_its_own():
    values = [0, *range(1, 200)]
    assert classes_for([overlay(values)], [np.arange(200)], None).names[:2] == ["0", "1 to 40"]


def test_small_changes_are_counted_and_told_but_not_coloured():
    found = difference(overlay([1e6, 100, 100]), overlay([1e6 + 0.25, 50, 100]))
    assert found.texts() == ["+0.25", "\N{MINUS SIGN}50", "0"]
    assert found.overlay.values.tolist() == [0, -50, 0]
    assert found.summary == "2 of 3 differ, 1 by 1% or more"


def test_changes_that_differ_by_a_hair_share_a_round_class():
    rises = [0.05935017 + n * 1e-9 for n in range(4)] + [0.16691983 + n * 1e-7 for n in range(3)]
    found = difference(overlay([1.0] * 7), overlay([1 + rise for rise in rises]))
    assert list(filter(None, found.classes.names)) == ["rise of up to 0.06", "rise of over 0.06"]
    found = difference(overlay([1.0] * 4), overlay([1 + rise for rise in rises[:4]]))
    assert list(filter(None, found.classes.names)) == ["rise of up to 0.06"]
    names = classes_for([overlay(rises)], [np.arange(7)], None).names
    assert names == ["up to 0.0594", "over 0.0594"]


def test_a_legend_of_changes_has_no_gap():
    changes = [0.5] * 12 + [-2.5] * 6 + [9.5] * 2
    found = difference(overlay([10.0] * 20), overlay([10 + change for change in changes]))
    assert [name for name in found.classes.names if "rise" in name] == [
        "rise of up to 0.5",
        "rise of 0.5 to 2.5",
        "rise of over 2.5",
    ]


def test_the_largest_changes_are_of_every_kind():
    before, after = [1.0] * 12 + [np.inf], [*range(2, 8), *[np.inf] * 6, 1]
    found = difference(overlay(before), overlay(after))
    said = [found.texts()[row] for row in found.largest()]
    assert said == ["cut off", "cut off", "newly reached", "+6", "+5"]


@pytest.mark.parametrize(
    ("values", "options", "words"),
    [
        ([1, 2], {"column": "n", "breaks": [5, 3]}, "rising"),
        ([1, 2], {"column": "n", "breaks": 5}, "rising"),
        ([1, 2], {"breaks": [5]}, "column="),
        (["a", "b"], {"column": "n", "breaks": [5]}, "categories"),
        ([*map(str, range(20)), "n/a"], {"column": "n"}, "numbers as text"),
        ([1, 2], {"theme": "Blue"}, "theme"),
        ([1, 2], {"title": 3}, "title"),
        ([1, 2], {"positions": {}}, "positions"),
    ],
)
def test_options_that_cannot_be_followed_are_refused(values, options, words):
    with pytest.raises(routing.BadInput, match=words):
        routing.draw(table(values), **options)
