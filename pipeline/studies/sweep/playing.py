"""Plays a grid: to a number of games, to a precision, or until its questions are decided."""

from collections.abc import Sequence

from pipeline.cells import MOST_RECORDED, Cell, recorded_parts
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.run.session import Session
from pipeline.studies.sweep import precision, undecided
from pipeline.studies.sweep.allocator import Allocator, Question
from pipeline.studies.sweep.family import Pair


def play(request: Request, session: Session, grid: Grid[Cell], pairs: Sequence[Pair] = ()) -> Allocator:
    """Returns the allocator, which holds the results."""
    settings = request.settings
    if not (settings.precision or settings.until):
        allocator = Allocator(session, grid.label, may_stop_short=request.command in ("sweep", "analyze", "explain"))
        allocator.play(grid.games(settings.games))
        return allocator
    cap = min(request.cap, MOST_RECORDED) if any(map(recorded_parts, grid.jobs)) else request.cap
    allocator = Allocator(session, grid.label, cap)
    allocator.play(dict.fromkeys(grid.jobs, precision.FIRST_GAMES if settings.precision else undecided.FIRST_GAMES))
    questions: list[Question] = []
    if settings.precision:
        allocator.ask(precision.first_sizes(allocator, settings.precision))
        questions.append(precision.still_needed(settings.precision))
    if settings.until:
        questions += [
            undecided.comparisons(allocator, pairs),
            undecided.optima(allocator, grid, has_own_cap="games" in request.given),
        ]
    while allocator.ask(*questions):
        pass
    if settings.precision:
        precision.warn_if_short(allocator, settings.precision)
    return allocator
