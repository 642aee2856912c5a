"""One process of a user's program, and the lines that pass between it and us."""

import math
import os
import select
import signal
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing import Pipe
from typing import Any

from sim.errors import PlayerError, in_seconds
from sim.own_code import OwnCode
from sim.players.host import SAME_EVERYWHERE, waited_for
from sim.players.host_process import end_when_closed

_LONGEST_LINE = 4096
_FIRST_SHOWN, _LAST_SHOWN, _WIDEST_SHOWN = 2, 10, 100
_SECONDS_BEFORE_HINT, _SECONDS_TO_END = 3, 0.5
_FLUSH = "Make sure that it ends each line, and then flushes its output, as with fflush(stdout) or flush=True."


class Conversation:
    """Starts the process, which ends with this one at the latest."""

    def __init__(self, code: OwnCode, folder: str, warn: Callable[[str], None]) -> None:
        self._name, self._secrets, self._warn = code.name, code.secrets, warn
        self._seconds = math.inf if code.debug else code.time_limit
        self._unsent: list[str] = []
        self._unread, self._has_answered = b"", False
        self.is_open = True
        self._game = 0
        self._exchange: list[str | bytes] = []
        """What a fault shows. Our lines are texts, and the program's are bytes."""
        their_lifeline, self._lifeline = Pipe(duplex=False)
        with their_lifeline:
            self._process = self._start(code, folder, their_lifeline.fileno())
            end_when_closed(their_lifeline.fileno(), -self._process.pid)
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._input, False)
        self._writable, self._readable = select.poll(), select.poll()
        self._writable.register(self._input, select.POLLOUT)
        self._readable.register(self._output, select.POLLIN)

    def _start(self, code: OwnCode, folder: str, lifeline: int) -> subprocess.Popen[bytes]:
        try:
            return started(code.command, cwd=folder, env=os.environ | SAME_EVERYWHERE, pass_fds=[lifeline])
        except OSError as error:
            raise PlayerError(
                f"{code.name} can't start {code.command[0]}: {error.strerror}. It must be built for, or installed on, "
                "every machine that plays. For a script, name what runs it too, as in `command: [python3, bot.py]`."
            ) from None

    def turn_to(self, game: int) -> None:
        """From now on a fault shows the first line, which has the rules, and this game's."""
        self._game = game
        del self._exchange[1:]

    def tell(self, line: str, *, is_shown: bool = True) -> None:
        """The line goes with the next question, so that a shot takes one message each way."""
        self._unsent.append(line)
        if is_shown:
            self._exchange.append(line)

    def ask(self, line: str) -> str:
        """Returns the program's next line. Any failure ends the process, whose replies would be out of step."""
        self.tell(line)
        try:
            self._send()
            reply = self._receive()
        except BaseException:
            self.close()
            raise
        self._exchange.append(reply)
        return reply.decode(errors="replace").strip()

    def _take_unsent(self) -> bytes:
        message, self._unsent = "\n".join(self._unsent) + "\n", []
        return message.encode()

    def _send(self) -> None:
        message = self._take_unsent()
        while message:
            try:
                message = message[os.write(self._input, message) :]
            except BlockingIOError:
                self._wait(self._writable, "did not read its input", "It must read every line that it is sent.")
            except BrokenPipeError:
                raise self._ended() from None

    def _receive(self) -> bytes:
        is_hint_due = not self._has_answered and self._seconds > _SECONDS_BEFORE_HINT
        if is_hint_due and not self._readable.poll(1000 * _SECONDS_BEFORE_HINT):
            self._warn(f"The program of {self._name} is slow to give its first reply. {_FLUSH}")
        self._has_answered = True
        while b"\n" not in self._unread[:_LONGEST_LINE]:
            if len(self._unread) >= _LONGEST_LINE:
                self._exchange.append(self._unread)
                raise self.fault(f"wrote a line of over {_LONGEST_LINE:,} bytes", "End each reply with a newline.")
            self._wait(self._readable, "gave no reply", f"{_FLUSH} If it needs longer, raise time_limit.")
            if not (more := os.read(self._output, _LONGEST_LINE)):
                raise self._ended()
            self._unread += more
        reply, _, self._unread = self._unread.partition(b"\n")
        return reply

    def _wait(self, pipe: select.poll, delay: str, remedy: str) -> None:
        try:
            if not waited_for(self._process, lambda seconds: bool(pipe.poll(1000 * seconds)), self._seconds):
                raise self._ended()
        except TimeoutError:
            raise self.fault(f"{delay} within {in_seconds(self._seconds)}", remedy) from None

    def _ended(self) -> PlayerError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        if (status := self._process.returncode) is not None and status < 0:
            return self.fault(f"crashed ({signal.strsignal(-status)})", "To see where, type these lines into it.")
        what = "closed its input or its output" if status is None else f"stopped with status {status}"
        return self.fault(what, "It must go on reading and replying until its input ends.")

    def fault(self, what: str, remedy: str) -> PlayerError:
        """Ends the process, and returns the error, which shows the exchange that led to it."""
        self.close()
        return PlayerError(f"In game {self._game}, the program of {self._name} {what}. {remedy}\n{self.exchange()}")

    def exchange(self) -> str:
        heading = "This was the exchange, with > for what it was sent and < for its replies:"
        return f"{heading}\n{_shown(self._exchange, self._secrets)}"

    def finish(self) -> None:
        """Sends the last lines, and gives the program a moment to end by itself."""
        if self.is_open and self._process.stdin:
            with suppress(OSError):
                os.write(self._input, self._take_unsent())
            self._process.stdin.close()
            self._readable.poll(1000 * _SECONDS_TO_END)  # Its output closes as it ends.
        self.close()

    def kill(self) -> None:
        """Ends the process, and all that it has started. Any thread may call this."""
        if self.is_open:
            with suppress(ProcessLookupError, PermissionError):  # Even if it has ended, its children may not have.
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        if not self.is_open:
            return
        self.kill()
        self.is_open = False
        self._lifeline.close()
        with self._process:  # Leaving closes its pipes, and waits for it.
            pass


def started(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Starts a process that reads from one pipe and writes to another, and leads a group of its own."""
    pipe = subprocess.PIPE
    return subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, start_new_session=True, **options)


def _shown(exchange: Sequence[str | bytes], secrets: Sequence[tuple[str, str]]) -> str:
    """Secrets are masked before lines are cut, since a piece of one could not be recognised.

    >>> print(_shown(["shoot 1", b"\\x1b[2JA1 sesame"], [("***", "sesame")]))
      > shoot 1
      < ?[2JA1 ***
    """
    lines = [f"> {line}" if isinstance(line, str) else f"< {line.decode(errors='replace')}" for line in exchange]
    if (hidden := len(lines) - _FIRST_SHOWN - _LAST_SHOWN) > 1:
        lines[_FIRST_SHOWN:-_LAST_SHOWN] = [f"({hidden:,} more lines)"]
    for mask, secret in secrets:
        lines = [line.replace(secret, mask) for line in lines]
    cut = (line.rstrip()[:_WIDEST_SHOWN] for line in lines)
    return "\n".join("  " + "".join(each if each.isprintable() else "?" for each in line) for line in cut)
