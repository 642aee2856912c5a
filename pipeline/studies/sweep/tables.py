"""A sweep's statistics as tables."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from analysis.histogram import Histogram
from pipeline.cells import Cell
from pipeline.output.tables import adjusted_values, frame, histogram_table, key_values, statistics
from pipeline.studies.sweep.fitting import FittedCurve
from pipeline.studies.sweep.measure import Measurements, PairTest

_TEST_COLUMNS = (
    *("mean_difference", "low", "high", "ks_d", "ks_p", "ks_p_holm", "randomization_p", "randomization_p_holm"),
    *("win_probability", "first_mover_wins", "tally_difference", "tally_noise"),
)
ADJUSTED_COLUMNS = ("adjusted_difference", "adjusted_low", "adjusted_high")
VERDICT_COLUMNS = ("holm_low", "holm_high")
LAYOUT_COLUMNS = ("layouts_low", "layouts_high", "layouts_p", "layouts_p_holm")
_FIT_COLUMNS = ("exponent", "low", "high", "paper_parabola", "mean", "scatter", "good_low", "good_high", "margin")


def comparison_values(test: PairTest) -> dict[str, float]:
    values = vars(test.comparison) | {"ks_p_holm": test.ks_p_holm, "randomization_p_holm": test.randomization_p_holm}
    return {column: values[column] for column in _TEST_COLUMNS}


def adjusted_difference(test: PairTest) -> dict[str, float]:
    if not (found := test.adjusted):
        return {}
    return dict(zip(ADJUSTED_COLUMNS, (found.mean, *found.interval), strict=True))


def layout_values(test: PairTest) -> dict[str, float]:
    if not (found := test.by_layout):
        return {}
    return dict(zip(LAYOUT_COLUMNS, (*found.interval, found.p, test.layouts_p_holm), strict=True))


def unit_values(cell: Cell, histogram: Histogram) -> dict[str, Any]:
    """What the cell's error counts."""
    return {"unit": cell.units.name, "units": histogram.units}


def fit_values(fit: FittedCurve) -> dict[str, Any]:
    found = fit.curve.optimum
    values = {"status": found.status} | {column: getattr(found, column) for column in _FIT_COLUMNS}
    return values | {"value": found.exponent} | ({} if fit.key == "exponent" else {"exponent": None})


def optimum_table(keys: Sequence[str], fits: Sequence[FittedCurve]) -> pl.DataFrame:
    """A curve's own setting is left empty among the keys. Another setting's curve has its exponent in `at_exponent`."""
    keys = [key for key in keys if key != "exponent"]
    numbers: dict[str, Any] = dict.fromkeys((*_FIT_COLUMNS, "value"), pl.Float64)
    if not fits:
        return pl.DataFrame(schema=dict.fromkeys([*keys, "status"], pl.String) | numbers | {"key": pl.String})

    def row(fit: FittedCurve) -> dict[str, Any]:
        own = key_values(fit.cells[0], keys) | ({fit.key: None} if fit.key in keys else {})
        at = {} if fit.key == "exponent" else {"at_exponent": fit.cells[0].exponent}
        return own | fit_values(fit) | {"key": fit.key} | at

    return frame(list(map(row, fits)), **numbers)


def tables(measured: Measurements) -> dict[str, pl.DataFrame]:
    grid = measured.grid
    labels = {cell: grid.label(cell) for cell in grid.jobs}
    summary = [
        {"cell": labels[cell], **key_values(cell, grid.columns), **statistics(measured.histograms[cell])}
        | {"id": f"c{cell.id}", "code": measured.codes[cell], **measured.decided(cell)}
        | unit_values(cell, measured.histograms[cell])
        | adjusted_values(measured.results[cell])
        for cell in grid.jobs
    ]
    comparisons = [
        {"a": labels[test.pair.a], "b": labels[test.pair.b], **comparison_values(test), "kind": test.pair.kind}
        | {"redraws": measured.redraws, **layout_values(test), **adjusted_difference(test)}
        | dict(zip(VERDICT_COLUMNS, (test.verdict.low, test.verdict.high), strict=True))
        for test in measured.tests
    ]
    schema = {
        "a": pl.String,
        "b": pl.String,
        **dict.fromkeys(_TEST_COLUMNS, pl.Float64),
        "kind": pl.String,
        "redraws": pl.Int64,
        **dict.fromkeys(LAYOUT_COLUMNS if measured.layouts else (), pl.Float64),
        **dict.fromkeys((*VERDICT_COLUMNS, *ADJUSTED_COLUMNS), pl.Float64),
    }
    return {
        "summary": frame(summary, exponent=pl.Float64),
        "histograms": histogram_table({labels[cell]: measured.histograms[cell] for cell in grid.jobs}),
        "comparisons": pl.DataFrame(comparisons, schema).fill_nan(None),
        "optimum": optimum_table(grid.columns, measured.fits),
    } | ({"layouts": _layout_table(measured)} if measured.layouts else {})


def _layout_table(measured: Measurements) -> pl.DataFrame:
    rows = []
    for cell, results in measured.layouts.items():
        names, ships = cell.placement.layout_names, cell.placement.layouts
        columns = {"layout": names, "games": results.games, "mean": results.means, "se": results.errors, "ships": ships}
        table = pl.DataFrame({"cell": measured.grid.label(cell), **columns}).fill_nan(None)
        rows.append(table.sort("mean", descending=True, nulls_last=True, maintain_order=True))
    return pl.concat(rows)
