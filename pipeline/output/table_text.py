"""A table's headings and values as a reader sees them, on the page, in the terminal or typeset."""

import math
import re
from typing import Any, NamedTuple

import polars as pl

from analysis.rounding import decimals_for
from pipeline.support.spelling import show

_HEADINGS = {
    "se": "standard error",
    "fresh_mean": "mean on fresh games",
    "fresh_se": "its standard error",
    "sd": "standard deviation",
    "q1": "lower quartile",
    "q3": "upper quartile",
    "min": "shortest",
    "max": "longest",
    "mean": "mean shots",
    "mean_difference": "difference",
    "ks_d": "KS D",
    "ks_p": "KS p",
    "ks_p_holm": "KS p, corrected",
    "randomization_p_holm": "randomization p, corrected",
    "layouts_p_holm": "layouts p, corrected",
    "opponent": "against",
    "value_exact": "exact value",
    "best": "best square",
    "worst_case_gap": "worst case over the value",
}
_ERROR_COLUMNS = {"mean": "se", "fresh_mean": "fresh_se", "shift": "se"}
_NUMBER = re.compile(r"(< )?[-+]?(inf|[\d,]*\.?\d+(e[-+]?\d+)?)%?")


class Column(NamedTuple):
    name: str
    heading: str
    texts: list[str]
    is_number: bool


def columns_of(rows: pl.DataFrame) -> list[Column]:
    """A mean whose standard error is in the table is rounded to what that supports."""
    found = []
    for column in rows.iter_columns():
        if (error := _ERROR_COLUMNS.get(column.name)) in rows.columns and column.dtype.is_float():
            texts = [_mean_text(*each) for each in zip(column, rows[str(error)], strict=True)]
        else:
            texts = [text(column.name, value) for value in column]
        is_number = column.dtype.is_numeric() or (any(texts) and all(map(_NUMBER.fullmatch, filter(None, texts))))
        found.append(Column(column.name, heading(column.name), texts, is_number))
    return found


def heading(column: str) -> str:
    """
    >>> heading("paper_q1"), heading("strategy.skip_dead")
    ("paper's lower quartile", 'strategy.skip dead')
    """
    if column.startswith("paper_") and column != "paper_differs":
        return f"paper's {heading(column.removeprefix('paper_'))}"
    return _HEADINGS.get(column) or (column if " " in column else column.replace("_", " "))


def text(column: str, value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return f"{value:,}" if type(value) is int and column != "seed" else show(value)
    is_setting = column.endswith(("exponent", "margin")) or "." in column
    if is_setting and float(f"{value:.6g}") == value:
        return show(value)
    is_error = column in _ERROR_COLUMNS.values() and value < 10
    return f"{value:.2g}" if is_error or 0 < abs(value) < 0.001 else f"{value:,.3f}"


def _mean_text(mean: float | None, se: float | None) -> str:
    return text("", mean) if mean is None or not se else f"{mean:z,.{decimals_for(2 * se)}f}"


def as_lines(rows: pl.DataFrame) -> list[str]:
    """Lays a table out for the terminal."""
    padded = []
    for column in (each for each in columns_of(rows) if any(each.texts)):
        texts = [" ".join(text.split()) for text in (column.heading, *column.texts)]
        width = max(map(len, texts))
        padded.append([text.rjust(width) if column.is_number else text.ljust(width) for text in texts])
    return ["   ".join(row).rstrip() for row in zip(*padded, strict=True)]
