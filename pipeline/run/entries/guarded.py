"""A conversation with an entrant's process, in which any fault is a forfeit.

The clock is fair: it counts the time that the entrant's processes spend on a core or asleep, and never the time that
they wait for a free core. It is read only while a reply is late, so a reply that comes within one glance is free.
"""

import os
import select
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

import psutil

from pipeline.config.entrants import Entrant
from pipeline.config.tournament import Limits
from pipeline.run.entries.faults import Forfeit
from pipeline.run.entries.sandbox import Sandbox
from pipeline.support.messages import printable
from pipeline.support.processes import cpu_seconds, is_at_work
from sim.errors import in_seconds
from sim.own_code import OwnCode
from sim.players.programs.conversation import Conversation, started

_GLANCE_SECONDS, _CENSUS_SECONDS = 0.005, 0.1
_MOST_PROCESSES, _FREE_PIECES = 32, 30
_LAST_WORDS_BYTES = 1000


class Guarded(Conversation):
    def __init__(self, entrant: Entrant, words: Sequence[str], sandbox: Sandbox, limits: Limits) -> None:
        self._sandbox, self._limits, self._last_words = sandbox, limits, b""
        self._scratch, folder = ExitStack(), "/"
        if not sandbox.is_on:  # A sandbox has its own, which leaves nothing behind however the worker ends.
            scratch = tempfile.TemporaryDirectory(prefix="battleship-entry-", ignore_cleanup_errors=True)
            folder = self._scratch.enter_context(scratch)
        assert entrant.archive
        command = tuple(sandbox.command(entrant.archive.path, words))
        super().__init__(OwnCode("", "", command=command), folder, lambda hint: None)
        self._has_answered = True  # Nobody is there to be given a hint.
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        self._family: list[psutil.Process] = []
        self._counted_at = 0.0
        self._grace, self._asleep, self._pieces = 0.0, 0.0, 0
        self._at_question: float | None = None
        self.turn_to(0)

    def _start(self, code: OwnCode, folder: str, lifeline: int) -> subprocess.Popen[bytes]:
        self._errors, theirs = os.pipe()
        try:
            return started(
                code.command, cwd=folder, env=self._sandbox.environment(folder), stderr=theirs, pass_fds=[lifeline]
            )
        finally:
            os.close(theirs)

    def _listen(self) -> None:
        """Keeps the end of what it prints, however much that is."""
        with open(self._errors, "rb", buffering=0) as errors:
            while more := errors.read(1 << 16):
                self._last_words = (self._last_words + more[-_LAST_WORDS_BYTES:])[-_LAST_WORDS_BYTES:]

    def turn_to(self, game: int) -> None:
        """Also sets the clock back."""
        super().turn_to(game)
        self._at_first_glance: float | None = None

    def ask_off_the_clock(self, line: str, seconds: float) -> str:
        """Gives it so long to reply, as it may need for starting up."""
        self._grace = seconds
        try:
            return self.ask(line)
        finally:
            self._grace, self._at_first_glance = 0.0, None

    def read_all(self, seconds: float, most_bytes: int) -> bytes:
        """Returns all that it writes before it ends, which it must do with status 0."""
        self._grace, pieces, size = seconds, list[bytes](), 0
        assert self._process.stdin
        self._process.stdin.close()
        while not pieces or pieces[-1]:
            self._wait(self._readable, "did not finish", "")
            pieces.append(os.read(self._output, 1 << 20))
            if (size := size + len(pieces[-1])) > most_bytes:
                raise self.stopped("start", f"made over {most_bytes:,} bytes of files.")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        if self._process.returncode != 0:
            raise self.stopped("start", "failed.")
        self.close()
        return b"".join(pieces)

    def ask(self, line: str) -> str:
        self._at_question, self._pieces = None, 0
        return super().ask(line)

    def _wait(self, pipe: select.poll, delay: str, remedy: str) -> None:
        self._pieces += 1
        if self._pieces > _FREE_PIECES and not self._grace:  # It could dodge every glance by writing a byte at a time.
            self._asleep += _GLANCE_SECONDS
            self._read_the_clock(delay)
        while not pipe.poll(1000 * _GLANCE_SECONDS):
            self._take_census()
            if not is_at_work(self._family) and not pipe.poll(0):
                self._asleep += _GLANCE_SECONDS
            self._read_the_clock(delay)
            if self._process.poll() is not None and not pipe.poll(0):
                raise self._ended()

    def _read_the_clock(self, delay: str) -> None:
        now, limits = cpu_seconds(self._family) + self._asleep, self._limits
        self._at_question = now if self._at_question is None else self._at_question
        self._at_first_glance = now if self._at_first_glance is None else self._at_first_glance
        if not self._grace and now - self._at_first_glance > limits.clock:
            raise self.stopped("time", f"used up the {in_seconds(limits.clock)} that it has for a game.")
        if now - self._at_question > (allowed := self._grace or limits.time_limit):
            raise self.stopped("time", f"{delay} within {in_seconds(allowed)}.")

    def _take_census(self) -> None:
        """Finds its processes. Each has a limit on its memory, but together they could still take more."""
        if time.monotonic() < self._counted_at + _CENSUS_SECONDS:
            return
        used = 0
        with suppress(psutil.Error):
            first = psutil.Process(self._process.pid)
            self._family = [first, *first.children(recursive=True)]
            used = sum(each.memory_info().rss for each in self._family)
        self._counted_at = time.monotonic()
        if len(self._family) > _MOST_PROCESSES:
            raise self.stopped("memory", f"started over {_MOST_PROCESSES} processes.")
        if used > self._limits.memory * 1e6:
            raise self.stopped("memory", f"used over {self._limits.memory:,} MB of memory.")

    def _ended(self) -> Any:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        status = self._process.returncode
        return self.stopped(
            "crash", "closed its input or output." if status is None else f"ended with status {status}."
        )

    def fault(self, what: str, remedy: str) -> Any:
        return self.stopped("illegal", f"{what}. {remedy}")

    def stopped(self, kind: str, what: str) -> Forfeit:
        self.close()
        self._listener.join(0.2)
        return self.forfeit(kind, f"It {what}")

    def forfeit(self, kind: str, message: str, *, shows_exchange: bool = True) -> Forfeit:
        parts = [message, self.exchange() if shows_exchange and self._exchange else ""]
        if last_words := self._last_words.decode(errors="replace").strip():
            parts.append(f"The last that it printed was:\n{last_words}")
        self._last_words = b""
        return Forfeit(kind, printable("\n\n".join(filter(None, parts))), was_stopped=not self.is_open)

    def close(self) -> None:
        super().close()
        self._scratch.close()
