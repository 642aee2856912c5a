"""A person against a strategy."""

import re
from collections.abc import Iterator, Sequence

from rich.console import Console

from pipeline.cells import Cell
from pipeline.cli.terminal.asking import Quit, ask, new_console
from pipeline.cli.terminal.boards import CHANCE_LEGEND, LEGEND, board, chance_board, show_boards
from pipeline.cli.terminal.saving import Saver
from pipeline.config.reader.shots import spoken
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.run import adversaries
from pipeline.run.opponent import Opponent
from pipeline.studies.advice.outlook import assess
from pipeline.support.activity import busy
from pipeline.support.messages import counted
from sim.engine.layouts import dealt
from sim.engine.past import PastGame
from sim.engine.rng import stream
from sim.engine.stepwise import Fleet, Match
from sim.errors import SettingError
from sim.plugins.live import AnyShooter
from sim.plugins.remembering import Learned
from sim.rules import AnsweredShot, Layout, Position, Rules, square_name

_YOU, _THEM = range(2)
_WORTH_SAYING = 0.25


def match(request: Request, cell: Cell, *, salvo: bool) -> None:
    if adversaries.needs_study(cell):
        raise BadInput(
            f"placement={cell.placement.name} has to study a strategy, and can't study you. Try placement=ring."
        )
    rules, name, console = cell.rules, cell.strategy.name, new_console()
    opponent = Opponent(cell)
    theirs = Fleet(rules, opponent.layout())
    console.print(f"You against {name}{', in Salvo turns' if salvo else ''}. {LEGEND}. Type hint, or quit to stop.")
    if cell.series > 1:
        console.print(
            f"A series of {cell.series} games. You take turns to start, and both fleets are shown after each."
        )
    games: list[Match] = []
    saver = Saver(request, cell)
    try:
        for number in range(cell.series):
            if number:
                console.print(_outcome(games[-1], name), _score(games, name), *_lessons(opponent.learned(), name))
                console.print(f"\nGame {number + 1} of {cell.series}.")
                theirs = Fleet(rules, opponent.layout())
            last = games[-1].fleets[_YOU].layout if games else None
            yours = Fleet(rules, _own_layout(console, rules, cell.seed, number, last))
            games.append(game := Match(yours, theirs, salvo=salvo))
            game.player = _THEM if number % 2 else _YOU
            for call in _take_turns(console, game, opponent.shooter(), name):
                saver.save(_logs(games, is_series=cell.series > 1))
                console.print(call)
            _show(console, game, reveal=True)
            opponent.remember(*(PastGame(fleet.layout, tuple(fleet.answers)) for fleet in (yours, theirs)))
        ending = _outcome(games[-1], name)
    except Quit:
        ending = "\nGame abandoned."
    finally:
        saver.finish()
    if cell.series > 1:
        ending = " ".join([ending, _score(games, name), *_lessons(opponent.learned(), name)])
    console.print(f"{ending} For the same fleet again, add seed={cell.seed}.")


def _logs(games: Sequence[Match], *, is_series: bool) -> dict[str, list[AnsweredShot]]:
    return {
        f"{who}{f'-{number}' if is_series else ''}.csv": list(game.fleets[target].answers.items())
        for number, game in enumerate(games, 1)
        for who, target in (("yours", _THEM), ("theirs", _YOU))
    }


def _outcome(game: Match, name: str) -> str:
    shots = counted(len(game.fleets[_THEM if game.winner == _YOU else _YOU].answers), "shot")
    return f"You win, in {shots}." if game.winner == _YOU else f"{name} wins, in {shots}."


def _score(games: Sequence[Match], name: str) -> str:
    yours, theirs = (sum(game.winner == player for game in games) for player in (_YOU, _THEM))
    return f"Games won: you {yours}, {name} {theirs}."


def _lessons(learned: Learned | None, name: str) -> list[str]:
    if not learned:
        return []
    said = [f"{each.words} (trust {each.trust:.0%})" for each in learned.lessons if each.trust >= _WORTH_SAYING]
    return [f"{name} now expects: {'; '.join(said)}." if said else f"{name} has found no clear habit of yours."]


def _own_layout(console: Console, rules: Rules, seed: int, game: int, last: Layout | None) -> Layout:
    question = "by hand, at random, or the same again? [h/R/s]" if last else "by hand, or at random? [h/R]"
    while (reply := ask(f"Place your ships {question} ").lower()[:1]) not in ("h", "r", "", "s" if last else ""):
        console.print("Type h, r or s." if last else "Type h or r.")
    if reply == "s" and last:
        return last
    if reply != "h":
        return rules.decode(dealt(rules)(stream("person", seed), game, 1)[0])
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


def _take_turns(console: Console, game: Match, shooter: AnyShooter, name: str) -> Iterator[str]:
    """Yields each shot and its answer, in words."""
    rules = game.fleets[_YOU].rules
    while game.winner is None:
        if game.player == _YOU:
            yield _your_shot(console, game)
        else:
            square = shooter.aim()
            shooter.hear(square, answer := game.fire(square))
            yield f"{name} calls {square_name(square)}: {spoken(rules, answer)}"


def _your_shot(console: Console, game: Match) -> str:
    """A mistyped or repeated call costs no turn."""
    rules = game.fleets[_YOU].rules
    if not game.fired:
        _show(console, game)
    prompt = f"Your shot {game.fired + 1} of {game.volley}: " if game.salvo else "Your shot: "
    while True:
        try:
            if (reply := ask(prompt)).lower() == "hint":
                _hint(console, game.fleets[_THEM])
                continue
            square = rules.parse_square(reply)
            return f"{square_name(square)}: {spoken(rules, game.fire(square))}"
        except SettingError as error:
            console.print(str(error))


def _hint(console: Console, theirs: Fleet) -> None:
    """From the answers alone."""
    with busy("Counting the layouts"):
        outlook = assess(theirs.rules, list(theirs.answers.items()))
    console.print(
        chance_board(outlook), CHANCE_LEGEND, outlook.layouts_in_words(), outlook.likeliest_in_words(), sep="\n"
    )
