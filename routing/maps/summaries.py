"""An overlay in a few words."""

import geopandas as gpd
import numpy as np
import shapely

from routing.maps.overlays import Overlay
from routing.support import wording


def summary(overlay: Overlay) -> str:
    if overlay.kind == "isochrones":
        return _area(overlay)
    values, is_endless = overlay.values, np.isinf(overlay.values)
    is_known = ~np.isnan(values)
    parts = []
    if overlay.kind == "flows":
        parts.append(f"at most {wording.number(values[is_known].max(initial=0))}")
    elif is_known.any() and overlay.legend and overlay.categories is None:
        median = float(np.median(values[is_known]))  # Those with no route count as the worst.
        parts.append(f"median {'infinite' if np.isinf(median) else wording.number(median)}")
    counts = {
        "infinite" if overlay.kind == "layer" else "with no route": is_endless.sum(),
        "with no value or place": (~is_known).sum(),
    }
    parts += [f"{count:,} {what}" for what, count in counts.items() if count]
    return "; ".join(filter(None, [", ".join(parts), overlay.remark]))


def _area(bands: Overlay) -> str:
    widest = bands.geometry[bands.values.argmax()]
    if not shapely.area(widest) > 0:
        return ""
    equal_area = f"+proj=cea +lon_0={widest.bounds[0]}"
    km2 = gpd.GeoSeries([widest], crs=4326).to_crs(equal_area).area[0] / 1e6
    return f"{wording.number(km2)} km² in all"
