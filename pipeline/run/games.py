"""Plays any range of a job's games, whether they stand alone or come in series.

`sim.fast` plays them where it can. A duel goes through the plain match if a player watches the other side, or if a
user's strategy or a mix calls blind volleys.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pipeline.cells import Cell, Decisions, Duel, Job, parts_of, recorded_parts
from pipeline.run import held_out, players, taped
from sim.engine.account import scored
from sim.engine.games import Games
from sim.engine.past import Past
from sim.engine.series import Hider, Hiding, Hunter, Round, Side, play_series
from sim.errors import PlayerError
from sim.fast import blind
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
    in_full = in_full or job.sides[0].rules.may_stop_short
    if _has_shortcut(job) and not any(map(_needs_order, job.sides)):
        return _independently(job, decisions, first, count, in_full)
    # A series that the range cuts is played from its start, so it is the same however games are split into tasks.
    length = job.sides[0].series
    firsts = np.arange(first - first % length, first + count, length)
    games, at_once = min(length, first + count - int(firsts[0])), min(_SERIES_AT_ONCE, _GAMES_AT_ONCE // length)
    has_program = any(part.is_program for part in parts_of(job))
    if length > 1 and has_program:  # Each series has a process of its own.
        at_once = 1
    is_checked = isinstance(job, Duel) and length == 1 and has_program and not recorded_parts(job)
    play = _checked_duels if is_checked else _series
    batches = [
        [_kept(side, in_full) for side in play(job, decisions, firsts[start : start + at_once], games)]
        for start in range(0, len(firsts), at_once)
    ]
    return [_in_range(side, first, first % length, count) for side in zip(*batches, strict=True)]


def _has_shortcut(job: Job) -> bool:
    if not isinstance(job, Duel):
        return True
    strategies = [cell.strategy for cell in job.sides]
    return not any(each.own or each.members if job.turns.is_blind else each.watches for each in strategies)


def _needs_order(cell: Cell) -> bool:
    if held_out.applies(cell):
        return True
    return cell.series > 1 and (players.watches(cell) or players.strategy_of(cell.strategy, cell.rules).remembers)


def _is_swapped(job: Job, side: int) -> bool:
    """In paired duels, b has in each duel of a pair the layout and the random numbers that a has in the other."""
    return side == 1 and job.sides[side].paired


def _layouts(job: Job, side: int, decisions: Decisions, first: int, count: int) -> np.ndarray:
    cell, numbers = job.sides[side], np.arange(first, first + count)
    if not _is_swapped(job, side):
        return players.layouts_of(cell, decisions[side], first, count)
    start = first - first % 2
    return players.layouts_of(cell, decisions[side], start, int(numbers[-1] | 1) + 1 - start)[(numbers ^ 1) - start]


def _independently(job: Job, decisions: Decisions, first: int, count: int, in_full: bool) -> list[Side]:
    numbers, rules = np.arange(first, first + count), job.sides[0].rules
    layouts = [_layouts(job, side, decisions, first, count) for side in range(len(job.sides))]
    streams = [numbers ^ _is_swapped(job, side) for side in range(len(job.sides))]
    keys = list(map(players.shot_stream, job.sides))
    if isinstance(job, Duel) and job.turns.is_blind:
        batteries = [players.built_in_strategy(cell.strategy, rules).battery() for cell in job.sides]
        games = blind.blind_duels(rules, batteries, layouts, keys, streams, job.a_starts(numbers), job.turns.again)
    else:
        calls = rules.room if in_full or (isinstance(job, Duel) and job.turns.again) else 0
        sinkings = bool(calls) or (isinstance(job, Duel) and bool(job.turns.salvo))
        games = [
            players.strategy_of(cell.strategy, rules).play_numbered(
                layouts[side], keys[side], streams[side], calls, sinkings
            )
            for side, cell in enumerate(job.sides)
        ]
    return list(zip(layouts, _with_winners(job, layouts, [replace(each, first=first) for each in games]), strict=True))


def _scored(job: Job, layouts: Sequence[np.ndarray], games: Sequence[Games]) -> list[Games]:
    rules = job.sides[0].rules
    return list(map(partial(scored, rules), layouts, games) if rules.may_stop_short else games)


def _with_winners(
    job: Job, layouts: Sequence[np.ndarray], games: Sequence[Games], numbers: np.ndarray | None = None
) -> list[Games]:
    """`numbers` are those of the games, unless they are consecutive."""
    games = _scored(job, layouts, games)
    if not isinstance(job, Duel):
        return games
    a, b = zip(layouts, games, strict=True)
    return decided(job.a.rules, a, b, job.a_starts(games[0].numbers if numbers is None else numbers), job.turns)


def _series(job: Job, decisions: Decisions, firsts: np.ndarray, games: int) -> list[Side]:
    rules, hidings, hunters = job.sides[0].rules, [], []
    is_fast = _has_shortcut(job) and not (isinstance(job, Duel) and (job.turns.is_blind or job.a.paired))
    for side, cell in enumerate(job.sides):
        if players.watches(cell):
            hide, hunt = players.hider_of(cell), players.strategy_of(cell.strategy, rules).hunter(len(firsts))
        else:
            layouts = _layouts(job, side, decisions, int(firsts[0]), int(firsts[-1] - firsts[0]) + games)
            hide, hunt = _planned(layouts, firsts[0]), held_out.hunter(cell, layouts[firsts - firsts[0]])
        hidings.append(Hiding(hide, players.layout_stream(cell), cell.placement.keep))
        hunters.append(hunt)
    play_round: Round = partial(_fast_round, job, hunters) if is_fast else partial(_plain_round, job)
    return play_series(rules, hidings, play_round, firsts, games)


def _checked_duels(job: Job, decisions: Decisions, firsts: np.ndarray, games: int) -> list[Side]:
    """Plays the first duel again after the last. Solo games can't show whether a program remembers what it watched."""
    sides, again = _series(job, decisions, firsts, games), _series(job, decisions, firsts[:1], games)
    for cell, (_, played), (_, replayed) in zip(job.sides, sides, again, strict=True):
        if cell.strategy.is_program and not np.array_equal(played.calls[0], replayed.calls[0]):
            programs = (each for side in job.sides for each in side.strategy.players if each.is_program)
            names = " or ".join(dict.fromkeys(each.module for each in programs))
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
    return _with_winners(job, layouts, games, numbers)


def _plain_round(job: Job, layouts: Sequence[np.ndarray], numbers: np.ndarray, pasts: Sequence[Past]) -> list[Games]:
    def shooter(side: int, row: int) -> Shooter:
        cell, past = job.sides[side], pasts[side][row : row + 1]
        strategy = held_out.strategy_for(cell, layouts[side][row])
        if side and cell.strategy.own_codes and job.sides[0].strategy.own_codes:
            strategy = players.strategy_of(cell.strategy, rules, "rival")
        return players.shooter_for(cell, strategy, int(numbers[row]) ^ _is_swapped(job, side), past)

    rules, rows = job.sides[0].rules, range(len(numbers))
    if isinstance(job, Duel):
        pairs = ([shooter(0, row), shooter(1, row)] for row in rows)
        return _scored(job, layouts, matches.duels(rules, layouts, numbers, pairs, job.a_starts(numbers), job.turns))
    shooters = (shooter(0, row) for row in rows)
    return _scored(job, layouts, [matches.solo_games(rules, layouts[0], numbers, shooters, rules.room, sinkings=True)])


def _kept(side: Side, in_full: bool) -> Side:
    """Drops the calls unless they are wanted, since they would be most of a task's memory."""
    layouts, games = side
    return side if in_full else (layouts, replace(games, calls=games.calls[:, :0].copy()))


def _in_range(batches: Sequence[Side], first: int, skipped: int, count: int) -> Side:
    """Joins whole series, and keeps the games that were asked for, with their share of the time."""
    layouts, games = np.concatenate([each for each, _ in batches]), Games.joined([each for _, each in batches])
    rows, share = slice(skipped, skipped + count), count / len(layouts)
    return layouts[rows], replace(games.take(rows), first=first, seconds=games.seconds * share)
