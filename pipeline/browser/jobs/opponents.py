"""A strategy as a person's opponent, or as their adviser."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from pipeline.browser.shapes import shades
from pipeline.cells import Cell
from pipeline.run.opponent import Opponent
from pipeline.run.trial import vet
from sim.engine.past import PastGame
from sim.game.match import Match, play
from sim.game.referee import Fleet
from sim.rules import AnsweredShot, Layout, Square


class Stance(NamedTuple):
    """All that an `Opponent` follows from."""

    cell: Cell
    hunted: tuple[PastGame, ...] = ()
    hidden: tuple[PastGame, ...] = ()


@lru_cache(maxsize=64)
def get_ready(cell: Cell) -> None:
    """Compiles all that a match will need, so that no later move waits. With one seed, that is done once."""
    vet([cell])
    opponent = Opponent(cell)
    game = PastGame(opponent.place(), tuple(cell.rules.squares()))
    if cell.series > 1:
        opponent = Opponent(cell, [game], [game])
        opponent.place()
    opponent.learned()
    play(Match(Fleet(cell.rules, game.layout)), [opponent], 1)


def _opponent(stance: Stance) -> Opponent:
    get_ready(replace(stance.cell, seed=0))
    return Opponent(*stance)


def hide(stance: Stance) -> Layout:
    return _opponent(stance).place()


def aim(stance: Stance, shots: tuple[AnsweredShot, ...]) -> Square:
    return _opponent(stance).after(shots).shoot()


def heat(stance: Stance, shots: tuple[AnsweredShot, ...]) -> dict[str, Any]:
    return {"shades": shades(_opponent(stance).after(shots).heat(), shots)}


def lessons(stance: Stance) -> dict[str, Any]:
    if not (learned := _opponent(stance).learned()):
        return {"lessons": None}
    return {"lessons": [each._asdict() for each in learned.lessons], "shares": learned.shares.tolist()}
