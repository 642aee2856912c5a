"""The section of a report on curves and their optima."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from analysis import figures
from pipeline.output.report import Picture, Section, Table
from pipeline.output.tables import frame
from pipeline.studies.sweep import names
from pipeline.studies.sweep.fitting import FittedCurve
from pipeline.studies.sweep.plotting import Plotted, spread_out
from pipeline.support.spelling import show

_MOST_CURVES, _MOST_ZOOMS = 8, 3
_STATUSES = {
    "interior": "found",
    "edge": "bounded, but not found",
    "flat": "not found",
    "too_few_points": "too few values or games",
}
_FIT_METHOD = (
    "The interval assumes that the curve has one valley, but not that it is smooth: each end moves inward, one value "
    "at a time, for as long as a one-sided test shows that the mean still improves from it. It is widened to take in "
    "any distant value that the games don't show to be worse. The optimum is the vertex "
    "of a weighted parabola, fitted near the best point on the figure's scale, and the interval does not depend on "
    "that parabola being right. The values that are as good are shown to be within the margin of the best tried; "
    "others may be too."
)
_ON_EXPONENTS = (
    "Exponents 0 and inf count like any other, except that no parabola is fitted through them. The paper's parabola "
    "goes through exponents 20, 25 and 30 alone."
)


def _chosen_curves(fits: Sequence[FittedCurve], plot: Plotted) -> list[figures.Curve]:
    curves, fits = (
        [],
        [replace(fit, curve=replace(fit.curve, label=names.with_keys(fit.cells[0], fit.details))) for fit in fits],
    )
    for label, cells in plot.items():
        among = set(cells)
        own = [fit.curve for fit in fits if among.issuperset(fit.cells)]
        curves += [replace(curve, label=f"{label}: {curve.label}" if len(own) > 1 else label) for curve in own]
    return curves or [fit.curve for fit in fits]


def curve_section(fits: Sequence[FittedCurve], plot: Plotted) -> Section:
    """Makes the section for the curves along one setting."""
    key, name, curves = fits[0].key, fits[0].curve.axis.name, _chosen_curves(fits, plot)
    suffix = "" if key == "exponent" else "-" + re.sub(r"\W+", "-", key, flags=re.ASCII)
    caption = f"Mean shots against {'the exponent' if key == 'exponent' else name}, with 95% intervals"
    caption += ", and the fitted optimum where there is one."
    if len(curves) > _MOST_CURVES:
        caption += f" These are {_MOST_CURVES} of {len(curves):,} curves; the key plot chooses."
    curves = spread_out(curves, _MOST_CURVES)
    interior = [curve for curve in curves if curve.optimum.status == "interior"][:_MOST_ZOOMS]
    zooms = [
        Picture(
            f"optimum{suffix}-{number}",
            partial(figures.optimum_figure, each),
            f"The optimum of {each.label}, close up.",
        )
        for number, each in enumerate(interior if key == "exponent" or len(fits) <= _MOST_ZOOMS else [], 1)
    ]
    table = Table(f"optimum{suffix}", frame(list(map(_fit_row, fits))), lead=6)
    content = [Picture(f"curves{suffix}", partial(figures.curve_figure, curves), caption), *zooms]
    title = "The exponent" if key == "exponent" else f"The setting {name}"
    method = f"{_FIT_METHOD} {_ON_EXPONENTS}" if key == "exponent" else _FIT_METHOD
    return Section(title, [*content, table, method])


def _fit_row(fit: FittedCurve) -> dict[str, object]:
    found, cell = fit.curve.optimum, fit.cells[0]

    def span(low: float | None, high: float | None) -> str:
        if low is None or high is None:
            return found.bounds(show)
        return " to ".join(dict.fromkeys([show(low), show(high)]))

    good = "" if found.good_low is None else span(found.good_low, found.good_high)
    subject = names.with_keys(cell, fit.details)
    return (
        {"curve": subject, "optimum": _STATUSES[found.status] if found.one_valley else "more than one"}
        | {"best value": found.exponent, "95% interval": span(found.low, found.high), "mean shots": found.mean}
        | {"as good": good, "margin": found.margin, "status": found.status}
        | {"scatter": found.scatter, "the paper's parabola": found.paper_parabola}
    )
