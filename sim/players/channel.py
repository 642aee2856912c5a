"""One end of the connection between two processes."""

import os
import pickle
import select
import time
from multiprocessing.connection import Connection
from typing import Any

_QUICK_SECONDS = 0.0003


class Channel:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._poller = connection, select.poll()
        self._poller.register(connection, select.POLLIN)
        self._was_quick = False

    def send(self, message: Any) -> None:
        self._connection.send_bytes(pickle.dumps(message))

    def wait(self, seconds: float | None = None) -> bool:
        """Says whether a message has come within so many seconds.

        Waking a process can take far longer than a move. So while messages follow each other quickly, this stays
        awake for a moment, and only gives way to any other process that wants the core.
        """
        deadline = time.perf_counter() + _QUICK_SECONDS
        while self._was_quick and time.perf_counter() < deadline:
            if self._poller.poll(0):
                return True
            os.sched_yield()
        has_come = bool(self._poller.poll(None if seconds is None else 1000 * seconds))
        self._was_quick = time.perf_counter() < deadline
        return has_come

    def receive(self) -> Any:
        """Raises EOFError if the other end is closed."""
        return pickle.loads(self._connection.recv_bytes())

    def close(self) -> None:
        self._connection.close()
