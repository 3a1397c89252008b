"""The places that a result was worked out for, such as its facilities, as a page names them."""

from typing import Any, NamedTuple

import numpy as np

from routing.streets.snapping import Snaps
from routing.support import wording
from routing.support.arrays import Array, Bools


class Marks(NamedTuple):
    snaps: Snaps
    labels: Any  # The caller's index.
    names: Any  # The caller's column of names, or None.
    noun: str  # What one of them is.

    def distinct_names(self) -> Array:
        """Those that share a name are told apart by their labels."""
        import pandas as pd

        names = pd.Series(row_names(self.labels, self.names, self.noun))
        labels = self.labels.to_flat_index().map(str).to_numpy(object)
        return np.asarray(
            names.mask(names.duplicated(keep=False), names + " (" + labels + ")"), object
        )

    def take(self, kept: Bools) -> "Marks":
        names = None if self.names is None else self.names[kept]
        return Marks(self.snaps.take(kept), self.labels[kept], names, self.noun)


def name_column(table: Any) -> Any:
    """The column that is headed "name" in any letter case, or None."""
    headings = [str(heading).strip().lower() for heading in getattr(table, "columns", ())]
    return table.iloc[:, headings.index("name")] if "name" in headings else None


def row_names(index: Any, names: Any, noun: str) -> Array:
    """What to call each row: its name, or else its label. Without `noun`, a number is no name."""
    import pandas as pd

    labels = index.to_flat_index().map(str) if index.nlevels > 1 else index.astype("str")
    if pd.api.types.is_integer_dtype(index) or not noun:
        labels = f"{wording.capitalised(str(index.name or noun))} " + labels
    shown = labels.to_numpy(object, na_value="") if noun else np.full(len(index), "", object)
    if names is None:
        return shown
    return np.where(names.isna(), shown, names.astype("str").to_numpy(object))
