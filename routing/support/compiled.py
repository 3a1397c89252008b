"""How kernels are compiled and cached."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event, serialize

from routing.support.notices import notify

Function = TypeVar("Function", bound=Callable[..., Any])

u64: Any = np.uint64  # For an unsigned index, Numba emits no check that it is negative.

# To return an array, a kernel calls this Python function, where a waiting Ctrl-C would be raised
# and become a SystemError. Behind a cache it runs once for each kernel. The name is private, so
# pyproject.toml bounds Numba's version.
serialize._numba_unpickle = cache(serialize._numba_unpickle)


@cache
def _fingerprint() -> int:
    """A checksum of the whole package's source."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return zlib.crc32(b"".join(file.read_bytes() for file in files))


def _compile(function: Function, **options: Any) -> Function:
    # Numba's cache would miss a changed helper or constant in another file, but goes by name.
    function.__qualname__ += f"_{_fingerprint():08x}"
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # No folder is writable: compile on every run.
        compiled.enable_caching()
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and run without the GIL.

    Return no named tuple to Python: Numba crashes in building one while a Ctrl-C is waiting.
    """
    return _compile(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so is spared atomic reference counts on its arrays."""
    return _compile(function, _nrt=False)


def inlined(function: Function) -> Function:
    """A step of a kernel. It allocates nothing and costs no call."""
    options = {"_nrt": False, "forceinline": True, "error_model": "numpy"}
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**options, **wrappers)(function))


class _FirstCompilation(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, started: Any) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("routing.")
        if ours and not self.announced:
            self.announced = True
            notify("Compiling for this machine. It takes a few seconds; later runs use the cache.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _FirstCompilation())
