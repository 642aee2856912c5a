"""`fit`: works out the weights of `posterior` or `robust` again, on the cluster."""

import importlib
import json

from pipeline.config.request import Request
from pipeline.errors import BadInput, RunFailed

_FITTED = ("posterior", "robust")


def run(request: Request) -> None:
    cell = request.cell()
    if (name := cell.strategy.name) not in _FITTED:
        raise BadInput(f"{name} has no weights to fit. Give strategy={' or strategy='.join(_FITTED)}.")
    from pipeline.output.folder import make_out
    from pipeline.run.session import Session

    fit = getattr(importlib.import_module(f"sim.search.fits.{name}"), f"fit_{name}")
    with Session(request.settings) as session:
        weights = fit(session.run, cell.seed, request.settings.effort)
    try:
        path = make_out(request) / f"{name}.json"
        path.write_text(json.dumps(weights) + "\n")
    except OSError as error:
        raise RunFailed(f"Can't write the weights: {error}. Choose another out=.") from None
    print(f"Weights: {path}\nTo play with them, put that file in place of sim/strategies/weights/{name}.json.")
