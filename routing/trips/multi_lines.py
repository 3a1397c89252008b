"""Parts of streets as Shapely's MultiLineStrings."""

import numpy as np
import shapely

from routing.streets.layout import Layout
from routing.support.arrays import Array, Bools, Floats, Ints
from routing.trips.legs import Stretches
from routing.trips.lines import shape_lines


def multi_lines(
    layout: Layout, street: Ints, against: Bools, begin: Floats, end: Floats, first: Ints
) -> Array:
    """Number m has the parts from first[m] to first[m + 1]. Fractions count as each is drawn."""
    each = np.arange(len(street) + 1)
    lines = shape_lines(layout, Stretches(each, each[:-1], begin, end, begin), street, against)
    offsets = lines.first, first.astype(np.int64)
    kind = shapely.GeometryType.MULTILINESTRING
    return np.asarray(shapely.from_ragged_array(kind, lines.points, offsets))
