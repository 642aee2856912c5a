"""A sweep's statistics as runs for MLflow."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

import numpy as np

from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.keys.settings import Settings
from pipeline.output.report import TrackedRun
from pipeline.output.tables import adjusted_values, statistics
from pipeline.output.timing import microseconds
from pipeline.store.ledger import GamesUsed
from pipeline.studies.sweep.fitting import FittedCurve
from pipeline.studies.sweep.measure import Measurements
from pipeline.studies.sweep.tables import adjusted_difference, comparison_values, fit_values, layout_values, unit_values
from pipeline.support.spelling import show
from sim.rules import Rules

_MOST_NAMED = 200
"""Beyond so many curves or opponents, MLflow's tables are too wide to read. The CSV files have them all."""


def metric_name(*parts: str, **details: object) -> str:
    """MLflow refuses `=` in a name."""
    return ".".join([*parts, *(f"{key}-{show(value)}" for key, value in details.items())]).replace(" ", ".")


def _unusual(cell: Cell, *sides: str) -> dict[str, object]:
    """The keys of those sides, and of the rules, that are not at their defaults. No grid changes these."""
    rules = {f"rules.{key}": value for key, value in asdict(cell.rules).items() if value != getattr(Rules(), key)}
    series = {"series": cell.series} if cell.series > 1 else {}
    keys = (f"{side}.{key}" for side in sides for key in getattr(cell, side).unusual)
    named = ("exponent" if key == "strategy.exponent" else key for key in keys)
    return {key: cell.keys[key] for key in named if key in cell.keys} | rules | series


def lasting_name(cell: Cell, *sides: str, but: str = "") -> str:
    """The same in every grid that has this strategy, placement or both."""
    details = {key: value for key, value in _unusual(cell, *sides).items() if key != but}
    return metric_name(*(getattr(cell, side).name for side in sides), **details)


def shared_params(grid: Grid[Cell], settings: Settings) -> dict[str, object]:
    shared = {
        key: value for key, value in grid.jobs[0].keys.items() if all(cell.keys.get(key) == value for cell in grid.jobs)
    }
    params = shared | {"cells": len(grid.jobs), "paired": settings.paired, "precision": settings.precision}
    return params | {"games": None if settings.precision or settings.until else settings.games, "until": settings.until}


def best_means(measured: Measurements) -> dict[str, float | None]:
    """The lowest mean against each opponent."""
    best: dict[str, float] = {}
    for cell, results in measured.results.items():
        name = f"best_mean.{lasting_name(cell, 'placement')}"
        best[name] = min(results.mean, best.get(name, math.inf))
    return dict(islice(best.items(), _MOST_NAMED))


def parent_run(name: str, fits: Sequence[FittedCurve], params: Mapping[str, object]) -> TrackedRun:
    params = dict(params)
    series: dict[str, Any] = {}
    metrics: dict[str, float | None] = {}
    for fit in fits[:_MOST_NAMED]:
        cell, values, setting = fit.cells[0], fit_values(fit), fit.key.replace(".", "_")
        lasting = lasting_name(cell, "strategy", "placement", but=fit.key)
        lasting = metric_name(lasting, **{key: fit.details[key] for key in ("seed", "code") if key in fit.details})
        status, prefix = values.pop("status"), "optimum" if fit.key == "exponent" else f"optimum_{setting}"
        del values["value" if fit.key == "exponent" else "exponent"]
        points = dict(zip(np.asarray(fit.curve.exponents).tolist(), np.asarray(fit.curve.means).tolist(), strict=True))
        params[f"{prefix}_status.{lasting}"] = status
        metrics |= {f"{prefix}_{column}.{lasting}": value for column, value in values.items()}
        # MLflow makes the part before a slash a heading, where there is room to read it. A chart's title has little.
        opponent = lasting.removeprefix(f"{cell.strategy.name}.").replace(".rules.", ".")
        heading = f"{cell.strategy.name} vs {opponent}"
        if all(value.is_integer() or math.isinf(value) for value in points):
            series[f"{heading}/{setting}"] = _by_step(points, 1)
        series[f"x1000 {heading}/{setting}"] = _by_step(points, 1000)
    return TrackedRun(name, params, metrics, series)


def _by_step(points: Mapping[float, float], scale: int) -> dict[int, float]:
    """MLflow's steps are whole numbers."""
    steps = {x * scale: mean for x, mean in points.items() if abs(x * scale) < 2**31}
    return {round(step): mean for step, mean in steps.items() if abs(step - round(step)) < 1e-6}


def child_runs(measured: Measurements, used: Sequence[GamesUsed]) -> list[TrackedRun]:
    metrics: dict[Cell, dict[str, float | None]] = {
        cell: {**statistics(histogram), **adjusted_values(measured.results[cell]), "exponent": cell.exponent}
        for cell, histogram in measured.histograms.items()
    }
    for each in (each for each in used if each.timings and each.job in metrics):
        metrics[each.job.sides[0]]["microseconds_per_move"] = microseconds(each.timings[0])
    prefixes = {"baseline": "", "placement": "vs_random.", "neighbour": "vs_neighbour."}
    for test in measured.tests:
        if (prefix := prefixes.get(test.pair.kind)) is not None:
            metrics[test.pair.a] |= {
                prefix + name: value
                for name, value in (comparison_values(test) | adjusted_difference(test) | layout_values(test)).items()
            }
    return [
        TrackedRun(
            measured.grid.short_label(cell),
            {
                "cell": measured.grid.label(cell),
                **cell.keys,
                **measured.decided(cell),
                **unit_values(cell, measured.histograms[cell]),
                "games": metrics[cell]["games"],
                "paired": cell.paired,
                "code": measured.codes[cell],
            },
            metrics[cell],
        )
        for cell in measured.grid.jobs
    ]
