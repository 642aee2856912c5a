"""The stand-in for a user's strategy that is asked for one shot at a time. A recorded strategy needs no more."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import Any

import numpy as np

from sim.engine.past import Past
from sim.errors import SettingError
from sim.game.player import ONE_SHOT, Start, Turn
from sim.players.live import StrategyShooter, only_at
from sim.players.own.hosted_strategy import Event
from sim.players.own.messages import BuiltInWanted, Subject
from sim.players.own.stand_in import StandIn
from sim.players.own.supervisor import Supervisor
from sim.players.strategy import Strategy
from sim.rules import Answer, AnsweredShot, Rules, Square

BuiltIns = Callable[[str, Mapping[str, Any], Rules], tuple[str, dict[str, Any]]]
"""Takes the name of one of our strategies and some of its settings. It returns its module and all of its settings."""


def lend(built_ins: BuiltIns, rules: Rules, wanted: BuiltInWanted) -> tuple[str, dict[str, Any]] | str:
    try:
        return built_ins(wanted.name, dict(wanted.settings), rules)
    except SettingError as error:
        return str(error)


class MoveByMove(StandIn, Strategy):
    calling: AbstractContextManager[None] = nullcontext()
    """It is entered while the strategy is asked for a shot."""

    def __init__(self, supervisor: Supervisor, subject: Subject, built_ins: BuiltIns) -> None:
        super().__init__(supervisor, subject)
        self._built_ins, self.is_recorded, self.sees_race = built_ins, subject.code.is_recorded, subject.code.sees_race

    @cached_property
    def is_for_compiling(self) -> bool:
        return self._ask(self._subject, "is_for_compiling")

    def shooter(self, key: np.uint64, game: int = 0, past: Past | None = None) -> StrategyShooter:
        return _HostedShooter(self, key, game, past if past and past.games and self.remembers else None)

    def ask(self, method: str, *arguments: Any) -> Any:
        with self.calling:
            return self._ask(self._subject, method, *arguments)

    def _respond(self, question: Any) -> Any:
        return lend(self._built_ins, self.rules, question)


class _HostedShooter(StrategyShooter):
    """One game of a user's strategy, as a player of the plain match. Each request carries all that has happened."""

    def __init__(self, strategy: MoveByMove, key: np.uint64, game: int, past: Past | None) -> None:
        self._strategy, self._game = strategy, (key, game, past)
        self._events: list[Event] = []
        self._aimed: Square | None = None

    def _ask(self, *event: Any) -> Any:
        return self._strategy.ask("play_on", *self._game, (*self._events, event))

    def meet(self, start: Start) -> None:
        if self._strategy.sees_race:
            self._events.append(("meet", (start,)))

    def watch(self, square: Square, answer: Answer) -> None:
        if self._strategy.sees_race:
            self._events.append(("watch", (square, answer)))

    def shoot(self, turn: Turn = ONE_SHOT) -> Square:
        if not self._aimed:
            self._aimed = self._ask("shoot", (turn,))
            self._events.append(("shoot", (turn,)))
        return self._aimed

    def volley(self, turn: Turn) -> list[Square]:
        squares = self._ask("volley", (turn,))
        self._events.append(("volley", (turn,)))
        return squares

    def hear(self, square: Square, answer: Answer) -> None:
        self._events.append(("hear", (square, answer)))
        self._aimed = None

    def catch_up(self, shots: Sequence[AnsweredShot]) -> None:
        for square, answer in shots:
            if not self._aimed:
                self._events.append(("shoot", (ONE_SHOT,)))
            self.hear(square, answer)

    def heat(self) -> np.ndarray:
        if self._strategy.is_recorded:  # A heat map could take thousands of calls.
            return only_at(self._strategy.rules, self.shoot())
        return self._ask("heat", ())
