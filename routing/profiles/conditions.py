"""Conditional tags, such as `hgv:conditional = no @ (22:00-06:00 AND weight>7.5)`."""

import operator
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import compress, islice, product
from typing import Any, NamedTuple, TypeVar

import numpy as np

from routing.profiles.access import names_visitors
from routing.profiles.hours import Clock, names_a_season, readable_hours
from routing.profiles.profile import Profile
from routing.profiles.sizes import size_limit, size_of
from routing.profiles.tag_values import THINGS
from routing.streets.tags import Tags

Verdict = TypeVar("Verdict")

_SUFFIX = ":conditional"
_EXEMPT = ("destination", "delivery")  # As in maxweight:destination = none.
_MOST_CASES = 256
_SIZES = {
    **{size: size for size in ("height", "width", "length")},
    **dict.fromkeys(("weight", "maxweight", "weightrating", "gcweight"), "tonnes"),
    "axleload": "axle_tonnes",
}
_COMPARISON = re.compile(r"(\w+) ?([<>]=?|=) ?(.+)")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
# Roads are taken to be dry, and the traveller to be in no group but those of the profile.
_UNTRUE = re.compile(
    "wet|rain|snow|ice|fog|flood(ed|ing)?|agricultural|forestry|emergency|disabled|doctor|hazmat.*"
    "|hgv|goods|bus|psv|taxi|trailer|caravan|motorcar|motorcycle|moped|bicycle|foot|hov"
)


class _Clause(NamedTuple):
    key: str
    value: str
    hours: frozenset[str]  # All must hold.
    is_for_visitors: bool  # Those whose trip starts or ends there.


def with_conditions(keys: Iterable[str]) -> frozenset[str]:
    """These keys, and all that may change them."""
    keys = list(keys)
    exemptions = (f"{key}:{group}" for key in keys if key.startswith("max") for group in _EXEMPT)
    return frozenset([*keys, *(key + _SUFFIX for key in keys), *exemptions, "opening_hours"])


def has_conditions(tags: Iterable[str]) -> bool:
    return any(key.endswith((_SUFFIX, *_EXEMPT)) or key == "opening_hours" for key in tags)


class Conditional:
    """Tags in lower case. Conditions on the vehicle are settled at once, and times are left."""

    def __init__(self, tags: Tags, profile: Profile) -> None:
        self._tags, self._profile, self.unreadable = tags, profile, 0
        self._clauses: list[_Clause] = []
        for key, text in tags.items():
            plain, _, last = key.rpartition(":")
            if last in _EXEMPT or key.endswith(_SUFFIX):
                for value, condition in _clauses(text) if last not in _EXEMPT else [(text, last)]:
                    self._add(plain, value, condition)
        self._hours = sorted({hours for clause in self._clauses for hours in clause.hours})
        is_its_own = tags.keys().isdisjoint(THINGS) and tags.get("barrier") != "toll_booth"
        stated = tags.get("opening_hours") if is_its_own else None
        # Hours for summer and winter would leave it shut in spring.
        self._opening_hours = (
            readable_hours(stated) if stated and not names_a_season(stated) else None
        )
        self.unreadable += bool(stated and not self._opening_hours)

    @property
    def follows_the_clock(self) -> bool:
        return bool(self._hours or self._opening_hours)

    def _add(self, key: str, value: str, condition: str) -> None:
        hours, is_for_visitors, truths = set(), False, []
        for term in re.split(r"\s+and\s+", re.sub("[()]", " ", condition).strip()):
            if names_visitors(term):
                is_for_visitors = True
            elif (truth := self._of_the_traveller(term)) is not None:
                truths.append(truth)
            elif times := readable_hours(term):
                hours.add(times)
            else:
                self.unreadable += 1
                return
        if all(truths):
            self._clauses.append(_Clause(key, value, frozenset(hours), is_for_visitors))

    def _of_the_traveller(self, term: str) -> bool | None:
        if (parts := _COMPARISON.fullmatch(term)) and (size := _SIZES.get(parts[1])):
            limit = size_limit(parts[3], size)
            if limit is None:
                return None
            return bool(_COMPARE[parts[2]](size_of(self._profile, size), limit))
        words = re.split(r"\s*[;,]\s*", term)
        if any(word in self._profile.access or word == "dry" for word in words):
            return True
        return False if all(map(_UNTRUE.fullmatch, words)) else None

    def _readings(self, holding: Collection[str]) -> tuple[Tags, Tags]:
        """Plain tags for through traffic, and for visitors. Of several clauses the last wins."""
        through, visitors = dict(self._tags), dict(self._tags)
        for clause in self._clauses:
            if clause.hours.issubset(holding):
                visitors[clause.key] = clause.value
                if not clause.is_for_visitors:
                    through[clause.key] = clause.value
        for tags in (through, visitors):
            if tags.get("maxspeed") != self._tags.get("maxspeed"):  # It is for both directions.
                for key in ("maxspeed:forward", "maxspeed:backward"):
                    if key + _SUFFIX not in tags:
                        tags.pop(key, None)
        return through, visitors

    def possible(self, judge: Callable[[Tags, Tags], Verdict]) -> Iterator[Verdict]:
        """What `judge` makes of the two readings, at any time."""
        for truths in islice(product((False, True), repeat=len(self._hours)), _MOST_CASES):
            yield judge(*self._readings(set(compress(self._hours, truths))))

    def mostly(
        self, clock: Clock, judge: Callable[[Tags, Tags], Verdict], order: Callable[[Verdict], Any]
    ) -> Verdict:
        """The median verdict over the clock's instants, from strict to lenient by `order`."""
        # A park that is open by day is open whenever people ask without naming a time.
        if clock.is_one_moment and self._opening_hours and not clock.holds(self._opening_hours)[0]:
            shut = {**self._tags, **dict.fromkeys(self._profile.access, "no")}
            return judge(shut, shut)
        truths = [clock.holds(hours) for hours in self._hours]
        case = np.zeros(len(clock.weights), np.int64)
        for truth in truths:
            case = 2 * case + truth
        _, instants, case = np.unique(case, return_index=True, return_inverse=True)
        verdicts = [
            judge(*self._readings(set(compress(self._hours, (truth[at] for truth in truths)))))
            for at in instants
        ]
        ranked = sorted(range(len(verdicts)), key=lambda at: order(verdicts[at]))
        share = np.cumsum(np.bincount(case, clock.weights)[ranked])
        return verdicts[ranked[int(np.searchsorted(share, share[-1] / 2))]]


def _clauses(text: str) -> Iterator[tuple[str, str]]:
    """Each value with its condition. A ";" may also stand within either."""
    values, *rest = text.split("@")
    for at, between in enumerate(rest, 1):
        condition, following = between, ""
        if at < len(rest):
            end = between.rfind(")") + 1 or between.rfind(";")
            condition, following = between[:end], between[end:]
        yield values.strip(" ;,"), condition.strip(" ;")
        values = following
    if not rest:
        yield text, ""
