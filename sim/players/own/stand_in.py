"""What the stand-ins for a user's strategy and a user's placement have in common, outside the host."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from sim.players.own.dependencies import Found
from sim.players.own.messages import Effort, Subject
from sim.players.own.replays import Replays
from sim.players.own.supervisor import Killed, Supervisor

T = TypeVar("T")
_BATCH_GAMES = 4096
_FEWEST_VETTED, _MOST_VETTED = 2, 64
_VETTING_SECONDS = 0.1


class StandIn:
    """Does all that our own players do, by asking the host."""

    def __init__(self, supervisor: Supervisor, subject: Subject) -> None:
        self.name, self.rules = subject.code.name, subject.rules
        self._supervisor, self._subject = supervisor, subject
        self._replays = Replays(subject.code)
        self._games, self._seconds = 0, 0.0

    @property
    def seconds_per_game(self) -> float:
        """The mean time of its games so far."""
        return self._seconds / max(self._games, 1)

    @cached_property
    def remembers(self) -> bool:
        return self._ask(self._subject, "remembers")

    def dependencies(self) -> Found:
        return self._ask(self._subject, "dependencies")

    def _ask(self, subject: Subject, method: str, *arguments: Any) -> Any:
        return once_more_if_killed(partial(self._supervisor.ask, subject, self._respond, method, *arguments))

    def _respond(self, question: Any) -> Any:
        """Replies to what the host asks in the middle of a request. Only a strategy asks anything."""
        raise NotImplementedError

    def _count(self, games: int, effort: Effort) -> None:
        self._games += games
        self._seconds += effort.seconds

    def _vet(self, first_games: Callable[[Subject, int], np.ndarray], seconds: float) -> None:
        """Plays for so long. Then this copy, which has played, must give the same games as one that is new."""
        deadline, games = time.monotonic() + seconds, _FEWEST_VETTED
        of_this_copy = partial(first_games, self._subject)
        while games <= _BATCH_GAMES and time.monotonic() + games * self.seconds_per_game < deadline:
            self._replays.check(of_this_copy(games), of_this_copy, np.arange(games))
            games *= 4
        games = min(max(int(_VETTING_SECONDS / (self.seconds_per_game or 1)), _FEWEST_VETTED), _MOST_VETTED)
        new_copy = replace(self._subject, code=replace(self._subject.code, copy=1))
        self._replays.compare(of_this_copy(games), first_games(new_copy, games), np.arange(games))


def once_more_if_killed(request: Callable[[], T]) -> T:
    try:
        return request()
    except Killed:
        return request()


def batches(games: int) -> Iterator[slice]:
    """Splits so many games into the batches from which some are played again."""
    return (slice(start, min(start + _BATCH_GAMES, games)) for start in range(0, games, _BATCH_GAMES))
