"""`advise`: the chances in a position, from a file or at a real board."""

import secrets
from dataclasses import replace
from typing import TYPE_CHECKING

from pipeline.cells import Cell
from pipeline.config.files.inputs import POSITION, current_inputs
from pipeline.config.files.shot_logs import read_shots
from pipeline.config.grid import Grid
from pipeline.config.keys.effects import warn_if_given
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.support.activity import busy

if TYPE_CHECKING:
    from pipeline.output.results import Results


def run(request: Request) -> "Results | None":
    grid = request.cells()
    if len({(cell.rules, cell.seed) for cell in grid.jobs}) > 1:
        raise BadInput("`advise` is about one game. Give one set of rules, and one seed.")
    if request.settings.position is not None:
        return _from_file(request, grid, request.settings.position)
    cell = request.cell()
    warn_if_given(
        request.given, ["grade", "figures", "tables", "tracking.*"], "without position, since no report is made"
    )
    from pipeline.cli.terminal.conversation import converse
    from pipeline.output.fallbacks import note_fallbacks

    note_fallbacks([cell])
    # The person across the table may own this program too.
    converse(request, cell if "seed" in request.given else replace(cell, seed=secrets.randbelow(10**6)))
    return None


def _from_file(request: Request, grid: Grid[Cell], name: str) -> "Results":
    inputs, first = current_inputs(), grid.jobs[0]
    path = inputs.named_file(POSITION, name)
    shots = inputs.parsed(read_shots, path, first.rules)
    from pipeline.cli.terminal.boards import CHANCE_LEGEND, chance_board
    from pipeline.run.trial import vet
    from pipeline.studies.advice.outlook import Impossible, assess
    from pipeline.studies.advice.stages import advise

    try:
        with busy("Counting the layouts"):
            outlook = assess(first.rules, list(shots.values()), request.settings.effort, first.seed)
    except Impossible as error:
        line = list(shots)[error.number - 1]
        raise BadInput(f"{path}, line {line}: {error} Check the rules, and the log down to that line.") from None
    vet(grid.jobs)
    results = advise(request, grid, outlook)
    return results if outlook.is_over else replace(results, _first=(chance_board(outlook).plain, CHANCE_LEGEND, ""))
