"""A way of travelling, as data. The built-in ones are the TOML files beside this module."""

import copy
import dataclasses
import sys
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from math import inf
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from routing.profiles import MODES
from routing.profiles.built_in import built_in_keys
from routing.profiles.slips import refuse_misplaced, refuse_slips, refuse_unknown
from routing.support.errors import BadFile, BadInput

# What a new entry of each table is like, where that is not a number.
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
    """Where one may go and how fast. Make one with `routing.profile`, and give it to a loader.

    Its attributes are the keys of a profile's TOML file, which the command `routing profile drive`
    prints and explains. Speeds are km/h, delays seconds, and a vehicle's sizes metres and tonnes.
    """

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
        """Whether the rules for motor vehicles bind it."""
        return "motor_vehicle" in self.access

    @property
    def classes(self) -> set[str]:
        """The classes of way, such as "residential", that may ever be open to it."""
        return {*self.speeds, *self.speeds_if_permitted, *self.push_on}

    def changed(self, /, **changes: Any) -> "Profile":
        """A copy with these keys changed. Tables are merged, so give only what differs.

        An unknown key, a number out of range and a misspelt tag are errors.
        """
        refuse_misplaced(changes, vars(self))
        merged = _with(self, changes)
        refuse_slips({key: _given_part(vars(merged)[key], new) for key, new in changes.items()})
        if not merged.mode.strip():
            raise BadInput(f"mode must be a name, such as {self.mode!r}")
        if merged.mode != self.mode and merged.mode in MODES:
            raise BadInput(f"this profile is for {self.mode!r}; start from {merged.mode!r} instead")
        return merged


ProfileLike: TypeAlias = Profile | str | PathLike[str]


def profile(source: str | PathLike[str] = "drive", **changes: Any) -> Profile:
    """A built-in profile or one from a TOML file, with any `changes`.

    `source` is "drive", "truck", "bike", "walk", "wheelchair" or a file. A file names its `mode`,
    and takes whatever it leaves out from that built-in profile. A new mode takes it from the one
    that it is `based_on`, or gives every key. `changes` are keys as in a file, such as
    `speeds={"residential": 20}`; tables are merged, and lists replaced.
    """
    if isinstance(source, str) and source in MODES:
        return _built_in(source).changed(**changes)
    if not isinstance(source, str | PathLike):
        raise BadInput(f"profile must be a file or come from routing.profile, not {source!r:.80}")
    try:
        keys = tomllib.loads(Path(source).expanduser().read_text("utf-8-sig"))
        base, keys = _base_and_changes(keys)
        from_file = base.changed(**keys)
    except OSError as error:
        raise BadFile(f"cannot read the profile {source}: {error.strerror}") from None
    except ValueError as error:
        raise BadFile(f"{source} is not a usable profile: {error}") from None
    return from_file.changed(**changes)


@cache
def _built_in(mode: str) -> Profile:
    keys = dict(built_in_keys(mode))
    return _with(_built_in(keys.pop("based_on")), keys) if "based_on" in keys else Profile(**keys)


def saved_profile(keys: dict[str, Any]) -> Profile:
    """That of a saved network, which was built with it whatever slips it has."""
    return _with(*_base_and_changes(keys))


def _base_and_changes(keys: dict[str, Any]) -> tuple[Profile, dict[str, Any]]:
    if not keys:
        raise BadInput('it is empty; begin it with a line such as mode = "drive"')
    mode = keys.get("mode", keys.get("based_on", "drive"))
    if not isinstance(mode, str) or not (mode := mode.strip().lower()):
        raise BadInput(f"mode must be a name, such as 'drive', not {mode!r}")
    keys = keys | {"mode": mode}
    base = keys.pop("based_on", mode)
    if mode in MODES and base == built_in_keys(mode).get("based_on"):
        base = mode
    if base in MODES:
        return _built_in(base), keys
    refuse_unknown([base], [*MODES, mode], "mode to be based on")
    needed = {
        key.name
        for key in dataclasses.fields(Profile)
        if key.default is key.default_factory is dataclasses.MISSING
    }
    if missing := needed - keys.keys():
        raise BadInput(
            f"{mode!r} is not one of {', '.join(MODES)}. As a new mode it needs "
            f"based_on, or else the keys {', '.join(sorted(missing))}"
        )
    return _blank(), keys


def _blank() -> Profile:
    usual = _built_in("drive")
    tables: dict[str, Any] = {
        name: {} for name, table in vars(usual).items() if isinstance(table, dict)
    }
    tables |= {"delays": dict.fromkeys(usual.delays, 0), "barriers": {"other": 0}}
    return dataclasses.replace(usual, **tables)


def chosen_profile(mode: str | None, given: ProfileLike | None, avoid: Iterable[str]) -> Profile:
    """The profile that the `mode`, `profile` and `avoid` options of a loader ask for."""
    if mode is not None and given is None:
        refuse_unknown([mode], MODES, "mode")
    chosen = given if isinstance(given, Profile) else profile(given or mode or "drive")
    if mode not in (None, chosen.mode):
        raise BadInput(f"mode is {mode!r}, but the profile is for {chosen.mode!r}")
    return chosen.changed(avoid=[*chosen.avoid, *([avoid] if isinstance(avoid, str) else avoid)])


def _with(base: Profile, changes: dict[str, Any]) -> Profile:
    refuse_unknown(changes, vars(base), "profile key")
    return Profile(**_merged(copy.deepcopy(vars(base)), changes, ""))


def _given_part(merged: Any, given: Any) -> Any:
    """What was given, in the types that merging made of it."""
    if not isinstance(given, Mapping):
        return merged
    return {str(name): _given_part(merged[str(name)], value) for name, value in given.items()}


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
    if not is_number or not (0 <= new <= sys.float_info.max or may_block):
        raise BadInput(f"{key} must be a number, 0 or more, not {new!r:.40}")
    return float(new)
