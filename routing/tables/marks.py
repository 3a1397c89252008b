"""The places that a result was worked out for, such as its facilities, as a page names them."""

from typing import Any, NamedTuple

from routing.streets.snapping import Snaps
from routing.support.arrays import Bools


class Marks(NamedTuple):
    snaps: Snaps
    labels: Any  # The caller's index.
    names: Any  # The caller's column of names, or None.
    noun: str  # What one of them is.

    def take(self, kept: Bools) -> "Marks":
        names = None if self.names is None else self.names[kept]
        return Marks(self.snaps.take(kept), self.labels[kept], names, self.noun)


def name_column(table: Any) -> Any:
    """The column that is headed "name" in any letter case, or None."""
    headings = [str(heading).strip().lower() for heading in getattr(table, "columns", ())]
    return table.iloc[:, headings.index("name")] if "name" in headings else None
