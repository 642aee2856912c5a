"""`regress`: the nightly regression sweep."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.config.catalogue import BUILT_IN
from pipeline.config.request import Request
from pipeline.errors import BadInput

if TYPE_CHECKING:
    from pipeline.results import Results

BASELINE = BUILT_IN / "baseline.json"


def run(request: Request) -> "Results | None":
    settings = request.settings
    # The clock gives every run a seed that no earlier one had. It joins the arguments, so that the night can be rerun.
    fresh = [] if "seed" in request.given else [f"seed={time.time_ns() // 1000}"]
    request, grid = replace(request, arguments=(*request.arguments, *fresh)), request.cells(*fresh)
    if "seed" in grid.swept:
        raise BadInput("`regress` plays one seed. Give one, or leave the key out for fresh games.")
    path = Path(settings.regress.baseline or BASELINE).expanduser()
    from pipeline.nightly import night

    if settings.preview:
        from pipeline.preview import preview

        preview(settings, grid.games(settings.games), partial(night.cell_label, grid))
    elif settings.regress.update:
        night.update(request, grid, path)
    else:
        return night.night(request, grid, path)
    return None
