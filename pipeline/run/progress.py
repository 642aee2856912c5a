"""Progress, on standard error: a live bar on a terminal, and plain lines elsewhere."""

import sys
import time
from collections import deque
from contextlib import ExitStack
from types import TracebackType
from typing import Any, Self

from pipeline.support.activity import busy
from pipeline.support.messages import duration

_RATE_WINDOW_SECONDS = 90


def pace(each_second: float) -> str:
    """
    >>> pace(1234.5), pace(1 / 60), pace(1 / 1000)
    ('1,234 a second', '60 an hour', '3.6 an hour')
    """
    for seconds, unit in ((1, "a second"), (60, "a minute"), (3600, "an hour")):
        if each_second * seconds >= 10:
            return f"{each_second * seconds:,.0f} {unit}"
    return f"{each_second * 3600:.2g} an hour"


class Progress:
    def __init__(self, total: int) -> None:
        self.total, self.done = total, 0
        self._is_searching, self._searches = False, 0
        self._history = deque([(time.monotonic(), 0)])
        self._bar: Any = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from rich import console, progress

            columns = progress.BarColumn(20), progress.TaskProgressColumn(), progress.TextColumn("{task.description}")
            self._bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
            self._task = self._bar.add_task(self._status(), total=self.total)
            self._stack.enter_context(self._bar)
        self._stack.enter_context(busy(self._line))
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._stack.close()

    def begin_searching(self) -> None:
        """From now until a game is played, the status counts the searches for hard layouts, which come first."""
        self._is_searching = True
        self.advance()

    def advance(self, games: int = 0, searches: int = 0) -> None:
        now = time.monotonic()
        self.done += games
        self._searches += searches
        self._history.append((now, self.done))
        while len(self._history) > 2 and now - self._history[1][0] > _RATE_WINDOW_SECONDS:
            self._history.popleft()
        if self._bar:
            self._bar.update(self._task, completed=self.done, description=self._status())

    def _line(self) -> str | None:
        return None if self._bar else f"{self.done / max(self.total, 1):4.0%} {self._status()}"

    def _status(self) -> str:
        (then, done_then), now, done = self._history[0], time.monotonic(), self.done
        if self._is_searching and not done:
            return f"searching for hard layouts; searches done: {self._searches:,}"
        status = f"{done:,} of {self.total:,} games"
        if done > done_then:
            rate = (done - done_then) / (now - then)
            status += f", {pace(rate)}, {duration((self.total - done) / rate)} left"
        return status + (f"; searches done: {self._searches:,}" if self._searches else "")
