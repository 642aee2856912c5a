"""Closes in on the best exponent, spending games where they tell most, then confirms it on fresh ones."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import add

import polars as pl

from analysis.estimates import Mean
from analysis.optimum import next_exponents
from analysis.results import Result, pooled
from analysis.verdicts import judge
from pipeline.cells import Cell
from pipeline.config.grid import Grid, later_seed
from pipeline.config.request import Request
from pipeline.config.syntax.overrides import Overrides
from pipeline.errors import BadInput
from pipeline.output.publish import publish
from pipeline.output.report import Opening, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import both_means, frame, reported_means
from pipeline.output.wording import ABOUT_SHOTS, comparison, shots
from pipeline.run.choosing import as_stored
from pipeline.run.session import Session
from pipeline.studies.sweep import curve_words, luck_report, names, runs, scope, tables
from pipeline.studies.sweep.allocator import Allocator
from pipeline.studies.sweep.curve_report import curve_section
from pipeline.studies.sweep.fitting import FittedCurve, fit_curve
from pipeline.support.activity import busy
from pipeline.support.messages import note, plural
from pipeline.support.spelling import show

EXPONENTS_PER_ROUND = 8

_Points = dict[float, list[Cell]]
"""For each exponent, its cell in each round that played it."""


def round_grid(request: Request, first: Cell, exponents: Sequence[float], number: int) -> Grid[Cell]:
    """Each round has a seed of its own, and each of its cells plays `games` games for each of its scoutings."""
    count = request.settings.narrow.scoutings
    seed = later_seed(first.seed, number)
    changes: Overrides = {"exponent": list(exponents), "seed": [seed]}
    grid = request.cells(changes | ({"placement.scoutings": [count]} if "placement.scoutings" in first.keys else {}))
    return replace(grid, shares=dict.fromkeys(grid.jobs, count))


def narrow(request: Request, grid: Grid[Cell]) -> Results:
    settings, first = request.settings, grid.jobs[0]
    exponents = [cell.exponent or 0.0 for cell in grid.jobs]
    finite = [exponent for exponent in exponents if 0 < exponent < math.inf]
    points: _Points = {}
    fresh: _Points = {}
    with Session(settings, may_play=request.command != "analyze", adjusts=settings.adjust) as session:
        played = Allocator(session, grid.label)

        def play(chosen: Sequence[float], number: int, into: _Points) -> Cell:
            cells = as_stored(session, round_grid(request, first, chosen, number))
            if "code" in cells.swept or len(cells.jobs) > len(set(chosen)):
                raise BadInput("Narrowing follows one curve. Give code= one value.")
            played.label = cells.label
            played.play(cells.games(settings.games))
            for cell in cells.jobs:
                into.setdefault(cell.exponent or 0.0, []).append(cell)
            return cells.jobs[0]

        for number in range(settings.narrow.rounds):
            like = play(exponents, number, points)
            with busy("Fitting the curve"):
                fit = fit_curve(grid, like, dict(sorted(_results(played, points).items())), settings.margin)
            note(f"Round {number + 1} of {settings.narrow.rounds}: {curve_words.where_the_best_is(grid, fit)}")
            exponents = next_exponents(fit.curve.optimum, min(finite), max(finite), EXPONENTS_PER_ROUND)
        found = fit.curve.optimum
        if found.exponent and found.low and found.high:
            play(
                list(dict.fromkeys([_rounded(found.exponent, found.high - found.low), found.low, found.high])),
                settings.narrow.rounds,
                fresh,
            )
    return publish(request, _report(grid, fit, points, fresh, played))


def _rounded(exponent: float, width: float) -> float:
    """Keeps enough digits to place the exponent in an interval of this width, and at least one decimal."""
    return round(exponent, max(1 - math.floor(math.log10(width or 1)), 1))


def _results(played: Allocator, points: _Points) -> dict[float, Result]:
    return {exponent: pooled([played.results[cell] for cell in cells]) for exponent, cells in points.items()}


def _table(played: Allocator, points: _Points) -> pl.DataFrame:
    rows = []
    for exponent, result in _results(played, points).items():
        as_played = reduce(add, (played.histograms[cell] for cell in points[exponent]))
        scoutings = None if points[exponent][0].units.are_games else result.units
        rows.append(
            {"exponent": exponent, "scoutings": scoutings, "games": result.games} | both_means(as_played, result)
        )
    return frame(rows, scoutings=pl.Int64)


def _shown(name: str, table: pl.DataFrame) -> Table:
    return Table(name, table.select("exponent", "scoutings", "games", *reported_means()))


def _confirmation(fresh: Mapping[float, Result]) -> list[str]:
    (exponent, best), *ends = fresh.items()
    name = f"exponent {show(exponent)}"
    verdicts = judge([Mean.difference(each, best).resting_on(min(each.units, best.units)) for _, each in ends])
    return [
        f"As a check, the optimum and the ends of its interval were played on fresh games. There {name} takes "
        f"{shots(best.estimate)}."
    ] + [
        f"On those fresh games, {comparison(f'exponent {show(end)}', name, verdict)}."
        for (end, _), verdict in zip(ends, verdicts, strict=True)
    ]


@busy("Making the tables and the findings")
def _report(grid: Grid[Cell], fit: FittedCurve, points: _Points, fresh: _Points, played: Allocator) -> Report:
    like, used = fit.cells[0], played.session.used
    found = {"optimum": tables.optimum_table(grid.columns, [fit]), "curve": _table(played, points).sort("exponent")}
    reasons = curve_words.more_detail(grid, fit)
    method = f"The rounds in which an exponent was played are pooled, and its error counts {plural(like.units.name)}."
    sections = [curve_section([fit], {}), Section("Every exponent", [method, _shown("curve", found["curve"])])]
    if fresh:
        found["confirmation"] = _table(played, fresh)
        reasons += _confirmation(_results(played, fresh))
        sections.append(
            Section(
                "Confirmation",
                ["These games played no part in the fit.", _shown("confirmation", found["confirmation"])],
            )
        )
    reasons.append(scope.size({each.job: each.games for each in used}))
    reasons += luck_report.findings(played.histograms, played.results)
    opening = Opening(ABOUT_SHOTS, [curve_words.where_the_best_is(grid, fit)], reasons, scope.single_studies([like]))
    title = f"Narrowing in on the best exponent: {names.with_keys(like, ())}"
    children = [
        TrackedRun(f"exponent={show(row['exponent'])}", {"exponent": row["exponent"]}, row)
        for row in found["curve"].to_dicts()
    ]
    return Report(title, opening, found, sections, runs.parent_run(title, [fit], {"cells": len(used)}), used, children)
