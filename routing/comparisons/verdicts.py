"""What a comparison comes to, in one sentence."""

from collections.abc import Mapping

from routing.search.algorithms import ALGORITHMS
from routing.support import wording


def verdict(work: Mapping[str, int], excess: Mapping[str, float], weight: str) -> str:
    """By algorithm: the nodes that it expanded, and by what share its cost is above the least."""
    by_work = sorted(work, key=lambda name: work[name])
    optimal = [name for name in by_work if excess[name] == 0]
    pair = optimal if len(optimal) > 1 else by_work
    lean = pair[0]
    busy = max(pair[1:] or pair, key=work.__getitem__)
    if work[lean] == work[busy]:
        each = "each " if len(pair) > 1 else ""
        sentence = f"{_names(pair)} {each}expanded {wording.counted(work[lean], 'node')}"
    else:
        sentence = fewer(lean, work[lean], busy, work[busy])
    if lean != busy and excess[lean] == excess[busy] == 0:
        sentence += " for the same cost"
    if dearer := [name for name in by_work if excess[name] > 0]:
        more = {"time": "slower", "length": "longer"}.get(weight, "costlier")
        shares = {wording.percent(excess[name]) for name in dearer}
        most = wording.percent(max(excess.values()))
        most = f"up to {most}" if len(shares) > 1 else most
        if len(dearer) > 1:
            whose = f"; the routes of {_names(dearer)} are"
        elif dearer == [lean] and (lean == busy or work[lean] < work[busy]):
            whose = ", but its route is"
        else:
            whose = f"; {_names(dearer)}'s route is"
        sentence += f"{whose} {most} {more} than the best"
    return f"{wording.capitalised(sentence)}."


def _names(algorithms: list[str]) -> str:
    return wording.listing([ALGORITHMS[name].short_name for name in algorithms])


def fewer(lean: str, few: int, busy: str, many: int) -> str:
    lean, busy = ALGORITHMS[lean].short_name, ALGORITHMS[busy].short_name
    if few == many:
        return f"{lean} and {busy} each expanded {wording.counted(few, 'node')}"
    if few == 0 or many < 1.5 * few:
        return f"{lean} expanded {wording.percent(1 - few / many)} fewer nodes than {busy}"
    ratio = f"{many / few:,.{1 if many < 20 * few else 0}f}"
    return f"{lean} expanded {ratio} times fewer nodes than {busy}"
