"""Which side of the road traffic keeps to."""

import numpy as np
import shapely

from routing.streets.layout import Layout
from routing.support.arrays import ranges
from routing.support.sphere import bearing, wrap

# Rough outlines of where traffic keeps left, as "lon lat" corners or as a box's two corners.
# They can err within some tens of kilometres of a land border.
_KEEP_LEFT = {
    "Britain and Ireland": "-11 51, -6.6 49.6, -1 50.2, 1.3 50.85, 2.2 52, 0 61.2, -9 58.5",
    "Channel Islands": "-2.75 49.1, -1.98 49.76",
    "Malta": "14.1 35.7, 14.7 36.15",
    "Cyprus": "32.1 34.4, 34.7 35.75",
    "Japan": "122.7 23.9, 143 23.9, 146 43.3, 145.2 44.4, 141.5 45.7, 138 41, 129.2 34.75, 128 32, 122.7 25",
    "Hong Kong": "113.83 22.15, 114.45 22.15, 114.45 22.55, 114.15 22.55, 114.05 22.5, 113.9 22.43",
    "Macau": "113.53 22.1, 113.6 22.215",
    "South Asia": "61.6 25, 63.2 27, 61 29.8, 66.3 29.9, 66.5 31, 69.3 31.9, 70 33.9, 71.1 34.1, 71.5 36.5, 75 37, 78 35.5, 79 31.3, 86 28.1, 89.5 28.2, 92 27.8, 96 29.3, 97.2 27.8, 95.2 26.6, 94.2 23.9, 93.3 23.9, 93 22, 92.3 20.8, 93.2 13.6, 94.2 6.5, 72 -1, 70 19",
    "Thailand": "97.9 7, 98.2 9.5, 99.6 11.8, 98.2 15, 98.5 16.7, 97.5 18.5, 98 19.8, 100.1 20.4, 101.2 19.5, 101 17.6, 102.1 18.15, 102.7 17.86, 103.4 18.4, 104.8 17.4, 104.74 16.5, 105.6 15.6, 105.3 14.3, 103.1 14.3, 102.4 13.5, 102.9 11.6, 103 7",
    "Malaysia to New Zealand": "94 6.3, 98 7.1, 117.4 7.3, 119.4 5.2, 119.5 4.3, 127.5 4.7, 135 1, 160 -1, 168 -11, 162 -13, 162 -24, 180 -24, 180 -50, 110 -50, 95 -13",
    "Fiji": "176.5 -21, 180 -12",
    "Eastern Fiji and Tonga": "-180 -23, -173 -15",
    "Samoa": "-173 -14.2, -171.2 -13.2",
    "Cook Islands and Niue": "-170.2 -22.5, -157 -18",
    "Kiribati, Nauru and Tuvalu": "166 -10, 180 3.5",
    "Southern and eastern Africa": "11.5 -17.3, 23.3 -17.6, 22 -16.2, 22 -13, 24 -13, 24 -11, 27.2 -11.8, 29 -13.3, 29.8 -13.3, 29.8 -12.2, 28.4 -11.5, 28.8 -8.5, 30.6 -8.2, 29.5 -5, 30.8 -3.2, 30.8 -1.6, 30.4 -1.05, 29.6 -1.4, 29.9 0.8, 31.2 2.2, 30.8 3.5, 34 4, 35.5 4.7, 39.5 3.4, 41.8 4, 41 2.8, 41 -0.9, 42 -2, 41.5 -16, 33 -35.5, 17 -35.5",
    "Mauritius": "57.1 -20.7, 63.7 -19.5",
    "Seychelles": "55 -5, 56.1 -3.6",
    "Guyana and Suriname": "-60 8.5, -61.2 6, -59.8 4, -59.5 1.4, -54.3 2.3, -54.4 4.5, -54.03 5.5, -53.95 6.2",
    "Jamaica and the Cayman Islands": "-81.6 17.5, -76 17.5, -76 18.8, -79.6 19.9, -81.6 19.9",
    "Bahamas, Turks and Caicos": "-79.4 27.4, -79.4 24, -74 20.7, -70.9 20.9, -76 27.4",
    "Bermuda": "-65 32.1, -64.5 32.5",
    "Virgin Islands": "-65.1 17.6, -64.2 18.8",
    "Anguilla": "-63.2 18.15, -62.9 18.3",
    "St Kitts to Antigua": "-62.9 16.6, -61.6 17.75",
    "Dominica": "-61.55 15.15, -61.2 15.7",
    "St Lucia to Trinidad": "-61.8 10, -59.3 14.2",
    "Falkland Islands": "-61.6 -52.6, -57.5 -50.9",
}

# Roundabouts settle it once they add up to this many degrees of turning, one way or the other.
_CONVINCING_DEGREES = 200


def drives_on_left(layout: Layout) -> bool:
    """Left-hand traffic goes round roundabouts clockwise. Without any, the location decides."""
    turning = _roundabout_turning(layout)
    if abs(turning) >= _CONVINCING_DEGREES:
        return turning > 0
    lat = np.median(layout.junctions.lat)
    lon = wrap(np.median(layout.junctions.lon))
    return keeps_left_at(float(lat), float(lon))


def keeps_left_at(lat: float, lon: float) -> bool:
    outlines = (np.array(text.replace(",", "").split(), float) for text in _KEEP_LEFT.values())
    regions = [
        shapely.box(*xy) if len(xy) == 4 else shapely.Polygon(xy.reshape(-1, 2)) for xy in outlines
    ]
    return bool(shapely.intersects_xy(regions, lon, lat).any())


def _roundabout_turning(layout: Layout) -> float:
    """The degrees to the right that one turns in driving along every one-way roundabout."""
    forward, backward = (layout.street_edges >= 0).T
    circling = np.flatnonzero(layout.streets.roundabout & (forward != backward))
    shapes = layout.shapes
    sense = np.where(forward[circling], 1, -1)
    street, point = ranges(shapes.first[circling] + 1, np.diff(shapes.first)[circling] - 2)
    into, out_of = (
        bearing(shapes.lat[at - 1], shapes.lon[at - 1], shapes.lat[at], shapes.lon[at])
        for at in (point, point + 1)
    )
    return float((wrap(out_of - into) * sense[street]).sum())
