"""A person against a strategy, for one game or a series."""

from collections.abc import Sequence

from pipeline.cells import Cell
from pipeline.cli.terminal.asking import Quit, new_console
from pipeline.cli.terminal.boards import LEGEND
from pipeline.cli.terminal.person import Person
from pipeline.cli.terminal.saving import Saver
from pipeline.config.reader.shots import spoken
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.run import adversaries
from pipeline.run.opponent import Opponent
from pipeline.support.messages import counted
from sim.engine.layouts import dealt
from sim.engine.past import PastGame
from sim.engine.rng import stream
from sim.game.match import Match, moves
from sim.players.remembering import Learned
from sim.rules import AnsweredShot, Turns, square_name

_THEM, _YOU = range(2)
_WORTH_SAYING = 0.25


def match(request: Request, cell: Cell, turns: Turns) -> None:
    if adversaries.needs_study(cell):
        raise BadInput(
            f"placement={cell.placement.name} has to study a strategy, and can't study you. Try placement=ring."
        )
    rules, name, console = cell.rules, cell.strategy.name, new_console()
    opponent = Opponent(cell)
    console.print(
        f"You against {name}{', in Salvo turns' if turns.salvo else ''}. {LEGEND}. Type hint, or quit to stop."
    )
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
            rolled = rules.decode(dealt(rules)(stream("person", cell.seed), number, 1)[0])
            person = Person(
                console, rules, rolled, games[-1].targets[_THEM].layout if games else None, salvo=bool(turns.salvo)
            )
            players = opponent, person
            games.append(Match.between(rules, players, turns=turns, first=_THEM if number % 2 else _YOU))
            for player, square, answer in moves(games[-1], players):
                saver.save(_logs(games, is_series=cell.series > 1))
                caller = "" if player == _YOU else f"{name} calls "
                console.print(f"{caller}{square_name(square)}: {spoken(rules, answer)}")
            person.show(revealed=games[-1].targets[_YOU].layout)
            opponent = Opponent(cell, hunted=_past(games, _THEM), hidden=_past(games, _YOU))
        ending = _outcome(games[-1], name)
    except Quit:
        ending = "\nGame abandoned."
    finally:
        saver.finish()
    if cell.series > 1:
        ending = " ".join([ending, _score(games, name), *_lessons(opponent.learned(), name)])
    console.print(f"{ending} For the same fleet again, add seed={cell.seed}.")


def _past(games: Sequence[Match], player: int) -> list[PastGame]:
    """Returns the fleets that one player has fired at, with their shots."""
    return [PastGame(game.targets[player].layout, tuple(game.targets[player].answers)) for game in games]


def _logs(games: Sequence[Match], *, is_series: bool) -> dict[str, list[AnsweredShot]]:
    return {
        f"{who}{f'-{number}' if is_series else ''}.csv": list(game.targets[player].answers.items())
        for number, game in enumerate(games, 1)
        for who, player in (("yours", _YOU), ("theirs", _THEM))
    }


def _outcome(game: Match, name: str) -> str:
    if game.winner == _YOU:
        return f"You win, in {counted(len(game.targets[_YOU].answers), 'shot')}."
    return f"{name} wins, in {counted(len(game.targets[_THEM].answers), 'shot')}."


def _score(games: Sequence[Match], name: str) -> str:
    yours, theirs = (sum(game.winner == player for game in games) for player in (_YOU, _THEM))
    return f"Games won: you {yours}, {name} {theirs}."


def _lessons(learned: Learned | None, name: str) -> list[str]:
    if not learned:
        return []
    said = [f"{each.words} (trust {each.trust:.0%})" for each in learned.lessons if each.trust >= _WORTH_SAYING]
    return [f"{name} now expects: {'; '.join(said)}." if said else f"{name} has found no clear habit of yours."]
