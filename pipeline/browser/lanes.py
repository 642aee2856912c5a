"""Slow work, in processes apart from the server. A lane does one job at a time, and no lane waits for another.

Threads would not do: Numba compiles under one lock, and users' code shares one enclosure in each process.
"""

import subprocess
import sys
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from multiprocessing import Pipe
from typing import Any, TypeVar

from pipeline.browser.refusals import Refusal, Waiting

T = TypeVar("T")
MOST_LANES, MOST_QUEUED, LONGEST_JOB_SECONDS = 8, 8, 600
_PATIENCE_SECONDS = 0.5
_MOST_UNCLAIMED = 64
_BOOT = """
import sys
sys.path[:] = sys.argv[2:]
from pipeline.browser.jobs.serving import serve
serve(int(sys.argv[1]))
"""
_BUSY = "The server has too much in hand. Try again in a moment."


class _Lane:
    def __init__(self) -> None:
        self.queued: list[Future[Any]] = []
        self._thread = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def load(self) -> int:
        self.queued = [each for each in self.queued if not each.done()]
        return len(self.queued)

    def submit(self, function: Callable[..., T], arguments: tuple[Hashable, ...]) -> Future[T]:
        self.queued.append(self._thread.submit(self._run, function, arguments))
        return self.queued[-1]

    def _start(self) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT, str(theirs.fileno()), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,
                stdout=2,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the server to act on.
            )

    def _run(self, function: Callable[..., T], arguments: tuple[Hashable, ...]) -> T:
        if not self._process or self._process.poll() is not None:
            self._start()
        try:
            self._pipe.send((function, arguments))
            if not self._pipe.poll(LONGEST_JOB_SECONDS):
                self._end_process()
                raise Refusal(503, f"That took over {LONGEST_JOB_SECONDS // 60} minutes, and was stopped.")
            result = self._pipe.recv()
        except (EOFError, OSError):
            self._end_process()
            raise Refusal(503, "The process that was working on this has stopped. Try again.") from None
        if isinstance(result, Refusal):
            raise result
        return result

    def _end_process(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        while self.load:  # Its job may be about to start a process.
            self._end_process()
            wait([each for each in self.queued if not each.cancelled()], 0.05)
        self._end_process()


class Lanes:
    def __init__(self) -> None:
        self._lanes: dict[Hashable, _Lane] = {}
        """The one last used comes last."""
        self._jobs: dict[Hashable, Future[Any]] = {}
        """Those whose outcome nobody has had yet."""
        self._lock, self._is_closed = threading.Lock(), False

    def result(self, lane: Hashable, meanwhile: str, function: Callable[..., T], *arguments: Hashable) -> T:
        """Raises Waiting, with the words `meanwhile`, unless it comes soon. Asking again joins the same job."""
        job = self.begin(lane, function, *arguments)
        if not wait([job], _PATIENCE_SECONDS).done:
            raise Waiting(meanwhile)
        with self._lock:
            self._jobs.pop((function, arguments), None)
        return job.result()

    def begin(self, lane: Hashable, function: Callable[..., T], *arguments: Hashable) -> Future[T]:
        with self._lock:
            if (key := (function, arguments)) not in self._jobs:
                self._jobs[key] = self._lane(lane).submit(function, arguments)
                for unclaimed in [each for each, job in self._jobs.items() if job.done()][:-_MOST_UNCLAIMED]:
                    del self._jobs[unclaimed]
            return self._jobs[key]

    def _lane(self, name: Hashable) -> _Lane:
        if self._is_closed:
            raise Refusal(503, "The server is stopping.")
        if name not in self._lanes and len(self._lanes) == MOST_LANES:
            if not (idle := [each for each, lane in self._lanes.items() if not lane.load]):
                raise Refusal(429, _BUSY)
            self._lanes.pop(idle[0]).close()
        self._lanes[name] = lane = self._lanes.pop(name) if name in self._lanes else _Lane()
        if lane.load >= MOST_QUEUED:
            raise Refusal(429, _BUSY)
        return lane

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for lane in self._lanes.values():
                lane.close()
