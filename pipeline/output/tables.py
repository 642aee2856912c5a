"""The pieces that every study builds its tables from."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from analysis.estimates import Mean
from analysis.histogram import Histogram
from analysis.results import Result
from analysis.rounding import rounded_mean
from pipeline.cells import Job
from pipeline.support.spelling import show


def frame(rows: Sequence[Mapping[str, Any]], **types: Any) -> pl.DataFrame:
    return pl.DataFrame(rows, infer_schema_length=None, schema_overrides=types).fill_nan(None)


def key_values(job: Job, keys: Iterable[str]) -> dict[str, Any]:
    return as_entries({key: job.keys.get(key) for key in keys})


def as_entries(values: Mapping[str, Any]) -> dict[str, Any]:
    """Lists become text. Numbers stay numbers, so that a column can be plotted."""
    return {key: show(value) if isinstance(value, tuple) else value for key, value in values.items()}


def statistics(histogram: Histogram) -> dict[str, float]:
    spread = {"games": histogram.games, "mean": histogram.mean, "sd": histogram.sd, "se": histogram.se}
    quartiles = {name: histogram.quantile(share) for name, share in (("q1", 0.25), ("median", 0.5), ("q3", 0.75))}
    return spread | {"min": histogram.min} | quartiles | {"max": histogram.max}


def adjusted_values(result: Result) -> dict[str, float]:
    """They are nan, and so empty in a table, where the luck is not taken out."""
    mean, se = (result.mean, result.se) if result.is_adjusted else (math.nan, math.nan)
    return {"adjusted_mean": mean, "adjusted_se": se}


def both_means(played: Histogram, result: Result) -> dict[str, float]:
    return {"mean": played.mean, "se": played.se, **adjusted_values(result)}


def reported_means() -> list[pl.Expr]:
    """Selects, from a table that has `both_means`, the one mean and error that a reader is shown."""
    return [pl.coalesce(f"adjusted_{name}", name).alias(name) for name in ("mean", "se")]


def histogram_table(histograms: Mapping[str, Histogram]) -> pl.DataFrame:
    """Built by columns: a large grid has a million rows, which share their labels."""
    counts = np.zeros((len(histograms), max((each.counts.size for each in histograms.values()), default=0)), np.int64)
    for row, histogram in zip(counts, histograms.values(), strict=True):
        row[: histogram.counts.size] = histogram.counts
    cells, shots = np.nonzero(counts)
    labels = pl.Series(list(histograms), dtype=pl.String).gather(cells)
    return pl.DataFrame({"cell": labels, "shots": shots.astype(np.int64), "games": counts[cells, shots]})


def mean_columns(mean: Mean) -> dict[str, str]:
    """Returns a mean and its interval, for a table that is to be read."""
    found = rounded_mean(mean)
    return {"mean shots": found.value, "95% interval": found.interval}
