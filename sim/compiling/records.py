"""Records: the structs that compiled code keeps its state in."""

from collections.abc import Callable
from itertools import accumulate
from typing import TYPE_CHECKING, Any, cast

import numpy as np

_CACHE_LINE = 64

widen = cast(Callable[[Any], int], np.int64)
"""A narrow array element as a full integer, in compiled code. Numba then compiles one version of a callee."""


class Record:
    """Annotates one element of a structured array, which Numba passes as a bare pointer, like a C struct.

    Each kind of record has a subclass beside the list of its fields, so that mypy tells a `View` from a `Board`.
    """

    if TYPE_CHECKING:

        def __getattr__(self, field: str) -> Any: ...
        def __setattr__(self, field: str, value: Any) -> None: ...
        def __getitem__(self, field: str) -> Any: ...


def on_cache_lines(fields: list[tuple[str, Any]]) -> np.dtype:
    """A record type in which each field starts a cache line, where vectors load fastest."""
    names, formats = zip(*fields, strict=True)
    *offsets, size = accumulate(
        (-(-np.dtype(each).itemsize // _CACHE_LINE) * _CACHE_LINE for each in formats), initial=0
    )
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size, "aligned": True})


def in_whole_cache_lines(kind: np.dtype) -> np.dtype:
    """The same fields, padded so that each record of an array starts a cache line."""
    fields = dict(kind.fields or {})
    formats, offsets = zip(*fields.values(), strict=True)
    size = -(-kind.itemsize // _CACHE_LINE) * _CACHE_LINE
    return np.dtype({"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size, "aligned": True})


def new_records(fields: Any, count: int) -> np.recarray:
    """Zeroed records, the first of which starts a cache line."""
    dtype = np.dtype(fields, align=True)
    memory = np.zeros(count * dtype.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + count * dtype.itemsize].view(dtype).view(np.recarray)


def new_record(fields: Any) -> Any:
    """One zeroed record.

    >>> counter = new_record([("shots", np.int64)])
    >>> counter.shots += 2
    >>> int(counter.shots)
    2
    """
    return new_records(fields, 1)[0]


def first_of(records: np.ndarray) -> Any:
    """The first record of a plain array, with its fields as attributes. It shares the array's memory."""
    return records.view(np.recarray)[0]
