"""A sweep's statistics as tables and as MLflow runs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from analysis.histogram import Histogram
from pipeline import worker
from pipeline.cells import Cell, Job, show
from pipeline.outcome import Run
from pipeline.session import Session
from pipeline.sweeps.measure import Fitted, Measured, Tested
from sim.layouts import random_indices

_TEST_COLUMNS = (
    *("mean_difference", "low", "high", "ks_d", "ks_p", "ks_p_holm", "randomization_p", "randomization_p_holm"),
    *("win_probability", "first_mover_wins", "tally_difference", "tally_noise"),
)
_FIT_COLUMNS = ("exponent", "low", "high", "paper_parabola", "mean", "scatter")


def frame(rows: Sequence[Mapping[str, Any]], **types: Any) -> pl.DataFrame:
    return pl.DataFrame(rows, infer_schema_length=None, schema_overrides=types).fill_nan(None)


def key_values(job: Job, keys: Iterable[str]) -> dict[str, Any]:
    """Numbers stay numbers, so that a column can be plotted."""
    values = {key: job.keys.get(key) for key in keys}
    return {key: show(value) if isinstance(value, tuple) else value for key, value in values.items()}


def statistics(histogram: Histogram) -> dict[str, float]:
    spread = {"games": histogram.games, "mean": histogram.mean, "sd": histogram.sd, "se": histogram.se}
    quartiles = {name: histogram.quantile(share) for name, share in (("q1", 0.25), ("median", 0.5), ("q3", 0.75))}
    return spread | {"min": histogram.min} | quartiles | {"max": histogram.max}


def _test_values(test: Tested) -> dict[str, float]:
    values = asdict(test.comparison) | {"ks_p_holm": test.ks_p_holm, "randomization_p_holm": test.randomization_p_holm}
    return {column: values[column] for column in _TEST_COLUMNS}


def fit_values(fit: Fitted) -> dict[str, Any]:
    return {"status": fit.curve.optimum.status} | {
        column: getattr(fit.curve.optimum, column) for column in _FIT_COLUMNS
    }


def optimum_table(keys: Sequence[str], fits: Sequence[Fitted]) -> pl.DataFrame:
    keys = [key for key in keys if key != "exponent"]
    numbers = dict.fromkeys(_FIT_COLUMNS, pl.Float64)
    if not fits:
        return pl.DataFrame(schema=dict.fromkeys([*keys, "status"], pl.String) | numbers)
    return frame([key_values(fit.cells[0], keys) | fit_values(fit) for fit in fits], **numbers)


def histogram_table(histograms: Mapping[str, Histogram]) -> pl.DataFrame:
    rows = [(label, *tally) for label, histogram in histograms.items() for tally in histogram.tallies().items()]
    return pl.DataFrame(rows, {"cell": pl.String, "shots": pl.Int64, "games": pl.Int64}, orient="row")


def tables(measured: Measured) -> dict[str, pl.DataFrame]:
    grid = measured.grid
    labels = {cell: grid.label(cell) for cell in grid.jobs}
    summary = [
        {"cell": labels[cell], **key_values(cell, grid.columns), **statistics(measured.histograms[cell])}
        | {"id": f"c{cell.id}", "code": measured.codes[cell], **measured.studies[cell]}
        for cell in grid.jobs
    ]
    comparisons = [
        {"a": labels[test.pair.a], "b": labels[test.pair.b], **_test_values(test), "kind": test.pair.kind}
        | {"redraws": measured.redraws}
        for test in measured.tests
    ]
    schema = {
        "a": pl.String,
        "b": pl.String,
        **dict.fromkeys(_TEST_COLUMNS, pl.Float64),
        "kind": pl.String,
        "redraws": pl.Int64,
    }
    return {
        "summary": frame(summary, exponent=pl.Float64),
        "histograms": histogram_table({labels[cell]: measured.histograms[cell] for cell in grid.jobs}),
        "comparisons": pl.DataFrame(comparisons, schema).fill_nan(None),
        "optimum": optimum_table(grid.columns, measured.fits),
    }


def layout_table(session: Session, measured: Measured) -> pl.DataFrame | None:
    """For cells that play a file of layouts, each layout's own mean."""
    rows = []
    for cell in (cell for cell in measured.grid.jobs if cell.placement.layout_names):
        names, first = cell.placement.layout_names, 0
        games, sums, squares = np.zeros((3, len(names)))
        for shard in session.games(cell, measured.histograms[cell].games):
            shots = shard["shots"].astype(np.float64)
            drawn = random_indices(worker.layout_stream(cell), first, len(shots), len(names))
            for total, weights in ((games, None), (sums, shots), (squares, shots**2)):
                total += np.bincount(drawn, weights, len(names))
            first += len(shots)
        with np.errstate(invalid="ignore", divide="ignore"):
            means, errors = sums / games, np.sqrt(np.maximum(squares - sums**2 / games, 0) / (games - 1) / games)
        ships = cell.placement.options["layouts"].splitlines()
        columns = {"layout": names, "games": games.astype(np.int64), "mean": means, "se": errors, "ships": ships}
        table = pl.DataFrame({"cell": measured.grid.label(cell), **columns}).fill_nan(None)
        rows.append(table.sort("mean", descending=True, nulls_last=True, maintain_order=True))
    return pl.concat(rows) if rows else None


def parent_run(name: str, fits: Sequence[Fitted], params: Mapping[str, object]) -> Run:
    params, series = dict(params), {}
    metrics: dict[str, float | None] = {}
    for fit in fits[:200]:  # Beyond that, MLflow's tables are too wide to read; optimum.csv has them all.
        curve = (
            fit.curve.label.replace(" against ", ".").replace(" (", ".").replace("=", "-").rstrip(")").replace(" ", ".")
        )
        values = fit_values(fit)
        params[f"optimum_status.{curve}"] = values.pop("status")
        metrics |= {f"optimum_{column}.{curve}": value for column, value in values.items()}
        # MLflow's steps are whole numbers.
        points = zip(np.asarray(fit.curve.exponents).tolist(), np.asarray(fit.curve.means).tolist(), strict=True)
        series[f"mean_by_exponent.{curve}"] = {int(x): mean for x, mean in points if x.is_integer() and x < 2**31}
    return Run(name, params, metrics, series)


def child_runs(measured: Measured) -> list[Run]:
    metrics: dict[Cell, dict[str, float | None]] = {
        cell: {**statistics(histogram), "exponent": cell.exponent} for cell, histogram in measured.histograms.items()
    }
    prefixes = {"baseline": "", "placement": "vs_random.", "neighbour": "vs_neighbour."}
    for test in measured.tests:
        if (prefix := prefixes.get(test.pair.kind)) is not None:
            metrics[test.pair.a] |= {prefix + name: value for name, value in _test_values(test).items()}
    return [
        Run(
            measured.grid.short_label(cell),
            {
                "cell": measured.grid.label(cell),
                **cell.keys,
                **measured.studies[cell],
                "games": metrics[cell]["games"],
                "paired": cell.paired,
                "code": measured.codes[cell],
            },
            metrics[cell],
        )
        for cell in measured.grid.jobs
    ]
