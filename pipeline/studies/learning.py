"""The learning curves of a sweep's cells, or of duels: how results change from game to game of a series."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import polars as pl

from analysis import figures
from analysis.estimates import FEWEST_UNITS, Mean
from analysis.learning import LearningCurve
from analysis.rounding import rounded, rounded_verdict
from analysis.verdicts import UNJUDGED, Verdict, judge
from pipeline.cells import Duel, Job, recorded_parts
from pipeline.output.report import Method, Picture, Report, Section, Table
from pipeline.output.tables import frame
from pipeline.output.wording import left_out
from pipeline.run import held_out, players
from pipeline.run.session import Session
from pipeline.run.tallying import BY_GAME
from pipeline.support.messages import counted

_MOST_DRAWN, _MOST_SAID = 7, 4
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
    report = report.with_findings(reasons=_on_held_out(list(games)))
    if not curves:
        return report
    changes = judge([each.found.change.resting_on(each.series) for each in curves.values()])
    curves = {job: replace(curves[job], change=change) for job, change in zip(curves, changes, strict=True)}
    remembering = [each for each in curves.values() if _anyone_remembers(each.job)]
    children = [
        replace(run, series={**run.series, _metric(job): _by_step(curves[job])}) if job in curves else run
        for job, run in zip(games, report.children, strict=True)
    ]
    return replace(
        report.with_findings(reasons=list(map(_finding, remembering[:_MOST_SAID]))),
        tables={**report.tables, "learning": _table(list(curves.values()))},
        sections=[*report.sections[:1], _section(list(curves.values()), remembering), *report.sections[1:]],
        children=children,
    )


def _anyone_remembers(job: Job) -> bool:
    if recorded_parts(job):  # It may, and a rerun must not load it to find out.
        return True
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
    is_duel, change = isinstance(curve.job, Duel), curve.change
    size = rounded_verdict(change.turned() if change.value < 0 else change, is_share=is_duel)
    start, span = f"Within a series, for {curve.name},", f"from the first game to {_later(curve)}"
    measure = "the share of duels won by the one named first" if is_duel else "the mean"
    if not change.is_judged:
        return f"{start} there is too little to judge whether {measure} changes. That takes {FEWEST_UNITS} series."
    if not change.sign:
        return f"{start} these games show no change in {measure} {span}."
    amount = size.value if is_duel else f"{size.value} shots"
    return f"{start} {measure} {'rises' if change.sign > 0 else 'falls'} by {amount} {span}{size.in_brackets}."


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
    what = "Duels won by the one named first" if are_duels else "Mean shots"
    lines = {each.name: each.found.means for each in drawn[:_MOST_DRAWN]}
    caption = f"{what} in each game of a series, in a band that is its 95% interval."
    caption += left_out(len(lines), len(curves), "curve", "learning.csv")

    def level(mean: Mean) -> str:
        return rounded(mean.mean, *mean.interval, is_share=are_duels).value

    def row(curve: _Curve) -> dict[str, object]:
        change = rounded_verdict(curve.change, is_share=are_duels, is_signed=True)
        return (
            {"meeting" if are_duels else "cell": curve.name, "first game": level(curve.found.means[0])}
            | {"second half": level(curve.found.later), "change": change.value}
            | {"95% interval": change.interval, "series": curve.series}
        )

    picture = Picture("learning", partial(figures.learning_figure, lines, what, are_shares=are_duels), caption)
    return Section(
        "Learning within a series", [picture, Table("learning", frame(list(map(row, curves)))), Method(_METHOD)]
    )
