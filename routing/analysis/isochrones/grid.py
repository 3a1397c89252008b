"""The one grid on which all bands of an isochrone are drawn.

Sharing it makes them agree wherever it is not a limit that ends them. Its lines lie closest
together over the smallest band, so that each band is as sharp as on a grid of its own.
"""

from typing import NamedTuple

import numpy as np

from routing.support.arrays import Floats, Ints
from routing.support.sphere import METRES_PER_DEGREE

_CELLS, _MOST_LINES, _MOST_NODES = 400, 4000, 2_000_000
_FINEST_METRES, _MOST_CELLS_IN_MARGIN = 2.0, 24
# Where cells are coarse, so is the margin, or streets would slip between the nodes.
_LEAST_CELLS_IN_MARGIN = 1.5


class Axis(NamedTuple):
    degrees: Floats  # Of each line, rising.
    metres: Floats  # The same, from the first.
    cell: Floats  # The metres to the next line.
    margin: Floats
    per_degree: float  # Metres.
    line_at: Ints  # The nearest line, in even steps from the first,
    steps_per_metre: float  # of which there are so many.


class Grid(NamedTuple):
    """Its nodes are [longitude, latitude]."""

    lon: Axis
    lat: Axis

    @classmethod
    def over(cls, boxes: Floats, margin: float) -> "Grid":
        """`boxes` are the west, south, east and north of each band, and each holds those before."""
        narrowing = np.cos(np.radians(boxes[-1, 1::2].mean()))
        per_degree = METRES_PER_DEGREE * np.array([narrowing, 1])
        sides = (boxes[:, 2:] - boxes[:, :2]) * per_degree
        cells = np.maximum(np.sqrt(sides.prod(axis=1)) / _CELLS, sides.max(axis=1) / _MOST_LINES)
        cells = cells.clip(max(_FINEST_METRES, margin / _MOST_CELLS_IN_MARGIN))
        lines = (np.diff(sides, axis=0, prepend=0) / cells[:, None]).sum(axis=0)
        cells *= max(np.sqrt(lines.prod() / _MOST_NODES), 1)
        return cls(*(_axis(boxes[:, at::2], cells, margin, per_degree[at]) for at in (0, 1)))

    def window(self, box: Floats) -> tuple[slice, slice]:
        """The nodes of a box, its margin, and a rim that is beyond both."""
        across, up = (_window(axis, *box[at::2]) for at, axis in enumerate(self))
        return across, up


def _axis(spans: Floats, cells: Floats, margin: float, per_degree: float) -> Axis:
    border = max(margin, _LEAST_CELLS_IN_MARGIN * cells[-1]) + 4 * cells[-1]
    # A band's fine lines must cover its margin too.
    beyond = np.append(np.full(len(cells) - 1, margin), border)
    low, high = (spans * per_degree).T
    ends = np.concatenate([(low - beyond)[::-1], high + beyond])
    passed = np.append(0, np.cumsum(np.diff(ends) / np.append(cells[:0:-1], cells)))
    metres = np.interp(np.arange(int(passed[-1]) + 1), passed, ends)
    cell = np.gradient(metres)
    margins = np.maximum(margin, _LEAST_CELLS_IN_MARGIN * cell)
    along, steps_per_metre = metres - metres[0], 4 / cell.min()
    steps = (np.arange(int(along[-1] * steps_per_metre) + 1) + 0.5) / steps_per_metre
    line_at = np.searchsorted((along[1:] + along[:-1]) / 2, steps).astype(np.uint32)
    return Axis(metres / per_degree, along, cell, margins, per_degree, line_at, steps_per_metre)


def _window(axis: Axis, low: float, high: float) -> slice:
    beyond = axis.margin.max() + 2 * axis.cell.max()
    metres = np.interp([low, high], axis.degrees, axis.metres) + np.array([-beyond, beyond])
    start, stop = np.searchsorted(axis.metres, metres).tolist()
    return slice(start, stop)
