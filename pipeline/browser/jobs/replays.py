"""A stored game, played again, and another strategy on the same fleet."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from pipeline.browser import shapes
from pipeline.cells import Cell
from pipeline.config.keys.settings import build_settings
from pipeline.errors import BadInput
from pipeline.parts import Part
from pipeline.run import held_out, players
from pipeline.run.recalling import Recalled
from pipeline.run.session import Session
from pipeline.run.trial import vet
from sim.engine.past import Past
from sim.game.match import Match, play
from sim.game.player import Recorded, Shooter
from sim.game.referee import Fleet
from sim.players.live import StrategyShooter, only_at
from sim.rules import AnsweredShot

MOST_SEARCHED = 100_000_000
STORE_PATIENCE_SECONDS = 5


class Source(NamedTuple):
    store: str
    cell: Cell
    label: str


class _Hunt(NamedTuple):
    cell: Cell
    game: int
    layout: np.ndarray
    past: Past
    code: str
    """The fingerprint under which the game is stored."""

    def shooter(self, shots: Sequence[AnsweredShot] = ()) -> StrategyShooter:
        """Returns this game's shooter, as it is after these shots."""
        strategy = held_out.strategy_for(self.cell, self.layout)
        shooter = players.shooter_for(self.cell, strategy, self.game, self.past)
        shooter.catch_up(shots)
        return shooter

    def heat(self, shots: Sequence[AnsweredShot], after: int) -> np.ndarray:
        if self.cell.strategy.is_recorded:
            return only_at(self.cell.rules, shots[after][0])
        return self.shooter(shots[:after]).heat()


def _recalled(source: Source) -> Recalled:
    settings = build_settings({"store": [source.store], "cluster.patience": [STORE_PATIENCE_SECONDS]})
    return Recalled.of(Session(settings), source.cell, source.label)


def _shots(cell: Cell, layout: np.ndarray, shooter: Shooter) -> list[AnsweredShot]:
    """Plays a whole game. A wasted shot is at NOWHERE."""
    fleet = Fleet(cell.rules, cell.rules.decode(layout))
    answers = [move.answer for move in play(Match(fleet), [shooter])]
    return list(zip(fleet.calls, answers, strict=True))


@lru_cache(maxsize=16)
def _stored(source: Source, game: int) -> tuple[_Hunt, list[AnsweredShot]]:
    """The shots are those that were checked against the store."""
    recalled = _recalled(source)
    (((layouts, played),),) = recalled.again([recalled.pick(str(game), recalled.record.games)])
    hunt = _Hunt(recalled.job.sides[0], game, layouts[0], recalled.past_of(game), recalled.record.code)
    return hunt, _shots(hunt.cell, hunt.layout, Recorded(played.squares(0)))


@lru_cache(maxsize=16)
def _played(source: Source, game: int, other: Part | None) -> tuple[_Hunt, list[AnsweredShot]]:
    hunt, shots = _stored(source, game)
    if not other:
        return hunt, shots
    hunt = hunt._replace(cell=replace(hunt.cell, strategy=other))
    vet([hunt.cell])
    return hunt, _shots(hunt.cell, hunt.layout, hunt.shooter())


def whole_game(source: Source, wanted: str, beside: Part | None) -> dict[str, Any]:
    recalled, rules = _recalled(source), source.cell.rules
    if (games := recalled.record.games) > MOST_SEARCHED and not wanted.isdecimal():
        raise BadInput(f"This page searches up to {MOST_SEARCHED:,} games. Give a number, or use the command `replay`.")
    game = recalled.pick(wanted, games)
    played = [_played(source, game, other) for other in dict.fromkeys([None, beside])]
    return {
        "game": game,
        "code": played[0][0].code,
        "rules": shapes.of_rules(rules),
        "hunts": [shapes.of_hunt(rules, shots, rules.decode(hunt.layout)) for hunt, shots in played],
    }


def heat(source: Source, code: str, game: int, beside: Part | None, after: int) -> list[Any]:
    """Returns each shooter's heat map after so many shots, in the game that was shown with this `code`."""
    played = [_played(source, game, other) for other in dict.fromkeys([None, beside])]
    if played[0][0].code != code:
        raise BadInput("This cell has been played again since your files changed. Press Replay to see the new game.")
    return [
        shapes.shades(hunt.heat(shots, after), shots[:after]) if after < len(shots) else None for hunt, shots in played
    ]
