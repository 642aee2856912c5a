"""`replay`: one stored game, shot by shot."""

from pipeline.config.request import Request


def run(request: Request) -> None:
    cell, label = request.cell(), request.cells().label
    from pipeline.cli.terminal.replay import replay

    replay(request, cell, label(cell))
