"""A person against a strategy, for one game or a series."""

from collections.abc import Sequence

from pipeline.cells import Cell
from pipeline.cli.terminal.asking import Quit, new_console
from pipeline.cli.terminal.boards import call_in_words, legend
from pipeline.cli.terminal.person import Person
from pipeline.cli.terminal.saving import Saver
from pipeline.config.reader.shots import spoken
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.output.wording import turns_in_words
from pipeline.run import adversaries
from pipeline.run.opponent import Opponent
from pipeline.run.turns import fires_again
from pipeline.support.messages import counted
from sim.engine.layouts import dealt
from sim.engine.past import PastGame
from sim.engine.rng import stream
from sim.game.match import Match, Move, moves
from sim.players.remembering import Learned
from sim.rules import AnsweredShot, Rules, Turns

_THEM, _YOU = range(2)
_WORTH_SAYING = 0.25


def match(request: Request, cell: Cell, turns: Turns) -> None:
    if adversaries.needs_study(cell):
        raise BadInput(
            f"placement={cell.placement.name} has to study a strategy, and can't study you. Try placement=ring."
        )
    rules, name, console = cell.rules, cell.strategy.name, new_console()
    opponent = Opponent(cell)
    console.print(*_opening(rules, turns, name), sep="\n")
    if cell.series > 1:
        console.print(
            f"A series of {cell.series} games. You take turns to start, and both fleets are shown after each."
        )
    games: list[Match] = []
    saver = Saver(request, cell, turns)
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
            for move in moves(games[-1], players):
                saver.save(_logs(games, is_series=cell.series > 1))
                console.print(*_account(games[-1], move, name), sep="\n")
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


def _opening(rules: Rules, turns: Turns, name: str) -> list[str]:
    terms = f", with {turns_in_words(turns)}" if any(turns) else ""
    lines = [f"You against {name}{terms}. {legend(rules)}. Type hint, or quit to stop."]
    if turns.is_blind:
        lines.append("Call a volley's squares on one line, or one at a time. Type undo to take back the last.")
    if rules.may_stop_short:
        lines.append(f"Each side has {counted(rules.most_shots, 'shot')}. If neither sinks the fleet, it is a draw.")
    if rules.wastes:
        lines.append("A repeated or unreadable shot is wasted.")
    return lines


def _account(game: Match, move: Move, name: str) -> list[str]:
    """Says what a shot did, and what follows from it."""
    (player, square, answer), target = move, game.targets[move.player]
    is_yours = player == _YOU
    caller = f"{name} calls " if not is_yours else "You call " if answer.wasted else ""
    lines = [f"{caller}{call_in_words(square, answer)}: {spoken(target.rules, answer)}"]
    if fires_again(game, move):
        lines.append("You fire again." if is_yours else f"{name} fires again.")
    elif not (target.shots_left or game.is_over):
        lines.append("You have no shots left." if is_yours else f"{name} has no shots left.")
    return lines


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
    if game.winner is None:
        return "Both sides are out of shots, so it is a draw."
    shots = counted(len(game.targets[game.winner].calls), "shot")
    return f"You win, in {shots}." if game.winner == _YOU else f"{name} wins, in {shots}."


def _score(games: Sequence[Match], name: str) -> str:
    yours, theirs = (sum(game.winner == player for game in games) for player in (_YOU, _THEM))
    draws = sum(game.is_over and game.winner is None for game in games)
    return f"Games won: you {yours}, {name} {theirs}." + (f" Games drawn: {draws}." if draws else "")


def _lessons(learned: Learned | None, name: str) -> list[str]:
    if not learned:
        return []
    said = [f"{each.words} (trust {each.trust:.0%})" for each in learned.lessons if each.trust >= _WORTH_SAYING]
    return [f"{name} now expects: {'; '.join(said)}." if said else f"{name} has found no clear habit of yours."]
