"""A pool of Ray workers. Import it only once `ray_session` has prepared the environment."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import ray

from pipeline.errors import RunFailed
from pipeline.executor.pool import Task
from pipeline.progress import counted, warn
from sim.errors import PlayerError, SettingError

_RETRIES = 8
_POLL_SECONDS = 0.5


def _run(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[str, Any]:
    return ray.get_runtime_context().get_node_id(), function(*arguments)


class RayPool:
    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._remote = ray.remote(num_cpus=1, max_retries=_RETRIES, retry_exceptions=[OSError])(_run)
        self._flying: dict[Any, Task] = {}
        self._tasks_by_node: Counter[str] = Counter()
        self._cpus, self._counted_at = 0, 0.0
        self._starved_since: float | None = None
        self._warned = False
        # Until a task has run, CPUs that another job holds are as good as none.
        self.submit(Task(int, (), lambda _: None))
        while not list(self.collect()):
            self._starve()
        self._tasks_by_node.clear()

    @property
    def room(self) -> int:
        if time.monotonic() - self._counted_at > 1:
            self._cpus, self._counted_at = int(ray.cluster_resources().get("CPU", 0)), time.monotonic()
        # Twice the CPUs keeps workers busy while the driver writes, and shows an autoscaler that there is demand.
        return 2 * self._cpus + 2 - len(self._flying)

    @property
    def busy(self) -> bool:
        return bool(self._flying)

    def submit(self, task: Task) -> None:
        self._flying[self._remote.remote(task.function, task.arguments)] = task

    def collect(self) -> Iterator[tuple[Task, Any]]:
        ready, _ = ray.wait(list(self._flying), timeout=_POLL_SECONDS)
        if ready or self._cpus:
            self._starved_since = None
        else:
            self._starve()
        for reference in ready and ray.wait(list(self._flying), num_returns=len(self._flying), timeout=0)[0]:
            node, result = _fetch(reference)
            self._tasks_by_node[node] += 1
            yield self._flying.pop(reference), result

    def describe(self) -> str:
        tasks = ", ".join(f"{count:,}" for _, count in self._tasks_by_node.most_common())
        return f"on {counted(len(self._tasks_by_node), 'Ray node')} (tasks by node: {tasks})"

    def _starve(self) -> None:
        self._starved_since = self._starved_since or time.monotonic()
        waited = time.monotonic() - self._starved_since
        if waited > self._patience:
            raise RunFailed(
                f"No CPU came free on the Ray cluster for {self._patience:g} seconds. Add workers, or raise "
                "cluster.patience, then run the same command again; the games stored so far are kept."
            )
        if waited > 15 and not self._warned:
            self._warned = True
            warn(f"No CPU is free on the Ray cluster. Waiting for up to {self._patience:g} seconds.")


def _fetch(reference: Any) -> tuple[str, Any]:
    try:
        return ray.get(reference)
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, RunFailed | PlayerError | SettingError):
            raise error.cause from None
        cause = f"{type(error.cause).__name__}: {str(error.cause).strip().splitlines()[-1:]}"
        raise RunFailed(
            f"A worker failed with {cause}. Check that every node has this project's dependencies."
        ) from None
    except ray.exceptions.RayError as error:
        raise RunFailed(
            f"Ray gave up on a task: {str(error).strip().splitlines()[0]} "
            "Run the same command again; the games stored so far are kept."
        ) from None
