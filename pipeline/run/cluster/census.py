"""Counts a Ray cluster's CPUs in the background, because with the head gone the question blocks even Ctrl-C."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress


class Census:
    def __init__(self, count: Callable[[], int]) -> None:
        self.cpus = 0
        self._count, self._answered_at = count, time.monotonic()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._keep_counting, daemon=True)
        self._thread.start()

    @property
    def silent_seconds(self) -> float:
        return time.monotonic() - self._answered_at

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join(1)

    def _keep_counting(self) -> None:
        while not self._stopped.is_set():
            with suppress(Exception):  # Any failure shows as silence.
                self.cpus, self._answered_at = self._count(), time.monotonic()
            self._stopped.wait(1)
