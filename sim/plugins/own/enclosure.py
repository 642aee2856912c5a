"""Starts the process in which users' code runs, passes it requests, and ends it when it is stuck."""

import mmap
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from sim.errors import PlayerError
from sim.own_code import OwnCode
from sim.plugins.own.blame import TO_SEE_THE_LINE, at_line, in_game
from sim.plugins.own.hosting import Host, Subject
from sim.plugins.own.pulse import COMPILING, IDLE, PLAYING, PREPARING, PULSE_SIZE, STAGE, game_of

_POLL_SECONDS = 0.1
_LIMITS_TO_GET_READY = 10
"""Loading, preparing and compiling may take this many times as long as a move."""
# Sets of texts are then in the same order everywhere, and sums of floats are added in the same order.
_SAME_EVERYWHERE = {"PYTHONHASHSEED": "0"} | {
    f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")
}
# A scheduler's SIGTERM, and Ctrl-C, are for the process outside to act on.
_BOOT = """
import signal, sys
for number in (signal.SIGINT, signal.SIGTERM):
    signal.signal(number, signal.SIG_IGN)
sys.path[:] = sys.argv[6:]
sys.path.insert(0, sys.argv[5])
import sim
del sys.path[0]
from sim.plugins.own.child import serve
serve(*map(int, sys.argv[1:5]))
"""


class _Killed(PlayerError):
    """By something outside, so a second try may fare better."""


class Enclosure:
    """`warn` is told of slow preparations."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._child: _Child | None = None
        self._lock, self._owner = threading.Lock(), os.getpid()
        self._here = Host(np.zeros(PULSE_SIZE, np.int64))

    def ask(self, subject: Subject, method: str, *arguments: Any) -> Any:
        if subject.code.debug:
            return self._here.answer(subject, method, *arguments)
        if self._owner != os.getpid():  # A fork must not talk to its parent's child.
            self._child, self._lock, self._owner = None, threading.Lock(), os.getpid()
        with self._lock:
            try:
                return self._ask(subject, method, *arguments)
            except _Killed:
                return self._ask(subject, method, *arguments)

    def interrupt(self) -> None:
        """From another thread: the request in hand, if any, raises KeyboardInterrupt."""
        if child := self._child:
            child.is_unwanted = self._lock.locked()

    def _ask(self, subject: Subject, *request: Any) -> Any:
        try:
            if not self._child or not self._child.is_fit:
                self._child = _Child(self._warn)
            result, fault = self._child.exchange(subject, *request)
        except BaseException:
            if child := self._child:
                self._child = None
                child.end()
            raise
        if fault:
            raise fault
        return result


class _Child:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn, self.is_unwanted = warn, False
        self._is_ready, self._visit = False, ("", "")
        self._pipe, theirs = Pipe()
        their_line, self._lifeline = Pipe(duplex=False)
        self._traces = tempfile.TemporaryFile()  # noqa: SIM115
        with theirs, their_line, tempfile.TemporaryFile() as shared:
            shared.truncate(8 * PULSE_SIZE)
            self._pulse = np.frombuffer(mmap.mmap(shared.fileno(), 0), np.int64)
            files = [each.fileno() for each in (theirs, their_line, shared, self._traces)]
            root = str(Path(__file__).parents[3])
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-c", _BOOT, *map(str, files), root, *_search_path()],
                stdin=subprocess.DEVNULL,
                stdout=2,  # What users print stays apart from the results.
                env=os.environ | _SAME_EVERYWHERE,
                pass_fds=files,
                start_new_session=True,
            )

    @property
    def is_fit(self) -> bool:
        return not self.is_unwanted and self._process.poll() is None

    def exchange(self, subject: Subject, *request: Any) -> Any:
        code = subject.code
        try:
            if not self._is_ready:
                self._receive(code)
                self._is_ready = True
            is_new_visit, self._visit = self._visit != (code.visit, code.folder), (code.visit, code.folder)
            news = (code.folder, _search_path(), os.environ | _SAME_EVERYWHERE) if is_new_visit else None
            self._pipe.send((news, subject, *request))
            return self._receive(code)
        except (EOFError, ConnectionError):
            raise self._death(code) from None

    def _receive(self, code: OwnCode) -> Any:
        """Time is added up poll by poll, so that a machine that was asleep is not taken for a loop."""
        seen, seconds, used, has_warned = None, 0.0, 0.0, False
        while not self._pipe.poll(_POLL_SECONDS):
            if self.is_unwanted:
                raise KeyboardInterrupt
            if self._process.poll() is not None:
                raise EOFError
            now, stage = self._pulse.tolist(), self._pulse[STAGE]
            process = psutil.Process(self._process.pid)
            used_before, used = used, sum(process.cpu_times()[:2])
            if now != seen or stage == IDLE:
                seen, seconds = now, 0.0
            elif process.status() == psutil.STATUS_RUNNING:  # Its wait for a free core doesn't count against it.
                seconds += min(used - used_before, _POLL_SECONDS)
            else:
                seconds += _POLL_SECONDS
            if stage == PREPARING and seconds >= code.time_limit and not has_warned:
                has_warned = True
                self._warn(
                    f"{self._where(code)} has been getting ready for {code.time_limit:g} seconds. "
                    f"It is given {_seconds_allowed(code, stage):g}."
                )
            if seconds >= _seconds_allowed(code, stage):
                raise self._overdue(code, stage, _seconds_allowed(code, stage))
        return self._pipe.recv()

    def _overdue(self, code: OwnCode, stage: int, seconds: float) -> PlayerError:
        where = self._where(code)
        doing = {PREPARING: "getting ready", COMPILING: "compiling"}.get(stage, "a move")
        hint = f" {TO_SEE_THE_LINE}" if where == code.name and stage == PLAYING and not code.pickle else ""
        return PlayerError(
            f"{where} did not finish {doing}{in_game(game_of(self._pulse))} within {seconds:g} seconds. "
            f"Look for a loop that never ends, or raise time_limit.{hint}"
        )

    def _where(self, code: OwnCode) -> str:
        """With the line that it is on, if that is in plain Python."""
        start = os.fstat(self._traces.fileno()).st_size
        self._process.send_signal(signal.SIGUSR1)
        time.sleep(5 * _POLL_SECONDS)
        return self._last_line(code, start)

    def _last_line(self, code: OwnCode, start: int) -> str:
        trace = os.pread(self._traces.fileno(), 1 << 20, start).decode("unicode_escape", "replace")
        frames = re.findall(r'File "(.*)", line (\d+)', trace.rpartition("Fatal Python error")[2])
        return at_line(code, next((line for name, line in frames if code.wrote(name)), None))

    def _death(self, code: OwnCode) -> Exception:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        status, when = self._process.returncode or 0, in_game(game_of(self._pulse))
        if status == -signal.SIGKILL:
            return _Killed(f"{code.name} was killed{when}, and again on a second try. It may need too much memory.")
        if not self._is_ready:
            return PlayerError(f"The process for {code.name} did not start (status {status}). Its own words are above.")
        if status >= 0:
            return PlayerError(f"{code.name} ended its process{when}, with status {status}. Take out the call to exit.")
        where = self._last_line(code, 0)
        hint = f" {TO_SEE_THE_LINE}" if where == code.name and not code.pickle else ""
        return PlayerError(
            f"{where} crashed{when} ({signal.strsignal(-status)}). "
            f"Look for a function that calls itself without end, or for an index far out of range.{hint}"
        )

    def end(self) -> None:
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        for each in (self._pipe, self._lifeline, self._traces):
            each.close()


def _seconds_allowed(code: OwnCode, stage: int) -> float:
    if stage == COMPILING:  # It always ends, and a short limit for a move says nothing of it.
        return max(code.time_limit, OwnCode.time_limit) * _LIMITS_TO_GET_READY
    return code.time_limit if stage == PLAYING else code.time_limit * _LIMITS_TO_GET_READY


def _search_path() -> list[str]:
    return [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)]
