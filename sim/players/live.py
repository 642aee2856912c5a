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
from sim.game.player import ONE_SHOT, Shooter, Turn
from sim.players.levelling import levelled
from sim.players.steps import Steps, illegal_shot
from sim.rules import STRIDE, Answer, AnsweredShot, Rules, Square, square_code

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
    chances[square] = 1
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

    def __init__(self, steps: Steps, views: np.ndarray, game: int) -> None:
        self._steps, self._game = steps, game
        self.view, self._shown = first_of(views), steps.shown(views)
        self._first_rng = self.view.rng
        self._aimed: Square | None = None
        self._start()

    @classmethod
    def for_game(cls, steps: Steps, key: np.uint64, game: int) -> "LocalShooter":
        views = new_views(steps.rules)
        begin(first_of(views), np.uint64(game_key(key, game)))
        return cls(steps, views, game)

    def _start(self) -> None:
        self._state = self._steps.new_state()
        self._steps.start(self._shown, self._state, self._steps.params)

    def _start_again(self) -> None:
        """Forgets its plans. What it drew for the whole game comes out the same."""
        kept, self.view.rng = self.view.rng, self._first_rng
        self._start()
        self.view.rng = kept

    def shoot(self, turn: Turn = ONE_SHOT) -> Square:
        self._aimed = self._choose(self._state)
        return self._aimed

    def hear(self, square: Square, answer: Answer) -> None:
        tell(self.view, square, answer)
        if square != self._aimed:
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
            counts[self._choose(self._state.copy())] += 1
            draws += 1
            deadline = min(deadline, time.monotonic() + _PYTHON_SECONDS)  # The first choice may have had to compile.
        return counts

    def _choose(self, state: Any) -> Square:
        code = int(self._steps.choose(self._shown, state, self._steps.params))
        if not is_legal(self.view, code):
            raise illegal_shot(self._steps.name, self._steps.rules, code, self._game)
        return divmod(code, STRIDE)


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
