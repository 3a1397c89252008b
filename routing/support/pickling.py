"""Keeps what is soon worked out again from being sent to another process."""

from typing import Any, Self


class Travels:
    stays_behind: tuple[str, ...] = ()  # Attributes that a pickle lacks, and a copy keeps.

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value for name, value in dict(vars(self)).items() if name not in self.stays_behind
        }

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = dict(vars(self))
        return twin
