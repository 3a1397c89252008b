"""The page for an analysis, or for one before and after a change."""

from typing import Any

import numpy as np
import shapely

from routing.maps.base_map import BaseMap, Window, beside_streets
from routing.maps.classes import Classes, change, classes_for
from routing.maps.packing import pack, pack_reals
from routing.maps.page import Page
from routing.maps.themes import Theme, summary
from routing.support.arrays import Array, Ints
from routing.support.errors import BadInput
from routing.support.sphere import METRES_PER_DEGREE

MAX_POINTS = 600_000  # Of the shapes in one panel. More are thinned.
_FEW_POINTS = 3  # Per shape. Thinning gains little below this.
_MOST_LABELS = 20_000
_MARKS = {"accessibility": "Opportunity", "nearest": "Facility"}


def theme_page(after: Theme, before: Theme | None, tiles: Any) -> Page:
    if before is not None and before.kind != after.kind:
        raise BadInput(f"before must be the same kind of result ({after.kind}), not {before.kind}")
    if before and after.kind != "isochrones" and (before.keys is None or after.keys is None):
        raise BadInput("cannot match the rows with those of before; keep the results' own index")
    if before is not None and before.legend != after.legend:
        raise BadInput(f"before shows {before.legend}, and the result {after.legend}")
    themes = [after] if before is None else [before, after]
    classes = classes_for(themes)
    headings = ["Before", "After"] if before else [after.legend.capitalize()]
    panels = [
        (heading, theme, classes, summary(theme))
        for heading, theme in zip(headings, themes, strict=True)
    ]
    if before and (changed := change(before, after)):
        count = np.count_nonzero(np.nan_to_num(changed[0].values))
        words = f"{count:,} of {len(after.values):,} differ"
        if unmatched := len(after.keys.symmetric_difference(before.keys)):
            words += f"; {unmatched:,} unmatched"
        panels.append(("Change", *changed, words))

    base = BaseMap(after.network, _window(themes))
    data = [
        _panel(base, theme, classes, is_change=heading == "Change")
        for heading, theme, classes, _ in panels
    ]
    cards = [
        {
            "heading": heading,
            "summary": words,
            "keys": list(zip(classes.colours, classes.names, strict=False)),
        }
        for heading, _, classes, words in panels
    ]
    context = {
        "cards": cards,
        "legend": after.legend if before else "",
        "marks": after.marks is not None and _MARKS.get(after.kind, "Place"),
        "thinned": any(panel["thinned"] for panel in data),
    }
    closed = [base.closed_streets(theme.network) for _, theme, _, _ in panels]
    payload = {"panels": data, "legend": after.legend, "closed": closed}
    return Page("theme", after.title, base, data=payload, context=context, tiles=tiles)


def _shown(theme: Theme) -> Array:
    has_value = ~np.isnan(theme.values) & ((theme.values != 0) | (theme.kind != "flows"))
    return np.asarray(
        has_value & ~shapely.is_missing(theme.geometry) & ~shapely.is_empty(theme.geometry)
    )


def _window(themes: list[Theme]) -> Window | None:
    boxes = np.concatenate([shapely.bounds(theme.geometry[_shown(theme)]) for theme in themes])
    if len(boxes) == 0:
        if themes[0].network is None:
            raise BadInput("there is nothing to draw")
        return None
    corners = beside_streets(themes[0].network, boxes.reshape(-1, 2)[:, ::-1])
    outliers = 0.005 * (len(boxes) > 2000)
    return Window.round(*np.quantile(corners, [outliers, 1 - outliers], axis=0).T)


def _panel(base: BaseMap, theme: Theme, classes: Classes, is_change: bool) -> dict[str, Any]:
    rows = np.flatnonzero(_shown(theme))
    shapes, thinned = _thinned(theme.geometry[rows], base.grid.metres)
    parts, feature = shapes, np.arange(len(shapes))
    if (shapely.get_type_id(shapes) > shapely.GeometryType.POLYGON).any():  # It copies every shape.
        parts, feature = shapely.get_parts(shapes, return_index=True)
    values = theme.values[rows]
    dimension = shapely.get_dimensions(parts)
    rings, polygon = shapely.get_rings(parts[dimension == 2], return_index=True)
    # What matters most is painted last, on top: the nearest, the highest or the most changed.
    order = np.arange(len(classes.tops))[:: -1 if theme.kind in ("isochrones", "nearest") else 1]
    if is_change:
        order = order[np.argsort(np.abs(order - classes.of(np.zeros(1))), kind="stable")]

    ways = np.zeros((0, 2, 2))  # From each mark to its street.
    if (at := theme.marks) is not None:
        ways = np.column_stack([at.point_lon, at.point_lat, at.lon, at.lat])[at.street >= 0]
        ways = ways.reshape(-1, 2, 2)
    has_labels = len(rows) <= _MOST_LABELS and theme.kind != "isochrones"
    return {
        "colours": classes.colours,
        "order": order.tolist(),
        "widens": theme.kind == "flows",
        "thinned": thinned,
        "labels": [str(label) for label in theme.labels[rows]] if has_labels else [],
        "arrays": {
            "class": pack(classes.of(values)),
            "value": pack_reals(values),
            "endless": pack(np.isinf(values)),
            "areas": _chains(base, rings, feature[dimension == 2][polygon]),
            "lines": _chains(base, parts[dimension == 1], feature[dimension == 1]),
            "points": _chains(base, parts[dimension == 0], feature[dimension == 0]),
            "marks": base.chains(np.asarray(shapely.points(ways[:, 0]))),
            "approaches": base.chains(np.asarray(shapely.linestrings(ways))),
        },
    }


def _thinned(shapes: Array, metres: float) -> tuple[Array, bool]:
    """Outlines are simplified, ever more boldly, while that is needed and can help."""
    count, thinned = shapely.get_num_coordinates(shapes).sum(), False
    for tolerance in 4.0 ** np.arange(1, 5) * metres / METRES_PER_DEGREE:
        if count <= max(MAX_POINTS, _FEW_POINTS * len(shapes)):
            break
        shapes = shapely.simplify(shapes, tolerance, preserve_topology=False)
        count, thinned = shapely.get_num_coordinates(shapes).sum(), True
    return shapes, thinned


def _chains(base: BaseMap, shapes: Array, feature: Ints) -> dict[str, str]:
    return base.chains(shapes) | {"feature": pack(feature)}
