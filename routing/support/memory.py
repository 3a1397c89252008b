"""Refuses a result that cannot fit in memory, before any work is spent on it."""

import psutil

from routing.support.errors import BadInput

_ALWAYS_FITS = 2**26


def check_room(size: float, what: str, advice: str) -> None:
    """`size` is in bytes."""
    if size > _ALWAYS_FITS and size > (free := psutil.virtual_memory().available):
        raise BadInput(
            f"{what} needs {size / 1e9:,.1f} GB, but {free / 1e9:,.1f} GB is free; {advice}"
        )
