"""Refuses what cannot fit in memory, before any work is spent on it."""

from contextlib import suppress
from pathlib import Path

import psutil

from routing.support.errors import BadInput

_ALWAYS_FITS = 2**26
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def free_memory() -> int:
    """Bytes. A container's or the process's own limit may leave less than the machine has."""
    free, process = psutil.virtual_memory().available, psutil.Process()
    with suppress(OSError, ValueError):
        free = min(free, int(_CONTAINER_LIMIT.read_text("ascii")) - process.memory_info().rss)
    if psutil.LINUX and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free = min(free, limit - process.memory_info().vms)
    return int(free)


def check_room(size: float, what: str, advice: str) -> None:
    """`size` is in bytes."""
    if size > _ALWAYS_FITS and size > (free := free_memory()):
        raise BadInput(
            f"{what} needs {size / 1e9:,.1f} GB, but {free / 1e9:,.1f} GB is free; {advice}"
        )


def give_back() -> None:
    """The allocator keeps what arrays have freed, and the next stage would come on top of that."""
    if hasattr(psutil, "heap_trim"):  # Not with musl.
        psutil.heap_trim()
