"""A pool of Ray workers. Import it only once `ray_session` has prepared the environment."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import contextmanager
from functools import partial
from typing import Any

import ray

from pipeline.errors import RunFailed
from pipeline.run.cluster.census import Census
from pipeline.run.cluster.failures import WorkerFailed, worker_failure
from pipeline.run.pool import AT_ONCE, Task
from pipeline.support.data_files import DataFile
from pipeline.support.messages import counted, warn
from sim.errors import PlayerError, SettingError, in_seconds

_RETRIES = 8
_POLL_SECONDS = 0.5
_WARN_SECONDS = 15
_STALL_SECONDS = 2
_ASKING_SECONDS = 0.5
_MOST_NODES_LISTED = 10
_RESUME = "Run the same command again; the games stored so far are kept."


def _run(
    function: Callable[..., Any], arguments: tuple[Any, ...], parcels: dict[DataFile, list[Any]], copies: list[Any]
) -> tuple[str, Any]:
    """Runs a task on a worker. If one of its earlier `copies` has finished meanwhile, that result is given instead."""
    # Unlike `ray.wait`, waiting for futures keeps the worker's CPU, so Ray starts no other worker in its place.
    for finished in wait([copy.future() for copy in copies], _ASKING_SECONDS, FIRST_COMPLETED).done:
        if not finished.exception():
            return finished.result()
    for file, pieces in parcels.items():
        file.receive(partial(map, ray.get, pieces))
    return ray.get_runtime_context().get_node_id(), function(*arguments)


def count_cpus() -> int:
    return int(ray.cluster_resources().get("CPU", 0))


class RayPool:
    def __init__(self, census: Census, patience: float, *, is_local: bool) -> None:
        self._census, self._patience, self._is_local = census, patience, is_local
        self._parcels: dict[DataFile, list[Any]] = {}
        self._open_queue()
        self._flying: dict[Any, Task] = {}
        self._tasks_by_node: Counter[str] = Counter()
        self._starved_since: float | None = None
        self._has_run = False
        self._warnings: set[str] = set()
        # Until a task has run, CPUs that another job holds are as good as none.
        self.submit(Task(int, (), lambda _: None))
        while not list(self.collect(_POLL_SECONDS)):
            pass
        self._has_run = True
        self._tasks_by_node.clear()

    @property
    def cores(self) -> int:
        return self._census.cpus

    @property
    def room(self) -> int:
        # Twice the CPUs keeps workers busy between tasks, and shows an autoscaler that there is demand.
        return 2 * self._census.cpus + 2 - len(self._flying)

    @property
    def busy(self) -> bool:
        return bool(self._flying)

    def _open_queue(self) -> None:
        """Ray keeps a queue for each remote function. One that has asked a silent node for workers stands still."""
        self._remote = ray.remote(num_cpus=1, max_retries=_RETRIES, retry_exceptions=[OSError])(_run)
        self._moved_at = time.monotonic()

    def submit(self, task: Task) -> None:
        # A new queue needs the head, and with that silent the asking would block even Ctrl-C.
        has_stalled = self._census.silent_seconds < _STALL_SECONDS < time.monotonic() - self._moved_at
        copies = self._copies(task)
        if has_stalled and copies:
            self._open_queue()
        with _contact():
            parcels = {file: self._parcel(file) for file in task.files if not self._is_local}
            self._flying[self._remote.remote(task.function, task.arguments, parcels, copies)] = task

    def _copies(self, task: Task) -> list[Any]:
        return [reference for reference, each in self._flying.items() if each is task]

    def _parcel(self, file: DataFile) -> list[Any]:
        """References to its pieces. Ray moves a piece to a node only if a worker there asks for it."""
        if file not in self._parcels:
            self._parcels[file] = [ray.put(piece) for piece in file.pieces()]
        return self._parcels[file]

    def withdraw(self, task: Task) -> None:
        # They are not cancelled, because Ray aborts the driver if `ray.cancel` meets a task just as it ends.
        # One that is running goes on to its end, and one that is waiting will find that it has nothing to do.
        for reference in self._copies(task):
            del self._flying[reference]

    def collect(self, seconds: float) -> Iterator[tuple[Task, Any]]:
        with _contact():
            flying = list(self._flying)
            ready = ray.wait(flying, timeout=seconds)[0] if seconds else flying
            ready = ready and ray.wait(flying, num_returns=min(len(flying), AT_ONCE), timeout=0)[0]
        if not ready and self._census.silent_seconds > _WARN_SECONDS:
            self._warn_once("Ray's head does not answer. Unless it comes back within a minute, the run will stop.")
        if ready or (self._has_run and self._census.cpus):
            self._starved_since = None
        else:
            self._starve()
        for reference in ready:
            if reference in self._flying:  # Unless another copy has just finished.
                node, result = _fetch(reference)
                self._tasks_by_node[node] += 1
                self._moved_at = time.monotonic()
                yield self._flying.pop(reference), result

    def describe(self) -> str:
        counts = [f"{count:,}" for _, count in self._tasks_by_node.most_common()]
        tasks = ", ".join(counts) if len(counts) <= _MOST_NODES_LISTED else f"from {counts[-1]} to {counts[0]}"
        return f"on {counted(len(self._tasks_by_node), 'Ray node')} (tasks by node: {tasks})"

    def _starve(self) -> None:
        self._starved_since = self._starved_since or time.monotonic()
        waited = time.monotonic() - self._starved_since
        if waited > self._patience:
            raise RunFailed(
                f"No CPU came free on the Ray cluster for {in_seconds(self._patience)}. Add workers, or raise "
                "cluster.patience, then run the same command again; the games stored so far are kept."
            )
        if waited > _WARN_SECONDS:
            self._warn_once(f"No CPU is free on the Ray cluster. Waiting for up to {in_seconds(self._patience)}.")

    def _warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            warn(message)


def _first_line(error: BaseException) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")


@contextmanager
def _contact() -> Iterator[None]:
    try:
        yield
    except (ray.exceptions.RayError, OSError) as error:
        raise RunFailed(f"The Ray cluster failed: {_first_line(error)}. {_RESUME}") from None


def _fetch(reference: Any) -> tuple[str, Any]:
    with _contact():
        try:
            return ray.get(reference)
        except ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, RunFailed | PlayerError | SettingError):
                raise error.cause from None
            raise worker_failure(error.cause, str(error)) from None
        except ray.exceptions.WorkerCrashedError as error:
            raise WorkerFailed(f"Workers died {_RETRIES + 1} times in one task. {_RESUME}", str(error)) from None
