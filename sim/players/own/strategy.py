"""The stand-in for a user's strategy. It keeps the fleets, and sends the host nothing but answers.

A message between processes costs far more than a quick move, so quick strategies play many games side by side. That
must give the games that they would play one at a time. Code for which it doesn't, because its games share a global
variable or generator, plays one game at a time from then on.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from sim.engine.games import Games
from sim.engine.layouts import dealt
from sim.engine.past import Past
from sim.engine.rng import stream
from sim.engine.series import Hunter
from sim.errors import PlayerError
from sim.fast.side_by_side import Referee
from sim.players.matches import solo_games
from sim.players.own.dependencies import Found
from sim.players.own.messages import BuiltInWanted, Effort, Subject
from sim.players.own.move_by_move import BuiltIns, MoveByMove
from sim.players.own.stand_in import batches, once_more_if_killed
from sim.players.own.supervisor import Supervisor
from sim.players.steps import illegal_shot

_MOST_AT_ONCE = 1024
_SECONDS_AT_ONCE = 0.1
"""As many games are played side by side as take about this long."""
_PROVING_GAMES, _PROVING_SECONDS = 1024, 1.0
"""Until so many games have been played side by side, or for so long, each is played again in other company."""


@dataclass(frozen=True)
class _Batch:
    """Some games that are to be played."""

    layouts: np.ndarray
    key: np.uint64
    numbers: np.ndarray
    most_shots: int
    past: Past | None = None

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice) -> "_Batch":
        return _Batch(self.layouts[rows], self.key, self.numbers[rows], self.most_shots, self.past and self.past[rows])


class OwnStrategy(MoveByMove):
    def __init__(self, supervisor: Supervisor, subject: Subject, built_ins: BuiltIns) -> None:
        super().__init__(supervisor, subject, built_ins)
        self._referee = Referee(self.rules, _MOST_AT_ONCE)
        self._plays_alone = subject.code.debug
        self._at_once = 1
        self._proved_games, self._proved_seconds = 0, 0.0

    def dependencies(self) -> Found:
        def trial() -> Found:
            layouts = dealt(self.rules)(stream("trial", "layouts"), 0, 1)
            self._referee.begin(layouts, np.arange(1), self.rules.cells)
            return self._supervisor.ask(self._subject, self._respond, "dependencies")

        return once_more_if_killed(trial)

    def hunter(self, series: int) -> Hunter:
        def hunt(layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, past: Past) -> Games:
            return self.play_numbered(layouts, key, numbers, self.rules.room, True, past if self.remembers else None)

        return hunt

    def vet(self, sample: Callable[[int], np.ndarray], key: np.uint64, seconds: float, *, in_series: bool) -> None:
        """Raises PlayerError if its games depend on one another, even in a series. `sample` gives the first layouts."""

        def first_games(subject: Subject, games: int) -> np.ndarray:
            return self._play(subject, _Batch(sample(games), key, np.arange(games), self.rules.room)).calls

        self._vet(first_games, seconds)

    def play_numbered(
        self,
        layouts: np.ndarray,
        key: np.uint64,
        numbers: np.ndarray,
        calls: int,
        sinkings: bool,
        past: Past | None = None,
    ) -> Games:
        whole = _Batch(np.array(layouts, np.int16, order="C"), np.uint64(key), numbers, calls or self.rules.room, past)
        asked, parts = Games.blank(self.rules, numbers[:0], calls, sinkings), []
        for rows in batches(len(whole)):
            games = self._play(self._subject, whole[rows])
            self._replays.check(games.calls, partial(self._calls_again, whole[rows]), numbers[rows])
            ships = asked.sunk_at.shape[1]
            parts.append(replace(games, calls=games.calls[:, :calls].copy(), sunk_at=games.sunk_at[:, :ships]))
        return Games.joined(parts or [asked])

    def _calls_again(self, batch: _Batch, games: int) -> np.ndarray:
        return self._play(self._subject, batch[:games]).calls

    def _play(self, subject: Subject, batch: _Batch) -> Games:
        if self.rules.wastes:  # The compiled referee wastes no shot.
            return self._one_by_one(subject, batch)
        parts, done = [], 0
        while done < len(batch):
            group = batch[done : done + (1 if self._plays_alone else self._at_once)]
            if len(group) == 1:
                parts.append(once_more_if_killed(partial(self._side_by_side, subject, group)))
            elif games := self._if_sound(subject, group):
                parts.append(games)
            else:
                self._plays_alone = True
                continue
            done += len(group)
        return Games.joined(parts)

    def _one_by_one(self, subject: Subject, batch: _Batch) -> Games:
        plain, past = MoveByMove(self._supervisor, subject, self._built_ins), batch.past
        shooters = (
            plain.shooter(batch.key, game, past and past[row : row + 1])
            for row, game in enumerate(batch.numbers.tolist())
        )
        games = solo_games(self.rules, batch.layouts, batch.numbers, shooters, batch.most_shots, sinkings=True)
        self._count(len(batch), Effort(games.seconds, games.seconds))
        return games

    def _if_sound(self, subject: Subject, group: _Batch) -> Games | None:
        """Plays several games side by side. Returns None if they may have affected one another.

        A fault counts as that too. If it is the code's own, it comes back when its game is played alone.
        """
        try:
            games = once_more_if_killed(partial(self._side_by_side, subject, group))
            if self._proved_games >= _PROVING_GAMES or self._proved_seconds >= _PROVING_SECONDS:
                return games
            for rows in _doubling(len(group)):
                if not np.array_equal(self._side_by_side(subject, group[rows]).calls, games.calls[rows]):
                    return None
        except PlayerError:
            return None
        self._proved_games += len(group)
        self._proved_seconds += games.seconds
        return games

    def _side_by_side(self, subject: Subject, group: _Batch) -> Games:
        referee = self._referee
        referee.begin(group.layouts, group.numbers, group.most_shots)
        effort = self._supervisor.ask(subject, self._respond, "play", group.key, group.numbers, group.past)
        if referee.illegal_shot:
            raise illegal_shot(self.name, self.rules, *referee.illegal_shot)
        if effort.drew_globally or not referee.is_over:
            raise PlayerError(f"{self.name} did not play game {group.numbers[0]} by the rules. Only read the view.")
        self._count(len(group), effort)
        self._at_once = min(max(int(_SECONDS_AT_ONCE * len(group) / effort.own_seconds), 1), _MOST_AT_ONCE)
        return replace(referee.games, seconds=effort.own_seconds)

    def _respond(self, question: bytes | BuiltInWanted) -> Any:
        return self._referee.answer(question) if isinstance(question, bytes) else super()._respond(question)


def _doubling(games: int) -> list[slice]:
    """Splits so many games into groups of 1, 2, 4 and so on."""
    return [slice(2**power - 1, 2 ** (power + 1) - 1) for power in range(games.bit_length())]
