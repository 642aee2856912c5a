"""A sweep's statistics as runs for MLflow."""

from collections.abc import Mapping, Sequence

import numpy as np

from pipeline.cells import Cell, show
from pipeline.output.report import TrackedRun
from pipeline.output.tables import statistics
from pipeline.output.timing import microseconds
from pipeline.store.ledger import GamesUsed
from pipeline.studies.sweep.measure import FittedCurve, Measurements
from pipeline.studies.sweep.tables import comparison_values, fit_values, layout_values, unit_values


def _metric_name(fit: FittedCurve) -> str:
    """MLflow refuses `=` in a name."""
    first, details = fit.cells[0], (f"{key}-{show(value)}" for key, value in fit.details.items())
    return ".".join([first.strategy.name, first.placement.name, *details]).replace(" ", ".")


def parent_run(name: str, fits: Sequence[FittedCurve], params: Mapping[str, object]) -> TrackedRun:
    params, series = dict(params), {}
    metrics: dict[str, float | None] = {}
    for fit in fits[:200]:  # Beyond that, MLflow's tables are too wide to read; optimum.csv has them all.
        curve = _metric_name(fit)
        values = fit_values(fit)
        params[f"optimum_status.{curve}"] = values.pop("status")
        metrics |= {f"optimum_{column}.{curve}": value for column, value in values.items()}
        # MLflow's steps are whole numbers.
        points = zip(np.asarray(fit.curve.exponents).tolist(), np.asarray(fit.curve.means).tolist(), strict=True)
        series[f"mean_by_exponent.{curve}"] = {int(x): mean for x, mean in points if x.is_integer() and x < 2**31}
    return TrackedRun(name, params, metrics, series)


def child_runs(measured: Measurements, used: Sequence[GamesUsed]) -> list[TrackedRun]:
    metrics: dict[Cell, dict[str, float | None]] = {
        cell: {**statistics(histogram), "exponent": cell.exponent} for cell, histogram in measured.histograms.items()
    }
    for each in (each for each in used if each.timings):
        metrics[each.job.sides[0]]["microseconds_per_move"] = microseconds(each.timings[0])
    prefixes = {"baseline": "", "placement": "vs_random.", "neighbour": "vs_neighbour."}
    for test in measured.tests:
        if (prefix := prefixes.get(test.pair.kind)) is not None:
            metrics[test.pair.a] |= {
                prefix + name: value for name, value in (comparison_values(test) | layout_values(test)).items()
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
