"""`replay`: one stored game or duel, shot by shot."""

from pipeline.config.request import Request
from pipeline.errors import BadInput


def run(request: Request) -> None:
    if request.settings.cell:
        from pipeline.cli.terminal.replay import replay_bout

        return replay_bout(request)
    grid = request.stored_grid()
    if len(grid.jobs) > 1:
        raise BadInput(f"`replay` takes one cell, but this is a grid of {len(grid.jobs)}. Give each key one value.")
    from pipeline.cli.terminal.replay import replay
    from pipeline.output.fallbacks import note_fallbacks

    note_fallbacks(grid.jobs[0].sides)
    replay(request, grid.jobs[0], grid.label(grid.jobs[0]))
