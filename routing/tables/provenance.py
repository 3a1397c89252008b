"""Lets `routing.draw` recognise a plain pandas result, and tell whether it has been changed."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from routing.streets.network import Network
from routing.support.errors import BadInput
from routing.tables.marks import Marks

Table = TypeVar("Table")


class Provenance(str):
    """Kept in `attrs`, which pandas copies at every step and writes to files as JSON.

    To pandas it is therefore a short text. The rest stays with it only in memory.
    """

    network: Network | Callable[[], Network | None]  # A function, if it is yet to be loaded.
    heading: str
    remark: str  # What the figures leave out.
    timing: str  # What its times are for, if it rests on any.
    noun: str  # What a row is, if that is known.
    column: str  # What the map is coloured by,
    legend: str  # what that is,
    figures: Any  # and what it held when the result was made: a Series.
    shapes: Any  # Where they are what was worked out, and not just where it was.
    changing: tuple[str, ...]  # The columns that a scenario may change.
    marks: Marks | None
    subject: Any  # What its page shows, where that is more than the table.
    located: Any  # For a result that has no geometry of its own: a `Located`.

    def __deepcopy__(self, _: Any) -> "Provenance":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)

    def made(self, figures: Any) -> bool:
        """Whether these are some or all of the result's own figures, in any order."""
        if figures.ndim != 1 or figures.dtype != self.figures.dtype:
            return False
        now, then = (each.value_counts(dropna=False) for each in (figures, self.figures))
        return bool((now <= then.reindex(now.index, fill_value=0)).all())

    def is_renumbered(self, figures: Any) -> bool:
        """Whether its own figures, counted from 0, now stand under the labels of other rows."""
        if figures.index.name or not np.array_equal(figures.index, range(len(figures))):
            return False
        return self.made(figures) and not figures.equals(self.figures.iloc[: len(figures)])


def tagged(
    table: Table,
    kind: str,
    net: Network | Callable[[], Network | None],
    *,
    title: str,
    column: str,
    legend: str,
    remark: str = "",
    timing: str = "",
    noun: str = "",
    changing: tuple[str, ...] | None = None,
    marks: Marks | None = None,
    located: Any = None,
    subject: Any = None,
) -> Table:
    note, rows = Provenance(kind), cast(Any, table)
    note.network, note.heading, note.column, note.legend = net, title, column, legend
    note.changing = (column,) if changing is None else changing
    note.marks, note.located, note.remark, note.noun = marks, located, remark, noun
    note.timing, note.subject = timing, subject
    # Pandas shares the memory until the user writes to it.
    note.figures = (rows[column] if column != "" and rows.ndim == 2 else rows).copy(deep=False)
    note.shapes = None if note.changing else np.array(rows.geometry.array)
    rows.attrs["routing"] = note
    return table


def provenance(table: Any) -> Provenance | None:
    note = getattr(table, "attrs", {}).get("routing")
    return note if isinstance(note, Provenance) else None


def with_points(result: Any) -> Any:
    """A result without geometry as a GeoDataFrame of its points. Others stay as they are."""
    from geopandas import GeoDataFrame

    note = provenance(result)
    if note is None or note.located is None or hasattr(result, "to_crs"):
        return result
    labels, rows = note.figures.index, np.arange(len(result))
    if not result.index.equals(labels):
        rows = labels.get_indexer(result.index) if labels.is_unique else np.array([-1])
    figures = result if result.ndim == 1 else result.get(note.column, result.iloc[:, 0])
    if (rows < 0).any() or note.is_renumbered(figures):
        raise BadInput("cannot tell which points these rows are; keep the result's own index")
    columns = {note.column: result} if result.ndim == 1 else result
    return GeoDataFrame(columns, geometry=note.located.geometry()[rows])


def with_before(result: Any, before: Any) -> Any:
    """A result with what its figures were without a scenario. What is new has none."""
    note = provenance(result)
    if note is None or not note.changing:
        return result
    result, before = with_points(result).copy(), with_points(before).reset_index(drop=True)
    for column in note.changing:
        earlier = before[column].reindex(range(len(result))).to_numpy()
        result.insert(result.columns.get_loc(column) + 1, f"{column}_before", earlier)
    return result
