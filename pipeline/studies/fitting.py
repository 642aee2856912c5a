"""`fit`: works out a player's weights on the cluster, writes them, and measures what they gain on fresh games."""

import importlib
import json
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from analysis import figures
from analysis.estimates import Mean
from analysis.results import Result
from analysis.verdicts import judge
from pipeline.cells import Cell, typed_rules
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.errors import RunFailed
from pipeline.output.folder import write_out
from pipeline.output.publish import publish
from pipeline.output.records.ownership import MANIFEST, checksum
from pipeline.output.records.writing import citation, with_record
from pipeline.output.report import Method, Opening, Picture, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import both_means, frame, mean_columns
from pipeline.output.wording import ABOUT_SHOTS, comparison, shots
from pipeline.run import players
from pipeline.run.session import Session
from pipeline.studies.sweep import scope
from pipeline.studies.sweep.allocator import Allocator
from pipeline.support.activity import busy, counting
from sim.engine.rng import stream
from sim.search.fits import Fitting

_LAYOUTS, _FEWEST_LAYOUTS = 100_000, 1_000
_BEFORE, _AFTER = "before", "fitted"
_METHOD = "None of these games played a part in the fit."
_ON_A_SEARCH = "Each figure rests on one search, and a longer one may find a harder layout."
_ON_A_FILE = (
    "This says nothing of other people's layouts. The strategy learner is made for those: given the file as "
    "strategy.path, it is scored only on layouts that it has not seen."
)


def fit(request: Request, grid: Grid[Cell], group: str, name: str) -> Results:
    """`group` says whether the cell's strategy is to be fitted, or its placement. `name` is that of its module."""
    settings, (before,) = request.settings, grid.jobs
    part = getattr(before, group)
    labels = {before: f"{grid.label(before)} weights={_BEFORE}"}
    with Session(settings, adjusts=settings.adjust) as session:
        played = Allocator(session, lambda job: labels[job.sides[0]])
        played.play({before: settings.games})
        with busy(f"Fitting the weights of {name}"):
            key, layouts = stream("fit", name, before.seed), _layouts(session, before) if group == "strategy" else None
            fitter = getattr(importlib.import_module(f"sim.search.fits.{name}"), f"fit_{name}")
            text = json.dumps(fitter(Fitting(session.run, before.rules, key, settings.effort, layouts, _rounds)))
        file = _write(request, f"{name}.json", f"{text}\n".encode(), {group: name, "seed": before.seed})
        fitted = {group: part.with_options({"weights": text})}
        after = replace(before, **fitted, keys={**before.keys, f"{group}.weights": file.name})
        labels[after] = f"{grid.label(before)} weights={_AFTER}"
        played.play({after: settings.games})
    beside = replace(request, settings=settings.model_copy(update={"out": str(file.parent)}))
    results = publish(beside, _report(grid, group, (before, after), played))
    keys = [f"{group}={part.name}", f"{group}.weights={file}", *typed_rules(before.rules)]
    return replace(results, _more=(f"Weights: {file}", f"To play with them, give: {shlex.join(keys)}", *results._more))


def _rounds(count: int) -> Iterator[int]:
    return counting(range(count), "Rounds of fitting done")


def _layouts(session: Session, cell: Cell) -> np.ndarray | None:
    """Draws the layouts to fit against. An adversary has studied the strategy as it was before the fit."""
    if cell.placement.traits.is_uniform or cell.strategy.traits.is_fitted_to_worst_case:
        return None
    count = max(round(_LAYOUTS * min(session.settings.effort, 1)), _FEWEST_LAYOUTS)
    return players.decided_sampler(cell, session.decisions(cell)[0])(stream("fit layouts", cell.seed), 0, count)


def _write(request: Request, name: str, content: bytes, more: dict[str, object]) -> Path:
    """Weights have a manifest of their own, so that no other run in the folder takes them for stale."""
    manifest, cite = name.replace("json", MANIFEST), citation(f"Weights in {name}", checksum(content)[:24])
    out, diverted = write_out(
        request, with_record(request, {name: content}, [], more | {"cite": cite}, manifest), manifest
    )
    if diverted:
        raise RunFailed(diverted)
    return out / name


def _where(grid: Grid[Cell], cell: Cell) -> str:
    if cell.placement.layout_names:
        return "on the very layouts that they were fitted to"
    return "on its hardest layout" if cell.placement.traits.is_worst_case else f"against {scope.against(grid, cell)}"


def _report(grid: Grid[Cell], group: str, cells: Sequence[Cell], played: Allocator) -> Report:
    before, after = cells
    old, new = (played.results[cell] for cell in cells)
    name, used = getattr(before, group).name, played.session.used
    earlier = "the given" if getattr(before, group).options.get("weights") else "the shipped"
    named: dict[str, Result] = {"the fitted weights": new, f"{earlier} weights": old}
    (verdict,) = judge([Mean.difference(new, old).resting_on(min(new.units, old.units))])
    answer = [
        f"With the fitted weights, {after.strategy.name} takes {shots(new.estimate)} {_where(grid, after)}.",
        f"On these {'layouts' if before.placement.layout_names else 'fresh games'}, "
        f"{comparison(f'the fitted {name}', f'{earlier} one', verdict)}."
        if group == "strategy"
        else f"With {earlier} weights of {name}, it takes {shots(old.estimate)}.",
    ]
    cautions = [_ON_A_FILE] if before.placement.layout_names else []
    cautions += [_ON_A_SEARCH] if before.placement.traits.is_worst_case else []
    opening = Opening(ABOUT_SHOTS, answer, [scope.size({each.job: each.games for each in used})], cautions)
    bars = [figures.Bar(label, each.mean, *each.estimate.interval) for label, each in named.items()]
    caption = "Each dot is a mean on fresh games, and its line is the 95% interval."
    shown = frame([{"played with": label, **mean_columns(each.estimate)} for label, each in named.items()])
    picture = Picture("fit", partial(figures.interval_figure, {"": bars}, "Mean shots"), caption)
    section = Section("Before and after", [picture, Table("fit", shown), Method(_METHOD)])
    rows = [
        {"weights": label, "games": played.games(cell), **both_means(played.histograms[cell], played.results[cell])}
        for label, cell in zip((_BEFORE, _AFTER), cells, strict=True)
    ]
    title = f"Fitting {name}" + (f" against {before.placement.name}" if group == "strategy" else "")
    metrics = {"mean_before": old.mean, "mean_fitted": new.mean, "se_fitted": new.se}
    run = TrackedRun(title, {**before.keys, "effort": played.session.settings.effort}, metrics)
    return Report(title, opening, {"fit": frame(rows)}, [section], run, used)
