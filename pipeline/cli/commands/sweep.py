"""`sweep`: checks the grid, and only then loads what it takes to play it."""

import math
from typing import TYPE_CHECKING

from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.keys.effects import warn_if_given, warn_of_no_series, warn_of_stood_in
from pipeline.config.keys.settings import MAX_GAMES
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.studies.sweep.family import MOST_PAIRED, all_curves, curves, family, landscapes
from pipeline.studies.sweep.names import plotted

if TYPE_CHECKING:
    from pipeline.output.results import Results


def run(request: Request) -> "Results | None":
    settings, grid = request.settings, request.cells()
    pairs = family(grid, settings.compare, request.baseline)
    longest = max((len(curve.cells) for curve in all_curves(grid)), default=0)
    if settings.paired and longest > MOST_PAIRED:
        raise BadInput(f"paired=true takes up to {MOST_PAIRED} values on one curve. Use a coarser grid.")
    plotted(grid, settings.plot)
    if settings.narrow.rounds:
        _check_narrowing(request, grid)
    if settings.until and not pairs and longest < 3:
        raise BadInput(
            "until=decided has nothing to decide, since this grid has no comparison and no curve. "
            "Add a second strategy or a third exponent, or give precision= to measure one cell."
        )
    _warn_of_idle_keys(request, grid, has_pairs=bool(pairs), has_curves=longest > 1)
    if settings.preview:
        _preview(request, grid)
        return None
    if settings.narrow.rounds:
        from pipeline.studies.sweep.narrow import narrow

        return narrow(request, grid)
    from pipeline.studies.sweep.stages import sweep

    return sweep(request, grid, pairs)


def _warn_of_idle_keys(request: Request, grid: Grid[Cell], *, has_pairs: bool, has_curves: bool) -> None:
    settings, given = request.settings, request.given
    warn_of_stood_in(grid.jobs, given)
    warn_of_no_series(grid.jobs, given)
    if not (has_curves or settings.until):
        warn_if_given(given, ["margin"], "unless a numeric setting is swept")
    if settings.compare == "neighbours" and has_pairs and max(map(len, curves(grid.jobs)), default=0) < 2:
        warn_if_given(given, ["compare"], "as neighbours, unless several exponents are swept")
    if not has_pairs and settings.compare != "none":
        warn_if_given(given, ["baseline.*", "compare", "redraws"], "on this grid, which has no pair of cells to test")


def _check_narrowing(request: Request, grid: Grid[Cell]) -> None:
    usable = [cell for cell in grid.jobs if 0 < (cell.exponent or 0) < math.inf]
    if grid.swept != ("exponent",) or len(usable) < 3:
        raise BadInput(
            "Narrowing follows one curve. Sweep three or more exponents, and give every other key one value."
        )
    if request.settings.paired or request.settings.precision or request.settings.until:
        raise BadInput(
            "Narrowing sets its own precision, from independent seeds. Leave out paired, precision and until."
        )
    if request.settings.games * request.settings.narrow.scoutings > MAX_GAMES:
        raise BadInput(f"A cell has `games` times `narrow.scoutings` games, and the limit is {MAX_GAMES:,}. Lower one.")
    warn_if_given(request.given, ["placement.scoutings"], "with narrow.rounds. Give narrow.scoutings")


def _preview(request: Request, grid: Grid[Cell]) -> None:
    from pipeline.run.preview import games_for_precision, preview

    settings = request.settings
    if settings.narrow.rounds:
        from pipeline.studies.sweep.narrow import round_grid

        grid = round_grid(request, grid.jobs[0], [cell.exponent or 0.0 for cell in grid.jobs], 0)
        print(f"This is the first of {settings.narrow.rounds} rounds. Later ones choose their own exponents.")
    games = grid.games(settings.games)
    if settings.until:
        games = dict.fromkeys(games, request.cap)
        print("These are the most games that until=decided could play. It usually needs a small part of them.")
    elif settings.precision:
        needed = games_for_precision(grid.jobs, settings.precision, settings.adjust)
        games = {cell: min(needed[cell], request.cap) for cell in games}
    preview(settings, games, grid.label, adjusts=settings.adjust)
    if count := len(landscapes(grid)):
        print(f"Confirming the winners adds up to {2 * count:,} cells, which depend on the results.")
