"""`tournament`: a round robin of a folder of entries, each in a sandbox."""

from typing import TYPE_CHECKING

from pipeline.config.request import Request
from pipeline.config.tournament import read_tournament

if TYPE_CHECKING:
    from pipeline.output.results import Results


def run(request: Request) -> "Results":
    event = read_tournament(request)
    from pipeline.studies.tournament.stages import tournament

    return tournament(request, event)
