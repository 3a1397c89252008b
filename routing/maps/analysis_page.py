"""The page for an analysis or a table, or for one before and after a scenario."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely

from routing.maps.base_map import BaseMap, Window
from routing.maps.captions import network_facts, shared_and_own
from routing.maps.changes import changes_of
from routing.maps.classes import Classes, classes_for
from routing.maps.differences import Difference, difference
from routing.maps.half_streets import half_streets
from routing.maps.overlays import Overlay
from routing.maps.packing import pack, pack_texts
from routing.maps.page import Look, Page
from routing.maps.shapes import beside_streets, by_dimension, thinned
from routing.maps.summaries import summary
from routing.support import wording
from routing.support.arrays import Array, Ints
from routing.support.errors import BadInput
from routing.tables.marks import Marks, row_names

MAX_POINTS = 600_000  # Of the shapes in one panel. More are thinned.
_MOST_KEYS = 14


class _Panel(NamedTuple):
    heading: str
    overlay: Overlay
    rows: Ints  # Those that are drawn.
    classes: Classes
    summary: str
    texts: list[str]
    is_difference: bool = False


def analysis_page(after: Overlay, before: Overlay | None, breaks: Any, look: Look) -> Page:
    overlays = [after] if before is None else [_comparable(before, after), after]
    shown = _shown(overlays)
    classes = classes_for(overlays, shown, breaks)
    headings = ["Before", "After"] if before else [wording.capitalised(after.legend)]
    eyebrow, summaries = _captions(overlays)
    panels = [
        _Panel(heading, overlay, rows, classes, said, _texts(overlay, classes))
        for heading, overlay, rows, said in zip(headings, overlays, shown, summaries, strict=True)
    ]
    if differing := before and difference(before, after):
        panels.append(_difference_panel(differing, shown[1]))
    largest, places = _largest(differing) if differing else ([], [])

    base = BaseMap(after.network, _window(overlays, shown))
    shapes = _Shapes(base)
    data = {
        "panels": [_panel_data(base, panel, shapes.number(panel)) for panel in panels],
        "shapes": shapes.packed,
        "kind": after.kind,
        "legend": wording.capitalised(after.legend),
        "noun": wording.capitalised(after.marks.noun) if after.marks else "",
        "beyond": f"over {classes.tops[-1]:g}" if after.kind == "isochrones" else "",
        "largest": places,
    }
    changes = [changes_of(panel.overlay.network) for panel in panels]
    context = {
        "cards": [_card(panel) for panel in panels],
        "legend": data["legend"] if before else "",
        "noun": data["noun"],
        "largest": largest,
        "eyebrow": eyebrow,
        "thinned": shapes.are_thinned,
    }
    return Page("analysis", after.title, base, look, data=data, context=context, changes=changes)


def _comparable(before: Overlay, after: Overlay) -> Overlay:
    if before.kind != after.kind:
        raise BadInput(f"before must be the same kind of result ({after.kind}), not {before.kind}")
    if after.kind != "isochrones" and (before.keys is None or after.keys is None):
        raise BadInput("cannot match the rows with those of before; keep the results' own index")
    if before.legend != after.legend or (before.categories is None) != (after.categories is None):
        raise BadInput(f"before shows {before.legend}, and the result {after.legend}")
    return before


def _shown(overlays: list[Overlay]) -> list[Ints]:
    """An area is drawn even without a value, or it would be a hole."""
    masks = [
        ~shapely.is_missing(each.geometry)
        & ~shapely.is_empty(each.geometry)
        & (~np.isnan(each.values) | (shapely.get_dimensions(each.geometry) == 2))
        for each in overlays
    ]
    before, after = overlays[0], overlays[-1]
    if after.kind == "flows":
        masks[0] &= before.values != 0
        if before is not after:  # A street that lost all its trips has changed too.
            masks[1] &= (after.values != 0) | after.keys.isin(before.keys[masks[0]])
            masks[0] |= before.keys.isin(after.keys[masks[1]]) & (before.values == 0)
    return [np.flatnonzero(mask) for mask in masks]


def _window(overlays: list[Overlay], shown: list[Ints]) -> Window | None:
    drawn = [overlay.geometry[rows] for overlay, rows in zip(overlays, shown, strict=True)]
    boxes = shapely.bounds(np.concatenate(drawn))
    if len(boxes) == 0:
        if overlays[0].network is None:
            raise BadInput("there is nothing to draw")
        return None
    corners = beside_streets(overlays[0].network, boxes.reshape(-1, 2)[:, ::-1])
    are_many_specks = len(boxes) > 2000 and shapely.get_dimensions(drawn[0]).max(initial=0) < 2
    outliers = 0.005 if are_many_specks else 0
    return Window.round(*np.quantile(corners, [outliers, 1 - outliers], axis=0).T)


def _captions(overlays: list[Overlay]) -> tuple[list[str], list[str]]:
    """What holds for all panels, and each one's summary with what holds for it alone."""
    of_networks = network_facts([overlay.network for overlay in overlays])
    shared, own = shared_and_own(
        [[*facts, overlay.timing] for overlay, facts in zip(overlays, of_networks, strict=True)]
    )
    titles = shared_and_own([[overlay.title] for overlay in overlays])[1]
    return shared, [
        "; ".join(filter(None, [*title, *facts, summary(overlay)]))
        for overlay, title, facts in zip(overlays, titles, own, strict=True)
    ]


def _difference_panel(differing: Difference, shown_after: Ints) -> _Panel:
    overlay, exact, classes, said = differing
    is_shown = (exact == np.inf) & ~shapely.is_missing(overlay.geometry)
    is_shown[shown_after] = ~np.isnan(exact[shown_after])
    rows = np.flatnonzero(is_shown)
    return _Panel("Change", overlay, rows, classes, said, differing.texts(), is_difference=True)


def _texts(overlay: Overlay, classes: Classes) -> list[str]:
    if overlay.kind == "isochrones":
        return [classes.names[band] for band in classes.of(overlay)]
    return overlay.texts()


class _Shapes:
    """Packs the shapes of panels, and those that several share only once."""

    def __init__(self, base: BaseMap) -> None:
        self._base, self._known = base, list[tuple[Array, Any]]()
        self.packed, self.are_thinned = list[dict[str, Any]](), False

    def number(self, panel: _Panel) -> int:
        shapes, net = panel.overlay.geometry[panel.rows], panel.overlay.network
        streets = net.layout.streets if net else None
        for number, (known, known_streets) in enumerate(self._known):
            is_alike = len(known) == len(shapes) and known_streets is streets
            if is_alike and shapely.equals_identical(known, shapes).all():
                return number
        self._known.append((shapes, streets))
        as_given = shapes, np.arange(len(shapes)), np.zeros(len(shapes), bool)
        shapes, row, is_beneath = half_streets(panel.overlay, panel.rows) or as_given
        shapes, is_thinned = thinned(shapes, MAX_POINTS, self._base.grid.metres)
        self.are_thinned |= is_thinned
        kinds = by_dimension(shapes).items()
        self.packed.append(
            {
                kind: self._base.chains(parts, row[of]) | {"isBeneath": pack(is_beneath[of])}
                for kind, (parts, of) in kinds
            }
        )
        return len(self.packed) - 1


def _panel_data(base: BaseMap, panel: _Panel, shapes: int) -> dict[str, Any]:
    overlay, rows = panel.overlay, panel.rows
    class_numbers = panel.classes.of(overlay)
    if overlay.kind == "flows" and not panel.is_difference:
        class_numbers[overlay.values == 0] = -1
    facilities = rows[:0] if overlay.facilities is None else overlay.facilities[rows]
    return {
        "colours": [colour._asdict() for colour in panel.classes.colours],
        "order": panel.classes.order,
        "isDifference": panel.is_difference,
        "shapes": shapes,
        "packed": {
            "class": pack(class_numbers[rows]),
            "labels": pack_texts([] if overlay.kind == "isochrones" else overlay.labels[rows]),
            "values": pack_texts(np.array(panel.texts, object)[rows]),
            "facilities": pack_texts(facilities),
            **_marks_data(base, overlay.marks),
        },
    }


def _marks_data(base: BaseMap, marks: Marks | None) -> dict[str, Any]:
    ways = np.zeros((0, 2, 2))  # From each mark to its street.
    names, is_named = np.zeros(0, object), np.zeros(0, bool)
    if marks is not None:
        at, labels, own_names, noun = marks.take(marks.snaps.street >= 0)
        ways = np.column_stack([at.point_lon, at.point_lat, at.lon, at.lat]).reshape(-1, 2, 2)
        names = row_names(labels, own_names, noun)
        if own_names is None:
            is_named = np.full(len(names), not pd.api.types.is_integer_dtype(labels))
        else:
            is_named = own_names.notna().to_numpy()
    told = {"names": pack_texts(names), "isNamed": pack(is_named)}
    return {
        "marks": base.chains(np.asarray(shapely.points(ways[:, 0]))) | told,
        "approaches": base.chains(np.asarray(shapely.linestrings(ways))),
    }


def _card(panel: _Panel) -> dict[str, Any]:
    keys = [key for key in zip(panel.classes.colours, panel.classes.names, strict=False) if key[1]]
    unlisted = len(keys) - _MOST_KEYS if len(keys) > _MOST_KEYS + 1 else 0
    listed = keys[: len(keys) - unlisted]
    return panel._asdict() | {"listed": listed, "more": unlisted}


def _largest(differing: Difference) -> tuple[list[tuple[str, str]], list[list[float]]]:
    """The name and the difference of each, and where it is."""
    overlay, rows = differing.overlay, differing.largest()
    names = [name or "An unnamed street" for name in overlay.labels[rows]]
    texts = differing._replace(exact=differing.exact[rows]).texts()
    points = shapely.get_coordinates(shapely.point_on_surface(overlay.geometry[rows]))
    places = beside_streets(overlay.network, points[:, ::-1]).tolist()
    return list(zip(names, texts, strict=True)), places
