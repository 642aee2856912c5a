"""`reproduce`: lays out the paper's experiments, and only then loads what it takes to play them."""

from typing import TYPE_CHECKING

from pipeline.config.request import Request
from pipeline.studies.paper.design import design_for

if TYPE_CHECKING:
    from pipeline.output.results import Results


def run(request: Request) -> "Results | None":
    design = design_for(request)
    if request.settings.preview:
        from pipeline.run.preview import preview

        preview(request.settings, design.games, design.grid.label)
        return None
    from pipeline.studies.paper.stages import reproduce

    return reproduce(request, design)
