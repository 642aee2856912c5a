"""A record for plain Python. NumPy's own takes microseconds to give a field, or to be passed to compiled code."""

from functools import cache
from typing import Any

import numpy as np

from sim.compiling import internals
from sim.compiling.records import first_of


class _StandIn:
    __slots__ = ("_fields", "_records", "data")

    def __init__(self, records: np.ndarray, fields: dict[str, Any]) -> None:
        self._records, self._fields = records, fields
        self.data = records.view(np.uint8).data  # Where Numba looks for a record's bytes.

    def __getitem__(self, field: str) -> Any:
        return getattr(self, field)

    def __setitem__(self, field: str, value: Any) -> None:
        setattr(self, field, value)

    def copy(self) -> Any:
        return stand_in(self._records.copy())


def stand_in(records: np.ndarray, *, read_only: bool = False) -> Any:
    """Wraps an array of one record. If that is read-only, its numbers are Python's, but kernels can write it.

    >>> counter = stand_in(records := np.zeros(1, [("shots", np.int64), ("rows", np.int8, 2)]))
    >>> counter.shots += 2
    >>> counter.rows[1] = 7
    >>> records["shots"].tolist(), records["rows"].tolist()
    ([2], [[0, 7]])
    """
    if any(hasattr(_StandIn, name) for name in records.dtype.names or ()):
        return first_of(records)
    fields = {name: _field(records[name], read_only) for name in records.dtype.names or ()}
    return _class_for(records.dtype, read_only)(records, fields)


def _field(values: np.ndarray, read_only: bool) -> Any:
    """Something whose item 0 is the field."""
    if values.dtype.names:
        return [stand_in(values, read_only=read_only)] if values.ndim == 1 else values.view(np.recarray)
    values.setflags(write=not read_only)
    return values.data if read_only and values.ndim == 1 else values


@cache
def _class_for(kind: np.dtype, read_only: bool) -> type:
    def field(name: str) -> property:
        def write(self: _StandIn, value: Any) -> None:
            if read_only:
                raise AttributeError(f"`{name}` is read-only")
            self._records[name] = value

        return property(lambda self: self._fields[name][0], write)

    members = {name: field(name) for name in kind.names or ()}
    return type("Record", (_StandIn,), {"__slots__": (), **members, **internals.passing_for(kind)})
