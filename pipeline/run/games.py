"""Plays any range of a job's games, whether they stand alone or come in series."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pipeline.cells import Cell, Decisions, Duel, Job
from pipeline.run import held_out, players
from sim.engine.game import Games
from sim.engine.series import Contest, Hider, Played, play_series

Side = tuple[np.ndarray, Games]
"""Layouts, and the games that were played on them."""

_SERIES_AT_ONCE, _GAMES_AT_ONCE = 256, 20_000


def play_games(job: Job, decisions: Decisions, first: int, count: int, *, in_full: bool = False) -> list[Side]:
    """For each side. `in_full` asks for the calls and the sinkings."""
    if not any(map(_needs_order, job.sides)):
        return [
            _independently(cell, players.layouts_of(cell, decision, first, count), first, in_full, job.needs_sinkings)
            for cell, decision in zip(job.sides, decisions, strict=True)
        ]
    # A series that the range cuts is played from its start, so it is the same however games are split into tasks.
    length = job.sides[0].series
    firsts = np.arange(first - first % length, first + count, length)
    games, at_once = min(length, first + count - int(firsts[0])), min(_SERIES_AT_ONCE, _GAMES_AT_ONCE // length)
    batches = [
        [_kept(each, in_full) for each in _series(job, decisions, firsts[start : start + at_once], games)]
        for start in range(0, len(firsts), at_once)
    ]
    return [_in_order(side, first, first % length, count) for side in zip(*batches, strict=True)]


def _needs_order(cell: Cell) -> bool:
    if held_out.applies(cell):
        return True
    return cell.series > 1 and (players.watches(cell) or players.strategy_of(cell.strategy, cell.rules).remembers)


def _independently(cell: Cell, layouts: np.ndarray, first: int, in_full: bool, sinkings: bool) -> Side:
    strategy, key = players.strategy_of(cell.strategy, cell.rules), players.shot_stream(cell)
    return layouts, strategy.play(layouts, key, first, calls=cell.rules.cells * in_full, sinkings=sinkings or in_full)


def _series(job: Job, decisions: Decisions, firsts: np.ndarray, games: int) -> list[Played]:
    def contests() -> Iterator[Contest]:
        for cell, decision in zip(job.sides, decisions, strict=True):
            if players.watches(cell):
                hide, hunt = players.hider_of(cell), players.strategy_of(cell.strategy, cell.rules).hunter(len(firsts))
            else:
                layouts = players.layouts_of(cell, decision, int(firsts[0]), int(firsts[-1] - firsts[0]) + games)
                hide, hunt = _planned(layouts, firsts[0]), held_out.hunter(cell, layouts[firsts - firsts[0]])
            yield Contest(hide, players.layout_stream(cell), cell.placement.keep, hunt, players.shot_stream(cell))

    ending = partial(fired_in_duels, job) if isinstance(job, Duel) else None
    return play_series(job.sides[0].rules, list(contests()), firsts, games, ending)


def _planned(layouts: np.ndarray, first: int) -> Hider:
    return lambda key, numbers, past: layouts[numbers - first]


def fired_in_duels(duel: Duel, numbers: np.ndarray, sides: Sequence[Games]) -> list[np.ndarray]:
    """A hider sees only the shots that come before the duel is over."""
    (a, b), a_starts = sides, duel.a_starts(numbers)
    return [a.fired_in_duel(b, a_starts, salvo=duel.salvo), b.fired_in_duel(a, ~a_starts, salvo=duel.salvo)]


def _kept(played: Played, in_full: bool) -> Played:
    """Calls would be most of a task's memory."""
    return played if in_full else played._replace(calls=played.calls[:, :, :0].copy())


def _in_order(batches: Sequence[Played], first: int, skipped: int, count: int) -> Side:
    def joined(name: str) -> np.ndarray:
        whole = np.concatenate([getattr(each, name) for each in batches])
        return whole.reshape(whole.shape[0] * whole.shape[1], *whole.shape[2:])[skipped : skipped + count]

    played = sum(each.shots.size for each in batches)
    games = Games(joined("shots"), joined("calls"), joined("sunk_at"), first)
    return joined("layouts"), replace(games, seconds=sum(each.seconds for each in batches) * count / played)
