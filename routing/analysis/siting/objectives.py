"""What new sites are to achieve. Costs are per home, or [candidate, home]."""

from typing import NamedTuple

import numpy as np

from routing.streets.costing import Costing
from routing.support import wording
from routing.support.arrays import Floats
from routing.support.notices import warn


class Coverage(NamedTuple):
    """The most demand within a limit."""

    people: Floats
    limit: float
    within: str

    def losses(self, new: Floats, existing: Floats) -> tuple[Floats, Floats]:
        return self.people * (new > self.limit), self.people * (existing > self.limit)

    def outcome(self, before: Floats, after: Floats) -> tuple[float, float, str]:
        """The figure before and after, and what a title must add."""
        was, now = (float(self.people[costs <= self.limit].sum()) for costs in (before, after))
        return was, now, ""

    def gap(self, loss: float, least_loss: float) -> float:
        return float((loss - least_loss) / (self.people.sum() - loss))

    def say(self, figure: float) -> str:
        return f"{wording.figure(figure)} of {wording.figure(self.people.sum())}{self.within}"


class MeanCost(NamedTuple):
    """The least mean cost of the trip to the nearest."""

    people: Floats
    costing: Costing

    def losses(self, new: Floats, existing: Floats) -> tuple[Floats, Floats]:
        # Were no route any dearer, a scrap of road would outweigh the whole town.
        worst = max(costs[costs < np.inf].max(initial=1) for costs in (new, existing))
        return self.people * np.minimum(new, worst), self.people * np.minimum(existing, worst)

    def outcome(self, before: Floats, after: Floats) -> tuple[float, float, str]:
        """A home with no route before has no saving that could be counted."""
        if left_out := np.count_nonzero(np.isinf(after)):
            warn(
                f"{left_out:,} of the homes have no route to a chosen site, nor count in the mean."
            )
        among = before < np.inf if (before < np.inf).any() else after < np.inf
        was, now = (
            np.average(costs[among], weights=self.people[among]) for costs in (before, after)
        )
        more = int(np.count_nonzero(~among & (after < np.inf)))
        remark = f", and a route for {wording.counted(more, 'more home')}" if more else ""
        return float(was), float(now), remark

    def gap(self, loss: float, least_loss: float) -> float:
        return float(1 - least_loss / loss)

    def say(self, figure: float) -> str:
        unit = {"seconds": "time", "metres": "length"}.get(
            str(self.costing.unit), self.costing.name
        )
        return (
            f"{wording.cost(figure, unit)} on average" if figure < np.inf else "some with no route"
        )
