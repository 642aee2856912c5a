"""`advise`: the chances in a position, from a file or at a real board."""

import secrets
from dataclasses import replace
from typing import TYPE_CHECKING

from pipeline.cells import Cell
from pipeline.config.files.inputs import POSITION, current_inputs
from pipeline.config.grid import Grid
from pipeline.config.keys.effects import warn_if_given
from pipeline.config.reader.logs import read_games
from pipeline.config.request import Request
from pipeline.config.volley import blind_volley
from pipeline.errors import BadInput
from pipeline.support.activity import counting
from sim.errors import SettingError
from sim.settling import LayoutReading

if TYPE_CHECKING:
    from pipeline.output.results import Results


def run(request: Request) -> "Results | None":
    grid = request.cells()
    if len({(cell.rules, cell.seed) for cell in grid.jobs}) > 1:
        raise BadInput("`advise` takes one set of rules and one seed. Give each one value.")
    volley = blind_volley(request, grid.jobs[0].rules)
    if request.settings.position is not None:
        return _from_file(request, grid, request.settings.position, volley)
    cell = request.cell()
    warn_if_given(
        request.given,
        ["grade", "count_from", "x", "letters", "figures", "tables", "tracking.*"],
        "without position, since no report is made",
    )
    from pipeline.cli.terminal.conversation import converse
    from pipeline.output.fallbacks import note_fallbacks

    note_fallbacks([cell])
    # The person across the table may own this program too.
    converse(request, cell if "seed" in request.given else replace(cell, seed=secrets.randbelow(10**6)), volley)
    return None


def _from_file(request: Request, grid: Grid[Cell], name: str, volley: int | None) -> "Results":
    inputs, settings, first = current_inputs(), request.settings, grid.jobs[0]
    path = inputs.named_file(POSITION, name)
    keys = LayoutReading(count_from=settings.count_from, x=settings.x, letters=settings.letters)
    try:
        games = read_games(path.name, inputs.content(path), first.rules, keys)
    except SettingError as error:
        raise BadInput(f"{path}, {str(error).replace('placement.', '')}") from None
    from pipeline.cli.terminal.boards import CHANCE_LEGEND, chance_board
    from pipeline.run.trial import vet
    from pipeline.studies.advice.outlook import Impossible, PastTheLimit, assess
    from pipeline.studies.advice.several import Played, advise_on_several
    from pipeline.studies.advice.stages import advise

    played = []
    for game in counting(games, "Counting the layouts"):
        try:
            outlook = assess(first.rules, game.shots, settings.effort, first.seed)
        except Impossible as error:
            if not game.places and isinstance(error, PastTheLimit):
                raise BadInput(f"{path}: It has more shots than rules.shot_limit allows. Check both.") from None
            if not game.places:
                raise BadInput(f"{path}: No layout agrees with the drawn position. Check it, and the rules.") from None
            place = game.places[error.number - 1]
            raise BadInput(f"{path}, {place}: {error} Check the rules, and the log down to there.") from None
        if game.shots and not game.places and (settings.grade or outlook.is_over):
            raise BadInput(f"{path} is a drawing, which has no order of shots to grade. List the shots in order.")
        played.append(Played(game.player, game.name, outlook, is_in_order=bool(game.places)))
    vet(grid.jobs)
    if len(played) > 1:
        return advise_on_several(request, grid, played, volley)
    results = advise(request, grid, outlook, volley)
    return results if outlook.is_over else replace(results, _first=(chance_board(outlook).plain, CHANCE_LEGEND, ""))
