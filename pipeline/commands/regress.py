"""`regress`: the nightly regression sweep."""

import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.config.catalogue import BUILT_IN
from pipeline.config.request import Request
from pipeline.errors import BadInput

if TYPE_CHECKING:
    from pipeline.results import Results

BASELINE = BUILT_IN / "baseline.json"
_BASELINE_MULTIPLE = 2


def run(request: Request) -> "Results | None":
    settings = request.settings
    # The clock gives every run a seed that no earlier one had. It joins the arguments, so that the night can be rerun.
    fresh = [] if "seed" in request.given else [f"seed={time.time_ns() // 1000}"]
    request, grid = replace(request, arguments=(*request.arguments, *fresh)), request.cells(*fresh)
    if "seed" in grid.swept:
        raise BadInput("`regress` plays one seed. Give one, or leave the key out for fresh games.")
    path = Path(settings.regress.baseline or BASELINE).expanduser()
    is_typed = any(argument.startswith("games=") for argument in request.arguments)
    games = settings.games * (_BASELINE_MULTIPLE if settings.regress.update and not is_typed else 1)
    if settings.preview:
        from pipeline.preview import preview

        preview(settings, grid.games(games), grid.label)
        return None
    from pipeline.nightly import night

    if settings.regress.update:
        night.update(request, grid, games, path)
        return None
    return night.night(request, grid, path)
