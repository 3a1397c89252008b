"""What gradients do to a traveller's time."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from routing.profiles.profile import Profile
from routing.profiles.tag_values import has_any, lowered
from routing.profiles.way_classes import CARRIERS, way_class
from routing.streets.layout import EdgeValues, Layout
from routing.streets.tags import Tags
from routing.support.arrays import Bools, Floats, Ints, ranges

# A shorter street is judged as if it were this long, as no raster knows its gradient.
_SHORTEST_SLOPE = 3.0


def on_hills(layout: Layout, values: EdgeValues, profile: Profile) -> EdgeValues:
    """The values for flat streets, with the layout's heights."""
    time = with_gradients(layout, profile, np.arange(len(values.time)), values.time)
    closed = values.closed | np.isinf(time)
    return replace(
        values, time=time, preferred=time * values.dislike, ruled_time=time, closed=closed
    )


def with_gradients(layout: Layout, profile: Profile, edges: Ints, flat_time: Floats) -> Floats:
    """A hill adds what it would at the profile's best speed, since the work is the same on any
    surface. What is too steep takes for ever.
    """
    heights, source = layout.heights, layout.source
    if heights is None or source is None or not (profile.gradient_factors or profile.steepest):
        return flat_time
    street = layout.edges.street[edges]
    steps = np.diff(heights.first)[street] - 1
    edge, sample = ranges(heights.first[street], steps)
    run = (layout.street_metres[street] / steps)[edge]
    rise = np.nan_to_num(np.diff(heights.metres))[sample]
    percent = (
        np.where(layout.edges.reversed[edges][edge], -100, 100) * rise / run.clip(_SHORTEST_SLOPE)
    )

    def of_edges(question: Callable[[Tags], bool]) -> Bools:
        keys = ("route", "highway", "conveying", *profile.passable)
        return source.way_tags.mapped(question, keys).astype(bool)[source.way[street]]

    time = flat_time
    if profile.gradient_factors:
        points, factors = np.array(
            sorted((float(at), f) for at, f in profile.gradient_factors.items())
        ).T
        slowness = 1 / np.interp(percent, points, factors)
        added = np.bincount(edge, (slowness - 1) * run) * 3.6 / max(profile.speeds.values())
        time = np.maximum(flat_time + added, flat_time / max(factors.max(), 1))
    if profile.steepest:
        is_steep = np.bincount(edge, np.abs(percent) > profile.steepest) > 0
        is_passable = of_edges(lambda tags: has_any(lowered(tags.items()), profile.passable))
        time = np.where(is_steep & ~is_passable, np.inf, time)
    return np.where(of_edges(_gives_a_ride), flat_time, time)


def _gives_a_ride(tags: Tags) -> bool:
    return way_class(tags) in (*CARRIERS, "elevator") or tags.get("conveying", "no") != "no"
