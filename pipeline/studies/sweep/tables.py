"""A sweep's statistics as tables."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from pipeline.output.tables import frame, histogram_table, key_values, statistics
from pipeline.run import players
from pipeline.run.session import Session
from pipeline.studies.sweep.measure import FittedCurve, Measurements, PairTest
from sim.engine.layouts import random_indices

_TEST_COLUMNS = (
    *("mean_difference", "low", "high", "ks_d", "ks_p", "ks_p_holm", "randomization_p", "randomization_p_holm"),
    *("win_probability", "first_mover_wins", "tally_difference", "tally_noise"),
)
_FIT_COLUMNS = ("exponent", "low", "high", "paper_parabola", "mean", "scatter")


def comparison_values(test: PairTest) -> dict[str, float]:
    values = asdict(test.comparison) | {"ks_p_holm": test.ks_p_holm, "randomization_p_holm": test.randomization_p_holm}
    return {column: values[column] for column in _TEST_COLUMNS}


def fit_values(fit: FittedCurve) -> dict[str, Any]:
    return {"status": fit.curve.optimum.status} | {
        column: getattr(fit.curve.optimum, column) for column in _FIT_COLUMNS
    }


def optimum_table(keys: Sequence[str], fits: Sequence[FittedCurve]) -> pl.DataFrame:
    keys = [key for key in keys if key != "exponent"]
    numbers = dict.fromkeys(_FIT_COLUMNS, pl.Float64)
    if not fits:
        return pl.DataFrame(schema=dict.fromkeys([*keys, "status"], pl.String) | numbers)
    return frame([key_values(fit.cells[0], keys) | fit_values(fit) for fit in fits], **numbers)


def tables(measured: Measurements) -> dict[str, pl.DataFrame]:
    grid = measured.grid
    labels = {cell: grid.label(cell) for cell in grid.jobs}
    summary = [
        {"cell": labels[cell], **key_values(cell, grid.columns), **statistics(measured.histograms[cell])}
        | {"id": f"c{cell.id}", "code": measured.codes[cell], **measured.decisions[cell]}
        for cell in grid.jobs
    ]
    comparisons = [
        {"a": labels[test.pair.a], "b": labels[test.pair.b], **comparison_values(test), "kind": test.pair.kind}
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


def layout_table(session: Session, measured: Measurements) -> pl.DataFrame | None:
    """For cells that play a file of layouts, each layout's own mean."""
    rows = []
    for cell in (cell for cell in measured.grid.jobs if cell.placement.layout_names):
        names, first = cell.placement.layout_names, 0
        games, sums, squares = np.zeros((3, len(names)))
        for shard in session.games(cell, measured.histograms[cell].games):
            shots = shard["shots"].astype(np.float64)
            drawn = random_indices(players.layout_stream(cell), first, len(shots), len(names))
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
