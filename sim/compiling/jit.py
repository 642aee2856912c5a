"""The decorators that compile a function, and where the machine code is kept."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from llvmlite import binding
from numba.extending import overload

from sim.compiling import internals
from sim.compiling.source import cache_home, source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

_KERNEL = internals.BARE | {
    "error_model": "numpy",
    "fastmath": False,  # Stated, or it would be inherited from a caller.
    "forceinline": True,
    "nogil": True,
}


def kernel(function: Function) -> Function:
    """Compiles a function that allocates nothing. It is inlined into compiled callers and cached on disk."""
    return internals.cached_in(cache_folder(), uncached_kernel(function))


def uncached_kernel(function: Function) -> Function:
    return numba.njit(**_KERNEL)(function)


def inner(function: Function) -> Function:
    """Compiles, for size, a function that only compiled code calls. It is cached as a part of its callers.

    It suits loops that run a few times each, where unrolling and vectorising would slow both compiling and play.
    """
    return numba.njit(error_model="numpy", **internals.BARE, **internals.COMPACT)(function)


def checked(function: Function) -> Function:
    """Compiles a function that may allocate, and that raises on a bad index or a division by zero."""
    return numba.njit(boundscheck=True, error_model="python", nogil=True, **internals.ALLOCATING)(function)


def ordinary(function: Function) -> Function:
    """Compiles with Numba's own defaults."""
    return numba.njit(function)


def chosen_by_types(stub: Callable[..., Any]) -> Callable[[Function], Function]:
    """Marks a function that is given the types of `stub`'s arguments, and returns the kernel to compile for them."""
    return overload(stub, strict=False, jit_options={"forceinline": True, **internals.BARE})


def processor() -> str:
    """The kind of processor that code is compiled for, such as `znver3`."""
    return binding.get_host_cpu_name()


@cache
def cache_folder() -> Path:
    """Named by the source, because Numba's own check misses a change to a function's callees."""
    folder = cache_home() / f"{source_digest()}-numba{numba.__version__}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else Path(tempfile.mkdtemp(prefix="battleship-"))
