"""`explain`: takes a sweep's stored games apart."""

from typing import TYPE_CHECKING

from pipeline.config.keys.effects import warn_if_given, warn_of_no_series, warn_of_stood_in
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.studies.sweep.family import family
from pipeline.studies.sweep.names import plotted

if TYPE_CHECKING:
    from pipeline.output.results import Results

MAX_CELLS, MAX_PAIRS = 1_000, 5_000


def run(request: Request) -> "Results | None":
    settings, grid = request.settings, request.cells()
    if len(grid.jobs) > MAX_CELLS:
        raise BadInput(f"`explain` takes up to {MAX_CELLS:,} cells, and this grid has {len(grid.jobs):,}. Choose some.")
    if len(pairs := family(grid, settings.compare, request.baseline)) > MAX_PAIRS:
        raise BadInput(
            f"`explain` takes up to {MAX_PAIRS:,} pairs, and these are {len(pairs):,}. Leave out compare=all."
        )
    plotted(grid, settings.plot)
    warn_of_stood_in(grid.jobs, request.given)
    warn_of_no_series(grid.jobs, request.given)
    warn_if_given(request.given, ["margin", "redraws"], "on `explain`, which fits and redraws nothing")
    if settings.preview:
        from pipeline.run.preview import preview

        preview(settings, grid.games(settings.games), grid.label)
        print("Every game is then played once more, to be taken apart.")
        return None
    from pipeline.studies.explain.stages import explain

    return explain(request, grid, pairs)
