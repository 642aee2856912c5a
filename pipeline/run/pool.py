"""Tasks, the queue that they wait in, and the loop that feeds them to a pool."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol


@dataclass(frozen=True, eq=False)
class Task:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    done: Callable[[Any], None]
    """Runs on the driver with the result. It may queue more tasks."""


class Pool(Protocol):
    @property
    def room(self) -> int:
        """How many more tasks may be in flight."""

    @property
    def busy(self) -> bool: ...

    def submit(self, task: Task) -> None: ...

    def collect(self) -> Iterator[tuple[Task, Any]]:
        """Waits a short while, and gives the tasks that have finished, with their results."""

    def describe(self) -> str:
        """Who did the work."""


class TaskQueue:
    """Tasks are made only as they are needed, so a grid of any size costs the same memory."""

    def __init__(self, tasks: Iterable[Task] = ()) -> None:
        self._sources: list[Iterator[Task | Iterable[Task]]] = [iter(tasks)]

    def put_first(self, tasks: Iterable[Task]) -> None:
        self._sources.append(iter(tasks))

    def put_each_first(self, sources: Iterable[Iterable[Task]]) -> None:
        """One source at a time. What a source puts first while it is read comes before the next source."""
        self._sources.append(iter(sources))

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


def drain(pool: Pool, queue: TaskQueue) -> None:
    """Runs every task. Results may come in any order, and only a task's first counts."""
    awaited: set[Task] = set()
    while True:
        while pool.room > 0 and (task := queue.take()):
            awaited.add(task)
            pool.submit(task)
        if not pool.busy:
            return
        for task, result in pool.collect():
            if task in awaited:
                awaited.remove(task)
                task.done(result)


def run_all(pool: Pool, function: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
    results: list[Any] = [None] * len(arguments)
    drain(pool, TaskQueue(Task(function, each, partial(results.__setitem__, k)) for k, each in enumerate(arguments)))
    return results


class InlinePool:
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

    def collect(self) -> Iterator[tuple[Task, Any]]:
        task = self._waiting.pop()
        yield task, task.function(*task.arguments)

    def describe(self) -> str:
        return "in this process"
