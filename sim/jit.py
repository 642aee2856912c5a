"""How the game is compiled, and where the machine code is kept."""

import fcntl
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeAlias, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile

from sim.source import source_digest

Record: TypeAlias = Any
"""One element of a structured array. Numba passes it as a bare pointer, like a C struct."""

widen = cast(Callable[[Any], int], np.int64)
"""A narrow array element as a full integer, in compiled code."""

_CACHE_LINE = 64
_OPTIONS = {
    "_nrt": False,  # Kernels allocate nothing, so they need no reference counting.
    "error_model": "numpy",
    "fastmath": False,  # Stated, or it would be inherited from a caller.
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "nogil": True,
}


@cache
def _cache_folder() -> Path:
    """Named by the source, because Numba's own check misses a change to a function's callees."""
    home = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = Path(home, "battleship", f"{source_digest()}-numba{numba.__version__}")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else Path(tempfile.mkdtemp(prefix="battleship-"))


class _SharedCache(FunctionCache):
    """A disk cache that holds closures too, and that processes can fill at the same time."""

    def __init__(self, function: Callable[..., Any]) -> None:
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_cache_folder())
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = before
        # Numba would go by the source's path and date, and so compile again for every install and every Ray job.
        name = f"{function.__module__}.{self._impl.filename_base}"
        self._cache_file = IndexDataCacheFile(str(_cache_folder()), name, source_stamp=0)

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, Any]:
        # The folder already tells code apart, and the function's name tells closures apart.
        return signature, codegen.magic_tuple()

    def save_overload(self, signature: Any, data: Any) -> None:
        # Unlocked, two writers can file different signatures under one number. A full disk only costs a compilation.
        with suppress(OSError), open(_cache_folder() / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            super().save_overload(signature, data)


def uncached_kernel(function: Callable[..., Any]) -> Any:
    return numba.njit(**_OPTIONS)(function)


def kernel(function: Callable[..., Any]) -> Any:
    """Compiles a function that allocates nothing. It is inlined into compiled callers and cached on disk."""
    compiled = uncached_kernel(function)
    compiled._cache = _SharedCache(function)
    return compiled


def on_cache_lines(fields: list[tuple[str, Any]]) -> np.dtype:
    """A record type in which each field starts a cache line, where vectors load fastest."""
    names, formats = zip(*fields, strict=True)
    *offsets, size = accumulate(
        (-(-np.dtype(each).itemsize // _CACHE_LINE) * _CACHE_LINE for each in formats), initial=0
    )
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size, "aligned": True})


def new_records(fields: Any, count: int) -> np.recarray:
    """Zeroed records, the first of which starts a cache line."""
    dtype = np.dtype(fields, align=True)
    memory = np.zeros(count * dtype.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + count * dtype.itemsize].view(dtype).view(np.recarray)


def new_record(fields: Any) -> Record:
    return new_records(fields, 1)[0]
