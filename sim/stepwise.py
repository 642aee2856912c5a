"""A game taken one shot at a time, for people to watch or to play."""

from typing import NamedTuple

import numpy as np

from sim import plugins
from sim.jit import new_record
from sim.layouts import encode
from sim.referee import BOARD, fire, is_legal, set_up
from sim.rng import game_key, stream
from sim.rules import STRIDE, Layout, Rules, Square
from sim.strategy import Strategy
from sim.view import MISS, SUNK, UNKNOWN, begin, new_view

_HEAT_DRAWS = 500


class Answer(NamedTuple):
    hit: bool
    sunk: bool = False
    ship: int | None = None
    """The ship that was named, if one was."""


class Target:
    """A hidden fleet that answers shots."""

    def __init__(self, rules: Rules, layout: Layout, key: int = 0) -> None:
        self.rules, self.layout = rules, layout
        self.answers: dict[Square, Answer] = {}
        self.view, self._board = new_view(rules), new_record(BOARD)
        set_up(self._board, self.view, encode([layout])[0])
        begin(self.view, np.uint64(key))

    @property
    def ships_afloat(self) -> int:
        return int(self._board.afloat)

    def fire(self, square: Square) -> Answer:
        """Answers a shot at a square of the board that has not been fired at."""
        fire(self._board, self.view, square[0] * STRIDE + square[1])
        answer = Answer(False)
        if self.view.last_answer != MISS:
            ship = int(self.view.hit_ships[self.view.hits - 1])
            answer = Answer(True, bool(self.view.last_answer == SUNK), None if ship == UNKNOWN else ship)
        self.answers[square] = answer
        return answer


class Shooter:
    """A strategy partway through a game of a stream. It fires as it would in `Strategy.play`."""

    def __init__(self, strategy: Strategy, layout: Layout, key: np.uint64, game: int = 0) -> None:
        self.target = Target(strategy.rules, layout, game_key(key, game))
        self._strategy, self._game, self._state = strategy, game, new_record(strategy.state_type)
        with plugins.blamed(strategy.module, lambda: game):
            strategy.start(self.target.view, self._state, strategy.params)

    def shoot(self) -> tuple[Square, Answer]:
        square = self._choose(self.target.view, self._state)
        return square, self.target.fire(square)

    def heat(self) -> np.ndarray:
        """The strategy's own scores for its next shot or, if it keeps none, an estimate of each square's chance."""
        strategy, rules = self._strategy, self._strategy.rules
        chances = np.zeros((rules.rows, rules.columns))
        for draw in range(_HEAT_DRAWS):
            view, state = self.target.view.copy(), self._state.copy()
            view.rng = stream("heat", draw)
            chances[self._choose(view, state)] += 1 / _HEAT_DRAWS
            if hasattr(strategy.module, "heat"):
                with plugins.blamed(strategy.module, lambda: self._game):
                    return np.asarray(strategy.module.heat(view, state, strategy.params), float).reshape(chances.shape)
        return chances

    def _choose(self, view: object, state: object) -> Square:
        with plugins.blamed(self._strategy.module, lambda: self._game):
            cell = int(self._strategy.choose(view, state, self._strategy.params))
        if not is_legal(view, cell):
            raise self._strategy.illegal_shot(cell, self._game)
        return divmod(cell, STRIDE)
