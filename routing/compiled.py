"""How kernels are compiled.

Numba's cache notices edits to a kernel's own file only, so a kernel never calls into another file.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from routing.notices import notify

Function = TypeVar("Function", bound=Callable[..., Any])


def _compile(function: Function, **options: Any) -> Function:
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # No folder is writable: compile on every run.
        compiled.enable_caching()
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and run without the GIL."""
    return _compile(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so is spared atomic reference counts on its arrays."""
    return _compile(function, _nrt=False)


def inlined(function: Function) -> Function:
    """A step of a kernel in the same file. It allocates nothing and costs no call."""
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
