"""A program that shoots. It is sent the answers to its shots, and never the layout."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from sim.engine.games import Games
from sim.engine.past import Past, PastGame
from sim.game.player import ONE_SHOT, Start, Turn
from sim.game.referee import Fleet
from sim.players.live import StrategyShooter, only_at
from sim.players.programs import lines
from sim.players.programs.program import Program, Seat, series_of
from sim.players.programs.replies import BadReply, Replies
from sim.players.strategy import Strategy
from sim.rules import Answer, AnsweredShot, Square

T = TypeVar("T")


class ProgramStrategy(Program, Strategy):
    is_for_compiling = False

    @cached_property
    def replies(self) -> Replies:
        return Replies(self.rules)

    def shooter(self, key: np.uint64, game: int = 0, past: Past | None = None) -> StrategyShooter:
        return _ProgramShooter(self, key, game, None if past is None else past.games_of(self.rules, 0))

    def vet(self, sample: Callable[[int], np.ndarray], key: np.uint64, seconds: float, *, in_series: bool) -> None:
        """Raises PlayerError if its games can't be played again. `sample` gives the first so many layouts."""

        def first_games(games: int) -> np.ndarray:
            return self._play_plainly(sample(games), key, np.arange(games), self.rules.room, sinkings=False).calls

        self._vet(first_games, seconds, in_series)

    def play_numbered(
        self, layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, calls: int, sinkings: bool
    ) -> Games:
        def outcomes(games: Games) -> np.ndarray:
            return np.column_stack([games.shots, games.calls])

        def again(count: int) -> np.ndarray:
            return outcomes(self._play_plainly(kept[:count], key, numbers[:count], calls, sinkings))

        games, kept = self._play_plainly(layouts, key, numbers, calls, sinkings), layouts.copy()
        self._replays.check(outcomes(games), again, numbers)
        return games


class _ProgramShooter(StrategyShooter):
    """One game. It keeps all that it has heard, so that it can be told again if its process is used for another."""

    def __init__(self, program: ProgramStrategy, key: np.uint64, game: int, past: Sequence[PastGame] | None) -> None:
        self._program, self._key, self._game, self._past = program, key, game, past
        self._seat: Seat | None = None
        self._lines: list[str] = []
        self._called: dict[Square, None] = {}
        self._aimed: Square | None = None
        self._unanswered = 0

    def meet(self, start: Start) -> None:
        self._say(lines.about_duel(start))

    def shoot(self, turn: Turn = ONE_SHOT) -> Square:
        if self._aimed is None:
            self._aimed = self._read(self._program.replies.shot)
        return self._aimed

    def volley(self, turn: Turn) -> list[Square]:
        self._unanswered, seed = turn.size - turn.fired, lines.about_game(self._key, self._game)
        return self._read(self._program.replies.volley, self._unanswered, seed)

    def hear(self, square: Square, answer: Answer) -> None:
        if self._unanswered:
            self._unanswered -= 1
        elif self._aimed is None:  # Every answer follows a question, whoever chose the shot.
            self._say(lines.SHOOT)
        self._say(lines.about_shot(lines.ANSWER, square, answer))
        self._aimed = None
        if not answer.wasted:
            self._called[square] = None

    def watch(self, square: Square, answer: Answer) -> None:
        self._say(lines.about_shot(lines.WATCH, square, answer))

    def catch_up(self, shots: Sequence[AnsweredShot]) -> None:
        for square, answer in shots:
            self.hear(square, answer)

    def heat(self) -> np.ndarray:
        return only_at(self._program.rules, self.shoot())

    def _held_seat(self) -> Seat | None:
        seat = self._seat
        return seat if seat and seat.holder is self and seat.conversation.is_open else None

    def _say(self, line: str) -> None:
        self._lines.append(line)
        if seat := self._held_seat():
            _pass_on(seat, line)

    def _ask(self, line: str) -> str:
        seat = self._held_seat() or self._take_a_seat()
        with self._program.calling:
            reply = seat.conversation.ask(line)
        self._lines.append(line)
        return reply

    def _read(self, read: Callable[..., T], *arguments: Any) -> T:
        try:
            return read(self._ask, self._called, *arguments)
        except BadReply as bad:
            assert self._seat
            raise self._seat.conversation.fault(bad.what, bad.remedy) from None

    def _take_a_seat(self) -> Seat:
        program, series = self._program, series_of(self._game, self._past)
        seat = program.seat(self._key, series, self._follows)
        if series is not None and seat.game is None:  # A new process must first live through the series so far.
            for game, earlier in enumerate(self._past or (), series):
                retold, fleet = _ProgramShooter(program, self._key, game, None), Fleet(program.rules, earlier.layout)
                retold.catch_up([(square, fleet.fire(square)) for square in earlier.shots])
                retold._sit_at(seat)
        self._sit_at(seat)
        return seat

    def _sit_at(self, seat: Seat) -> None:
        seat.begin(self._key, self._game, self)
        self._seat = seat
        for line in self._lines:
            _pass_on(seat, line)

    def _follows(self, seat: Seat) -> bool:
        """Whether the process has just played the last game of this one's past."""
        if not (self._past and isinstance(seat.holder, _ProgramShooter) and seat.game == self._game - 1):
            return False
        shots = self._past[-1].shots
        return tuple(seat.holder._called)[: len(shots)] == shots


def _pass_on(seat: Seat, line: str) -> None:
    """The reply to a question is dropped, since the shot is known already."""
    if line.startswith("shoot "):
        seat.conversation.ask(line)
    else:
        seat.conversation.tell(line)
