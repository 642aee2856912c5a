"""Finds a stored game and plays it again, shot by shot. Only its length is stored; the rest follows from its number."""

import select
import sys

import numpy as np
from rich.console import Console

from pipeline.cells import Cell
from pipeline.cli.terminal.boards import LEGEND, board, show_boards, spoken
from pipeline.config.request import Request
from pipeline.errors import BadInput, RunFailed
from pipeline.run import adversaries, players
from pipeline.run.session import Session
from pipeline.store.history import stored_for
from pipeline.support.messages import note
from sim.engine.stepwise import Fleet
from sim.rules import square_name


def replay(request: Request, cell: Cell, label: str) -> None:
    settings, session = request.settings, Session(request.settings)
    if not _stored(session, cell) and cell.earlier and _stored(session, cell.earlier):
        played_by = stored_for(session.store, cell)[0].played_by
        note(f"The running code has no games of {label}. This one was played by {played_by}.")
        cell = cell.earlier
    record = session.store.record(session.folder(cell))
    if not record or not (stored := record.games):
        if others := session.other_code(cell):
            raise BadInput(
                f"This code can't replay {label}: {others[-1]}. "
                "Go back to that version, or to your file as it was, to replay them."
            )
        raise BadInput(f"{settings.store} has no games of {label}. Run `sweep` with the same keys first.")
    game, shots = _pick(
        session, cell, settings.game, min(stored, settings.games) if "games" in request.given else stored
    )
    if (settings.shot or 0) > shots:
        raise BadInput(f"Game {game} has {shots} shots. Give shot= a number from 1 to {shots}.")

    rules, strategy, key = cell.rules, players.strategy_of(cell.strategy, cell.rules), players.shot_stream(cell)
    codes = players.layouts_of(cell, adversaries.decision_for(cell, game, record.decisions[0]), game, 1)
    if (again := strategy.play(codes, key, game).shots[0]) != shots:
        made = record.provenance
        raise RunFailed(
            f"Game {game} was stored with {shots} shots, but this code takes {again}. "
            f"Replay it with version {made['version']} (commit {made['commit']})."
        )
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    console.print(f"Game {game} of {label}: {shots} shots.")
    console.print(f"{LEGEND}, [ ] this shot. The heat map shows how much the shooter favours each cell, from 0 to 9.")
    shooter, fleet = strategy.shooter(key, game), Fleet(rules, rules.decode(codes[0]))
    pauses = sys.stdin.isatty() and console.is_terminal and not settings.shot
    for shot in range(1, (settings.shot or shots) + 1):
        before, heat = dict(fleet.answers), shooter.heat() if shot >= (settings.shot or 0) else None
        square = shooter.aim()
        shooter.hear(square, answer := fleet.fire(square))
        if heat is None:
            continue
        console.print(f"\nShot {shot}: {square_name(square)}. {spoken(rules, answer)}")
        after = board(rules, fleet.answers, layout=fleet.layout, aim=square)
        show_boards(
            console, [("Heat before the shot", board(rules, before, heat=heat, aim=square)), ("The fleet", after)]
        )
        if pauses and shot < shots:
            console.print("Enter for the next shot, a for all the rest, q to stop: ", end="")
            select.select([sys.stdin], [], [])  # Unlike reading, this gives way to Ctrl-C once polars is loaded.
            if (reply := (sys.stdin.readline() or "q").strip().lower()) == "q":
                return
            pauses = reply != "a"


def _stored(session: Session, cell: Cell) -> int:
    record = session.store.record(session.folder(cell))
    return record.games if record else 0


def _pick(session: Session, cell: Cell, wanted: str, games: int) -> tuple[int, int]:
    """The game's number and its length. Of equals, the earliest is taken."""
    sign = {"longest": -1, "shortest": 1}.get(wanted)
    if sign is None and not (wanted.isdecimal() and int(wanted) < games):
        raise BadInput(f"game is '{wanted}'. Give longest, shortest, or a number from 0 to {games - 1:,}.")
    best, first = (np.inf, 0, 0), 0
    for shard in session.games(cell, games if sign else int(wanted) + 1):
        shots = shard["shots"].astype(np.int64)
        index = int(np.argmin(sign * shots)) if sign else len(shots) - 1
        here = ((sign or 0) * shots[index], first + index, int(shots[index]))
        best, first = min(best, here) if sign else here, first + len(shots)
    return best[1], best[2]
