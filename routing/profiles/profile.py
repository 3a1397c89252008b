"""A way of travelling, as data. The built-in ones are the TOML files beside this module."""

import copy
import dataclasses
import difflib
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from math import inf
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from routing.profiles import MODES
from routing.support import checks
from routing.support.errors import BadFile, BadInput

AVOIDABLE = ("tolls", "ferries", "motorways", "steps")
_LARGEST = {"height": 10, "width": 10, "length": 100}  # More would be in another unit.
SIZES = ("height", "width", "length", "tonnes", "axle_tonnes")
_KINDS_OF_ENTRY: dict[str, Any] = {
    "top_speeds": {},
    "dislikes": {},
    "open_in": [],
    "closed_in": [],
    "destination_only": [],
    "blocked_at": [],
    "passable": [],
}


@dataclass(frozen=True)
class Profile:
    """Where one may go and how fast. `routing profile drive` explains every key."""

    mode: str
    access: list[str]
    avoid: list[str]
    share_of_limit: float
    ferry_speed: float
    pushing_speed: float
    push_on: list[str]
    is_vehicle: bool
    approach_speed: float
    isochrone_margin: float
    speeds: dict[str, float]
    speeds_if_permitted: dict[str, float]
    open_in: dict[str, list[str]]
    closed_in: dict[str, list[str]]
    destination_only: dict[str, list[str]]
    top_speeds: dict[str, dict[str, float]]
    dislikes: dict[str, dict[str, float]]
    delays: dict[str, float]
    barriers: dict[str, float]
    vehicle: dict[str, float] = field(default_factory=dict)
    also_barred_by: list[str] = field(default_factory=list)
    blocked_at: dict[str, list[str]] = field(default_factory=dict)
    passable: dict[str, list[str]] = field(default_factory=dict)
    steepest: float = 0.0
    gradient_factors: dict[str, float] = field(default_factory=dict)

    @property
    def is_motorised(self) -> bool:
        return "motor_vehicle" in self.access

    @property
    def classes(self) -> set[str]:
        """All that may ever be open."""
        return {*self.speeds, *self.speeds_if_permitted, *self.push_on}

    def changed(self, **changes: Any) -> "Profile":
        """A copy with these keys changed. Tables are merged, so give only what differs."""
        current = copy.deepcopy(vars(self))
        _refuse_unknown(changes, current, "profile key")
        merged = Profile(**_merged(current, changes, ""))
        for kind in merged.speeds.keys() - self.classes:
            if meant := difflib.get_close_matches(kind, self.speeds, 1, cutoff=0.85):
                raise BadInput(f"speeds has {kind!r}; did you mean {meant[0]!r}?")
        _refuse_unknown(merged.delays, self.delays, "delay")
        _refuse_unknown(merged.avoid, AVOIDABLE, "thing to avoid")
        if merged.mode != self.mode and merged.mode in MODES:
            raise BadInput(f"this profile is for {self.mode!r}; start from {merged.mode!r} instead")
        if not merged.access:
            raise BadInput("access must name at least one key")
        for code in chain(*merged.open_in.values(), *merged.closed_in.values()):
            if not re.fullmatch("[A-Z]{2}", code):
                raise BadInput(f"a country must be a code such as 'FR', not {code!r}")
        _refuse_unknown(merged.vehicle, SIZES, "size of a vehicle")
        for size, value in merged.vehicle.items():
            unit, most = ("tonnes", 1000) if "tonnes" in size else ("metres", _LARGEST[size])
            checks.number(value, f"the vehicle's {size}", unit, 0, most)
        for percent, factor in merged.gradient_factors.items():
            if not re.fullmatch(r"-?\d+(\.\d+)?", percent) or not factor:
                raise BadInput("gradient_factors must map percentages to factors above 0")
        checks.above_zero(merged.approach_speed, "approach_speed", "km/h")
        checks.number(merged.isochrone_margin, "isochrone_margin", "metres", 1, 10_000)
        return merged


ProfileLike: TypeAlias = Profile | str | PathLike[str]


def profile(source: str | PathLike[str] = "drive", **changes: Any) -> Profile:
    """A built-in profile or one from a TOML file, with any `changes`.

    A file names its `mode`, and takes whatever it leaves out from that built-in profile. A new mode
    takes it from the one that it is `based_on`, or gives every key.
    """
    if isinstance(source, str) and source in MODES:
        return _built_in(source).changed(**changes)
    if not isinstance(source, str | PathLike):
        raise BadInput(f"profile must be a file or come from routing.profile, not {source!r:.80}")
    try:
        from_file = from_keys(tomllib.loads(Path(source).expanduser().read_text("utf-8-sig")))
    except OSError as error:
        raise BadFile(f"cannot read the profile {source}: {error.strerror}") from None
    except ValueError as error:
        raise BadFile(f"{source} is not a usable profile: {error}") from None
    return from_file.changed(**changes)


@cache
def _built_in(mode: str) -> Profile:
    keys = tomllib.loads(profile_text(mode))
    if "based_on" not in keys:
        return Profile(**keys)
    return dataclasses.replace(_built_in(keys.pop("based_on")), mode=mode).changed(**keys)


def from_keys(keys: dict[str, Any]) -> Profile:
    """From what a TOML file or a saved network has."""
    keys = dict(keys)
    mode = keys["mode"] = str(keys.get("mode", "drive")).strip().lower()
    base = keys.pop("based_on", mode)
    if mode in MODES and base == tomllib.loads(profile_text(mode)).get("based_on"):
        base = mode
    if base in MODES:
        return profile(base).changed(**keys)
    usual = profile()
    needed = {
        key.name
        for key in dataclasses.fields(Profile)
        if key.default is key.default_factory is dataclasses.MISSING
    }
    if base != mode or (missing := needed - keys.keys()):
        _refuse_unknown([base], [*MODES, mode], "mode to be based on")
        raise BadInput(
            f"{mode!r} is not one of {', '.join(MODES)}. As a new mode it needs "
            f"based_on, or else the keys {', '.join(sorted(missing))}"
        )
    blank: dict[str, Any] = {
        name: {} for name, table in vars(usual).items() if isinstance(table, dict)
    }
    blank |= {"delays": dict.fromkeys(usual.delays, 0), "barriers": {"other": 0}}
    return dataclasses.replace(usual, **blank).changed(**keys)


def profile_text(mode: str) -> str:
    _refuse_unknown([mode], MODES, "mode")
    return Path(__file__).with_name(f"{mode}.toml").read_text(encoding="utf-8")


def chosen_profile(mode: str | None, given: ProfileLike | None, avoid: Iterable[str]) -> Profile:
    """The profile that the `mode`, `profile` and `avoid` options of a loader ask for."""
    if mode is not None and given is None:
        _refuse_unknown([mode], MODES, "mode")
    chosen = given if isinstance(given, Profile) else profile(given or mode or "drive")
    if mode not in (None, chosen.mode):
        raise BadInput(f"mode is {mode!r}, but the profile is for {chosen.mode!r}")
    return chosen.changed(avoid=[*chosen.avoid, *([avoid] if isinstance(avoid, str) else avoid)])


def _refuse_unknown(given: Iterable[Any], known: Iterable[str], what: str) -> None:
    known = list(known)
    for name in given:
        if name not in known:
            raise BadInput(f"{name!r} is not a known {what}; choose from {', '.join(known)}")


def _merged(old: Any, new: Any, key: str) -> Any:
    """`new` laid over `old`, which also shows what kind of value belongs there."""
    if isinstance(old, dict):
        if not isinstance(new, Mapping):
            raise BadInput(f"{key} must be a table, not {new!r}")
        blank = _KINDS_OF_ENTRY.get(key, 0.0)
        return old | {
            str(name): _merged(old.get(name, blank), value, f"{key}.{name}".lstrip("."))
            for name, value in new.items()
        }
    if isinstance(old, list):
        names = [new] if isinstance(new, str) else new
        if not isinstance(names, list | tuple | set) or not all(isinstance(n, str) for n in names):
            raise BadInput(f"{key} must be a list of words, not {new!r}")
        return list(names)
    if isinstance(old, bool | str):
        if type(new) is not type(old):
            raise BadInput(f"{key} must be like {old!r}, not {new!r}")
        return new
    may_block = key.startswith("barriers.") and new == inf
    is_number = isinstance(new, Real) and not isinstance(new, bool)
    if not is_number or not (0 <= new < inf or may_block):
        raise BadInput(f"{key} must be a number, 0 or more, not {new!r}")
    return float(new)
