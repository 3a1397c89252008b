"""What gradients do to a traveller's time."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from routing.profiles.profile import Profile
from routing.profiles.tag_values import has_any, lowered
from routing.profiles.way_classes import way_class
from routing.streets.edge_values import EdgeValues
from routing.streets.heights import Heights
from routing.streets.layout import Layout
from routing.streets.signs import CARRIERS
from routing.streets.tags import Tags
from routing.support.arrays import Bools, Floats, Ints


def on_hills(
    layout: Layout, values: EdgeValues, heights: Heights, profile: Profile
) -> tuple[Layout, EdgeValues]:
    """Flat streets, given heights."""
    factors = sorted(
        (float(percent), factor) for percent, factor in profile.gradient_factors.items()
    )
    layout = replace(layout, heights=replace(heights, factors=np.reshape(factors, (-1, 2)).T))
    time = with_gradients(layout, profile, np.arange(len(values.time)), values.ruled_time)
    return layout, values.retimed(ruled_time=time)


def with_gradients(layout: Layout, profile: Profile, edges: Ints, flat_time: Floats) -> Floats:
    """A hill adds what it would at the profile's best speed, since the work is the same on any
    surface. What is too steep takes for ever.
    """
    heights, source = layout.heights, layout.source
    if heights is None or source is None or not (profile.gradient_factors or profile.steepest):
        return flat_time
    street = layout.edges.street[edges]
    edge, run, percent = heights.slopes(
        street, layout.edges.reversed[edges], layout.street_metres[street]
    )

    def of_edges(question: Callable[[Tags], bool]) -> Bools:
        keys = ("route", "highway", "conveying", *profile.passable)
        return np.asarray(source.way_tags.mapped(question, keys)[source.way[street]], bool)

    time = flat_time
    if profile.gradient_factors:
        extra_metres = np.bincount(edge, (heights.slowness(percent) - 1) * run)
        added = extra_metres * 3.6 / max(profile.speeds.values())
        time = np.maximum(flat_time + added, flat_time / max(*heights.factors[1], 1))
    if profile.steepest:
        is_steep = np.bincount(edge, np.abs(percent) > profile.steepest) > 0
        is_passable = of_edges(lambda tags: has_any(lowered(tags.items()), profile.passable))
        time = np.where(is_steep & ~is_passable, np.inf, time)
    return np.where(of_edges(_gives_a_ride), flat_time, time)


def _gives_a_ride(tags: Tags) -> bool:
    return way_class(tags) in (*CARRIERS, "elevator") or tags.get("conveying", "no") != "no"
