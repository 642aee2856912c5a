"""The paper's tables, with our figures beside its own."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
import polars as pl

from analysis.histogram import Histogram
from analysis.proportion import Z_95
from analysis.results import Result
from analysis.units import UnitHistogram
from pipeline.cells import Cell
from pipeline.output.tables import frame, statistics
from pipeline.studies.paper import published
from pipeline.studies.paper.design import EXPONENTS
from pipeline.studies.paper.estimates import Z
from pipeline.studies.paper.evidence import Evidence
from pipeline.studies.paper.published import PATTERNS, Statistics
from pipeline.studies.paper.verdicts import Claim
from pipeline.support.spelling import show

Rows = Mapping[str, tuple[Statistics, Histogram]]
"""By the paper's name for a row: its figures, and our games."""


def claims_table(claims: Sequence[Claim]) -> pl.DataFrame:
    """The column `paper` holds what was stated, whichever the `source`."""
    fields = ("claim", "stated", "measured", "verdict", "rule", "source")
    table = pl.DataFrame({field: [str(getattr(claim, field)) for claim in claims] for field in fields})
    return table.rename({"stated": "paper"})


def table_1_rows(evidence: Evidence) -> Rows:
    patterns = evidence.design.patterns
    return {"Default": (published.DEFAULT, evidence[evidence.design.default])} | {
        pattern.title: (pattern.statistics, evidence[patterns[name]]) for name, pattern in PATTERNS.items()
    }


def table_5_rows(evidence: Evidence) -> Rows:
    patterns, weighted = table_1_rows(evidence), evidence.design.weighted
    return {name: patterns[name] for name in ("Default", "Double Spiral")} | {
        "Probabilities": (published.TABLE_6[1], evidence[weighted[1]]),
        "Prob Max": (published.PROB_MAX, evidence[weighted[published.MAX]]),
    }


def table_6_rows(evidence: Evidence) -> Rows:
    weighted = evidence.design.weighted
    return {show(exponent): (theirs, evidence[weighted[exponent]]) for exponent, theirs in published.TABLE_6.items()}


def _beside(heading: str, rows: Rows, columns: Sequence[str]) -> pl.DataFrame:
    def row(name: str, theirs: Statistics, histogram: Histogram) -> dict[str, Any]:
        ours = statistics(histogram)
        cells = {heading: name, "mean": ours["mean"], "se": ours["se"], "paper_mean": theirs.mean}
        for column in columns:
            cells |= {column: ours[column], f"paper_{column}": getattr(theirs, column)}
        return cells

    return frame([row(name, *pair) for name, pair in rows.items()])


def _table_1(evidence: Evidence) -> pl.DataFrame:
    table = _beside("pattern", table_1_rows(evidence), ["sd", "min", "median", "max"])
    gains = [(pl.first(f"{side}mean") - pl.col(f"{side}mean")).alias(f"{side}gain") for side in ("", "paper_")]
    return table.select(*table.columns[:4], *gains, *table.columns[4:])


def _against_default(evidence: Evidence) -> dict[str, pl.DataFrame]:
    design = evidence.design
    cells: list[tuple[str, Cell, published.Pattern | None]] = [("Default, again", design.default_again, None)]
    cells += [(pattern.title, design.patterns[name], pattern) for name, pattern in PATTERNS.items()]
    rows = []
    for title, cell, theirs in cells:
        test = evidence.test(cell, design.default)
        rows.append(
            vars(test.comparison)
            | {"pattern": title, "ks_p_holm": test.ks_p_holm, "randomization_p_holm": test.randomization_p_holm}
            | {"paper_tally_difference": theirs and theirs.tally_difference}
            | {"paper_differs": theirs and theirs.ks_differs, "paper_p": theirs and float(theirs.randomization_p)}
        )
    table = frame(rows).with_columns(pl.col("tally_difference", "tally_noise").round().cast(pl.Int64))
    return {
        "table2": table.select("pattern", "tally_difference", "tally_noise", "paper_tally_difference"),
        "ks": table.select("pattern", "ks_d", "ks_p", "ks_p_holm", "paper_differs"),
        "randomization": table.select(
            "pattern", "mean_difference", "low", "high", "randomization_p", "randomization_p_holm", "paper_p"
        ),
    }


def _adversary(evidence: Evidence) -> pl.DataFrame:
    design, rows = evidence.design, []
    for exponent in EXPONENTS:
        plain, avoided = evidence[design.weighted[exponent]].mean, evidence.avoided(exponent)
        results = cast(UnitHistogram, evidence[design.avoided[exponent]])
        means = results.group_means if len(results.groups) == results.units else np.full(1, np.nan)
        rows.append(
            {"exponent": exponent, "random": plain, "avoid": avoided.value, "low": avoided.low, "high": avoided.high}
            | {"cost": avoided.value - plain, "lowest_scouting": means.min(), "highest_scouting": means.max()}
            | {"scouting_sd": Result.as_played(results).unit_sd}
        )
    return frame(rows)


def _default_readings(evidence: Evidence) -> pl.DataFrame:
    theirs = published.DEFAULT._asdict()
    rows = {"the paper": theirs} | {
        name: statistics(evidence[cell]) for name, cell in evidence.design.default_readings.items()
    }
    return frame(
        [
            {"reading": name, "gap": row["mean"] - theirs["mean"]} | {column: row[column] for column in theirs}
            for name, row in rows.items()
        ]
    )


def _precision(evidence: Evidence) -> pl.DataFrame:
    sd, other = evidence[evidence.design.default].sd, evidence[evidence.design.default_again]
    sizes = sorted({*evidence.first_games, *(10**power for power in range(1, len(str(published.GAMES))))})
    errors = {size: histogram.mean - other.mean for size, histogram in evidence.first_games.items()}
    rows = [
        {"games": size, "mean_within": Z_95 * sd / math.sqrt(size)}
        | {"least_significant_difference": Z * sd * math.sqrt(2 / size), "observed_error": errors.get(size)}
        for size in sizes
    ]
    return frame(rows)


def paper_tables(evidence: Evidence) -> dict[str, pl.DataFrame]:
    quartiles = ["q1", "median", "q3"]
    return {
        "table1": _table_1(evidence),
        **_against_default(evidence),
        "table5": _beside("strategy", table_5_rows(evidence), quartiles),
        "table6": _beside("exponent", table_6_rows(evidence), ["sd", *quartiles, "max"]),
        "adversary": _adversary(evidence),
        "default_readings": _default_readings(evidence),
        "precision": _precision(evidence),
    }
