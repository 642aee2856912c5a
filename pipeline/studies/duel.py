"""Plays duels, and reports who wins."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from analysis.figures import win_matrix_figure
from analysis.proportion import wilson
from pipeline.cells import Columns, Duel, show
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Picture, Report, Section, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import frame, key_values
from pipeline.run.session import Session
from pipeline.support.messages import counted

_MOST_PLAYERS_DRAWN = 24


@dataclass(frozen=True)
class _Pairing:
    duel: Duel
    a: str
    b: str
    table: str
    """What else is swept: the rules, the turns or the seed."""
    results: dict[str, Any]


def duel(request: Request, grid: Grid[Duel]) -> Results:
    games = grid.games(request.settings.games)
    with Session(request.settings, may_play=request.settings.code is None) as session:
        session.fill(games, grid.label)
    others = [key for key in grid.swept if key.partition(".")[0] not in ("a", "b")]
    pairings = [
        _Pairing(
            job,
            _player(grid, job, "a"),
            _player(grid, job, "b"),
            grid.label(job, others),
            _tally(session.games(job, games[job])),
        )
        for job in grid.jobs
    ]
    table = frame([key_values(each.duel, grid.columns) | each.results for each in pairings])
    findings = [f"{counted(sum(games.values()), 'duel')} in {counted(len(pairings), 'pairing')}."]
    tables, sections = {"duel": table}, list[Section]()
    if len(pairings) > 1:
        tables["round_robin"], sections = _round_robin(pairings)
    findings += map(_sentence, pairings)
    method = (
        "The first move alternates. Shares come with 95% Wilson intervals. Means are shots to sink the whole fleet."
    )
    sections.append(Section("Every pairing", [method, table]))
    children = [TrackedRun(grid.label(each.duel), each.duel.keys, each.results) for each in pairings]
    title = f"Duel of {pairings[0].a} and {pairings[0].b}" if len(pairings) == 1 else "Round robin"
    parent = TrackedRun(
        title,
        {"pairings": len(pairings), "games": request.settings.games},
        pairings[0].results if len(pairings) == 1 else {},
    )
    return publish(request, Report(title, findings, tables, sections, parent, session.used, children))


def _player(grid: Grid[Duel], job: Duel, side: str) -> str:
    """A player's strategy, with the settings that the user gave for either player."""
    settings = dict.fromkeys(key[2:] for key in grid.mentioned if key.startswith(("a.", "b.")))
    values = {setting: job.keys.get(f"{side}.{setting}") for setting in settings}
    details = " ".join(f"{setting}={show(value)}" for setting, value in values.items() if value is not None)
    return f"{job.keys[side]} ({details})" if details else job.keys[side]


def _tally(shards: Iterable[Columns]) -> dict[str, Any]:
    totals = np.zeros(5, np.int64)
    for shard in shards:
        wins = shard["a_wins"]
        totals += (
            len(wins),
            wins.sum(),
            (wins == shard["a_starts"]).sum(),
            *(shard[f"{p}_shots"].sum(dtype=np.int64) for p in "ab"),
        )
    games, a_wins, first_wins, a_shots, b_shots = totals.tolist()
    (low, high), (first_low, first_high) = wilson(a_wins, games), wilson(first_wins, games)
    return (
        {"games": games, "a_wins": a_wins / games, "low": low, "high": high}
        | {"first_mover_wins": first_wins / games, "first_mover_low": first_low, "first_mover_high": first_high}
        | {"a_mean": a_shots / games, "b_mean": b_shots / games}
    )


def _sentence(pairing: _Pairing) -> str:
    results = pairing.results
    where = f" ({pairing.table})" if pairing.table else ""
    return (
        f"{pairing.a} beats {pairing.b} in {results['a_wins']:.2%} of duels{where}, 95% interval {results['low']:.2%} "
        f"to {results['high']:.2%}. The first mover wins {results['first_mover_wins']:.2%}."
    )


def _round_robin(pairings: Sequence[_Pairing]) -> tuple[pl.DataFrame, list[Section]]:
    names = list(dict.fromkeys(name for each in pairings for name in (each.a, each.b)))
    rows, sections = [], []
    for number, table in enumerate(dict.fromkeys(each.table for each in pairings), 1):
        played = {(each.a, each.b): each.results["a_wins"] for each in pairings if each.table == table}
        shares = {(b, a): 1 - share for (a, b), share in played.items()} | played
        matrix = [[shares.get((a, b), math.nan) for b in names] for a in names]
        own_rows = [
            ({"table": table} if table else {})
            | {"player": a}
            | {f"against {b}": share for b, share in zip(names, row, strict=True)}
            for a, row in zip(names, matrix, strict=True)
        ]
        rows += own_rows
        if number <= 4 and len(names) <= _MOST_PLAYERS_DRAWN:
            picture = Picture(
                f"round-robin-{number}", win_matrix_figure(names, matrix), "The share of duels that the row wins."
            )
            sections.append(Section(f"Round robin {table}".strip(), [picture]))
    return frame(rows), sections
