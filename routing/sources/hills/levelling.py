"""From the height of the ground to that of the streets, which may run over or under it."""

from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from routing.profiles.tag_values import lowered
from routing.profiles.way_classes import way_class
from routing.streets.heights import Heights
from routing.streets.layout import Layout
from routing.streets.signs import CARRIERS
from routing.streets.tags import Tags
from routing.support import wording
from routing.support.arrays import Bools, Floats, Ints
from routing.support.errors import BadInput
from routing.support.notices import warn

_KEYS = ("bridge", "tunnel", "location", "indoor", "route", "man_made", "highway")
_GROUND, _STAIRS, _CARRIED = range(3)


def from_rasters(layout: Layout, files: list[Path]) -> Heights:
    from routing.sources.hills.rasters import ground_heights

    def ground(street: Ints, fraction: Floats) -> Floats:
        spots = layout.shapes.point_at(street, fraction * layout.street_metres[street])
        return ground_heights(files, *spots)

    heights = Heights.sampled(layout.street_metres, ground)
    if np.isnan(heights.metres).all():
        _, lat, lon = layout.junctions
        raise BadInput(f"elevation misses the streets, which lie at {lat[0]:.3f}, {lon[0]:.3f}")
    return _levelled(layout, heights)


def from_junctions(layout: Layout, metres: Floats) -> Heights:
    ends = metres[layout.streets.start], metres[layout.streets.end]
    return _levelled(layout, Heights.straight(layout.street_metres, *ends))


def unknown_streets(heights: Heights) -> int:
    """How many lack a height somewhere. It is reported too."""
    is_unknown = np.logical_or.reduceat(np.isnan(heights.metres), heights.first[:-1])
    if count := int(is_unknown.sum()):
        streets = wording.counted(len(is_unknown), "street")
        warn(f"The heights miss {count:,} of {streets}, which count as flat.")
    return count


def _footing(tags: Tags) -> int:
    tags = lowered(tags.items())
    is_built = any(tags.get(key, "no") != "no" for key in ("bridge", "tunnel", "indoor"))
    is_off = tags.get("location") in ("underground", "underwater", "overground", "roof")
    if is_built or is_off or way_class(tags) in (*CARRIERS, "pier"):
        return _CARRIED
    return _STAIRS if tags.get("highway") in ("steps", "elevator") else _GROUND


def _levelled(layout: Layout, ground: Heights) -> Heights:
    """Bridges and tunnels run evenly between the junctions where they come to the ground.

    Stairs do not bring them down, but climb to them.
    """
    assert layout.source is not None
    footing = layout.source.way_tags.mapped(_footing, _KEYS).astype(np.int8)[layout.source.way]
    ends = np.column_stack([layout.streets.start, layout.streets.end])
    below = np.full(len(layout.junctions.lat), np.nan)
    below[ends] = ground.ends
    is_carried = footing == _CARRIED
    is_aloft = np.zeros(len(below), bool)
    is_aloft[ends[is_carried]] = True
    is_aloft[ends[footing == _GROUND]] = False
    level = evened_out(below, is_aloft, ends[is_carried], layout.street_metres[is_carried])

    sizes = np.diff(ground.first)
    lift_at_ends = np.where(is_carried[:, None], level[ends], (level - below)[ends])
    lift = Heights.straight(layout.street_metres, *lift_at_ends.T).metres
    rests = ~is_carried.repeat(sizes)
    return Heights(ground.first, np.where(rests, ground.metres + np.nan_to_num(lift), lift))


def evened_out(heights: Floats, is_free: Bools, ends: Ints, metres: Floats) -> Floats:
    """The free junctions, each at the mean of its neighbours along these streets by nearness.

    Those that hang on no known height lie level, at the mean of their own.
    """
    free, is_known = np.flatnonzero(is_free), np.isfinite(heights)
    if len(free) == 0:
        return heights
    usable = (is_free | is_known)[ends].all(axis=1)
    shape = (len(heights),) * 2
    pull = sparse.csr_array((1 / metres[usable].clip(0.1), ends[usable].T), shape)
    pull = (pull + pull.T)[free]
    own, known = 1e-10 * is_known[free], np.nan_to_num(heights)
    system = sparse.diags_array(pull.sum(axis=1) + own + 1e-14) - pull[:, free]
    # The second column is 1 wherever any known height has a say.
    given = np.column_stack([known, is_known])
    pulled_to = pull @ (given * ~is_free[:, None]) + own[:, None] * given[free]
    sums, say = spsolve(system.tocsc(), pulled_to).reshape(-1, 2).T
    evened = heights.copy()
    evened[free] = np.where(say > 0.5, sums / say.clip(0.5), np.nan)
    return evened
