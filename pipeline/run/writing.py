"""Writing to the store from a worker. What a worker can't write it hands back, and the driver writes it instead."""

import socket
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pipeline.credentials import redact
from pipeline.errors import BadInput, RunFailed
from pipeline.store.store import Access, Store

_SECONDS_BETWEEN_TRIES = 300


@dataclass(frozen=True)
class Unwritten:
    host: str
    why: str

    @classmethod
    def because(cls, error: Exception) -> "Unwritten":
        return cls(socket.gethostname(), redact(str(error)))


@lru_cache(maxsize=4)
def _store(access: Access, _period: int) -> Store | Unwritten:
    try:
        return Store.reached_by(access)
    except (BadInput, RunFailed) as error:
        return Unwritten.because(error)


def write(access: Access, function: Callable[..., Any], *arguments: Any) -> Any:
    """`function(store, *arguments)`, or `Unwritten`. Waiting for a store, and judging its faults, are the driver's."""
    if isinstance(store := _store(access, int(time.monotonic() // _SECONDS_BETWEEN_TRIES)), Unwritten):
        return store
    try:
        return function(store, *arguments)
    except (BadInput, RunFailed) as error:
        return Unwritten.because(error)
