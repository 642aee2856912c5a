"""The host: a subprocess that runs players, so that they can't hang or crash the process that needs them.

Users' code runs in one, and so do the opponents of `web`. `host_process` is the other end.
"""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

import psutil

from sim.players.channel import Channel

_POLL_SECONDS = 0.1
# Sets of texts are then in the same order everywhere, and sums of floats are added in the same order.
SAME_EVERYWHERE = {"PYTHONHASHSEED": "0"} | {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
# A scheduler's SIGTERM, and Ctrl-C, are for the caller to act on.
_BOOT = """
import signal, sys
for number in (signal.SIGINT, signal.SIGTERM):
    signal.signal(number, signal.SIG_IGN)
sys.path[:] = sys.argv[3:]
sys.path.insert(0, sys.argv[2])
import sim
del sys.path[0]
from sim.players.host_process import serve
serve(*map(int, sys.argv[1].split()))
"""


class HostEnded(Exception):
    """The process is gone. A negative status is the signal that ended it."""

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status


class Host:
    """Starts the process, which ends with this one at the latest."""

    def __init__(self, lanes: int = 0) -> None:
        """Each of the `lanes` is one more connection, which a thread of its own serves."""
        pairs = [socket.socketpair() for _ in range(1 + lanes)]
        their_lifeline, self._lifeline = Pipe(duplex=False)
        self._channel, *self._lanes = (Channel(ours) for ours, _ in pairs)
        self._stacks = tempfile.TemporaryFile()  # noqa: SIM115
        with their_lifeline, ExitStack() as their_ends:
            theirs = [their_ends.enter_context(end) for _, end in pairs]
            files = [their_lifeline.fileno(), self._stacks.fileno(), *(end.fileno() for end in theirs)]
            root = str(Path(__file__).parents[2])
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-c", _BOOT, " ".join(map(str, files)), root, *search_path()],
                stdin=subprocess.DEVNULL,
                stdout=2,  # What players print stays apart from the results.
                env=os.environ | SAME_EVERYWHERE,
                pass_fds=files,
                start_new_session=True,
            )

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def call(self, function: Callable[..., Any], *arguments: Any) -> None:
        """Has the process run a function. The last message that `receive` then gives is what the function returns."""
        self.send((function, arguments))

    def send(self, message: Any) -> None:
        with suppress(ConnectionError):  # `receive` will say that the process has ended.
            self._channel.send(message)

    def receive(self, seconds: float) -> Any:
        """Returns the next message. Raises TimeoutError if the process takes longer, and HostEnded if it ends."""
        if not waited_for(self._process, self._channel.wait, seconds):
            raise self._ended()
        try:
            return self._channel.receive()
        except (EOFError, OSError):
            raise self._ended() from None

    def _ended(self) -> HostEnded:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        return HostEnded(self._process.returncode or 0)

    def stack(self) -> str:
        """Returns the lines that the process is running, or those that it crashed in, as `faulthandler` writes them."""
        start = 0
        if self.is_running:
            start = os.fstat(self._stacks.fileno()).st_size
            self._process.send_signal(signal.SIGUSR1)
            time.sleep(5 * _POLL_SECONDS)
        text = os.pread(self._stacks.fileno(), 1 << 20, start).decode("unicode_escape", "replace")
        return text.rpartition("Fatal Python error")[2]

    def kill(self) -> None:
        """Ends the process, and all that it has started. Any thread may call this."""
        if self.is_running:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def close(self) -> None:
        self.kill()
        for each in (self._channel, self._lifeline, self._stacks):
            each.close()
        for lane in self._lanes:
            lane.close()


class Lane(Host):
    """One thread of a host, which can be used as if it were a host of its own."""

    def __init__(self, host: Host, number: int) -> None:
        self._process, self._stacks, self._channel = host._process, host._stacks, host._lanes[number]

    def stack(self) -> str:
        """The lines of one thread can't be told from those of the others."""
        return ""

    def close(self) -> None:
        """The other threads play on. A lane that has failed must not be used again."""


def waited_for(process: subprocess.Popen[bytes], is_ready: Callable[[float], bool], seconds: float) -> bool:
    """Waits until the process is ready, and returns False if it ends first. Raises TimeoutError if it takes too long.

    Time is added up poll by poll, so that a machine that was asleep is not taken for an endless loop. Time that the
    process spends waiting for a free core doesn't count.
    """
    taken, used = 0.0, None
    while not is_ready(_POLL_SECONDS):
        if process.poll() is not None:
            return False
        with suppress(psutil.NoSuchProcess):
            watched = psutil.Process(process.pid)
            used_before, used = used, sum(watched.cpu_times()[:2])
            if watched.status() != psutil.STATUS_RUNNING:
                taken += _POLL_SECONDS
            elif used_before is not None:
                taken += min(used - used_before, _POLL_SECONDS)
        if taken >= seconds:
            raise TimeoutError
    return True


def search_path() -> list[str]:
    return [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)]
