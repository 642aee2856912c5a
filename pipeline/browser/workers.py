"""Slow work, in hosts apart from the server. A worker does one job at a time, and no worker waits for another.

Threads would not do: Numba compiles under one lock, and each process runs one user's strategy at a time.
"""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from pipeline.browser.refusals import Refusal, Waiting, result_or_refusal
from sim.players.host import Host, HostEnded

T = TypeVar("T")
MOST_WORKERS, MOST_QUEUED, LONGEST_JOB_SECONDS = 8, 8, 600
_PATIENCE_SECONDS = 0.5
_MOST_UNCLAIMED = 64
_BUSY = "The server has too much in hand. Try again in a moment."


class _Worker:
    def __init__(self) -> None:
        self.queued: list[Future[Any]] = []
        self._thread = ThreadPoolExecutor(1)
        self._host: Host | None = None

    @property
    def load(self) -> int:
        self.queued = [each for each in self.queued if not each.done()]
        return len(self.queued)

    def submit(self, function: Callable[..., T], arguments: tuple[Hashable, ...]) -> Future[T]:
        self.queued.append(self._thread.submit(self._run, function, arguments))
        return self.queued[-1]

    def _run(self, function: Callable[..., T], arguments: tuple[Hashable, ...]) -> T:
        if not self._host or not self._host.is_running:
            self._host = Host()
        try:
            self._host.call(result_or_refusal, function, *arguments)
            result = self._host.receive(LONGEST_JOB_SECONDS)
        except TimeoutError:
            self._host.close()
            raise Refusal(503, f"That took over {LONGEST_JOB_SECONDS // 60} minutes, and was stopped.") from None
        except HostEnded:
            self._host.close()
            raise Refusal(503, "The process that was working on this has stopped. Try again.") from None
        if isinstance(result, Refusal):
            raise result
        return result

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        while self.load:  # Its job may be about to start a host.
            if self._host:
                self._host.kill()
            wait([each for each in self.queued if not each.cancelled()], 0.05)
        if self._host:
            self._host.close()


class Workers:
    def __init__(self) -> None:
        self._workers: dict[Hashable, _Worker] = {}
        """The one last used comes last."""
        self._jobs: dict[Hashable, Future[Any]] = {}
        """Those whose outcome nobody has had yet."""
        self._lock, self._is_closed = threading.Lock(), False

    def result(self, worker: Hashable, meanwhile: str, function: Callable[..., T], *arguments: Hashable) -> T:
        """Raises Waiting, with the words `meanwhile`, unless it comes soon. Asking again joins the same job."""
        job = self.begin(worker, function, *arguments)
        if not wait([job], _PATIENCE_SECONDS).done:
            raise Waiting(meanwhile)
        with self._lock:
            self._jobs.pop((function, arguments), None)
        return job.result()

    def begin(self, worker: Hashable, function: Callable[..., T], *arguments: Hashable) -> Future[T]:
        with self._lock:
            if (key := (function, arguments)) not in self._jobs:
                self._jobs[key] = self._worker(worker).submit(function, arguments)
                for unclaimed in [each for each, job in self._jobs.items() if job.done()][:-_MOST_UNCLAIMED]:
                    del self._jobs[unclaimed]
            return self._jobs[key]

    def _worker(self, name: Hashable) -> _Worker:
        if self._is_closed:
            raise Refusal(503, "The server is stopping.")
        if name not in self._workers and len(self._workers) == MOST_WORKERS:
            if not (idle := [each for each, worker in self._workers.items() if not worker.load]):
                raise Refusal(429, _BUSY)
            self._workers.pop(idle[0]).close()
        self._workers[name] = worker = self._workers.pop(name) if name in self._workers else _Worker()
        if worker.load >= MOST_QUEUED:
            raise Refusal(429, _BUSY)
        return worker

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for worker in self._workers.values():
                worker.close()
