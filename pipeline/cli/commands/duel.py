"""`duel`: two players head to head."""

from typing import TYPE_CHECKING

from pipeline.config.keys.effects import warn_of_no_series, warn_of_stood_in
from pipeline.config.request import Request

if TYPE_CHECKING:
    from pipeline.output.results import Results


def run(request: Request) -> "Results | None":
    grid = request.duels()
    warn_of_stood_in([job.b for job in grid.jobs], request.given, "a.")
    warn_of_stood_in([job.a for job in grid.jobs], request.given, "b.")
    warn_of_no_series((side for job in grid.jobs for side in job.sides), request.given)
    if request.settings.preview:
        from pipeline.run.preview import preview

        preview(request.settings, grid.games(request.settings.games), grid.label)
        return None
    from pipeline.studies.duels.stages import duel

    return duel(request, grid)
