"""Shows a stored game, or a stored duel, shot by shot."""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice

from rich.console import Console

from pipeline.cells import Cell, Duel, Job
from pipeline.cli.streams import read_line
from pipeline.cli.terminal.asking import new_console
from pipeline.cli.terminal.boards import board, call_in_words, legend, show_boards
from pipeline.config.reader.shots import spoken
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.output.wording import turns_in_words
from pipeline.run import held_out, players
from pipeline.run.entries.faults import WHAT_IT_DID, Fault
from pipeline.run.recalling import Recalled, stored_bout
from pipeline.run.session import Session
from pipeline.run.turns import fires_again, moves_in_turns
from pipeline.support.activity import busy
from pipeline.support.messages import counted
from sim.engine.past import Past
from sim.engine.series import Side
from sim.game.match import Match, play
from sim.game.player import Recorded
from sim.game.referee import Fleet
from sim.players.live import Retold, StrategyShooter


def replay(request: Request, job: Job, label: str) -> None:
    settings = request.settings
    recalled = Recalled.of(Session(settings), job, label)
    stored = recalled.record.games
    game = recalled.pick(settings.game, min(stored, settings.games) if "games" in request.given else stored)
    (sides,) = recalled.again([game])
    console = new_console()
    if isinstance(recalled.job, Duel):
        steps = _duel(console, recalled.job, label, game, sides, settings.shot)
    else:
        steps = _solo(console, recalled.job, label, game, sides[0], recalled.past_of(game), settings.shot)
    _step_through(console, steps, settings.shot)


def replay_bout(request: Request) -> None:
    """Shows a duel of a tournament. It needs nothing but the store, so the entrants may since have changed."""
    settings, console = request.settings, new_console()
    recalled = stored_bout(Session(settings), settings.cell)
    job = recalled.job
    assert isinstance(job, Duel)
    (sides,) = recalled.again([game := recalled.pick(settings.game, recalled.record.games)])
    label = f"{job.keys['a']} against {job.keys['b']}"
    _step_through(console, _duel(console, job, label, game, sides, settings.shot), settings.shot)
    for name, (_, games) in zip(job.keys.values(), sides, strict=True):
        if fault := games.arrays["faults"][0]:
            kind, detail = Fault.decode(fault)
            console.print(f"\n{name} {WHAT_IT_DID[kind]}, and forfeited the duel.\n{detail}".rstrip())


def _step_through(console: Console, steps: Iterator[None], only: int | None) -> None:
    pauses = sys.stdin.isatty() and console.is_terminal and not only
    for _ in steps:
        if pauses:
            console.print("Enter for the next shot, a for all the rest, q to stop: ", end="")
            with busy(lambda: None):
                if (reply := (read_line() or "q").strip().lower()) == "q":
                    return
            pauses = reply != "a"


def _check_shot(game: int, shots: int, only: int | None) -> None:
    if (only or 0) > shots:
        raise BadInput(f"Game {game} has {shots} shots. Give shot= a number from 1 to {shots}.")


def _solo(
    console: Console, cell: Cell, label: str, game: int, side: Side, past: Past, only: int | None
) -> Iterator[None]:
    """Yields between shots."""
    rules, shots = cell.rules, int(side[1].shots[0])
    _check_shot(game, shots, only)
    console.print(f"Game {game} of {label}: {shots} shots.")
    if cell.series > 1:
        console.print(f"It comes after {counted(past.games, 'game')} of its series of {cell.series}.")
    console.print(
        f"{legend(rules)}, [ ] this shot. The heat map shows how much the shooter favours each square, from 0 to 9."
    )
    shooter: StrategyShooter
    if cell.strategy.is_recorded:
        console.print(f"{cell.strategy.name} is recorded, so its heat map shows only the square that it chose.")
        shooter = Retold(rules, side[1].squares(0))
    else:
        shooter = players.shooter_for(cell, held_out.strategy_for(cell, side[0][0]), game, past)
    fleet = Fleet(rules, rules.decode(side[0][0]))
    match = Match(fleet)
    play(match, [shooter], (only or 1) - 1)
    for shot in range(only or 1, (only or shots) + 1):
        before, heat = dict(fleet.answers), shooter.heat()
        ((_, square, answer),) = play(match, [shooter], 1)
        console.print(f"\nShot {shot}: {call_in_words(square, answer)}. {spoken(rules, answer)}")
        after = board(rules, fleet.answers, layout=fleet.layout, aim=square)
        show_boards(
            console, [("Heat before the shot", board(rules, before, heat=heat, aim=square)), ("The fleet", after)]
        )
        if shot < shots:
            yield
        elif fleet.ships_afloat:
            console.print(f"The shots have run out, with {counted(fleet.ships_afloat, 'ship')} afloat.")


def _duel(
    console: Console, duel: Duel, label: str, game: int, sides: Sequence[Side], only: int | None
) -> Iterator[None]:
    """Yields between shots, which are counted over both players."""
    rules, names = duel.a.rules, [f"{side} ({duel.keys[side]})" for side in "ab"]
    starter = int(not duel.a_starts(game))

    def from_the_start() -> tuple[Match, list[Recorded]]:
        targets = [Fleet(rules, rules.decode(layouts[0])) for layouts, _ in sides]
        return Match(*targets, turns=duel.turns, first=starter), [Recorded(games.squares(0)) for _, games in sides]

    match, shooters = from_the_start()
    played = play(match, shooters, sum(int(games.arrays["fired"][0]) for _, games in sides))
    ending = "both run out of shots, which is a draw" if match.is_over else "the duel ends in a forfeit"
    if (winner := match.winner) is not None:
        ending = f"{names[winner]} wins with {counted(len(match.targets[winner].calls), 'shot')}"
    _check_shot(game, len(played), only)
    turns = f", with {turns_in_words(duel.turns)}" if any(duel.turns) else ""
    console.print(f"Duel {game} of {label}{turns}. {names[starter]} starts, and {ending}.")
    console.print(f"{legend(rules)}, [ ] this shot.")
    match, shooters = from_the_start()
    for shot, (turn, move) in enumerate(islice(moves_in_turns(match, shooters), len(played)), 1):
        if only in (None, shot):
            player, square, answer = move
            console.print(
                f"\nShot {shot}: {names[player]} calls {call_in_words(square, answer)}. {spoken(rules, answer)}"
            )
            if turn.is_blind:
                console.print(f"It is shot {turn.fired + 1} of a blind volley of {turn.size}.")
            if fires_again(match, move):
                console.print(f"{names[player]} fires again.")
            aims = [square if side == player else None for side in (0, 1)]
            boards = (
                board(rules, each.answers, layout=each.layout, aim=aim)
                for each, aim in zip(match.targets, aims, strict=True)
            )
            show_boards(console, [(f"The shots of {name}", each) for name, each in zip(names, boards, strict=True)])
            if shot < len(played):
                yield
