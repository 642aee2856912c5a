"""What a sweep's report says first. That is the best settings if any were tuned, and otherwise the best shooter."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline.output.report import Opening
from pipeline.output.wording import ABOUT_SHOTS
from pipeline.studies.sweep import curve_words, luck_report, people_words, ranking, ranking_words, scope
from pipeline.studies.sweep.curve_report import optimum_table
from pipeline.studies.sweep.family import grouped
from pipeline.studies.sweep.fitting import FittedCurve
from pipeline.studies.sweep.judging import Judge
from pipeline.studies.sweep.measure import Measurements
from pipeline.studies.sweep.ranking import MOST_SAID, Ranking

_MOST_ROWS = 12


def is_all_curves(measured: Measurements) -> bool:
    """Says whether every cell lies on a curve that is long enough to be the point of the sweep."""
    return len({cell for fit in measured.fits if len(fit.cells) > 3 for cell in fit.cells}) == len(measured.grid.jobs)


def opening(
    measured: Measurements,
    judge: Judge,
    ranked: Sequence[Ranking],
    on_regions: Opening | None = None,
    on_habits: Sequence[str] = (),
) -> Opening:
    # Where settings are tuned together, each of the many curves through them says little by itself.
    fits = [fit for fit in measured.fits if len(fit.cells) > 2 and (fit.key == "exponent" or not on_regions)]
    on_curves = _on_curves(measured, fits) if fits else None
    on_shooters = _on_shooters(measured, judge, ranked)
    first = on_regions or (on_curves if on_curves and is_all_curves(measured) else on_shooters)
    reasons = [*first.reasons, *(on_curves.answer if on_curves and first is not on_curves else ())]
    has_several_strategies = len({cell.strategy.name for cell in measured.grid.jobs}) > 1
    if first is not on_shooters and has_several_strategies:
        reasons += on_shooters.answer
    reasons += ranking_words.verdicts(measured, judge, ranked, is_lead_said=first is on_shooters)
    reasons += [ranking_words.still_open(measured.tests, measured.margin)] if measured.margin and measured.tests else []
    reasons += [
        *people_words.findings(measured, ranked),
        *on_habits,
        scope.size({cell: each.games for cell, each in measured.histograms.items()}),
        *luck_report.findings(measured.histograms, measured.results),
    ]
    reasons = [line for line in reasons if line not in first.answer]
    return replace(first, reasons=reasons, cautions=scope.single_studies(measured.grid.jobs))


def _on_curves(measured: Measurements, fits: Sequence[FittedCurve]) -> Opening:
    grid = measured.grid
    if len(fits) <= MOST_SAID:
        answer = [curve_words.where_the_best_is(grid, fit) for fit in fits]
        return Opening(ABOUT_SHOTS, answer, [line for fit in fits for line in curve_words.more_detail(grid, fit)])
    by_setting = grouped(fits, lambda fit: fit.key)
    answer = [
        curve_words.summed_up(each) if len(each) > 1 else curve_words.where_the_best_is(grid, *each)
        for each in by_setting
    ]
    return Opening(ABOUT_SHOTS, answer, table=optimum_table(by_setting[0])[:, :4])


def _on_shooters(measured: Measurements, judge: Judge, ranked: Sequence[Ranking]) -> Opening:
    table = (
        ranking.leaders(measured, ranked, max(_MOST_ROWS // len(ranked), 1)) if len(measured.grid.jobs) > 2 else None
    )
    return Opening(ABOUT_SHOTS, ranking_words.who_is_best(measured, judge, ranked), table=table)
