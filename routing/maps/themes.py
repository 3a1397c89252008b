"""Any result as shapes with a value each."""

from typing import Any, NamedTuple, cast

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from routing.streets.layout import Layout
from routing.streets.network import Network
from routing.streets.snapping import Snaps
from routing.support import wording
from routing.support.arrays import Array, Floats
from routing.support.errors import BadInput
from routing.tables.columns import column_named
from routing.tables.layers import with_crs
from routing.tables.provenance import Provenance, provenance, with_points

_ROWS = {"routes": "routes", "flows": "edges", "isochrones": "bands", "nearest": "rows"}


class Theme(NamedTuple):
    kind: str
    title: str
    legend: str
    geometry: Array  # In degrees.
    values: Floats
    labels: pd.Index  # To show.
    keys: Any  # The index to match rows by, unless they were numbered afresh.
    network: Network | None = None
    marks: Snaps | None = None


def theme_of(result: Any, network: Network | None, column: str | None) -> Theme:
    note, result = provenance(result), with_points(result)
    if not hasattr(result, "to_crs"):
        raise BadInput(
            f"cannot draw a {type(result).__name__}; give a result or a GeoPandas object"
        )
    table = with_crs(
        gpd.GeoDataFrame(geometry=result) if result.ndim == 1 else result, None, "the table"
    )
    if note and network is None:
        network = note.network() if callable(note.network) else note.network
    kind, title, legend = "layer", f"{len(table):,} features", column or ""
    if note and note.column in table and column in (None, note.column):
        column = legend = note.column
        if note.made(table[column]) and _is_as_titled(note, table):
            kind, title, legend = str(note), note.heading, note.legend
            if len(table) < len(note.figures):
                title = f"{len(table):,} of {len(note.figures):,} {_ROWS.get(kind, 'points')}"
    elif note == "places" and table.index.isin(note.figures.index).all():
        title = f"{len(table):,} places: {note.heading}"
    has_keys = not (note and kind != "layer" and note.is_renumbered(table[column]))
    if kind == "nearest":
        table = table[table["rank"] == 1]
    values = np.zeros(len(table))
    if column is not None:
        numbers = table[column_named(table, column, "the table")]
        if not pd.api.types.is_numeric_dtype(numbers):
            raise BadInput(f"column {column!r} must hold numbers")
        values = numbers.to_numpy(float, na_value=np.nan)
    if kind != "layer" and legend.startswith("seconds"):
        values, legend = values / 60, legend.replace("seconds", "minutes")
    names = table["name"].astype("str").fillna("") if "name" in table.columns else table.index
    shapes = np.asarray(table.geometry.to_crs(4326).array)
    values = np.where(shapely.is_missing(shapes) & np.isfinite(values), np.nan, values)
    marks = note.marks if note else None
    theme = Theme(
        kind,
        title,
        legend,
        shapes,
        values,
        pd.Index(names),
        table.index if has_keys else None,
        network,
        marks,
    )
    if note and kind == "flows" and table.index.name == "edge" and table.index.is_unique:
        return _both_ways_together(theme, cast(Network, note.network).layout)
    return theme


def _is_as_titled(note: Provenance, table: Any) -> bool:
    if note == "isochrones":
        made = note.shapes[pd.Index(note.figures).get_indexer(table[note.column])]
        return bool(shapely.equals_exact(made, table.to_crs(4326).geometry.array, 1e-6).all())
    return note != "nearest" or ("rank" in table and bool((table["rank"] == 1).any()))


def _both_ways_together(theme: Theme, layout: Layout) -> Theme:
    """Unless a direction has been filtered out."""
    streets, first, which = np.unique(
        layout.edges.street[theme.keys], return_index=True, return_inverse=True
    )
    if np.count_nonzero(layout.street_edges[streets] >= 0) != len(which):
        return theme._replace(legend=f"{theme.legend}, each way by itself")
    return theme._replace(
        legend=f"{theme.legend}, both ways together",
        geometry=theme.geometry[first],
        values=np.bincount(which, theme.values),
        labels=theme.labels[first],
        keys=pd.Index(streets, name="street"),
    )


def summary(theme: Theme) -> str:
    """The result in a few words."""
    values = theme.values
    placed = ~np.isnan(theme.values) & ~shapely.is_missing(theme.geometry)
    finite = values[placed & np.isfinite(values)]
    if theme.kind == "isochrones":
        widest = theme.geometry[values.argmax()]
        if not shapely.area(widest) > 0:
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
