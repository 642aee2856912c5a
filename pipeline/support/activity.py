"""Says what a command is busy with whenever it has been silent for a while, so that slow never looks like stuck."""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from pipeline.support import messages

T = TypeVar("T")
Status = Callable[[], str | None]
"""What to say now, or None to say nothing."""

_SILENT_SECONDS = 6.0
_statuses: list[Status] = []


@contextmanager
def reporting() -> Iterator[None]:
    """Around a whole command. Without it, `busy` and `counting` say nothing."""
    stopped = threading.Event()

    def keep_reporting() -> None:
        while not stopped.wait(_SILENT_SECONDS / 6):
            if messages.silent_seconds() > _SILENT_SECONDS:
                for status in _statuses[-1:]:
                    with suppress(OSError, ValueError):  # The command itself finds out that its stream has closed.
                        if line := status():
                            messages.note(line)

    messages.break_silence()
    earlier = len(_statuses)
    (reporter := threading.Thread(target=keep_reporting, daemon=True)).start()
    try:
        yield
    finally:
        stopped.set()
        # A traceback that is kept, as in a notebook, keeps a `counting` alive. The next command must not hear of it.
        del _statuses[earlier:]
        reporter.join(_SILENT_SECONDS)


@contextmanager
def busy(status: str | Status) -> Iterator[None]:
    """Says what is being done. Of several at once, the innermost speaks. It also serves as a decorator."""
    entry: Status = (lambda: f"{status}.") if isinstance(status, str) else status
    _statuses.append(entry)
    try:
        yield
    finally:
        with suppress(ValueError):
            _statuses.remove(entry)


def counting(items: Collection[T], what: str) -> Iterator[T]:
    """The items, while saying how many have been dealt with."""
    done = 0
    with busy(lambda: f"{what}: {done:,} of {len(items):,}."):
        for item in items:
            yield item
            done += 1
