"""`duel`: two players head to head."""

from typing import TYPE_CHECKING

from pipeline.config.keys.effects import warn_if_given, warn_of_no_series, warn_of_stood_in
from pipeline.config.request import Request
from pipeline.errors import BadInput

if TYPE_CHECKING:
    from pipeline.output.results import Results


def run(request: Request) -> "Results | None":
    grid = request.duels()
    warn_of_stood_in([job.b for job in grid.jobs], request.given, "a.")
    warn_of_stood_in([job.a for job in grid.jobs], request.given, "b.")
    warn_of_no_series((side for job in grid.jobs for side in job.sides), request.given)
    if not request.settings.until:
        warn_if_given(request.given, ["margin"], "without until=decided")
    if max(request.settings.precision or 0, request.settings.margin) >= 0.5:
        raise BadInput("For duels, precision and margin are shares of the duels won. Give one such as 0.01.")
    if request.settings.preview:
        from pipeline.run.preview import preview

        is_open = request.settings.precision or request.settings.until
        if is_open:
            print(
                "These are the most duels that could be played. precision and until usually need a small part of them."
            )
        preview(request.settings, grid.games(request.cap if is_open else request.settings.games), grid.label)
        return None
    from pipeline.studies.duels.stages import duel

    return duel(request, grid)
