"""The arguments that several analyses share."""

from typing import Any

import numpy as np
import pandas as pd

from routing.streets.network import Network, Weight
from routing.support.arrays import Floats, as_floats
from routing.support.errors import BadInput
from routing.support.notices import notify
from routing.tables.cells import unclear_marks
from routing.tables.columns import column_named
from routing.trips.locating import JUNCTIONS, Located, Snapping, locate


def budgets(minutes: Any, metres: Any, weight: Weight | None) -> tuple[Floats, str, Floats, Weight]:
    """The limits as given, their unit, the limits as costs, and the weight that they are in."""
    if (minutes is None) == (metres is None):
        raise BadInput("give either minutes or metres")
    unit, given = ("minutes", minutes) if metres is None else ("metres", metres)
    limits = np.unique(as_floats(given, unit))
    if len(limits) == 0 or not ((limits > 0) & (limits < np.inf)).all():
        raise BadInput(f"{unit} must be above 0 and finite, not {given!r}")
    natural, other = ("time", "length") if unit == "minutes" else ("length", "time")
    if isinstance(weight, str) and weight == other:
        raise BadInput(f"weight {weight!r} is not in {unit}")
    costs = limits * 60 if unit == "minutes" else limits
    return limits, unit, costs, natural if weight is None else weight


def locate_origins(net: Network, origins: Any, snapping: Snapping) -> Located:
    """None stands for every junction."""
    return locate(net, JUNCTIONS if origins is None else origins, "origins", snapping)


def _worst(cells: pd.Series) -> str:
    """One cell that is no number keeps its whole column text, good cells like 2,5 included."""
    words = cells[~cells.astype("str").str.fullmatch(r"[-+]?[\d., ]+")]
    if len(words):
        return f"{words.iloc[0]!r} at {words.index[0]!r}, which is no number"
    return f"{cells.iloc[0]!r} at {cells.index[0]!r}, with an unclear decimal mark; write 1234.50"


def amounts(table: Any, given: Any, labels: pd.Index, argument: str, where: str) -> Floats:
    """An amount per point: one for all, one each, or the name of a column of `table`."""
    if isinstance(given, str):
        column = column_named(table, given, where)
        argument, given = f"the column {given!r}", table[column]
    if isinstance(given, pd.Series):
        matches = given.index.is_unique and labels.isin(given.index).all()
        if matches and not given.index.equals(labels):
            given = given.reindex(labels)
        numbers = pd.to_numeric(given, errors="coerce")
        if len(unread := given[numbers.isna() & given.notna()]):
            raise BadInput(f"{argument} has {_worst(unread)}")
        if isinstance(given.dtype, pd.StringDtype) and len(unclear := given[unclear_marks(given)]):
            raise BadInput(f"{argument} has {_worst(unclear)}")
        given = numbers.to_numpy(float, na_value=np.nan)
    values = as_floats(1 if given is None else given, argument)
    if values.shape not in ((), (len(labels),)):
        raise BadInput(f"{argument} needs one value, or one for each of {len(labels):,} {where}")
    values = np.broadcast_to(values, len(labels)).copy()
    if len(bad := np.flatnonzero((values < 0) | (values == np.inf))):
        raise BadInput(
            f"{argument} is {values[bad[0]]:g} at {labels[bad[0]]!r}; it must be 0 or more"
        )
    if len(empty := np.flatnonzero(np.isnan(values))):
        rows = f"{len(empty):,} of {len(values):,} {where}, first at {labels[empty[0]]!r}"
        notify(f"No value in {argument} for {rows}. They count as 0.")
        values[empty] = 0
    return values
