"""Runs the driver's own tasks in threads beside a pool, so that a slow store never keeps it from feeding workers."""

import threading
from collections.abc import Iterator
from queue import Empty, SimpleQueue
from typing import Any

from pipeline.run.pool import Pool, Task

_BACKLOG_FOR_A_THREAD = 4
_GLANCE_SECONDS = 0.02


class WithDriverTasks:
    def __init__(self, pool: Pool, threads: int) -> None:
        self._pool, self._threads = pool, threads
        self._waiting: SimpleQueue[Task | None] = SimpleQueue()
        self._finished: SimpleQueue[tuple[Task, Any, BaseException | None]] = SimpleQueue()
        self._unfinished, self._is_closed = 0, False
        for _ in range(threads):  # They can be left behind, because the store may have gone away.
            threading.Thread(target=self._work, daemon=True).start()

    def close(self) -> None:
        self._is_closed = True
        for _ in range(self._threads):
            self._waiting.put(None)

    def _work(self) -> None:
        while (task := self._waiting.get()) and not self._is_closed:
            try:
                self._finished.put((task, task.function(*task.arguments), None))
            except BaseException as error:
                self._finished.put((task, None, error))

    @property
    def cores(self) -> int:
        return self._pool.cores

    @property
    def room(self) -> int:
        # Games that wait to be written fill the driver's memory, so no more are played until they are.
        return self._pool.room if self._unfinished < _BACKLOG_FOR_A_THREAD * self._threads else 0

    @property
    def busy(self) -> bool:
        return self._pool.busy or self._unfinished > 0

    def submit(self, task: Task) -> None:
        if task.on_driver:
            self._unfinished += 1
            self._waiting.put(task)
        else:
            self._pool.submit(task)

    def withdraw(self, task: Task) -> None:
        self._pool.withdraw(task)

    def collect(self, seconds: float) -> Iterator[tuple[Task, Any]]:
        if self._pool.busy:
            yield from self._pool.collect(min(seconds, _GLANCE_SECONDS) if self._unfinished else seconds)
            seconds = 0
        while self._unfinished:
            try:
                task, result, error = self._finished.get(timeout=seconds)
            except Empty:
                return
            self._unfinished, seconds = self._unfinished - 1, 0
            if error:
                raise error
            yield task, result

    def describe(self) -> str:
        return self._pool.describe()
