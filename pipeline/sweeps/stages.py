"""A sweep from start to finish."""

from collections.abc import Sequence

from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.config.settings import MAX_GAMES
from pipeline.delivery import deliver
from pipeline.outcome import Outcome
from pipeline.results import Results
from pipeline.session import Session
from pipeline.sweeps import tables, words
from pipeline.sweeps.family import Pair
from pipeline.sweeps.measure import Measured, measure, play
from pipeline.sweeps.sections import sections


def sweep(request: Request, grid: Grid[Cell], pairs: Sequence[Pair]) -> Results:
    return deliver(request, play_and_measure(request, grid, pairs)[1])


def play_and_measure(request: Request, grid: Grid[Cell], pairs: Sequence[Pair]) -> tuple[Measured, Outcome]:
    settings = request.settings
    with Session(settings, may_play=request.command != "analyze") as session:
        histograms = play(session, grid, settings.games if "games" in request.given else MAX_GAMES)
    measured = measure(session, grid, histograms, pairs)
    found = tables.tables(measured)
    if (layouts := tables.layout_table(session, measured)) is not None:
        found["layouts"] = layouts

    title = f"Sweep of {', '.join(grid.swept)}" if grid.swept else grid.label(grid.jobs[0])
    shared = {
        key: value for key, value in grid.jobs[0].keys.items() if all(cell.keys.get(key) == value for cell in grid.jobs)
    }
    params = shared | {"cells": len(grid.jobs), "paired": settings.paired, "precision": settings.precision}
    params["games"] = None if settings.precision else settings.games
    run = tables.parent_run(title, [fit for fit in measured.fits if len(fit.cells) > 1], params)
    return measured, Outcome(
        title, words.findings(measured), found, sections(measured, found), run, tables.child_runs(measured)
    )
