"""A cell's strategy and placement as one opponent, for a person who plays it a series."""

from collections.abc import Sequence

import numpy as np

from pipeline.cells import Cell
from pipeline.parts import Part
from pipeline.run import players
from sim.engine.past import Past, PastGame
from sim.plugins.live import AnyShooter
from sim.plugins.remembering import Learned
from sim.rules import AnsweredShot, Layout


class Opponent:
    """It follows from the cell and the finished games alone, so it can be made again from those."""

    def __init__(self, cell: Cell, hunted: Sequence[PastGame] = (), hidden: Sequence[PastGame] = ()) -> None:
        """`hunted` are the person's fleets with its shots, and `hidden` its own fleets with the person's shots."""
        self._cell, self._hunted, self._hidden = cell, list(hunted), list(hidden)
        self._strategy = players.strategy_of(cell.strategy, cell.rules)

    def remember(self, hunted: PastGame, hidden: PastGame) -> None:
        self._hunted.append(hunted)
        self._hidden.append(hidden)

    def layout(self) -> Layout:
        """Its fleet for the next game."""
        cell, game = self._cell, len(self._hidden)
        if game % cell.placement.keep:
            return self._hidden[-1].layout
        if not players.watches(cell):
            return cell.rules.decode(players.layouts_of(cell, {}, game, 1)[0])
        hide, past = players.hider_of(cell), Past.of(cell.rules, self._hidden)
        return cell.rules.decode(hide(players.layout_stream(cell), np.array([game]), past)[0])

    def shooter(self, shots: Sequence[AnsweredShot] = ()) -> AnyShooter:
        """For the next game, after these shots."""
        past = Past.of(self._cell.rules, self._hunted)
        shooter = self._strategy.shooter(players.shot_stream(self._cell), past.games, past)
        return caught_up(shooter, self._cell.strategy, shots)

    def learned(self) -> Learned | None:
        """What it expects of the person's next fleet, if its strategy can say."""
        return self._strategy.learned(Past.of(self._cell.rules, self._hunted))


def caught_up(shooter: AnyShooter, strategy: Part, shots: Sequence[AnsweredShot]) -> AnyShooter:
    """A new shooter, as it is after these shots, whoever chose them."""
    for square, answer in shots:
        if not strategy.own:  # Its enclosure catches up by itself, and only if it has to.
            shooter.aim()
        shooter.hear(square, answer)
    return shooter
