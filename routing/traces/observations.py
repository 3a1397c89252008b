"""What a trace's fixes say: how noisy they are, and near which streets it has been."""

from typing import Any, NamedTuple

import numpy as np

from routing.streets.segment_tree import SegmentTree, nearest_segment, segments_near
from routing.streets.shapes import Shapes
from routing.support.arrays import Floats, Ints
from routing.support.compiled import inlined, kernel
from routing.support.sphere import METRES_PER_DEGREE

MOST_CANDIDATES = 20
_NOISE_SAMPLE = 50
_USUAL_NOISE, _LEAST_NOISE, _MOST_NOISE = 8.0, 3.0, 50.0
_DENSE_METRES = 80.0
_GROUP_RADIUS = 2.5  # Times the noise.


class Group(NamedTuple):
    """Fixes that follow one another and lie too close together to tell apart."""

    lat: float
    lon: float
    first: int
    last: int


@inlined
def metres_apart(lat: float, lon: float, other_lat: float, other_lon: float) -> Any:
    east = (lon - other_lon) * np.cos(np.radians(lat))
    return METRES_PER_DEGREE * np.sqrt(east * east + (lat - other_lat) ** 2)


@inlined
def reach_of(noise: float) -> float:
    """The metres from a street beyond which a fix is not of it."""
    return max(5 * noise, 50.0)


@kernel
def estimate_noise(
    tree: SegmentTree, shapes: Shapes, none_shunned: Ints, lat: Floats, lon: Floats, scratch: Any
) -> float:
    """From the distances to the nearest streets, which are less than those to the true ones."""
    gaps = [0.0][:0]
    for fix in range(0, len(lat), len(lat) // _NOISE_SAMPLE + 1):
        _, point, share = nearest_segment(tree, shapes, none_shunned, lat[fix], lon[fix], scratch)
        y = shapes.lat[point] + share * (shapes.lat[point + 1] - shapes.lat[point])
        x = shapes.lon[point] + share * (shapes.lon[point + 1] - shapes.lon[point])
        gap = metres_apart(lat[fix], lon[fix], y, x)
        if gap < 3 * _MOST_NOISE:
            gaps.append(gap)
    if not gaps:
        return _USUAL_NOISE
    seen = max(1.8 * np.median(np.array(gaps)), _jitter(lat, lon))
    noise = (len(gaps) * seen + 3 * _USUAL_NOISE) / (len(gaps) + 3)
    return float(min(max(noise, _LEAST_NOISE), _MOST_NOISE))


@kernel
def _jitter(lat: Floats, lon: Floats) -> Any:
    """The noise by how far fixes are from halfway between their neighbours, if those are near."""
    fixes = range(1, len(lat) - 1, len(lat) // (4 * _NOISE_SAMPLE) + 1)
    spans = np.array(
        [metres_apart(lat[at - 1], lon[at - 1], lat[at + 1], lon[at + 1]) for at in fixes]
    )
    if len(spans) < 10 or np.median(spans) > _DENSE_METRES:
        return 0.0
    offsets = [
        metres_apart(
            lat[at], lon[at], (lat[at - 1] + lat[at + 1]) / 2, (lon[at - 1] + lon[at + 1]) / 2
        )
        for at in fixes
    ]
    return np.median(np.array(offsets)) / 1.44  # Rayleigh's median, times the root of 1.5.


@kernel
def grouped(lat: Floats, lon: Floats, noise: float) -> list[Group]:
    """The first and the last fix stand alone, so that the line runs from one to the other."""
    groups = [Group(lat[0], lon[0], 0, 0)]
    for fix in range(1, len(lat)):
        y, x, first, _ = groups[-1]
        after = min(fix + 1, len(lat) - 1)
        own, next_one = (
            metres_apart(y, x, lat[fix], lon[fix]),
            metres_apart(y, x, lat[after], lon[after]),
        )
        # One that is a little out, with the next back in, is noise.
        if 1 < fix < len(lat) - 1 and min(own, max(own / 2, next_one)) < _GROUP_RADIUS * noise:
            size = fix - first + 1
            groups[-1] = Group(y + (lat[fix] - y) / size, x + (lon[fix] - x) / size, first, fix)
        else:
            groups.append(Group(lat[fix], lon[fix], fix, fix))
    return groups


@inlined
def candidates(
    tree: SegmentTree, shapes: Shapes, group: Group, reach: float, scratch: Any, out: Floats
) -> int:
    """As `segments_near`, but the nearest first, and one for each time that a street passes by."""
    kept = 0
    for row in range(segments_near(tree, shapes, group.lat, group.lon, reach, scratch, out)):
        street, along, gap = out[row, 0], out[row, 1], out[row, 2]
        at = 0
        while at < kept and not (out[at, 0] == street and abs(out[at, 1] - along) < reach):
            at += 1
        if at < kept and out[at, 2] <= gap:
            continue
        kept += at == kept
        while at and out[at - 1, 2] > gap:
            out[at, 0], out[at, 1], out[at, 2] = out[at - 1, 0], out[at - 1, 1], out[at - 1, 2]
            at -= 1
        out[at, 0], out[at, 1], out[at, 2] = street, along, gap
    return min(kept, MOST_CANDIDATES)
