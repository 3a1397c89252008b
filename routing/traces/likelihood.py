"""What a trace makes likely: the costs of its model, and where it has gaps and excursions.

Costs are negative log-likelihoods, counted in metres of an ordinary street.
"""

from typing import Any, NamedTuple

import numpy as np

from routing.support.arrays import Floats
from routing.support.compiled import inlined, kernel
from routing.traces.lenient_graph import BREACH_METRES
from routing.traces.observations import Group, metres_apart

MOST_SKIPPED = 3  # Outliers in a row that a line may pass over.
_LEAST_SCALE, _SCALE_PER_STEP = 14.0, 0.11
_TAILS = 5.0  # Degrees of freedom of Student's t, for a fix's distance from its street.
_REWARD = 6.0  # Times the scale.
_LEAST_PAUSE, _PAUSE_PER_INTERVAL = 90.0, 4.0
_STANDING_METRES = 200.0  # A pause is no gap if the trace goes on from so near.
_FASTEST, _JUMP_METRES = 70.0, 1000.0  # A longer step, at more metres a second, is a gap.
_LONGEST_EXCURSION = 500.0  # Metres.


class Model(NamedTuple):
    groups: list[Group]
    seconds: Floats  # Per fix.
    steps: Floats  # The metres to each group from the last.
    step: float  # Their median.
    noise: float
    scale: float  # The metres that make a way e times less likely.
    price: int  # Which of the prices of a breach applies,
    breach: float  # and that price.
    interval: float  # The usual seconds between fixes,
    pause: float  # and those beyond which there is a gap.


@kernel
def model_of(groups: list[Group], seconds: Floats, noise: float, pause: float) -> Model:
    steps = np.array([apart(groups[max(at - 1, 0)], groups[at]) for at in range(len(groups))])
    step = np.median(steps[1:]) if len(steps) > 1 else 0.0
    interval = np.median(np.diff(seconds)) if len(seconds) > 1 else np.nan
    if np.isnan(pause):
        pause = max(_PAUSE_PER_INTERVAL * interval, _LEAST_PAUSE)
    scale, price = _LEAST_SCALE + _SCALE_PER_STEP * step, int(step > 70) + int(step > 220)
    return Model(
        groups, seconds, steps, step, noise, scale, price, BREACH_METRES[price], interval, pause
    )


@inlined
def apart(one: Group, other: Group) -> Any:
    return metres_apart(one.lat, one.lon, other.lat, other.lon)


@kernel
def cost_of_distance(model: Model, at: int, metres: float) -> Any:
    """Half of a fix's error is taken to be shared by its whole group."""
    size = model.groups[at].last - model.groups[at].first + 1
    variance = model.noise**2 * (0.5 + 0.5 / size)
    return model.scale * (_TAILS + 1) / 2 * np.log1p(metres**2 / (_TAILS * variance))


@kernel
def _pace(model: Model, at: int) -> Any:
    return np.median(model.steps[max(at - 3, 1) : at + 5]) if len(model.steps) > 1 else 0.0


@kernel
def _is_steady(model: Model, first: int, last: int) -> Any:
    """Whether the trace comes to these groups, and leaves them, at its usual pace."""
    pace = max(_pace(model, first), _pace(model, last), model.step)
    return model.steps[first : last + 2].max() < 2 * pace + 4 * model.noise


@kernel
def unseen_way(model: Model, at: int) -> Any:
    """The metres to a group that comes after a silence, and else 0."""
    first = model.groups[at].first
    was_silent = at > 0 and model.seconds[first] - model.seconds[first - 1] > 3 * model.interval
    return model.steps[at] if was_silent else 0.0


@kernel
def reward(model: Model, at: int) -> Any:
    """What explaining a group is worth. One that may be a stray is worth breaking no rule for."""
    has_stood = model.groups[at].last - model.groups[at].first > 1
    is_sure = has_stood or _is_steady(model, at, at)
    way = max(_pace(model, at), unseen_way(model, at))
    return _REWARD * model.scale + 1.5 * way + 0.8 * model.breach * is_sure


@kernel
def is_a_jump(model: Model, since: int, at: int) -> Any:
    last, group = model.groups[since], model.groups[at]
    time = model.seconds[group.first] - model.seconds[last.last]
    possible = _FASTEST * time if time == time else 0.0
    return apart(last, group) > max(_JUMP_METRES, 5 * model.step, possible)


@kernel
def is_a_gap(model: Model, since: int, at: int) -> Any:
    """Whether nothing is known of the way between two groups that have only strays in between."""
    last, group = model.groups[since], model.groups[at]
    pause = model.seconds[group.first] - model.seconds[last.last]
    is_long = pause > model.pause * (at - since) or at - since > MOST_SKIPPED + 1
    return is_long and apart(last, group) > _STANDING_METRES


@kernel
def is_a_short_hop(model: Model, since: int, at: int) -> Any:
    metres = apart(model.groups[since], model.groups[at])
    return metres < min(_LONGEST_EXCURSION, 3 * max(_pace(model, at), model.step) * (at - since))


@kernel
def is_an_excursion(model: Model, first: int, last: int) -> Any:
    """Whether groups near no street are a short way that the map lacks, and not strays."""
    fixes = model.groups[last].last - model.groups[first].first + 1 if first <= last else 0
    is_short = model.steps[first : last + 2].sum() < _LONGEST_EXCURSION
    return fixes > 1 and is_short and _is_steady(model, first, last)
