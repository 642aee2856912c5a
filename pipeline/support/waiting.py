"""Waits that Ctrl-C can break.

Once polars is imported, a wait with no time limit resumes after Ctrl-C instead of ending. These wait in short spells.
"""

import math
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

T = TypeVar("T")
_SPELL_SECONDS = 0.2


def finishes(future: Future[Any], seconds: float = math.inf) -> bool:
    deadline = time.monotonic() + seconds
    while not future.done() and (left := deadline - time.monotonic()) > 0:
        wait([future], min(left, _SPELL_SECONDS))
    return future.done()


def in_threads(function: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
    threads = ThreadPoolExecutor(4)
    try:
        return [future.result() for future in [threads.submit(function, item) for item in items] if finishes(future)]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
