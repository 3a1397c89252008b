"""Any result as shapes with a value each, and the classes that colour them."""

from typing import Any, NamedTuple

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from routing import wording
from routing.arrays import Array, Floats
from routing.errors import BadInput
from routing.sources.layers import with_crs
from routing.sources.point_files import column_named
from routing.streets.network import Network
from routing.streets.results import provenance, with_points
from routing.streets.snapping import Places
from routing.trips.route import Route

# From dark to light, and from blue to orange: both read the same without colour vision.
_RAMP = ("#45308f", "#7b2fa3", "#bb3a86", "#ee6355", "#fdab54", "#fdf3a8")
_DIVERGING = ("#1fa2ff", "#5f9fd6", "#52759c", "#39435a", "#a3794f", "#e3954a", "#ffc247")
_UNREACHABLE, _CUT_OFF = "#7f8aa0", "#ff4d6d"
_EVEN_SHARES, _TOP_HEAVY_SHARES = (1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6), (0.5, 0.75, 0.9, 0.97, 0.993)


class Theme(NamedTuple):
    kind: str
    title: str
    legend: str
    geometry: Array  # In degrees.
    values: Floats
    labels: pd.Index
    network: Network | None = None
    marks: Places | None = None


class Classes(NamedTuple):
    """Class c holds the values up to and with `tops[c]`."""

    tops: Floats
    colours: list[str]
    names: list[str]

    def of(self, values: Floats) -> Array:
        return np.minimum(np.searchsorted(self.tops, values), len(self.tops) - 1)


def theme_of(result: Any, network: Network | None, column: str | None) -> Theme:
    if isinstance(result, Route):
        line = np.array([result.geometry])
        title = f"Route by {result.weight}"
        return Theme(
            "route",
            title,
            "minutes",
            line,
            np.array([result.time / 60]),
            pd.Index(["Route"]),
            result.network,
            result.places,
        )
    note, result = provenance(result), with_points(result)
    if not hasattr(result, "to_crs"):
        raise BadInput(
            f"cannot draw a {type(result).__name__}; give a result or a GeoPandas object"
        )
    table = with_crs(
        gpd.GeoDataFrame(geometry=result) if result.ndim == 1 else result, None, "the table"
    )
    if note is None or column not in (None, note.column) or note.column not in table.columns:
        kind = "layer"
        title = f"{len(table):,} features"
        legend = column or ""
    else:
        kind = str(note)
        title = note.heading
        legend = note.legend
        column = note.column
    if note == "places":
        title = f"{len(table):,} places: {note.heading}"
    if note and network is None:
        network = note.network() if callable(note.network) else note.network
    if kind == "nearest":
        table = table[table["rank"] == table["rank"].min()]
    values = np.zeros(len(table))
    if column is not None:
        numbers = table[column_named(table, column, "the table")]
        if not pd.api.types.is_numeric_dtype(numbers):
            raise BadInput(f"column {column!r} must hold numbers")
        values = numbers.to_numpy(float, na_value=np.nan)
    if legend.startswith("seconds"):
        values = values / 60
        legend = legend.replace("seconds", "minutes")
    names = table["name"].astype("str").fillna("") if "name" in table.columns else table.index
    shapes = np.asarray(table.geometry.to_crs(4326).array)
    theme = Theme(
        kind, title, legend, shapes, values, pd.Index(names), network, note.marks if note else None
    )
    return (
        _both_ways_together(theme, network.layout.edges.street[table.index])
        if network and kind == "flows"
        else theme
    )


def _both_ways_together(theme: Theme, street: Array) -> Theme:
    _, first, which = np.unique(street, return_index=True, return_inverse=True)
    return theme._replace(
        geometry=theme.geometry[first],
        values=np.bincount(which, theme.values),
        labels=theme.labels[first],
    )


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def _rounded_quantiles(values: Floats, shares: tuple[float, ...]) -> Floats:
    if len(values) == 0:
        return values
    tops = np.unique([float(f"{top:.2g}") for top in np.quantile(values, shares, method="lower")])
    return np.asarray(tops[(tops < values.max()) & (tops >= values.min())])


def classes_for(themes: list[Theme]) -> Classes:
    """One set of classes for all, so that their colours can be compared."""
    kind = themes[0].kind
    values = np.concatenate([theme.values for theme in themes])
    finite = values[np.isfinite(values) & ((values != 0) | (kind != "flows"))]
    if kind == "route" or len(finite) == 0 or not themes[0].legend:
        return Classes(np.array([np.inf]), ["#22e4ff" if kind == "route" else _RAMP[-2]], [])
    if kind == "isochrones":
        tops = np.unique(finite)
        names = [f"up to {_number(top)}" for top in tops]
    else:
        tops = np.append(
            _rounded_quantiles(finite, _TOP_HEAVY_SHARES if kind == "flows" else _EVEN_SHARES),
            finite.max(),
        )
        lows = [finite.min(), *tops[:-1]]
        names = [
            _number(top) if low == top else f"{_number(low)} to {_number(top)}"
            for low, top in zip(lows, tops, strict=True)
        ]
    colours = _spread_over(_RAMP, len(tops))[:: -1 if kind in ("isochrones", "nearest") else 1]
    if np.isinf(values).any():
        return Classes(np.append(tops, np.inf), [*colours, _UNREACHABLE], [*names, "no route"])
    return Classes(tops, colours, names)


def _spread_over(ramp: tuple[str, ...], count: int) -> list[str]:
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in ramp])
    along = np.linspace(len(ramp) - 1, 0.0 if count > 3 else 1.0, count)[::-1] - (count == 1)
    mixed = np.column_stack([np.interp(along, range(len(ramp)), channel) for channel in channels.T])
    return ["#" + bytes(colour).hex() for colour in mixed.round().astype(np.uint8)]


def change(before: Theme, after: Theme) -> tuple[Theme, Classes] | None:
    """After less before, where both have a value for the same things."""
    if after.kind in ("isochrones", "route") or not (
        after.legend and before.labels.equals(after.labels)
    ):
        return None
    same = np.isclose(after.values, before.values, rtol=1e-9, atol=1e-9)
    difference = np.subtract(after.values, before.values, out=np.zeros(len(same)), where=~same)
    sizes = np.abs(difference[np.isfinite(difference) & ~same])
    steps = _rounded_quantiles(sizes, (0.6, 0.9))
    if len(steps) < 2:
        steps = np.array(
            [float(f"{(sizes.max(initial=0) or 3) * share:.2g}") for share in (1 / 3, 2 / 3)]
        )
    small, large = steps
    tops = np.array([-large - 1e-9, -small - 1e-9, -1e-300, 0, small, large, np.finfo(float).max])
    sizes_in_words = [
        f"up to {_number(small)}",
        f"{_number(small)} to {_number(large)}",
        f"over {_number(large)}",
    ]
    names = [f"{words} less" for words in sizes_in_words[::-1]]
    names += ["the same", *(f"{words} more" for words in sizes_in_words)]
    classes = Classes(tops, list(_DIVERGING), names)
    if (difference == np.inf).any():
        classes = Classes(np.append(tops, np.inf), [*_DIVERGING, _CUT_OFF], [*names, "cut off"])
    return after._replace(values=difference, marks=None), classes


def summary(theme: Theme) -> str:
    """The result in a few words."""
    values = theme.values
    placed = ~np.isnan(theme.values) & ~shapely.is_missing(theme.geometry)
    finite = values[placed & np.isfinite(values)]
    if theme.kind == "route":
        return wording.duration(values[0] * 60)
    if theme.kind == "isochrones":
        widest = gpd.GeoSeries(theme.geometry[values.argmax(0, keepdims=True)], crs=4326)
        km2 = (
            widest.to_crs(f"+proj=cea +lon_0={shapely.bounds(widest[0])[0]}").area[0] / 1e6
            if shapely.area(widest[0])
            else 0
        )
        return f"{_number(km2)} km² in all" if km2 else ""
    if theme.kind == "flows":
        return f"at most {_number(finite.max(initial=0))}"
    parts = [f"median {_number(float(np.median(finite)))}"] if len(finite) and theme.legend else []
    parts += [
        f"{count:,} {what}"
        for what, count in (
            ("with no route", np.isinf(values).sum()),
            ("not shown", (~placed).sum()),
        )
        if count
    ]
    return ", ".join(parts)
