"""Closes in on the best exponent, spending games where they tell most, then confirms it on fresh ones.

Against an adversary most of a cell's error comes from its scouting, which more games don't shrink. So each exponent is
played under many seeds, and its error is taken from how those cells' means vary.
"""

import math
from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.special import stdtrit

from analysis.figures import Curve
from analysis.optimum import fit_optimum, next_exponents
from pipeline.cells import Cell, show
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Report, Section, TrackedRun
from pipeline.output.results import Results
from pipeline.run.session import Session
from pipeline.studies.sweep import runs, tables
from pipeline.studies.sweep.measure import FittedCurve, curve_label
from pipeline.studies.sweep.sections import exponent_section
from pipeline.studies.sweep.words import optimum_sentence
from pipeline.support.messages import counted, note

EXPONENTS_PER_ROUND = 8
_SEEDS_PER_RUN = 100_000

_Means = dict[float, list[float]]


def round_grid(request: Request, first: Cell, exponents: Sequence[float], number: int) -> Grid[Cell]:
    """Each round has seeds of its own, and so has each value of `seed`."""
    count = request.settings.narrow.scoutings
    start = (first.seed + 1) * _SEEDS_PER_RUN + number * count
    return request.cells({"exponent": list(exponents), "seed": list(range(start, start + count))})


def narrow(request: Request, grid: Grid[Cell]) -> Results:
    first, rounds = grid.jobs[0], request.settings.narrow.rounds
    exponents = listed = [cell.exponent or 0.0 for cell in grid.jobs]
    finite = [exponent for exponent in listed if 0 < exponent < math.inf]
    means: _Means = {}
    with Session(request.settings, may_play=request.command != "analyze") as session:

        def play(chosen: Sequence[float], number: int, into: _Means) -> None:
            cells = round_grid(request, first, chosen, number)
            session.fill(games := cells.games(request.settings.games), cells.label)
            for cell, histogram in session.histograms(games).items():
                into.setdefault(cell.exponent or 0.0, []).append(histogram.mean)

        for number in range(rounds):
            play(exponents, number, means)
            curve = pooled_curve(curve_label(grid, first), means)
            note(f"Round {number + 1} of {rounds}: {optimum_sentence(curve)}")
            exponents = next_exponents(curve.optimum, min(finite), max(finite), EXPONENTS_PER_ROUND)
        found, fresh = curve.optimum, dict[float, list[float]]()
        if found.exponent and found.low and found.high:
            play(list(dict.fromkeys([round(found.exponent, 1), found.low, found.high])), rounds, fresh)
    return publish(request, _report(request, grid, FittedCurve([first], curve), means, fresh, session))


def _error(means: Sequence[float]) -> float:
    return float(np.std(means, ddof=1) / math.sqrt(len(means)))


def pooled_curve(label: str, means: _Means) -> Curve:
    exponents = sorted(means)
    pooled = [float(np.mean(means[exponent])) for exponent in exponents]
    errors = [_error(means[exponent]) for exponent in exponents]
    # The fit takes errors as known. These are estimated, so they are widened as Student's t is, far out in its tail.
    widening = stdtrit([len(means[exponent]) - 1 for exponent in exponents], 0.999) / stdtrit(math.inf, 0.999)
    return Curve(label, exponents, pooled, errors, fit_optimum(exponents, pooled, errors * widening))


def _report(
    request: Request, grid: Grid[Cell], fit: FittedCurve, means: _Means, fresh: _Means, session: Session
) -> Report:
    def table(of: _Means) -> pl.DataFrame:
        rows = [
            (x, len(each), len(each) * request.settings.games, np.mean(each), _error(each)) for x, each in of.items()
        ]
        return pl.DataFrame(rows, ["exponent", "scoutings", "games", "mean", "se"], orient="row")

    found = {"optimum": tables.optimum_table(grid.columns, [fit]), "curve": table(means).sort("exponent")}
    cells = sum(len(each) for each in (*means.values(), *fresh.values()))
    findings = [
        f"{counted(cells * request.settings.games, 'game')} in {counted(cells, 'cell')}.",
        optimum_sentence(fit.curve),
    ]
    method = "Each exponent's error comes from the spread between its seeds, so it includes the adversary's scouting."
    sections = [exponent_section([fit], found["optimum"]), Section("Every exponent", [method, found["curve"]])]
    if fresh:
        found["confirmation"] = table(fresh)
        (best, *ends) = found["confirmation"].to_dicts()
        findings.append(
            f"On fresh games, exponent {show(best['exponent'])} takes {best['mean']:.3f} shots "
            f"(standard error {best['se']:.2g})."
        )
        findings += [
            f"Exponent {show(end['exponent'])}, an end of the interval, "
            f"differs from it by {end['mean'] - best['mean']:+.3f} "
            f"(standard error {math.hypot(end['se'], best['se']):.2g})."
            for end in ends
        ]
        sections.append(Section("Confirmation", ["These games played no part in the fit.", found["confirmation"]]))
    title = f"Narrowing in on the best exponent: {fit.curve.label}"
    children = [
        TrackedRun(f"exponent={show(row['exponent'])}", {"exponent": row["exponent"]}, row)
        for row in found["curve"].to_dicts()
    ]
    return Report(
        title, findings, found, sections, runs.parent_run(title, [fit], {"cells": cells}), session.used, children
    )
