"""Tasks, the queue that they wait in, and the loop that feeds them to a pool."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from pipeline.run.stragglers import Stragglers
from pipeline.support.data_files import DataFile

_WAIT_SECONDS = 0.5
AT_ONCE = 100
"""The most tasks sent, or results taken, before the other gets its turn. Results tell how large tasks should be."""


@dataclass(frozen=True, eq=False)
class Task:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    done: Callable[[Any], None]
    """Runs on the driver with the result. It may queue more tasks."""
    seconds: float | None = None
    """How long it should take, if that is known."""
    on_driver: bool = False
    """Whether it is for the driver itself to run."""
    files: tuple[DataFile, ...] = ()
    """What the worker's machine must have first."""
    is_once: bool = False
    """Whether its result may differ from one time to the next. It is then never run again for being overdue."""


class Pool(Protocol):
    @property
    def cores(self) -> int: ...

    @property
    def room(self) -> int:
        """How many more tasks may be in flight."""

    @property
    def busy(self) -> bool:
        """Whether any task is in flight."""

    def submit(self, task: Task) -> None: ...

    def withdraw(self, task: Task) -> None:
        """Gives up the copies of a task that are still in flight."""

    def collect(self, seconds: float) -> Iterator[tuple[Task, Any]]:
        """Waits at most so long, and gives the tasks that have finished, with their results."""

    def describe(self) -> str:
        """Who did the work."""


class TaskQueue:
    """Tasks are made only as they are needed, so a grid of any size costs the same memory."""

    def __init__(self, tasks: Iterable[Task] = ()) -> None:
        self._sources: list[Iterator[Task | Iterable[Any]]] = [iter(tasks)]

    def put_first(self, source: Iterable[Task | Iterable[Any]]) -> None:
        """It may hold further sources. What is put first while one of those is read comes before the next."""
        self._sources.append(iter(source))

    def take(self) -> Task | None:
        while self._sources:
            depth = len(self._sources) - 1
            found = next(self._sources[depth], None)
            if isinstance(found, Task):
                return found
            if found is None:
                del self._sources[depth]
            else:
                self.put_first(found)
        return None


def drain(pool: Pool, queue: TaskQueue, clock: Callable[[], float] = time.monotonic) -> None:
    """Runs every task, and again if it is overdue. Results may come in any order, and only a task's first counts."""
    awaited: set[Task] = set()
    stragglers = Stragglers[Task](clock)
    while True:
        sent = 0
        while sent < AT_ONCE and (pool.room > 0 or not awaited) and (task := queue.take()):
            awaited.add(task)
            pool.submit(task)
            sent += 1
            if not (task.on_driver or task.is_once):
                stragglers.sent(task, task.seconds)
        if not awaited:
            return
        for task, result in pool.collect(0 if sent == AT_ONCE else _WAIT_SECONDS):
            if task in awaited:
                awaited.remove(task)
                if stragglers.finished(task):
                    pool.withdraw(task)
                task.done(result)
        for task in stragglers.overdue(pool.cores):
            pool.submit(task)


def run_all(pool: Pool, function: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
    results: list[Any] = [None] * len(arguments)
    drain(pool, TaskQueue(Task(function, each, partial(results.__setitem__, k)) for k, each in enumerate(arguments)))
    return results


class InlinePool:
    cores = 1

    def __init__(self) -> None:
        self._waiting: list[Task] = []

    @property
    def room(self) -> int:
        return 1 - len(self._waiting)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def submit(self, task: Task) -> None:
        self._waiting.append(task)

    def withdraw(self, task: Task) -> None:
        self._waiting = [each for each in self._waiting if each is not task]

    def collect(self, seconds: float) -> Iterator[tuple[Task, Any]]:
        task = self._waiting.pop()
        yield task, task.function(*task.arguments)

    def describe(self) -> str:
        return "in this process"
