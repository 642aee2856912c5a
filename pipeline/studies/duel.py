"""Plays duels, and reports who wins."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from analysis.estimates import HasError, Mean
from analysis.figures import win_matrix_figure
from analysis.proportion import share_interval, wilson
from pipeline.cells import Duel, show
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Picture, Report, Section, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import frame, key_values
from pipeline.run import adversaries
from pipeline.run.choosing import as_stored
from pipeline.run.session import Session
from pipeline.studies.sweep.layouts import by_layout, too_few_layouts
from pipeline.support.activity import busy, counting
from pipeline.support.messages import counted, warn

_MOST_PLAYERS_DRAWN = 24
_MOST_SHARES = 5_000_000


@dataclass(frozen=True)
class _Pairing:
    duel: Duel
    a: str
    b: str
    table: str
    """What else is swept: the rules, the turns or the seed."""
    results: dict[str, Any]


def duel(request: Request, grid: Grid[Duel]) -> Results:
    with Session(request.settings, may_play=request.settings.code is None) as session:
        grid = as_stored(session, grid)
        session.fill(games := grid.games(request.settings.games), grid.label)
    others = [key for key in grid.swept if key.partition(".")[0] not in ("a", "b")]
    pairings = [
        _Pairing(
            job,
            _player(grid, job, "a"),
            _player(grid, job, "b"),
            grid.label(job, others),
            _tally(session, job, games[job]),
        )
        for job in counting(grid.jobs, "Tallying the pairings")
    ]
    return publish(request, _report(session, grid, games, pairings))


@busy("Making the tables and the findings")
def _report(session: Session, grid: Grid[Duel], games: Mapping[Duel, int], pairings: Sequence[_Pairing]) -> Report:
    table = frame(
        [key_values(each.duel, grid.columns) | each.results | {"unit": each.duel.units.name} for each in pairings]
    )
    findings = [f"{counted(sum(games.values()), 'duel')} in {counted(len(pairings), 'pairing')}."]
    tables, sections = {"duel": table}, list[Section]()
    if len(pairings) > 1:
        round_robin, sections = _round_robin(pairings)
        tables |= round_robin
    findings += map(_sentence, pairings)
    method = (
        "The first move alternates. Shares come with 95% Wilson intervals, which count the units shown. "
        "Means are shots to sink the whole fleet."
    )
    sections.append(Section("Every pairing", [method, table]))
    children = [TrackedRun(grid.label(each.duel), each.duel.keys, each.results) for each in pairings]
    title = f"Duel of {pairings[0].a} and {pairings[0].b}" if len(pairings) == 1 else "Round robin"
    parent = TrackedRun(
        title,
        {"pairings": len(pairings), "games": session.settings.games},
        pairings[0].results if len(pairings) == 1 else {},
    )
    return Report(title, findings, tables, sections, parent, session.used, children)


def _player(grid: Grid[Duel], job: Duel, side: str) -> str:
    """A player's strategy, with the settings that the user gave for either player."""
    settings = dict.fromkeys(key[2:] for key in grid.mentioned if key.startswith(("a.", "b.")))
    values = {setting: job.keys.get(f"{side}.{setting}") for setting in settings}
    details = " ".join(f"{setting}={show(value)}" for setting, value in values.items() if value is not None)
    return f"{job.keys[side]} ({details})" if details else job.keys[side]


def _tally(session: Session, job: Duel, games: int) -> dict[str, Any]:
    def total(outcome: str) -> int:
        return int(tallies[outcome].sum(axis=0) @ np.arange(tallies[outcome].shape[1]))

    def share(outcome: str) -> tuple[float, float, float]:
        if job.units.are_games:
            return total(outcome) / games, *wilson(total(outcome), games)
        outcomes = session.by_units(job, games, job.units, outcome)
        return outcomes.mean, *share_interval(outcomes, games)

    tallies = session.tallies(job, games)
    a_wins, first_wins = share("a_wins"), share("first_mover_wins")
    return (
        {"games": games, **dict(zip(("a_wins", "low", "high"), a_wins, strict=True))}
        | dict(zip(("first_mover_wins", "first_mover_low", "first_mover_high"), first_wins, strict=True))
        | {"a_mean": total("a_shots") / games, "b_mean": total("b_shots") / games, "units": job.units.count(games)}
        | _with_layouts_as_units(session, job, games, a_wins[0])
    )


def _with_layouts_as_units(session: Session, job: Duel, games: int, a_wins: float) -> dict[str, float]:
    """Each side's layouts add their own variance, and so do scoutings. That counts the games' luck more than once."""
    parts: list[HasError] = [
        Mean.of(by_layout(session, job, games, number).means)
        for number, side in enumerate(job.sides)
        if side.placement.layout_names
    ]
    if not parts:
        return {}
    layouts = min(part.degrees_of_freedom for part in parts) + 1
    parts += [] if job.units.are_games else [session.by_units(job, games, job.units, "a_wins")]
    share = Mean(a_wins, math.hypot(*(part.se for part in parts)), min(part.degrees_of_freedom for part in parts))
    return {"layouts": layouts, **dict(zip(("layouts_low", "layouts_high"), share_interval(share, games), strict=True))}


def _sentence(pairing: _Pairing) -> str:
    results, job = pairing.results, pairing.duel
    where = f" ({pairing.table})" if pairing.table else ""
    where += " on these layouts" * ("layouts" in results)
    where += f", over {counted(results['units'], job.units.name)}" * (not job.units.are_games and results["units"] > 1)
    interval = f"95% interval {results['low']:.2%} to {results['high']:.2%}"
    interval = "with too few independent scoutings to judge by" if math.isnan(results["low"]) else interval
    sentences = [f"{pairing.a} beats {pairing.b} in {results['a_wins']:.2%} of duels{where}, {interval}."]
    for study in dict.fromkeys(filter(None, map(adversaries.single_study, job.sides))):
        sentences.append(f"That is for one {study}, which is too few to judge the players themselves.")
    if "layouts" in results:
        about_people = f"the interval is {results['layouts_low']:.2%} to {results['layouts_high']:.2%}"
        sentences.append(f"For the people who drew them, {too_few_layouts(results['layouts']) or about_people}.")
    return " ".join([*sentences, f"The first mover wins {results['first_mover_wins']:.2%}."])


def _round_robin(pairings: Sequence[_Pairing]) -> tuple[dict[str, pl.DataFrame], list[Section]]:
    names = _numbered(name for each in pairings for name in (each.a, each.b))
    tables = _numbered(each.table for each in pairings)
    if (size := len(tables) * len(names) ** 2) > _MOST_SHARES:
        warn(
            f"round_robin.csv is left out: for {len(names):,} players it would have {size:,} entries, and the limit "
            f"is {_MOST_SHARES:,}. duel.csv has every pairing."
        )
        return {}, []
    shares = np.full((len(tables), len(names), len(names)), np.nan)
    for each in pairings:
        shares[tables[each.table], names[each.b], names[each.a]] = 1 - each.results["a_wins"]
    for each in pairings:  # Where both orders were played, each has its own result.
        shares[tables[each.table], names[each.a], names[each.b]] = each.results["a_wins"]
    columns: dict[str, Any] = {"table": [table or None for table in tables for _ in names]} if any(tables) else {}
    columns["player"] = list(names) * len(tables)
    columns |= {f"against {name}": pl.Series(shares[:, :, names[name]].ravel(), nan_to_null=True) for name in names}
    sections = []
    for number, (table, matrix) in enumerate(zip(tables, shares[:4], strict=False), 1):
        if len(names) <= _MOST_PLAYERS_DRAWN:
            figure = partial(win_matrix_figure, list(names), matrix)
            picture = Picture(f"round-robin-{number}", figure, "The share of duels that the row wins.")
            sections.append(Section(f"Round robin {table}".strip(), [picture]))
    return {"round_robin": pl.DataFrame(columns)}, sections


def _numbered(texts: Iterable[str]) -> dict[str, int]:
    return {text: number for number, text in enumerate(dict.fromkeys(texts))}
