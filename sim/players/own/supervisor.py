"""Passes requests to the host that runs users' code, keeps the time limits, and says why the host has failed."""

import math
import os
import re
import signal
import threading
from collections.abc import Callable
from typing import Any

from sim.errors import PlayerError, in_seconds
from sim.own_code import OwnCode
from sim.players.host import SAME_EVERYWHERE, Host, HostEnded, search_path
from sim.players.own.blame import TO_SEE_THE_LINE, at_line, in_game
from sim.players.own.link import Link
from sim.players.own.messages import Activity, Outcome, Progress, Subject
from sim.players.own.serving import Server, Surroundings, serve

_LIMITS_TO_GET_READY = 10
"""Loading, preparing and compiling may take this many times as long as a move."""

Responder = Callable[[Any], Any]
"""Replies to a question that the host asks in the middle of a request."""


class Killed(PlayerError):
    """Something outside has killed the host, so a second try may fare better."""


class Supervisor:
    """Starts a host when one is needed. `warn` is told of slow preparations."""

    def __init__(self, warn: Callable[[str], None], new_host: Callable[[], Host] = Host) -> None:
        self._warn, self._new_host = warn, new_host
        self._host: Host | None = None
        self._lock, self._owner = threading.Lock(), os.getpid()
        self._is_interrupted = False
        self._last_run: tuple[str, str] | None = None
        self._debugging = Server(Link(tell=lambda progress: None, ask=lambda question: None))

    def ask(self, subject: Subject, respond: Responder, method: str, *arguments: Any) -> Any:
        """Calls a method of the hosted code, and returns its result."""
        if subject.code.debug:
            self._debugging.link.ask = respond
            return self._debugging.answer(subject, method, *arguments)
        if self._owner != os.getpid():  # A fork must not talk to its parent's host.
            self._host, self._lock, self._owner = None, threading.Lock(), os.getpid()
        with self._lock:
            try:
                host = self._running_host()
                host.call(serve, self._news(subject.code), subject, method, *arguments)
                outcome = self._converse(host, subject.code, respond)
            except BaseException:
                self.close()
                raise
        if outcome.fault:
            raise outcome.fault
        return outcome.result

    def interrupt(self) -> None:
        """Makes the request that another thread has in hand, if there is one, raise KeyboardInterrupt."""
        if (host := self._host) and self._lock.locked():
            self._is_interrupted = True
            host.kill()

    def close(self) -> None:
        if host := self._host:
            self._host = None
            host.close()

    def _running_host(self) -> Host:
        if not self._host or not self._host.is_running:
            self.close()
            self._host, self._is_interrupted, self._last_run = self._new_host(), False, None
        return self._host

    def _news(self, code: OwnCode) -> Surroundings | None:
        if self._last_run == (code.run_id, code.folder):
            return None
        self._last_run = code.run_id, code.folder
        return Surroundings(code.folder, search_path(), os.environ | SAME_EVERYWHERE)

    def _converse(self, host: Host, code: OwnCode, respond: Responder) -> Outcome:
        progress = Progress()
        while True:
            try:
                message = self._next_message(host, code, progress.activity)
            except TimeoutError:
                raise _overdue(host, code, progress) from None
            except HostEnded as ended:
                if self._is_interrupted:
                    raise KeyboardInterrupt from None
                raise _death(host, code, progress, ended.status) from None
            if isinstance(message, Outcome):
                return message
            if isinstance(message, Progress):
                progress = message
            else:
                host.send(respond(message))

    def _next_message(self, host: Host, code: OwnCode, activity: Activity) -> Any:
        allowed = _seconds_allowed(code, activity)
        if activity is not Activity.PREPARING:
            return host.receive(allowed)
        try:
            return host.receive(code.time_limit)
        except TimeoutError:
            where = _where(host, code)
            self._warn(f"{where} has been getting ready for {in_seconds(code.time_limit)}. It is given {allowed:g}.")
        return host.receive(allowed - code.time_limit)


def _seconds_allowed(code: OwnCode, activity: Activity) -> float:
    if activity is Activity.PLAYING:
        return code.time_limit
    if activity is Activity.PREPARING:
        return code.time_limit * _LIMITS_TO_GET_READY
    if activity is Activity.COMPILING:  # It always ends, and a short limit for a move says nothing of it.
        return max(code.time_limit, OwnCode.time_limit) * _LIMITS_TO_GET_READY
    return math.inf


def _where(host: Host, code: OwnCode) -> str:
    """Names the code, and the line that it is on if that is in plain Python."""
    frames = re.findall(r'File "(.*)", line (\d+)', host.stack())
    return at_line(code, next((line for name, line in frames if code.wrote(name)), None))


def _overdue(host: Host, code: OwnCode, progress: Progress) -> PlayerError:
    where, (activity, game) = _where(host, code), progress
    hint = f" {TO_SEE_THE_LINE}" if where == code.name and activity is Activity.PLAYING and not code.pickle else ""
    allowed = in_seconds(_seconds_allowed(code, activity))
    return PlayerError(
        f"{where} did not finish {activity.value}{in_game(game)} within {allowed}. "
        f"Look for a loop that never ends, or raise time_limit.{hint}"
    )


def _death(host: Host, code: OwnCode, progress: Progress, status: int) -> PlayerError:
    when = in_game(progress.game)
    if status == -signal.SIGKILL:
        return Killed(f"{code.name} was killed{when}, and again on a second try. It may need too much memory.")
    if progress.activity is Activity.NOTHING:
        return PlayerError(f"The process for {code.name} stopped with status {status}. Its own words are above.")
    if status >= 0:
        return PlayerError(f"{code.name} ended its process{when}, with status {status}. Take out the call to exit.")
    where = _where(host, code)
    hint = f" {TO_SEE_THE_LINE}" if where == code.name and not code.pickle else ""
    return PlayerError(
        f"{where} crashed{when} ({signal.strsignal(-status)}). "
        f"Look for a function that calls itself without end, or for an index far out of range.{hint}"
    )
