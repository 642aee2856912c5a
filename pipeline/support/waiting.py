"""Waits that Ctrl-C can break.

Once polars is imported, a wait with no time limit resumes after Ctrl-C instead of ending. So these poll.
"""

import math
import signal
import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from types import FrameType
from typing import Any, TypeVar

from pipeline.support.activity import counting

T = TypeVar("T")
_POLL_SECONDS = 0.2


def finishes(future: Future[Any], seconds: float = math.inf) -> bool:
    deadline = time.monotonic() + seconds
    while not future.done() and (left := deadline - time.monotonic()) > 0:
        wait([future], min(left, _POLL_SECONDS))
    return future.done()


def aside(function: Callable[[], T]) -> Future[T]:
    """Runs in a thread that can be left behind."""
    result: Future[T] = Future()

    def attempt() -> None:
        try:
            result.set_result(function())
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    return result


def interruptibly(function: Callable[[], T]) -> T:
    """Does work that Ctrl-C can't break, such as compiling, beside the thread that hears Ctrl-C."""
    finishes(result := aside(function))
    return result.result()


@contextmanager
def unbroken() -> Iterator[None]:
    """Makes Ctrl-C wait for the end of a short step that would lose something if it were cut. A second doesn't wait."""
    heard: list[int] = []

    def hear(number: int, _frame: FrameType | None) -> None:
        heard.append(number)
        if len(heard) > 1:
            raise KeyboardInterrupt

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    held = [number for number in numbers if signal.getsignal(number) is signal.default_int_handler]
    for number in held:
        signal.signal(number, hear)
    try:
        yield
    finally:
        for number in held:
            signal.signal(number, signal.default_int_handler)
    if heard:
        raise KeyboardInterrupt


def in_threads(function: Callable[[Any], T], items: Collection[Any], count: int = 4, what: str = "") -> list[T]:
    """`what` names the work, if its progress is worth telling."""
    threads = ThreadPoolExecutor(count)
    try:
        futures = [threads.submit(function, item) for item in items]
        return [future.result() for future in (counting(futures, what) if what else futures) if finishes(future)]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
