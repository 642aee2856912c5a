"""`play`: a person against a strategy."""

import secrets
from dataclasses import replace

from pipeline.config.grid import turns
from pipeline.config.request import Request
from pipeline.errors import BadInput


def run(request: Request) -> None:
    cell = request.cell()
    own, *others = turns(request.grids[0])
    if others:
        raise BadInput("`play` is one match. Give salvo and again one value each.")
    from pipeline.cli.terminal.match import match
    from pipeline.output.fallbacks import note_fallbacks

    note_fallbacks([cell])
    match(request, cell if "seed" in request.given else replace(cell, seed=secrets.randbelow(10**6)), own)
