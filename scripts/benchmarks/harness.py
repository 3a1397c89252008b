"""Timing and reporting."""

import gc
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

_UNITS = (("s", 1), ("ms", 1e3), ("µs", 1e6))


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    gc.collect()
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def in_turns(
    contenders: dict[str, Callable[[Any], Any]],
    rounds: Iterable[Any],
    check: Callable[..., None] | None = None,
    warm_up: Iterable[str] | None = None,
) -> tuple[dict[str, float], dict[str, list[Any]]]:
    """Each one's median seconds a round, and its answers, unless those go to `check` instead.

    They take turns, so that a busy machine slows all alike. The first round is run once before,
    untimed, so that nothing is compiling. `warm_up` names those who need that, where a peer that
    is already compiled takes many seconds a round.
    """
    rounds = list(rounds)
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    answers: dict[str, list[Any]] = {name: [] for name in contenders}
    for name in contenders if warm_up is None else warm_up:
        contenders[name](rounds[0])
    for given in rounds:
        for name, work in contenders.items():
            taken, answer = timed(partial(work, given))
            seconds[name].append(taken)
            answers[name].append(answer)
        if check:
            check(*(each.pop() for each in answers.values()))
    return {name: float(np.median(each)) for name, each in seconds.items()}, answers


def check_equal(ours: Any, theirs: Any, tolerance: float = 1e-9, slack: float = 0) -> None:
    np.testing.assert_allclose(np.array(ours, float), np.array(theirs, float), tolerance, slack)


def span(seconds: float) -> str:
    unit, scale = next((each for each in _UNITS if seconds * each[1] >= 0.9995), _UNITS[-1])
    return f"{seconds * scale:.3g} {unit}"


def heading(title: str, *columns: str) -> None:
    columns = columns or ("Work", "Peer", "Theirs", "Ours", "Ratio")
    print(f"\n## {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: Any) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def ratio_row(
    work: str, peer: str, theirs: float, ours: float, say: Callable[[float], str] = span
) -> None:
    row(work, peer, say(theirs), say(ours), f"{theirs / ours:.1f}x")
