"""Any result as shapes with a value each."""

from typing import Any, NamedTuple

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from routing.streets.network import Network
from routing.streets.snapping import Places
from routing.support import wording
from routing.support.arrays import Array, Floats
from routing.support.errors import BadInput
from routing.tables.columns import column_named
from routing.tables.layers import with_crs
from routing.tables.provenance import provenance, with_points


class Theme(NamedTuple):
    kind: str
    title: str
    legend: str
    geometry: Array  # In degrees.
    values: Floats
    labels: pd.Index
    network: Network | None = None
    marks: Places | None = None


def theme_of(result: Any, network: Network | None, column: str | None) -> Theme:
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
    values = np.where(shapely.is_missing(shapes) & np.isfinite(values), np.nan, values)
    marks = note.marks if note else None
    theme = Theme(kind, title, legend, shapes, values, pd.Index(names), network, marks)
    if network and kind == "flows":
        return _both_ways_together(theme, network.layout.edges.street[table.index])
    return theme


def _both_ways_together(theme: Theme, street: Array) -> Theme:
    _, first, which = np.unique(street, return_index=True, return_inverse=True)
    return theme._replace(
        geometry=theme.geometry[first],
        values=np.bincount(which, theme.values),
        labels=theme.labels[first],
    )


def summary(theme: Theme) -> str:
    """The result in a few words."""
    values = theme.values
    placed = ~np.isnan(theme.values) & ~shapely.is_missing(theme.geometry)
    finite = values[placed & np.isfinite(values)]
    if theme.kind == "isochrones":
        widest = theme.geometry[values.argmax()]
        if not widest.area:
            return ""
        equal_area = f"+proj=cea +lon_0={widest.bounds[0]}"
        km2 = gpd.GeoSeries([widest], crs=4326).to_crs(equal_area).area[0] / 1e6
        return f"{wording.number(km2)} km² in all"
    if theme.kind == "flows":
        return f"at most {wording.number(finite.max(initial=0))}"
    parts = (
        [f"median {wording.number(float(np.median(finite)))}"]
        if len(finite) and theme.legend
        else []
    )
    counts = {"with no route": np.isinf(values).sum(), "not shown": (~placed).sum()}
    parts += [f"{count:,} {what}" for what, count in counts.items() if count]
    return ", ".join(parts)
