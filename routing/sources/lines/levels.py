"""Keeps lines apart that share a point on the map, but pass over one another there."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from routing.sources.lines.noding import Noded
from routing.support.arrays import Floats, Ints, run_starts
from routing.support.groups import Groups

# Where a file has ramps, they are the only way onto a motorway. A line that ends where others pass
# joins the one whose tier is nearest its own.
STREET, RAMP, MOTORWAY = 0.0, 1.0, 1.5


@dataclass(eq=False)
class _Strand:
    """The points at one node that are surely joined."""

    points: list[int]
    arms: set[float]  # The angles at which the nodes next to it lie.
    level: float
    tier: float
    has_an_end: bool

    @property
    def passes(self) -> bool:
        return len(self.arms) > 1 and not (self.tier == RAMP and self.has_an_end)

    def crosses(self, other: "_Strand") -> bool:
        """As against touching it from one side, as two bridges do that set out from a street."""
        sectors = np.searchsorted(sorted(self.arms), sorted(other.arms)) % len(self.arms)
        return len(set(sectors.tolist())) > 1

    def belongs_with(self, other: "_Strand") -> bool:
        if abs(self.level - other.level) >= 1 or self.tier != other.tier:
            return False
        are_twins = not self.arms.isdisjoint(other.arms)
        return self.tier == STREET or are_twins or (self.has_an_end and other.has_an_end)


def on_their_levels(noded: Noded, level: Floats, tier: Floats, is_osm: bool) -> tuple[Noded, int]:
    """A node for each level where several pass, and how many such crossings there are.

    `level` and `tier` have an item per point. Levels less than 1 apart are the same. No line ends
    in mid-air, so one that ends joins the nearest that passes.
    """
    line, node = noded.line, noded.node.copy()
    count = len(noded.xy)
    at = Groups(node, count)
    is_first, is_last = run_starts(line), np.roll(run_starts(line), -1)
    arms = np.where([is_first, is_last], node, [np.roll(node, 1), np.roll(node, -1)]).T
    spot = noded.xy @ [1, 1j]
    angles = np.angle(spot[arms] - spot[node, None])
    first = at.members[at.first[node]]
    is_mixed = (np.abs(level - level[first]) >= 0.5) | (tier != STREET)
    if is_osm:  # There lines that end at a point, or fork there, are joined whatever their layers.
        is_mixed &= (np.bincount(node, is_first | is_last) == 0)[node] & (at.sizes[node] == 2)
    copies: list[int] = []
    for here in np.unique(node[is_mixed & (at.sizes[node] > 1)]).tolist():
        strands = [
            _Strand(
                [p],
                set(angles[p, arms[p] != here].tolist()),
                level[p],
                tier[p],
                is_first[p] or is_last[p],
            )
            for p in at[here].tolist()
        ]
        for points in _joined(_merged(_merged(strands, _Strand.belongs_with), _only_touch))[1:]:
            node[points] = count + len(copies)
            copies.append(here)
    xy = np.vstack([noded.xy, noded.xy[np.array(copies, np.int64)]])
    return noded._replace(node=node, xy=xy), len(set(copies))


def _only_touch(one: _Strand, other: _Strand) -> bool:
    are_streets = one.tier == other.tier == STREET
    return are_streets and one.passes and other.passes and not one.crosses(other)


def _merged(strands: list[_Strand], are_one: Callable[[_Strand, _Strand], bool]) -> list[_Strand]:
    merged: list[_Strand] = []
    for strand in strands:
        for other in [other for other in merged if are_one(strand, other)]:
            merged.remove(other)
            strand.points += other.points
            strand.arms |= other.arms
            strand.has_an_end |= other.has_an_end
        merged.append(strand)
    return merged


def _joined(strands: list[_Strand]) -> list[Ints]:
    passing = [number for number, strand in enumerate(strands) if strand.passes]
    groups = defaultdict[int, list[int]](list)
    for number, strand in enumerate(strands):
        choices = [
            (
                abs(strands[other].level - strand.level) // 1,
                abs(strands[other].tier - strand.tier),
                other,
            )
            for other in passing
            if (strand.tier, strands[other].tier) != (STREET, MOTORWAY)
        ]
        groups[number if strand.passes else min(choices, default=(-1,))[-1]] += strand.points
    return [np.array(points) for points in groups.values()]
