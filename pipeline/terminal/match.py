"""A person against a strategy."""

import re

from rich.console import Console

from pipeline import worker
from pipeline.cells import Cell
from pipeline.errors import BadInput
from pipeline.progress import counted
from pipeline.terminal.boards import LEGEND, board, show_boards, spoken
from sim.errors import SettingError
from sim.layouts import dealt
from sim.rng import stream
from sim.rules import Layout, Position, Rules, Square, square_name
from sim.stepwise import Shooter, Target


class _Quit(Exception):
    """The person has had enough, or the input has ended."""


def _ask(prompt: str) -> str:
    try:
        reply = input(prompt).strip()
    except EOFError:
        raise _Quit from None
    if reply.lower() in ("q", "quit", "exit"):
        raise _Quit
    return reply


def match(cell: Cell, *, salvo: bool) -> None:
    if worker.needs_study(cell):
        raise BadInput(
            f"placement={cell.placement.name} has to study a strategy, and can't study you. Try placement=ring."
        )
    rules, console = cell.rules, Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    theirs = Target(rules, rules.decode(worker.layouts_of(cell, {}, 0, 1)[0]))
    strategy = worker.strategy_of(cell.strategy, rules)
    console.print(f"You against {cell.strategy.name}{', in Salvo turns' * salvo}. {LEGEND}. Type quit to stop.")
    try:
        shooter = Shooter(strategy, _own_layout(console, rules, cell.seed), worker.shot_stream(cell))
        ending = _take_turns(console, theirs, shooter, cell.strategy.name, salvo)
    except _Quit:
        ending = "\nGame abandoned."
    else:
        _show(console, theirs, shooter.target, reveal=True)
    console.print(f"{ending} For the same fleet again, add seed={cell.seed}.")


def _own_layout(console: Console, rules: Rules, seed: int) -> Layout:
    while (reply := _ask("Place your ships by hand, or at random? [h/R] ").lower()[:1]) not in ("h", "r", ""):
        console.print("Type h or r.")
    if reply != "h":
        return rules.decode(dealt(rules)(stream("person", seed), 0, 1)[0])
    placed: dict[int, Position] = {}
    while (ship := len(placed)) < len(rules.fleet):
        show_boards(console, [("Your fleet", board(rules, {}, layout=tuple(placed.values())))])
        reply = _ask(f"{rules.ship_names[ship]}, length {rules.fleet[ship]}. Give its two ends, or undo: ")
        ends = re.findall(r"[A-Za-z]\s*-?\s*\d+", reply)
        try:
            if reply.lower() == "undo":
                placed.pop(ship - 1, None)
            elif len(ends) in (1, 2):
                position = Position.between(rules.parse_square(ends[0]), rules.parse_square(ends[-1]))
                rules.check_ship(ship, position, placed)
                placed[ship] = position
            else:
                console.print(
                    f"Give two cells, such as {str(next(rules.positions(rules.fleet[ship]))).replace('-', ' ')}."
                )
        except SettingError as error:
            console.print(str(error))
    return tuple(placed.values())


def _show(console: Console, theirs: Target, yours: Target, *, reveal: bool = False) -> None:
    shots = board(theirs.rules, theirs.answers, layout=theirs.layout if reveal else ())
    console.print()
    show_boards(
        console, [("Your shots", shots), ("Your fleet", board(yours.rules, yours.answers, layout=yours.layout))]
    )


def _take_turns(console: Console, theirs: Target, shooter: Shooter, name: str, salvo: bool) -> str:
    rules, yours = theirs.rules, shooter.target
    while True:
        _show(console, theirs, yours)
        volley = yours.ships_afloat if salvo else 1
        for shot in range(1, volley + 1):
            square = _call(console, theirs, f"Your shot {shot} of {volley}: " if salvo else "Your shot: ")
            console.print(f"{square_name(square)}: {spoken(rules, theirs.fire(square))}")
            if not theirs.ships_afloat:
                return f"You win, in {counted(len(theirs.answers), 'shot')}."
        for _ in range(theirs.ships_afloat if salvo else 1):
            square, answer = shooter.shoot()
            console.print(f"{name} calls {square_name(square)}: {spoken(rules, answer)}")
            if not yours.ships_afloat:
                return f"{name} wins, in {counted(len(yours.answers), 'shot')}."


def _call(console: Console, theirs: Target, prompt: str) -> Square:
    """A mistyped or repeated call costs no turn."""
    while True:
        try:
            if (square := theirs.rules.parse_square(_ask(prompt))) not in theirs.answers:
                return square
            console.print(f"You have already called {square_name(square)}. Call another.")
        except SettingError as error:
            console.print(str(error))
