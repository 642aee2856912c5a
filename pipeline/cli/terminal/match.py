"""A person against a strategy."""

import re

from rich.console import Console

from pipeline.cells import Cell
from pipeline.cli.terminal.asking import Quit, ask, new_console
from pipeline.cli.terminal.boards import CHANCE_LEGEND, LEGEND, board, chance_board, show_boards, spoken
from pipeline.cli.terminal.saving import save
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.run import adversaries, players
from pipeline.studies.advice.outlook import assess
from pipeline.support.activity import busy
from pipeline.support.messages import counted
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.engine.stepwise import Fleet, Match
from sim.errors import SettingError
from sim.plugins.live import AnyShooter
from sim.rules import Layout, Position, Rules, square_name

_YOU = 0


def match(request: Request, cell: Cell, *, salvo: bool) -> None:
    if adversaries.needs_study(cell):
        raise BadInput(
            f"placement={cell.placement.name} has to study a strategy, and can't study you. Try placement=ring."
        )
    rules, console = cell.rules, new_console()
    theirs = Fleet(rules, rules.decode(players.layouts_of(cell, {}, 0, 1)[0]))
    strategy = players.strategy_of(cell.strategy, rules)
    console.print(
        f"You against {cell.strategy.name}{', in Salvo turns' * salvo}. {LEGEND}. Type hint, or quit to stop."
    )
    game = None
    try:
        game = Match(Fleet(rules, _own_layout(console, rules, cell.seed)), theirs, salvo=salvo)
        ending = _take_turns(console, game, strategy.shooter(players.shot_stream(cell)), cell.strategy.name)
    except Quit:
        ending = "\nGame abandoned."
    else:
        _show(console, game, reveal=True)
    finally:
        if game:
            yours, others = (list(fleet.answers.items()) for fleet in (theirs, game.fleets[_YOU]))
            save(request, cell, {"yours.csv": yours, "theirs.csv": others})
    console.print(f"{ending} For the same fleet again, add seed={cell.seed}.")


def _own_layout(console: Console, rules: Rules, seed: int) -> Layout:
    while (reply := ask("Place your ships by hand, or at random? [h/R] ").lower()[:1]) not in ("h", "r", ""):
        console.print("Type h or r.")
    if reply != "h":
        return rules.decode(dealt(rules)(stream("person", seed), 0, 1)[0])
    placed: dict[int, Position] = {}
    while (ship := len(placed)) < len(rules.fleet):
        show_boards(console, [("Your fleet", board(rules, {}, layout=tuple(placed.values())))])
        reply = ask(f"{rules.ship_names[ship]}, length {rules.fleet[ship]}. Give its two ends, or undo: ")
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


def _show(console: Console, game: Match, *, reveal: bool = False) -> None:
    yours, theirs = game.fleets
    shots = board(theirs.rules, theirs.answers, layout=theirs.layout if reveal else ())
    console.print()
    show_boards(
        console, [("Your shots", shots), ("Your fleet", board(yours.rules, yours.answers, layout=yours.layout))]
    )


def _take_turns(console: Console, game: Match, shooter: AnyShooter, name: str) -> str:
    rules = game.fleets[_YOU].rules
    while game.winner is None:
        if game.player == _YOU:
            _your_shot(console, game)
        else:
            square = shooter.aim()
            shooter.hear(square, answer := game.fire(square))
            console.print(f"{name} calls {square_name(square)}: {spoken(rules, answer)}")
    shots = counted(len(game.fleets[1 - game.winner].answers), "shot")
    return f"You win, in {shots}." if game.winner == _YOU else f"{name} wins, in {shots}."


def _your_shot(console: Console, game: Match) -> None:
    """A mistyped or repeated call costs no turn."""
    rules = game.fleets[_YOU].rules
    if not game.fired:
        _show(console, game)
    prompt = f"Your shot {game.fired + 1} of {game.volley}: " if game.salvo else "Your shot: "
    while True:
        try:
            if (reply := ask(prompt)).lower() == "hint":
                _hint(console, game.fleets[1 - _YOU])
                continue
            square = rules.parse_square(reply)
            return console.print(f"{square_name(square)}: {spoken(rules, game.fire(square))}")
        except SettingError as error:
            console.print(str(error))


def _hint(console: Console, theirs: Fleet) -> None:
    """From the answers alone."""
    with busy("Counting the layouts"):
        outlook = assess(theirs.rules, list(theirs.answers.items()))
    console.print(
        chance_board(outlook), CHANCE_LEGEND, outlook.layouts_in_words(), outlook.likeliest_in_words(), sep="\n"
    )
