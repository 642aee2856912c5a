"""One end of the connection between two processes."""

import os
import pickle
import select
import socket
import time
from typing import Any

_QUICK_SECONDS = 0.0003
_LENGTH_BYTES = 8


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self._connection, self._poller = connection, select.poll()
        self._poller.register(connection, select.POLLIN)
        self._was_quick = False
        connection.setblocking(True)  # Whatever default timeout the process has.

    def send(self, message: Any) -> None:
        content = pickle.dumps(message)
        self._connection.sendall(len(content).to_bytes(_LENGTH_BYTES) + content)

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
        return pickle.loads(self._read(int.from_bytes(self._read(_LENGTH_BYTES))))

    def _read(self, size: int) -> bytes:
        content = b""
        while len(content) < size:
            if not (more := self._connection.recv(size - len(content), socket.MSG_WAITALL)):
                raise EOFError
            content += more
        return content

    def close(self) -> None:
        self._connection.close()
