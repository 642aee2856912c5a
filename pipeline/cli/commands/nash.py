"""`nash`: checks the strategies that are to be mixed, and only then loads what it takes to play them."""

from typing import TYPE_CHECKING

from pipeline.config.keys.effects import warn_if_given
from pipeline.config.mixes import MOST_MEMBERS, check_members
from pipeline.config.request import Request
from pipeline.errors import BadInput

if TYPE_CHECKING:
    from pipeline.output.results import Results


def run(request: Request) -> "Results | None":
    grid, settings = request.cells({"placement": ["hardest"]}), request.settings
    players = [each for cell in grid.jobs for each in cell.strategy.players]
    is_fitted = any(each.traits.is_fitted for each in players)
    responses = min(settings.responses, MOST_MEMBERS - len(players)) if is_fitted else 0
    if len({(cell.rules, cell.seed) for cell in grid.jobs}) > 1:
        raise BadInput("`nash` solves one game at a time. Give the rules and the seed one value each.")
    if len(grid.jobs) < 2 and not (is_fitted and settings.responses):
        raise BadInput("`nash` needs two or more strategies to mix, as in strategy=density,posterior,robust.")
    check_members(len(players))
    if grid.jobs[0].rules.shot_limit:
        raise BadInput("Under rules.shot_limit there is no mean to go by. Leave it out, since it changes no shot.")
    for dear in (each for each in players if each.is_dear):
        raise BadInput(f"{dear.name} is recorded, and a search would call on it for millions of games. Leave it out.")
    if not is_fitted:
        warn_if_given(request.given, ["responses"], "unless one of the strategies can be fitted")
    if settings.preview:
        from pipeline.run.preview import preview

        print(f"There may be {settings.rounds} rounds, each with searches like those of the cells below.")
        preview(settings, grid.games(settings.games), grid.label)
        return None
    from pipeline.studies.nash.stages import nash

    return nash(request, grid, responses)
