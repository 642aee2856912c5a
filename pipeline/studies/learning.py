"""The learning curves of a sweep's cells, or of duels: how results change from game to game of a series."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import polars as pl

from analysis import figures
from analysis.estimates import FEWEST_UNITS
from analysis.learning import LearningCurve
from analysis.verdicts import UNJUDGED, Verdict, judge
from pipeline.cells import Duel, Job
from pipeline.output.report import Picture, Report, Section, Table
from pipeline.output.tables import frame
from pipeline.output.wording import evidence, verdict_figures
from pipeline.run import held_out, players
from pipeline.run.session import Session
from pipeline.run.tallying import BY_GAME
from pipeline.support.messages import counted

_MOST_DRAWN, _MOST_SAID = 8, 6
_METHOD = (
    "The games of one series are not independent, so every error, interval and test of these cells counts series. "
    "The change is the mean of the second half of a series less its first game. Its interval is widened by Holm's "
    "correction for the number of rows."
)


@dataclass(frozen=True)
class _Curve:
    job: Job
    label: str
    name: str
    found: LearningCurve
    change: Verdict = UNJUDGED

    @property
    def series(self) -> int:
        return int(self.found.games[:, 0].sum())


def with_learning(
    report: Report, session: Session, games: Mapping[Any, int], label: Callable[[Any], str], name: Callable[[Any], str]
) -> Report:
    """`games` has the jobs in the order of the report's child runs. `label` is for tables, and `name` for reading."""
    curves = {
        job: _Curve(job, label(job), name(job), LearningCurve(*session.tallies(job, count)[BY_GAME]))
        for job, count in games.items()
        if job.sides[0].series > 1
    }
    findings = [*report.findings, *_on_held_out(list(games))]
    if not curves:
        return replace(report, findings=findings)
    changes = judge([each.found.change.resting_on(each.series) for each in curves.values()])
    curves = {job: replace(curves[job], change=change) for job, change in zip(curves, changes, strict=True)}
    remembering = [each for each in curves.values() if _anyone_remembers(each.job)]
    children = [
        replace(run, series={**run.series, _metric(job): _by_step(curves[job])}) if job in curves else run
        for job, run in zip(games, report.children, strict=True)
    ]
    return replace(
        report,
        findings=[*findings, *map(_finding, remembering[:_MOST_SAID])],
        tables={**report.tables, "learning": _table(list(curves.values()))},
        sections=[*report.sections[:1], _section(list(curves.values()), remembering), *report.sections[1:]],
        children=children,
    )


def _anyone_remembers(job: Job) -> bool:
    return any(players.watches(cell) or players.strategy_of(cell.strategy, cell.rules).remembers for cell in job.sides)


def _on_held_out(jobs: Sequence[Job]) -> list[str]:
    sides = (cell for job in jobs for cell in job.sides if held_out.applies(cell))
    return [
        f"{name} was given {counted(count, 'layout')} that it also plays against. Each of those is played with a "
        f"memory that leaves out its own fold, one of {min(count, held_out.FOLDS)}, so it is scored on layouts that "
        "it has not seen."
        for name, count in dict.fromkeys((cell.strategy.name, len(cell.shared_layouts)) for cell in sides)
    ]


def _metric(job: Job) -> str:
    return "curves/a_wins_by_game" if isinstance(job, Duel) else "curves/mean_by_game"


def _by_step(curve: _Curve) -> dict[int, float]:
    return {game: each.mean for game, each in enumerate(curve.found.means, 1)}


def _later(curve: _Curve) -> str:
    games = curve.found.later_games
    return f"games {games.start + 1} to {games.stop}" if len(games) > 1 else f"game {games.stop}"


def _finding(curve: _Curve) -> str:
    first, later = curve.found.means[0].mean, curve.found.later.mean
    if isinstance(curve.job, Duel):
        told = f"the first named wins {first:.1%} of first games, and {later:.1%} in {_later(curve)}"
        change = evidence(curve.change, 1, is_share=True)
    else:
        told = f"{first:.2f} shots in the first game, and {later:.2f} in {_later(curve)}"
        change = evidence(curve.change)
    sure = f"change {change}" if curve.change.is_judged else f"to judge the change takes {FEWEST_UNITS} series"
    return f"Within a series, {curve.name}: {told}; {sure}."


def _table(curves: Sequence[_Curve]) -> pl.DataFrame:
    rows = [
        {"cell": curve.label, "game": game, "series": curve.series, "mean": each.mean, "se": each.se}
        | dict(zip(("low", "high"), each.interval, strict=True))
        for curve in curves
        for game, each in enumerate(curve.found.means, 1)
    ]
    return frame(rows)


def _section(curves: Sequence[_Curve], remembering: Sequence[_Curve]) -> Section:
    are_duels, first = isinstance(curves[0].job, Duel), {each.job for each in remembering}
    drawn = curves if len(curves) <= _MOST_DRAWN else sorted(curves, key=lambda each: each.job not in first)
    what = "Duels won by the first named" if are_duels else "Mean shots"
    lines = {each.name: each.found.means for each in drawn[:_MOST_DRAWN]}
    caption = f"{what} in each game of a series, with 95% intervals."
    if len(curves) > _MOST_DRAWN:
        caption += f" These are {_MOST_DRAWN} of {len(curves):,}; learning.csv has them all."
    form = ".2%" if are_duels else ".2f"

    def row(curve: _Curve) -> dict[str, object]:
        found = curve.found
        change, interval = verdict_figures(curve.change, is_share=are_duels)
        return (
            {"meeting" if are_duels else "cell": curve.name, "first game": f"{found.means[0].mean:{form}}"}
            | {"second half": f"{found.later.mean:{form}}", "change": change}
            | {"95% interval": interval, "series": curve.series}
        )

    picture = Picture("learning", partial(figures.learning_figure, lines, what, are_shares=are_duels), caption)
    return Section("Learning within a series", [picture, Table("learning", frame(list(map(row, curves)))), _METHOD])
