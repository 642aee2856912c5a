"""`fit`: works out the weights of a strategy, or of `human`, again, on the cluster."""

import importlib
import json

from pipeline.config.groups.catalogue import Catalogue
from pipeline.config.groups.options import BUILT_IN
from pipeline.config.request import Request
from pipeline.errors import BadInput, RunFailed
from pipeline.output.preflight import check_room
from pipeline.output.records.ownership import MANIFEST, checksum
from pipeline.output.records.writing import citation, with_record
from pipeline.support.activity import busy


def run(request: Request) -> None:
    cell = request.cell()
    group, package = ("placement", "placements") if "placement" in request.given else ("strategy", "strategies")
    if {"placement", "strategy"} <= request.given:
        raise BadInput("`fit` fits one thing at a time. Give a strategy or a placement.")
    name = getattr(cell, group).name
    if not getattr(cell, group).traits.is_fitted or request.catalogue.option(group, name).is_own:
        raise BadInput(f"{name} has no weights to fit. Give one of these: {', '.join(_fitted())}.")
    # Weights have a manifest of their own, so that no other run in the folder takes them for stale.
    file, manifest = f"{name}.json", f"{name}.{MANIFEST}"
    check_room(request, [file], manifest)
    from pipeline.output.folder import write_out
    from pipeline.run.session import Session

    fit = getattr(importlib.import_module(f"sim.search.fits.{name}"), f"fit_{name}")
    with Session(request.settings) as session, busy(f"Fitting the weights of {name}"):
        weights = fit(session.run, cell.seed, request.settings.effort)
    content = f"{json.dumps(weights)}\n".encode()
    more = {group: name, "seed": cell.seed, "cite": citation(f"Weights of {name}", checksum(content)[:24])}
    out, diverted = write_out(request, with_record(request, {file: content}, [], more, manifest), manifest)
    print(f"Weights: {out / file}")
    print(f"They are for the 10x10 board. To play with them, put that file in place of sim/{package}/weights/{file}.")
    if diverted:
        raise RunFailed(diverted)


def _fitted() -> list[str]:
    ours = Catalogue(BUILT_IN, {}, {})
    options = [(group, name) for group in ("strategy", "placement") for name in ours.names(group)]
    return [f"{group}={name}" for group, name in options if ours.option(group, name).traits.is_fitted]
