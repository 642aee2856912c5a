"""A strategy in the middle of one game. It is told the answers, and never sees the fleet, which may be a real one."""

import math
import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Protocol

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import first_of, new_records
from sim.engine.referee import is_legal
from sim.engine.rng import game_key, stream
from sim.engine.view import View, begin, new_views, tell
from sim.engine.volleys import NO_CHOICE, shot_by_shot, take_back
from sim.game.player import ONE_SHOT, Shooter, Start, Turn
from sim.players.levelling import levelled
from sim.players.race import RaceWatch
from sim.players.steps import Steps, illegal_shot
from sim.rules import MAX_SHIPS, NOWHERE, STRIDE, Answer, AnsweredShot, Rules, Square, SquareCode, square_code

_COMPILED_DRAWS, _PYTHON_DRAWS = 5_000, 50
"""For a heat map, a strategy chooses this many times for each square that it is seen to choose."""
_MOST_DRAWS, _PYTHON_SECONDS = 300_000, 2.0
_NEGLIGIBLE = 0.05
_HEAT_STREAM = stream("heat")


class StrategyShooter(Shooter, Protocol):
    """Given the same answers, it fires as it would in that game of its strategy's `play`.

    If it hears of a shot that it did not choose, it forgets its plans and takes up the game as the board stands.
    """

    def catch_up(self, shots: Sequence[AnsweredShot]) -> None:
        """Goes through these shots as if it had been asked for each, whoever chose them."""

    def heat(self) -> np.ndarray:
        """Returns its own scores for its next shot or, if it keeps none, an estimate of each square's chance."""


def only_at(rules: Rules, square: Square) -> np.ndarray:
    """Returns the heat map of a shooter that says nothing but where it will fire."""
    chances = np.zeros((rules.rows, rules.columns))
    chances[square] = square != NOWHERE
    return chances


class Retold(StrategyShooter):
    """Stands in for a recorded strategy, in a game that it has played already."""

    def __init__(self, rules: Rules, squares: Sequence[Square]) -> None:
        self._rules, self._squares, self._fired = rules, squares, 0

    def shoot(self, turn: Turn = ONE_SHOT) -> Square:
        return self._squares[self._fired]

    def hear(self, square: Square, answer: Answer) -> None:
        self._fired += 1

    def catch_up(self, shots: Sequence[AnsweredShot]) -> None:
        self._fired += len(shots)

    def heat(self) -> np.ndarray:
        return only_at(self._rules, self.shoot())


class LocalShooter(StrategyShooter):
    """A strategy's functions, run in this process on the game in an array of one view."""

    def __init__(self, steps: Steps, views: np.ndarray, game: int | None) -> None:
        self._steps, self._game, self._views = steps, game, views
        self.view, self._shown = first_of(views), steps.shown(views)
        self._first_rng = self.view.rng
        self._aimed: Square | None = None
        self._called: list[Square] = []
        """The squares of a blind volley that have not been answered yet."""
        self._was_misled = False
        self._race = RaceWatch(views) if steps.sees_race else None
        self._start()

    @classmethod
    def for_game(cls, steps: Steps, key: np.uint64, game: int, *, is_numbered: bool = True) -> "LocalShooter":
        """Unless it `is_numbered`, its faults don't name the game."""
        views = new_views(steps.rules)
        _begin(views, np.uint64(key), game)
        return cls(steps, views, game if is_numbered else None)

    def _start(self) -> None:
        self._state = self._steps.new_state()
        self._steps.start(self._shown, self._state, self._steps.params)

    def _start_again(self) -> None:
        """Forgets its plans. What it drew for the whole game comes out the same."""
        kept, self.view.rng = self.view.rng, self._first_rng
        self._start()
        self.view.rng = kept

    def meet(self, start: Start) -> None:
        if self._race:
            self._race.meet(start)

    def watch(self, square: Square, answer: Answer) -> None:
        if self._race:
            self._race.watch(square, answer)

    def shoot(self, turn: Turn = ONE_SHOT) -> Square:
        if self._race:
            self._race.take_turn(turn)
        self._aimed = self._choose(self._state)
        return self._aimed

    def volley(self, turn: Turn) -> list[Square]:
        if self._race:
            self._race.take_turn(turn)
        self._called = self._volley(self._state, turn.size - turn.fired)
        return list(self._called)

    def _volley(self, state: Any, size: int) -> list[Square]:
        """A view that the volley's own misses have made impossible may be more than a user's `choose` can bear."""

        def choose(*_: Any) -> SquareCode:
            try:
                return steps.choose(self._shown, state, steps.params)
            except Exception:
                if not self.view.supposed:
                    raise
                return NO_CHOICE

        steps, cells = self._steps, np.full(MAX_SHIPS, NO_CHOICE)
        if steps.volley:
            steps.volley(self._shown, state, steps.params, size, cells)
        else:
            shot_by_shot(choose)(self.view, state, steps.params, size, cells)
        take_back(self.view)
        codes = cells[:size].tolist()
        return [self._square(code, is_repeat=code in codes[:shot]) for shot, code in enumerate(codes)]

    def hear(self, square: Square, answer: Answer) -> None:
        tell(self._views, square, answer)
        if self._called and square == self._called.pop(0):
            # Our strategies' states count on the misses that were supposed. A user's may hold its only list of squares.
            self._was_misled |= answer.hit and self._steps.is_ours and not self._steps.volley
            if self._was_misled and not self._called:
                self._was_misled = False
                self._start_again()
        elif square != self._aimed:
            self._start_again()

    def catch_up(self, shots: Sequence[AnsweredShot]) -> None:
        for square, answer in shots:
            self.shoot()
            self.hear(square, answer)

    def heat(self) -> np.ndarray:
        steps, kept = self._steps, self.view.rng
        try:
            if not steps.heat:
                return self._chances()
            self.view.rng = stream("heat", 0)
            self._choose(state := self._state.copy())
            scores = np.asarray(steps.heat(self._shown, state, steps.params), float)
            return scores.reshape(steps.rules.rows, steps.rules.columns)
        finally:
            self.view.rng = kept

    def _chances(self) -> np.ndarray:
        """Estimates each square's chance of being the next shot. Those that the draws can't tell apart share one."""
        rules = self._steps.rules
        counts = self._compiled_choices() if hasattr(self._steps.choose, "py_func") else self._python_choices()
        is_open = np.array([is_legal(self.view, square_code(square)) for square in rules.squares()])
        counts, chances = counts[:, : rules.columns].ravel(), np.zeros(rules.cells)
        if not counts.any():  # It would only waste its shot.
            return chances.reshape(rules.rows, rules.columns)
        chances[is_open] = levelled(counts[is_open])
        chances[(counts == 0) & (chances < _NEGLIGIBLE * chances.max())] = 0
        return (chances / chances.sum()).reshape(rules.rows, rules.columns)

    def _compiled_choices(self) -> np.ndarray:
        counts, states = np.zeros((self._steps.rules.rows, STRIDE), np.int64), new_records(self._state.dtype, 2)
        states[0], draws = self._state, 0
        while draws < (wanted := min(_COMPILED_DRAWS * max(int(np.count_nonzero(counts)), 1), _MOST_DRAWS)):
            _choosing_loop(self._steps.choose)(self.view, states, self._steps.params, draws, wanted, counts.ravel())
            draws = wanted
        return counts

    def _python_choices(self) -> np.ndarray:
        counts, draws, deadline = np.zeros((self._steps.rules.rows, STRIDE), np.int64), 0, math.inf
        while draws < _PYTHON_DRAWS * max(int(np.count_nonzero(counts)), 1) and time.monotonic() < deadline:
            self.view.rng = stream("heat", draws)
            if (square := self._choose(self._state.copy())) != NOWHERE:
                counts[square] += 1
            draws += 1
            deadline = min(deadline, time.monotonic() + _PYTHON_SECONDS)  # The first choice may have had to compile.
        return counts

    def _choose(self, state: Any) -> Square:
        return self._square(int(self._steps.choose(self._shown, state, self._steps.params)))

    def _square(self, code: SquareCode, *, is_repeat: bool = False) -> Square:
        if not is_repeat and abs(code) < 2**63 and _is_legal(self._views, code):
            return divmod(code, STRIDE)
        if self._steps.rules.wastes:
            return NOWHERE
        raise illegal_shot(self._steps.name, self._steps.rules, code, self._game)


@kernel
def _begin(views: np.ndarray, key: np.uint64, game: int) -> None:
    begin(views[0], np.uint64(game_key(key, game)))


@kernel
def _is_legal(views: np.ndarray, code: SquareCode) -> bool:
    return is_legal(views[0], code)


@cache
def _choosing_loop(choose: Callable[..., int]) -> Callable[..., None]:
    def count_choices(view: View, states: np.ndarray, params: Any, first: int, stop: int, counts: np.ndarray) -> None:
        """Each choice is made on a new copy of `states[0]`."""
        for draw in range(first, stop):
            states[1], view.rng = states[0], game_key(_HEAT_STREAM, draw)
            cell = choose(view, states[1], params)
            if is_legal(view, cell):
                counts[cell] += 1

    count_choices.__qualname__ = f"count_choices_{choose.__module__}"
    return kernel(count_choices)
