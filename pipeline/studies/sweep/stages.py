"""A sweep from start to finish."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Report
from pipeline.output.results import Results
from pipeline.run.choosing import as_stored
from pipeline.run.session import Session
from pipeline.studies import limited
from pipeline.studies.learning import with_learning
from pipeline.studies.sweep import habit_report, habits, names, ranking, region_report, regions, runs, tables
from pipeline.studies.sweep.family import Pair, all_curves, family
from pipeline.studies.sweep.judging import Judge
from pipeline.studies.sweep.measure import Measurements, measure
from pipeline.studies.sweep.opening import opening
from pipeline.studies.sweep.playing import play
from pipeline.studies.sweep.sections import sections
from pipeline.support.activity import busy


def sweep(request: Request, grid: Grid[Cell], pairs: Sequence[Pair]) -> Results:
    return publish(request, play_and_measure(request, grid, pairs)[1])


def play_and_measure(request: Request, grid: Grid[Cell], pairs: Sequence[Pair]) -> tuple[Measurements | None, Report]:
    """There are no measurements if some games ran out of shots."""
    settings = request.settings
    with Session(settings, may_play=request.command != "analyze", adjusts=settings.adjust) as session:
        if (stored := as_stored(session, grid)) is not grid:
            grid, pairs = stored, family(stored, settings.compare, request.baseline)
        played = play(request, session, grid, pairs)
        games = {cell: played.games(cell) for cell in grid.jobs}
        if limited.has_unfinished(yields := limited.yields(session, games)):
            return None, limited.report(session, grid, yields, pairs, {})
        with busy("Looking for the best settings"):
            best = regions.regions(played, grid)
        placements = habits.habits(session, grid, played.histograms)
    measured = measure(played, grid, pairs, all_curves(grid))
    report = limited.with_yields(_report(session, measured, best, placements), grid, yields)
    return measured, with_learning(report, session, games, grid.label, partial(names.meeting, grid))


@busy("Making the tables and the findings")
def _report(
    session: Session, measured: Measurements, best: Sequence[regions.Region], placements: habits.Habits
) -> Report:
    settings, grid, judge = session.settings, measured.grid, Judge(measured)
    ranked = ranking.rankings(measured, judge)
    found = tables.tables(measured) | region_report.tables(measured, best)
    found |= {"ranking": ranking.table(measured, ranked)} if len(grid.jobs) > 1 else {}
    found |= habit_report.tables(placements)
    title = names.title(grid)
    params = runs.shared_params(grid, settings)
    run = runs.parent_run(title, [fit for fit in measured.fits if len(fit.cells) > 1], params)
    baselines = dict.fromkeys(test.pair.b for test in measured.tests if test.pair.kind == "baseline")
    on_regions = [region_report.section(grid, best, measured.results)] if best else []
    plot = names.plotted(grid, settings.plot)
    return Report(
        title,
        opening(measured, judge, ranked, region_report.opening(grid, best), habit_report.findings(placements)),
        found,
        [*on_regions, *sections(measured, found, judge, ranked, plot, habit_report.sections(placements))],
        replace(run, metrics={**runs.best_means(measured), **habit_report.metrics(placements), **run.metrics}),
        session.used,
        runs.child_runs(measured, session.used),
        baselines=list(dict.fromkeys(names.shooter(grid, cell) for cell in baselines)),
    )
