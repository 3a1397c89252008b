"""What a route minimises."""

from typing import Any, NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from routing.streets.pacing import EVEN_PACE, Pacing
from routing.support import checks
from routing.support.arrays import Floats, as_floats, read_only
from routing.support.errors import BadInput
from routing.support.labels import is_labelled

# The columns that every network has.
OWN_UNITS = {"time": "seconds", "preferred": "seconds", "length": "metres"}


class Weight:
    """A cost per edge, and what it is measured in.

    `values` is the name of a column of `net.edges`, which is read at each use, or a value per edge,
    which is copied. "seconds" get the delays at junctions and the way to the street, and are
    reported as the trip's time. "metres" get the way to the street. Without a unit, nothing is
    added.
    """

    def __init__(self, values: Any, unit: str | None = None, *, name: str | None = None) -> None:
        unit = "metres" if unit == "meters" else unit
        if unit is not None:
            checks.one_of(unit, "unit", ("seconds", "metres"))
        if isinstance(values, str):
            own = OWN_UNITS.get(values)
            if own and unit not in (None, own):
                raise BadInput(f"the column {values!r} is in {own}, not {unit}")
            unit, name = own or unit, name or values
        elif values is None or callable(values):
            raise BadInput("weight must be the name of an edge column, or a value per edge")
        elif is_labelled(values):
            values = values.copy() if hasattr(values, "iloc") else dict(values)
        else:
            values = read_only(as_floats(values, "weight"))
        self.values, self.unit, self.name = values, unit, name or "weight"

    def __repr__(self) -> str:
        return f"<Weight {self.name!r}{f' in {self.unit}' if self.unit else ''}>"

    @property
    def column(self) -> str | None:
        return self.values if isinstance(self.values, str) else None

    @property
    def is_travel_time(self) -> bool:
        return self.unit == "seconds" and self.column != "preferred"


WeightLike: TypeAlias = Weight | str | ArrayLike


class Rates(NamedTuple):
    """What each part of a trip adds to a total."""

    per_edge: Floats
    per_delay: float  # A second of delay at a junction.
    per_approach: float  # A metre of the way to the street.
    pacing: Pacing = EVEN_PACE

    @classmethod
    def of(
        cls, per_edge: Floats, unit: str | None, approach_speed: float, pacing: Pacing = EVEN_PACE
    ) -> "Rates":
        if unit == "seconds":
            return cls(per_edge, 1.0, 3.6 / approach_speed, pacing)
        return cls(per_edge, 0.0, float(unit == "metres"))
