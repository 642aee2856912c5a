"""A cell's strategy and placement as one player, for a person to play against."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pipeline.cells import Cell
from pipeline.run import players
from sim.engine.past import Past, PastGame
from sim.game.player import ONE_SHOT, Player, Start, Turn
from sim.players.live import StrategyShooter
from sim.players.remembering import Learned
from sim.rules import Answer, AnsweredShot, Layout, Square


class Opponent(Player):
    """Plays one game of a series. It follows from the cell and the finished games, so it can be made again."""

    def __init__(self, cell: Cell, hunted: Sequence[PastGame] = (), hidden: Sequence[PastGame] = ()) -> None:
        """`hunted` are the person's fleets with its shots, and `hidden` its own fleets with the person's shots."""
        self._cell, self._hunted, self._hidden = cell, Past.of(cell.rules, hunted), tuple(hidden)
        self._strategy = players.strategy_of(cell.strategy, cell.rules)

    @cached_property
    def _shooter(self) -> StrategyShooter:
        return players.shooter_for(self._cell, self._strategy, self._hunted.games, self._hunted)

    def place(self) -> Layout:
        cell, game = self._cell, len(self._hidden)
        if game % cell.placement.keep:
            return self._hidden[-1].layout
        if not players.watches(cell):
            return cell.rules.decode(players.layouts_of(cell, {}, game, 1)[0])
        hide, past = players.hider_of(cell), Past.of(cell.rules, self._hidden)
        return cell.rules.decode(hide(players.layout_stream(cell), np.array([game]), past)[0])

    def shoot(self, turn: Turn = ONE_SHOT) -> Square:
        return self._shooter.shoot(turn)

    def volley(self, turn: Turn) -> list[Square]:
        return self._shooter.volley(turn)

    def meet(self, start: Start) -> None:
        self._shooter.meet(start)

    def watch(self, square: Square, answer: Answer) -> None:
        self._shooter.watch(square, answer)

    def hear(self, square: Square, answer: Answer) -> None:
        self._shooter.hear(square, answer)

    def heat(self) -> np.ndarray:
        return self._shooter.heat()

    def after(self, shots: Sequence[AnsweredShot]) -> StrategyShooter:
        """Returns its shooter as it is after these shots, whoever chose them."""
        self._shooter.catch_up(shots)
        return self._shooter

    def learned(self) -> Learned | None:
        """Returns what it expects of the person's next fleet, if its strategy can say."""
        return self._strategy.learned(self._hunted)
