"""The arguments that several analyses share."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from routing.streets.costing import Costing
from routing.streets.network import Network, checked_network
from routing.streets.weights import WeightLike
from routing.support import checks, wording
from routing.support.arrays import Floats, as_floats
from routing.support.errors import BadInput
from routing.support.labels import in_order
from routing.support.notices import warn
from routing.tables.cells import unclear_marks
from routing.tables.columns import column_named
from routing.trips.locating import Located


class Limits(NamedTuple):
    given: Floats  # Rising.
    unit: str  # "minutes" or "metres"
    costs: Floats
    costing: Costing


def limits_of(net: Network, minutes: Any, metres: Any, weight: WeightLike | None) -> Limits:
    if (minutes is None) == (metres is None):
        raise BadInput("give either minutes or metres")
    unit, given = ("minutes", minutes) if metres is None else ("metres", metres)
    limits = np.unique(as_floats(given, unit))
    if isinstance(given, bool) or len(limits) == 0 or not ((limits > 0) & (limits < np.inf)).all():
        raise BadInput(f"{unit} must be above 0 and finite, not {given!r}")
    usual, needed, factor = ("time", "seconds", 60) if metres is None else ("length", "metres", 1)
    costing = checked_network(net).costing(usual if weight is None else weight)
    if costing.unit is None:
        values = "values" if costing.name == "weight" else repr(costing.name)
        raise BadInput(
            f"a limit in {unit} needs a weight in {needed}. If this one is, say so: "
            f"weight=routing.Weight({values}, unit={needed!r}), or in a command --unit {needed}"
        )
    if costing.unit != needed:
        raise BadInput(f"weight {costing.name!r} is in {costing.unit}, not in {unit}")
    return Limits(limits, unit, limits * factor, costing)


def one_limit(
    net: Network, minutes: Any, metres: Any, weight: WeightLike | None
) -> tuple[float, str, Costing]:
    """Where a limit is optional: its cost or inf, and such words as " within 5 minutes"."""
    if minutes is None and metres is None:
        return np.inf, "", checked_network(net).costing("time" if weight is None else weight)
    given, unit, costs, costing = limits_of(net, minutes, metres, weight)
    if len(given) > 1:
        raise BadInput(f"{unit} must be one number")
    return float(costs[0]), f" within {wording.limits(given, unit)}", costing


def margin_of(net: Network, shape: str, margin: float | None) -> float:
    """The metres by which an area extends from its streets."""
    if checks.one_of(shape, "shape", ("area", "streets")) == "streets":
        checks.unused("is for shape 'area', not 'streets'", margin=margin)
    margin = net.profile.isochrone_margin if margin is None else margin
    return checks.number(margin, "margin", "metres", 1, 10_000)


def _worst(cells: pd.Series) -> str:
    """One cell that is no number keeps its whole column text, good cells like 2,5 included."""
    words = cells[~cells.astype("str").str.fullmatch(r"[-+]?[\d., ]+")]
    if len(words):
        return f"{words.iloc[0]!r} at {words.index[0]!r}, which is no number"
    return f"{cells.iloc[0]!r} at {cells.index[0]!r}, with an unclear decimal mark; write 1234.50"


def amounts(points: Located, given: Any, argument: str, where: str) -> Floats:
    """An amount per point: one for all, one each, or the name of a column of their table."""
    table, labels = points.given.table, points.labels
    if isinstance(given, str):
        column = column_named(table, given, where)
        argument, given = f"the column {given!r}", table[column]
    given = in_order(given, points.own_labels, argument, "point")
    if isinstance(given, pd.Series) and given.dtype.kind not in "mM":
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
        warn(f"No value in {argument} for {rows}. They count as 0.")
        values[empty] = 0
    return values
