"""`tune`: checks the settings that are to be searched, and only then loads what it takes to play them."""

from typing import TYPE_CHECKING

from pipeline.cells import parts_of
from pipeline.config.keys.effects import warn_if_given
from pipeline.config.request import Request
from pipeline.config.space import DUELLIST, space_of
from pipeline.errors import BadInput

if TYPE_CHECKING:
    from pipeline.output.results import Results


def run(request: Request) -> "Results | None":
    space, settings = space_of(request), request.settings
    middle = {each.key: each.values[0] if each.is_named else each.at(0.5) for each in space.dimensions}
    from pipeline.studies.tuning.scoring import SEARCH, jobs_of, seeks_hardest

    jobs = jobs_of(request, space, middle, SEARCH)
    if space.side != DUELLIST and any(job.rules.shot_limit for job in jobs):
        raise BadInput("Under rules.shot_limit there is no mean to tune. Leave it out, or tune a's duels with b.")
    dear = [part for job in jobs for part in parts_of(job) if part.is_dear]
    if dear and not request.given >= {"games", "trials"}:
        raise BadInput(
            f"{dear[0].name} is recorded, and each of its calls may cost time or money. "
            "Say how much is to be played, as with trials=10 games=20."
        )
    if not seeks_hardest(request, space):
        warn_if_given(request.given, ["effort"], "unless aim=worst searches for each trial's hardest layout")
        if len(jobs) == 1:
            warn_if_given(request.given, ["aim"], "against one opponent")
    if settings.preview:
        from pipeline.run.preview import preview

        print(f"This is one trial of {settings.trials:,}. A few more then choose the winner and check it.")
        preview(settings, dict.fromkeys(jobs, settings.games), jobs.__getitem__, adjusts=settings.adjust)
        return None
    from pipeline.studies.tuning.stages import tune

    return tune(request, space)
