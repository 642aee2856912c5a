"""Where a strategy would fire next, as squares and in words."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pipeline.cells import Cell
from pipeline.run.opponent import Opponent
from pipeline.studies.advice.outlook import Outlook, percent
from pipeline.support.activity import busy
from pipeline.support.messages import counted, listed
from pipeline.support.waiting import interruptibly
from sim.game.player import Shooter, Turn
from sim.rules import NOWHERE, AnsweredShot, Square, square_name

Chosen = TypeVar("Chosen")


def next_shot(cell: Cell, shots: Sequence[AnsweredShot]) -> Square:
    """Where the cell's strategy would fire, whoever fired these shots."""
    return _asked(cell, shots, lambda shooter: shooter.shoot())


def next_turn(cell: Cell, outlook: Outlook, volley: int | None) -> list[Square]:
    """Returns one shot, or a blind volley that is cut to the shots and squares left. A wasted shot is NOWHERE."""
    if volley is None:
        aims = [next_shot(cell, outlook.calls)]
    else:
        turn = Turn(min(volley, outlook.largest_volley), is_blind=True)
        aims = _asked(cell, outlook.calls, lambda shooter: shooter.volley(turn))
    unfired = set(outlook.rules.squares()).difference(dict(outlook.shots))
    return [aim if aim in unfired and aim not in aims[:at] else NOWHERE for at, aim in enumerate(aims)]


def _asked(cell: Cell, shots: Sequence[AnsweredShot], ask: Callable[[Shooter], Chosen]) -> Chosen:
    def aim() -> Chosen:
        return ask(Opponent(cell).after(shots))

    with busy(f"Getting {cell.strategy.name} ready"):
        return aim() if cell.strategy.own_codes else interruptibly(aim)


def turn_in_words(outlook: Outlook, shooter: str, aims: Sequence[Square]) -> list[str]:
    if not (squares := [aim for aim in aims if aim != NOWHERE]):
        return [f"{shooter} would waste its turn, by calling no square that is left."]
    if len(aims) == 1:
        return [*filter(None, [outlook.aim_in_words(shooter, aims[0]), outlook.why_not_likeliest(shooter, aims[0])])]
    about = "" if outlook.count.is_exact else "about "
    called = listed(f"{square_name(aim)} ({about}{percent(outlook.chance(aim))})" for aim in squares)
    wasted = f", and waste {counted(len(aims) - len(squares), 'shot')}" if len(squares) < len(aims) else ""
    return [
        f"In a blind volley of {len(aims)}, {shooter} would call {called}{wasted}.",
        "Those are the chances of a hit before any of the volley is answered.",
    ]
