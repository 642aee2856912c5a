"""A user's program, and the processes in which it plays.

One process plays any number of games that stand alone, and must forget each. A series gets a process of its own, so
that the program can remember within it, and can carry nothing into the next.
"""

import atexit
import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import numpy as np

from sim.engine.past import PastGame
from sim.errors import PlayerError
from sim.own_code import OwnCode
from sim.players.own.replays import OR_RECORD, Replays
from sim.players.programs import lines
from sim.players.programs.conversation import Conversation
from sim.rules import Rules

_MOST_PROCESSES = 6
"""A duel needs four at once. Beyond this many, the one that has been idle longest is ended."""
_FEWEST_VETTED, _MOST_VETTED = 2, 256
_USE_THE_SEED = "Start each game afresh, and take all its random numbers from the seed on the `game` line."


@dataclass
class Seat:
    """A process, and how far it has come."""

    conversation: Conversation
    series: int | None
    """The number of the first game of its series, if it plays one."""
    game: int | None = None
    """The game that it was last given."""
    holder: object = None
    """What that game is known by: its shooter, or a placement's earlier games."""

    def begin(self, key: np.uint64, game: int, holder: object = None) -> None:
        """Ends the game that the process is in, and begins this one."""
        if self.game is not None:
            self.conversation.tell(lines.END)
        self.game, self.holder = game, holder
        self.conversation.turn_to(game)
        self.conversation.tell(lines.about_game(key, game))

    def leave(self) -> None:
        self.conversation.tell(lines.END)
        self.conversation.finish()


class Seats(dict[tuple["Program", int], Seat]):
    """By the program and the stream that it plays on. The one that was used last comes last."""

    def leave_all(self) -> None:
        while self:
            self.popitem()[1].leave()


_SHARED_SEATS = Seats()
os.register_at_fork(after_in_child=_SHARED_SEATS.clear)
atexit.register(_SHARED_SEATS.leave_all)


class Program:
    """What a shooting program and a placing one have in common."""

    remembers = True
    """Within a series, any program may."""
    seats = _SHARED_SEATS
    """A program that plays in a thread of its own is given others."""
    calling: AbstractContextManager[None] = nullcontext()
    """It is entered while the program is asked for a shot or a layout."""

    def __init__(
        self,
        code: OwnCode,
        rules: Rules,
        settings: Mapping[str, str],
        folder: Callable[[], str],
        warn: Callable[[str], None],
    ) -> None:
        """`folder` says where to start it. It is asked each time, since the user may have built the program again."""
        self.name, self.rules = code.name, rules
        self._code, self._settings, self._folder, self._warn = code, settings, folder, warn
        self.seconds_per_game = 0.0
        """It is measured when the program is vetted."""
        self.start_afresh()

    def start_afresh(self) -> None:
        """Ends its processes, so that what it plays next depends on nothing that it has played."""
        remedy = f"{_USE_THE_SEED} To remember earlier games, play series, as with series=20."
        self._replays = Replays(self._code, remedy)
        for place in [place for place in self.seats if place[0] is self]:
            self.seats.pop(place).leave()

    def seat(self, key: np.uint64, series: int | None, can_go_on: Callable[[Seat], bool]) -> Seat:
        """Returns the process that plays on this stream, or a new one if that can't go on."""
        seat = self.seats.pop((self, int(key)), None)
        if seat and not (seat.conversation.is_open and seat.series == series and (series is None or can_go_on(seat))):
            seat.leave()
            seat = None
        while len(self.seats) >= _MOST_PROCESSES:
            self.seats.pop(next(iter(self.seats))).leave()
        self.seats[self, int(key)] = seat = seat or self._new_seat(series)
        return seat

    def _new_seat(self, series: int | None) -> Seat:
        conversation = Conversation(self._code, self._folder(), self._warn)
        conversation.tell(lines.about_rules(self.rules))
        for name, value in self._settings.items():
            conversation.tell(lines.about_setting(name, value), is_shown=False)  # It may be a secret.
        if series is not None:
            conversation.tell(lines.SERIES, is_shown=False)
        return Seat(conversation, series)

    def _vet(self, first_games: Callable[[int], np.ndarray], seconds: float, in_series: bool) -> None:
        """Plays for about so long. `first_games` gives a row of shots, or a layout, for each of so many games."""

        def afresh(games: int) -> np.ndarray:
            self.start_afresh()
            return first_games(games)

        if not np.array_equal(afresh(_FEWEST_VETTED), afresh(_FEWEST_VETTED)):
            raise PlayerError(
                f"The program of {self.name} plays the same game in two ways, so its results could never be "
                f"repeated. It may be seeding its random numbers from the clock. {_USE_THE_SEED} {OR_RECORD}"
            )
        began = time.perf_counter()
        first_games(_FEWEST_VETTED)
        self.seconds_per_game = (time.perf_counter() - began) / _FEWEST_VETTED
        if not in_series:
            games = min(max(int(seconds / 2 / self.seconds_per_game), _FEWEST_VETTED), _MOST_VETTED)
            self._replays.compare(afresh(games), first_games(games), np.arange(games))


def series_of(game: int, past: Sequence[PastGame] | None) -> int | None:
    """Returns the number of the first game of this game's series. A game that stands alone has no past at all."""
    return None if past is None else game - len(past)
