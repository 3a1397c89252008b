"""Lets `routing.draw` recognise a plain pandas result, and find the network that it belongs to."""

from collections.abc import Callable
from typing import Any, TypeVar

from routing.streets.network import Network
from routing.streets.snapping import Places
from routing.support.errors import BadInput

Table = TypeVar("Table")


class Provenance(str):
    """Kept in `attrs`, which pandas copies at every step and writes to files as JSON.

    To pandas it is therefore a short text. The rest stays with it only in memory.
    """

    network: Network | Callable[[], Network | None]  # A function, if it is yet to be loaded.
    heading: str
    column: str  # What the map is coloured by,
    legend: str  # and what that is.
    marks: Places | None
    located: Any  # For a result that has no geometry of its own: a `Located`.

    def __deepcopy__(self, _: Any) -> "Provenance":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def tagged(
    table: Table,
    kind: str,
    net: Network | Callable[[], Network | None],
    *,
    title: str,
    column: str,
    legend: str,
    marks: Places | None = None,
    located: Any = None,
) -> Table:
    note = Provenance(kind)
    note.network, note.heading, note.column, note.legend = net, title, column, legend
    note.marks, note.located = marks, located
    table.attrs["routing"] = note  # type: ignore[attr-defined]
    return table


def provenance(table: Any) -> Provenance | None:
    note = getattr(table, "attrs", {}).get("routing")
    return note if isinstance(note, Provenance) else None


def with_points(result: Any) -> Any:
    """A result that is a bare Series as a GeoDataFrame of its points. Others stay as they are."""
    from geopandas import GeoDataFrame

    note = provenance(result)
    if note is None or note.located is None or result.ndim != 1:
        return result
    geometry = note.located.geometry()
    labels = note.located.labels
    if result.index.equals(labels):
        return GeoDataFrame({note.column: result}, geometry=geometry)
    if not (labels.is_unique and result.index.isin(labels).all()):
        raise BadInput("cannot tell which points these rows are from their labels")
    return GeoDataFrame({note.column: result}, geometry=geometry[labels.get_indexer(result.index)])


def with_before(result: Any, before: Any) -> Any:
    """A result with what its figures were without a scenario."""
    note = provenance(result)
    if note is None or note == "isochrones":  # Their figure is the limit, which is the same.
        return result
    result, before = with_points(result).copy(), with_points(before)
    for column in ("cost", "time", "length") if note == "routes" else (note.column,):
        beside = result.columns.get_loc(column) + 1
        result.insert(beside, f"{column}_before", before[column].to_numpy())
    return result
