"""What a search reports: the winner, which settings matter, and every trial."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import polars as pl

from analysis import figures
from analysis.estimates import Mean
from analysis.rounding import rounded_verdict
from analysis.verdicts import Verdict, judge
from pipeline.config.space import STRATEGY, Dimension, Point, as_overrides
from pipeline.config.syntax.overrides import as_arguments
from pipeline.output.report import Method, Opening, Picture, Quote, Report, Section, Table, TrackedRun
from pipeline.output.tables import as_entries, frame
from pipeline.store.ledger import GamesUsed
from pipeline.studies.sweep.scope import single_studies, size
from pipeline.studies.tuning.scoring import Scored
from pipeline.studies.tuning.words import Aim
from pipeline.support.messages import counted, listed
from pipeline.support.spelling import show

_CAUTION = "A search can miss the best settings. More trials, or another seed, may find better ones."
_ON_CHANGES = (
    "Each setting of the winner was moved alone to the ends of its range, or to its other choices, and played on "
    "fresh games. A setting that costs nothing there may still matter when the others have other values. The "
    "intervals are widened by Holm's correction for the number of changes."
)
_ON_TRIALS = (
    "Optuna proposes most trials from the scores of the earlier ones. Some are at the bottom of a bowl that is fitted "
    "to the best. The best of many trials is a little too good by luck. The best few therefore play a final on new "
    "boards, and its winner is measured once more on fresh games."
)


@dataclass(frozen=True)
class Search:
    trials: Sequence[Scored]
    final: Sequence[Scored]
    winner: Scored
    """On fresh games, like the rest."""
    changed: Sequence[tuple[str, Scored]]
    """The winner with another value for one key."""
    usual: Scored | None
    """The default settings, if there are any."""


class _Change(NamedTuple):
    key: str
    scored: Scored
    loss: Verdict
    """How much worse it does than the winner."""


def report(aim: Aim, search: Search, used: Sequence[GamesUsed]) -> Report:
    winner, rivals = search.winner, [*(each for _, each in search.changed), *filter(None, [search.usual])]
    losses = judge([_loss(each, winner) for each in rivals])
    changes = [_Change(*each, loss) for each, loss in zip(search.changed, losses, strict=False)]
    changes.sort(key=lambda each: -each.loss.value)
    player = aim.player(winner.jobs[0])
    answer = [
        f"The best of {counted(len(search.trials), 'trial')} for {player} has {aim.settings(winner.point)}. On fresh "
        f"games it {aim.result(winner.score)} {aim.against(winner)}."
    ]
    if search.usual:
        is_usual = search.usual.jobs == winner.jobs
        answer.append("Those are the default settings." if is_usual else aim.on_defaults(losses[-1]))
    cautions = [*_on_better_changes(aim, changes), _CAUTION, *single_studies(winner.jobs[0].sides)]
    reasons = [*_on_what_matters(aim, changes), size({each.job: each.games for each in used})]
    shown = _settings_shown(aim, winner.point, changes)
    sections = [_settings_section(aim, search, shown, changes), _trials_section(aim, search)]
    title = f"Tuning {listed(map(aim.setting, aim.space.keys), most=5)} of {player}"
    opening = Opening(aim.about, answer, reasons, cautions, shown)
    return Report(
        title, opening, _tables(search, changes), sections, _parent(title, aim, search), used, _children(search)
    )


def _loss(rival: Scored, winner: Scored) -> Mean:
    return Mean.difference(rival.score, winner.score)._replace(mean=rival.cost - winner.cost)


def _worst_changes(changes: Sequence[_Change]) -> dict[str, _Change]:
    """Returns each setting's dearest change, with the dearest of all first."""
    worst: dict[str, _Change] = {}
    for change in changes:
        worst.setdefault(change.key, change)
    return worst


def _on_what_matters(aim: Aim, changes: Sequence[_Change]) -> list[str]:
    worst, findings = list(_worst_changes(changes).values()), []
    if sure := [each for each in worst if each.loss.sign > 0]:
        key, value = sure[0].key, sure[0].scored.point[sure[0].key]
        findings.append(
            f"The dearest change to the winner is to set {aim.setting(key)} to {show(value)}, which costs "
            f"{aim.amount(sure[0].loss)}."
        )
    unsure = {each.key for each in changes if each.loss.sign or not each.loss.is_judged}
    if idle := [aim.setting(each.key) for each in worst if each.key not in unsure]:
        findings.append(f"Changing {listed(idle, joined_by='or')} made no difference that these games can show.")
    return findings


def _on_better_changes(aim: Aim, changes: Sequence[_Change]) -> list[str]:
    best = next((each for each in reversed(changes) if each.loss.sign < 0), None)
    if not best:
        return []
    setting = aim.settings({best.key: best.scored.point[best.key]})
    return [f"With {setting} the winner did better still, by {aim.amount(best.loss.turned())}."]


def _settings_shown(aim: Aim, best: Point, changes: Sequence[_Change]) -> pl.DataFrame:
    worst, cost = _worst_changes(changes), "share that it costs" if aim.is_share else "shots that it costs"

    def row(dimension: Dimension) -> dict[str, object]:
        change, ends = worst.get(dimension.key), list(map(show, dimension.ends))
        return {
            "setting": aim.setting(dimension.key),
            "best value": show(best[dimension.key]),
            "searched": listed(ends, most=6, joined_by="or") if dimension.is_named else " to ".join(ends),
            "dearest change": change and f"to {show(change.scored.point[change.key])}",
            cost: change and str(rounded_verdict(change.loss, is_share=aim.is_share)),
        }

    order = [*worst, *aim.space.keys]
    return frame(list(map(row, sorted(aim.space.dimensions, key=lambda each: order.index(each.key)))))


def _settings_section(aim: Aim, search: Search, shown: pl.DataFrame, changes: Sequence[_Change]) -> Section:
    bars = [
        figures.Bar(aim.settings({each.key: each.scored.point[each.key]}), *each.loss[:3], False, each.loss.sign > 0)
        for each in changes
    ]
    axis = "Share of duels lost by the change" if aim.is_share else "Shots lost by the change"
    figure = partial(figures.interval_figure, {"": bars}, axis, level=0, are_shares=aim.is_share)
    caption = "Each dot is what it costs to change one setting of the winner, and its line is the 95% interval."
    return Section(
        "Which settings matter",
        [
            *([Picture("importance", figure, caption)] if bars else []),
            Table("settings", shown),
            "To use the winner in another command, add these keys:",
            Quote(shlex.join(as_arguments(as_overrides(search.winner.point)))),
            Method(_ON_CHANGES),
        ],
    )


def _trials_section(aim: Aim, search: Search) -> Section:
    def panel(each: Dimension) -> figures.Panel:
        values = [trial.point[each.key] for trial in search.trials]
        best, is_log = search.winner.point[each.key], bool(each.interval and each.interval.is_log)
        if each.interval:
            return figures.Panel(values, best, is_log)
        order = {value: place for place, value in enumerate(each.values)}
        return figures.Panel([order[value] for value in values], order[best], names=list(map(show, each.values)))

    scores = [each.score.mean for each in search.trials]
    style: dict[str, Any] = {"seeks_highest": aim.space.side != STRATEGY, "are_shares": aim.is_share}
    panels = {aim.setting(each.key): panel(each) for each in aim.space.dimensions}
    rows = [
        {aim.setting(key): show(value) for key, value in each.point.items()}
        | {aim.axis.lower(): str(aim.rounded(each.score))}
        for each in sorted(search.final, key=lambda each: each.cost)
    ]
    return Section(
        "The trials",
        [
            Picture(
                "progress",
                partial(figures.progress_figure, scores, aim.axis, **style),
                "Each dot is one trial, and the line is the best so far. Once it is flat, more trials gain little.",
            ),
            Picture(
                "trials",
                partial(figures.trials_figure, panels, scores, aim.axis, are_shares=aim.is_share),
                "Each panel shows every trial against one setting, while the others vary too. The line marks the "
                "winner.",
            ),
            "The best trials played a final on new boards. trials.csv has all the trials.",
            Table("final", frame(rows)),
            Method(_ON_TRIALS),
        ],
    )


def _tables(search: Search, changes: Sequence[_Change]) -> dict[str, pl.DataFrame]:
    winner, usual, finals = search.winner, search.usual, {str(each.point): each.score.mean for each in search.final}
    trials = [
        {"trial": number, **as_entries(each.point), "mean": each.score.mean, "se": each.score.se}
        | {"final_mean": finals.get(str(each.point))}
        for number, each in enumerate(search.trials, 1)
    ]
    fresh = {"fresh_mean": winner.score.mean, "fresh_se": winner.score.se}
    fresh_usual = {"default_mean": usual and usual.score.mean, "default_se": usual and usual.score.se}
    importance = [
        (each.key, show(each.scored.point[each.key]), each.scored.score.mean, each.scored.score.se, *each.loss[:3])
        for each in changes
    ]
    numbers = dict.fromkeys(("mean", "se", "loss", "holm_low", "holm_high"), pl.Float64)
    return {
        "winner": frame([as_entries(winner.point) | fresh | fresh_usual]),
        "trials": frame(trials),
        "importance": pl.DataFrame(importance, {"key": pl.String, "value": pl.String, **numbers}, orient="row"),
    }


def _parent(title: str, aim: Aim, search: Search) -> TrackedRun:
    settings, winner = aim.request.settings, search.winner
    params = {"trials": settings.trials, "aim": settings.aim, "games": settings.games}
    best = {f"best.{key}": show(value) for key, value in winner.point.items()}
    metrics = {"fresh_mean": winner.score.mean, "fresh_se": winner.score.se}
    leaders = accumulate((each.score.mean for each in search.trials), min if aim.space.side == STRATEGY else max)
    series = {"trials/best so far": dict(enumerate(leaders, 1))}
    usual = {"default_mean": search.usual.score.mean} if search.usual else {}
    return TrackedRun(title, params | best, {**metrics, **usual}, series)


def _children(search: Search) -> list[TrackedRun]:
    return [
        TrackedRun(f"trial {number}", each.point, {"mean": each.score.mean, "se": each.score.se})
        for number, each in enumerate(search.trials, 1)
    ]
