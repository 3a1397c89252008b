"""Any result as shapes with a value each."""

from typing import Any, NamedTuple, cast

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from routing.streets.layout import Layout
from routing.streets.network import Network
from routing.support import wording
from routing.support.arrays import Array, Floats
from routing.support.errors import BadInput
from routing.tables.columns import column_named
from routing.tables.layers import with_crs
from routing.tables.marks import Marks, name_column, row_names
from routing.tables.provenance import Provenance, provenance, with_points

_ROWS = {
    "routes": "route",
    "flows": "edge",
    "isochrones": "band",
    "nearest": "row",
    "catchments": "catchment",
}
_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
MAX_CATEGORIES = 2000
_FEW_CODES = 12


class Overlay(NamedTuple):
    kind: str  # Of result, or "layer" for any other table.
    title: str
    legend: str
    geometry: Array  # In degrees.
    values: Floats
    labels: Array  # To show.
    keys: Any  # The index to match rows by, unless they were numbered afresh.
    network: Network | None = None
    marks: Marks | None = None
    remark: str = ""
    categories: Array | None = None  # If it is coloured by these, the values are all 0 or NaN.
    facilities: Array | None = None  # The name of each row's nearest.
    timing: str = ""

    def texts(self) -> list[str]:
        """The values in words."""
        if self.categories is not None:
            return list(np.where(np.isnan(self.values), "no value", self.categories))
        which, values = pd.factorize(self.values, use_na_sentinel=False)
        return list(np.fromiter(map(self.say, values.tolist()), object)[which])

    def say(self, value: float) -> str:
        if value != value:
            return "no value"
        return "no route" if value == np.inf and self.kind != "layer" else wording.figure(value)


def overlay_of(
    result: Any, network: Network | None, column: str | None, is_alone: bool = False
) -> Overlay:
    """Flows that are compared with no others need only the streets that have some."""
    note, table = provenance(result), _located_table(with_points(result))
    if note and network is None:
        network = note.network() if callable(note.network) else note.network
    remark = note.remark if note else ""
    if column is not None:
        column = column_named(table, column, "the table")
    elif note and note.column in table:
        column, remark = note.column, remark or _other_columns(note, table)
    kind, title, legend = _caption(note, table, column)
    has_keys = not (note and kind != "layer" and note.is_renumbered(table[note.column]))
    is_timed = note and (kind != "layer" or note.made(table.get(note.column, table)))
    marks, facilities, layout = note.marks if note else None, None, None
    if note and kind == "flows" and table.index.name == "edge" and table.index.is_unique:
        layout = cast(Network, note.network).layout
        table = _streets_in_use(table, column, layout) if is_alone else table
    if kind == "nearest" and marks:
        rank = table["rank"].min()
        table = table[table["rank"] == rank]
        which = "nearest" if rank == 1 else f"{wording.ordinal(rank)} nearest"
        legend = legend.replace("the nearest", f"the {which}")
        facilities = _facilities(table, marks)
    values, categories = np.zeros(len(table)), None
    if marks and facilities is not None and column == "facility":
        categories, facilities, legend = facilities, None, f"the {which} {marks.noun}"
    elif column is not None and _holds_categories(table[column]):
        categories = table[column].astype("str").to_numpy(object, na_value=None)
    elif column is not None:
        values, legend = _numbers(table[column], legend)
    if categories is not None:
        values[pd.isna(categories)] = np.nan
    if kind != "layer" and legend.startswith("seconds"):
        values, legend = values / 60, legend.replace("seconds", "minutes")
    shapes = _in_degrees(table)
    overlay = Overlay(
        kind=kind,
        title=title,
        legend=legend,
        geometry=shapes,
        values=np.where(shapely.is_missing(shapes) & np.isfinite(values), np.nan, values),
        labels=_labels(table, kind),
        keys=table.index if has_keys else None,
        network=network,
        marks=marks,
        remark=remark if kind != "layer" else "",
        categories=categories,
        facilities=facilities,
        timing=note.timing if note and is_timed else "",
    )
    return _both_ways_together(overlay, layout) if layout else overlay


def _located_table(result: Any) -> gpd.GeoDataFrame:
    if hasattr(result, "to_crs"):
        return gpd.GeoDataFrame(geometry=result) if result.ndim == 1 else result
    what = type(result).__name__
    if what == "Path" or {"frontier", "expands"} <= set(getattr(result, "columns", ())):
        raise BadInput(
            "cannot draw a path or a trace; draw routing.compare(graph, origin, destination), "
            "whose page has both"
        )
    raise BadInput(f"cannot draw a {what}; give a result or a GeoPandas object")


def _in_degrees(table: Any) -> Array:
    return np.asarray(with_crs(table, None, "the table").geometry.to_crs(4326).array)


def _labels(table: Any, kind: str) -> Array:
    """A street without a name has none: its number would say nothing."""
    names = name_column(table)
    if kind != "flows":
        return row_names(table.index, names, "row")
    if names is None:
        return np.full(len(table), "", object)
    return np.asarray(names.astype("str").to_numpy(object, na_value=""))


def _other_columns(note: Provenance, table: Any) -> str:
    columns = [str(column) for column in note.changing if column in table]
    if note != "accessibility" or len(columns) < 2:
        return ""
    return f"only the first of the columns {wording.listing(columns)} is shown"


def _streets_in_use(flows: Any, column: str | None, layout: Layout) -> Any:
    """With both their directions."""
    street = layout.edges.street[flows.index]
    is_used = np.zeros(len(layout.street_metres), bool)
    is_used[street[flows[column].to_numpy() != 0]] = True
    return flows[is_used[street]]


def _caption(note: Provenance | None, table: Any, column: str | None) -> tuple[str, str, str]:
    """Its kind, title and legend. A result keeps its own only while they are true of it."""
    rows = wording.counted(len(table), "feature")
    if note is None:
        return "layer", rows, str(column or "")
    if note == "places" and table.index.isin(note.figures.index).all():
        what = wording.counted(len(table), note.noun or "place")
        return "layer", what if note.noun else f"{what}: {note.heading}", column or ""
    own = (note.column, "facility") if note == "nearest" else (note.column,)
    is_own = column in own and note.column in table and note.made(table[note.column])
    if not (is_own and _is_as_titled(note, table)):
        return "layer", rows, str(column or "")
    if len(table) < len(note.figures):
        whole = wording.counted(len(note.figures), _ROWS.get(note, "point"))
        return str(note), f"{len(table):,} of {whole}", note.legend
    return str(note), note.heading, note.legend


def _holds_categories(cells: pd.Series) -> bool:
    if cells.dtype.kind in "iufm" or pd.api.types.infer_dtype(cells) in _NUMBERS:
        return False
    if cells.dtype.name == "geometry":
        raise BadInput(f"column {cells.name!r} holds shapes, not numbers or categories")
    kinds = cells.dropna().astype("str").drop_duplicates()
    are_numbers = kinds.str.fullmatch(r"[-+]?[\d., ]+%?").mean() > 0.5
    if cells.dtype.name != "category" and len(kinds) > _FEW_CODES and are_numbers:
        raise BadInput(
            f"column {cells.name!r} holds numbers as text; use pandas.to_numeric on it, "
            "or astype('category') if they are codes"
        )
    if len(kinds) > MAX_CATEGORIES:
        raise BadInput(
            f"column {cells.name!r} has {len(kinds):,} categories; the limit is {MAX_CATEGORIES:,}"
        )
    return True


def _numbers(cells: pd.Series, legend: str) -> tuple[Floats, str]:
    if cells.dtype.kind == "m":
        cells, legend = cells.dt.total_seconds() / 60, f"{legend}, in minutes"
    return cells.to_numpy(float, na_value=np.nan), legend


def _facilities(table: Any, marks: Marks) -> Array | None:
    if "facility" not in table:
        return None
    labels = marks.labels.to_flat_index()
    names = pd.Series(marks.distinct_names(), labels)
    given = table["facility"].astype(object)
    known = given.map(names[~labels.duplicated(keep=False)].to_dict())
    return np.asarray(known.fillna(given.astype("str")).to_numpy(object, na_value=None))


def _is_as_titled(note: Provenance, table: Any) -> bool:
    if note == "isochrones":
        made = note.shapes[pd.Index(note.figures).get_indexer(table[note.column])]
        return bool(shapely.equals_exact(made, _in_degrees(table), 1e-6).all())
    return note != "nearest" or (
        "rank" in table and len(table) > 0 and table["rank"].dtype.kind == "i"
    )


def _both_ways_together(overlay: Overlay, layout: Layout) -> Overlay:
    """Unless a direction has been filtered out."""
    streets, first, which = np.unique(
        layout.edges.street[overlay.keys], return_index=True, return_inverse=True
    )
    if np.count_nonzero(layout.street_edges[streets] >= 0) != len(which):
        return overlay._replace(legend=f"{overlay.legend}, each way by itself")
    return overlay._replace(
        legend=f"{overlay.legend}, both ways together",
        geometry=overlay.geometry[first],
        values=np.bincount(which, overlay.values),
        labels=overlay.labels[first],
        keys=pd.Index(streets, name="street"),
    )
