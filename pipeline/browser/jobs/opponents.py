"""A strategy as a person's opponent, or as their adviser."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from pipeline.browser.shapes import shades
from pipeline.cells import Cell
from pipeline.errors import BadInput
from pipeline.run.duellist import Duellist, SeenShot
from pipeline.run.opponent import Opponent
from pipeline.run.trial import vet
from sim.engine.past import PastGame
from sim.game.match import Match, play
from sim.game.player import Start, Turn
from sim.game.referee import Fleet
from sim.rules import AnsweredShot, Layout, Square

_MOST_IN_PLAY = 16


class Stance(NamedTuple):
    """All that an `Opponent` follows from."""

    cell: Cell
    hunted: tuple[PastGame, ...] = ()
    hidden: tuple[PastGame, ...] = ()


_in_play: dict[tuple[Stance, Start], Duellist] = {}
"""Opponents are kept between moves, since one that can't be seeded would not come out the same again."""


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
    """Returns the adviser's shot at a real board."""
    square = _opponent(stance).after(shots).shoot()
    if square not in stance.cell.rules.squares() or square in dict(shots):
        raise BadInput(f"{stance.cell.strategy.name} would waste its shot, by calling no square that is left.")
    return square


def call(stance: Stance, start: Start, shots: tuple[SeenShot, ...], turn: Turn) -> list[Square]:
    """Returns the opponent's next shot in a duel, or the whole of its blind volley."""
    duellist = _in_play.pop((stance, start), None)  # If it fails, it is not put back.
    if not (duellist and duellist.can_follow(shots)):
        duellist = Duellist(_opponent(stance), start, is_recorded=stance.cell.strategy.is_recorded)
    duellist.follow(shots)
    squares = duellist.choose(turn)
    _in_play[stance, start] = duellist
    if len(_in_play) > _MOST_IN_PLAY:
        del _in_play[next(iter(_in_play))]
    return squares


def heat(stance: Stance, start: Start, shots: tuple[SeenShot, ...]) -> dict[str, Any]:
    """A recorded strategy has none, since asking for it would disturb its game."""
    if stance.cell.strategy.is_recorded:
        return {"shades": None}
    Duellist(opponent := _opponent(stance), start, is_recorded=False).follow(shots)
    return {"shades": shades(opponent.heat(), [(each.square, each.answer) for each in shots if each.is_own])}


def lessons(stance: Stance) -> dict[str, Any]:
    if not (learned := _opponent(stance).learned()):
        return {"lessons": None}
    return {"lessons": [each._asdict() for each in learned.lessons], "shares": learned.shares.tolist()}
