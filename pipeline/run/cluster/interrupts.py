"""Keeps Ctrl-C and SIGTERM meaning the same while Ray starts as at any other time."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def kept_interruptible() -> Iterator[None]:
    """Ray's start-up may swallow an interrupt or report it as another error, and it takes SIGTERM over for good."""
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    if threading.current_thread() is not threading.main_thread() or None in before.values():
        yield
        return
    heard: list[int] = []

    def hear(number: int, _frame: FrameType | None) -> None:
        heard.append(number)
        raise KeyboardInterrupt

    for number, handler in before.items():
        if handler is signal.default_int_handler:
            signal.signal(number, hear)
    try:
        yield
    except SystemExit as error:  # From Ray's own handler.
        if error.code != signal.SIGTERM or before[signal.SIGTERM] is not signal.default_int_handler:
            raise
        heard.append(signal.SIGTERM)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        if heard:
            raise KeyboardInterrupt
