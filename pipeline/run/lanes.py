"""Plays many games at once on the driver, for recorded players that spend their time waiting, as for a server.

Each lane is a thread with its own copy of each recorded player. Only the lane that has the *floor* runs, and it gives
that up only while it waits for such a player. So no other code has to be safe in threads.
"""

import resource
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from types import TracebackType
from typing import Generic, Self, TypeVar

from pipeline.parts import Part
from pipeline.run import own_players
from pipeline.support.messages import warn
from pipeline.support.processes import is_thread_at_work
from pipeline.support.waiting import unbroken
from sim.players.host import Host, Lane
from sim.players.own.supervisor import Supervisor
from sim.players.programs.program import Seats

T = TypeVar("T")
_OPEN_FILES = 4096
"""Each lane needs a few for each of its players."""


class _Floor:
    """Entering it makes a call: the lane gives up the floor until the reply has come."""

    def __init__(self) -> None:
        self.lock, self.calls, self.unanswered = threading.Lock(), 0, 0

    def __enter__(self) -> None:
        self.unanswered += 1
        self.lock.release()

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.lock.acquire()
        self.unanswered -= 1
        self.calls += kind is None


class Lanes(Generic[T]):
    def __init__(self, work: Iterator[Callable[[], T]], most: int) -> None:
        """Each lane takes the next piece of `work` as soon as it is free."""
        self._work, self._most = work, most
        self._floor, self._hosts, self._seats = _Floor(), dict[Part, Host](), list[Seats]()
        self._results: SimpleQueue[tuple[T] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._is_stopping = False
        self.running = 0
        """The lanes that have not yet ended."""
        self.fault: BaseException | None = None
        """The first that any lane has met. The others then finish what they have in hand."""

    def __enter__(self) -> Self:
        usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < usual < _OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(_OPEN_FILES, most) if most > 0 else _OPEN_FILES, most))
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.stop()
        for seat in [seat for seats in self._seats for seat in list(seats.values())]:
            seat.conversation.kill()
        for host in list(self._hosts.values()):
            host.kill() if self.running else host.close()

    @property
    def calls(self) -> int:
        """The shots and layouts that the recorded players have given."""
        return self._floor.calls

    @property
    def awaits_a_reply(self) -> bool:
        """Whether a call is unanswered. A lane that has had its reply, and only waits for a core, does not count."""
        return self._floor.unanswered > 0 and not any(map(is_thread_at_work, self._threads))

    @unbroken()
    def widen(self, lanes: int) -> None:
        """Starts more lanes, so that there have been so many."""
        for number in range(len(self._seats), min(lanes, self._most)):
            self._seats.append(Seats())
            self.running += 1
            self._threads.append(threading.Thread(target=self._run, args=(number,), daemon=True))
            self._threads[-1].start()

    def stop(self, fault: BaseException | None = None) -> None:
        """No lane begins anything new."""
        self.fault, self._is_stopping = self.fault or fault, True

    def finished(self, seconds: float) -> Iterator[T]:
        """Waits at most so long for a result, and yields all that have come."""
        with suppress(Empty):
            while True:
                result, seconds = self._results.get(timeout=seconds), 0
                if result:
                    yield result[0]
                else:
                    self.running -= 1

    def _run(self, number: int) -> None:
        seats = self._seats[number]
        with self._floor.lock:
            try:
                own_players.play_apart(number, seats, partial(self._supervisor, number), self._floor)
                while not self._is_stopping and (piece := next(self._work, None)):
                    self._results.put((piece(),))
            except BaseException as error:
                self.stop(error)
        seats.leave_all()
        self._results.put(None)

    def _supervisor(self, number: int, part: Part) -> Supervisor:
        if part not in self._hosts:
            self._hosts[part] = Host(lanes=self._most)
        return Supervisor(warn, partial(Lane, self._hosts[part], number))
