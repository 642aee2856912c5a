"""Plays any range of a job's games, whether they stand alone or come in series.

Where `sim.fast` knows the rules, it plays them. Under any other rules, they go through the plain match, and so do
the duels of a program, which is told of the other side's shots.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pipeline.cells import Cell, Decisions, Duel, Job, parts_of, recorded_parts
from pipeline.run import held_out, players, taped
from sim import fast
from sim.engine.games import Games
from sim.engine.past import Past
from sim.engine.series import Hider, Hiding, Hunter, Round, Side, play_series
from sim.errors import PlayerError
from sim.fast.duel import decided
from sim.game.player import Shooter
from sim.players import matches

_SERIES_AT_ONCE, _GAMES_AT_ONCE = 256, 20_000


def play_games(job: Job, decisions: Decisions, first: int, count: int, *, in_full: bool = False) -> list[Side]:
    """Returns the layouts and the games of each side. `in_full` asks for the calls and the sinkings too."""
    if recorded_parts(job):
        return taped.read(job, first, count)
    return play_live(job, decisions, first, count, in_full=in_full)


def play_live(job: Job, decisions: Decisions, first: int, count: int, *, in_full: bool) -> list[Side]:
    """Asks the players themselves, even if they are recorded."""
    if _has_shortcut(job) and not any(map(_needs_order, job.sides)):
        return _independently(job, decisions, first, count, in_full)
    # A series that the range cuts is played from its start, so it is the same however games are split into tasks.
    length = job.sides[0].series
    firsts = np.arange(first - first % length, first + count, length)
    games, at_once = min(length, first + count - int(firsts[0])), min(_SERIES_AT_ONCE, _GAMES_AT_ONCE // length)
    if length > 1 and any(part.is_program for part in parts_of(job)):  # Each series has a process of its own.
        at_once = 1
    play = _checked_duels if length == 1 and _is_watched(job) and not recorded_parts(job) else _series
    batches = [
        [_kept(side, in_full) for side in play(job, decisions, firsts[start : start + at_once], games)]
        for start in range(0, len(firsts), at_once)
    ]
    return [_in_range(side, first, first % length, count) for side in zip(*batches, strict=True)]


def _is_watched(job: Job) -> bool:
    """Whether a shooter is told of the other side's shots."""
    return isinstance(job, Duel) and any(side.strategy.is_program for side in job.sides)


def _has_shortcut(job: Job) -> bool:
    return fast.knows(job.sides[0].rules) and not _is_watched(job)


def _needs_order(cell: Cell) -> bool:
    if held_out.applies(cell):
        return True
    return cell.series > 1 and (players.watches(cell) or players.strategy_of(cell.strategy, cell.rules).remembers)


def _independently(job: Job, decisions: Decisions, first: int, count: int, in_full: bool) -> list[Side]:
    sinkings = in_full or (isinstance(job, Duel) and job.salvo)
    layouts, games = [], []
    for cell, decision in zip(job.sides, decisions, strict=True):
        layouts.append(players.layouts_of(cell, decision, first, count))
        strategy, calls = players.strategy_of(cell.strategy, cell.rules), cell.rules.cells if in_full else 0
        games.append(strategy.play(layouts[-1], players.shot_stream(cell), first, calls=calls, sinkings=sinkings))
    return list(zip(layouts, _with_winners(job, games, games[0].numbers), strict=True))


def _with_winners(job: Job, games: list[Games], numbers: np.ndarray) -> list[Games]:
    return decided(games[0], games[1], job.a_starts(numbers), salvo=job.salvo) if isinstance(job, Duel) else games


def _series(job: Job, decisions: Decisions, firsts: np.ndarray, games: int) -> list[Side]:
    rules, hidings, hunters = job.sides[0].rules, [], []
    for cell, decision in zip(job.sides, decisions, strict=True):
        if players.watches(cell):
            hide, hunt = players.hider_of(cell), players.strategy_of(cell.strategy, rules).hunter(len(firsts))
        else:
            layouts = players.layouts_of(cell, decision, int(firsts[0]), int(firsts[-1] - firsts[0]) + games)
            hide, hunt = _planned(layouts, firsts[0]), held_out.hunter(cell, layouts[firsts - firsts[0]])
        hidings.append(Hiding(hide, players.layout_stream(cell), cell.placement.keep))
        hunters.append(hunt)
    play_round: Round = partial(_fast_round, job, hunters) if _has_shortcut(job) else partial(_plain_round, job)
    return play_series(rules, hidings, play_round, firsts, games)


def _checked_duels(job: Job, decisions: Decisions, firsts: np.ndarray, games: int) -> list[Side]:
    """Plays the first duel again after the last. Solo games can't show whether a program remembers what it watched."""
    sides, again = _series(job, decisions, firsts, games), _series(job, decisions, firsts[:1], games)
    for cell, (_, played), (_, replayed) in zip(job.sides, sides, again, strict=True):
        if cell.strategy.is_program and not np.array_equal(played.calls[0], replayed.calls[0]):
            names = " or ".join(dict.fromkeys(side.strategy.module for side in job.sides if side.strategy.is_program))
            raise PlayerError(
                f"{names} does not replay duel {firsts[0]}: it remembers earlier duels, or has random numbers of its "
                "own. Start each game afresh from its seed. To remember earlier duels, play series, as with series=20."
            )
    return sides


def _planned(layouts: np.ndarray, first: int) -> Hider:
    return lambda key, numbers, past: layouts[numbers - first]


def _fast_round(
    job: Job, hunters: Sequence[Hunter], layouts: Sequence[np.ndarray], numbers: np.ndarray, pasts: Sequence[Past]
) -> list[Games]:
    games = [
        hunt(own_layouts, players.shot_stream(cell), numbers, past)
        for cell, hunt, own_layouts, past in zip(job.sides, hunters, layouts, pasts, strict=True)
    ]
    return _with_winners(job, games, numbers)


def _plain_round(job: Job, layouts: Sequence[np.ndarray], numbers: np.ndarray, pasts: Sequence[Past]) -> list[Games]:
    def shooter(side: int, row: int) -> Shooter:
        cell, past = job.sides[side], pasts[side][row : row + 1]
        strategy = held_out.strategy_for(cell, layouts[side][row])
        return players.shooter_for(cell, strategy, int(numbers[row]), past)

    rules, rows = job.sides[0].rules, range(len(numbers))
    if isinstance(job, Duel):
        pairs = ([shooter(0, row), shooter(1, row)] for row in rows)
        return matches.duels(rules, layouts, numbers, pairs, job.a_starts(numbers), salvo=job.salvo)
    shooters = (shooter(0, row) for row in rows)
    return [matches.solo_games(rules, layouts[0], numbers, shooters, rules.cells, sinkings=True)]


def _kept(side: Side, in_full: bool) -> Side:
    """Drops the calls unless they are wanted, since they would be most of a task's memory."""
    layouts, games = side
    return side if in_full else (layouts, replace(games, calls=games.calls[:, :0].copy()))


def _in_range(batches: Sequence[Side], first: int, skipped: int, count: int) -> Side:
    """Joins whole series, and keeps the games that were asked for, with their share of the time."""
    layouts, games = np.concatenate([each for each, _ in batches]), Games.joined([each for _, each in batches])
    rows, share = slice(skipped, skipped + count), count / len(layouts)
    return layouts[rows], replace(games.take(rows), first=first, seconds=games.seconds * share)
