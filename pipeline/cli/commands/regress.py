"""`regress`: the nightly regression sweep."""

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.config.groups.options import BUILT_IN
from pipeline.config.request import Request
from pipeline.errors import BadInput

if TYPE_CHECKING:
    from pipeline.output.results import Results

BASELINE = BUILT_IN / "baseline.json"


def run(request: Request) -> "Results | None":
    settings = request.settings
    # The clock gives every run a seed that no earlier one had. It joins the arguments, so that the night can be rerun.
    if "seed" not in request.given:
        request = request.with_values({"seed": [time.time_ns() // 1000]})
    grid = request.cells()
    if "seed" in grid.swept:
        raise BadInput("`regress` plays one seed. Give one, or leave the key out for fresh games.")
    path = Path(settings.regress.baseline or BASELINE).expanduser()
    from pipeline.studies.nightly import night

    if settings.preview:
        from pipeline.run.preview import preview

        preview(settings, grid.games(settings.games), partial(night.cell_label, grid))
    elif settings.regress.update:
        night.update(request, grid, path)
    else:
        return night.night(request, grid, path)
    return None
