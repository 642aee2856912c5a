"""An explanation from start to finish."""

from collections.abc import Sequence

from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Report, TrackedRun
from pipeline.output.results import Results
from pipeline.run.accounting import accounts
from pipeline.run.session import Session
from pipeline.studies import limited
from pipeline.studies.explain import sections, tables, words
from pipeline.studies.explain.parts import Parts
from pipeline.studies.sweep import names, runs
from pipeline.studies.sweep.family import Pair
from pipeline.studies.sweep.playing import play
from pipeline.studies.sweep.plotting import chosen_series
from pipeline.support.activity import busy

_MOST_IN_PARENT = 50


def explain(request: Request, grid: Grid[Cell], pairs: Sequence[Pair]) -> Results:
    settings = request.settings
    with Session(settings) as session:
        played = play(request, session, grid)
        found = accounts(session, played.histograms)
    yields = limited.yields(session, {cell: played.games(cell) for cell in grid.jobs})
    if limited.has_unfinished(yields) or any(each.wasted for each in yields.values()):
        return publish(request, limited.report(session, grid, yields, pairs, found))
    parts = {cell: Parts(cell, account) for cell, account in found.items()}
    with busy("Making the tables and the findings"):
        differences = tables.differences_of(parts, pairs)
        savings = tables.as_savings(differences)
        chosen = chosen_series(grid, played.results, names.plotted(grid, settings.plot))
        title = f"Where the shots go: {names.title(grid)}"
        metrics = {
            f"{name}.{runs.lasting_name(cell, 'strategy', 'placement')}": each.mean().mean
            for cell in grid.jobs[:_MOST_IN_PARENT]
            for name, each in parts[cell].measures.items()
        }
        children = [
            TrackedRun(grid.short_label(cell), {"cell": grid.label(cell), **cell.keys}, tables.split(own))
            for cell, own in parts.items()
        ]
        report = Report(
            title,
            words.opening(grid, parts, savings),
            tables.tables(grid, parts, differences),
            sections.sections(grid, parts, savings, *chosen),
            TrackedRun(title, runs.shared_params(grid, settings), metrics),
            session.used,
            children,
            baselines=list(dict.fromkeys(names.shooter(grid, pair.b) for pair in pairs if pair.kind == "baseline")),
        )
    return publish(request, report)
